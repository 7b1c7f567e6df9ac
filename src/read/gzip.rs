//! Gzipped bytes go in, and what they hold comes out. A member that is cut or damaged does not cost those after it.
//!
//! A log that is written with `gzip >>` has such a member after a power cut. Its decoder would take the next member for
//! more of its own data, so members are told apart by their headers first.

use std::io::{self, BufRead, ErrorKind, Read};

use flate2::bufread::GzDecoder;

use super::window::Window;

/// With the only compression method that there is.
pub const MAGIC: &[u8] = b"\x1f\x8b\x08";
/// So much of a member is tried, to tell it from compressed data that happens to look like a header.
const TRIAL_BYTES: usize = 2048;

/// Whether `bytes`, which start with [`MAGIC`], are a member. RFC 1952 lists the values that a header may have.
fn is_member(bytes: &[u8]) -> bool {
    let bytes = &bytes[..bytes.len().min(TRIAL_BYTES)];
    let own = &bytes[..memchr::memmem::find(&bytes[1..], MAGIC).map_or(bytes.len(), |next| next + 1)];
    let has_header = matches!(own, [_, _, _, 0..0x20, _, _, _, _, 0 | 2 | 4, 0..=19 | 255, ..]);
    has_header && {
        let mut decoder = GzDecoder::new(own);
        let inflated = io::copy(&mut decoder, &mut io::sink());
        decoder.header().is_some() && inflated.err().is_none_or(|error| error.kind() == ErrorKind::UnexpectedEof)
    }
}

/// Reads as the bytes of one member, and ends where the next starts.
struct Member<R> {
    window: Window<R>,
    /// How many bytes at the start of the window are known to be this member's.
    ready: usize,
    is_at_start: bool,
}

impl<R: Read> BufRead for Member<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.ready == 0 {
            let can_be_tried = |bytes: &[u8]| bytes.len().checked_sub(TRIAL_BYTES).filter(|&length| length > 0);
            let length = self.window.find(0, can_be_tried)?.unwrap_or(self.window.bytes().len());
            let bytes = self.window.bytes();
            let starts = memchr::memmem::find_iter(bytes, MAGIC).take_while(|&start| start < length);
            let mut later_starts = starts.filter(|&start| start > 0 || !self.is_at_start);
            self.ready = later_starts.find(|&start| is_member(&bytes[start..])).unwrap_or(length);
            self.is_at_start = false;
        }
        Ok(&self.window.bytes()[..self.ready])
    }

    fn consume(&mut self, length: usize) {
        self.window.consume(length);
        self.ready -= length;
    }
}

impl<R: Read> Read for Member<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

/// All that can be read of each member in turn, with a line end after one that is broken and not the last.
///
/// The first fault is the error that comes in place of the end: [`ErrorKind::UnexpectedEof`] for a cut.
pub struct Members<R> {
    /// Absent after the last member.
    decoder: Option<GzDecoder<Member<R>>>,
    first_fault: Option<io::Error>,
}

impl<R: Read> Members<R> {
    pub fn new(bytes: R) -> Self {
        let member = Member { window: Window::new(bytes), ready: 0, is_at_start: true };
        Members { decoder: Some(GzDecoder::new(member)), first_fault: None }
    }
}

impl<R: Read> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = self.decoder.as_mut().filter(|_| !buffer.is_empty()) {
            let is_broken = match decoder.read(buffer) {
                Ok(0) => false,
                Err(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidInput) => {
                    self.first_fault.get_or_insert(error);
                    io::copy(decoder.get_mut(), &mut io::sink())?;
                    true
                }
                other => return other,
            };
            decoder.get_mut().is_at_start = decoder.get_ref().ready == 0;
            let has_next = !decoder.get_mut().fill_buf()?.is_empty();
            self.decoder = self.decoder.take().filter(|_| has_next).map(|last| GzDecoder::new(last.into_inner()));
            if is_broken && has_next {
                buffer[0] = b'\n';
                return Ok(1);
            }
        }
        let fault = self.first_fault.as_ref().filter(|_| self.decoder.is_none());
        fault.map_or(Ok(0), |fault| Err(io::Error::new(fault.kind(), fault.to_string())))
    }
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::GzEncoder;

    use super::*;

    fn gzipped(bytes: &[u8]) -> Vec<u8> {
        let mut member = Vec::new();
        GzEncoder::new(bytes, Compression::default()).read_to_end(&mut member).unwrap();
        member
    }

    fn read(members: &[&[u8]]) -> (Vec<u8>, Option<ErrorKind>) {
        let mut bytes = Vec::new();
        let ended = Members::new(&members.concat()[..]).read_to_end(&mut bytes);
        (bytes, ended.err().map(|error| error.kind()))
    }

    #[test]
    fn a_member_is_read_after_one_that_is_cut_anywhere() {
        let log: String = (0..60).map(|line| format!("message {}\n", line * line)).collect();
        let (cut, next) = (gzipped(log.as_bytes()), gzipped(b"last\n"));
        for length in 1..cut.len() {
            let (bytes, fault) = read(&[&next, &cut[..length], &next]);
            let before_cut = bytes.strip_prefix(b"last\n").and_then(|rest| rest.strip_suffix(b"\nlast\n")).unwrap();
            assert!(log.as_bytes().starts_with(before_cut) && fault == Some(ErrorKind::UnexpectedEof), "{length}");
            // A file that has grown begins as it did.
            assert_eq!(read(&[&cut[..length]]), (before_cut.into(), fault), "{length}");
        }
    }

    #[test]
    fn whole_members_are_read_as_one_though_their_data_looks_like_a_header() {
        let mut random = fastrand::Rng::with_seed(3);
        // Noise is stored as it is.
        let mut noise: Vec<_> = std::iter::repeat_with(|| random.u8(..)).take(100_000).collect();
        noise.splice(40_000..40_000, *b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xff");
        let member = gzipped(&noise);
        assert!(memchr::memmem::find(&member[1..], MAGIC).is_some());
        assert!(read(&[&member, &gzipped(b""), &member]) == (noise.repeat(2), None));
    }
}
