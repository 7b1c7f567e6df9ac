//! Where a file's records and readings go: the batch, seen together with the store behind it.

use std::rc::Rc;
use std::time::SystemTime;

use super::sighting::Sighting;
use crate::read::{self, Item};
use crate::record::Record;
use crate::station::batch::{Arrival, Batch, Repeats, WEIGHT_OF_A_RECORD};
use crate::station::health::{Fate, Health};
use crate::station::reading::{Reading, Standing};
use crate::station::store::{self, Lookup, Store};
use crate::station::system;

pub struct Intake<'a> {
    pub store: &'a Store,
    pub batch: &'a mut Batch,
    pub health: &'a Health,
    /// The weight at which the batch is full.
    pub capacity: usize,
}

impl Intake<'_> {
    pub fn is_full(&self) -> bool {
        self.batch.weight() >= self.capacity
    }

    /// Short ones.
    pub fn records_a_batch(&self) -> usize {
        (self.capacity / WEIGHT_OF_A_RECORD).max(1)
    }

    /// Newest first, and as they will be once the batch is stored.
    pub fn readings(&self, lookup: Lookup) -> Result<Vec<Reading>, store::Error> {
        if let Lookup::Id(id) = lookup
            && let Some(reading) = self.batch.readings.get(&id)
        {
            return Ok(reading.iter().cloned().collect());
        }
        let mut readings = self.store.readings(lookup)?;
        readings.retain(|reading| !self.batch.readings.contains_key(&reading.id));
        let unstored = self.batch.readings.values().rev().flatten().filter(|reading| lookup.finds(reading));
        readings.extend(unstored.take(lookup.limit()).cloned());
        readings.sort_by_key(|reading| std::cmp::Reverse(reading.id));
        Ok(readings)
    }

    pub fn reading(&self, id: i64) -> Result<Option<Reading>, store::Error> {
        Ok(self.readings(Lookup::Id(id))?.pop())
    }

    /// Notes what has become of a reading's file.
    pub fn set_standing(&mut self, mut reading: Reading, standing: Standing) {
        set_standing(&mut reading, standing);
        self.batch.save(reading);
    }

    /// For a file that has been read, and has at most been moved since.
    pub fn note_whereabouts(&mut self, reading: &Reading, file: &Sighting) {
        if (&reading.path, reading.stamp, reading.standing) != (&file.key(), file.stamp, file.standing) {
            let mut reading = reading.clone();
            file.describe(&mut reading);
            self.batch.save(reading);
        }
    }

    /// `written` is when the file at `origin` last changed.
    pub fn add(&mut self, record: Record, origin: &Rc<str>, written: i64, repeats: Repeats) {
        self.add_line(record, origin, written, repeats, false);
    }

    /// `is_backlog` if its file had this line when it was first watched, though it may have grown since.
    pub fn add_line(&mut self, record: Record, origin: &Rc<str>, written: i64, repeats: Repeats, is_backlog: bool) {
        let is_backlog = is_backlog || self.batch.backlog.has_file_of(written);
        self.health.count_read(Fate::Waiting);
        let repeats = Repeats::by_identity(&record).unwrap_or(repeats);
        self.batch.add(Arrival { record, origin: origin.clone(), written, repeats, is_backlog });
    }

    /// For trouble that the live page should show, though it has cost no record.
    pub fn warn(&mut self, message: String) {
        self.batch.refuse(message, self.health);
    }

    /// For a record or a whole file. `message` must hold no words of an input.
    pub fn refuse(&mut self, message: String) {
        self.health.count_read(Fate::Refused);
        self.batch.refuse(message, self.health);
    }

    /// Gives a record back, and accounts for any other item.
    pub fn sift(&mut self, item: Item) -> Option<Record> {
        match item {
            Item::Record(record) => return Some(record),
            Item::PassedOver => self.health.count_read(Fate::WithoutText),
            // Each of those records has been counted, and a notice given.
            Item::Skipped(read::Error { cause: read::Cause::NoRecordHasField(_), .. }) => {}
            Item::Skipped(error) => self.refuse(error.without_input()),
            Item::Notice(notice) => self.health.log.say_once(&notice.without_input()),
        }
        None
    }
}

pub fn set_standing(reading: &mut Reading, standing: Standing) {
    let has_ended = !matches!(standing, Standing::AtItsPath | Standing::Moved);
    reading.ended = has_ended.then(|| reading.ended.unwrap_or_else(|| system::nanoseconds(SystemTime::now())));
    reading.standing = standing;
}
