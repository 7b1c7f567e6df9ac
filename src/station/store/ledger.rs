//! What the store knows of the inputs: the [`Reading`] of each file, and what was refused.

use rusqlite::{Row, params};

use super::{Result, Store};
use crate::station::health::{MAX_REFUSALS, Report};
use crate::station::reading::{Edition, FileId, Reading, Stamp, Standing};

/// So many earlier files of one name are remembered, to know their copies by.
const MAX_GENERATIONS: usize = 1000;

/// Which readings are wanted. Only the newest are given, as a name or an inode may have been used very often.
#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    Id(i64),
    Inode(i64),
    Path(&'a str),
    Family(&'a str),
}

impl Lookup<'_> {
    pub fn finds(self, reading: &Reading) -> bool {
        match self {
            Lookup::Id(id) => reading.id == id,
            Lookup::Inode(inode) => reading.stamp.file.inode == inode,
            Lookup::Path(path) => reading.path == path,
            Lookup::Family(family) => reading.family == family,
        }
    }

    pub fn limit(self) -> usize {
        if let Lookup::Family(_) = self { 64 } else { 8 }
    }
}

fn reading(row: &Row) -> Result<Reading> {
    Ok(Reading {
        id: row.get(0)?,
        family: row.get(1)?,
        name: row.get(2)?,
        path: row.get(3)?,
        stamp: Stamp {
            file: FileId { inode: row.get(4)?, born: row.get(5)? },
            size: row.get(6)?,
            modified: row.get(7)?,
        },
        is_finished: row.get(8)?,
        standing: serde_json::from_str(row.get_ref(9)?.as_str()?)?,
        ended: row.get(10)?,
        has_heir: row.get(11)?,
        is_reported: row.get(17)?,
        edition: Edition { number: row.get(12)?, since: row.get(13)?, source: row.get(16)? },
        progress: serde_json::from_str(row.get_ref(14)?.as_str()?)?,
    })
}

impl Store {
    /// Newest first.
    pub fn readings(&self, lookup: Lookup) -> Result<Vec<Reading>> {
        let (column, value): (_, &dyn rusqlite::ToSql) = match &lookup {
            Lookup::Id(id) => ("id", id),
            Lookup::Inode(inode) => ("inode", inode),
            Lookup::Path(path) => ("path", path),
            Lookup::Family(family) => ("family", family),
        };
        let sql =
            format!("SELECT * FROM toposift_readings WHERE {column} = ? ORDER BY id DESC LIMIT {}", lookup.limit());
        let mut statement = self.db.prepare_cached(&sql)?;
        // The file of a row that makes no sense is read again, as one never seen would be.
        let readings = statement.query_map([value], |row| Ok(reading(row).ok()))?;
        Ok(readings.filter_map(rusqlite::Result::transpose).collect::<rusqlite::Result<_>>()?)
    }

    /// The ids of the readings that are thought to be at their paths, and whose paths are `missing`.
    pub fn readings_missing(&self, mut is_missing: impl FnMut(&str) -> bool) -> Result<Vec<i64>> {
        let mut present = self.db.prepare("SELECT id, path FROM toposift_readings WHERE standing = ?")?;
        let (mut rows, mut ids) = (present.query([serde_json::to_string(&Standing::AtItsPath)?])?, Vec::new());
        while let Some(row) = rows.next()? {
            if row.get_ref(1)?.as_str().is_ok_and(&mut is_missing) {
                ids.push(row.get(0)?);
            }
        }
        Ok(ids)
    }

    /// Those whose files have left or been emptied before they were read to the end, with no copy to carry on.
    pub fn readings_cut_off(&self) -> Result<Vec<i64>> {
        let sql =
            "SELECT id FROM toposift_readings WHERE NOT (is_finished OR has_heir OR is_reported) AND standing != ?";
        let standing = serde_json::to_string(&Standing::AtItsPath)?;
        Ok(self.db.prepare_cached(sql)?.query_map([standing], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }

    /// The highest that has ever been given.
    pub fn last_reading_id(&self) -> Result<i64> {
        let sql = "SELECT max(0, coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'toposift_readings'), 0))";
        Ok(self.db.query_row(sql, [], |row| row.get(0))?)
    }

    pub fn save_reading(&self, reading: &Reading) -> Result<()> {
        let Reading {
            id,
            family,
            name,
            path,
            stamp,
            is_finished,
            standing,
            ended,
            has_heir,
            is_reported,
            edition,
            progress,
        } = reading;
        // An update that names an indexed column writes that index's page too, which wears a card.
        let (standing, progress) = (serde_json::to_string(standing)?, serde_json::to_string(progress)?);
        let Stamp { file: FileId { inode, born }, size, modified } = stamp;
        let values = params![
            id,
            family,
            name,
            path,
            inode,
            born,
            size,
            modified,
            is_finished,
            standing,
            ended,
            has_heir,
            edition.number,
            edition.since,
            progress,
            self.uptime(),
            edition.source,
            is_reported
        ];
        let updated = self
            .writing(
                "UPDATE toposift_readings SET name = ?3, born = ?6, size = ?7, modified = ?8, is_finished = ?9,
                   standing = ?10, ended = ?11, has_heir = ?12, edition = ?13, since = ?14, progress = ?15, uptime = ?16,
                   source = ?17, is_reported = ?18
                 WHERE id = ?1 AND family = ?2 AND path = ?4 AND inode = ?5",
            )?
            .execute(values)?;
        if updated == 0 {
            self.writing(
                "REPLACE INTO toposift_readings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?
            .execute(values)?;
            if path == family {
                self.forget_oldest_generations(family)?;
            }
        }
        Ok(())
    }

    fn forget_oldest_generations(&self, family: &str) -> Result<()> {
        self.writing(
            "DELETE FROM toposift_readings WHERE ended IS NOT NULL
               AND id IN (SELECT id FROM toposift_readings WHERE family = ? ORDER BY id DESC LIMIT 10 OFFSET ?)",
        )?
        .execute(params![family, MAX_GENERATIONS])?;
        Ok(())
    }

    pub fn forget_reading(&self, id: i64) -> Result<()> {
        self.writing("DELETE FROM toposift_readings WHERE id = ?")?.execute([id])?;
        Ok(())
    }

    /// Oldest first.
    pub fn refusals(&self) -> Result<Vec<Report>> {
        let mut refusals = self.db.prepare("SELECT time, message FROM toposift_refusals ORDER BY id")?;
        // They are not worth keeping a damaged store closed for.
        Ok(refusals
            .query_map([], |row| Ok(Report { time: row.get(0)?, message: row.get(1)? }))?
            .map_while(rusqlite::Result::ok)
            .collect())
    }

    pub fn save_refusal(&self, refusal: &Report) -> Result<()> {
        self.writing(
            "DELETE FROM toposift_refusals
             WHERE message = ? OR id IN (SELECT id FROM toposift_refusals ORDER BY id DESC LIMIT -1 OFFSET ?)",
        )?
        .execute(params![refusal.message, MAX_REFUSALS - 1])?;
        self.writing("INSERT INTO toposift_refusals (time, message, uptime) VALUES (?, ?, ?)")?.execute(params![
            refusal.time,
            refusal.message,
            self.uptime()
        ])?;
        Ok(())
    }
}
