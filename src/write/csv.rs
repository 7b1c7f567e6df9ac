//! CSV, written so that neither a spreadsheet nor a terminal acts on a cell.

use std::borrow::Cow;
use std::io::{self, Write};

use super::rows::{Cell, Grid};

pub struct Csv {
    delimiter: u8,
    has_bom: bool,
    /// They are written with the first record.
    headings: Vec<u8>,
}

/// A spreadsheet runs a cell that starts so, unless an apostrophe comes first. Negative numbers stay numbers.
fn without_formula(cell: &str) -> Cow<'_, str> {
    let is_number = |digits: &str| digits.replacen(',', ".", 1).parse::<f64>().is_ok_and(f64::is_finite);
    // A spreadsheet may drop what it cannot show.
    let shown = cell.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
    let is_formula = shown.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || cell.starts_with(['\t', '\r']);
    if is_formula && !(cell.starts_with('-') && is_number(cell)) { format!("'{cell}").into() } else { cell.into() }
}

impl Csv {
    pub fn new(delimiter: u8, has_bom: bool) -> Csv {
        Csv { delimiter, has_bom, headings: Vec::new() }
    }
}

impl Grid for Csv {
    fn header(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(if self.has_bom { "\u{feff}".as_bytes() } else { b"" })
    }

    fn heading(&mut self, cells: Vec<Cell>, out: &mut dyn Write) -> io::Result<()> {
        let mut line = Vec::new();
        self.row(cells, &mut line)?;
        self.headings.extend(&line);
        out.write_all(&line)
    }

    /// Quotes for every separator, as a spreadsheet may split at another than ours.
    fn row(&mut self, cells: Vec<Cell>, out: &mut dyn Write) -> io::Result<()> {
        let is_command = |c: char| c.is_control() && !matches!(c, '\t' | '\r' | '\n');
        for (index, (text, _)) in cells.into_iter().enumerate() {
            out.write_all(&[self.delimiter][..index.min(1)])?;
            let text = if text.contains(is_command) { text.replace(is_command, "\u{fffd}") } else { text };
            match without_formula(&text) {
                cell if cell.contains([',', ';', '\t', '|', '"', '\r', '\n']) => {
                    write!(out, "\"{}\"", cell.replace('"', "\"\""))?;
                }
                cell => out.write_all(cell.as_bytes())?,
            }
        }
        out.write_all(b"\n")
    }

    fn in_place_of(&self, old: &[u8], new: &[u8]) -> Vec<u8> {
        [if old.starts_with(&self.headings) { &self.headings[..] } else { b"" }, new].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_that_a_spreadsheet_would_run_gets_an_apostrophe() {
        for cell in ["=1+1", "+977 1", "-1+1", "@a", " \u{feff}=1", "＝1", "\ta"] {
            assert_eq!(without_formula(cell), format!("'{cell}"));
        }
        for cell in ["-12.5", "-12,5", "a=b", ""] {
            assert_eq!(without_formula(cell), cell);
        }
    }
}
