//! XLSX and XLS through calamine, and ODS: a file goes in, and its wanted sheets come out.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Range, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx, XlsxError};

use super::archive::Archive;
use super::sheet::{MAX_HELD_CELLS, Sheet, Used};
use super::{File, OfficeFault, damaged, ods};
use crate::read::Cause;
use crate::read::table::SheetRows;
use crate::record::header::plain_name;

/// The visible ones, or those with these names or numbers.
fn chosen(all: &[calamine::Sheet], wanted: &[String]) -> Result<Vec<String>, OfficeFault> {
    let all: Vec<_> = all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).collect();
    let name = |sheet: &&calamine::Sheet| sheet.name.clone();
    if wanted.is_empty() {
        return Ok(all.iter().filter(|sheet| sheet.visible == SheetVisible::Visible).map(name).collect());
    }
    let find = |wanted: &String| {
        let by_name = all.iter().find(|sheet| sheet.name == *wanted);
        let by_name = by_name.or_else(|| all.iter().find(|sheet| plain_name(&sheet.name) == plain_name(wanted)));
        by_name.or_else(|| all.get(wanted.parse::<usize>().ok()?.checked_sub(1)?))
    };
    let found: Vec<_> = wanted.iter().filter_map(find).map(name).collect();
    if found.is_empty() {
        return Err(OfficeFault::NoSuchSheet {
            wanted: wanted.into(),
            sheets: all.iter().take(40).map(name).collect(),
        });
    }
    Ok(found)
}

fn of_range(range: &Range<Data>, used: &mut Used) -> Result<Sheet, OfficeFault> {
    let (mut sheet, (top, left)) = (Sheet::default(), range.start().unwrap_or_default());
    for (row, column, value) in range.used_cells() {
        let value = match value {
            Data::Int(number) => DataRef::Int(*number),
            Data::Float(number) => DataRef::Float(*number),
            Data::String(text) | Data::DurationIso(text) => DataRef::SharedString(text),
            Data::Bool(truth) => DataRef::Bool(*truth),
            Data::DateTime(time) => DataRef::DateTime(*time),
            Data::DateTimeIso(time) => DataRef::DateTimeIso(time.clone()),
            Data::Error(_) | Data::Empty => continue,
        };
        sheet.add((top + row as u32, left + column as u32), &value, used)?;
    }
    Ok(sheet)
}

type Named = Vec<(String, Sheet)>;

fn xlsx(bytes: &[u8], wanted: &[String]) -> Result<Named, OfficeFault> {
    let (mut book, used) = (Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, &mut Used::default());
    let mut sheets = Vec::new();
    for name in chosen(book.sheets_metadata(), wanted)? {
        let (mut sheet, mut cells) = (Sheet::default(), book.worksheet_cells_reader(&name).map_err(damaged)?);
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            sheet.add(cell.get_position(), cell.get_value(), used)?;
        }
        drop(cells);
        sheet.fill_merged(&book.merge_cells_by_sheet_name(&name).map_err(damaged)?, used)?;
        sheets.push((name, sheet));
    }
    Ok(sheets)
}

fn xls(bytes: &[u8], wanted: &[String]) -> Result<Named, OfficeFault> {
    // An XLSX file with a password is wrapped in the older container.
    if matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password)) {
        return Err(OfficeFault::Locked);
    }
    let (mut options, used) = (XlsOptions::default(), &mut Used::default());
    options.max_cells = MAX_HELD_CELLS;
    let mut book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
        XlsError::Password => OfficeFault::Locked,
        _ if memchr::memmem::find(bytes, b"W\0o\0r\0d\0D\0o\0c\0").is_some() => OfficeFault::OtherKind,
        XlsError::CellLimitExceeded { .. } => OfficeFault::ExpandsTooFar(format!("{MAX_HELD_CELLS} cells")),
        error => damaged(error),
    })?;
    let names = chosen(book.sheets_metadata(), wanted)?;
    let read = |name: String| {
        let mut sheet = of_range(&book.worksheet_range(&name).map_err(damaged)?, used)?;
        sheet.fill_merged(&book.merge_cells_by_sheet_name(&name).map_err(damaged)?, used)?;
        Ok((name, sheet))
    };
    names.into_iter().map(read).collect()
}

fn open_document(mut archive: Archive, wanted: &[String]) -> Result<Named, OfficeFault> {
    let mut part = |name| {
        let mut text = String::new();
        archive.open(name)?.take(1 << 20).read_to_string(&mut text).map(|_| text).map_err(damaged)
    };
    if !part("mimetype")?.contains("spreadsheet") {
        return Err(OfficeFault::OtherKind);
    } else if part("META-INF/manifest.xml").is_ok_and(|manifest| manifest.contains("encryption-data")) {
        return Err(OfficeFault::Locked);
    }
    let (all, sheets): (Vec<_>, Vec<_>) = ods::sheets(archive.open("content.xml")?)?.into_iter().unzip();
    let mut by_name: HashMap<_, _> = all.iter().map(|sheet| sheet.name.clone()).zip(sheets).collect();
    Ok(chosen(&all, wanted)?.iter().filter_map(|name| by_name.remove_entry(name)).collect())
}

pub(super) fn sheets_of(
    file: &File,
    archive: Option<Archive>,
    wanted: &[String],
) -> Result<Vec<SheetRows>, OfficeFault> {
    let sheets = match archive {
        None if file.bytes.starts_with(b"\xd0\xcf\x11\xe0") => xls(&file.bytes, wanted),
        Some(archive) if archive.has("content.xml") => open_document(archive, wanted),
        Some(archive) if archive.has("xl/workbook.xml") => xlsx(&file.bytes, wanted),
        _ => Err(OfficeFault::OtherKind),
    };
    let rows =
        |(title, sheet): (String, Sheet)| SheetRows { title, width: sheet.width(), rows: Box::new(sheet.rows()) };
    Ok(sheets?.into_iter().map(rows).collect())
}

/// The wanted sheets may be those of the run's input, so a list with only one sheet need not have any of them.
pub fn sheets_of_list(bytes: impl Read, wanted: &[String]) -> Result<Vec<SheetRows>, Cause> {
    let file = File::read(bytes)?;
    Ok(match sheets_of(&file, file.archive()?, wanted) {
        Err(OfficeFault::NoSuchSheet { sheets, .. }) if sheets.len() == 1 => sheets_of(&file, file.archive()?, &sheets),
        other => other,
    }?)
}
