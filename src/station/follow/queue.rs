//! The files that wait to be read, and whose turn it is.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::content::stamp;
use super::inputs::Input;
use super::intake::Intake;
use super::visit::{Calm, PATIENCE, SETTLING, Verdict, Visit};
use crate::read;
use crate::station::health::Lag;
use crate::station::store::Stamp;

/// More than this are found again once these have been read.
const MAX_WAITING: usize = 20_000;

/// A path, with the inode of a file that has left it.
type Key = (PathBuf, Option<i64>);

struct Waiting {
    input: usize,
    /// Only for a file that has left its path.
    file: Option<File>,
    stamp: Stamp,
    is_open: bool,
    /// When it was first seen with this stamp.
    changed: Instant,
    /// How long it must be still before its next turn.
    wait: Duration,
    /// Since when it has had bytes that are not stored, and how many.
    behind: Option<(Instant, u64)>,
    /// A batch has ended with it unfinished.
    wants_a_turn: bool,
}

/// The verdicts of a batch, which hold only once it is committed.
pub struct Round(Vec<(Key, Verdict)>);

#[derive(Default)]
pub struct Queue {
    waiting: HashMap<Key, Waiting>,
    /// Files as they were when they could not be read.
    failed: HashSet<Stamp>,
    /// The inodes of files that the system would not give. They are reported once, and tried again at each listing.
    withheld: HashSet<i64>,
    pub has_overflowed: bool,
}

impl Waiting {
    fn note(&mut self, stamp: Stamp) {
        if stamp != self.stamp {
            let (since, bytes) = self.behind.unwrap_or((Instant::now(), 0));
            self.behind = Some((since, bytes + stamp.size.checked_sub(self.stamp.size).unwrap_or(stamp.size)));
            (self.stamp, self.changed, self.wait) = (stamp, Instant::now(), Duration::ZERO);
        }
    }

    fn is_due(&self) -> bool {
        self.changed.elapsed() >= self.wait
    }
}

impl Queue {
    pub fn has_failed(&self, stamp: Stamp) -> bool {
        self.failed.contains(&stamp)
    }

    pub fn has_room_again(&self) -> bool {
        self.has_overflowed && self.waiting.len() < MAX_WAITING / 10
    }

    /// `file` is given for one that is no longer at `path`.
    pub fn add(&mut self, input: usize, path: PathBuf, file: Option<File>, stamp: Stamp, is_open: Option<bool>) {
        let key = (path, file.as_ref().map(|_| stamp.inode));
        if self.waiting.len() >= MAX_WAITING && file.is_none() && !self.waiting.contains_key(&key) {
            self.has_overflowed = true;
            return;
        }
        let (changed, wait) = (Instant::now(), Duration::ZERO);
        let new = Waiting {
            input,
            file,
            stamp,
            is_open: false,
            changed,
            wait,
            behind: Some((changed, 0)),
            wants_a_turn: false,
        };
        let waiting = self.waiting.entry(key).or_insert(new);
        waiting.note(stamp);
        if let Some(is_open) = is_open {
            (waiting.is_open, waiting.wait) = (is_open, Duration::ZERO);
        }
    }

    /// Nothing tells of these when they grow.
    pub fn poll_those_that_left(&mut self) {
        for waiting in self.waiting.values_mut() {
            if let Some(Ok(metadata)) = waiting.file.as_ref().map(File::metadata) {
                waiting.note(stamp(&metadata));
            }
        }
    }

    pub fn lag(&self) -> Lag {
        let behind = || self.waiting.values().filter_map(|waiting| waiting.behind);
        Lag {
            files: behind().count(),
            bytes: behind().map(|(_, bytes)| bytes).sum(),
            since: behind().map(|(since, _)| since).min(),
        }
    }

    /// Gives each file that is due a turn, the oldest first, until `deadline`.
    pub fn read(&mut self, inputs: &[Input], intake: &mut Intake, deadline: Instant) -> Result<Round> {
        let mut due: Vec<_> = self.waiting.iter_mut().filter(|(_, waiting)| waiting.is_due()).collect();
        due.sort_by_key(|(key, waiting)| (waiting.stamp.modified, *key));
        let (mut round, mut unfinished) = (Vec::new(), HashSet::new());
        // A backlog must not keep the other inputs waiting, nor be overtaken by its own log's next file.
        let behind: HashSet<_> =
            due.iter().filter(|(_, waiting)| waiting.wants_a_turn).map(|(_, waiting)| waiting.input).collect();
        due.sort_by_key(|(_, waiting)| behind.contains(&waiting.input));
        for (key, waiting) in due {
            if Instant::now() > deadline && !round.is_empty() || intake.is_stopping() {
                waiting.wants_a_turn = true;
                continue;
            }
            let file = waiting.file.as_ref().map_or_else(|| File::open(&key.0), File::try_clone);
            if let Ok(metadata) = file.as_ref().map_or_else(|_| fs::metadata(&key.0), File::metadata) {
                waiting.note(stamp(&metadata));
            }
            let calm = Calm { quiet: waiting.changed.elapsed(), is_open: waiting.is_open };
            let visit = Visit { input: &inputs[waiting.input], path: &key.0, has_left: key.1.is_some(), calm };
            let family = visit.beside(&visit.unrotated());
            if unfinished.contains(&family) {
                continue;
            }
            let verdict = match file {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(Verdict::Done),
                file => file.map_err(Into::into).and_then(|file| visit.read(file, intake)),
            };
            let in_file = |error: anyhow::Error| {
                let cause = error.downcast::<read::Cause>().unwrap_or_else(|other| io::Error::other(other).into());
                read::Error::in_file(visit.shown(), cause)
            };
            let verdict = match verdict {
                Err(error) if error.is::<rusqlite::Error>() => return Err(error),
                Err(error) if error.downcast_ref().and_then(io::Error::raw_os_error).is_some() => {
                    if self.withheld.len() < MAX_WAITING && self.withheld.insert(waiting.stamp.inode) {
                        intake.skip(&in_file(error));
                    }
                    Verdict::Done
                }
                Err(error) => calm.awaits(SETTLING, 0).unwrap_or_else(|| intake.refuse(&in_file(error))),
                Ok(verdict) => {
                    self.withheld.remove(&waiting.stamp.inode);
                    verdict
                }
            };
            if let Verdict::More(_) = verdict {
                unfinished.insert(family);
            }
            round.push((key.clone(), verdict));
        }
        Ok(Round(round))
    }

    /// Tells whether more is due.
    pub fn settle(&mut self, round: Round) -> bool {
        for (key, verdict) in round.0 {
            let Some(waiting) = self.waiting.get_mut(&key) else { continue };
            let since = waiting.behind.map_or(Instant::now(), |(since, _)| since);
            waiting.wants_a_turn = matches!(verdict, Verdict::More(_));
            match verdict {
                Verdict::More(bytes) => waiting.behind = Some((since, bytes)),
                Verdict::Wait(bytes, wait) => (waiting.behind, waiting.wait) = (Some((waiting.changed, bytes)), wait),
                // Its writer may not yet know that it has been moved.
                _ if waiting.file.is_some() && waiting.changed.elapsed() < PATIENCE => {
                    (waiting.behind, waiting.wait) = (None, PATIENCE);
                }
                _ => {
                    if self.failed.len() == MAX_WAITING {
                        self.failed.clear();
                    }
                    self.failed.extend((verdict == Verdict::Failed).then_some(waiting.stamp));
                    self.waiting.remove(&key);
                }
            }
        }
        self.waiting.values().any(|waiting| waiting.wants_a_turn && waiting.is_due())
    }
}
