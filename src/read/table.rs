//! Reads CSV and TSV as people save them: any separator, titles above the header, HXL tags, empty rows.
//!
//! Rows are split here, since the csv crate lets a stray quotation mark swallow the rows after it without a word.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lines::{Line, Lines, MAX_RECORD_BYTES, TOO_LARGE};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const MAX_TITLE_LINES: usize = 100;
const MAX_GAP_ABOVE_TAGS: usize = 2;
/// As many as a spreadsheet holds.
const MAX_COLUMNS: usize = 16_384;
const MAX_LINES_IN_A_ROW: usize = 100_000;
/// A tag row has one of these, which tells it from a message that is only a hashtag.
const HXL_TAGS: &str = "#activity #adm1 #adm2 #adm3 #adm4 #adm5 #affected #contact #country #date #description \
                        #event #geo #indicator #inneed #loc #meta #org #population #region #sector #status";

#[derive(Debug, PartialEq)]
pub struct Header {
    pub names: Vec<String>,
    /// The HXL tag of each column, or none at all.
    pub tags: Vec<String>,
}

/// A column's name, without the case, accents, spaces and underscores that people vary.
pub fn plain_name(name: &str) -> String {
    let matters = |&c: &char| !(c.is_whitespace() || is_combining_mark(c) || matches!(c, '_' | '-' | '\u{feff}'));
    name.nfkd().filter(matters).flat_map(char::to_lowercase).collect()
}

impl Header {
    /// The column of that name, or with that HXL tag and at least its attributes: `#adm1` finds `#adm1+name`.
    pub fn column(&self, wanted: &str) -> Option<usize> {
        let plain = plain_name(wanted);
        let has_attributes = |tag: &str| {
            let tag = plain_name(tag);
            plain.split('+').all(|part| tag.split('+').any(|own| own == part))
        };
        let tag = |fits: &dyn Fn(&str) -> bool| self.tags.iter().position(|tag| fits(tag));
        if plain.is_empty() {
            return None;
        }
        (self.names.iter().position(|name| name == wanted))
            .or_else(|| self.names.iter().position(|name| plain_name(name) == plain))
            .or_else(|| plain.starts_with('#').then_some(()).and(tag(&|tag| plain_name(tag) == plain)))
            .or_else(|| plain.starts_with('#').then_some(()).and(tag(&|tag| has_attributes(tag) && !is_code(tag))))
    }

    /// The column of the first of these names that it has.
    pub fn any_column(&self, wanted: &[&str]) -> Option<usize> {
        wanted.iter().find_map(|name| self.column(name))
    }
}

fn is_code(tag: &str) -> bool {
    plain_name(tag).split('+').any(|attribute| attribute == "code")
}

fn is_tag_row(cells: &[String]) -> bool {
    let is_known = |cell: &String| {
        let cell = plain_name(cell);
        HXL_TAGS.split(' ').any(|tag| cell.split('+').next() == Some(tag))
    };
    cells.iter().all(|cell| cell.is_empty() || cell.starts_with('#')) && cells.iter().any(is_known)
}

pub struct Row {
    /// The line on which it starts.
    pub line: u64,
    /// Trimmed, and exactly one for each column.
    pub cells: Vec<String>,
}

/// The error of a row that the end of the input has cut short, and that a growing file may yet complete.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Unfinished {
    #[cfg_attr(not(feature = "station"), allow(dead_code))]
    pub line: u64,
    error: anyhow::Error,
}

/// The rows below a header. An error is one skipped row, and names its file and line.
pub struct Table {
    pub header: Arc<Header>,
    /// The line on which the header ends.
    pub header_lines: u64,
    separator: Option<char>,
    splitter: Splitter,
}

