//! What the station remembers of each file that it has read. It is stored, so a change here needs a migration.

use serde::{Deserialize, Serialize};

/// It is stored, so it must never change.
pub fn hash(bytes: &[u8]) -> i64 {
    xxhash_rust::xxh3::xxh3_64(bytes) as i64
}

/// What stays with a file when it is renamed. An inode alone does not do, as it is used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileId {
    pub inode: i64,
    /// In nanoseconds from 1970. Some file systems do not tell, and version 1 of the store did not keep it.
    pub born: Option<i64>,
}

/// What tells that a file has changed, without reading it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub file: FileId,
    pub size: u64,
    /// In nanoseconds from 1970.
    pub modified: i64,
}

impl Stamp {
    pub fn has_content_of(self, other: Stamp) -> bool {
        (self.size, self.modified) == (other.size, other.modified)
    }
}

/// What has become of a file since it was read, as far as the station has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    #[default]
    AtItsPath,
    /// It has left its path, and may turn up under another.
    Moved,
    /// It no longer holds what was read.
    Emptied,
    Removed,
    /// Another file was renamed over it.
    Replaced,
}

/// One file with one content. A log that is emptied and written again gets a new reading.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// They count up. Those that came from version 1 of the store are negative.
    pub id: i64,
    /// The path under which such files are written, before any rotation.
    pub family: String,
    /// The same as the user would spell it, which gives the format and the ids.
    pub name: String,
    /// Where it was last seen.
    pub path: String,
    pub stamp: Stamp,
    /// All that it held at `stamp` has been read.
    pub is_finished: bool,
    pub standing: Standing,
    /// When it was seen to be emptied, removed or replaced, in nanoseconds from 1970.
    pub ended: Option<i64>,
    /// A rotated copy has taken its place.
    pub has_heir: bool,
    /// What is unread of it has been reported.
    pub is_reported: bool,
    pub edition: Edition,
    pub progress: Progress,
}

impl Reading {
    pub fn is_from_version_1(&self) -> bool {
        self.id < 0
    }

    pub fn position(&self) -> Option<&Position> {
        match &self.progress {
            Progress::Stream(position) => Some(position),
            _ => None,
        }
    }
}

/// Which writing of a table this is. Its rows are compared with those of the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edition {
    /// The id of the reading that began it.
    pub number: i64,
    /// The last edition of the same source that was read to its end, or `number` if there is none.
    pub since: i64,
    /// The first edition of the same source.
    pub source: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    #[default]
    Empty,
    /// A file that is read from its start each time, such as a feed.
    Document,
    /// A file that is one message, with the hash of that.
    Text(i64),
    /// A file that is read on as it grows.
    Stream(Position),
}

/// A place in a growing file, with what tells whether a file still has the same bytes before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub bytes: u64,
    pub lines: u64,
    /// It stands inside a line that was too long.
    pub is_in_long_line: bool,
    /// The hash of the last 4 KiB before it.
    pub tail: i64,
    /// The CRC-32 of all before it, which version 1 of the store did not keep.
    pub checksum: Option<u32>,
}

impl Mark {
    pub fn start() -> Mark {
        Mark { tail: hash(&[]), checksum: Some(0), ..Mark::default() }
    }
}

/// A backlog that has been set aside for the newer lines behind it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub from: Mark,
    pub to: u64,
}

/// How far a growing file has been read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// The CRC-32 of each line in the first 4 KiB, in hexadecimal.
    pub head: String,
    /// All before it has been read, but for the gaps.
    pub front: Mark,
    /// The last few fronts, oldest first. A copy may have been made at any of them.
    pub earlier: Vec<Mark>,
    pub gaps: Vec<Gap>,
    /// Where the last line starts, if that was taken without its end.
    pub open_line: Option<Mark>,
}

impl Position {
    const MAX_EARLIER: usize = 16;

    pub fn start() -> Position {
        Position { front: Mark::start(), ..Position::default() }
    }

    /// Keeps the front among the earlier marks.
    pub fn remember_front(&mut self) {
        if self.front.bytes > self.earlier.last().map_or(0, |last| last.bytes) {
            self.earlier.push(self.front);
        }
        self.earlier.drain(..self.earlier.len().saturating_sub(Position::MAX_EARLIER));
    }

    /// Goes back to an earlier mark.
    pub fn rewind(&mut self, mark: Mark) {
        self.earlier.retain(|earlier| earlier.bytes < mark.bytes);
        self.gaps.retain(|gap| gap.from.bytes < mark.bytes);
        self.gaps.iter_mut().for_each(|gap| gap.to = gap.to.min(mark.bytes));
        self.open_line = self.open_line.filter(|_| mark == self.front);
        self.front = mark;
    }

    /// About how many bytes of a file of this size are still to read.
    pub fn unread(&self, size: u64) -> u64 {
        size.saturating_sub(self.front.bytes)
            + self.gaps.iter().map(|gap| gap.to.saturating_sub(gap.from.bytes)).sum::<u64>()
    }
}
