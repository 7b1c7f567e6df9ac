//! Bytes go in, and come out as UTF-8 text or as its numbered lines, in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::Position;
use super::{Cause, Error};

pub const MAX_RECORD_BYTES: usize = 16 << 20;

pub type Decoded = Box<dyn BufRead>;

/// Makes text of bytes that are not UTF-8, where their format can tell what happened to them.
pub type Mend = fn(&[u8]) -> Option<String>;

/// As UTF-8. A byte-order mark wins over `encoding`; with neither, the bytes pass unchecked.
pub fn decoded(bytes: impl Read + 'static, encoding: Option<&'static Encoding>) -> Decoded {
    let mut builder = DecodeReaderBytesBuilder::new();
    let encoding = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
    builder.encoding(encoding).bom_override(true).utf8_passthru(encoding.is_none()).strip_bom(true);
    Box::new(BufReader::with_capacity(1 << 15, builder.build(bytes)))
}

pub struct Line {
    /// From 1.
    pub number: u64,
    /// Without its end. The error is why it cannot be read.
    pub text: Result<String, Cause>,
}

/// Lines that end in LF, CRLF or CR. It never waits for more than the line that it gives.
pub struct Lines {
    pub name: String,
    reader: Option<Decoded>,
    not_utf8: Cause,
    mend: Mend,
    number: u64,
    follows_cr: bool,
    is_in_refused_line: bool,
}

impl Lines {
    pub fn new(name: String, reader: Decoded) -> Lines {
        Lines {
            name,
            reader: Some(reader),
            not_utf8: Cause::NotUtf8,
            mend: |_| None,
            number: 0,
            follows_cr: false,
            is_in_refused_line: false,
        }
    }

    /// For text that has so many lines of its file before it.
    pub fn after(self, lines: u64) -> Lines {
        Lines { number: lines, ..self }
    }

    pub fn mending(self, mend: Mend) -> Lines {
        Lines { mend, ..self }
    }

    pub fn has_ended(&self) -> bool {
        self.reader.is_none()
    }

    /// For files that `--encoding` does not apply to.
    pub fn open(path: &Path) -> Result<Lines, Error> {
        let name = path.display().to_string();
        let reader = decoded(File::open(path).map_err(|cause| Error::in_file(&name, cause))?, None);
        Ok(Lines { not_utf8: Cause::NotSavedAsUtf8, ..Lines::new(name, reader) })
    }

    pub fn error(&self, line: u64, cause: impl Into<Cause>) -> Error {
        Position { file: &self.name, line }.error(cause)
    }

    /// A line that is too long is given as soon as it passes the limit, and its rest is dropped by the next call.
    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        while let Some(reader) = &mut self.reader {
            let buffer = match reader.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            if buffer.is_empty() {
                self.reader = None;
            } else if std::mem::take(&mut self.follows_cr) && buffer[0] == b'\n' {
                reader.consume(1);
            } else {
                let end = memchr::memchr2(b'\n', b'\r', buffer);
                let length = end.unwrap_or(buffer.len());
                let is_dropped = self.is_in_refused_line;
                if !is_dropped {
                    bytes.extend_from_slice(&buffer[..length]);
                }
                self.follows_cr = end.is_some_and(|end| buffer[end] == b'\r');
                self.is_in_refused_line = end.is_none() && (is_dropped || bytes.len() > MAX_RECORD_BYTES);
                reader.consume(length + usize::from(end.is_some()));
                if !is_dropped && (end.is_some() || self.is_in_refused_line) {
                    return Ok(Some(bytes));
                }
            }
        }
        Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
    }
}

impl Iterator for Lines {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let text = match self.read().transpose()? {
            Ok(bytes) if bytes.len() > MAX_RECORD_BYTES => Err(Cause::TooLarge),
            Ok(bytes) => String::from_utf8(bytes)
                .or_else(|error| (self.mend)(error.as_bytes()).ok_or_else(|| self.not_utf8.clone())),
            Err(error) => {
                self.reader = None;
                Err(error.into())
            }
        };
        self.number += 1;
        Some(Line { number: self.number, text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_in_any_way_and_a_bad_one_keeps_its_number() {
        // A CRLF is split between two reads.
        let bytes = b"\xef\xbb\xbfa\r".chain(&b"\nb\r\xff\n\nc"[..]);
        let lines = Lines::new(String::new(), decoded(bytes, None)).after(10).map(|line| (line.number, line.text.ok()));
        let expected = [Some("a"), Some("b"), None, Some(""), Some("c")].map(|text| text.map(String::from));
        assert_eq!(Vec::from_iter(lines), Vec::from_iter((11..).zip(expected)));
    }
}
