//! Follows files and folders: paths go in, and their new records come out in a batch.
//!
//! [`events`] and the [`listing`] notice files, the [`queue`] gives them turns, and each [`file`] finds its
//! [`ancestry`] and is read as a [`text`], a [`document`] or a [`stream`]. What has been read is known to the batch
//! and the store alone, so noticing a file twice does no harm.

mod ancestry;
mod backlog;
mod content;
mod document;
mod events;
mod file;
mod identity;
mod inputs;
mod intake;
mod line_ends;
mod listing;
mod multipart;
mod names;
mod parts;
mod queue;
mod sighting;
mod stream;
mod text;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::closed::ClosedFolder;
use super::health::Lag;
use super::reading::Standing;
use super::settings::Settings;
use super::store::{self, Lookup};
use super::system::{self, path_key};
pub use backlog::Backlog;
pub use events::Waker;
use events::{Change, Events};
use inputs::Inputs;
pub use intake::Intake;
use listing::Listing;
use queue::{Notice, Queue};

/// Named paths are also polled, since a network disk tells of no changes, and a path may be missing.
const POLL: Duration = Duration::from_millis(500);
/// Then new events are looked at.
const ROUND: Duration = Duration::from_millis(100);
/// A burst of writes is read together, so a fast writer costs no more looks than one in this time.
const SHORTEST_WAIT: Duration = Duration::from_millis(10);

pub struct Follower {
    inputs: Inputs,
    events: Events,
    listing: Listing,
    queue: Queue,
    next_poll: Instant,
    /// Whether the backlog is known of every input.
    is_surveyed: bool,
}

impl Follower {
    pub fn new(settings: &Settings) -> notify::Result<Follower> {
        let (inputs, events) = (Inputs::new(settings), Events::new()?);
        Ok(Follower {
            inputs,
            events,
            listing: Listing::new(),
            queue: Queue::default(),
            next_poll: Instant::now(),
            is_surveyed: false,
        })
    }

    /// For new settings or another store. The files that it holds stay held, and all are looked at again.
    pub fn start_again(&mut self, settings: &Settings, intake: &mut Intake) {
        let before = std::mem::replace(&mut self.inputs, Inputs::new(settings));
        (self.listing, self.is_surveyed) = (Listing::new(), false);
        self.locate(intake);
        let same_input = |index: usize| self.inputs.list.iter().position(|input| input.path == before.list[index].path);
        self.queue.start_again(|file| self.inputs.owner(&file.path).or_else(|| same_input(file.input)));
    }

    /// Queues the files that have changed.
    pub fn look(&mut self, intake: &mut Intake) -> Result<(), store::Error> {
        if !self.is_surveyed {
            intake.batch.backlog.survey(&self.inputs.list, intake.store)?;
            self.is_surveyed = true;
        }
        let changes = self.events.take();
        if changes.has_missed_some {
            intake.warn(
                "too many changes came at once; a file that has come and gone meanwhile may have been missed".into(),
            );
        }
        if changes.has_missed_some || std::mem::take(&mut self.queue.has_overflowed) {
            self.listing.request();
        }
        // Each is queued even if the store fails, since its file may not be there to find again.
        let mut outcome = Ok(());
        for change in changes.list {
            outcome = self.apply(change, intake).and(outcome);
        }
        outcome?;
        if Instant::now() >= self.next_poll {
            self.next_poll = Instant::now() + POLL;
            self.locate(intake);
            self.poll();
        }
        self.listing.step(&mut self.inputs, &mut self.queue, intake)
    }

    fn apply(&mut self, change: Change, intake: &mut Intake) -> Result<(), store::Error> {
        match change {
            Change::Written { path, stamp, handle, writer } => {
                if let Some((input, stamp)) = self.inputs.owner(&path).zip(stamp.or_else(|| system::stamp_at(&path))) {
                    self.queue.add(Notice { input, path, stamp, handle, writer, is_news: true });
                }
            }
            Change::Left { path, standing } => self.note_departure(&path, standing, intake)?,
            Change::Missed(path) => {
                if let Some(input) = self.inputs.owner(&path) {
                    intake.refuse(format!(
                        "{}: it was taken away before it could be read",
                        self.inputs.list[input].shown(&path)
                    ));
                }
            }
        }
        Ok(())
    }

