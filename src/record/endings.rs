//! What later alerts do to earlier ones: records go in, in any order, and each one's fate comes out.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::alert::{CANCELLED, SUPERSEDED};
use super::{Record, time};

/// The last word on an alert's id, or on a subject.
#[derive(Clone, Copy)]
pub struct Ending {
    pub fate: &'static str,
    /// In Unix time. A word on a subject ends only what was issued before it.
    pub issued: Option<i64>,
}

impl Ending {
    /// The one that stands, of two on the same thing.
    pub fn or_later(self, next: Ending) -> Ending {
        if next.issued < self.issued || next.issued == self.issued && self.fate == CANCELLED { self } else { next }
    }
}

impl Record {
    fn issued(&self) -> Option<i64> {
        Some(time::instant(self.time.as_ref()?)?.timestamp())
    }

    /// The ids and subjects that it has a word on.
    pub fn endings(&self) -> impl Iterator<Item = (&str, Ending)> {
        let alert = &self.alert;
        let others = alert.references.iter().filter(|&id| *id != self.id);
        let of_ids =
            others.filter_map(|id| Some((&id[..], Ending { fate: alert.fate_of_references()?, issued: None })));
        let followed = alert.follows_up.iter().filter(|_| !alert.is_drill());
        of_ids.chain(followed.map(|&(ref subject, fate)| (&subject[..], Ending { fate, issued: self.issued() })))
    }

    /// What later alerts know it by. It is over once all of these are.
    pub fn endable_names(&self) -> &[String] {
        match &self.alert.subjects[..] {
            [] if self.alert.is_stated() && self.has_own_id => std::slice::from_ref(&self.id),
            subjects => subjects,
        }
    }

    /// `find` gives the last word on an id or a subject.
    pub fn fate_by(&self, mut find: impl FnMut(&str) -> Option<Ending>) -> Option<&'static str> {
        let mut fate = None;
        for name in self.endable_names() {
            // An update repeats its own subjects, and must not end itself.
            let is_own = |ending: &Ending| ending.issued == self.issued() && ending.fate == SUPERSEDED;
            let is_later = |ending: &Ending| ending.issued >= self.issued() && !is_own(ending);
            let ending = find(name).filter(|ending| self.alert.subjects.is_empty() || is_later(ending))?;
            // A warning that goes on in one county has not been cancelled.
            fate = if fate == Some(SUPERSEDED) { fate } else { Some(ending.fate) };
        }
        fate
    }
}

/// The last words that a run has seen.
#[derive(Default)]
pub struct Endings {
    newer: HashMap<String, Ending>,
    older: HashMap<String, Ending>,
}

impl Endings {
    /// At least so many are remembered.
    const KEPT: usize = 200_000;

    fn find(&self, name: &str) -> Option<Ending> {
        self.newer.get(name).or_else(|| self.older.get(name)).copied()
    }

    pub fn note(&mut self, record: &Record) {
        for (name, ending) in record.endings() {
            if self.newer.len() == Endings::KEPT {
                self.older = std::mem::take(&mut self.newer);
            }
            self.newer.insert(name.into(), self.find(name).map_or(ending, |known| known.or_later(ending)));
        }
    }

    pub fn fate_of(&self, record: &Record) -> Option<&'static str> {
        record.alert.fate.or_else(|| record.fate_by(|name| self.find(name)))
    }
}

/// A record's part in taking back what a stream's map has drawn. The number is that of the alert.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Revision {
    #[default]
    Final,
    /// A later record may end it.
    Revocable(u64),
    /// It has been given before, as live.
    Withdrawal(u64),
}

/// Passes on a stream's records, and before one that ends earlier alerts gives those again, with their fate.
pub struct Withdrawals<I> {
    records: I,
    endings: Endings,
    live: BTreeMap<u64, Record>,
    by_name: HashMap<String, Vec<u64>>,
    bytes: usize,
    count: u64,
    ready: VecDeque<Record>,
}

/// Beyond these, the oldest live alerts are forgotten.
pub const MAX_REVOCABLE: usize = 20_000;
const MAX_REVOCABLE_BYTES: usize = 32 << 20;

impl<I> Withdrawals<I> {
    pub fn new(records: I) -> Self {
        let (endings, live, by_name, ready) = Default::default();
        Withdrawals { records, endings, live, by_name, bytes: 0, count: 0, ready }
    }

    fn forget(&mut self, number: u64) -> Option<Record> {
        let record = self.live.remove(&number)?;
        self.bytes -= record.size();
        for name in record.endable_names() {
            if let Some(numbers) = self.by_name.get_mut(name) {
                numbers.retain(|&other| other != number);
                if numbers.is_empty() {
                    self.by_name.remove(name);
                }
            }
        }
        Some(record)
    }

    fn withdraw_for(&mut self, later: &Record) {
        self.endings.note(later);
        for (name, _) in later.endings() {
            for number in self.by_name.get(name).cloned().unwrap_or_default() {
                if let Some(fate) = self.live.get(&number).and_then(|earlier| self.endings.fate_of(earlier))
                    && let Some(mut earlier) = self.forget(number)
                {
                    (earlier.alert.fate, earlier.revision) = (Some(fate), Revision::Withdrawal(number));
                    self.ready.push_back(earlier);
                }
            }
        }
    }

    fn remember(&mut self, record: &mut Record) {
        self.count += 1;
        record.revision = Revision::Revocable(self.count);
        for name in record.endable_names() {
            self.by_name.entry(name.clone()).or_default().push(self.count);
        }
        self.bytes += record.size();
        self.live.insert(self.count, record.clone());
        while (self.live.len() > MAX_REVOCABLE || self.bytes > MAX_REVOCABLE_BYTES)
            && let Some(&oldest) = self.live.keys().next()
        {
            self.forget(oldest);
        }
    }
}

impl<I: Iterator<Item = Record>> Iterator for Withdrawals<I> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        if self.ready.is_empty() {
            let mut record = self.records.next()?;
            self.withdraw_for(&record);
            if record.caveat().is_none() && !record.endable_names().is_empty() {
                self.remember(&mut record);
            }
            self.ready.push_back(record);
        }
        self.ready.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Alert;

    fn product(minute: u32, subjects: &[&str], follows_up: &[(&str, &'static str)]) -> Record {
        let alert = Alert {
            subjects: subjects.iter().map(|&subject| subject.into()).collect(),
            follows_up: follows_up.iter().map(|&(subject, fate)| (subject.into(), fate)).collect(),
            ..Alert::default()
        };
        Record { time: Some(format!("2024-03-05T10:{minute:02}:00Z")), alert, ..Record::default() }
    }

    #[test]
    fn a_warning_is_over_once_each_of_its_counties_has_a_later_word_in_whatever_order() {
        let products = [
            product(0, &["a", "b"], &[]),
            product(10, &[], &[("a", CANCELLED)]),
            product(10, &["b"], &[("b", SUPERSEDED)]),
            product(20, &[], &[("b", CANCELLED)]),
        ];
        for (seen, expected) in [
            (&[0, 1][..], [None, None]),
            (&[2, 0, 1], [Some(SUPERSEDED), None]),
            (&[3, 2, 1, 0], [Some(CANCELLED), Some(CANCELLED)]),
        ] {
            let mut endings = Endings::default();
            seen.iter().for_each(|&index| endings.note(&products[index]));
            assert_eq!([0, 2].map(|index| endings.fate_of(&products[index])), expected, "{seen:?}");
        }
    }
}
