//! The store as a file: its lock, and whether its path still leads to the database that is open.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::{Error, Result, Store};
use crate::station::system::{inode, private_file, with_suffix};

const HEADER_BYTES: usize = 100;
/// Where a database's header tells its journal mode, and what stands there for a write-ahead log.
const JOURNAL_MODE: usize = 18;
const WRITE_AHEAD: u8 = 2;
/// Another program's checkpoint changes the file first, and tells the log so within this time.
const CHECKPOINT_TIME: Duration = Duration::from_secs(5);

/// What has been done to a store under a running station.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Displacement {
    /// Deleted, or renamed.
    Gone,
    /// Another file has its path.
    Replaced,
    /// Another file's bytes were written into it.
    Overwritten,
    /// It is there, but not the log that commits go to.
    LogGone,
    /// It may have been overwritten. Nothing should be written to it until that is known.
    Uncertain,
}

/// What only a commit or a checkpoint changes.
#[derive(Default, PartialEq)]
struct State {
    header: Vec<u8>,
    /// The frames in the log, how many of them have been checkpointed, and a count of other programs' commits.
    log: (i64, i64, i64),
}

pub struct StoreFile {
    /// With no links in it.
    path: PathBuf,
    /// As the user gave it.
    given_path: PathBuf,
    handle: File,
    log_inode: Option<i64>,
    state: State,
    changed_since: Option<Instant>,
    _lock: File,
}

fn inode_at(path: &Path) -> Option<i64> {
    fs::metadata(path).ok().map(|metadata| inode(&metadata))
}

/// A file of its own is locked, so as not to meddle with SQLite's locks.
pub fn lock(path: &Path) -> Result<File> {
    let file = File::create(with_suffix(&fs::canonicalize(path).unwrap_or(path.into()), "-lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

impl StoreFile {
    pub fn open(path: &Path) -> Result<StoreFile> {
        if path.is_dir() {
            return Err(Error::IsFolder);
        }
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::NotAFile);
        }
        let lock = lock(path)?;
        let handle = private_file(path)?;
        let (given_path, path) = (path.into(), fs::canonicalize(path)?);
        Ok(StoreFile {
            path,
            given_path,
            handle,
            log_inode: None,
            state: State::default(),
            changed_since: None,
            _lock: lock,
        })
    }

    fn header(&self) -> Result<Vec<u8>> {
        let mut header = Vec::with_capacity(HEADER_BYTES);
        (&self.handle).rewind()?;
        (&self.handle).take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        Ok(header)
    }

    fn log_state(db: &Connection) -> Result<(i64, i64, i64)> {
        let commits = db.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))?;
        Ok(db.query_row("PRAGMA wal_checkpoint(NOOP)", [], |row| Ok((row.get(1)?, row.get(2)?, commits)))?)
    }

    /// After the station itself has written.
    pub fn note_state(&mut self, db: &Connection) -> Result<()> {
        self.state = State { log: StoreFile::log_state(db)?, header: self.header()? };
        self.log_inode = self.log_inode.or_else(|| inode_at(&with_suffix(&self.path, "-wal")));
        Ok(())
    }

    fn has_own_log(&self) -> bool {
        inode_at(&with_suffix(&self.path, "-wal")) == self.log_inode
    }

    fn displacement(&mut self, db: &Connection) -> Result<Option<Displacement>> {
        match inode_at(&self.given_path) {
            None => return Ok(Some(Displacement::Gone)),
            Some(found) if found != inode(&self.handle.metadata()?) => return Ok(Some(Displacement::Replaced)),
            Some(_) => {}
        }
        let header = self.header()?;
        // No program can take a store out of this mode while the station has it open.
        if header.get(JOURNAL_MODE) != Some(&WRITE_AHEAD) {
            return Ok(Some(Displacement::Overwritten));
        }
        if header != self.state.header {
            let is_checkpoint = StoreFile::log_state(db).is_ok_and(|log| log != self.state.log);
            if !is_checkpoint {
                let is_certain = self.changed_since.get_or_insert_with(Instant::now).elapsed() > CHECKPOINT_TIME;
                return Ok(Some(if is_certain { Displacement::Overwritten } else { Displacement::Uncertain }));
            }
            self.note_state(db)?;
        }
        self.changed_since = None;
        let has_index = with_suffix(&self.path, "-shm").exists();
        Ok((!self.has_own_log() || !has_index).then_some(Displacement::LogGone))
    }
}

impl Store {
    /// `None` while commits reach the file that the store's path names.
    pub fn displacement(&mut self) -> Result<Option<Displacement>> {
        self.file.displacement(&self.db)
    }

    /// As the last look has found.
    pub fn is_certainly_in_place(&self) -> bool {
        self.file.changed_since.is_none()
    }

    /// Closes a displaced store, so that neither it nor what now has its path is harmed.
    pub fn abandon(self, displacement: Displacement) {
        // A store that was renamed is to be whole without its log. Nothing more can be done if one of these fails.
        if displacement != Displacement::Overwritten {
            let _ = self.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        }
        let _ = self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        // SQLite would play the old log into the new file.
        let log = with_suffix(&self.file.path, "-wal");
        if self.file.has_own_log() {
            // If it was only a checkpoint that was cut off, the log is what mends the store.
            let is_in_doubt = self.file.changed_since.is_some();
            let _ = if is_in_doubt { fs::rename(&log, with_suffix(&log, ".tmp")) } else { fs::remove_file(&log) };
        }
        if !log.exists() {
            let _ = fs::remove_file(with_suffix(&self.file.path, "-shm"));
        }
    }
}

/// The store, and the files that SQLite and the station keep beside it.
pub fn files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let path = fs::canonicalize(path).unwrap_or(path.into());
    ["", "-wal", "-shm", "-journal", "-lock"].into_iter().map(move |suffix| with_suffix(&path, suffix))
}
