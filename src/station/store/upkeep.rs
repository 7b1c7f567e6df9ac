//! Deletes what is old. Age is the time that the station has run, so a clock that jumps deletes nothing.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use rusqlite::params;

use super::Store;
use super::messages::BLOCK;

const INTERVAL: Duration = Duration::from_secs(600);
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
/// Erasing a message from the index is slow, and new messages wait meanwhile.
const ROWS_A_BATCH: usize = 100;
/// A file that is gone may be on a disk that is only unplugged.
const MEMORY_OF_FILES: Duration = Duration::from_secs(30 * 86_400);

pub struct Schedule {
    retention: Option<Duration>,
    due: Instant,
}

impl Schedule {
    pub fn new(retention: Option<Duration>) -> Schedule {
        Schedule { retention, due: Instant::now() }
    }
}

impl Store {
    /// Does a part of what is due, and tells whether more is.
    pub fn keep_house(&mut self) -> Result<bool> {
        let Schedule { retention, due } = self.upkeep;
        if Instant::now() < due {
            return Ok(false);
        }
        self.note_uptime()?;
        let deleted = retention.map_or(Ok(0), |retention| self.delete_messages(retention))?;
        let rows = [deleted, self.forget_files("toposift_files")?, self.forget_files("toposift_streams")?];
        let has_more = rows.contains(&ROWS_A_BATCH);
        if !has_more {
            self.upkeep.due = Instant::now()
                + retention.map_or(INTERVAL, |retention| (retention / 10).clamp(SHORTEST_INTERVAL, INTERVAL));
        }
        Ok(has_more)
    }

    fn delete_messages(&self, retention: Duration) -> Result<usize> {
        let deleted = self
            .writing(
                "DELETE FROM messages WHERE fid IN (SELECT fid FROM messages ORDER BY fid LIMIT ?) AND uptime < ?",
            )?
            .execute(params![ROWS_A_BATCH, self.uptime() - retention.as_secs_f64()])?;
        self.writing("DELETE FROM toposift_blocks WHERE first + ? <= (SELECT min(fid) FROM messages)")?
            .execute([BLOCK])?;
        Ok(deleted)
    }

    /// Gives how many rows it has looked at.
    fn forget_files(&self, table: &str) -> Result<usize> {
        let (now, oldest) = (self.uptime(), self.uptime() - MEMORY_OF_FILES.as_secs_f64());
        let paths: Vec<String> = self
            .writing(&format!("SELECT path FROM {table} WHERE uptime < ? LIMIT ?"))?
            .query_map(params![oldest, ROWS_A_BATCH], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        for path in &paths {
            // A name that is not UTF-8 was stored with replacement characters, and cannot be looked for.
            let is_gone = !path.contains('\u{fffd}') && Path::new(path).try_exists().is_ok_and(|exists| !exists);
            match is_gone {
                true => self
                    .writing(&format!("DELETE FROM {table} WHERE path = ? AND uptime < ?"))?
                    .execute(params![path, oldest])?,
                false => self
                    .writing(&format!("UPDATE {table} SET uptime = ? WHERE path = ?"))?
                    .execute(params![now, path])?,
            };
        }
        Ok(paths.len())
    }
}
