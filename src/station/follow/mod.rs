//! Follows files and folders.
//!
//! This module notices which files have changed, `queue` gives them turns, and `visit` reads one. What has been read
//! is known to the store alone, so noticing a file twice does no harm.

mod content;
mod document;
mod events;
mod identity;
mod inputs;
mod intake;
mod line_ends;
mod names;
mod queue;
mod stream;
mod visit;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::health::{Health, Lag};
use super::log;
use super::store::Store;
use content::stamp;
use events::Events;
pub use inputs::Input;
pub use intake::Intake;
use queue::{Queue, Round};

/// Named paths are also polled, since a network disk tells of no changes, and a path may be missing.
const POLL: Duration = Duration::from_millis(500);
/// For the same reason folders are listed, but for at most this share of the time.
const LISTING: Duration = Duration::from_secs(10);
const LISTING_SHARE: u32 = 500;

pub struct Follower {
    inputs: Vec<Input>,
    /// The station's own files, which may lie in a watched folder.
    own: Vec<PathBuf>,
    events: Events,
    queue: Queue,
    next_poll: Instant,
    next_listing: Instant,
}

impl Follower {
    pub fn new(inputs: Vec<Input>, own: impl Iterator<Item = impl AsRef<Path>>) -> Result<Follower> {
        let own = own.filter_map(|path| fs::canonicalize(path).ok()).flat_map(|path| {
            ["", "-wal", "-shm", "-lock"].map(|end| [path.as_os_str(), end.as_ref()].join("".as_ref()).into())
        });
        let (events, now) = (Events::new().context("folders cannot be watched")?, Instant::now());
        Ok(Follower { inputs, own: own.collect(), events, queue: Queue::default(), next_poll: now, next_listing: now })
    }

    /// Queues the files that have changed.
    pub fn look(&mut self, store: &Store, health: &Health) {
        let changes = self.events.take();
        let is_polling = Instant::now() >= self.next_poll;
        if is_polling {
            self.next_poll = Instant::now() + POLL;
            self.locate(health);
            self.queue.poll_those_that_left();
        }
        for index in 0..self.inputs.len() {
            if let Some(path) =
                self.inputs[index].file_path().filter(|path| is_polling || changes.files.contains_key(path))
            {
                self.hold(index, &path);
                self.notice(path, None, Some(store));
            }
        }
        for (path, is_open) in changes.files {
            self.notice(path, is_open, None);
        }
        if changes.has_missed_some || self.queue.has_room_again() || Instant::now() >= self.next_listing {
            self.list(store, health);
        }
    }

    /// The input that reads `path`.
    fn owner(&self, path: &Path) -> Option<usize> {
        let claims = self.inputs.iter().enumerate().filter_map(|(index, input)| Some((input.claim(path)?, index)));
        claims.min().filter(|_| !self.own.iter().any(|own| own == path)).map(|(_, index)| index)
    }

    /// With a store, a file is queued only if it is not as it was when it was read.
    fn notice(&mut self, path: PathBuf, is_open: Option<bool>, store: Option<&Store>) {
        let Some(input) = self.owner(&path) else { return };
        // A link that is dropped into a folder could lead to any file that the station may read.
        let Some(now) = fs::symlink_metadata(&path).ok().filter(fs::Metadata::is_file).map(|metadata| stamp(&metadata))
        else {
            return;
        };
        let is_read = |store: &Store| store.has_read(&path.to_string_lossy(), now).unwrap_or(false);
        if !store.is_some_and(|store| self.queue.has_failed(now) || is_read(store)) {
            self.queue.add(input, path, None, now, is_open);
        }
    }

    /// Finds where each input is now, and watches its folder.
    fn locate(&mut self, health: &Health) {
        for input in &mut self.inputs {
            let name = names::shown(&input.path);
            if !std::mem::replace(&mut input.is_excused, true) {
                match fs::metadata(&input.path) {
                    Err(error) => health.report(format!("{name}: {error}; waiting for it")),
                    Ok(metadata) if metadata.is_file() || metadata.is_dir() => {}
                    Ok(_) => health.report(format!("{name}: is neither a file nor a folder, so it cannot be resumed")),
                }
            }
            if let Some(location) = input.locate().ok().filter(|location| input.location.as_ref() != Some(location)) {
                if let Err(error) = self.events.watch(&location.folder) {
                    log::say(format_args!("{name}: changes will be noticed late: {error}"));
                }
                (input.location, self.next_listing) = (Some(location), Instant::now());
            }
        }
    }

    /// Keeps the file at `path` open, and queues the one before it if that has left.
    fn hold(&mut self, index: usize, path: &Path) {
        let inode = fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| stamp(&metadata).inode);
        let may_open = inode.is_some() && self.owner(path) == Some(index);
        let held = &mut self.inputs[index].held;
        if let Some(Ok(earlier)) = held.as_ref().map(|(_, file)| file.metadata().map(|metadata| stamp(&metadata)))
            && let Some((path, file)) = held.take_if(|_| Some(earlier.inode) != inode)
        {
            self.queue.add(index, path, Some(file), earlier, None);
        }
        if held.is_none() && may_open {
            *held = File::open(path).ok().map(|file| (path.into(), file));
        }
    }

    fn list(&mut self, store: &Store, health: &Health) {
        let started = Instant::now();
        self.queue.has_overflowed = false;
        for index in 0..self.inputs.len() {
            let Some(location) = self.inputs[index].location.clone() else { continue };
            match fs::read_dir(&location.folder) {
                Ok(entries) => {
                    self.inputs[index].is_unlisted = false;
                    entries.flatten().for_each(|entry| self.notice(entry.path(), None, Some(store)));
                }
                Err(error)
                    if location.file.is_none() && !std::mem::replace(&mut self.inputs[index].is_unlisted, true) =>
                {
                    health.report(format!("{}: {error}", names::shown(&self.inputs[index].path)));
                }
                Err(_) => {}
            }
        }
        self.next_listing = Instant::now() + LISTING.max(started.elapsed() * LISTING_SHARE);
    }

    pub fn read(&mut self, intake: &mut Intake, deadline: Instant) -> Result<Round> {
        self.queue.read(&self.inputs, intake, deadline)
    }

    /// For a round that has been committed. Tells whether more is due.
    pub fn settle(&mut self, round: Round) -> bool {
        self.queue.settle(round)
    }

    pub fn lag(&self) -> Lag {
        self.queue.lag()
    }
}
