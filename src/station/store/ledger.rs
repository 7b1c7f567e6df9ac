//! What has been read of the inputs.

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use super::Store;

/// So many earlier files of one name are remembered, to know their copies by.
const MAX_GENERATIONS: i64 = 1000;

/// It is stored, so it must never change.
pub fn hash(bytes: &[u8]) -> i64 {
    xxhash_rust::xxh3::xxh3_64(bytes) as i64
}

/// What tells that a file has changed, without reading it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub inode: i64,
    pub size: u64,
    /// In nanoseconds from 1970.
    pub modified: i64,
}

/// A file that is one message.
#[derive(Clone, Copy)]
pub struct WholeText {
    pub bytes: usize,
    pub hash: i64,
    pub message: i64,
}

/// How far a growing file has been read. It belongs to the file's content, and follows that through any rotation.
#[derive(Default)]
pub struct Position {
    /// `None` until it is stored.
    pub id: Option<i64>,
    /// The path under which such files are written, before any rotation.
    pub family: String,
    /// The same as the user would spell it, which gives the format and the ids.
    pub name: String,
    /// Where it was last read.
    pub path: String,
    /// `None` once that file holds something else.
    pub inode: Option<i64>,
    pub modified: i64,
    /// It has been rotated away, so what now comes under the family's path is new, however alike.
    pub is_closed: bool,
    /// It is known to be a log, of which copies may turn up.
    pub has_copies: bool,
    pub bytes: u64,
    pub lines: u64,
    /// It stands inside a line that was too long.
    pub is_cut: bool,
    /// Hashes of the first lines, and of the last bytes read.
    pub head: Vec<u8>,
    pub tail: i64,
}

impl Store {
    /// Whether all of the file has been read, as it is now.
    pub fn has_read(&self, path: &str, stamp: Stamp) -> Result<bool> {
        let sql = "SELECT 1 FROM toposift_files WHERE path = ? AND inode = ? AND size = ? AND modified = ?";
        Ok(self.db.prepare_cached(sql)?.exists(params![path, stamp.inode, stamp.size, stamp.modified])?)
    }

    /// The same under any name.
    pub fn has_read_elsewhere(&self, stamp: Stamp) -> Result<bool> {
        let sql = "SELECT 1 FROM toposift_files WHERE inode = ? AND size = ? AND modified = ?";
        Ok(self.db.prepare_cached(sql)?.exists(params![stamp.inode, stamp.size, stamp.modified])?)
    }

    /// The text last stored from this path, and those of the same file under other names.
    pub fn whole_texts(&self, path: &str, stamp: Stamp) -> Result<Vec<WholeText>> {
        let mut texts = self.db.prepare_cached(
            "SELECT text_bytes, text_hash, message FROM toposift_files
             WHERE (path = ? OR inode = ? AND size = ? AND modified = ?) AND message IS NOT NULL",
        )?;
        let texts = texts.query_map(params![path, stamp.inode, stamp.size, stamp.modified], |row| {
            Ok(WholeText { bytes: row.get(0)?, hash: row.get(1)?, message: row.get(2)? })
        })?;
        Ok(texts.collect::<Result<_, _>>()?)
    }

    /// A file that is empty for a moment, as it is written again, keeps the text that it had.
    pub fn note_read(&self, path: &str, stamp: Stamp, text: Option<WholeText>) -> Result<()> {
        if self.has_read(path, stamp)? && text.is_none() {
            return Ok(());
        }
        self.writing(
            "INSERT INTO toposift_files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
             ON CONFLICT DO UPDATE SET inode = ?2, size = ?3, modified = ?4, uptime = ?5,
               text_bytes = coalesce(?6, text_bytes), text_hash = coalesce(?7, text_hash), message = coalesce(?8, message)",
        )?
        .execute(params![
            path,
            stamp.inode,
            stamp.size,
            stamp.modified,
            self.uptime(),
            text.map(|text| text.bytes),
            text.map(|text| text.hash),
            text.map(|text| text.message),
        ])?;
        Ok(())
    }

    /// Those that a file could continue: its own first, then the longest.
    pub fn positions(&self, families: [&str; 2], inode: i64) -> Result<Vec<Position>> {
        let mut positions = self.db.prepare_cached(
            "SELECT * FROM toposift_streams WHERE family IN (?1, ?2) OR inode = ?3
             ORDER BY inode IS ?3 DESC, bytes DESC, id DESC",
        )?;
        let positions = positions.query_map(params![families[0], families[1], inode], |row| {
            Ok(Position {
                id: row.get(0)?,
                family: row.get(1)?,
                name: row.get(2)?,
                path: row.get(3)?,
                inode: row.get(4)?,
                modified: row.get(5)?,
                is_closed: row.get(6)?,
                has_copies: row.get(7)?,
                bytes: row.get(8)?,
                lines: row.get(9)?,
                is_cut: row.get(10)?,
                head: row.get(11)?,
                tail: row.get(12)?,
            })
        })?;
        Ok(positions.collect::<Result<_, _>>()?)
    }

    /// Gives its id.
    pub fn save(&self, position: &mut Position) -> Result<i64> {
        let Position {
            id,
            family,
            name,
            path,
            inode,
            modified,
            is_closed,
            has_copies,
            bytes,
            lines,
            is_cut,
            head,
            tail,
        } = &*position;
        if id.is_none() {
            self.writing(
                "DELETE FROM toposift_streams
                 WHERE id IN (SELECT id FROM toposift_streams WHERE family = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            )?
            .execute(params![family, MAX_GENERATIONS])?;
        }
        let uptime = self.uptime();
        let id = self
            .writing("REPLACE INTO toposift_streams VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .insert(params![
                id, family, name, path, inode, modified, is_closed, has_copies, bytes, lines, is_cut, head, tail,
                uptime
            ])?;
        Ok(*position.id.insert(id))
    }

    /// Notes an item, and tells whether it is new. Within one `stream`, the same key is new each time.
    pub fn is_new(&self, key: i64, stream: Option<i64>) -> Result<bool> {
        let mut seen = self.db.prepare_cached("SELECT stream FROM toposift_seen WHERE key = ?")?;
        if let Some(first) = seen.query_row([key], |row| row.get::<_, Option<i64>>(0)).optional()? {
            return Ok(stream.is_some() && first == stream);
        }
        self.writing("INSERT INTO toposift_seen VALUES (?, ?)")?.execute(params![key, stream])?;
        Ok(true)
    }
}
