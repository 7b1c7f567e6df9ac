//! Deletes what is old. Age is the time that the station has run, so a clock that jumps deletes nothing.

use std::time::{Duration, Instant};

use rusqlite::params;

use super::messages::BLOCK;
use super::{BUSY_TIMEOUT, Result, Store};
use crate::station::reading::Standing;
use crate::station::system::path_of_key;

const INTERVAL: Duration = Duration::from_secs(600);
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
/// Erasing a message from the index is slow, and new messages wait meanwhile.
const ROWS_A_BATCH: usize = 100;
/// A file that is gone may be on a disk that is only unplugged.
const MEMORY_OF_FILES: Duration = Duration::from_secs(30 * 86_400);
const MEMORY_OF_KEYS: Duration = Duration::from_secs(7 * 86_400);
const MEMORY_OF_REFUSALS: Duration = Duration::from_secs(7 * 86_400);

pub struct Schedule {
    /// When nothing old was left.
    last_done: Option<Instant>,
    /// The write-ahead log may hold pages from before a deletion.
    log_holds_deleted: bool,
    /// SQLite's count of other programs' commits.
    foreign_commits: Option<i64>,
}

impl Schedule {
    pub fn new() -> Schedule {
        Schedule { last_done: None, log_holds_deleted: true, foreign_commits: None }
    }
}

impl Store {
    pub fn is_upkeep_due(&self, retention: Option<Duration>) -> bool {
        let interval = retention.map_or(INTERVAL, |retention| (retention / 10).clamp(SHORTEST_INTERVAL, INTERVAL));
        self.upkeep.last_done.is_none_or(|done| done.elapsed() >= interval)
    }

    /// Deletes a part of what is old. Upkeep stays due while there is more.
    pub fn delete_old(&mut self, retention: Option<Duration>) -> Result<()> {
        let deleted = retention.map_or(Ok(0), |retention| self.delete_messages(retention))?;
        self.upkeep.log_holds_deleted |= deleted > 0;
        self.writing("DELETE FROM toposift_refusals WHERE uptime < ?")?
            .execute([self.uptime() - MEMORY_OF_REFUSALS.as_secs_f64()])?;
        self.writing("DELETE FROM toposift_keys WHERE uptime < ?")?
            .execute([self.uptime() - MEMORY_OF_KEYS.as_secs_f64()])?;
        let has_more = [deleted, self.forget_files()?].contains(&ROWS_A_BATCH);
        self.upkeep.last_done = (!has_more).then(Instant::now);
        Ok(())
    }

    fn delete_messages(&self, retention: Duration) -> Result<usize> {
        let oldest = self.uptime() - retention.as_secs_f64();
        let deleted = self
            .writing(
                "DELETE FROM messages WHERE fid IN (SELECT fid FROM messages ORDER BY fid LIMIT ?) AND uptime < ?",
            )?
            .execute(params![ROWS_A_BATCH, oldest])?;
        self.writing("DELETE FROM toposift_blocks WHERE first + ? <= (SELECT min(fid) FROM messages)")?
            .execute([BLOCK])?;
        Ok(deleted)
    }

    /// Gives how many readings it has looked at.
    fn forget_files(&self) -> Result<usize> {
        let (now, oldest) = (self.uptime(), self.uptime() - MEMORY_OF_FILES.as_secs_f64());
        let readings: Vec<(i64, String, bool)> = self
            .writing("SELECT id, path, standing = ? FROM toposift_readings WHERE uptime < ? LIMIT ?")?
            .query_map(params![serde_json::to_string(&Standing::AtItsPath)?, oldest, ROWS_A_BATCH], |row| {
                row.try_into()
            })?
            .collect::<rusqlite::Result<_>>()?;
        for (id, path, is_at_its_path) in &readings {
            if *is_at_its_path && path_of_key(path).try_exists().unwrap_or(true) {
                self.writing("UPDATE toposift_readings SET uptime = ? WHERE id = ?")?.execute(params![now, id])?;
            } else {
                self.forget_reading(*id)?;
            }
        }
        Ok(readings.len())
    }

    /// Whether another program has committed since this was last asked. It may have deleted a message.
    pub fn was_edited(&mut self) -> Result<bool> {
        let commits = self.db.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))?;
        let was_edited = self.upkeep.foreign_commits.replace(commits).is_some_and(|before| before != commits);
        self.upkeep.log_holds_deleted |= was_edited;
        Ok(was_edited)
    }

    /// Empties the write-ahead log if it may hold deleted text. While a reader needs it, that is left for the next call.
    pub fn purge_log(&mut self) -> Result<()> {
        if self.upkeep.log_holds_deleted {
            self.db.busy_timeout(Duration::ZERO)?;
            let is_blocked = self.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
            self.db.busy_timeout(BUSY_TIMEOUT)?;
            self.file.note_state(&self.db)?;
            self.upkeep.log_holds_deleted = is_blocked?;
        }
        Ok(())
    }
}
