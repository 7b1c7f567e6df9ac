//! What calamine does not tell of an OpenDocument spreadsheet: its merged cells, and how large its repeats will make it.

use std::collections::HashMap;
use std::io::BufRead;

use calamine::Dimensions;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::sheet::{MAX_HELD_CELLS, MAX_TEXT_MIB};
use super::{OfficeFault, damaged};

/// The attributes of a row or a cell.
#[derive(Default)]
struct Layout {
    repeats: u64,
    spans: (u32, u32),
    is_filled: bool,
    name: String,
}

impl Layout {
    fn of(tag: &BytesStart) -> Layout {
        let mut layout = Layout { repeats: 1, spans: (1, 1), ..Layout::default() };
        for attribute in tag.attributes().with_checks(false).flatten() {
            let count = || attribute.value.parse::<u64>().unwrap_or(1).clamp(1, 1 << 20);
            match attribute.key.local_name().as_ref() {
                "number-rows-repeated" | "number-columns-repeated" => layout.repeats = count(),
                "number-rows-spanned" => layout.spans.0 = count() as u32,
                "number-columns-spanned" => layout.spans.1 = count() as u32,
                "name" => layout.name = html_escape::decode_html_entities(&attribute.value).into(),
                key => layout.is_filled |= key.contains("value") || key == "formula",
            }
        }
        layout
    }
}

/// Each sheet's merged cells. calamine holds every cell up to the last filled row and column, so those are counted.
pub fn survey(content: impl BufRead) -> Result<HashMap<String, Vec<Dimensions>>, OfficeFault> {
    let (mut reader, mut buffer) = (Reader::from_reader(content), Vec::new());
    let (mut merged, mut sheet) = (HashMap::<String, Vec<Dimensions>>::new(), String::new());
    let (mut row, mut column, mut row_repeats, mut copies) = (0, 0, 0, 0);
    let (mut earlier_cells, mut height, mut width, mut text_bytes, mut merges) = (0, 0, 0, 0_u64, 0);
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer).map_err(damaged)?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => match tag.local_name().as_ref() {
                "table" => {
                    (sheet, earlier_cells) = (Layout::of(tag).name, earlier_cells + height * width);
                    (row, row_repeats, height, width) = (0, 0, 0, 0);
                }
                "table-row" => (row, column, row_repeats) = (row + row_repeats, 0, Layout::of(tag).repeats),
                "table-cell" | "covered-table-cell" => {
                    let cell = Layout::of(tag);
                    if cell.spans != (1, 1) {
                        let start = (row.min(1 << 20) as u32, column.min(1 << 20) as u32);
                        let end = (start.0 + cell.spans.0 - 1, start.1 + cell.spans.1 - 1);
                        merged.entry(sheet.clone()).or_default().push(Dimensions { start, end });
                        merges += 1;
                    }
                    (column, copies) = (column + cell.repeats, cell.repeats * row_repeats);
                    if cell.is_filled {
                        (height, width) = (row + row_repeats, column.max(width));
                        text_bytes =
                            text_bytes.saturating_add(copies.saturating_mul(tag.len().saturating_sub(200) as u64));
                    }
                }
                _ => {}
            },
            Event::Text(text) => {
                text_bytes = text_bytes.saturating_add(copies.saturating_mul(text.trim().len() as u64))
            }
            Event::CData(text) => text_bytes = text_bytes.saturating_add(copies.saturating_mul(text.len() as u64)),
            Event::Eof => return Ok(merged),
            _ => {}
        }
        if height.saturating_mul(width).saturating_add(earlier_cells).max(merges) > MAX_HELD_CELLS as u64 {
            return Err(OfficeFault::ExpandsTooFar(format!("{MAX_HELD_CELLS} cells")));
        } else if text_bytes > (MAX_TEXT_MIB as u64) << 20 {
            return Err(OfficeFault::ExpandsTooFar(format!("{MAX_TEXT_MIB} MiB of text")));
        }
    }
}
