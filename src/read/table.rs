//! Reads CSV and TSV as people save them: any separator, titles above the header, HXL tags, empty rows.
//!
//! Rows are split here, since the csv crate lets a stray quotation mark swallow the rows after it without a word.

use std::collections::VecDeque;
use std::sync::Arc;

use super::error::Fault;
use super::lines::{Line, Lines, MAX_RECORD_BYTES};
use super::{Cause, Error};
use crate::record::header::{Header, plain_name};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const MAX_TITLE_LINES: usize = 100;
const MAX_GAP_ABOVE_TAGS: usize = 2;
/// As many as a spreadsheet holds.
const MAX_COLUMNS: usize = 16_384;
const MAX_LINES_IN_A_ROW: usize = 100_000;
/// A tag row has one of these, which tells it from a message that is only a hashtag.
const HXL_TAGS: &str = "#activity #adm1 #adm2 #adm3 #adm4 #adm5 #affected #contact #country #date #description \
                        #event #geo #indicator #inneed #loc #meta #org #population #region #sector #status";

#[derive(Debug, thiserror::Error)]
enum TableFault {
    #[error("found no header with {wanted}; it is empty")]
    Empty { wanted: String },
    #[error("found no header with {wanted}; its columns seem to be {columns:?}")]
    NoHeader { wanted: String, columns: Vec<String> },
    #[error("the row has {cells} cells and the header {columns}; quote a cell that holds the separator")]
    ExtraCells { cells: usize, columns: usize },
    #[error("the row is over the limit of {MAX_COLUMNS} cells")]
    TooManyCells,
    #[error("a cell opens with a quotation mark that is not closed")]
    UnclosedQuote,
    #[error("{}, or {}", TableFault::UnclosedQuote, Cause::TooLarge)]
    UnclosedQuoteOrTooLarge,
}

impl Fault for TableFault {
    fn without_input(&self) -> String {
        match self {
            // What seemed to be a header may be a message.
            TableFault::NoHeader { wanted, .. } => format!("found no header with {wanted}"),
            _ => self.to_string(),
        }
    }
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

/// The rows below a header. An error is one skipped row, and names its file and line.
pub struct Table {
    pub header: Arc<Header>,
    /// The line on which the header ends.
    pub header_lines: u64,
    separator: Option<char>,
    splitter: RowSplitter,
}

impl Table {
    /// Takes the first row in which `find_columns` finds its columns, with whichever separator makes it so.
    ///
    /// `wanted` ends the message "found no header with ...".
    pub fn new<C>(
        lines: Lines,
        wanted: &str,
        find_columns: impl Fn(&Header) -> Option<C>,
    ) -> Result<(Table, C), Error> {
        let mut splitter = RowSplitter { lines, ahead: VecDeque::new(), searched_until: 0 };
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
                let header_score = (!header.tags.is_empty() && header.tags != header.names, names.len());
                if header_score > likeliest.0 {
                    likeliest = (header_score, names.iter().take(40).map(|name| format!("{name:.40}")).collect());
                }
            }
            for (separator, (header, used)) in headers {
                let Some(columns) = find_columns(&header) else { continue };
                // The names above these tags may be what could not be read.
                if let Some(error) = unreadable.filter(|_| header.names == header.tags) {
                    return Err(error);
                }
                let header_lines = splitter.ahead.drain(..used).next_back().map_or(0, |last| last.number);
                // A list of one column has no separator, so "Paris, Texas" needs no quotation marks.
                let separator = (header.names.len() > 1).then_some(separator);
                return Ok((Table { header: Arc::new(header), header_lines, separator, splitter }, columns));
            }
            splitter.ahead.pop_front();
        }
        let fault = match likeliest.1 {
            columns if columns.is_empty() => TableFault::Empty { wanted: wanted.into() },
            columns => TableFault::NoHeader { wanted: wanted.into(), columns },
        };
        Err(unreadable.unwrap_or_else(|| Error::in_file(&splitter.lines.name, fault)))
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
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Result<Row, Error>> {
        loop {
            let line = self.splitter.peek(0)?.number;
            let (mut cells, used) = match self.splitter.split(0, self.separator) {
                Ok(row) => row,
                Err(cause) => {
                    self.splitter.searched_until = self.splitter.ahead.back().map_or(0, |last| last.number);
                    self.splitter.ahead.pop_front();
                    let is_unfinished = self.splitter.lines.has_ended() && !matches!(cause, Cause::Io(_));
                    let cause = if is_unfinished { Cause::UnfinishedRow(Box::new(cause)) } else { cause };
                    return Some(Err(self.splitter.lines.error(line, cause)));
                }
            };
            self.splitter.ahead.drain(..used);
            let (filled, width) = (filled(&cells), self.header.names.len());
            if filled > width {
                let cause = TableFault::ExtraCells { cells: filled, columns: width };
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

struct RowSplitter {
    lines: Lines,
    ahead: VecDeque<Line>,
    /// Lines before this were searched once for a closing quotation mark. Not searching again keeps time linear.
    searched_until: u64,
}

impl RowSplitter {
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
    fn split(&mut self, first: usize, separator: Option<char>) -> Result<(Vec<String>, usize), Cause> {
        let searched_until = self.searched_until;
        let (mut cells, mut open, mut size) = (Vec::new(), None, 0);
        for used in 1..=MAX_LINES_IN_A_ROW {
            let line = self.peek(first + used - 1).ok_or(TableFault::UnclosedQuote)?;
            let text = line.text.as_ref().map_err(Cause::clone)?;
            size += text.len();
            if size > MAX_RECORD_BYTES {
                return Err(TableFault::UnclosedQuoteOrTooLarge.into());
            }
            let is_well_formed = split_line(text, separator, &mut cells, &mut open);
            if cells.len() > MAX_COLUMNS {
                return Err(TableFault::TooManyCells.into());
            } else if !is_well_formed || open.is_some() && line.number < searched_until {
                break;
            } else if open.is_none() {
                return Ok((cells, used));
            }
        }
        Err(TableFault::UnclosedQuote.into())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_split_as_people_quote_them() {
        for (line, expected) in [
            (r#"a, "b,c" ,"#, &["a", "b,c", ""][..]),
            (r#""say ""hi""",5" pipe"#, &[r#"say "hi""#, r#"5" pipe"#]),
            (r#""Big Camp" is full,b"#, &[r#""Big Camp" is full"#, "b"]),
        ] {
            let (mut cells, mut open) = (Vec::new(), None);
            assert!(split_line(line, Some(','), &mut cells, &mut open) && open.is_none());
            assert_eq!(cells, expected);
        }
    }

    #[test]
    fn a_quoted_cell_runs_over_lines_unless_its_mark_was_a_stray() {
        for (second_line, expected) in [("b\",c", Some(vec!["a\nb", "c"])), ("2,\"d\"", None)] {
            let (mut cells, mut open) = (Vec::new(), None);
            split_line("\"a", Some(','), &mut cells, &mut open);
            let is_well_formed = split_line(second_line, Some(','), &mut cells, &mut open);
            assert_eq!(is_well_formed.then(|| cells.iter().map(String::as_str).collect()), expected);
        }
    }
}
