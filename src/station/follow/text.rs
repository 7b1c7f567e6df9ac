//! Reads a file that is one message, or one product of the weather service with a message in each segment.

use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use encoding_rs::Encoding;

use super::ancestry::Predecessor;
use super::content::Content;
use super::intake::Intake;
use super::multipart::Multipart;
use super::sighting::{Fault, Outcome, SETTLING, Sighting};
use crate::read::{InputFormat, Item, Notice, Source};
use crate::record::Record;
use crate::station::batch::Repeats;
use crate::station::health::Fate;
use crate::station::reading::{Progress, hash};

/// A larger file is stored as soon as its writer has closed it.
const MAX_DRAFT_BYTES: usize = 16 << 10;

/// A text that its writer has closed but may yet add to. It is kept in case the file is written over instead.
pub struct Draft {
    records: Vec<Record>,
    origin: Rc<str>,
    written: i64,
}

pub struct Text<'a> {
    pub file: &'a Sighting<'a>,
    pub predecessor: Predecessor,
    pub draft: &'a mut Option<Box<Draft>>,
}

/// Those that have words or a position. `file` is the one whose turn it is, and `name` may be another's beside it.
pub fn records(
    file: &Sighting,
    name: &Path,
    bytes: impl Read + 'static,
    encoding: Option<&'static Encoding>,
) -> Result<(Vec<Record>, Vec<Notice>), Fault> {
    let (mut records, mut notices) = (Vec::new(), Vec::new());
    for item in Source::of(name, bytes, InputFormat::Text, encoding, 0, &file.input.reading)? {
        match item {
            Item::Record(record) if record.text.trim().is_empty() && record.envelope.0.is_empty() => {}
            Item::Record(record) => records.push(record),
            Item::Skipped(error) => return Err(error.into()),
            Item::Notice(notice) => notices.push(notice),
            Item::PassedOver => {}
        }
    }
    Ok((records, notices))
}

/// What tells one content of the file from another.
fn content_of(records: &[Record]) -> String {
    let beside_text = |record: &Record| match record.envelope.0.is_empty() {
        true => String::new(),
        false => serde_json::to_string(&(&record.envelope, &record.time, &record.geometry)).unwrap_or_default(),
    };
    records.iter().map(|record| beside_text(record) + &record.text).collect()
}

impl Draft {
    /// For a file that no longer holds it.
    pub fn store(self, intake: &mut Intake) {
        self.records.into_iter().for_each(|record| intake.add(record, &self.origin, self.written, Repeats::Never));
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
        let (records, notices) = records(file, Path::new(&*file.shown), content.whole(), encoding)?;
        let (text, multipart) = (content_of(&records), Multipart::of(file));
        let wait = wait.filter(|_| text.len() <= MAX_DRAFT_BYTES).or_else(|| multipart.as_ref()?.wait(file));
        let overwritten = draft.take().filter(|draft| !text.starts_with(&content_of(&draft.records)));
        let progress = if records.is_empty() { Progress::Empty } else { Progress::Text(hash(text.as_bytes())) };
        let is_repeat = overwritten.is_none() && predecessor.own.as_ref().is_some_and(|own| own.progress == progress);
        if let Some(overwritten) = overwritten {
            overwritten.store(intake);
            // The text before that one may come again, and is then new.
            predecessor.own.iter().for_each(|own| intake.batch.forget(own.id));
        }
        if let Some(wait) = wait {
            *draft = (!records.is_empty() && !is_repeat)
                .then(|| Box::new(Draft { records, origin: file.shown.clone(), written: file.stamp.modified }));
            return Ok(wait);
        }
        notices.iter().for_each(|notice| intake.health.log.say_once(&notice.without_input()));
        if records.is_empty() || is_repeat {
            intake.health.count_read(if records.is_empty() { Fate::WithoutText } else { Fate::Repeat });
        }
        for record in records.into_iter().filter(|_| !is_repeat) {
            let (record, repeats) = match &multipart {
                Some(multipart) => multipart.join(file, record, encoding),
                None => (record, Repeats::Never),
            };
            intake.add(record, &file.shown, file.stamp.modified, repeats);
        }
        let mut reading = predecessor.succeed(file, progress, intake);
        reading.is_finished = true;
        intake.batch.save(reading);
        Ok(Outcome::Done)
    }
}
