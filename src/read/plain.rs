//! Plain text: a record a file, or a record a line.

use std::io::Read;
use std::path::Path;

use super::error::{Fault, NoticeCause, Position};
use super::lines::{Decoded, MAX_RECORD_BYTES, Mend};
use super::source::{Input, ItemList};
use super::{Cause, Error, Item, Source, bulletins, radio, sms, weather};
use crate::record::Record;
use crate::record::wording::without_colours;

#[derive(Debug, thiserror::Error)]
#[error("the file is over the limit of {limit_mib} MiB; for a record a line, give --input-format lines or jsonl")]
pub struct FileTooLarge {
    pub limit_mib: usize,
}

impl Fault for FileTooLarge {
    fn without_input(&self) -> String {
        self.to_string()
    }
}

pub fn read_all(name: &str, text: Decoded, limit_mib: usize, mend: Mend) -> Result<String, Error> {
    let mut bytes = Vec::new();
    text.take((limit_mib as u64) << 20 | 1).read_to_end(&mut bytes).map_err(|cause| Error::in_file(name, cause))?;
    if bytes.len() > limit_mib << 20 {
        return Err(Error::in_file(name, FileTooLarge { limit_mib }));
    }
    String::from_utf8(bytes).or_else(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', valid).count() as u64;
        mend(error.as_bytes()).ok_or_else(|| Position { file: name, line }.error(Cause::NotUtf8))
    })
}

pub fn open_whole(input: Input) -> Result<Source, Error> {
    Ok(Source::with(whole(input).unwrap_or_else(|error| vec![Item::Skipped(error)]).into_iter()))
}

fn whole(input: Input) -> Result<Vec<Item>, Error> {
    let (name, path, is_guessed) = (input.name(), input.path.clone(), input.is_format_guessed);
    let text = without_colours(read_all(&name, input.text(), MAX_RECORD_BYTES >> 20, |_| None)?);
    let mut found = ItemList::at(&name, 1);
    let mut record = Record { text, ..found.new_record(None) };
    if let Some(time) = sms::time_of(&path) {
        found.add(Record { id: sms::id(&time, &record.text), time: Some(time), ..record });
    } else if weather::is_product(&record.text) {
        weather::Products::default().add(&name, &record.text, &mut found);
    } else if bulletins::has_several_notams(&record.text) {
        bulletins::add_notams(&record.text, &mut found);
    } else if !record.text.trim_end().contains(['\n', '\r']) {
        radio::add(record, &mut found);
    } else {
        radio::broadcast(&mut record);
        radio::notam(&mut record, &mut found);
        if is_guessed && record.envelope.0.is_empty() && looks_like_a_log(&path, &record.text) {
            found.notice(NoticeCause::LooksLikeLines);
        }
        found.add(record);
    }
    Ok(found.items)
}

/// Also once it is rotated, as `pager.log.1`.
pub fn is_named_as_a_log(path: &str) -> bool {
    let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
    name.split(['.', '-']).skip(1).any(|part| part.eq_ignore_ascii_case("log"))
}

/// By its name, or as many short lines that form no paragraphs.
fn looks_like_a_log(path: &Path, text: &str) -> bool {
    const MANY_LINES: usize = 8;
    const SHORT_BYTES: usize = 240;
    let (lines, empty) =
        text.trim().lines().fold((0, 0), |(all, empty), line| (all + 1, empty + usize::from(line.trim().is_empty())));
    is_named_as_a_log(&path.to_string_lossy())
        || lines >= MANY_LINES && 10 * empty < lines && text.len() < lines * SHORT_BYTES
}

pub fn open_lines(input: Input) -> Result<Source, Error> {
    let name = input.name();
    let public_name = sms::time_of(&input.path).map_or(name.clone(), |time| format!("sms:{time}"));
    // Lines that were asked for stay lines, as do those of a log that is resumed at any of them.
    let (mut gatherer, mut has_hinted) = (input.is_format_guessed.then(bulletins::Gatherer::default), false);
    let lines = input.lines().map(Some).chain([None]);
    Ok(Source::with(lines.flat_map(move |line| {
        let mut found = ItemList::at(&name, line.as_ref().map_or(0, |line| line.number));
        let number = found.line();
        match (line.map(|line| line.text.map(without_colours)), &mut gatherer) {
            (None, gatherer) => gatherer.iter_mut().for_each(|gatherer| gatherer.finish(&name, &mut found.items)),
            (Some(Err(cause)), _) => found.skip(cause),
            (Some(Ok(text)), gatherer) => {
                let is_taken = gatherer.as_mut().is_some_and(|it| it.takes(&name, number, &text, &mut found.items));
                if !is_taken && !text.trim().is_empty() {
                    let is_part = weather::is_event_code(&text) || radio::opens_notam(&text) && !text.contains("E)");
                    if is_part && !std::mem::replace(&mut has_hinted, true) {
                        found.notice(NoticeCause::BulletinInLines);
                    }
                    radio::add(Record { id: format!("{public_name}:{number}"), text, ..Record::default() }, &mut found);
                }
            }
        }
        found.items
    })))
}
