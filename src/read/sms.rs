//! The files of gammu-smsd's inbox, `IN<date>_<time>_<serial>_<sender>_<part>.txt`, and the parts that are one message.
//!
//! Each part has the time at which the network took it, so those of one message may differ. None says how many there are.

use std::path::{Path, PathBuf};

use chrono::{NaiveDateTime, TimeDelta};

use crate::record::Record;

/// How far apart the times of two parts may be. Only a full part has another after it, so a short one is given less.
const SECONDS_AFTER_FULL: i64 = 60;
const SECONDS_AFTER_SHORT: i64 = 5;
/// A full part has 67 characters, or 153 of the GSM alphabet.
const FULL_BYTES: u64 = 66;
/// So many parts in a row may be missing.
const MAX_MISSING: u8 = 2;

/// Gives a file's size, if it is there.
pub type Sizes<'a> = &'a dyn Fn(&Path) -> Option<u64>;

/// The local time in a file's name.
pub fn time_of(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?.strip_prefix("IN")?;
    let (time, _) = NaiveDateTime::parse_and_remainder(name, "%Y%m%d_%H%M%S_").ok()?;
    Some(time.format("%Y-%m-%dT%H:%M:%S").to_string())
}

/// The file's name holds a phone number, which must not reach a map. The checksum tells apart two of one second.
pub fn id(time: &str, text: &str) -> String {
    format!("sms:{time}:{:08x}", crc32fast::hash(text.as_bytes()))
}

#[derive(Clone, PartialEq)]
pub struct Part {
    pub path: PathBuf,
    time: NaiveDateTime,
    serial_and_sender: String,
    pub number: u8,
}

impl Part {
    pub fn of(path: &Path) -> Option<Part> {
        let name = path.file_name()?.to_str()?.strip_prefix("IN")?.strip_suffix(".txt")?;
        let (time, rest) = NaiveDateTime::parse_and_remainder(name, "%Y%m%d_%H%M%S_").ok()?;
        let (middle, number) =
            rest.rsplit_once('_').filter(|(middle, number)| middle.contains('_') && number.len() == 2)?;
        Some(Part { path: path.into(), time, serial_and_sender: middle.into(), number: number.parse().ok()? })
    }

    /// The nearest in time, looking first in `direction`, of the parts that are `direction` from it in number.
    fn neighbour(&self, direction: i8, most_seconds: i64, sizes: Sizes) -> Option<Part> {
        let numbers = (1..=MAX_MISSING as i8 + 1).filter_map(|step| self.number.checked_add_signed(step * direction));
        let offsets = (0..=most_seconds)
            .flat_map(|seconds| [seconds, -seconds])
            .skip(1)
            .map(|seconds| seconds * i64::from(direction));
        numbers.flat_map(|number| offsets.clone().map(move |seconds| (number, seconds))).find_map(
            |(number, seconds)| {
                let time = self.time.checked_add_signed(TimeDelta::seconds(seconds))?;
                let name = format!("IN{}_{}_{number:02}.txt", time.format("%Y%m%d_%H%M%S"), self.serial_and_sender);
                let path = self.path.with_file_name(name);
                sizes(&path).map(|_| Part { path, time, number, ..self.clone() })
            },
        )
    }

    fn before(&self, sizes: Sizes) -> Option<Part> {
        self.neighbour(-1, SECONDS_AFTER_FULL, sizes)
            .filter(|before| before.nearest_after(sizes).as_ref() == Some(self))
    }

    fn nearest_after(&self, sizes: Sizes) -> Option<Part> {
        self.neighbour(1, if self.is_full(sizes) { SECONDS_AFTER_FULL } else { SECONDS_AFTER_SHORT }, sizes)
    }

    pub fn is_full(&self, sizes: Sizes) -> bool {
        sizes(&self.path).is_some_and(|size| size >= FULL_BYTES)
    }

    /// All the parts of its message, in order. Two are joined only if each is the other's nearest.
    pub fn message(&self, sizes: Sizes) -> Vec<Part> {
        let mut parts: Vec<_> = std::iter::successors(Some(self.clone()), |part| part.before(sizes)).collect();
        parts.reverse();
        let after = |part: &Part| part.nearest_after(sizes).filter(|after| after.before(sizes).as_ref() == Some(part));
        parts.extend(std::iter::successors(after(self), after));
        parts
    }
}

/// One record of the parts' own, which come with their numbers. The text shows where a part is missing.
pub fn joined(parts: impl IntoIterator<Item = (u8, Record)>) -> Option<Record> {
    let (mut text, mut expected, mut first) = (String::new(), 0, None);
    for (number, part) in parts {
        if number != expected {
            text += if text.is_empty() { "[…] " } else { " […] " };
        }
        text += &part.text;
        expected = number + 1;
        first.get_or_insert(part);
    }
    let first = first?;
    Some(if text == first.text { first } else { Record { id: id(first.time.as_deref()?, &text), text, ..first } })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_message_has_the_time_in_its_name() {
        let time = |name| time_of(Path::new(name));
        assert_eq!(time("in/IN20240305_101500_00_+15550100_00.txt").unwrap(), "2024-03-05T10:15:00");
        assert_eq!([time("IN20241305_101500_00.txt"), time("INBOX.txt")], [None, None]);
    }

    #[test]
    fn every_part_finds_the_same_message_and_no_other() {
        let messages = [
            &["101500_00_+1555_00", "101502_00_+1555_01", "101502_00_+1555_03"][..],
            &["101530_00_+1555_00", "101529_00_+1555_01"],
            &["101500_01_+1555_00"],
            &["101500_00_+1666_01"],
        ];
        let path = |name: &&str| PathBuf::from(format!("IN20240305_{name}.txt"));
        let sizes = |wanted: &Path| messages.concat().iter().any(|name| path(name) == wanted).then_some(153);
        for names in messages {
            for name in names {
                let found = Part::of(&path(name)).unwrap().message(&sizes).into_iter().map(|part| part.path);
                assert_eq!(Vec::from_iter(found), Vec::from_iter(names.iter().map(path)), "{name}");
            }
        }
    }
}
