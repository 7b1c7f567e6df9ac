//! The files that wait to be read, and whose turn it is.
//!
//! Those that have had the fewest turns since they changed go first. Among them the inputs alternate, and each gives
//! its newest file.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::file::{FollowedFile, Writer};
use super::inputs::Input;
use super::intake::Intake;
use super::sighting::{Fault, Outcome, PATIENCE, SETTLING, Sighting};
use super::stream::LAST_LINE_WAIT;
use crate::station::health::Lag;
use crate::station::reading::{FileId, Stamp, Standing};
use crate::station::{panics, store, system};

/// A listing pauses at this many. Events may bring twice as many, and then the rest are left for a listing.
const MAX_WAITING: usize = 20_000;
/// A process may have 1,024 files open, as a rule.
const MAX_HELD: usize = 256;
/// So many documents and compressed files may be half read.
const MAX_COSTLY: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// It has changed since its last turn.
    Unseen,
    Reading,
    /// It is costly, and waits for another such to be finished.
    Parked,
    WaitingUntil(Instant),
    /// It has all been read, and is held only since it may grow after it has left its path.
    Idle,
}

struct Entry {
    file: FollowedFile,
    state: State,
    turns: u32,
    /// It counts up with each event, and is 0 for what a listing found.
    news: u64,
    /// Since when it has had bytes that are not read, and how many.
    behind: Option<(Instant, u64)>,
}

/// A file that may have something new.
pub struct Notice {
    pub input: usize,
    pub path: PathBuf,
    pub stamp: Stamp,
    pub handle: Option<File>,
    pub writer: Option<Writer>,
    pub is_news: bool,
}

#[derive(Default)]
pub struct Queue {
    entries: HashMap<FileId, Entry>,
    /// The files that are or were at each path, in the order in which they came.
    at_path: HashMap<PathBuf, Vec<FileId>>,
    held: usize,
    costly: HashSet<FileId>,
    news: u64,
    /// Files as they were when they could not be read.
    failed: HashSet<Stamp>,
    /// Files that the system would not give. They are reported once, and tried again at each listing.
    withheld: HashSet<FileId>,
    /// Some files were dropped for lack of room.
    pub has_overflowed: bool,
}

impl Entry {
    fn wake(&mut self) {
        (self.state, self.turns) = (State::Unseen, 0);
        self.behind.get_or_insert((Instant::now(), 0));
    }
}

impl Queue {
    pub fn has_room(&self) -> bool {
        self.entries.len() < MAX_WAITING
    }

    pub fn has(&self, file: FileId) -> bool {
        self.entries.contains_key(&file)
    }

    pub fn has_failed(&self, stamp: Stamp) -> bool {
        self.failed.contains(&stamp)
    }

    pub fn is_reading(&self, file: FileId) -> bool {
        self.entries
            .get(&file)
            .is_some_and(|entry| matches!(entry.state, State::Unseen | State::Reading | State::Parked))
    }

    /// Whether a file that has this path or may be a rotation of it has bytes that are not read.
    pub fn is_behind_in_family(&self, family: &Path) -> bool {
        let stem = family.with_extension("");
        let is_kin = |path: &Path| path.as_os_str().as_encoded_bytes().starts_with(stem.as_os_str().as_encoded_bytes());
        self.entries.values().any(|entry| entry.behind.is_some() && is_kin(&entry.file.path))
    }

    /// For the end of the station. The files that its next start could not find are then taken as they are.
    pub fn hurry_departed(&mut self) {
        for entry in self
            .entries
            .values_mut()
            .filter(|entry| entry.file.standing != Standing::AtItsPath && entry.state != State::Idle)
        {
            entry.file.is_last_chance = true;
            entry.wake();
        }
    }

    fn is_unseen(&self, file: &FileId) -> bool {
        self.entries.get(file).is_some_and(|entry| entry.state == State::Unseen)
    }

    pub fn has_unseen_at(&self, path: &Path) -> bool {
        self.at_path.get(path).is_some_and(|files| files.iter().any(|file| self.is_unseen(file)))
    }

