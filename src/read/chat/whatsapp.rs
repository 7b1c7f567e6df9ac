//! WhatsApp's "Export chat", as Android (`5/3/24, 14:22 - Name: text`) and iOS (`[5/3/24, 14:22:10] Name: text`) write it.

use std::collections::HashMap;

use chrono::{NaiveDate, NaiveTime};

use super::SOMEONE;
use crate::phrases::digits;
use crate::read::geometry::{self, Shapes};
use crate::read::source::{Input, ItemList};
use crate::read::{Error, Item, Source, plain};
use crate::record::Record;

pub const MAX_EXPORT_MIB: usize = 64;
/// iOS puts it before all that the sender did not write.
const LEFT_TO_RIGHT: char = '\u{200e}';
const MAX_STAMP_BYTES: usize = 96;

struct Stamp {
    /// In the phone's order.
    date: [u32; 3],
    time: NaiveTime,
    written: String,
}

/// In ASCII digits and spaces, and without marks of direction.
fn regular(stamp: &str) -> String {
    let regular = |(at, c): (usize, char)| match digits::first(&stamp.as_bytes()[at..]) {
        Some((digit, _)) => char::from(b'0' + digit),
        None if c == '،' => ',',
        None if c.is_whitespace() => ' ',
        None => c,
    };
    stamp.char_indices().map(regular).filter(|c| !matches!(*c, LEFT_TO_RIGHT | '\u{200f}')).collect()
}

impl Stamp {
    /// With the rest of the line.
    fn of(line: &str) -> Option<(Stamp, &str)> {
        let line = line.trim_start_matches([LEFT_TO_RIGHT, '\u{200f}', '\u{feff}']);
        let opening = &line[..line.floor_char_boundary(MAX_STAMP_BYTES)];
        let (stamp, end) = match opening.strip_prefix('[') {
            Some(inside) => inside.find("] ").map(|at| (&inside[..at], at + "[] ".len()))?,
            None => opening.find(" - ").map(|at| (&opening[..at], at + " - ".len()))?,
        };
        let written = regular(stamp);
        let (mut date, mut clock) = written.split_once(' ')?;
        // Some phones put the time first.
        if date.contains(':') {
            (clock, date) = written.rsplit_once(", ")?;
        }
        let date = date.trim_end_matches([',', '.']).split(['/', '.', '-']).map(|number| number.parse().ok());
        let date: [u32; 3] = date.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let is_in_time = |c: char| c.is_ascii_digit() || c == ':';
        let start = clock.find(|c: char| c.is_ascii_digit())?;
        let digits = clock[start..].replace('.', ":");
        let digits = digits[..digits.find(|c| !is_in_time(c)).unwrap_or(digits.len())].to_owned();
        let numbers: Vec<u32> = digits.split(':').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let ([hour, minute] | [hour, minute, _]) = numbers[..] else { return None };
        let half: String = clock.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
        let hour = match &half[..] {
            "" | "uhr" | "à" | "às" => hour,
            "am" | "ص" | "vorm" | "上午" | "午前" | "öö" => hour % 12,
            "pm" | "م" | "nachm" | "下午" | "午後" | "ös" => hour % 12 + 12,
            _ => return None,
        };
        let time = NaiveTime::from_hms_opt(hour, minute, numbers.get(2).copied().unwrap_or(0))?;
        Some((Stamp { date, time, written }, &line[end..]))
    }

    /// With no zone, as the export has none. It stays as written if the day and the month cannot be told apart.
    fn spelt(&self, is_day_first: Option<bool>) -> String {
        let date = match (self.date, is_day_first) {
            ([year @ 1000..=9999, month, day], _)
            | ([day, month, year], Some(true))
            | ([month, day, year], Some(false)) => Some((year, month, day)),
            ([day, month, year], None) => (day == month).then_some((year, month, day)),
        };
        let date = date.and_then(|(year, month, day)| {
            NaiveDate::from_ymd_opt(if year < 100 { year + 2000 } else { year } as i32, month, day)
        });
        date.map_or_else(
            || self.written.clone(),
            |date| date.and_time(self.time).format("%Y-%m-%dT%H:%M:%S").to_string(),
        )
    }
}

/// Whether text that opens so is an export. A log's lines open alike, but then do not all have a sender.
pub fn is_export(opening: &str) -> bool {
    let stamped: Vec<_> = opening.lines().filter_map(Stamp::of).collect();
    let is_from_someone = |rest: &str| {
        let is_level =
            |word: &str| !word.contains(char::is_lowercase) && word.contains(|c: char| c.is_ascii_uppercase());
        rest.split_once(": ").is_some_and(|(sender, _)| sender.len() <= 80 && !is_level(sender))
    };
    let (first, from_people) =
        (opening.lines().next().and_then(Stamp::of), stamped.iter().filter(|(_, rest)| is_from_someone(rest)).count());
    first.is_some_and(|(stamp, _)| {
        // Logs put the year first.
        opening.contains("WhatsApp")
            || stamp.date[0] < 1000
                && from_people > 0
                && (2 * from_people >= stamped.len() || opening.contains("end-to-end"))
    })
}

