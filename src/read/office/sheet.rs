//! One sheet's filled cells, packed tightly: calamine's values go in, and rows come out as a table takes them.

use std::fmt::Write;

use calamine::{DataRef, Dimensions};

use super::OfficeFault;
use crate::read::table::{MAX_COLUMNS, Row};
use crate::record::header::{CellKind, Cells};

/// Of a workbook. XLSX and ODS are read a cell at a time, and XLS is held whole by calamine, empty cells too.
pub const MAX_CELLS: usize = 3_000_000;
pub const MAX_HELD_CELLS: usize = 1_500_000;
const MAX_TEXT_MIB: usize = 64;
const MAX_SHEETS: usize = 10_000;

#[derive(Clone, Copy)]
struct Cell {
    row: u32,
    column: u16,
    kind: CellKind,
    start: u32,
    end: u32,
}

#[derive(Default)]
pub struct Sheet {
    text: String,
    cells: Vec<Cell>,
}

/// What a workbook's sheets have taken so far.
#[derive(Default)]
pub struct Used {
    cells: usize,
    bytes: usize,
    sheets: usize,
}

fn within(amount: u64, limit: usize, what: &str) -> Result<(), OfficeFault> {
    if amount > limit as u64 { Err(OfficeFault::ExpandsTooFar(format!("{limit} {what}"))) } else { Ok(()) }
}

impl Used {
    pub fn has_cells_for(&self, cells: u64) -> Result<(), OfficeFault> {
        within(self.cells as u64 + cells, MAX_CELLS, "cells")
    }

    pub fn has_room_for(&self, bytes: usize) -> Result<(), OfficeFault> {
        within((self.bytes + bytes).div_ceil(1 << 20) as u64, MAX_TEXT_MIB, "MiB of text")
    }

    fn add(&mut self, bytes: usize) -> Result<(), OfficeFault> {
        self.has_cells_for(1).and_then(|()| self.has_room_for(bytes))?;
        (self.cells, self.bytes) = (self.cells + 1, self.bytes + bytes);
        Ok(())
    }

    pub fn add_sheet(&mut self) -> Result<(), OfficeFault> {
        self.sheets += 1;
        within(self.sheets as u64, MAX_SHEETS, "sheets")
    }
}

/// Writes a value as it would be typed.
fn spell(value: &DataRef, text: &mut String) -> Result<CellKind, std::fmt::Error> {
    match value {
        DataRef::Int(number) => write!(text, "{number}").map(|()| CellKind::Number),
        DataRef::Float(number) => write!(text, "{number}").map(|()| CellKind::Number),
        DataRef::String(words) | DataRef::DurationIso(words) => text.write_str(words.trim()).map(|()| CellKind::Text),
        DataRef::SharedString(words) => text.write_str(words.trim()).map(|()| CellKind::Text),
        DataRef::Bool(truth) => text.write_str(if *truth { "TRUE" } else { "FALSE" }).map(|()| CellKind::Text),
        DataRef::DateTimeIso(date) => {
            text.write_str(date.strip_suffix("T00:00:00").unwrap_or(date)).map(|()| CellKind::Date)
        }
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            write!(text, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60).map(|()| CellKind::Text)
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            write!(text, "{year:04}-{month:02}-{day:02}")?;
            if (hour, minute, second) != (0, 0, 0) {
                write!(text, "T{hour:02}:{minute:02}:{second:02}")?;
            }
            Ok(CellKind::Date)
        }
        // A formula that failed has no value.
        DataRef::Error(_) | DataRef::Empty => Ok(CellKind::Text),
    }
}

impl Sheet {
    pub fn add(&mut self, (row, column): (u32, u32), value: &DataRef, used: &mut Used) -> Result<(), OfficeFault> {
        if matches!(value, DataRef::Empty) {
            return Ok(());
        }
        let start = self.text.len();
        let kind = spell(value, &mut self.text).unwrap_or_default();
        used.add(self.text.len() - start)?;
        if self.text.len() > start && (column as usize) < MAX_COLUMNS {
            self.cells.push(Cell {
                row,
                column: column as u16,
                kind,
                start: start as u32,
                end: self.text.len() as u32,
            });
        }
        Ok(())
    }

    fn sort(&mut self) {
        // Stable, so that a cell's own value stays before one that a merge would give it.
        if !self.cells.is_sorted_by_key(|cell| (cell.row, cell.column)) {
            self.cells.sort_by_key(|cell| (cell.row, cell.column));
        }
        self.cells.dedup_by_key(|cell| (cell.row, cell.column));
    }

    /// A cell that is merged downwards stands in each of its rows that has anything else, as a district beside its villages.
    pub fn fill_merged(&mut self, merged: &[Dimensions], used: &mut Used) -> Result<(), OfficeFault> {
        self.sort();
        let mut rows: Vec<_> = self.cells.iter().map(|cell| cell.row).collect();
        rows.dedup();
        let own = self.cells.len();
        for Dimensions { start, end } in merged {
            let found = self.cells[..own].binary_search_by_key(start, |cell| (cell.row, cell.column.into()));
            let Ok(cell) = found.map(|index| self.cells[index]) else { continue };
            for &row in rows[rows.partition_point(|&row| row <= start.0)..].iter().take_while(|&&row| row <= end.0) {
                used.add(0)?;
                self.cells.push(Cell { row, ..cell });
            }
        }
        self.sort();
        Ok(())
    }

    /// Those that hold anything, each as long as its last filled cell.
    pub fn rows(self) -> impl Iterator<Item = Row> {
        let mut cells = self.cells.into_iter().peekable();
        std::iter::from_fn(move || {
            let (row, mut found) = (cells.peek()?.row, Cells::default());
            while let Some(cell) = cells.next_if(|cell| cell.row == row) {
                found.texts.resize(cell.column.into(), String::new());
                found.kinds.resize(cell.column.into(), CellKind::Text);
                found.texts.push(self.text[cell.start as usize..cell.end as usize].into());
                found.kinds.push(cell.kind);
            }
            Some(Row { line: u64::from(row) + 1, cells: found })
        })
    }

    pub fn width(&self) -> usize {
        self.cells.iter().map(|cell| usize::from(cell.column) + 1).max().unwrap_or(0)
    }
}
