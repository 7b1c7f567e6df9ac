//! The bytes of an open file, which may be compressed, and how they compare with what has been read.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::rc::Rc;
use std::time::{Duration, Instant};

use encoding_rs::Encoding;

use super::identity::Likeness;
use super::line_ends::LineEnds;
use crate::read::gzip::Members;
use crate::station::reading::{Mark, Position, hash};

/// So many bytes at the start of a file, and before a mark, are always compared.
pub const WINDOW: usize = 4096;
/// All before a mark is compared if it is no more than this, for a file that has grown and for one that was written anew.
pub const CHECKED_WHEN_GROWN: u64 = 1 << 20;
pub const CHECKED_WHEN_REWRITTEN: u64 = 32 << 20;
/// A compressed file can only be sought by inflating it, which is done for so long at a time.
const SEEKING_TIME: Duration = Duration::from_millis(50);
const SEEKING_STEP: u64 = 256 << 10;

/// Eight digits for each line, so that a copy can be known though it is shorter.
pub fn line_checksums(head: &[u8]) -> String {
    let lines = head.split_inclusive(|&byte| byte == b'\n' || byte == b'\r');
    lines.map(|line| format!("{:08x}", crc32fast::hash(line).swap_bytes())).collect()
}

/// The mark after `used` bytes of those that follow `mark`. `bytes` begins with the window before `mark`.
pub fn advanced(mark: Mark, bytes: &[u8], used: usize, lines: u64) -> Mark {
    let start = mark.bytes.min(WINDOW as u64) as usize;
    let checksum = mark.checksum.map(|before| {
        let mut checksum = crc32fast::Hasher::new_with_initial(before);
        checksum.update(&bytes[start..start + used]);
        checksum.finalize()
    });
    let tail = hash(&bytes[(start + used).saturating_sub(WINDOW)..start + used]);
    Mark { bytes: mark.bytes + used as u64, lines: mark.lines + lines, tail, checksum, ..mark }
}

/// A place in a file that others read too.
struct Cursor {
    file: Rc<File>,
    offset: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.file).seek(SeekFrom::Start(self.offset))?;
        let length = (&*self.file).read(buffer)?;
        self.offset += length as u64;
        Ok(length)
    }
}

/// A compressed file, with the bytes that it gave last.
struct Inflated {
    decoder: Members<Cursor>,
    start: u64,
    kept: Vec<u8>,
}

/// It is made anew whenever the file changes.
pub struct Content {
    file: Rc<File>,
    inflated: Option<Box<Inflated>>,
    /// The hash of the window before each offset that has been asked for, or `None` past the end.
    tails: HashMap<u64, Option<i64>>,
    /// Its first [`WINDOW`] bytes.
    pub head: Vec<u8>,
    pub is_compressed: bool,
    /// It is compressed, and has been found to end too soon.
    pub is_cut_short: bool,
}

impl Content {
    pub fn new(file: Rc<File>) -> io::Result<Content> {
        let mut content = Content {
            file,
            inflated: None,
            tails: HashMap::new(),
            head: Vec::new(),
            is_compressed: false,
            is_cut_short: false,
        };
        content.head = content.read(0, WINDOW)?;
        if content.head.starts_with(b"\x1f\x8b") {
            content.is_compressed = true;
            content.head = content.read(0, WINDOW)?;
        }
        Ok(content)
    }

    fn cursor(&self, offset: u64) -> Cursor {
        Cursor { file: self.file.clone(), offset }
    }

    pub fn whole(&self) -> Box<dyn Read> {
        if self.is_compressed { Box::new(Members::new(self.cursor(0))) } else { Box::new(self.cursor(0)) }
    }

    /// Its first bytes, without losing the place in a compressed file.
    pub fn opening(&self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self.whole().take(length as u64).read_to_end(&mut bytes) {
            Err(error) if error.kind() != ErrorKind::UnexpectedEof => Err(error),
            _ => Ok(bytes),
        }
    }

