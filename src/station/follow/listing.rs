//! Lists the inputs' folders, a little at a time, for what no event has told of.

use std::fs::{self, ReadDir};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::inputs::Inputs;
use super::intake::Intake;
use super::queue::{Notice, Queue};
use super::{ancestry, identity, names};
use crate::station::reading::{Reading, Standing};
use crate::station::store::{self, Lookup};
use crate::station::system::{self, path_key, path_of_key};

/// A network disk tells of no changes, so folders are listed this often, but for at most this share of the time.
const INTERVAL: Duration = Duration::from_secs(10);
const SHARE: u32 = 500;
const STEP: Duration = Duration::from_millis(50);

struct Folder {
    input: usize,
    entries: ReadDir,
    /// A named log's earlier files, which may lie beside it under any name.
    renamed: Vec<Reading>,
}

pub struct Listing {
    due: Instant,
    /// The next one is for changes that are known to have gone untold.
    is_requested: bool,
    /// And so is the one under way.
    is_catching_up: bool,
    /// Readings whose files have gone unseen.
    missing: Vec<i64>,
    folders: Vec<Folder>,
    time_taken: Duration,
}

impl Listing {
    pub fn new() -> Listing {
        Listing {
            due: Instant::now(),
            is_requested: true,
            is_catching_up: false,
            missing: Vec::new(),
            folders: Vec::new(),
            time_taken: Duration::ZERO,
        }
    }

    pub fn request(&mut self) {
        self.is_requested = true;
    }

    pub fn is_catching_up(&self) -> bool {
        self.is_requested || self.is_catching_up
    }

    pub fn has_work(&self, queue: &Queue) -> bool {
        (self.is_requested || self.is_under_way()) && queue.has_room()
    }

    fn is_under_way(&self) -> bool {
        !self.folders.is_empty() || !self.missing.is_empty()
    }

    pub fn step(&mut self, inputs: &mut Inputs, queue: &mut Queue, intake: &mut Intake) -> Result<(), store::Error> {
        let began = Instant::now();
        if !self.is_under_way() {
            if !self.is_requested && began < self.due {
                return Ok(());
            }
            if !self.is_requested {
                report_cut_off(queue, intake)?;
            }
            self.begin(inputs, intake)?;
        }
        while let Some(folder) = self.folders.last_mut().filter(|_| queue.has_room() && began.elapsed() < STEP) {
            match folder.entries.next() {
                Some(Ok(entry)) => folder.look_at(entry.path(), inputs, queue, intake)?,
                _ => drop(self.folders.pop()),
            }
        }
        // Such a file must not seem to be replaced by the next one of its name.
        while let Some(id) = self.missing.pop_if(|_| !intake.is_full() && began.elapsed() < 2 * STEP) {
            let is_missing = |reading: &Reading| reading.standing == Standing::AtItsPath && is_missing(&reading.path);
            if let Some(reading) = intake.reading(id)?.filter(is_missing) {
                intake.set_standing(reading, Standing::Moved);
            }
        }
        self.time_taken += began.elapsed();
        if !self.is_under_way() {
            (self.due, self.is_catching_up) = (Instant::now() + INTERVAL.max(self.time_taken * SHARE), false);
        }
        Ok(())
    }

    fn begin(&mut self, inputs: &mut Inputs, intake: &mut Intake) -> Result<(), store::Error> {
        if self.is_requested {
            self.missing = intake.store.readings_missing(is_missing)?;
        }
        (self.is_catching_up, self.time_taken) = (std::mem::take(&mut self.is_requested), Duration::ZERO);
        for (index, input) in inputs.list.iter_mut().enumerate() {
            let Some(location) = &input.location else { continue };
            let listed = fs::read_dir(&location.folder);
            let was_unlisted = std::mem::replace(&mut input.is_unlisted, listed.is_err());
            match listed {
                Ok(entries) => {
                    let family = input.file_path().map(|path| intake.readings(Lookup::Family(&path_key(&path))));
                    let mut renamed = family.transpose()?.unwrap_or_default();
                    renamed.retain(|reading| reading.position().is_some() && reading.ended.is_none());
                    self.folders.push(Folder { input: index, entries, renamed });
                }
                Err(error) if location.file.is_none() && !was_unlisted => {
                    intake.warn(format!("{}: {error}", names::shown(&input.path)))
                }
                Err(_) => {}
            }
        }
        Ok(())
    }
}

/// By the time of a routine listing, a file that has only been renamed or compressed has been found.
fn report_cut_off(queue: &Queue, intake: &mut Intake) -> Result<(), store::Error> {
    for id in intake.store.readings_cut_off()? {
        let is_cut_off = |reading: &Reading| {
            !(reading.is_finished || reading.has_heir || reading.is_reported) && reading.standing != Standing::AtItsPath
        };
        if let Some(reading) = intake.reading(id)?.filter(is_cut_off)
            && !queue.is_behind_in_family(&path_of_key(&reading.family))
        {
            intake
                .refuse(format!("{}: it was taken away or written over before all of it could be read", reading.name));
            intake.batch.save(Reading { is_reported: true, ..reading });
        }
    }
    Ok(())
}

fn is_missing(key: &str) -> bool {
    path_of_key(key).symlink_metadata().is_err()
}

impl Folder {
    fn look_at(
        &self,
        path: PathBuf,
        inputs: &Inputs,
        queue: &mut Queue,
        intake: &mut Intake,
    ) -> Result<(), store::Error> {
        let owner = inputs.owner(&path);
        let may_be_renamed = || {
            !self.renamed.is_empty() && !names::is_passed_over(&path.file_name().unwrap_or_default().to_string_lossy())
        };
        if !owner.map_or_else(may_be_renamed, |owner| owner == self.input) {
            return Ok(());
        }
        let (Some(stamp), key) = (system::stamp_at(&path), path_key(&path)) else { return Ok(()) };
        if queue.has_failed(stamp)
            || owner.is_none() && !self.renamed.iter().any(|reading| identity::is_same_file(reading, &key, stamp))
        {
            return Ok(());
        }
        let is_read = |own: Reading| {
            // A file with two names stays under the one that it was read by.
            let is_where_known = own.path == key || system::stamp_at(&path_of_key(&own.path)) == Some(stamp);
            own.is_finished && own.stamp == stamp && own.standing == Standing::AtItsPath && is_where_known
        };
        if queue.has(stamp.file)
            || !ancestry::own_reading(&key, stamp, Standing::AtItsPath, intake)?.is_some_and(is_read)
        {
            queue.add(Notice { input: self.input, path, stamp, handle: None, writer: None, is_news: false });
        }
        Ok(())
    }
}
