//! WhatsApp's "Export chat", as Android (`5/3/24, 14:22 - Name: text`) and iOS (`[5/3/24, 14:22:10] Name: text`) write it.

use std::collections::HashMap;

use chrono::{NaiveDate, NaiveTime};

use super::SOMEONE;
use crate::phrases::digits;
use crate::read::error::{Fault, NoticeCause, Position};
use crate::read::geometry::{self, Shapes};
use crate::read::source::{Input, ItemList};
use crate::read::{Error, Item, Source, plain};
use crate::record::Record;

pub const MAX_EXPORT_MIB: usize = 64;
/// iOS puts it before all that the sender did not write.
const LEFT_TO_RIGHT: char = '\u{200e}';
const MAX_STAMP_BYTES: usize = 96;
/// Enough for "in the afternoon".
const MAX_STAMP_LETTERS: usize = 16;

#[derive(Debug, thiserror::Error)]
#[error("no line opens with a date and a time, as those of a WhatsApp export do")]
struct NoStamps;

impl Fault for NoStamps {
    fn without_input(&self) -> String {
        self.to_string()
    }
}

struct Stamp {
    /// In the phone's order.
    date: [u32; 3],
    /// Absent where a word that is not known here may tell the half of the day.
    time: Option<NaiveTime>,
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
            Some(inside) => inside.find(']').map(|at| (&inside[..at], at + "[]".len()))?,
            None => {
                let mut dashes = opening.match_indices(['-', '–']);
                let (at, dash) = dashes.find(|&(at, _)| opening[..at].ends_with(char::is_whitespace))?;
                (opening[..at].trim_end(), at + dash.len())
            }
        };
        let rest = line[end..].strip_prefix(char::is_whitespace)?;
        let written = regular(stamp);
        let numbers = written.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let numbers: Vec<u32> = numbers.map(|digits| digits.parse().ok()).collect::<Option<_>>()?;
        // Some phones put the time first.
        let is_time_first = written.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(':');
        let (date, clock) = match numbers.len() {
            length @ (5 | 6) if is_time_first => (&numbers[length - 3..], &numbers[..length - 3]),
            5 | 6 if written.starts_with(|c: char| c.is_ascii_digit()) => numbers.split_at(3),
            _ => return None,
        };
        let date: [u32; 3] = date.try_into().ok().filter(|date: &[u32; 3]| (1..=31).contains(&date[1]))?;
        let at = |hour| NaiveTime::from_hms_opt(hour, clock[1], clock.get(2).copied().unwrap_or(0));
        let words: String = written.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
        let time = match &words[..] {
            _ if at(clock[0]).is_none() || words.chars().count() > MAX_STAMP_LETTERS => return None,
            "" | "uhr" | "à" | "às" | "klo" | "kl" => at(clock[0]),
            "am" | "ص" | "vorm" | "上午" | "午前" | "오전" | "öö" => at(clock[0] % 12),
            "pm" | "م" | "nachm" | "下午" | "午後" | "오후" | "ös" => at(clock[0] % 12 + 12),
            _ => None,
        };
        Some((Stamp { date, time, written }, rest))
    }

    /// As logs write it: the year first, and no comma or word.
    fn is_of_a_log(&self) -> bool {
        self.date[0] >= 1000 && !self.written.contains(|c: char| c == ',' || c.is_alphabetic())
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
        let time = date.zip(self.time).map(|(date, time)| date.and_time(time));
        time.map_or_else(|| self.written.clone(), |time| time.format("%Y-%m-%dT%H:%M:%S").to_string())
    }
}

/// The sender and the words, of what follows a stamp. The app's own lines have none, but may quote a colon.
fn sent(rest: &str) -> Option<(&str, &str)> {
    let (sender, body) = rest.split_once(':')?;
    let is_name = sender.len() <= 80 && !sender.contains(['\n', '"', '“', '«', '„']);
    body.strip_prefix(char::is_whitespace).filter(|_| is_name).map(|body| (sender, body))
}

/// Whether a file's name or its text has something that only the app writes.
fn has_mark_of_app(name: &str, text: &str) -> bool {
    let marks = ["WhatsApp", "end-to-end", "<Media omitted>", "\u{200e}", "https://maps.google.com/?q="];
    name.contains("WhatsApp") || name.ends_with("_chat.txt") || marks.iter().any(|mark| text.contains(mark))
}

