//! XLSX. Each cell has a type, so a spreadsheet takes no text for a number, a date or a formula.

use std::io::{self, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};

use super::rows::{Cell, Grid};
use crate::record::header::CellKind;

/// As Excel counts them, in UTF-16.
const MAX_CELL_LENGTH: usize = 32_767;

/// Its rows wait in a temporary file until the end.
pub struct Xlsx {
    workbook: Workbook,
    rows: u32,
}

fn failed(error: XlsxError) -> io::Error {
    match error {
        XlsxError::IoError(error) => error,
        XlsxError::RowColumnLimitError => {
            io::Error::other("a sheet holds 1,048,576 rows and 16,384 columns; write CSV")
        }
        other => io::Error::other(other),
    }
}

fn shortened(text: String) -> String {
    let units: Vec<_> = if text.len() > MAX_CELL_LENGTH { text.encode_utf16().collect() } else { Vec::new() };
    if units.len() > MAX_CELL_LENGTH { String::from_utf16_lossy(&units[..MAX_CELL_LENGTH - 1]) + "…" } else { text }
}

impl Xlsx {
    pub fn new() -> Xlsx {
        Xlsx { workbook: Workbook::new(), rows: 0 }
    }

    fn add(&mut self, cells: Vec<Cell>, of_text: &Format) -> Result<(), XlsxError> {
        if self.rows == 0 {
            self.workbook.add_worksheet_with_constant_memory()?;
        }
        let (sheet, row) = (self.workbook.worksheet_from_index(0)?, self.rows);
        self.rows += 1;
        for (column, (text, kind)) in (0..).zip(cells).filter(|(_, (text, _))| !text.is_empty()) {
            match kind {
                CellKind::Number if let Ok(number) = text.parse::<f64>() => sheet.write_number(row, column, number),
                CellKind::Date if let Ok(date) = ExcelDateTime::parse_from_str(&text) => {
                    let layout = if text.contains('T') { "yyyy-mm-dd hh:mm:ss" } else { "yyyy-mm-dd" };
                    sheet.write_datetime_with_format(row, column, date, &Format::new().set_num_format(layout))
                }
                _ => sheet.write_string_with_format(row, column, shortened(text), of_text),
            }?;
        }
        Ok(())
    }
}

impl Grid for Xlsx {
    fn heading(&mut self, cells: Vec<Cell>, _: &mut dyn Write) -> io::Result<()> {
        let last_column = cells.len().saturating_sub(1) as u16;
        self.add(cells, &Format::new().set_bold()).map_err(failed)?;
        let sheet = self.workbook.worksheet_from_index(0).map_err(failed)?;
        // Wide enough for a date and its time, which would else show as "###".
        let laid_out =
            sheet.set_freeze_panes(self.rows, 0).and_then(|sheet| sheet.set_column_range_width(0, last_column, 19));
        laid_out.map(drop).map_err(failed)
    }

    fn row(&mut self, cells: Vec<Cell>, _: &mut dyn Write) -> io::Result<()> {
        self.add(cells, &Format::new()).map_err(failed)
    }

    fn footer(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.workbook.save_to_buffer().map_err(failed)?)
    }
}
