//! The lines of a CSV file go in, and the cells of its rows come out.
//!
//! Rows are split here, since the csv crate lets a stray quotation mark swallow the rows after it without a word.

use std::collections::VecDeque;

use super::{MAX_COLUMNS, MAX_LINES_IN_A_ROW, Row, TableFault};
use crate::read::lines::{Line, Lines, MAX_RECORD_BYTES};
use crate::read::{Cause, Error};
use crate::record::header::Cells;

pub struct RowSplitter {
    pub lines: Lines,
    pub ahead: VecDeque<Line>,
    /// Lines before this were searched once for a closing quotation mark. Not searching again keeps time linear.
    searched_until: u64,
}

impl RowSplitter {
    pub fn new(lines: Lines) -> RowSplitter {
        RowSplitter { lines, ahead: VecDeque::new(), searched_until: 0 }
    }

    pub fn peek(&mut self, index: usize) -> Option<&Line> {
        while self.ahead.len() <= index {
            self.ahead.push_back(self.lines.next()?);
        }
        self.ahead.get(index)
    }

    /// The cells of the row that starts `first` lines ahead, and how many lines it takes.
    pub fn split(&mut self, first: usize, separator: Option<char>) -> Result<(Vec<String>, usize), Cause> {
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
                return Err(TableFault::UnclosedQuote.into());
            } else if open.is_none() {
                return Ok((cells, used));
            }
        }
        Err(TableFault::TooManyLines.into())
    }

    /// An error costs one line.
    pub fn next_row(&mut self, separator: Option<char>) -> Option<Result<Row, Error>> {
        let line = self.peek(0)?.number;
        Some(match self.split(0, separator) {
            Ok((texts, used)) => {
                self.ahead.drain(..used);
                Ok(Row { line, cells: Cells { texts, kinds: Vec::new() } })
            }
            Err(cause) => {
                self.searched_until = self.ahead.back().map_or(0, |last| last.number);
                self.ahead.pop_front();
                let is_unfinished = self.lines.has_ended() && !matches!(cause, Cause::Io(_));
                Err(self.lines.error(line, if is_unfinished { Cause::UnfinishedRow(Box::new(cause)) } else { cause }))
            }
        })
    }
}

/// Excel's `sep=;` line.
pub fn declared_separator(line: &str) -> Option<char> {
    let line = line.trim_start_matches('"');
    let mut rest = line.get(4..).filter(|_| line[..4].eq_ignore_ascii_case("sep="))?.chars();
    rest.next().filter(|&separator| separator != '"' && !separator.is_alphanumeric())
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