    /// Whether a file that is none of `known` is still to have a turn at this path.
    pub fn has_other_at(&self, path: &Path, known: [Option<FileId>; 2]) -> bool {
        let is_unread = |file: &FileId| self.entries.get(file).is_some_and(|entry| entry.behind.is_some());
        self.at_path.get(path).into_iter().flatten().any(|file| !known.contains(&Some(*file)) && is_unread(file))
    }

    /// Whether a file that had its path before it is still to have a turn.
    pub fn has_unseen_before(&self, file: &Sighting) -> bool {
        let earlier = self.at_path.get(file.path).into_iter().flatten().take_while(|&&other| other != file.stamp.file);
        earlier.into_iter().any(|other| self.is_unseen(other))
    }

    pub fn add(&mut self, Notice { input, path, stamp, handle, writer, is_news }: Notice) {
        if self.entries.len() >= 2 * MAX_WAITING {
            self.make_room();
        }
        let id = stamp.file;
        if let Some(old) = self.entries.get(&id).map(|entry| entry.file.path.clone()).filter(|old| *old != path) {
            self.unlist(&old, id);
        }
        let listed = self.at_path.entry(path.clone()).or_default();
        listed.extend((!listed.contains(&id)).then_some(id));
        let entry = self.entries.entry(id).or_insert_with(|| {
            let file = FollowedFile::new(input, path.clone(), stamp);
            Entry { file, state: State::Unseen, turns: 0, news: 0, behind: Some((Instant::now(), stamp.size)) }
        });
        let file = &mut entry.file;
        if let Some(handle) = handle.filter(|_| file.handle.is_none() && self.held < 2 * MAX_HELD) {
            file.handle = Some(Rc::new(handle));
            self.held += 1;
        }
        // The stamp of an event may be older than the one that a turn has taken.
        let mut has_changed = if file.handle.is_some() { file.refresh() } else { file.note(stamp) };
        if file.path != path || file.standing != Standing::AtItsPath {
            file.move_to(path);
            (file.input, file.standing, has_changed) = (input, Standing::AtItsPath, true);
        }
        if let Some(writer) = writer {
            has_changed |= std::mem::replace(&mut file.writer, writer) != writer && entry.state != State::Idle;
        }
        // A file that never catches up does not stay the newest.
        if is_news && entry.state != State::Reading {
            self.news += 1;
            entry.news = self.news;
        }
        if has_changed {
            entry.wake();
        }
    }

    fn unlist(&mut self, path: &Path, id: FileId) {
        if let Some(listed) = self.at_path.get_mut(path) {
            listed.retain(|&other| other != id);
            if listed.is_empty() {
                self.at_path.remove(path);
            }
        }
    }

    /// Drops the files that a listing can find again, but for the newest.
    fn make_room(&mut self) {
        let oldest_kept = self.news.saturating_sub(MAX_WAITING as u64 / 2);
        let can_be_found = |entry: &Entry| {
            entry.news <= oldest_kept
                && entry.file.standing == Standing::AtItsPath
                && entry.file.handle.is_none()
                && !entry.file.has_draft()
        };
        let dropped: Vec<_> =
            self.entries.extract_if(|_, entry| can_be_found(entry)).map(|(id, entry)| (id, entry.file.path)).collect();
        dropped.into_iter().for_each(|(id, path)| self.unlist(&path, id));
        self.has_overflowed = true;
    }

    /// Notes that the files at `path` have left it, but for the one that is there `now`.
    pub fn note_departure(&mut self, path: &Path, standing: Standing, now: Option<FileId>) {
        for id in self.at_path.get(path).into_iter().flatten().filter(|&&id| Some(id) != now) {
            if let Some(entry) = self.entries.get_mut(id).filter(|entry| entry.file.standing == Standing::AtItsPath) {
                (entry.file.standing, entry.file.changed) = (standing, Instant::now());
                entry.wake();
            }
        }
    }