    /// Fewer bytes only at the end. [`ErrorKind::WouldBlock`] means that a long seek goes on at the next call.
    pub fn read(&mut self, start: u64, length: usize) -> io::Result<Vec<u8>> {
        if !self.is_compressed {
            let mut bytes = Vec::with_capacity(length.min(1 << 20));
            self.cursor(start).take(length as u64).read_to_end(&mut bytes)?;
            return Ok(bytes);
        }
        let inflated = match self.inflated.take().filter(|inflated| inflated.start <= start) {
            Some(inflated) => inflated,
            None => Box::new(Inflated { decoder: Members::new(self.cursor(0)), start: 0, kept: Vec::new() }),
        };
        let inflated = self.inflated.insert(inflated);
        match inflated.fill(start, length) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => self.is_cut_short = true,
            other => other?,
        }
        Ok(inflated.kept[..length.min(inflated.kept.len())].to_vec())
    }

    /// The window before `mark` and up to `length` bytes after it, in one read, as the file may be emptied at any
    /// moment. `None` if the window is not what it was.
    pub fn read_around(&mut self, mark: Mark, length: usize) -> io::Result<Option<Vec<u8>>> {
        let known = mark.bytes.min(WINDOW as u64) as usize;
        let bytes = self.read(mark.bytes - known as u64, known + length)?;
        Ok(Some(bytes).filter(|bytes| bytes.get(..known).is_some_and(|window| hash(window) == mark.tail)))
    }

    /// The start of the line that `mark` stands inside, if it does so and that is near.
    pub fn start_of_line(&mut self, mark: Mark) -> io::Result<Option<Mark>> {
        let from = mark.bytes.saturating_sub(2 * WINDOW as u64);
        let bytes = self.read(from, (mark.bytes - from) as usize)?;
        let start = memchr::memrchr3(b'\n', b'\r', 0, &bytes).map_or(0, |end| end + 1);
        let is_found = start < bytes.len() && (from == 0 || start >= WINDOW);
        let tail = hash(&bytes[start.saturating_sub(WINDOW)..start]);
        Ok(is_found.then_some(Mark { bytes: from + start as u64, tail, ..mark }))
    }

    fn tail(&mut self, offset: u64) -> io::Result<Option<i64>> {
        if !self.tails.contains_key(&offset) {
            let length = offset.min(WINDOW as u64) as usize;
            let window = self.read(offset - length as u64, length)?;
            self.tails.insert(offset, (window.len() == length).then(|| hash(&window)));
        }
        Ok(self.tails[&offset])
    }

    fn holds(&mut self, mark: Mark, most_checked: u64) -> io::Result<bool> {
        if self.tail(mark.bytes)? != Some(mark.tail) {
            return Ok(false);
        }
        let most_checked = if self.is_compressed { CHECKED_WHEN_GROWN } else { most_checked };
        let is_checked = (WINDOW as u64 + 1..=most_checked).contains(&mark.bytes);
        let Some(known) = mark.checksum.filter(|_| is_checked) else { return Ok(true) };
        let mut bytes = flate2::CrcReader::new(io::BufReader::with_capacity(1 << 16, self.whole().take(mark.bytes)));
        io::copy(&mut bytes, &mut io::sink())?;
        Ok(bytes.crc().sum() == known)
    }

    /// With the last mark of `position` that it holds.
    pub fn likeness(&mut self, position: &Position, most_checked: u64) -> io::Result<(Likeness, Mark)> {
        let differs = Ok((Likeness::Differs, Mark::start()));
        let known = position.front.bytes.min(WINDOW as u64) as usize;
        if self.head.len() < known {
            return self.whole_lines_of_head(position).map_or(differs, |mark| Ok((Likeness::HoldsPart, mark)));
        }
        if known == WINDOW && line_checksums(&self.head) != position.head {
            return differs;
        }
        for gap in &position.gaps {
            if self.tail(gap.from.bytes)?.is_some_and(|tail| tail != gap.from.tail) {
                return differs;
            }
        }
        if self.tail(position.front.bytes)?.is_some() {
            return if self.holds(position.front, most_checked)? {
                Ok((Likeness::HoldsAll, position.front))
            } else {
                differs
            };
        }
        for &mark in position.earlier.iter().rev() {
            if self.holds(mark, most_checked)? {
                return Ok((Likeness::HoldsPart, mark));
            }
        }
        Ok((Likeness::HoldsPart, Mark::start()))
    }

    /// The mark after them, if `position` began with the same.
    fn whole_lines_of_head(&self, position: &Position) -> Option<Mark> {
        let alike = &self.head[..memchr::memrchr2(b'\n', b'\r', &self.head).map_or(0, |end| end + 1)];
        let ends = LineEnds::new(Encoding::for_bom(&self.head).map(|(encoding, _)| encoding));
        let (lines, length) = (ends.of(&self.head).count(), ends.of(&self.head).last().unwrap_or(0));
        position
            .head
            .starts_with(&line_checksums(alike))
            .then(|| advanced(Mark::start(), &self.head, length, lines as u64))
    }
}

impl Inflated {
    /// Makes `kept` begin at `start`, and hold `length` bytes if there are as many.
    fn fill(&mut self, start: u64, length: usize) -> io::Result<()> {
        self.start += self.kept.drain(..(start - self.start).min(self.kept.len() as u64) as usize).len() as u64;
        let began = Instant::now();
        while self.start < start {
            if began.elapsed() > SEEKING_TIME {
                return Err(ErrorKind::WouldBlock.into());
            }
            let step = SEEKING_STEP.min(start - self.start);
            // Counted first, so that after an error or the end it is never taken to stand before what it has passed.
            self.start += step;
            if io::copy(&mut (&mut self.decoder).take(step), &mut io::sink())? < step {
                return Ok(());
            }
        }
        let wanted = length.saturating_sub(self.kept.len()) as u64;
        (&mut self.decoder).take(wanted).read_to_end(&mut self.kept).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn content(bytes: &[u8], is_compressed: bool) -> Content {
        let mut file = tempfile::tempfile().unwrap();
        if is_compressed {
            flate2::write::GzEncoder::new(&file, flate2::Compression::fast()).write_all(bytes).unwrap();
        } else {
            file.write_all(bytes).unwrap();
        }
        Content::new(Rc::new(file)).unwrap()
    }

    #[test]
    fn a_file_is_compared_with_all_that_was_read_whether_or_not_it_is_compressed() {
        let log: Vec<u8> = (0..2000).flat_map(|number| format!("line {number:04}\n").into_bytes()).collect();
        let mark = |length: usize| advanced(Mark::start(), &log, length, length as u64 / 10);
        let head = line_checksums(&log[..WINDOW]);
        let position = Position { head, front: mark(15_000), earlier: vec![mark(6000)], ..Position::start() };
        let mut edited = log.clone();
        edited[8000] = b'L';
        let table = [
            (&log[..], Likeness::HoldsAll, mark(15_000)),
            (&log[..7000], Likeness::HoldsPart, mark(6000)),
            (&log[..5000], Likeness::HoldsPart, Mark::start()),
            (&log[..25], Likeness::HoldsPart, mark(20)),
            (&log[10..35], Likeness::Differs, Mark::start()),
            (&edited[..], Likeness::Differs, Mark::start()),
        ];
        for is_compressed in [false, true] {
            for (bytes, likeness, mark) in table {
                let found = content(bytes, is_compressed).likeness(&position, CHECKED_WHEN_GROWN).unwrap();
                assert_eq!(found, (likeness, mark), "{} bytes", bytes.len());
            }
        }
    }
}
