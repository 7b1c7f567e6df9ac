//! An OpenDocument spreadsheet (ODF 1.3, part 3, chapter 9): its content goes in, and its sheets come out.
//!
//! calamine holds all of such a file's cells at once, in more memory than a small board has for 100,000 rows.

use std::collections::HashSet;
use std::io::BufRead;

use calamine::{DataRef, Dimensions, SheetType, SheetVisible};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::sheet::{Sheet, Used};
use super::{OfficeFault, damaged};

/// As many rows as a sheet has. It bounds each count in the file.
const MAX_COUNT: u32 = 1 << 20;
const MAX_SPACES: u32 = 1000;
/// What a cell may hold beside its value: a comment, or a drawing.
const UNSEEN: [&str; 4] = ["annotation", "frame", "custom-shape", "shapes"];

/// Those of any element that matter here.
#[derive(Default)]
struct Attributes {
    name: String,
    style: String,
    is_hidden: bool,
    /// Repeats of a row, a cell or a space.
    count: u32,
    spans: (u32, u32),
    /// Absent where a cell's text is its value.
    value: Option<DataRef<'static>>,
}

/// `PT14H22M00S` as 14:22:00.
fn clock_time(duration: &str) -> Option<String> {
    let mut parts = duration.strip_prefix("PT")?.split(['H', 'M', 'S']).map(|part| part.parse::<f64>().ok());
    Some(format!("{:02}:{:02}:{:02.0}", parts.next()??, parts.next()??, parts.next()??))
}

impl Attributes {
    fn of(tag: &BytesStart) -> Attributes {
        let mut found = Attributes { count: 1, spans: (1, 1), ..Attributes::default() };
        for attribute in tag.attributes().with_checks(false).flatten() {
            let count = || attribute.value.parse::<u32>().unwrap_or(1).clamp(1, MAX_COUNT);
            let text = || html_escape::decode_html_entities(&attribute.value).into_owned();
            match attribute.key.local_name().as_ref() {
                "number-rows-repeated" | "number-columns-repeated" | "c" => found.count = count(),
                "number-rows-spanned" => found.spans.0 = count(),
                "number-columns-spanned" => found.spans.1 = count(),
                "name" => found.name = text(),
                "style-name" if tag.local_name().as_ref() == "table" => found.style = text(),
                "display" => found.is_hidden = attribute.value == "false",
                "value" => found.value = attribute.value.parse().ok().map(DataRef::Float),
                "date-value" => found.value = Some(DataRef::DateTimeIso(text())),
                "time-value" => found.value = clock_time(&attribute.value).map(DataRef::String),
                "boolean-value" => found.value = Some(DataRef::Bool(attribute.value == "true")),
                "string-value" if !attribute.value.is_empty() => found.value = Some(DataRef::String(text())),
                "value-type" if attribute.value == "error" => found.value = Some(DataRef::Empty),
                _ => {}
            }
        }
        found
    }
}

#[derive(Default)]
struct Book {
    sheets: Vec<(calamine::Sheet, Sheet)>,
    used: Used,
    /// The style that is being read, and those that hide a sheet.
    style: String,
    hiding_styles: HashSet<String>,
    merged: Vec<Dimensions>,
    row: u32,
    row_repeats: u32,
    column: u32,
    cell: Option<Attributes>,
    text: String,
    is_in_paragraph: bool,
}

impl Book {
    fn start(&mut self, tag: &BytesStart) {
        match tag.local_name().as_ref() {
            "style" => self.style = Attributes::of(tag).name,
            "table-properties" if Attributes::of(tag).is_hidden => _ = self.hiding_styles.insert(self.style.clone()),
            "table" => {
                let Attributes { name, style, .. } = Attributes::of(tag);
                let is_hidden = self.hiding_styles.contains(&style);
                let visible = if is_hidden { SheetVisible::Hidden } else { SheetVisible::Visible };
                self.sheets.push((calamine::Sheet { name, typ: SheetType::WorkSheet, visible }, Sheet::default()));
                self.row = 0;
            }
            "table-row" => (self.row_repeats, self.column) = (Attributes::of(tag).count, 0),
            "table-cell" | "covered-table-cell" => {
                self.cell = Some(Attributes::of(tag));
                self.text.clear();
            }
            "p" | "h" => self.is_in_paragraph = true,
            "s" => self.text.extend((0..Attributes::of(tag).count.min(MAX_SPACES)).map(|_| ' ')),
            "tab" => self.text.push('\t'),
            "line-break" => self.text.push('\n'),
            _ => {}
        }
    }

    fn end(&mut self, name: &str) -> Result<(), OfficeFault> {
        match name {
            "table" if let Some((_, sheet)) = self.sheets.last_mut() => {
                self.used.add_sheet()?;
                sheet.fill_merged(&std::mem::take(&mut self.merged), &mut self.used)?;
            }
            "table-row" => self.row = self.row.saturating_add(self.row_repeats),
            "table-cell" | "covered-table-cell" => self.end_cell()?,
            "p" | "h" => {
                self.is_in_paragraph = false;
                self.text.push('\n');
            }
            _ => {}
        }
        self.used.has_room_for(self.text.len())
    }

    fn end_cell(&mut self) -> Result<(), OfficeFault> {
        let (Some(cell), Some((_, sheet))) = (self.cell.take(), self.sheets.last_mut()) else { return Ok(()) };
        let (start, text) = ((self.row, self.column), self.text.trim());
        self.column = self.column.saturating_add(cell.count);
        let value = match cell.value {
            Some(DataRef::Empty) => return Ok(()),
            None if text.is_empty() => return Ok(()),
            value => value.unwrap_or(DataRef::SharedString(text)),
        };
        self.used.has_cells_for(u64::from(self.row_repeats) * u64::from(cell.count))?;
        for row in self.row..self.row.saturating_add(self.row_repeats) {
            (start.1..self.column).try_for_each(|column| sheet.add((row, column), &value, &mut self.used))?;
        }
        if cell.spans.0 > 1 {
            self.merged.push(Dimensions { start, end: (start.0.saturating_add(cell.spans.0 - 1), start.1) });
        }
        Ok(())
    }
}

pub fn sheets(content: impl BufRead) -> Result<Vec<(calamine::Sheet, Sheet)>, OfficeFault> {
    let (mut reader, mut buffer, mut book) = (Reader::from_reader(content), Vec::new(), Book::default());
    reader.config_mut().expand_empty_elements = true;
    let (mut depth, mut unseen) = (0_usize, 0_usize);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(_) if depth >= crate::read::MAX_DEPTH => return Err(damaged("it is nested too deeply")),
            Event::Start(tag) => {
                depth += 1;
                unseen += usize::from(unseen > 0 || UNSEEN.contains(&tag.local_name().as_ref()));
                if unseen == 0 {
                    book.start(&tag);
                }
            }
            Event::End(_) if unseen > 0 => (depth, unseen) = (depth - 1, unseen - 1),
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                book.end(tag.local_name().as_ref())?;
            }
            Event::Eof if depth > 0 => return Err(damaged("its content has no end")),
            Event::Eof => return Ok(book.sheets),
            _ if unseen > 0 || !book.is_in_paragraph => {}
            Event::Text(run) => book.text += &run.xml10_content(),
            Event::CData(run) => book.text += &run,
            Event::GeneralRef(name) => book.text += &html_escape::decode_html_entities(&format!("&{};", &*name)),
            _ => {}
        }
    }
}
