//! Reads on in a file of lines, JSON Lines or CSV, some whole records at a time.

use std::io::Cursor;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use encoding_rs::Encoding;
use serde::de::IgnoredAny;

use super::content::{Content, WINDOW, head_marks};
use super::intake::{Intake, Repeats};
use super::line_ends::LineEnds;
use super::visit::{PATIENCE, SETTLING, Verdict, Visit};
use crate::read::lines::MAX_RECORD_BYTES;
use crate::read::{self, Cause, InputFormat, Item, Source};
use crate::station::store::{Position, hash};

const PART_BYTES: usize = 64 << 10;
const MAX_HEADER_BYTES: usize = 256 << 10;
/// Then the other files have their turn.
const TURN: Duration = Duration::from_millis(250);
/// A file that need not grow may lack the end of its last line. That line is taken after this long.
const LAST_LINE_WAIT: Duration = Duration::from_secs(5);

struct Stream<'a> {
    visit: &'a Visit<'a>,
    position: &'a mut Position,
    name: PathBuf,
    format: InputFormat,
    encoding: Option<&'static Encoding>,
    ends: LineEnds,
    /// A table's first lines, which each later part needs before it.
    header: Vec<u8>,
}

pub fn read(
    visit: &Visit,
    content: &mut Content,
    head: &[u8],
    position: &mut Position,
    intake: &mut Intake,
) -> Result<Verdict> {
    let name = PathBuf::from(&position.name);
    let (format, encoding) = visit.input.reading.recognise(&name, head)?;
    let encoding = Encoding::for_bom(head).map(|(encoding, _)| encoding).or(encoding);
    let format = match format {
        Some(InputFormat::Csv | InputFormat::Tsv) => InputFormat::Csv,
        Some(InputFormat::Jsonl | InputFormat::Json) => InputFormat::Jsonl,
        _ => InputFormat::Lines,
    };
    let mut stream =
        Stream { visit, position, name, format, encoding, ends: LineEnds::new(encoding), header: Vec::new() };
    if format == InputFormat::Csv {
        let opening = content.read(0, MAX_HEADER_BYTES)?;
        let lines = &opening[..stream.ends.of(&opening).last().unwrap_or(0)];
        match stream.source(lines.to_vec(), 0) {
            Ok(source) => stream.header = lines[..stream.ends.length(lines, source.header_lines)].to_vec(),
            Err(error) => {
                let wait =
                    visit.calm.awaits(if lines.is_empty() { LAST_LINE_WAIT } else { SETTLING }, content.stamp.size);
                return Ok(wait.unwrap_or_else(|| intake.refuse(&error)));
            }
        }
    }
    (intake.written, stream.position.modified) = (content.stamp.modified, content.stamp.modified);
    let (before, verdict) = (stream.position.bytes, stream.read_on(content, intake));
    if position.bytes != before {
        content.sync();
    }
    // Also after a failure to read, since messages may have been added before it.
    if position.bytes > 0 {
        intake.store.save(position)?;
    }
    verdict
}

