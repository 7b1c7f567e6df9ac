//! Reads a file that is taken from its start each time: a JSON document, an alert or a feed.

use std::collections::HashMap;
use std::path::Path;

use encoding_rs::Encoding;

use super::content::Content;
use super::intake::Intake;
use super::sighting::{Outcome, SETTLING, Sighting};
use crate::read::{self, InputFormat, Item, Source};
use crate::record::Record;
use crate::station::batch::{Repeats, Row, fingerprint};
use crate::station::panics;
use crate::station::reading::Reading;

/// A file up to this size is read in one turn, even if that overfills the batch.
const SMALL_BYTES: u64 = 64 << 10;
const ITEMS_A_TURN: usize = 1024;

/// One pass through a document.
pub struct Document {
    source: Source,
    is_small: bool,
    /// Its writer may not have finished, so what cannot be read is left for another pass.
    may_be_incomplete: bool,
    has_failed: bool,
    /// How often each record with no id has come, which version 1 of the store knew it by.
    counts: HashMap<i64, u64>,
}

impl Document {
    pub fn open(
        file: &Sighting,
        content: &Content,
        format: InputFormat,
        encoding: Option<&'static Encoding>,
    ) -> Result<Document, read::Error> {
        Ok(Document {
            source: Source::of(Path::new(&*file.shown), content.whole(), format, encoding, 0, &file.input.reading)?,
            is_small: file.stamp.size <= SMALL_BYTES && !content.is_compressed,
            may_be_incomplete: file.wait_for(SETTLING, 0).is_some(),
            has_failed: false,
            counts: HashMap::new(),
        })
    }

    /// After any outcome but [`Outcome::More`], the pass is over.
    pub fn read_on(&mut self, file: &Sighting, reading: &mut Reading, intake: &mut Intake) -> Outcome {
        let mut count = 0;
        while self.is_small || count < ITEMS_A_TURN && (count == 0 || !intake.is_full()) {
            count += 1;
            let item = match panics::caught(|| self.source.next()) {
                Some(Some(item)) => item,
                Some(None) => return self.end(file, reading),
                None => {
                    intake.refuse(format!("{}: a bug keeps toposift from reading the rest of it", file.shown));
                    return Outcome::Failed;
                }
            };
            let is_fault = matches!(item, Item::Skipped(_));
            self.has_failed |= is_fault;
            if !(is_fault && self.may_be_incomplete)
                && let Some(record) = intake.sift(item)
            {
                let repeats = self.repeats(&record, reading);
                intake.add(record, &file.shown, file.stamp.modified, repeats);
            }
        }
        Outcome::More(file.stamp.size)
    }

    fn repeats(&mut self, record: &Record, reading: &Reading) -> Repeats {
        if self.source.is_feed {
            return Repeats::Anywhere { key: fingerprint(record, record.has_own_id.then_some(&record.id), "", 0) };
        }
        Repeats::InSource(Row::of(record, reading, || {
            let count =
                self.counts.entry(fingerprint(record, None, "", 0)).and_modify(|count| *count += 1).or_default();
            fingerprint(record, None, &reading.path, *count)
        }))
    }

    fn end(&self, file: &Sighting, reading: &mut Reading) -> Outcome {
        (reading.is_finished, reading.is_reported) = (!self.has_failed, self.has_failed && !self.may_be_incomplete);
        match (self.has_failed, self.may_be_incomplete) {
            (false, _) => Outcome::Done,
            (true, false) => Outcome::Failed,
            (true, true) => file
                .wait_for(SETTLING, file.stamp.size)
                .unwrap_or(Outcome::Wait(file.stamp.size, std::time::Duration::ZERO)),
        }
    }
}
