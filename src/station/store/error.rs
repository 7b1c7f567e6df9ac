//! Why a store cannot be opened, read or written.

use std::io;

use rusqlite::{ErrorCode, ffi};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("is a directory; name a file such as station.gpkg")]
    IsFolder,
    #[error("is not a file")]
    NotAFile,
    #[error("this is not the store of a toposift station")]
    NotAStore,
    #[error("its version, {0}, is not known to this release: upgrade toposift")]
    UnknownVersion(i64),
    #[error("another station is writing to it")]
    InUse,
    #[error("the disk is full")]
    Full,
    #[error("another program is changing it")]
    Busy,
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// The fault of one record, and not of the store.
    #[error("SQLite refuses it: {0}")]
    Unstorable(String),
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error("{0}")]
    Io(io::Error),
}

impl Error {
    /// Whether waiting may mend it.
    pub fn is_passing(&self) -> bool {
        matches!(self, Error::Full | Error::Busy)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        use rusqlite::Error::{FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, Utf8Error};
        match (&error, error.sqlite_error_code()) {
            (_, Some(ErrorCode::DiskFull)) => Error::Full,
            _ if error.sqlite_error().is_some_and(|error| error.extended_code.get() == ffi::SQLITE_IOERR_SHMSIZE) => {
                Error::Full
            }
            (_, Some(ErrorCode::DatabaseBusy)) => Error::Busy,
            (_, Some(ErrorCode::DatabaseCorrupt)) => Error::Damaged(error.to_string()),
            (_, Some(ErrorCode::ConstraintViolation | ErrorCode::TooBig)) => Error::Unstorable(error.to_string()),
            (FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..) | Utf8Error(..), _) => {
                Error::Damaged("a row cannot be read".into())
            }
            _ => Error::Sqlite(error),
        }
    }
}

impl From<rusqlite::types::FromSqlError> for Error {
    fn from(_: rusqlite::types::FromSqlError) -> Error {
        Error::Damaged("a row cannot be read".into())
    }
}

/// Its own words might quote a message.
impl From<serde_json::Error> for Error {
    fn from(_: serde_json::Error) -> Error {
        Error::Damaged("a row's JSON cannot be read".into())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        if error.kind() == io::ErrorKind::StorageFull { Error::Full } else { Error::Io(error) }
    }
}
