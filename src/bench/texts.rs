//! A file or the built-in sample goes in, and the [`Texts`] to time come out, held in memory so that reading is not timed.

use std::path::Path;

use super::Error;
use crate::read::InputSettings;
use crate::read::files::{Inputs, Paths, Report};
use crate::record::Record;

/// Invented reports, a paragraph to each.
const SAMPLE: &str = include_str!("sample.txt");
const MAX_BYTES: usize = 1_000_000;
/// The length of an SMS.
pub const MESSAGE_BYTES: usize = 160;

pub struct Texts {
    pub source: String,
    pub records: Vec<Box<str>>,
    /// Whether a record of the file could not be read.
    pub has_skipped: bool,
}

pub fn words(text: &str) -> usize {
    text.split_whitespace().count()
}

impl Texts {
    pub fn sample() -> Texts {
        let records = SAMPLE.split("\n\n").map(Box::from).collect();
        Texts { source: "built-in sample".into(), records, has_skipped: false }
    }

    /// Takes the first megabyte of text. `report` hears of each record that is skipped.
    pub fn read(file: &Path, settings: &InputSettings, report: impl FnMut(Report)) -> Result<Texts, Error> {
        let paths = Paths::new(&[file.into()]);
        let mut inputs = Inputs::open(&paths, settings, report)?;
        let (mut records, mut room) = (Vec::new(), MAX_BYTES);
        for Record { text, .. } in &mut inputs {
            let kept = &text[..text.floor_char_boundary(room)];
            records.extend((words(kept) > 0).then(|| Box::from(kept)));
            // A blank record takes room too, so that an endless stream of them ends.
            room = room.saturating_sub(text.len().max(1));
            if room == 0 {
                break;
            }
        }
        if records.is_empty() {
            return Err(Error::NoText { file: file.display().to_string() });
        }
        records.shrink_to_fit();
        Ok(Texts { source: file.display().to_string(), records, has_skipped: inputs.has_skipped })
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.records.iter().map(Box::as_ref)
    }

    pub fn words(&self) -> usize {
        self.iter().map(words).sum()
    }

    /// The memory that a run of `parse` would not need.
    pub fn held_bytes(&self) -> u64 {
        self.records.iter().map(|record| (size_of_val(record) + record.len()) as u64).sum()
    }

    /// All the text as short messages, cut between words where it can be.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.records.iter().flat_map(|record| {
            let mut rest = record.trim();
            std::iter::from_fn(move || {
                let most = rest.floor_char_boundary(MESSAGE_BYTES);
                let gap = rest[..most].rfind(char::is_whitespace).filter(|_| most < rest.len());
                let (message, after) = rest.split_at(gap.unwrap_or(most));
                rest = after.trim_start();
                (!message.is_empty()).then_some(message)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message_lengths(text: &str) -> Vec<usize> {
        let texts = Texts { records: vec![text.into()], ..Texts::sample() };
        texts.messages().map(str::len).collect()
    }

    #[test]
    fn messages_are_cut_between_words_or_else_characters() {
        assert_eq!(message_lengths(" Fire in Lisbon\n"), [14]);
        assert_eq!(message_lengths(&"Lisbon ".repeat(30)), [22 * 7 - 1, 8 * 7 - 1]);
        assert_eq!(message_lengths(&"東".repeat(60)), [53 * 3, 7 * 3]);
    }
}
