//! Cuts a stream of JSON where a document ends, so that a feed which is polled is answered before the next download.

use serde::de::IgnoredAny;

use super::MAX_DOCUMENT_MIB;
use super::{cuts, document};
use crate::read::Cause;
use crate::read::lines::{Decoded, Line};
use crate::read::plain::FileTooLarge;

/// Whether these bytes are one object or array, with nothing after it.
pub fn is_whole_value(bytes: &[u8]) -> bool {
    matches!(bytes.trim_ascii(), [b'{', .., b'}'] | [b'[', .., b']'])
        && serde_json::from_slice::<IgnoredAny>(bytes).is_ok()
}

/// Where the object or array that `bytes` end with would start.
fn start_of_last_value(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut is_in_string) = (0_usize, false);
    for (at, &byte) in bytes.iter().enumerate().rev() {
        match byte {
            b'"' if bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0 => {
                is_in_string ^= true
            }
            b'}' | b']' if !is_in_string => depth += 1,
            b'{' | b'[' if !is_in_string && depth <= 1 => return Some(at),
            b'{' | b'[' if !is_in_string => depth -= 1,
            _ => {}
        }
    }
    None
}

/// How far into the held bytes the brackets have been counted.
#[derive(Default)]
struct Scan {
    offset: usize,
    depth: usize,
    is_in_string: bool,
    /// After a cut download, its brackets tell nothing.
    is_lost: bool,
}

/// Gives stretches of text that each end with a whole document, but for the last.
pub struct Stream {
    text: Option<Decoded>,
    held: Vec<u8>,
    scan: Scan,
    line: u64,
}

impl Stream {
    pub fn new(text: Decoded) -> Stream {
        Stream { text: Some(text), held: Vec::new(), scan: Scan::default(), line: 1 }
    }

    /// The length of the first document, if it has all come.
    fn first_length(&mut self) -> Option<usize> {
        let scan = &mut self.scan;
        while !scan.is_lost {
            let byte = *self.held.get(scan.offset)?;
            scan.offset += 1;
            match byte {
                b'"' => scan.is_in_string ^= true,
                b'\\' => scan.offset += 1,
                b'{' | b'[' if !scan.is_in_string => scan.depth += 1,
                b'}' | b']' if !scan.is_in_string && scan.depth > 1 => scan.depth -= 1,
                b'}' | b']' if !scan.is_in_string && is_whole_value(&self.held[..scan.offset]) => {
                    return Some(scan.offset);
                }
                b'}' | b']' if !scan.is_in_string => scan.is_lost = true,
                _ => {}
            }
        }
        None
    }

    /// Whether a whole download has come after one that was cut. A part of the same one opens otherwise.
    fn ends_with_a_document(&self) -> bool {
        const ALIKE: usize = 6;
        let held = self.held.trim_ascii();
        let start = matches!(held, [.., b'}' | b']']).then(|| start_of_last_value(held)).flatten();
        start.and_then(|start| str::from_utf8(&held[start..]).ok()).is_some_and(|last| {
            let is_like_first = last.starts_with('[') && last.as_bytes().get(..ALIKE) == held.get(..ALIKE);
            document::is_collection(last) || is_like_first && is_whole_value(last.as_bytes())
        })
    }

    fn give(&mut self, length: usize) -> Line {
        let (bytes, number) = (Vec::from_iter(self.held.drain(..length)), self.line);
        (self.scan, self.line) = (Scan::default(), number + memchr::memchr_iter(b'\n', &bytes).count() as u64);
        let text = String::from_utf8(bytes)
            .or_else(|error| cuts::text_with_cut_characters(error.as_bytes()).ok_or(Cause::NotUtf8));
        Line { number, text }
    }
}

impl Iterator for Stream {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        /// A pipe is filled in pages, so a read of another length has taken all that there was.
        const FULL_READ: usize = 4096;
        let mut has_caught_up = false;
        loop {
            if let Some(length) = self.first_length() {
                return Some(self.give(length));
            } else if has_caught_up && self.ends_with_a_document() {
                return Some(self.give(self.held.len()));
            } else if self.held.len() > MAX_DOCUMENT_MIB << 20 {
                (self.text, self.held) = (None, Vec::new());
                return Some(Line {
                    number: self.line,
                    text: Err(FileTooLarge { limit_mib: MAX_DOCUMENT_MIB }.into()),
                });
            }
            let Some(text) = &mut self.text else { return (!self.held.is_empty()).then(|| self.give(self.held.len())) };
            match text.fill_buf() {
                Ok([]) => self.text = None,
                Ok(bytes) => {
                    let length = bytes.len();
                    self.held.extend_from_slice(bytes);
                    has_caught_up = length % FULL_READ != 0;
                    text.consume(length);
                }
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.text = None;
                    return Some(Line { number: self.line, text: Err(error.into()) });
                }
            }
        }
    }
}
