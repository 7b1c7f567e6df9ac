//! Gathers what the system tells of changes in folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use notify::event::{AccessKind, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

const MAX_FILES: usize = 10_000;

#[derive(Default)]
pub struct Changes {
    /// With whether a writer has the file open, if that was told.
    pub files: HashMap<PathBuf, Option<bool>>,
    pub has_missed_some: bool,
}

pub struct Events {
    watcher: RecommendedWatcher,
    changes: Arc<Mutex<Changes>>,
}

impl Changes {
    fn add(&mut self, event: notify::Result<Event>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan() && self.files.len() < MAX_FILES) else {
            self.has_missed_some = true;
            return;
        };
        let is_open = match event.kind {
            // Only Linux tells when a writer closes a file.
            EventKind::Modify(ModifyKind::Data(_)) => Some(cfg!(target_os = "linux")),
            EventKind::Access(AccessKind::Close(_)) | EventKind::Modify(ModifyKind::Name(_)) => Some(false),
            _ => None,
        };
        for path in event.paths {
            let known = self.files.entry(path).or_default();
            *known = is_open.or(*known);
        }
    }
}

impl Events {
    pub fn new() -> Result<Events> {
        let changes = Arc::<Mutex<Changes>>::default();
        let shared = changes.clone();
        let add = move |event| shared.lock().unwrap_or_else(PoisonError::into_inner).add(event);
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        Ok(Events { watcher: RecommendedWatcher::new(add, config)?, changes })
    }

    pub fn watch(&mut self, folder: &Path) -> notify::Result<()> {
        self.watcher.watch(folder, RecursiveMode::NonRecursive)
    }

    pub fn take(&self) -> Changes {
        std::mem::take(&mut self.changes.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
