//! What people do to the store: edits that can be undone, lessons, and the keys that make a repeated write harmless.

use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::reader::Snapshot;
use super::{Annotation, Result, Store};

/// A name that is always one place, or never any.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub id: i64,
    pub name: String,
    pub place: Option<TaughtPlace>,
    pub time: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TaughtPlace {
    pub lat: f64,
    pub lon: f64,
    pub radius_km: f32,
    pub kind: String,
}

/// What an edit undoes to. Its JSON is stored.
#[derive(Serialize, Deserialize)]
pub struct Earlier {
    pub annotation: Annotation,
    /// If the edit taught a lesson: its id, and the one for the same name that it replaced.
    pub lesson: Option<(i64, Option<Lesson>)>,
}

/// Hashes of a write's idempotency key, and of what it asks for.
#[derive(Clone, Copy)]
pub struct WriteKey {
    pub key: i64,
    pub request: i64,
}

const LESSON_COLUMNS: &str = "id, name, time, lat, lon, radius_km, kind";

fn lesson(row: &rusqlite::Row) -> rusqlite::Result<Lesson> {
    let place = |lat| {
        Ok::<_, rusqlite::Error>(TaughtPlace { lat, lon: row.get(4)?, radius_km: row.get(5)?, kind: row.get(6)? })
    };
    Ok(Lesson {
        id: row.get(0)?,
        name: row.get(1)?,
        time: row.get(2)?,
        place: row.get::<_, Option<f64>>(3)?.map(place).transpose()?,
    })
}

impl Snapshot<'_> {
    /// Oldest first.
    pub fn lessons(&self) -> Result<Vec<Lesson>> {
        if self.is_version_1 {
            return Ok(Vec::new());
        }
        let mut all = self.db.prepare_cached(&format!("SELECT {LESSON_COLUMNS} FROM toposift_lessons ORDER BY id"))?;
        Ok(all.query_map([], lesson)?.collect::<rusqlite::Result<_>>()?)
    }
}

impl Store {
    pub fn push_edit(&self, message: i64, earlier: &Earlier) -> Result<()> {
        let earlier = serde_json::to_string(earlier)?;
        self.writing("INSERT INTO toposift_edits (message, earlier) VALUES (?, ?)")?
            .execute(params![message, earlier])?;
        Ok(())
    }

    pub fn pop_edit(&self, message: i64) -> Result<Option<Earlier>> {
        let sql = "DELETE FROM toposift_edits WHERE id = (SELECT max(id) FROM toposift_edits WHERE message = ?) RETURNING earlier";
        let earlier: Option<String> = self.writing(sql)?.query_row([message], |row| row.get(0)).optional()?;
        Ok(earlier.map(|json| serde_json::from_str(&json)).transpose()?)
    }

    pub fn lesson_count(&self) -> Result<usize> {
        Ok(self.db.query_row("SELECT count(*) FROM toposift_lessons", [], |row| row.get(0))?)
    }

    /// Gives its id, and the lesson with the same `key` that it replaces. One whose id is 0 gets a new one.
    pub fn learn(&mut self, key: &[u8], new: &Lesson) -> Result<(i64, Option<Lesson>)> {
        let sql = format!("DELETE FROM toposift_lessons WHERE key = ? RETURNING {LESSON_COLUMNS}");
        let replaced = self.writing(&sql)?.query_row([key], lesson).optional()?;
        let place = new.place.as_ref();
        let id = self.writing("INSERT INTO toposift_lessons VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?)")?.insert(
            params![
                new.id,
                key,
                new.name,
                place.map(|place| place.lat),
                place.map(|place| place.lon),
                place.map(|place| super::messages::real(place.radius_km)),
                place.map_or("", |place| &place.kind),
                new.time,
            ],
        )?;
        self.note_lessons();
        Ok((id, replaced))
    }

    /// Tells whether there was one.
    pub fn unlearn(&mut self, id: i64) -> Result<bool> {
        let was_there = self.writing("DELETE FROM toposift_lessons WHERE id = ?")?.execute([id])? > 0;
        self.note_lessons();
        Ok(was_there)
    }

    fn note_lessons(&mut self) {
        self.added.totals.lessons += 1;
        self.added.totals.revision += 1;
    }

    /// The hash of the request that has had this key, and the message that it was about.
    pub fn earlier_write(&self, key: i64) -> Result<Option<(i64, Option<i64>)>> {
        let mut earlier = self.db.prepare_cached("SELECT request, message FROM toposift_keys WHERE key = ?")?;
        Ok(earlier.query_row([key], |row| row.try_into()).optional()?)
    }

    pub fn note_write(&self, WriteKey { key, request }: WriteKey, message: Option<i64>) -> Result<()> {
        self.writing("INSERT INTO toposift_keys VALUES (?, ?, ?, ?)")?.execute(params![
            key,
            request,
            message,
            self.uptime()
        ])?;
        Ok(())
    }
}
