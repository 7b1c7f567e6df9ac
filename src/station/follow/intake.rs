//! Parses records into the open batch, unless they have been stored before.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::Parser;
use anyhow::Result;
use chrono::DateTime;

use super::visit::Verdict;
use crate::record::{Alert, Record};
use crate::station::parsing::Parsing;
use crate::station::store::{Store, hash};

const MAX_REPORTS_A_BATCH: usize = 100;

/// What makes a record with no id of its own the same as an earlier one.
#[derive(Clone, Copy)]
pub enum Repeats {
    /// Nothing does, as among the lines of a log.
    AreNew,
    /// An earlier file of the same name had it, as the same row of a table, or with the same time.
    InRows { stream: i64, is_table: bool },
    /// The document had as many like it before.
    Counted(u64),
}

/// It is stored, so what goes into it must never change.
pub fn fingerprint(record: &Record, id: Option<&str>, scope: &str, count: u64) -> i64 {
    let Record { text, time, link, alert: Alert { status, msg_type, expires, .. }, geometry, row, .. } = record;
    let beside_id = id.is_none().then(|| (scope, count, link, row.as_ref().map(|(_, cells)| cells)));
    hash(&serde_json::to_vec(&(id, text, time, status, msg_type, expires, geometry, beside_id)).unwrap_or_default())
}

pub struct Intake<'a> {
    pub store: Store,
    /// When the file that is being read last changed, in nanoseconds from 1970.
    pub written: i64,
    parsing: &'a Parsing,
    parser: Parser<'a>,
    /// They wait for the commit, as a batch that fails is read again.
    reports: Vec<String>,
    unreported: usize,
    is_stopping: &'a AtomicBool,
}

impl<'a> Intake<'a> {
    pub fn new(store: Store, parsing: &'a Parsing, is_stopping: &'a AtomicBool) -> Intake<'a> {
        Intake {
            store,
            written: 0,
            parsing,
            parser: parsing.engine.parser(),
            reports: Vec::new(),
            unreported: 0,
            is_stopping,
        }
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping.load(Ordering::Relaxed)
    }

    pub fn add(&mut self, record: &Record) -> Result<i64> {
        let (mentions, focus) = self.parsing.parse(&mut self.parser, record);
        self.store.add(record, &mentions, focus, DateTime::from_timestamp_nanos(self.written))
    }

    /// `name` is what the reader makes an id of, where a record has none. Such a record is compared within `scope`.
    pub fn add_if_new(&mut self, record: &Record, name: &str, scope: &str, repeats: Repeats) -> Result<()> {
        let line = record.id.strip_prefix(name).and_then(|rest| rest.strip_prefix(':'));
        let id = line.is_none_or(|line| line.parse::<u64>().is_err()).then_some(&record.id[..]);
        let is_new = match (repeats, id) {
            (Repeats::AreNew, _) => true,
            (_, Some(_)) => self.store.is_new(fingerprint(record, id, "", 0), None)?,
            (Repeats::InRows { is_table: false, .. }, None) if record.time.is_none() => true,
            (Repeats::InRows { stream, .. }, None) => {
                self.store.is_new(fingerprint(record, id, scope, 0), Some(stream))?
            }
            (Repeats::Counted(count), None) => self.store.is_new(fingerprint(record, id, scope, count), None)?,
        };
        if is_new { self.add(record).map(drop) } else { Ok(()) }
    }

    pub fn report(&mut self, message: String) {
        if self.reports.len() < MAX_REPORTS_A_BATCH {
            self.reports.push(message);
        } else {
            self.unreported += 1;
        }
    }

    /// For a reader's error, which may quote its input.
    pub fn skip(&mut self, error: &crate::read::Error) {
        self.report(error.without_input());
    }

    pub fn refuse(&mut self, error: &crate::read::Error) -> Verdict {
        self.skip(error);
        Verdict::Failed
    }

    pub fn take_reports(&mut self) -> Vec<String> {
        let more = std::mem::take(&mut self.unreported);
        self.reports.extend((more > 0).then(|| format!("and {more} more that could not be read")));
        std::mem::take(&mut self.reports)
    }

    pub fn roll_back(&mut self) {
        self.take_reports();
        self.store.roll_back();
    }
}
