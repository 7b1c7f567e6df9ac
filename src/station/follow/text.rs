//! Reads a file that is one message.

use std::path::Path;
use std::rc::Rc;

use encoding_rs::Encoding;

use super::ancestry::Predecessor;
use super::content::Content;
use super::intake::Intake;
use super::sighting::{Fault, Outcome, SETTLING, Sighting};
use crate::read::{InputFormat, Item, Source};
use crate::record::Record;
use crate::station::batch::Repeats;
use crate::station::health::Fate;
use crate::station::reading::{Progress, hash};

/// A larger file is stored as soon as its writer has closed it.
const MAX_DRAFT_BYTES: usize = 16 << 10;

/// A text that its writer has closed but may yet add to. It is kept in case the file is written over instead.
pub struct Draft {
    record: Record,
    origin: Rc<str>,
    written: i64,
}

pub struct Text<'a> {
    pub file: &'a Sighting<'a>,
    pub predecessor: Predecessor,
    pub draft: &'a mut Option<Box<Draft>>,
}

fn record(file: &Sighting, content: &Content, encoding: Option<&'static Encoding>) -> Result<Option<Record>, Fault> {
    for item in
        Source::of(Path::new(&*file.shown), content.whole(), InputFormat::Text, encoding, 0, &file.input.reading)?
    {
        match item {
            Item::Record(record) => return Ok(Some(record).filter(|record| !record.text.trim().is_empty())),
            Item::Skipped(error) => return Err(error.into()),
            Item::PassedOver | Item::Notice(_) => {}
        }
    }
    Ok(None)
}

impl Draft {
    /// For a file that no longer holds it.
    pub fn store(self, intake: &mut Intake) {
        intake.add(self.record, &self.origin, self.written, Repeats::Never);
    }
}

impl Text<'_> {
    /// The same words in another file are another message. In the same file, written again or renamed, they are not.
    pub fn read(
        self,
        content: &Content,
        encoding: Option<&'static Encoding>,
        was_closed: bool,
        intake: &mut Intake,
    ) -> Result<Outcome, Fault> {
        let Text { file, predecessor, draft } = self;
        let wait = file.wait_for(SETTLING, file.stamp.size);
        if let Some(wait) = wait.filter(|_| !was_closed) {
            return Ok(wait);
        }
        let record = record(file, content, encoding)?;
        let wait = wait.filter(|_| record.as_ref().is_none_or(|record| record.size() <= MAX_DRAFT_BYTES));
        let is_continued =
            |draft: &Draft| record.as_ref().is_some_and(|record| record.text.starts_with(&draft.record.text));
        let overwritten = draft.take().filter(|draft| !is_continued(draft));
        let progress = record.as_ref().map_or(Progress::Empty, |record| Progress::Text(hash(record.text.as_bytes())));
        let is_repeat = overwritten.is_none() && predecessor.own.as_ref().is_some_and(|own| own.progress == progress);
        if let Some(overwritten) = overwritten {
            overwritten.store(intake);
            // The text before that one may come again, and is then new.
            predecessor.own.iter().for_each(|own| intake.batch.forget(own.id));
        }
        if let Some(wait) = wait {
            *draft = record
                .filter(|_| !is_repeat)
                .map(|record| Box::new(Draft { record, origin: file.shown.clone(), written: file.stamp.modified }));
            return Ok(wait);
        }
        match record {
            Some(_) if is_repeat => intake.health.count_read(Fate::Repeat),
            Some(record) => intake.add(record, &file.shown, file.stamp.modified, Repeats::Never),
            None => intake.health.count_read(Fate::WithoutText),
        }
        let mut reading = predecessor.succeed(file, progress, intake);
        reading.is_finished = true;
        intake.batch.save(reading);
        Ok(Outcome::Done)
    }
}
