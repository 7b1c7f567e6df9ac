//! Reads tables as people save them, as CSV or in a spreadsheet: any separator, titles above the header, HXL tags, totals.

mod asides;
mod heading;
mod splitter;

use std::collections::VecDeque;
use std::sync::Arc;

use heading::Likeliest;
use splitter::{RowSplitter, declared_separator};

use super::error::{Fault, NoticeCause, Position};
use super::lines::Lines;
use super::{Cause, Error, Notice};
use crate::record::header::{Cells, Header};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const MAX_TITLE_LINES: usize = 100;
/// As many as a spreadsheet holds.
pub const MAX_COLUMNS: usize = 16_384;
const MAX_LINES_IN_A_ROW: usize = 100_000;

#[derive(Debug, thiserror::Error)]
enum TableFault {
    #[error("found no header with {wanted}; it is empty")]
    Empty { wanted: String },
    #[error("found no header with {wanted}; its columns seem to be {columns:?}")]
    NoHeader { wanted: String, columns: Vec<String> },
    #[error("the row has {cells} cells and the header {columns}; quote a cell that holds the separator")]
    ExtraCells { cells: usize, columns: usize },
    #[error("the row is over the limit of {MAX_COLUMNS} columns")]
    TooManyCells,
    #[error("the row is over the limit of {MAX_LINES_IN_A_ROW} lines, or a quotation mark in it is not closed")]
    TooManyLines,
    #[error("a cell opens with a quotation mark that is not closed")]
    UnclosedQuote,
    #[error("{}, or {}", TableFault::UnclosedQuote, Cause::TooLarge)]
    UnclosedQuoteOrTooLarge,
}

impl TableFault {
    fn is_of_width(fault: &dyn Fault) -> bool {
        matches!((fault as &dyn std::error::Error).downcast_ref(), Some(TableFault::TooManyCells))
    }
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

pub struct Row {
    /// The line on which it starts, or its number in a sheet.
    pub line: u64,
    /// Trimmed. A table gives exactly one for each column.
    pub cells: Cells,
}

/// One sheet of a spreadsheet.
#[cfg_attr(not(feature = "office"), allow(dead_code))]
pub struct SheetRows {
    pub title: String,
    pub width: usize,
    /// Only those that hold anything.
    pub rows: Box<dyn Iterator<Item = Row>>,
}

/// The rows below a header. An error is one skipped row, and names its file and line.
pub struct Table {
    pub header: Arc<Header>,
    /// The line on which the header ends.
    pub header_lines: u64,
    name: String,
    rows: Box<dyn Iterator<Item = Result<Row, Error>>>,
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
        let (name, mut splitter, mut separators) = (lines.name.clone(), RowSplitter::new(lines), SEPARATORS.to_vec());
        let (mut likeliest, mut unreadable) = (Likeliest::default(), None);
        for _ in 0..MAX_TITLE_LINES {
            let Some(line) = splitter.peek(0) else { break };
            let position = Position { file: &name, line: line.number };
            match line.text.clone() {
                Ok(text) => separators = declared_separator(&text).map_or(separators, |only| vec![only]),
                Err(cause) => _ = unreadable.get_or_insert(position.error(cause)),
            }
            let mut headers = Vec::new();
            for &separator in &separators {
                match heading::header(|first| splitter.split(first, Some(separator)), 0) {
                    Ok(header) => headers.extend(header.map(|header| (separator, header))),
                    Err(Cause::Malformed(fault)) if TableFault::is_of_width(&*fault) => {
                        return Err(position.error(Cause::Malformed(fault)));
                    }
                    Err(_) => {}
                }
            }
            headers.sort_by_key(|(_, (header, _))| std::cmp::Reverse(header.names.len()));
            for (separator, (header, used)) in headers {
                likeliest.consider(&header);
                let Some(columns) = find_columns(&header) else { continue };
                // The names above these tags may be what could not be read.
                if let Some(error) = unreadable.filter(|_| header.names == header.tags) {
                    return Err(error);
                }
                let header_lines = splitter.ahead.drain(..used).next_back().map_or(0, |last| last.number);
                // A list of one column has no separator, so "Paris, Texas" needs no quotation marks.
                let separator = (header.names.len() > 1).then_some(separator);
                let rows = Box::new(std::iter::from_fn(move || splitter.next_row(separator)));
                return Ok((Table { header: Arc::new(header), header_lines, name, rows }, columns));
            }
            splitter.ahead.pop_front();
        }
        likeliest.has_more_rows = splitter.peek(0).is_some();
        Err(unreadable.unwrap_or_else(|| Error::in_file(&name, likeliest.fault(wanted))))
    }

    /// The same for the first sheet that has such a row. The notice tells of any later one that has.
    #[cfg_attr(not(feature = "office"), allow(dead_code))]
    pub fn of_sheets<C>(
        file: &str,
        sheets: Vec<SheetRows>,
        wanted: &str,
        find_columns: impl Fn(&Header) -> Option<C>,
    ) -> Result<(Table, C, Option<Notice>), Error> {
        let mut likeliest = Likeliest::default();
        let mut tables = sheets.into_iter().filter_map(|SheetRows { title, width, mut rows }| {
            let mut ahead: VecDeque<_> = rows.by_ref().take(MAX_TITLE_LINES + 3).collect();
            for _ in 0..MAX_TITLE_LINES {
                let row = |at: usize| Ok((ahead.get(at).map(|row| row.cells.texts.clone()).unwrap_or_default(), 1));
                let (header, used) = heading::header(row, width).ok()??;
                likeliest.consider(&header);
                if let Some(columns) = find_columns(&header) {
                    let mut header_lines = ahead.drain(..used).next_back().map_or(0, |last| last.line);
                    // A heading that is merged downwards stands in the next row too.
                    let repeats_a_heading = |row: &mut Row| {
                        row.cells.texts.iter().zip(&header.names).any(|(cell, name)| !cell.is_empty() && cell == name)
                    };
                    if let Some(row) = ahead.pop_front_if(repeats_a_heading) {
                        header_lines = row.line;
                    }
                    let rows = Box::new(ahead.into_iter().chain(rows).map(Ok));
                    return Some((
                        Table { header: Arc::new(header), header_lines, name: file.into(), rows },
                        columns,
                        title,
                    ));
                }
                ahead.pop_front();
            }
            likeliest.has_more_rows |= !ahead.is_empty();
            None
        });
        let first = tables.next();
        let others: Vec<_> = tables.take(40).map(|(.., title)| title).collect();
        let (table, columns, read) = first.ok_or_else(|| Error::in_file(file, likeliest.fault(wanted)))?;
        let position = Position { file, line: table.header_lines };
        Ok((table, columns, (!others.is_empty()).then(|| position.notice(NoticeCause::OtherSheets { read, others }))))
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Iterator for Table {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Result<Row, Error>> {
        loop {
            let Row { line, mut cells } = match self.rows.next()? {
                Ok(row) => row,
                Err(error) => return Some(Err(error)),
            };
            let (filled, width) = (filled(&cells.texts), self.header.names.len());
            if filled > width {
                let cause = TableFault::ExtraCells { cells: filled, columns: width };
                return Some(Err(Position { file: &self.name, line }.error(cause)));
            }
            cells.texts.resize(width, String::new());
            // Files joined end to end repeat their header.
            if cells.texts != self.header.names && cells.texts != self.header.tags && !asides::is_aside(&cells.texts) {
                return Some(Ok(Row { line, cells }));
            }
        }
    }
}

/// How many cells there are, without the empty ones at the end.
fn filled(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}
