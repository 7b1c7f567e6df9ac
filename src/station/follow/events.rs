//! Gathers what the system tells of changes in folders, in their order.
//!
//! A file is opened as soon as it is told of, so that it can be read though it is removed a moment later.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::file::Writer;
use super::inputs::Inputs;
use crate::station::reading::{FileId, Stamp, Standing};
use crate::station::system;

const MAX_CHANGES: usize = 50_000;
const MAX_OPENED: usize = 256;
const MAX_REMEMBERED: usize = 1000;

pub enum Change {
    /// A file has come or has been written to.
    Written { path: PathBuf, stamp: Option<Stamp>, handle: Option<File>, writer: Option<Writer> },
    /// What was at the path has left it.
    Left { path: PathBuf, standing: Standing },
    /// A file came and went before it could be opened.
    Missed(PathBuf),
}

#[derive(Default)]
pub struct Changes {
    pub list: Vec<Change>,
    pub has_missed_some: bool,
    /// Where in `list` the present file of each path is.
    written: HashMap<PathBuf, usize>,
    opened: usize,
}

/// A file that has come lately.
struct Newcomer {
    /// What was at its path when that was opened.
    found: Option<FileId>,
    has_bytes: bool,
}

#[derive(Default)]
struct Inbox {
    changes: Changes,
    inputs: Inputs,
    newcomers: HashMap<PathBuf, Newcomer>,
    is_woken: bool,
}

#[derive(Default)]
struct Shared {
    inbox: Mutex<Inbox>,
    has_changes: Condvar,
}

pub struct Events {
    watcher: RecommendedWatcher,
    shared: Arc<Shared>,
}

impl Inbox {
    fn add(&mut self, event: notify::Result<Event>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan() && self.changes.list.len() < MAX_CHANGES)
        else {
            self.changes.has_missed_some = true;
            return;
        };
        // Only Linux tells when a writer closes a file.
        let writing = cfg!(target_os = "linux").then_some(Writer::HasItOpen);
        for path in event.paths {
            if self.inputs.owner(&path).is_none() {
                continue;
            }
            match event.kind {
                EventKind::Create(_) => self.came(path, None),
                EventKind::Modify(ModifyKind::Name(RenameMode::To)) => {
                    // A file that was missed under its first name is here now.
                    let list = &mut self.changes.list;
                    if let [.., Change::Missed(_), Change::Left { standing: Standing::Moved, .. }] = list[..] {
                        list.remove(list.len() - 2);
                    }
                    self.left(path.clone(), Standing::Replaced);
                    self.came(path, Some(Writer::HasClosedIt));
                }
                EventKind::Modify(ModifyKind::Name(RenameMode::From)) => self.left(path, Standing::Moved),
                // The two halves of a rename have been told already.
                EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => {}
                EventKind::Remove(_) => self.left(path, Standing::Removed),
                EventKind::Modify(ModifyKind::Data(_)) => {
                    self.newcomers.get_mut(&path).into_iter().for_each(|newcomer| newcomer.has_bytes = true);
                    self.written(path, writing);
                }
                EventKind::Access(AccessKind::Close(AccessMode::Write)) => {
                    _ = self.written(path, Some(Writer::HasClosedIt))
                }
                EventKind::Access(_) => {}
                _ => _ = self.written(path, None),
            }
        }
    }

    fn came(&mut self, path: PathBuf, writer: Option<Writer>) {
        self.changes.written.remove(&path);
        if self.newcomers.len() % MAX_REMEMBERED == MAX_REMEMBERED - 1 {
            // One that was not found has left already, and is forgotten when that is told.
            self.newcomers.retain(|_, newcomer| newcomer.found.is_none());
        }
        let found = self.written(path.clone(), writer);
        // A folder or a link is not missed.
        if found.is_some() || !path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            self.newcomers.insert(path, Newcomer { found, has_bytes: writer.is_some() });
        }
    }

    /// Gives the file if it has opened it.
    fn written(&mut self, path: PathBuf, writer: Option<Writer>) -> Option<FileId> {
        let changes = &mut self.changes;
        if let Some(Change::Written { writer: known, .. }) =
            changes.written.get(&path).map(|&index| &mut changes.list[index])
        {
            *known = writer.or(*known);
            return None;
        }
        let opened = (changes.opened < MAX_OPENED).then(|| system::open_ordinary(&path).ok().flatten()).flatten();
        changes.opened += usize::from(opened.is_some());
        let (handle, stamp) = opened.unzip();
        let stamp = stamp.or_else(|| system::stamp_at(&path));
        changes.written.insert(path.clone(), changes.list.len());
        changes.list.push(Change::Written { path, stamp, handle, writer });
        stamp.map(|stamp| stamp.file)
    }

    fn left(&mut self, path: PathBuf, standing: Standing) {
        self.changes.written.remove(&path);
        if let Some(newcomer) = self.newcomers.remove(&path).filter(|newcomer| newcomer.has_bytes) {
            // What was opened for it may have been the next file of that name.
            let is_still_there = system::stamp_at(&path).map(|stamp| stamp.file) == newcomer.found;
            if newcomer.found.is_none() || is_still_there {
                self.changes.list.push(Change::Missed(path.clone()));
            }
        }
        self.changes.list.push(Change::Left { path, standing });
    }
}

impl Shared {
    fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the wait for changes, from another thread.
pub struct Waker(Arc<Shared>);

impl Waker {
    pub fn wake(&self) {
        self.0.inbox().is_woken = true;
        self.0.has_changes.notify_one();
    }
}

impl Events {
    pub fn new() -> notify::Result<Events> {
        let shared = Arc::<Shared>::default();
        let for_watcher = shared.clone();
        let add = move |event| {
            let mut inbox = for_watcher.inbox();
            inbox.add(event);
            if !inbox.changes.list.is_empty() {
                for_watcher.has_changes.notify_one();
            }
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        Ok(Events { watcher: RecommendedWatcher::new(add, config)?, shared })
    }

    /// Changes to any other paths are dropped.
    pub fn set_inputs(&self, inputs: &Inputs) {
        self.shared.inbox().inputs = inputs.clone();
    }

    pub fn watch(&mut self, folder: &Path) -> notify::Result<()> {
        self.watcher.watch(folder, RecursiveMode::NonRecursive)
    }

    /// Until there is a change, at most.
    pub fn wait(&self, time: Duration) {
        let is_quiet = |inbox: &mut Inbox| !std::mem::take(&mut inbox.is_woken) && inbox.changes.list.is_empty();
        drop(self.shared.has_changes.wait_timeout_while(self.shared.inbox(), time, is_quiet));
    }

    pub fn waker(&self) -> Waker {
        Waker(self.shared.clone())
    }

    pub fn take(&self) -> Changes {
        std::mem::take(&mut self.shared.inbox().changes)
    }
}
