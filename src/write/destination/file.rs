//! A regular file as output. It is whole after each write of whole records, and goes back to the last such state.
//!
//! A batch leaves an old file alone until it has finished. A stream's results must be read as they come, so its first
//! write replaces what the file held.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Pace;
use super::replacement::{Replacement, follow_links};
use super::sink::Progress;

pub struct OutputFile {
    file: File,
    state: State,
    /// The length of its whole records, and what closes them.
    last_whole: Option<(u64, &'static str)>,
}

enum State {
    /// This run made it.
    Created(PathBuf),
    /// It was there, and nothing has been written to it.
    Untouched {
        is_empty: bool,
    },
    Overwritten,
    /// It is a temporary file.
    Replacing(Replacement),
}

impl OutputFile {
    /// Fails now, and not after the work, if the file cannot be written.
    pub fn open(path: &Path, pace: Pace) -> io::Result<OutputFile> {
        let is_new = !path.exists();
        let file = File::options().read(pace == Pace::Live).write(true).create(is_new).truncate(false).open(path)?;
        let is_empty = file.metadata()?.len() == 0;
        let (file, state) = match follow_links(path) {
            Some(path) if is_new => (file, State::Created(path)),
            path if pace == Pace::Batch && !is_empty => {
                let replacement = Replacement::new(file, path)?;
                (replacement.file()?, State::Replacing(replacement))
            }
            _ => (file, State::Untouched { is_empty }),
        };
        Ok(OutputFile { file, state, last_whole: None })
    }

    /// Whether its path still holds what was there before this run.
    pub fn has_old_content(&self) -> bool {
        matches!(self.state, State::Untouched { is_empty: false } | State::Replacing(_))
    }

    pub fn write(&mut self, bytes: &[u8], after: Progress) -> io::Result<()> {
        if let State::Untouched { .. } = self.state {
            self.file.set_len(0)?;
            self.state = State::Overwritten;
        }
        match after {
            Progress::InsideRecord => self.file.write_all(bytes),
            // The next record is written over the closing. One write, so that a reader never finds it missing.
            Progress::BetweenRecords { closing } => {
                self.file.write_all(&[bytes, closing.as_bytes()].concat())?;
                self.last_whole = Some((self.file.seek(SeekFrom::Current(-(closing.len() as i64)))?, closing));
                Ok(())
            }
            Progress::Finished => {
                self.file.write_all(bytes)?;
                if let State::Replacing(replacement) = &mut self.state { replacement.commit() } else { Ok(()) }
            }
        }
    }

    /// Between records, replaces the `old` bytes with what `new` makes of them. Gives how much the file has grown.
    pub fn splice(&mut self, old: Range<u64>, new: &dyn Fn(&[u8]) -> Vec<u8>) -> io::Result<i64> {
        let (length, closing) = self.last_whole.unwrap_or_default();
        let mut rest = vec![0; (length - old.start) as usize];
        self.file.seek(SeekFrom::Start(old.start))?;
        self.file.read_exact(&mut rest)?;
        let (old_bytes, after) = rest.split_at((old.end - old.start) as usize);
        let replaced = [&new(old_bytes), after].concat();
        // The room is taken first, so that a full disk does not leave half of the records moved.
        let growth = replaced.len() as i64 - rest.len() as i64;
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(&vec![b'\n'; growth.max(0) as usize])?;
        self.file.seek(SeekFrom::Start(old.start))?;
        self.write(&replaced, Progress::BetweenRecords { closing })?;
        self.file.set_len(length.saturating_add_signed(growth) + closing.len() as u64).map(|()| growth)
    }

    /// Takes back a part of a record. This needs no room, so it also serves a full disk.
    pub fn abandon(mut self) -> io::Result<()> {
        match (self.state, self.last_whole) {
            (State::Untouched { .. } | State::Replacing(_), _) => Ok(()),
            (State::Created(path), None) => fs::remove_file(path),
            (State::Overwritten, None) => self.file.set_len(0),
            (_, Some((length, closing))) => {
                self.file.seek(SeekFrom::Start(length))?;
                self.file.write_all(closing.as_bytes())?;
                self.file.set_len(length + closing.len() as u64)
            }
        }
    }
}
