//! Reads a file that is taken whole: a text, a JSON document, an alert or a feed.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use encoding_rs::Encoding;

use super::content::Content;
use super::intake::{Intake, Repeats, fingerprint};
use super::visit::{SETTLING, Verdict, Visit};
use crate::read::{InputFormat, Item, Source};
use crate::record::Record;
use crate::station::store::{Stamp, WholeText, hash};

pub fn read(
    visit: &Visit,
    content: &Content,
    format: InputFormat,
    encoding: Option<&'static Encoding>,
    intake: &mut Intake,
) -> Result<Verdict> {
    let (name, size) = (visit.shown(), content.stamp.size);
    // JSON and XML show where each record ends, so theirs need not wait for the writer to close the file.
    let wait = visit.calm.awaits(SETTLING, size);
    match wait {
        Some(wait) if format == InputFormat::Text => return Ok(wait),
        Some(_) if visit.calm.quiet < SETTLING => return Ok(Verdict::Wait(size, SETTLING)),
        _ => {}
    }
    intake.written = content.stamp.modified;
    let source = match Source::of(Path::new(&name), content.whole()?, format, encoding, 0, &visit.input.reading) {
        Ok(source) => source,
        Err(error) => return Ok(wait.unwrap_or_else(|| intake.refuse(&error))),
    };
    let (is_feed, mut verdict, mut counts) = (source.is_feed, Verdict::Done, HashMap::new());
    for record in source {
        match record {
            _ if intake.is_stopping() => return Ok(Verdict::More(size)),
            Item::PassedOver => {}
            Item::Notice(notice) => crate::station::log::notice(&notice),
            Item::Skipped(error) => verdict = wait.unwrap_or_else(|| intake.refuse(&error)),
            Item::Record(record) if format == InputFormat::Text => add_text(visit, content.stamp, &record, intake)?,
            Item::Record(record) if is_feed => intake.add_if_new(&record, &name, "", Repeats::Counted(0))?,
            Item::Record(record) => {
                let count =
                    counts.entry(fingerprint(&record, None, "", 0)).and_modify(|count| *count += 1).or_default();
                intake.add_if_new(&record, &name, &visit.key(), Repeats::Counted(*count))?;
            }
        }
    }
    Ok(verdict)
}

/// The same words in another file are another message. In the same file, written again or renamed, they are not.
fn add_text(visit: &Visit, stamp: Stamp, record: &Record, intake: &mut Intake) -> Result<()> {
    let text = record.text.as_bytes();
    if record.text.trim().is_empty() {
        return Ok(());
    }
    let begins_it = |earlier: &WholeText| text.get(..earlier.bytes).is_some_and(|start| hash(start) == earlier.hash);
    let earlier = intake.store.whole_texts(&visit.key(), stamp)?.into_iter().filter(begins_it);
    let message = match earlier.max_by_key(|earlier| earlier.bytes) {
        Some(same) if same.bytes == text.len() => same.message,
        Some(start) => {
            intake.store.withdraw(start.message)?;
            intake.add(record)?
        }
        None => intake.add(record)?,
    };
    intake.store.note_read(&visit.key(), stamp, Some(WholeText { bytes: text.len(), hash: hash(text), message }))
}