    /// Nothing tells when a file that has left its folder grows.
    pub fn poll_held(&mut self, inputs: &[Input]) {
        let mut stale = Vec::new();
        for (&id, entry) in self.entries.iter_mut().filter(|(_, entry)| entry.file.handle.is_some()) {
            let file = &mut entry.file;
            let is_there = system::stamp_at(&file.path).is_some_and(|now| now.file == id);
            let is_named = is_there && inputs[file.input].file_path().is_some_and(|path| path == file.path);
            if file.refresh() {
                entry.wake();
            } else if entry.state == State::Idle && !is_named && file.changed.elapsed() > PATIENCE {
                stale.push(id);
            }
        }
        for id in stale {
            if let Some(entry) = self.take_out(id) {
                self.unlist(&entry.file.path, id);
            }
        }
    }

    /// After the settings or the store have changed. `input_of` gives the input that now reads a path.
    pub fn start_again(&mut self, input_of: impl Fn(&FollowedFile) -> Option<usize>) {
        (self.failed, self.withheld, self.costly) = Default::default();
        for id in self.entries.keys().copied().collect::<Vec<_>>() {
            let Some(mut entry) = self.take_out(id) else { continue };
            match input_of(&entry.file) {
                Some(input) => {
                    entry.file.input = input;
                    entry.file.put_down();
                    entry.wake();
                    self.put_back(entry);
                }
                None => self.unlist(&entry.file.path, id),
            }
        }
    }

    fn take_out(&mut self, id: FileId) -> Option<Entry> {
        self.costly.remove(&id);
        self.entries.remove(&id).inspect(|entry| self.held -= usize::from(entry.file.handle.is_some()))
    }

    fn put_back(&mut self, entry: Entry) {
        self.held += usize::from(entry.file.handle.is_some());
        self.entries.insert(entry.file.stamp.file, entry);
    }

    pub fn lag(&self) -> Lag {
        let behind = || self.entries.values().filter_map(|entry| entry.behind);
        Lag {
            files: behind().count(),
            bytes: behind().map(|(_, bytes)| bytes).sum(),
            since: behind().map(|(since, _)| since).min(),
        }
    }

