//! Why `watch` cannot start or take new settings, or `export` cannot run.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use super::closed::ClosedFolder;
use super::configuration::ConfigurationError;
use super::http::GuardError;
use super::store;
use super::tiles::TileError;
use super::watch_areas::WatchAreaError;
use super::zone::BadZone;
use crate::read::engine::BuildError;
use crate::record::search::SearchError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("name a file or a folder to watch, or give --listen")]
    NothingToDo,
    #[error("a pipe cannot be resumed; append it to a file, and watch that")]
    Pipe,
    #[error("{}: {cause}", file.display())]
    Configuration { file: PathBuf, cause: ConfigurationError },
    #[error("{name}: {cause}")]
    Profile { name: String, cause: String },
    #[error(transparent)]
    Closed(#[from] ClosedFolder),
    #[error(transparent)]
    Engine(#[from] BuildError),
    #[error(transparent)]
    Search(#[from] SearchError),
    #[error(transparent)]
    Guard(#[from] GuardError),
    #[error("{}: watch-area {name:?}: {cause}", file.display())]
    WatchArea { file: PathBuf, name: String, cause: WatchAreaError },
    #[error("{}: {cause}", file.display())]
    Tiles { file: PathBuf, cause: TileError },
    #[error("--{0}")]
    Zone(#[from] BadZone),
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("folders cannot be watched: {0}")]
    Events(notify::Error),
    #[error("{}: {cause}", file.display())]
    Store { file: PathBuf, cause: store::Error },
    #[error("stopped before the store could be opened")]
    StoppedEarly,
    #[error(transparent)]
    Words(#[from] store::TooManyWords),
    #[error(transparent)]
    Output(#[from] crate::write::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    pub(super) fn in_store(file: &Path, cause: store::Error) -> Error {
        Error::Store { file: file.into(), cause }
    }
}