/// Without "@15550100" and "@Name", the second of which stands between isolating marks.
fn without_people(text: &str) -> String {
    let mut parts = text.split('@');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after_number =
            Some(part.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| part.len() - rest.len() >= 7);
        let after_name = part.strip_prefix('\u{2068}').and_then(|name| Some(name.split_once('\u{2069}')?.1));
        kept.extend(after_number.or(after_name).map_or(["@", part], |rest| [SOMEONE, rest]));
    }
    kept
}

/// The latitude and longitude of a shared location.
fn location(text: &str) -> Option<(&str, &str)> {
    let (_, query) = text.split_once("https://maps.google.com/?q=")?;
    query.split(char::is_whitespace).next()?.split_once(',')
}

/// Without what the app says of attachments and edits. A contact card is named after its person.
fn own_words(text: &str) -> String {
    let is_note = |line: &&str| {
        let is_file = line.rsplit_once(" (").is_some_and(|(name, _)| {
            let extension = name.rsplit_once('.').map(|(_, extension)| extension);
            line.ends_with(')') && (name.contains("-WA") || matches!(extension, Some("vcf" | "pdf" | "docx" | "xlsx")))
        });
        is_file || line.starts_with('<') && line.ends_with('>')
    };
    let lines = text.lines().map(|line| match line.split_once(LEFT_TO_RIGHT) {
        Some((before, note))
            if location(note).is_none()
                && (before.is_empty() || note.starts_with('<') || note.ends_with(" omitted")) =>
        {
            before
        }
        _ => line,
    });
    without_people(
        lines
            .filter(|line| !is_note(line))
            .collect::<Vec<_>>()
            .join("\n")
            .trim_matches(|c: char| c.is_whitespace() || c == LEFT_TO_RIGHT),
    )
}

pub fn open(input: Input) -> Result<Source, Error> {
    let name = input.name();
    let export = plain::read_all(&name, input.text(), MAX_EXPORT_MIB, |_| None)?;
    let is_day_first = export.lines().filter_map(Stamp::of).find_map(|(stamp, _)| match stamp.date {
        [13..=31, ..] => Some(true),
        [1..=12, 13..=31, _] => Some(false),
        _ => None,
    });
    let (mut start, mut line, mut counts) = (0, 1, HashMap::new());
    let messages = std::iter::from_fn(move || {
        let mut lines = export[start..].split_inclusive('\n');
        let first = lines.next()?;
        let length = first.len() + lines.take_while(|line| Stamp::of(line).is_none()).map(str::len).sum::<usize>();
        let (message, mut found) = (&export[start..start + length], ItemList::at(&name, line));
        (start, line) = (start + length, line + message.lines().count() as u64);
        add(message, is_day_first, &mut counts, &mut found);
        Some(found.items)
    });
    Ok(Source::with(messages.flatten()))
}

/// `counts` tells apart the same words from one sender in one minute.
fn add(message: &str, is_day_first: Option<bool>, counts: &mut HashMap<String, u32>, found: &mut ItemList) {
    let (stamp, rest) = Stamp::of(message).map_or((None, message), |(stamp, rest)| (Some(stamp), rest));
    // What has no sender is the app's word on who joined or left.
    let (sender, body) = match rest.split_once(": ").filter(|(sender, _)| !sender.contains('\n')) {
        _ if stamp.is_none() => ("", rest),
        sent => sent.unwrap_or_default(),
    };
    let text = own_words(body);
    if text.is_empty() {
        return found.items.push(Item::PassedOver);
    }
    let written = stamp.as_ref().map_or("", |stamp| &stamp.written);
    let checksum = crc32fast::hash([written, sender, &text].join("\n").as_bytes());
    counts.retain(|key, _| key.starts_with(written));
    let key = format!("{written} {checksum:08x}");
    let count = *counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
    let geometry = location(&text).and_then(|(lat, lon)| found.geometry(Shapes::of(geometry::from_cells(lat, lon))));
    // The file's name holds the name of the chat, which is often a person's.
    let id = format!("whatsapp:{}:{checksum:08x}", found.line());
    let (identity, time) = (Some(format!("whatsapp {key} {count}")), stamp.map(|stamp| stamp.spelt(is_day_first)));
    found.add(Record { id, identity, text, time, geometry, ..Record::default() });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phones_spell_one_time_in_many_ways() {
        for line in [
            "25/03/2024, 14:05 - A: b",
            "25/3/24, 2:05\u{202f}p.\u{a0}m. - A: b",
            "\u{200e}[25.03.24, 14:05:00] A: b",
            "25/03/24 14.05 - A: b",
            "[2024-03-25, 2:05:00 PM] A: b",
            "[14:05, 25/03/2024] A: b",
            "٢٥\u{200f}/٣\u{200f}/٢٠٢٤، ٢:٠٥ م - A: b",
        ] {
            let (stamp, rest) = Stamp::of(line).expect(line);
            assert_eq!((&stamp.spelt(Some(true))[..], rest), ("2024-03-25T14:05:00", "A: b"), "{line}");
        }
    }

    #[test]
    fn a_log_is_no_export() {
        for log in [
            "[2024-03-25 14:05:00] station: up\n",
            "25/03/2024 14:05 - ALERT: fire\n",
            "25/03/2024 14:05 - Fire in Ede\n",
        ] {
            assert!(!is_export(log), "{log}");
        }
    }
}
