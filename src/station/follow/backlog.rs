//! What an input held when it was first watched. That is history, and sounds no alarm.
//!
//! It is stored until it has been read, so it holds across a kill. No clock is trusted: a file is known by its time of
//! change being just the same, and a log that has grown since by its inode, its first line and its length then.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::inputs::Input;
use crate::station::reading::{Stamp, hash};
use crate::station::store::{self, Store};
use crate::station::system::{self, path_key};

/// Only the files that have changed last may be growing.
const MOST_LOGS: usize = 256;
const HEAD_BYTES: usize = 256;

/// Its JSON is stored.
#[derive(Default, Serialize, Deserialize)]
struct Held {
    times: HashSet<i64>,
    /// By inode: the length, and the hash of the first line.
    logs: HashMap<i64, (u64, i64)>,
}

#[derive(Default)]
pub struct Backlog {
    /// By the input's path.
    inputs: HashMap<String, Held>,
    /// The paths whose rows are out of date.
    unsaved: HashSet<String>,
}

fn held_by(input: &Input) -> Held {
    let input = Input { location: input.locate().ok(), ..input.clone() };
    let entries = input.location.iter().flat_map(|location| fs::read_dir(&location.folder)).flatten().flatten();
    let paths = entries.map(|entry| entry.path()).filter(|path| input.claim(path).is_some());
    let stamped = paths.filter_map(|path| Some((system::stamp_at(&path).filter(|stamp| stamp.size > 0)?, path)));
    let mut files: Vec<(Stamp, PathBuf)> = stamped.collect();
    files.sort_unstable_by_key(|(stamp, _)| std::cmp::Reverse(stamp.modified));
    let log = |(stamp, path): &(Stamp, PathBuf)| Some((stamp.file.inode, (stamp.size, first_line(&head_of(path)?))));
    Held {
        times: files.iter().map(|(stamp, _)| stamp.modified).collect(),
        logs: files.iter().take(MOST_LOGS).filter_map(log).collect(),
    }
}

fn head_of(path: &Path) -> Option<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path).ok()?.take(HEAD_BYTES as u64).read_to_end(&mut head).ok().map(|_| head)
}

fn first_line(head: &[u8]) -> i64 {
    hash(head[..head.len().min(HEAD_BYTES)].split(|&byte| byte == b'\n').next().unwrap_or_default())
}

impl Backlog {
    /// Takes what the store has of each input, and looks into those that are new to it.
    pub fn survey(&mut self, inputs: &[Input], store: &Store) -> Result<(), store::Error> {
        for input in inputs {
            let path = path_key(&std::path::absolute(&input.path)?.components().collect::<PathBuf>());
            match store.backlog_of(&path)? {
                Some(json) => {
                    self.inputs.extend(json.map(|json| (path, serde_json::from_str(&json).unwrap_or_default())))
                }
                None if self.unsaved.insert(path.clone()) => drop(self.inputs.insert(path, held_by(input))),
                None => {}
            }
        }
        Ok(())
    }

    /// Once every input has been read to its end.
    pub fn end(&mut self) {
        self.unsaved.extend(std::mem::take(&mut self.inputs).into_keys());
    }

    /// Whether a file that last changed then is all backlog.
    pub fn has_file_of(&self, modified: i64) -> bool {
        self.inputs.values().any(|held| held.times.contains(&modified))
    }

    /// How many of a growing file's bytes are.
    pub fn bytes_of(&self, stamp: Stamp) -> u64 {
        self.inputs.values().find_map(|held| held.logs.get(&stamp.file.inode)).map_or(0, |&(bytes, _)| bytes)
    }

    /// Called as a file is read from its start. One that has been emptied since holds only news.
    pub fn check_start(&mut self, stamp: Stamp, head: &[u8]) {
        let is_another = |&(bytes, line): &(u64, i64)| stamp.size < bytes || line != first_line(head);
        for (path, held) in &mut self.inputs {
            if held.logs.get(&stamp.file.inode).is_some_and(is_another) {
                held.logs.remove(&stamp.file.inode);
                self.unsaved.insert(path.clone());
            }
        }
    }

    pub fn is_saved(&self) -> bool {
        self.unsaved.is_empty()
    }

    /// Into the open transaction.
    pub fn save(&self, store: &Store) -> Result<(), store::Error> {
        for path in &self.unsaved {
            store.save_backlog(path, self.inputs.get(path).map(serde_json::to_string).transpose()?.as_deref())?;
        }
        Ok(())
    }

    pub fn into_saved(self) -> Backlog {
        Backlog { unsaved: HashSet::new(), ..self }
    }
}
