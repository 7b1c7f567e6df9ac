//! Cuts a stream into records: some whole lines of it go in, and the reader's items come out.

use std::io::Cursor;
use std::path::PathBuf;

use encoding_rs::Encoding;
use serde::de::IgnoredAny;

use super::content::Content;
use super::line_ends::LineEnds;
use super::sighting::{Fault, Sighting};
use crate::read::{self, InputFormat, InputSettings, Item, Source};
use crate::station::panics;

const MAX_HEADER_BYTES: usize = 256 << 10;

/// How the parts of one file are read.
pub struct Parts {
    name: PathBuf,
    settings: InputSettings,
    /// Lines, JSON Lines or CSV.
    pub format: InputFormat,
    encoding: Option<&'static Encoding>,
    pub ends: LineEnds,
    /// A table's first lines, which each later part needs before it.
    pub header: Vec<u8>,
}

/// The items of `part`, which has `lines_before` it. A line on which `read` panics costs only itself.
fn sparing_the_rest(
    part: &[u8],
    lines_before: u64,
    ends: LineEnds,
    read: &impl Fn(&[u8], u64) -> Vec<Item>,
    refusal: &impl Fn(u64) -> Item,
) -> Vec<Item> {
    if let Some(items) = panics::caught(|| read(part, lines_before)) {
        return items;
    }
    let half = ends.of(part).filter(|&end| end < part.len()).count().div_ceil(2) as u64;
    if half == 0 {
        return vec![refusal(lines_before + 1)];
    }
    let (first, second) = part.split_at(ends.length(part, half));
    let mut items = sparing_the_rest(first, lines_before, ends, read, refusal);
    items.extend(sparing_the_rest(second, lines_before + half, ends, read, refusal));
    items
}

impl Parts {
    /// `name` is the file's before any rotation.
    pub fn new(name: &str, file: &Sighting, content: &Content) -> Result<Parts, Fault> {
        let (name, settings) = (PathBuf::from(name), file.input.reading.clone());
        let (format, encoding) = settings.recognise(&name, &content.head).map_err(|cause| file.error(cause))?;
        let encoding = Encoding::for_bom(&content.head).map(|(encoding, _)| encoding).or(encoding);
        let format = match format {
            Some(InputFormat::Csv | InputFormat::Tsv) => InputFormat::Csv,
            Some(InputFormat::Jsonl | InputFormat::Json) => InputFormat::Jsonl,
            _ => InputFormat::Lines,
        };
        let mut parts = Parts { name, settings, format, encoding, ends: LineEnds::new(encoding), header: Vec::new() };
        if format == InputFormat::Csv {
            let opening = content.opening(MAX_HEADER_BYTES)?;
            let lines = &opening[..parts.ends.of(&opening).last().unwrap_or(0)];
            let header_lines = parts.source(lines.to_vec(), 0)?.header_lines;
            parts.header = lines[..parts.ends.length(lines, header_lines)].to_vec();
        }
        Ok(parts)
    }

    fn source(&self, bytes: Vec<u8>, lines_before: u64) -> Result<Source, read::Error> {
        Source::of(&self.name, Cursor::new(bytes), self.format, self.encoding, lines_before, &self.settings)
    }

    pub fn error(&self, line: u64, cause: impl Into<read::Cause>) -> read::Error {
        read::Error { line: Some(line), ..read::Error::in_file(self.name.display(), cause) }
    }

    pub fn items(&self, part: &[u8], lines_before: u64) -> Vec<Item> {
        let header_lines = self.ends.of(&self.header).count() as u64;
        let read = |part: &[u8], lines_before: u64| match self
            .source([&self.header, part].concat(), lines_before.saturating_sub(header_lines))
        {
            Ok(source) => source.collect(),
            Err(error) => vec![Item::Skipped(error)],
        };
        let refusal =
            |line| Item::Skipped(self.error(line, std::io::Error::other("a bug keeps toposift from reading it")));
        sparing_the_rest(part, lines_before, self.ends, &read, &refusal)
    }

    /// Whether a line with no end is a whole JSON object, and so needs none.
    pub fn is_whole_object(&self, line: &[u8]) -> bool {
        self.format == InputFormat::Jsonl && {
            let (json, _) = self.encoding.unwrap_or(encoding_rs::UTF_8).decode_with_bom_removal(line);
            json.trim_end().ends_with('}') && serde_json::from_str::<IgnoredAny>(&json).is_ok()
        }
    }

    /// The length of the whole records that `bytes` begins with. They are read only if a cell may span lines.
    pub fn whole_records(&self, bytes: &[u8]) -> usize {
        let (mut length, mut has_open_quotes) = (0, false);
        for end in self.ends.of(bytes) {
            has_open_quotes |= self.has_open_quotes(&bytes[length..end]);
            length = end;
        }
        let first_line = self.ends.of(&self.header).count() as u64 + 1;
        let unfinished = |item: Item| match item {
            Item::Skipped(read::Error { cause: read::Cause::UnfinishedRow(_), line, .. }) => line,
            _ => None,
        };
        let items = if has_open_quotes { self.items(&bytes[..length], first_line - 1) } else { Vec::new() };
        items
            .into_iter()
            .find_map(unfinished)
            .map_or(length, |line| self.ends.length(bytes, line.saturating_sub(first_line)))
    }

    pub fn has_open_quotes(&self, bytes: &[u8]) -> bool {
        self.format == InputFormat::Csv && memchr::memchr_iter(b'"', bytes).count() % 2 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Record;

    #[test]
    fn a_line_on_which_the_reader_panics_costs_only_itself() {
        let item = |text: String| Item::Record(Record { text, ..Record::default() });
        let read = |part: &[u8], before: u64| {
            let lines = str::from_utf8(part).unwrap().lines().inspect(|&line| assert_ne!(line, "poison"));
            (before + 1..).zip(lines).map(|(number, line)| item(format!("{number} {line}"))).collect()
        };
        let refusal = |number| item(format!("{number} refused"));
        let items = sparing_the_rest(b"a\npoison\nb\nc\npoison", 10, LineEnds::new(None), &read, &refusal);
        let texts: Vec<_> =
            items.iter().map(|item| if let Item::Record(record) = item { &record.text[..] } else { "" }).collect();
        assert_eq!(texts, ["11 a", "12 refused", "13 b", "14 c", "15 refused"]);
    }
}