    fn due_at(&self, entry: &Entry, now: Instant) -> Option<Instant> {
        match entry.state {
            State::Unseen | State::Reading => Some(now),
            State::Parked => (self.costly.len() < MAX_COSTLY).then_some(now),
            State::WaitingUntil(time) => Some(time),
            State::Idle => None,
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        let now = Instant::now();
        self.entries.values().filter_map(|entry| self.due_at(entry, now)).min()
    }

    fn order(&self, is_wanted: impl Fn(&FollowedFile) -> bool) -> Vec<FileId> {
        let now = Instant::now();
        let is_due = |entry: &&Entry| self.due_at(entry, now).is_some_and(|time| time <= now) && is_wanted(&entry.file);
        let mut due: Vec<_> = self.entries.values().filter(is_due).collect();
        due.sort_unstable_by_key(|entry| {
            (entry.turns, !entry.file.has_draft(), Reverse((entry.news, entry.file.stamp.modified)))
        });
        let mut taken = HashMap::new();
        let place = |entry: &Entry| {
            (
                entry.turns,
                *taken.entry(entry.file.input).and_modify(|count| *count += 1).or_insert(0),
                entry.file.stamp.file,
            )
        };
        let mut places: Vec<(u32, usize, FileId)> = due.into_iter().map(place).collect();
        places.sort_by_key(|&(turns, place, _)| (turns, place));
        places.into_iter().map(|(.., id)| id).collect()
    }

    /// Gives turns to the wanted files that are due, until the batch is full or the time is up. Tells whether any was due.
    pub fn read(
        &mut self,
        inputs: &[Input],
        intake: &mut Intake,
        time: Duration,
        is_wanted: impl Fn(&FollowedFile) -> bool,
    ) -> Result<bool, store::Error> {
        let (order, began) = (self.order(is_wanted), Instant::now());
        for (index, &id) in order.iter().enumerate() {
            // Notes of files may have filled the batch, and must not keep the freshest file out of every one.
            let has_room = !intake.is_full() || index == 0 && intake.batch.arrivals.is_empty();
            if !has_room || began.elapsed() > time {
                break;
            }
            if self.entries.get(&id).is_some_and(|entry| self.due_at(entry, began).is_some())
                && let Some(mut entry) = self.take_out(id)
            {
                match self.give_turn(&mut entry, inputs, intake) {
                    Ok(outcome) => self.settle(entry, outcome, inputs),
                    Err(error) => {
                        self.put_back(entry);
                        return Err(error);
                    }
                }
            }
        }
        Ok(!order.is_empty())
    }

    fn give_turn(&mut self, entry: &mut Entry, inputs: &[Input], intake: &mut Intake) -> Result<Outcome, store::Error> {
        let (input, id) = (&inputs[entry.file.input], entry.file.stamp.file);
        let result = panics::caught(|| entry.file.take_turn(input, entry.turns == 0, self, intake));
        let file = entry.file.sighting(input);
        let error = match result {
            Some(Ok(outcome)) => {
                self.withheld.remove(&id);
                return Ok(outcome);
            }
            Some(Err(Fault::Store(error))) => return Err(error),
            Some(Err(Fault::Io(error))) if error.kind() == ErrorKind::WouldBlock && error.raw_os_error().is_none() => {
                return Ok(Outcome::More(file.stamp.size));
            }
            Some(Err(Fault::Io(error))) if error.raw_os_error().is_some() => {
                if self.withheld.len() < MAX_WAITING && self.withheld.insert(id) {
                    intake.refuse(file.error(error).without_input());
                }
                entry.file.handle = None;
                return Ok(Outcome::Done);
            }
            Some(Err(Fault::Io(error))) => file.error(error),
            Some(Err(Fault::Content(error))) => error,
            None => file.error(std::io::Error::other("a bug keeps toposift from reading it")),
        };
        // A table's header may have come only in part.
        let may_be_a_part =
            file.stamp.size < 256 && file.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv"));
        Ok(file.wait_for(if may_be_a_part { LAST_LINE_WAIT } else { SETTLING }, file.stamp.size).unwrap_or_else(|| {
            intake.refuse(error.without_input());
            Outcome::Failed
        }))
    }

    fn settle(&mut self, mut entry: Entry, outcome: Outcome, inputs: &[Input]) {
        let (id, now) = (entry.file.stamp.file, Instant::now());
        let since = entry.behind.map_or(now, |(since, _)| since);
        match outcome {
            Outcome::Seeking => entry.state = State::Reading,
            Outcome::More(bytes) => {
                (entry.state, entry.turns, entry.behind) =
                    (State::Reading, entry.turns.saturating_add(1), Some((since, bytes)));
                if entry.file.is_costly() && self.costly.len() < MAX_COSTLY {
                    self.costly.insert(id);
                } else if entry.file.is_costly() {
                    entry.file.put_down();
                    entry.state = State::Parked;
                }
            }
            Outcome::Wait(bytes, wait) => {
                (entry.state, entry.behind) = (State::WaitingUntil(now + wait), (bytes > 0).then_some((since, bytes)))
            }
            Outcome::Done | Outcome::Failed => {
                if outcome == Outcome::Failed {
                    if self.failed.len() == MAX_WAITING {
                        self.failed.clear();
                    }
                    self.failed.insert(entry.file.stamp);
                }
                let input = &inputs[entry.file.input];
                let is_named = input.file_path().is_some_and(|path| path == entry.file.path);
                let is_live_log = entry.news > 0 && self.held < MAX_HELD / 2 && entry.file.sighting(input).is_log();
                if entry.file.handle.is_none() || !(is_named || is_live_log) {
                    return self.unlist(&entry.file.path, id);
                }
                (entry.state, entry.behind) = (State::Idle, None);
            }
        }
        if self.held >= MAX_HELD
            && entry.file.standing == Standing::AtItsPath
            && !self.costly.contains(&id)
            && entry.state != State::Idle
        {
            entry.file.put_down();
            entry.file.handle = None;
        }
        self.put_back(entry);
    }
}
