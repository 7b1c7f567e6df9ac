//! Work that must outlast a kill: commands that are still to run, messages to parse again, and inputs' first backlogs.

use rusqlite::{OptionalExtension, params};

use super::reader::Snapshot;
use super::{Result, Store};

/// A watch area's command that is to run for a message.
#[derive(Clone, Copy)]
pub struct Alarm {
    pub id: i64,
    pub message: i64,
}

/// The messages with `words` and a number under `below` are still to be parsed again. With no words, all are.
#[derive(Clone)]
pub struct Reparsing {
    pub words: String,
    pub below: i64,
}

impl Snapshot<'_> {
    /// Each watch area that has alarms, with their count.
    pub fn alarm_counts(&self) -> Result<Vec<(String, u64)>> {
        let mut counts = self.db.prepare_cached("SELECT area, count(*) FROM toposift_alarms GROUP BY area")?;
        Ok(counts.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
    }

    /// The oldest and the newest so many, oldest first. A command that keeps failing must not hide new ones.
    pub fn alarms(&self, area: &str, count: usize) -> Result<Vec<Alarm>> {
        let mut alarms = self.db.prepare_cached(
            "SELECT * FROM (SELECT message, id FROM toposift_alarms WHERE area = ?1 ORDER BY message LIMIT ?2) UNION
             SELECT * FROM (SELECT message, id FROM toposift_alarms WHERE area = ?1 ORDER BY message DESC LIMIT ?2)
             ORDER BY message",
        )?;
        let alarm = |row: &rusqlite::Row| Ok(Alarm { message: row.get(0)?, id: row.get(1)? });
        Ok(alarms.query_map(params![area, count], alarm)?.collect::<rusqlite::Result<_>>()?)
    }
}

impl Store {
    pub fn raise_alarm(&mut self, message: i64, area: &str, has_command: bool) -> Result<()> {
        self.writing("UPDATE toposift SET alarms = alarms + 1, last_alarm = ?")?.execute([message])?;
        if has_command {
            self.writing("INSERT INTO toposift_alarms VALUES (random(), ?, ?)")?.execute(params![message, area])?;
        }
        Ok(())
    }

    pub fn end_alarm(&self, id: i64) -> Result<()> {
        Ok(self.writing("DELETE FROM toposift_alarms WHERE id = ?")?.execute([id]).map(drop)?)
    }

    /// The one that was asked for last, so that a lesson does not wait for a whole store.
    pub fn reparsing(&self) -> Result<Option<Reparsing>> {
        let mut last =
            self.db.prepare_cached("SELECT words, below FROM toposift_reparsing ORDER BY id DESC LIMIT 1")?;
        Ok(last.query_row([], |row| Ok(Reparsing { words: row.get(0)?, below: row.get(1)? })).optional()?)
    }

    /// From the newest message, also if one with these words is under way.
    pub fn begin_reparsing(&self, words: &str) -> Result<()> {
        let sql = "REPLACE INTO toposift_reparsing (words, below) SELECT ?, latest + 1 FROM toposift";
        Ok(self.writing(sql)?.execute([words]).map(drop)?)
    }

    /// `None` ends it.
    pub fn advance_reparsing(&self, words: &str, below: Option<i64>) -> Result<()> {
        match below {
            Some(below) => {
                self.writing("UPDATE toposift_reparsing SET below = ? WHERE words = ?")?.execute(params![below, words])
            }
            None => self.writing("DELETE FROM toposift_reparsing WHERE words = ?")?.execute([words]),
        }?;
        Ok(())
    }

    pub fn parsed_with(&self) -> Result<Option<i64>> {
        Ok(self.db.prepare_cached("SELECT parsed_with FROM toposift")?.query_row([], |row| row.get(0))?)
    }

    pub fn set_parsed_with(&self, fingerprint: i64) -> Result<()> {
        Ok(self.writing("UPDATE toposift SET parsed_with = ?")?.execute([fingerprint]).map(drop)?)
    }

    /// `None` if it has never been watched, and `Some(None)` once its backlog has been read.
    pub fn backlog_of(&self, input: &str) -> Result<Option<Option<String>>> {
        let mut backlog = self.db.prepare_cached("SELECT backlog FROM toposift_inputs WHERE path = ?")?;
        Ok(backlog.query_row([input], |row| row.get(0)).optional()?)
    }

    pub fn save_backlog(&self, input: &str, backlog: Option<&str>) -> Result<()> {
        Ok(self.writing("REPLACE INTO toposift_inputs VALUES (?, ?)")?.execute(params![input, backlog]).map(drop)?)
    }
}
