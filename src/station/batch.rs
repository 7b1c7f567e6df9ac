//! What has been read and is not yet stored: records, how far their files have been read, and refusals.
//!
//! It is written in one transaction, and kept until that has succeeded.

use std::collections::BTreeMap;
use std::fs::File;
use std::rc::Rc;

use super::follow::Backlog;
use super::health::{Health, Report};
use super::reading::{Edition, Reading, hash};
use crate::record::{Alert, Record};

/// What storing any record costs, as bytes of text.
pub const WEIGHT_OF_A_RECORD: usize = 200;
/// Any more in one batch are only counted.
const MAX_REFUSALS: usize = 100;
/// Each is held open until the batch is written.
const MAX_UNSYNCED: usize = 64;

/// What makes a record a repeat of one that has been stored. Each `key` is a [`fingerprint`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeats {
    /// Nothing does, as among the lines of a log.
    Never,
    /// Any input had it, as with an alert or a feed's item.
    Anywhere { key: i64 },
    /// Its own source had it.
    InSource(Row),
}

/// A table's row or a JSON object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub key: i64,
    /// What version 1 of the store knew it by.
    pub key_in_version_1: i64,
    pub edition: Edition,
    /// Without one, the same row twice in a file is two messages.
    pub has_id: bool,
    /// With one, it is the same message whichever file of that name had it, and however long ago.
    pub has_time: bool,
}

/// It is stored, so what goes into it must never change. `scope` and `count` tell apart records with no `id`.
pub fn fingerprint(record: &Record, id: Option<&str>, scope: &str, count: u64) -> i64 {
    let Record { text, time, link, alert: Alert { status, msg_type, expires, part, .. }, geometry, row, .. } = record;
    let beside_id = id.is_none().then(|| (scope, count, link, row.as_ref().map(|(_, cells)| &cells.texts)));
    let fields = (id, text, time, status, msg_type, expires, geometry, beside_id);
    let mut bytes = serde_json::to_vec(&fields).unwrap_or_default();
    // An alert's first part has none, and so the hash that a whole alert has.
    bytes.extend(part.iter().flat_map(|part| part.bytes()));
    hash(&bytes)
}

impl Repeats {
    /// For a record that is the same message by whichever way it comes.
    pub fn by_identity(record: &Record) -> Option<Repeats> {
        let identity = record.identity.as_deref()?;
        Some(Repeats::Anywhere { key: hash([identity, record.words().trim()].join("\n").as_bytes()) })
    }
}

impl Row {
    /// `key_in_version_1` is used for a record with no id.
    pub fn of(record: &Record, reading: &Reading, key_in_version_1: impl FnOnce() -> i64) -> Row {
        let id = record.has_own_id.then_some(&record.id[..]);
        let content = fingerprint(record, id, "", 0);
        let source = reading.edition.source.to_le_bytes();
        let scope = if record.time.is_some() { reading.family.as_bytes() } else { &source };
        let key = hash(&[&content.to_le_bytes(), scope].concat());
        let follows_version_1 = reading.edition.since < 0;
        let key_in_version_1 = if id.is_none() && follows_version_1 { key_in_version_1() } else { content };
        Row { key, key_in_version_1, edition: reading.edition, has_id: id.is_some(), has_time: record.time.is_some() }
    }
}

pub struct Arrival {
    pub record: Record,
    /// The file that it came from, for reports.
    pub origin: Rc<str>,
    /// When its file last changed, in nanoseconds from 1970.
    pub written: i64,
    pub repeats: Repeats,
    /// Its input had it when that was first watched.
    pub is_backlog: bool,
}

#[derive(Default)]
pub struct Batch {
    pub arrivals: Vec<Arrival>,
    /// By id. `None` forgets one.
    pub readings: BTreeMap<i64, Option<Reading>>,
    pub refusals: Vec<Report>,
    /// It outlasts the batch.
    pub backlog: Backlog,
    unlisted_refusals: usize,
    /// The files in which a position has advanced.
    unsynced: Vec<Rc<File>>,
    last_reading_id: i64,
    weight: usize,
}

impl Batch {
    pub fn add(&mut self, arrival: Arrival) {
        self.weight += arrival.record.size() + WEIGHT_OF_A_RECORD;
        self.arrivals.push(arrival);
    }

    pub fn save(&mut self, reading: Reading) {
        if self.readings.insert(reading.id, Some(reading)).is_none() {
            self.weight += WEIGHT_OF_A_RECORD;
        }
    }

    pub fn forget(&mut self, id: i64) {
        self.readings.insert(id, None);
    }

    pub fn new_reading_id(&mut self) -> i64 {
        self.last_reading_id += 1;
        self.last_reading_id
    }

    /// For those that a store has given already.
    pub fn skip_reading_ids(&mut self, last: i64) {
        self.last_reading_id = self.last_reading_id.max(last);
    }

    /// It is reported at once, and stored with the batch. `message` must hold no words of an input.
    pub fn refuse(&mut self, message: String, health: &Health) {
        self.weight += WEIGHT_OF_A_RECORD / 10;
        if self.refusals.len() < MAX_REFUSALS {
            let refusal = Report::now(message);
            health.list_refusal(refusal.clone());
            self.refusals.push(refusal);
        } else {
            self.unlisted_refusals += 1;
        }
    }

    /// After a power cut, a position must not lie beyond what is left of its file.
    pub fn sync_first(&mut self, file: &Rc<File>) {
        if self.unsynced.len() == MAX_UNSYNCED {
            self.sync_inputs();
        }
        if !self.unsynced.iter().any(|known| Rc::ptr_eq(known, file)) {
            self.unsynced.push(file.clone());
        }
    }

    pub fn sync_inputs(&mut self) {
        // Some file systems cannot, and a read-only one need not.
        self.unsynced.drain(..).for_each(|file| drop(file.sync_data()));
    }

    /// Once it has been stored.
    pub fn clear(&mut self, health: &Health) {
        if self.unlisted_refusals > 0 {
            health.report(format!("and {} more that could not be read", self.unlisted_refusals));
        }
        let backlog = std::mem::take(&mut self.backlog).into_saved();
        *self = Batch { last_reading_id: self.last_reading_id, backlog, ..Batch::default() };
    }

    pub fn is_empty(&self) -> bool {
        self.arrivals.is_empty() && self.readings.is_empty() && self.refusals.is_empty() && self.backlog.is_saved()
    }

    /// About how much memory it takes, and in proportion how long it takes to store.
    pub fn weight(&self) -> usize {
        self.weight
    }

    /// For another store than the one that it was read for. Its records stay, and the rest means nothing there.
    pub fn keep_only_records(&mut self) {
        self.readings.clear();
        self.backlog = Backlog::default();
        for arrival in &mut self.arrivals {
            if let Repeats::InSource(_) = arrival.repeats {
                arrival.repeats = Repeats::Never;
            }
        }
    }
}
