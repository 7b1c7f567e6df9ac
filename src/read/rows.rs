//! Records from the rows of a table.

use anyhow::{Context, Result};

use super::{Alert, InputArguments, LAT_FIELDS, LINK_FIELDS, LON_FIELDS, MSG_TYPE_FIELDS, Record, TIME_FIELDS, time};
use crate::read::lines::Lines;
use crate::read::table::{Header, Row, Table};
use crate::record::geometry::{Geometry, or_warn};

struct Columns {
    text: Vec<usize>,
    id: Option<usize>,
    time: Option<usize>,
    link: Option<usize>,
    lat_lon: Option<(usize, usize)>,
    /// The status, message type and expiry.
    alert: [Option<usize>; 3],
}

impl Columns {
    /// `None` unless the header has every column that the user named.
    fn find(header: &Header, texts: &[String], arguments: &InputArguments) -> Option<Columns> {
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
            id: named_or(&arguments.id_field, header.any_column(&["id", "_uuid", "#meta+id"]))?,
            time: named_or(&arguments.time_field, header.column("#date").or_else(|| header.any_column(TIME_FIELDS)))?,
            link: or_tag(LINK_FIELDS, "#meta+url"),
            lat_lon: lat.zip(lon),
            alert: [or_tag(&["status"], "#status"), header.any_column(MSG_TYPE_FIELDS), header.column("expires")],
        })
    }

    fn record(&self, cells: &[String], position: &str) -> Record {
        let is_filled = |cell: &&str| !(cell.is_empty() || cell.trim_start_matches('#').eq_ignore_ascii_case("n/a"));
        let cell = |column: usize| Some(cells[column].as_str()).filter(is_filled);
        let point = self.lat_lon.and_then(|(lat, lon)| cell(lat).zip(cell(lon)));
        let [status, msg_type, expires] = self.alert.map(|column| column.and_then(cell));
        Record {
            id: self.id.and_then(cell).unwrap_or(position).into(),
            // The comma makes a district and its country read as a name and its qualifier.
            text: self.text.iter().filter_map(|&column| cell(column)).collect::<Vec<_>>().join(", "),
            time: self.time.and_then(cell).map(time::normalised),
            link: self.link.and_then(cell).map(str::to_owned),
            alert: Alert::from_fields(status, msg_type, expires),
            geometry: point.and_then(|(lat, lon)| or_warn(Geometry::from_cells(lat, lon), position)),
            ..Record::default()
        }
    }
}

/// With the line on which the header ends.
pub fn records(
    lines: Lines,
    arguments: &InputArguments,
) -> Result<(impl Iterator<Item = Result<Record>> + use<>, u64)> {
    let (texts, hint) = match &arguments.text_field[..] {
        [] => (vec!["text".into()], " (name another with --text-field)"),
        named => (named.to_vec(), ""),
    };
    let named = texts.iter().chain(&arguments.id_field).chain(&arguments.time_field);
    let named: Vec<_> = named.map(|name| format!("{name:?}")).collect();
    let wanted = format!("the column {}{hint}", named.join(" and "));
    let table = Table::new(lines, &wanted, |header| Columns::find(header, &texts, arguments).is_some())?;
    let columns = Columns::find(&table.header, &texts, arguments).context(wanted)?;
    let (name, header, header_lines) = (table.name().to_owned(), table.header.clone(), table.header_lines);
    let records = table.map(move |row| {
        let Row { line, cells } = row?;
        let position = format!("{name}:{line}");
        let record = columns.record(&cells, &position);
        Record { row: Some((header.clone(), cells)), ..record }.checked().context(position)
    });
    Ok((records, header_lines))
}