    /// The event may be older than the file that has the path now, which is therefore spared.
    fn note_departure(&mut self, path: &Path, standing: Standing, intake: &mut Intake) -> Result<(), store::Error> {
        let (now, key) = (system::stamp_at(path), path_key(path));
        self.queue.note_departure(path, standing, now.map(|stamp| stamp.file));
        for reading in intake.readings(Lookup::Path(&key))? {
            // With no time of birth, the same inode may be a new file's.
            let is_there = now
                .is_some_and(|now| now.file == reading.stamp.file && (now.file.born.is_some() || now == reading.stamp));
            // What was replaced may have been another file, which came unseen and has not been read.
            let is_unsure = self.listing.is_catching_up()
                || self.queue.has_other_at(path, [Some(reading.stamp.file), now.map(|now| now.file)]);
            if reading.standing == Standing::AtItsPath && !is_there {
                intake.set_standing(
                    reading,
                    if standing == Standing::Replaced && is_unsure { Standing::Moved } else { standing },
                );
            }
        }
        Ok(())
    }

    /// Finds where each input is now, and watches its folder.
    fn locate(&mut self, intake: &mut Intake) {
        for index in 0..self.inputs.list.len() {
            let input = &mut self.inputs.list[index];
            let name = names::shown(&input.path);
            if !std::mem::replace(&mut input.is_excused, true) {
                match fs::metadata(&input.path) {
                    _ if let Some(closed) = ClosedFolder::of(&input.path) => {
                        intake.health.report(format!("{closed}; waiting for it"));
                    }
                    Err(error) => intake.health.report(format!("{name}: {error}; waiting for it")),
                    Ok(metadata) if metadata.is_file() || metadata.is_dir() => {}
                    Ok(_) => intake.warn(format!("{name}: is neither a file nor a folder, so it cannot be resumed")),
                }
            }
            if let Some(location) = input.locate().ok().filter(|location| input.location.as_ref() != Some(location)) {
                let folder = input.location.insert(location).folder.clone();
                self.events.set_inputs(&self.inputs);
                if let Err(error) = self.events.watch(&folder) {
                    intake.health.log.say(format_args!("{name}: changes will be noticed late: {error}"));
                }
                self.listing.request();
            }
        }
    }

    fn poll(&mut self) {
        self.queue.poll_held(&self.inputs.list);
        for (input, named) in self.inputs.list.iter().enumerate() {
            if let Some(path) = named.file_path().filter(|path| self.inputs.owner(path) == Some(input))
                && let Some(stamp) = system::stamp_at(&path).filter(|&stamp| !self.queue.has_failed(stamp))
            {
                self.queue.add(Notice { input, path, stamp, handle: None, writer: None, is_news: true });
            }
        }
    }

    /// Reads for one round, or until the batch is full.
    pub fn read(&mut self, intake: &mut Intake) -> Result<(), store::Error> {
        self.queue.read(&self.inputs.list, intake, ROUND, |_| true)?;
        if self.lag().files == 0 {
            intake.batch.backlog.end();
        }
        Ok(())
    }

    /// Reads on in the files that the next start could not find. Tells whether there were any.
    pub fn read_departed(&mut self, intake: &mut Intake) -> Result<bool, store::Error> {
        self.queue.hurry_departed();
        self.queue.read(&self.inputs.list, intake, ROUND, |file| file.standing != Standing::AtItsPath)
    }

    /// Until there is something to read, or `deadline`.
    pub fn wait(&self, deadline: Instant) {
        let deadline = self.queue.next_due().map_or(deadline, |due| due.min(deadline));
        let time = deadline.saturating_duration_since(Instant::now());
        if !time.is_zero() && !self.listing.has_work(&self.queue) {
            self.events.wait(time);
            std::thread::sleep(SHORTEST_WAIT.min(deadline.saturating_duration_since(Instant::now())));
        }
    }

    pub fn waker(&self) -> Waker {
        self.events.waker()
    }

    pub fn lag(&self) -> Lag {
        let lag = self.queue.lag();
        Lag { files: lag.files.max(self.listing.is_catching_up().into()), ..lag }
    }
}
