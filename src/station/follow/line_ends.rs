//! Finds the ends of lines in bytes that are not yet decoded, since a position counts those.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy)]
pub struct LineEnds {
    cr: &'static [u8],
    lf: &'static [u8],
}

impl LineEnds {
    pub fn new(encoding: Option<&'static Encoding>) -> LineEnds {
        match encoding {
            Some(encoding) if encoding == UTF_16LE => LineEnds { cr: b"\r\0", lf: b"\n\0" },
            Some(encoding) if encoding == UTF_16BE => LineEnds { cr: b"\0\r", lf: b"\0\n" },
            _ => LineEnds { cr: b"\r", lf: b"\n" },
        }
    }

    /// The offset after each LF, CRLF or CR.
    pub fn of(self, bytes: &[u8]) -> impl Iterator<Item = usize> {
        let width = self.lf.len();
        let ends_line = move |&start: &usize| match &bytes[start..] {
            rest if rest.starts_with(self.cr) => !rest[width..].starts_with(self.lf),
            rest => rest.starts_with(self.lf),
        };
        let starts = memchr::memchr2_iter(b'\r', b'\n', bytes).map(move |at| at - at % width);
        starts.filter(ends_line).map(move |start| start + width)
    }

    pub fn begins(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.cr) || bytes.starts_with(self.lf)
    }

    /// The length of the first `count` lines.
    pub fn length(self, bytes: &[u8], count: u64) -> usize {
        count.checked_sub(1).map_or(0, |last| self.of(bytes).nth(last as usize).unwrap_or(bytes.len()))
    }

    /// How much of `fresh` is no part of a line: the LF of a CR that has been read, or the zeros that fill a log
    /// which was truncated under a writer that does not append.
    pub fn filler(self, before: &[u8], fresh: &[u8], is_at_end: bool) -> usize {
        if before.ends_with(self.cr) && fresh.starts_with(self.lf) {
            return self.lf.len();
        }
        let first = fresh.chunks(self.lf.len()).position(|unit| unit.iter().any(|&byte| byte != 0));
        first.map_or(if is_at_end { 0 } else { fresh.len() }, |first| first * self.lf.len())
    }
}
