//! The store: one SQLite database in GeoPackage form.
//!
//! [`Store`] writes it and [`Reader`] reads it. All that the station knows of its inputs is in it, and is committed
//! with the messages. So what a power cut takes from a batch is simply read again.

mod check;
mod duties;
mod edits;
mod error;
mod fates;
mod file;
mod functions;
mod geopackage;
mod home;
mod ledger;
mod mention;
mod messages;
mod migrations;
mod reader;
mod repeats;
mod replay;
mod salvage;
mod spatial;
mod summary;
mod upkeep;
pub mod words;

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{CachedStatement, Connection, OpenFlags};

use crate::engine::Engine;
pub use check::Check;
pub use duties::{Alarm, Reparsing};
pub use edits::{Earlier, Lesson, TaughtPlace, WriteKey};
pub use error::Error;
use file::StoreFile;
pub use file::{Displacement, files};
use geopackage::Extent;
pub use ledger::Lookup;
pub use mention::{StoredMention, StoredPlace};
pub use messages::Findings;
pub use reader::{Filter, Range, Reader, Snapshot};
pub use replay::{Annotation, Replayed};
pub use salvage::rebuild;
pub use words::TooManyWords;

const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Totals {
    pub messages: i64,
    pub mentions: i64,
    /// The highest number that a message has had.
    pub latest: i64,
    /// It grows whenever a stored message is changed or deleted, or the lessons change.
    pub revision: i64,
    /// It grows whenever the lessons change.
    pub lessons: i64,
    /// A bit for each level that a stored place has had an area of.
    pub area_levels: u16,
    /// How often news has come to lie in a watch area, and the number of the last such message.
    pub alarms: i64,
    pub last_alarm: i64,
}

impl Totals {
    /// Those that places are written with: the engine's, if it has boundaries, and else those that are stored.
    pub fn area_levels_with(self, engine: &Engine) -> Vec<u8> {
        let stored = || (0..u16::BITS as u8).filter(|level| self.area_levels >> level & 1 == 1).collect();
        Some(engine.gazetteer.area_levels()).filter(|levels| !levels.is_empty()).unwrap_or_else(stored)
    }

    fn read(db: &Connection) -> Result<Totals> {
        Ok(db.prepare_cached("SELECT * FROM toposift")?.query_row([], |row| {
            Ok(Totals {
                messages: row.get("messages")?,
                mentions: row.get("mentions")?,
                latest: row.get("latest")?,
                revision: row.get("revision")?,
                // Version 1 lacks these.
                lessons: row.get("lessons").unwrap_or_default(),
                area_levels: row.get("area_levels").unwrap_or_default(),
                alarms: row.get("alarms").unwrap_or_default(),
                last_alarm: row.get("last_alarm").unwrap_or_default(),
            })
        })?)
    }
}

/// What the open transaction has added.
#[derive(Default)]
struct Added {
    totals: Totals,
    points: Extent,
    shapes: Extent,
}

pub struct Store {
    db: Connection,
    /// It is dropped after `db`, since SQLite loses its locks when any other handle on the database is closed.
    file: StoreFile,
    added: Added,
    opened: Instant,
    uptime_when_opened: f64,
    upkeep: upkeep::Schedule,
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    // An absolute path is never taken for a URI or for ":memory:".
    let db = Connection::open_with_flags(std::path::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.execute_batch("PRAGMA temp_store = MEMORY")?;
    db.set_prepared_statement_cache_capacity(48);
    functions::register(&db)?;
    Ok(db)
}

impl Store {
    /// It is made or migrated if need be.
    pub fn open(path: &Path) -> Result<Store> {
        let mut file = StoreFile::open(path)?;
        let mut db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        // A spooled file may be deleted once it shows on the page, so a commit must outlast a power cut.
        db.execute_batch("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")?;
        migrations::migrate_to(&mut db, migrations::LATEST)?;
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216")?;
        let uptime_when_opened = db.query_row("SELECT uptime FROM toposift", [], |row| row.get(0))?;
        file.note_state(&db)?;
        Ok(Store {
            db,
            file,
            added: Added::default(),
            opened: Instant::now(),
            uptime_when_opened,
            upkeep: upkeep::Schedule::new(),
        })
    }

    pub fn totals(&self) -> Result<Totals> {
        Totals::read(&self.db)
    }

    /// With all that the open transaction has written.
    pub fn snapshot(&self) -> Result<Snapshot<'_>> {
        Ok(Snapshot::of_writer(&self.db, self.totals()?))
    }

    fn uptime(&self) -> f64 {
        self.uptime_when_opened + self.opened.elapsed().as_secs_f64()
    }

    pub fn begin(&self) -> Result<()> {
        if self.db.is_autocommit() {
            self.db.execute_batch("BEGIN IMMEDIATE")?;
        }
        Ok(())
    }

    /// A statement of the transaction, which begins with the first.
    fn writing(&self, sql: &str) -> Result<CachedStatement<'_>> {
        self.begin()?;
        Ok(self.db.prepare_cached(sql)?)
    }

    /// It always writes, if only the uptime.
    pub fn commit(&mut self) -> Result<Totals> {
        let Added { totals, points, shapes } = std::mem::take(&mut self.added);
        self.writing(
            "UPDATE toposift SET messages = messages + ?, mentions = mentions + ?, latest = max(latest, ?),
               revision = revision + ?, lessons = lessons + ?, area_levels = area_levels | ?, uptime = ?",
        )?
        .execute((
            totals.messages,
            totals.mentions,
            totals.latest,
            totals.revision,
            totals.lessons,
            totals.area_levels,
            self.uptime(),
        ))?;
        for (layer, extent) in [("live", points), ("mentions", points), ("messages", shapes)] {
            extent.widen(layer, &self.db)?;
        }
        let totals = self.totals()?;
        self.db.execute_batch("COMMIT")?;
        // The commit stands whether or not this can be read.
        let _ = self.file.note_state(&self.db);
        Ok(totals)
    }

    pub fn roll_back(&mut self) {
        self.added = Added::default();
        // SQLite may have rolled back already. After a checkpoint, its log can use the room that it has again.
        for sql in ["ROLLBACK", "PRAGMA wal_checkpoint"] {
            let _ = self.db.execute_batch(sql);
        }
        let _ = self.file.note_state(&self.db);
    }

    /// Leaves all in the one file, unless another program still reads it.
    pub fn close(mut self) -> Result<()> {
        // Only uptime is at stake, which is no reason to fail on a full disk.
        if self.commit().is_err() {
            self.roll_back();
        }
        // Out of WAL mode it can be read from a read-only disk. That fails while it has a reader.
        let _ = self.db.execute_batch("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
        let _ = self.db.execute_batch("PRAGMA journal_mode = DELETE");
        Ok(self.db.close().map_err(|(_, error)| error)?)
    }
}
