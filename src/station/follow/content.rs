//! The bytes of an open file, which may be compressed, and hashes to know them again by.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::time::UNIX_EPOCH;

use flate2::read::MultiGzDecoder;

use crate::station::store::{Position, Stamp, hash};

/// So many bytes at the start of a file, and before its position, tell whether it is still the same.
pub const WINDOW: usize = 4096;

pub fn stamp(metadata: &Metadata) -> Stamp {
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(metadata) as i64;
    #[cfg(not(unix))]
    let inode = 0;
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    Stamp { inode, size: metadata.len(), modified: modified.as_nanos() as i64 }
}

/// Four bytes for each line, so that a copy can be known before it is complete.
pub fn head_marks(head: &[u8]) -> Vec<u8> {
    let lines = head.split_inclusive(|&byte| byte == b'\n' || byte == b'\r');
    lines.flat_map(|line| crc32fast::hash(line).to_le_bytes()).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// It has all that was read up to a position.
    Holds,
    /// It ends before the position, and as far as it goes it is the same.
    Begins,
    Differs,
}

/// A compressed file, with the bytes that it gave last.
struct Inflated {
    decoder: MultiGzDecoder<File>,
    start: u64,
    kept: Vec<u8>,
}

pub struct Content {
    file: File,
    inflated: Option<Inflated>,
    pub stamp: Stamp,
    pub is_compressed: bool,
    /// It is compressed, and has been found to end too soon.
    pub is_cut_short: bool,
}

impl Content {
    pub fn new(file: File) -> io::Result<Content> {
        let stamp = stamp(&file.metadata()?);
        let mut content = Content { file, inflated: None, stamp, is_compressed: false, is_cut_short: false };
        content.is_compressed = content.read(0, 2)? == b"\x1f\x8b";
        Ok(content)
    }

    pub fn rewound(&self) -> io::Result<File> {
        let mut file = self.file.try_clone()?;
        file.rewind()?;
        Ok(file)
    }

    pub fn whole(&self) -> io::Result<Box<dyn Read>> {
        let file = self.rewound()?;
        Ok(if self.is_compressed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
    }

    /// Fewer bytes only at the end.
    pub fn read(&mut self, start: u64, length: usize) -> io::Result<Vec<u8>> {
        if !self.is_compressed {
            let mut bytes = Vec::with_capacity(length);
            self.file.seek(SeekFrom::Start(start))?;
            (&self.file).take(length as u64).read_to_end(&mut bytes)?;
            return Ok(bytes);
        }
        let inflated = match self.inflated.take().filter(|inflated| inflated.start <= start) {
            Some(inflated) => inflated,
            None => Inflated { decoder: MultiGzDecoder::new(self.rewound()?), start: 0, kept: Vec::new() },
        };
        let Inflated { decoder, start: from, kept } = self.inflated.insert(inflated);
        let gap = start - std::mem::replace(from, start);
        let dropped = kept.drain(..gap.min(kept.len() as u64) as usize).len();
        let wanted = length.saturating_sub(kept.len()) as u64;
        let filled = io::copy(&mut decoder.take(gap - dropped as u64), &mut io::sink())
            .and_then(|_| decoder.take(wanted).read_to_end(kept));
        match filled {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => self.is_cut_short = true,
            other => drop(other?),
        }
        Ok(kept[..length.min(kept.len())].to_vec())
    }

    /// `head` is its first [`WINDOW`] bytes.
    pub fn likeness(&mut self, head: &[u8], position: &Position) -> io::Result<Likeness> {
        let known = position.bytes.min(WINDOW as u64) as usize;
        if head.len() < known {
            let lines = memchr::memrchr2(b'\n', b'\r', head).map_or(0, |end| end + 1);
            let is_alike = position.head.starts_with(&head_marks(&head[..lines]));
            return Ok(if is_alike { Likeness::Begins } else { Likeness::Differs });
        }
        if head_marks(&head[..known]) != position.head {
            return Ok(Likeness::Differs);
        }
        Ok(match self.read(position.bytes - known as u64, known)? {
            tail if tail.len() < known => Likeness::Begins,
            tail if hash(&tail) == position.tail => Likeness::Holds,
            _ => Likeness::Differs,
        })
    }

    /// After a power cut, a position must not lie beyond what is left of its file.
    pub fn sync(&self) {
        // Some file systems cannot, and a read-only one need not.
        let _ = self.file.sync_data();
    }
}
