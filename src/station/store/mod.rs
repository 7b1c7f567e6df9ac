//! The store: one SQLite database in GeoPackage form.
//!
//! All that the station knows of its inputs is in it, and is committed with the messages. So a batch that fails, or
//! that a power cut ends, is simply read again.

mod geopackage;
mod ledger;
mod messages;
mod reader;
mod replay;
mod upkeep;
mod words;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{CachedStatement, Connection, ErrorCode, OpenFlags, ffi};

use super::private_file;
use geopackage::Extent;
pub use ledger::{Position, Stamp, WholeText, hash};
pub use reader::{Filter, Range, Reader};

const VERSION: i64 = 1;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Totals {
    pub messages: i64,
    pub mentions: i64,
    /// The highest number that a message has had.
    pub latest: i64,
    /// It grows whenever a stored message is replaced or ended by a later one.
    pub revision: i64,
}

impl Totals {
    fn read(db: &Connection) -> rusqlite::Result<Totals> {
        db.prepare_cached("SELECT messages, mentions, latest, revision FROM toposift")?.query_row([], |row| {
            Ok(Totals { messages: row.get(0)?, mentions: row.get(1)?, latest: row.get(2)?, revision: row.get(3)? })
        })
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
    added: Added,
    opened: Instant,
    uptime_when_opened: f64,
    upkeep: upkeep::Schedule,
    _lock: File,
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    // An absolute path is never taken for a URI or for ":memory:".
    let db = Connection::open_with_flags(std::path::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(Duration::from_secs(2))?;
    db.execute_batch("PRAGMA temp_store = MEMORY")?;
    db.set_prepared_statement_cache_capacity(32);
    Ok(db)
}

fn check_version(db: &Connection) -> Result<()> {
    ensure!(db.table_exists(None, "toposift")?, "this is not the store of a toposift station");
    let version: i64 = db.query_row("SELECT version FROM toposift", [], |row| row.get(0))?;
    ensure!(version == VERSION, "its version, {version}, is not known to this release: upgrade toposift");
    Ok(())
}

/// A file of its own is locked, since SQLite loses its locks when any other handle on the database is closed.
fn lock(path: &Path) -> Result<File> {
    let mut name = fs::canonicalize(path).unwrap_or(path.into()).into_os_string();
    name.push("-lock");
    let file = File::create(name)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another station is writing to it"),
        locked => locked.context("it cannot be locked")?,
    }
    Ok(file)
}

fn sqlite_error(error: &anyhow::Error) -> Option<&ffi::Error> {
    error.downcast_ref::<rusqlite::Error>()?.sqlite_error()
}

fn is_full(error: &anyhow::Error) -> bool {
    let is_full = |error: &ffi::Error| {
        error.code == ErrorCode::DiskFull || error.extended_code.get() == ffi::SQLITE_IOERR_SHMSIZE
    };
    sqlite_error(error).is_some_and(is_full)
        || error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::StorageFull)
}

fn is_busy(error: &anyhow::Error) -> bool {
    sqlite_error(error).is_some_and(|error| error.code == ErrorCode::DatabaseBusy)
}

/// Whether waiting may mend it.
pub fn is_passing(error: &anyhow::Error) -> bool {
    is_full(error) || is_busy(error)
}

/// Why the store cannot be written.
pub fn cause(error: &anyhow::Error) -> String {
    match error {
        _ if is_full(error) => "the disk is full".into(),
        _ if is_busy(error) => "another program is changing it".into(),
        _ => error.to_string(),
    }
}

impl Store {
    pub fn open(path: &Path, retention: Option<Duration>) -> Result<Store> {
        ensure!(!path.is_dir(), "is a directory; name a file such as station.gpkg");
        let lock = lock(path)?;
        private_file(path)?;
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        if !db.prepare("SELECT 1 FROM sqlite_schema")?.exists([])? {
            db.execute_batch(concat!("BEGIN;", include_str!("schema.sql"), "COMMIT;"))?;
        }
        check_version(&db)?;
        // A spooled file may be deleted once it shows on the page, so a commit must outlast a power cut.
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216;
             PRAGMA secure_delete = ON;",
        )?;
        let uptime_when_opened = db.query_row("SELECT uptime FROM toposift", [], |row| row.get(0))?;
        let upkeep = upkeep::Schedule::new(retention);
        Ok(Store { db, added: Added::default(), opened: Instant::now(), uptime_when_opened, upkeep, _lock: lock })
    }

    pub fn totals(&self) -> Result<Totals> {
        Ok(Totals::read(&self.db)?)
    }

    fn uptime(&self) -> f64 {
        self.uptime_when_opened + self.opened.elapsed().as_secs_f64()
    }

    /// A statement of the batch, which begins with the first.
    fn writing(&self, sql: &str) -> rusqlite::Result<CachedStatement<'_>> {
        if self.db.is_autocommit() {
            self.db.execute_batch("BEGIN IMMEDIATE")?;
        }
        self.db.prepare_cached(sql)
    }

    pub fn note_uptime(&self) -> rusqlite::Result<()> {
        self.writing("UPDATE toposift SET uptime = ?")?.execute([self.uptime()]).map(drop)
    }

    /// `None` if nothing has been written.
    pub fn commit(&mut self) -> Result<Option<Totals>> {
        if self.db.is_autocommit() {
            return Ok(None);
        }
        let Added { totals, points, shapes } = std::mem::take(&mut self.added);
        self.writing(
            "UPDATE toposift
             SET messages = messages + ?, mentions = mentions + ?, latest = max(latest, ?), revision = revision + ?",
        )?
        .execute([totals.messages, totals.mentions, totals.latest, totals.revision])?;
        self.note_uptime()?;
        for (layer, extent) in [("live", points), ("mentions", points), ("messages", shapes)] {
            extent.widen(layer, &self.db)?;
        }
        let totals = self.totals()?;
        self.db.execute_batch("COMMIT")?;
        Ok(Some(totals))
    }

    pub fn roll_back(&mut self) {
        self.added = Added::default();
        // SQLite may have rolled back already. After a checkpoint, its log can use the room that it has again.
        for sql in ["ROLLBACK", "PRAGMA wal_checkpoint"] {
            let _ = self.db.execute_batch(sql);
        }
    }

    /// Leaves all in the one file, unless another program still reads it.
    pub fn close(mut self) -> Result<()> {
        // Only uptime is at stake, which is no reason to fail on a full disk.
        if self.note_uptime().is_err() || self.commit().is_err() {
            self.roll_back();
        }
        // Out of WAL mode it can be read from a read-only disk. That fails while it has a reader.
        let _ = self.db.execute_batch("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE");
        Ok(self.db.close().map_err(|(_, error)| error)?)
    }
}
