//! CSV, TSV and spreadsheets: the rows of a [`Table`] go in, and a record comes out for each, from the columns that the user named.

use super::geometry::Shapes;
use super::source::{Input, ItemList};
use super::table::{Row, Table};
use super::{Error, InputSettings, Item, Source, geometry};
use super::{LAT_FIELDS, LINK_FIELDS, LON_FIELDS, TIME_FIELDS};
use crate::record::header::Header;
use crate::record::{Alert, Record, time};

struct Columns {
    text: Vec<usize>,
    id: Option<usize>,
    time: Option<usize>,
    link: Option<usize>,
    lat_lon: Option<(usize, usize)>,
    status: Option<usize>,
    has_msg_type: bool,
}

impl Columns {
    /// `None` unless the header has every column that the user named.
    fn find(header: &Header, texts: &[String], settings: &InputSettings) -> Option<Columns> {
        let mut text = Vec::new();
        for name in texts {
            // A comma parts two names, unless it is in a column's own.
            let parts = || name.split(',').map(|part| header.column(part)).collect();
            text.extend(header.column(name).map(|column| vec![column]).or_else(parts)?);
        }
        let named_or = |name: &Option<String>, usual| match name {
            Some(name) => header.column(name).map(Some),
            None => Some(usual),
        };
        let or_tag = |names, tag| header.any_column(names).or_else(|| header.column(tag));
        // Kobo splits the answer to a question "gps" into _gps_latitude, _gps_longitude and more.
        let kobo = |end| header.names.iter().position(|name| name.starts_with('_') && name.ends_with(end));
        let lat = or_tag(LAT_FIELDS, "#geo+lat").or_else(|| kobo("_latitude"));
        let lon = or_tag(LON_FIELDS, "#geo+lon").or_else(|| kobo("_longitude"));
        Some(Columns {
            text,
            id: named_or(&settings.id_field, header.any_column(&["id", "_uuid", "#meta+id"]))?,
            time: named_or(&settings.time_field, header.column("#date").or_else(|| header.any_column(TIME_FIELDS)))?,
            link: or_tag(LINK_FIELDS, "#meta+url"),
            lat_lon: lat.zip(lon),
            status: or_tag(&["status"], "#status"),
            has_msg_type: header.any_column(Alert::MSG_TYPE_FIELDS).is_some(),
        })
    }

    fn record(&self, header: &Header, cells: &[String], found: &mut ItemList) -> Record {
        let is_filled = |cell: &&str| !(cell.is_empty() || cell.trim_start_matches('#').eq_ignore_ascii_case("n/a"));
        let cell = |column: usize| Some(cells[column].as_str()).filter(is_filled);
        let point = self.lat_lon.and_then(|(lat, lon)| cell(lat).zip(cell(lon)));
        let of_alert = |names: &[&str]| match names {
            ["status"] => self.status.and_then(cell),
            _ if self.has_msg_type => names.iter().find_map(|name| cell(header.column(name)?)),
            _ => None,
        };
        Record {
            // The comma makes a district and its country read as a name and its qualifier.
            text: self.text.iter().filter_map(|&column| cell(column)).collect::<Vec<_>>().join(", "),
            time: self.time.and_then(cell).map(time::normalised),
            link: self.link.and_then(cell).map(str::to_owned),
            alert: Alert::from_fields(|names| of_alert(names).map(str::to_owned)),
            geometry: point.and_then(|(lat, lon)| found.geometry(Shapes::of(geometry::from_cells(lat, lon)))),
            ..found.new_record(self.id.and_then(cell))
        }
    }
}

/// The text columns' names, and the end of the message for a table that lacks the columns.
fn wanted(settings: &InputSettings) -> (Vec<String>, String) {
    let (texts, hint) = match &settings.text_fields[..] {
        [] => (vec!["text".into()], " (name another with --text-field)"),
        named => (named.to_vec(), ""),
    };
    let named = texts.iter().chain(&settings.id_field).chain(&settings.time_field);
    let named: Vec<_> = named.map(|name| format!("{name:?}")).collect();
    (texts, format!("the column {}{hint}", named.join(" and ")))
}

fn items(table: Table, columns: Columns) -> impl Iterator<Item = Item> {
    let (name, header) = (table.name().to_owned(), table.header.clone());
    table.flat_map(move |row| match row {
        Ok(Row { line, cells }) => {
            let mut found = ItemList::at(&name, line);
            let record = columns.record(&header, &cells.texts, &mut found);
            found.add(Record { row: Some((header.clone(), cells)), ..record });
            found.items
        }
        Err(error) => vec![Item::Skipped(error)],
    })
}

pub fn open(input: Input) -> Result<Source, Error> {
    let (settings, (texts, wanted)) = (input.settings, wanted(input.settings));
    let (table, columns) = Table::new(input.lines(), &wanted, |header| Columns::find(header, &texts, settings))?;
    let header_lines = table.header_lines;
    let mut source = Source::with(items(table, columns));
    source.header_lines = header_lines;
    Ok(source)
}

#[cfg(feature = "office")]
pub fn open_sheets(
    file: &str,
    sheets: Vec<super::table::SheetRows>,
    settings: &InputSettings,
) -> Result<Source, Error> {
    let (texts, wanted) = wanted(settings);
    let (table, columns, notice) =
        Table::of_sheets(file, sheets, &wanted, |header| Columns::find(header, &texts, settings))?;
    Ok(Source::with(notice.map(Item::Notice).into_iter().chain(items(table, columns))))
}