impl Table {
    /// Takes the first row that `is_header` accepts, with whichever separator makes it so.
    ///
    /// `wanted` ends the message "found no header with ...".
    pub fn new(lines: Lines, wanted: &str, is_header: impl Fn(&Header) -> bool) -> Result<Table> {
        let mut splitter = Splitter { lines, ahead: VecDeque::new(), doubted: 0 };
        let mut separators = SEPARATORS.to_vec();
        let (mut likeliest, mut unreadable) = (((false, 0), Vec::new()), None);
        for _ in 0..MAX_TITLE_LINES {
            let Some(line) = splitter.peek(0) else { break };
            match line.text.clone() {
                Ok(text) => separators = declared_separator(&text).map_or(separators, |only| vec![only]),
                Err(cause) => {
                    let number = line.number;
                    unreadable.get_or_insert(splitter.lines.error(number, cause));
                }
            }
            let mut headers: Vec<_> =
                separators.iter().filter_map(|&separator| Some((separator, splitter.header(separator)?))).collect();
            headers.sort_by_key(|(_, (header, _))| std::cmp::Reverse(header.names.len()));
            for (_, (header, _)) in &headers {
                let names: Vec<_> = header.names.iter().filter(|name| !name.is_empty()).collect();
                let likeness = (!header.tags.is_empty() && header.tags != header.names, names.len());
                if likeness > likeliest.0 {
                    likeliest = (likeness, names.iter().take(40).map(|name| format!("{name:.40}")).collect());
                }
            }
            if let Some((separator, (header, used))) = headers.into_iter().find(|(_, (header, _))| is_header(header)) {
                // The names above these tags may be what could not be read.
                if let Some(error) = unreadable.filter(|_| header.names == header.tags) {
                    return Err(error);
                }
                let header_lines = splitter.ahead.drain(..used).next_back().map_or(0, |last| last.number);
                // A list of one column has no separator, so "Paris, Texas" needs no quotation marks.
                let separator = (header.names.len() > 1).then_some(separator);
                return Ok(Table { header: Arc::new(header), header_lines, separator, splitter });
            }
            splitter.ahead.pop_front();
        }
        let names = likeliest.1;
        let seen = if names.is_empty() { "it is empty".into() } else { format!("its columns seem to be {names:?}") };
        Err(unreadable.unwrap_or_else(|| anyhow!("{}: found no header with {wanted}; {seen}", splitter.lines.name)))
    }

    pub fn name(&self) -> &str {
        &self.splitter.lines.name
    }
}

/// Excel's `sep=;` line.
fn declared_separator(line: &str) -> Option<char> {
    let line = line.trim_start_matches('"');
    let mut rest = line.get(4..).filter(|_| line[..4].eq_ignore_ascii_case("sep="))?.chars();
    rest.next().filter(|&separator| separator != '"' && !separator.is_alphanumeric())
}

impl Iterator for Table {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        loop {
            let line = self.splitter.peek(0)?.number;
            let (mut cells, used) = match self.splitter.split(0, self.separator) {
                Ok(row) => row,
                Err(cause) => {
                    self.splitter.doubted = self.splitter.ahead.back().map_or(0, |last| last.number);
                    self.splitter.ahead.pop_front();
                    let error = self.splitter.lines.error(line, cause);
                    return Some(Err(if self.splitter.lines.has_ended() {
                        Unfinished { line, error }.into()
                    } else {
                        error
                    }));
                }
            };
            self.splitter.ahead.drain(..used);
            let (filled, width) = (filled(&cells), self.header.names.len());
            if filled > width {
                let cause =
                    format!("the row has {filled} cells and the header {width}; quote a cell that holds the separator");
                return Some(Err(self.splitter.lines.error(line, cause)));
            }
            cells.resize(width, String::new());
            // Files joined end to end repeat their header.
            if filled > 0 && cells != self.header.names && cells != self.header.tags {
                return Some(Ok(Row { line, cells }));
            }
        }
    }
}