/// Whether a file with this name that opens so is an export. A log's lines may look just the same, and a log has no
/// end to wait for, so a log or a stream needs the app's own marks.
pub fn is_export(name: &str, opening: &str) -> bool {
    let stamped = opening.split(['\n', '\r']).filter_map(Stamp::of);
    let Some((first, first_rest)) = opening.lines().next().and_then(Stamp::of) else { return false };
    let is_level = |word: &str| !word.contains(char::is_lowercase) && word.contains(|c: char| c.is_ascii_uppercase());
    let (all, from_people) = stamped.fold((0, 0), |(all, from_people), (_, rest)| {
        (all + 1, from_people + usize::from(sent(rest).is_some_and(|(sender, _)| !is_level(sender))))
    });
    if name == "stdin" || plain::is_named_as_a_log(name) {
        return first_rest.contains("end-to-end") || first_rest.contains(LEFT_TO_RIGHT);
    }
    has_mark_of_app(name, opening) || !first.is_of_a_log() && 2 * from_people >= all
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

/// A message that is copied into another opens as `[12/03, 10:01] Name: `.
fn without_pasted_sender(line: &str) -> &str {
    let is_stamp = |stamp: &str| stamp.starts_with(char::is_numeric) && stamp.contains(',') && stamp.contains(':');
    let pasted = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")).filter(|(stamp, _)| is_stamp(stamp));
    pasted.and_then(|(_, rest)| sent(rest)).map_or(line, |(_, body)| body)
}

/// Without what the app says of attachments and edits. A contact card is named after its person.
fn own_words(text: &str) -> String {
    let is_note = |line: &&str| {
        let is_file = line.rsplit_once(" (").is_some_and(|(name, _)| {
            let extension = name.rsplit_once('.').map(|(_, extension)| extension);
            line.ends_with(')') && (name.contains("-WA") || matches!(extension, Some("vcf" | "pdf" | "docx" | "xlsx")))
        });
        let is_deleted = matches!(*line, "This message was deleted" | "You deleted this message");
        is_file || is_deleted || line.starts_with('<') && line.ends_with('>')
    };
    let lines = text.lines().map(|line| match line.split_once(LEFT_TO_RIGHT) {
        Some((before, note))
            if location(note).is_none()
                && (before.is_empty() || note.starts_with('<') || note.ends_with(" omitted")) =>
        {
            before
        }
        _ => without_pasted_sender(line.trim_end_matches(" <This message was edited>")),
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
    let (name, is_named) = (input.name(), input.settings.format.is_some());
    let mut export = plain::read_all(&name, input.text(), MAX_EXPORT_MIB, |_| None)?;
    if !export.contains('\n') {
        export = export.replace('\r', "\n");
    }
    if !export.trim().is_empty() && !export.lines().any(|line| Stamp::of(line).is_some()) {
        return Err(Error::in_file(name, NoStamps));
    }
    let is_sure = is_named || has_mark_of_app(&name, &export);
    let hint = (!is_sure).then(|| Item::Notice(Position { file: &name, line: 1 }.notice(NoticeCause::LooksLikeChat)));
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
        add(message, is_day_first, is_sure, &mut counts, &mut found);
        Some(found.items)
    });
    Ok(Source::with(hint.into_iter().chain(messages.flatten())))
}

/// `counts` tells apart the same words from one sender in one minute.
fn add(
    message: &str,
    is_day_first: Option<bool>,
    is_sure: bool,
    counts: &mut HashMap<String, u32>,
    found: &mut ItemList,
) {
    let (stamp, rest) = Stamp::of(message).map_or((None, message), |(stamp, rest)| (Some(stamp), rest));
    let (sender, body) = match sent(rest).filter(|_| stamp.is_some()) {
        Some(sent) => sent,
        // The app's word on who joined or left. In a log, it would be a message.
        None if stamp.is_some() && is_sure => ("", ""),
        None => ("", rest),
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
            "2024/3/25 下午2:05 - A: b",
            "25.3.2024 klo 14.05 - A: b",
            "2024. 3. 25. 오후 2:05 - A: b",
            "25/03/2024,\u{a0}14:05\u{a0}–\u{a0}A: b",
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
            assert!(!is_export("a.txt", log), "{log}");
        }
    }
}
