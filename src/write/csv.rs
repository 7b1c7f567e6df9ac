//! CSV. A table's rows get their main place in added columns; any other input gives a row for each marker.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::sync::Arc;

use super::map::{Map, PROPERTIES, opening, spelt};
use crate::record::header::{Header, plain_name};
use crate::record::marker::Marker;
use crate::record::{PlaceJson, Record};

/// The columns that a table gains: the name, the property that fills it, and its HXL tag.
const ADDED: [(&str, &str, &str); 14] = [
    ("place_name", "label", "#loc+name+toposift"),
    ("lat", "lat", "#geo+lat+toposift"),
    ("lon", "lon", "#geo+lon+toposift"),
    ("radius_km", "radius_km", ""),
    ("point_source", "point_source", ""),
    ("confidence", "confidence", ""),
    ("geonameid", "geonameid", ""),
    ("feature_code", "feature_code", ""),
    ("country", "country", ""),
    ("admin1", "admin1", ""),
    ("admin2", "admin2", ""),
    ("code", "code", ""),
    ("local_confidence", "local_confidence", ""),
    ("osm_id", "osm_id", ""),
];

enum Layout {
    Undecided,
    Markers,
    Table(Arc<Header>),
}

pub struct Csv {
    delimiter: u8,
    has_bom: bool,
    layout: Layout,
    has_marker: bool,
    /// The added cells that each point of a table's row would give, with the point's confidence and order.
    candidates: HashMap<[u64; 2], (f32, usize, Vec<String>)>,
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
    /// More distinct places than this in one row are not candidates for its main one.
    const MAX_CANDIDATES: usize = 10_000;

    pub fn new(delimiter: u8, has_bom: bool) -> Csv {
        Csv { delimiter, has_bom, layout: Layout::Undecided, has_marker: false, candidates: HashMap::new() }
    }

    /// Quotes for every separator, as a spreadsheet may split at another than ours.
    fn row(&self, cells: impl IntoIterator<Item = impl AsRef<str>>, out: &mut dyn Write) -> io::Result<()> {
        for (index, cell) in cells.into_iter().enumerate() {
            out.write_all(&[self.delimiter][..index.min(1)])?;
            match without_formula(cell.as_ref()) {
                cell if cell.contains([',', ';', '\t', '|', '"', '\r', '\n']) => {
                    write!(out, "\"{}\"", cell.replace('"', "\"\""))?;
                }
                cell => out.write_all(cell.as_bytes())?,
            }
        }
        out.write_all(b"\n")
    }

    fn table_header(&self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        let mut taken: HashSet<_> = header.names.iter().map(|name| plain_name(name)).collect();
        // The row's own "lat" beside our "lon" would pass for a pair.
        if taken.contains("lat") || taken.contains("lon") {
            taken.extend(["lat".into(), "lon".into()]);
        }
        let added = ADDED.map(|(name, ..)| {
            let mut name = name.to_owned();
            while !taken.insert(plain_name(&name)) {
                name.insert_str(0, "place_");
            }
            name
        });
        self.row(header.names.iter().chain(&added), out)?;
        if header.tags.is_empty() {
            return Ok(());
        }
        self.row(header.tags.iter().map(String::as_str).chain(ADDED.map(|(.., tag)| tag)), out)
    }
}

impl Map for Csv {
    fn header(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(if self.has_bom { "\u{feff}".as_bytes() } else { b"" })
    }

    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        self.has_marker = false;
        match (&self.layout, &record.row) {
            (Layout::Undecided, Some((header, _))) => {
                self.layout = Layout::Table(header.clone());
                return self.table_header(header, out);
            }
            (Layout::Table(first), Some((header, _))) if Arc::ptr_eq(first, header) || first.names == header.names => {
                return Ok(());
            }
            (Layout::Undecided, None) => {
                self.layout = Layout::Markers;
                self.row(PROPERTIES, out)?;
            }
            (Layout::Markers, None) => {}
            _ => {
                let cause = "has other columns than the first input, so one CSV file cannot keep both; run each alone";
                return Err(io::Error::other(format!("the input of record {:?} {cause}", record.id)));
            }
        }
        Marker::of_geometry(record).map_or(Ok(()), |marker| self.marker(record, &marker, out))
    }

    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        self.has_marker = true;
        if record.row.is_none() {
            return self.row(marker.properties(record).map(spelt), out);
        }
        let (confidence, known) = (marker.confidence.unwrap_or_default(), self.candidates.get(&marker.place.key()));
        let order = known.map_or(self.candidates.len(), |&(_, order, _)| order);
        if order < Csv::MAX_CANDIDATES && known.is_none_or(|&(best, ..)| confidence > best) {
            let mut properties: HashMap<_, _> = PROPERTIES.into_iter().zip(marker.properties(record)).collect();
            let cells = ADDED.map(|(_, property, _)| spelt(properties.remove(property).unwrap_or_default()));
            self.candidates.insert(marker.place.key(), (confidence, order, cells.into()));
        }
        Ok(())
    }

    fn end(&mut self, record: &Record, focus: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        if let Some((_, cells)) = &record.row {
            // The focus may have been filtered out.
            let candidates = std::mem::take(&mut self.candidates);
            let surest = || candidates.values().max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
            let main = focus.and_then(|focus| candidates.get(&focus.key())).or_else(surest);
            let none = [const { String::new() }; ADDED.len()];
            return self.row(cells.iter().chain(main.map_or(&none[..], |(.., added)| added)), out);
        }
        if self.has_marker {
            return Ok(());
        }
        // A message that could not be placed still needs someone to read it.
        let excerpt = opening(record);
        let cell = |property| match property {
            "id" => Some(&record.id),
            "time" => record.time.as_ref(),
            "link" => record.link.as_ref(),
            "status" => record.alert.status.as_ref(),
            "msg_type" => record.alert.msg_type.as_ref(),
            "excerpt" => Some(&excerpt),
            _ => None,
        };
        self.row(PROPERTIES.map(|property| cell(property).map_or("", String::as_str)), out)
    }

    fn footer(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if matches!(self.layout, Layout::Undecided) { self.row(PROPERTIES, out) } else { Ok(()) }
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