/// How many cells there are, without the empty ones at the end.
fn filled(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

struct Splitter {
    lines: Lines,
    ahead: VecDeque<Line>,
    /// Lines before this were searched once for a closing quotation mark. Not searching again keeps time linear.
    doubted: u64,
}

impl Splitter {
    fn peek(&mut self, index: usize) -> Option<&Line> {
        while self.ahead.len() <= index {
            self.ahead.push_back(self.lines.next()?);
        }
        self.ahead.get(index)
    }

    /// The next row as a header, with the tag row below it if there is one, and how many lines they take.
    fn header(&mut self, separator: char) -> Option<(Header, usize)> {
        let (mut names, mut used) = self.split(0, Some(separator)).ok()?;
        let mut tags = Vec::new();
        let mut below = used;
        if is_tag_row(&names) {
            tags = names.clone();
        }
        while tags.is_empty()
            && below <= used + MAX_GAP_ABOVE_TAGS
            && let Ok((cells, more)) = self.split(below, Some(separator))
        {
            below += more;
            if is_tag_row(&cells) {
                (tags, used) = (cells, below);
            } else if filled(&cells) > 0 {
                break;
            }
        }
        // A last column with no name is still a column, unless tags tell that it is only a trailing separator.
        let width = if tags.is_empty() { names.len() } else { filled(&names).max(filled(&tags)) };
        let is_empty = filled(&names) == 0;
        names.resize(width, String::new());
        tags.resize(if tags.is_empty() { 0 } else { width }, String::new());
        (!is_empty).then_some((Header { names, tags }, used))
    }

    /// The cells of the row that starts `first` lines ahead, and how many lines it takes.
    fn split(&mut self, first: usize, separator: Option<char>) -> Result<(Vec<String>, usize), String> {
        const UNCLOSED: &str = "a cell opens with a quotation mark that is not closed";
        let doubted = self.doubted;
        let (mut cells, mut open, mut size) = (Vec::new(), None, 0);
        for used in 1..=MAX_LINES_IN_A_ROW {
            let line = self.peek(first + used - 1).ok_or(UNCLOSED)?;
            let text = line.text.as_ref()?;
            size += text.len();
            if size > MAX_RECORD_BYTES {
                return Err(format!("{UNCLOSED}, or {TOO_LARGE}"));
            }
            let is_sound = split_line(text, separator, &mut cells, &mut open);
            if cells.len() > MAX_COLUMNS {
                return Err(format!("the row is over the limit of {MAX_COLUMNS} cells"));
            } else if !is_sound || open.is_some() && line.number < doubted {
                break;
            } else if open.is_none() {
                return Ok((cells, used));
            }
        }
        Err(UNCLOSED.into())
    }
}

/// Adds a line's cells. `open` is a quoted cell that runs over the line's end. False if one that came in does not end
/// as a cell should, which shows that its opening mark was a stray.
fn split_line(line: &str, separator: Option<char>, cells: &mut Vec<String>, open: &mut Option<String>) -> bool {
    let is_padding = |c: char| c.is_whitespace() && Some(c) != separator;
    let mut next = Some(line);
    while let Some(start) = next.filter(|_| cells.len() <= MAX_COLUMNS) {
        let cut = |text| cut_at(text, separator);
        let is_continued = open.is_some();
        let quoted = if is_continued { Some(start) } else { start.trim_start_matches(is_padding).strip_prefix('"') };
        let Some(mut rest) = quoted else {
            let cell;
            (cell, next) = cut(start);
            cells.push(cell.trim().into());
            continue;
        };
        let mut cell = open.take().unwrap_or_default();
        loop {
            let Some((inside, after)) = rest.split_once('"') else {
                *open = Some(cell + rest + "\n");
                return true;
            };
            cell += inside;
            rest = after;
            let Some(after) = after.strip_prefix('"') else { break };
            cell.push('"');
            rest = after;
        }
        let tail;
        (tail, next) = cut(rest);
        match tail.trim().is_empty() {
            true => cells.push(cell.trim().into()),
            false if is_continued => return false,
            // `"Big Camp" is full`, as typed by hand.
            false => cells.push(format!("\"{cell}\"{}", tail.trim_end())),
        }
    }
    true
}

fn cut_at(text: &str, separator: Option<char>) -> (&str, Option<&str>) {
    separator.and_then(|separator| text.split_once(separator)).map_or((text, None), |(cell, rest)| (cell, Some(rest)))
}