impl Stream<'_> {
    fn source(&self, bytes: Vec<u8>, lines_before: u64) -> Result<Source, read::Error> {
        Source::of(&self.name, Cursor::new(bytes), self.format, self.encoding, lines_before, &self.visit.input.reading)
    }

    fn read_on(&mut self, content: &mut Content, intake: &mut Intake) -> Result<Verdict> {
        let (started, mut wanted) = (Instant::now(), PART_BYTES.max(self.header.len()));
        loop {
            let left = content.stamp.size.saturating_sub(self.position.bytes);
            // With the bytes before the position, in one read, as the file may be truncated at any moment.
            let known = self.position.bytes.min(WINDOW as u64) as usize;
            let bytes = content.read(self.position.bytes - known as u64, known + wanted)?;
            let Some((before, fresh)) =
                bytes.split_at_checked(known).filter(|(before, _)| hash(before) == self.position.tail)
            else {
                return Ok(Verdict::More(left));
            };
            let is_at_end = fresh.len() < wanted;
            let is_too_long = wanted > MAX_RECORD_BYTES;
            let may_end = is_at_end && !content.is_cut_short;

            let filler = if self.position.is_cut { 0 } else { self.ends.filler(before, fresh, is_at_end) };
            let used = match filler {
                0 => self.take(fresh, may_end, is_too_long && !is_at_end, intake)?,
                filler => filler,
            };
            if filler == 0 {
                self.position.lines += self.ends.of(&fresh[..used]).count() as u64;
            }
            if known < WINDOW {
                self.position.head = head_marks(&bytes[..WINDOW.min(known + used)]);
            }
            self.position.tail = hash(&bytes[(known + used).saturating_sub(WINDOW)..known + used]);
            self.position.bytes += used as u64;

            if is_at_end && (used == 0 || used == fresh.len()) {
                return Ok(self.at_end(fresh.len() - used, content.is_cut_short, intake));
            }
            wanted = if used > 0 { PART_BYTES } else { (4 * wanted).min(MAX_RECORD_BYTES + 4) };
            // To find its place again, a compressed file is read from its start.
            let turn = if content.is_compressed { 8 * TURN } else { TURN };
            if used > 0 && (started.elapsed() > turn || intake.is_stopping()) {
                return Ok(Verdict::More(left));
            }
        }
    }

    /// Stores the records that `fresh` begins with, and gives their length.
    fn take(&mut self, fresh: &[u8], is_at_end: bool, is_too_long: bool, intake: &mut Intake) -> Result<usize> {
        let lines = self.ends.of(fresh).last();
        if self.position.is_cut || is_too_long && lines.is_none() {
            if !self.position.is_cut {
                intake.report(format!("{}:{}: {}", self.position.name, self.position.lines + 1, Cause::TooLarge));
            }
            self.position.is_cut = lines.is_none();
            return Ok(self.ends.of(fresh).next().unwrap_or(fresh.len() & !1));
        }
        if self.position.bytes < self.header.len() as u64 {
            return Ok(fresh.len().min(self.header.len() - self.position.bytes as usize));
        }
        let lines = lines.unwrap_or(0);
        let part = if is_at_end && self.is_whole(&fresh[lines..]) { fresh } else { &fresh[..lines] };
        if part.is_empty() {
            return Ok(0);
        }
        let repeats = match self.format {
            InputFormat::Lines => Repeats::AreNew,
            _ => Repeats::InRows {
                stream: self.position.id.map_or_else(|| intake.store.save(self.position), Ok)?,
                is_table: self.format == InputFormat::Csv,
            },
        };
        let may_grow = !is_too_long && (!is_at_end || self.visit.calm.quiet < PATIENCE);
        let header_lines = self.ends.of(&self.header).count() as u64;
        for record in self.source([&self.header, part].concat(), self.position.lines.saturating_sub(header_lines))? {
            match record {
                Item::Record(record) => {
                    intake.add_if_new(&record, &self.position.name, &self.position.family, repeats)?
                }
                Item::PassedOver | Item::Skipped(read::Error { cause: Cause::NoRecordHasField(_), .. }) => {}
                Item::Notice(notice) => crate::station::log::notice(&notice),
                Item::Skipped(read::Error { cause: Cause::UnfinishedRow(_), line: Some(line), .. }) if may_grow => {
                    return Ok(self.ends.length(part, line.saturating_sub(self.position.lines + 1)));
                }
                Item::Skipped(error) => intake.skip(&error),
            }
        }
        Ok(part.len())
    }

    /// Whether a last line with no end has all come.
    fn is_whole(&self, last: &[u8]) -> bool {
        if self.format == InputFormat::Jsonl {
            let (json, _) = self.encoding.unwrap_or(encoding_rs::UTF_8).decode_with_bom_removal(last);
            if json.trim_end().ends_with('}') && serde_json::from_str::<IgnoredAny>(&json).is_ok() {
                return true;
            }
        }
        let may_lack_end = match self.format {
            InputFormat::Csv => true,
            InputFormat::Lines if !self.visit.is_log() => true,
            _ => self.visit.is_rotated() || self.position.is_closed,
        };
        may_lack_end && self.visit.calm.awaits(LAST_LINE_WAIT, 0).is_none()
    }

    fn at_end(&self, left: usize, is_cut_short: bool, intake: &mut Intake) -> Verdict {
        if left == 0 && !is_cut_short {
            return Verdict::Done;
        }
        let next_wait = [LAST_LINE_WAIT, PATIENCE].into_iter().find(|&wait| self.visit.calm.quiet < wait);
        if let Some(wait) = next_wait {
            return Verdict::Wait(left as u64, wait);
        }
        let cause = if is_cut_short {
            "the compressed file ends too soon"
        } else {
            "the line has no end yet, and waits for it"
        };
        intake.report(format!("{}:{}: {cause}", self.visit.shown(), self.position.lines + 1));
        Verdict::Failed
    }
}
