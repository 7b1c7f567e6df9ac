//! What CSV and XLSX share. A table's rows get their main place in added columns; other input gives a row for each marker.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::sync::Arc;

use serde_json::Value;

use super::area_columns::AreaColumns;
use super::map::{Map, PROPERTIES, opening, spelt};
use crate::record::header::{CellKind, Header, plain_name};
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
/// More distinct places than this in one row are not candidates for its main one.
const MAX_CANDIDATES: usize = 10_000;

pub type Cell = (String, CellKind);

/// A format that holds rows of cells.
pub trait Grid: Send {
    fn header(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
    /// The columns' names, or their tags.
    fn heading(&mut self, cells: Vec<Cell>, out: &mut dyn Write) -> io::Result<()>;
    fn row(&mut self, cells: Vec<Cell>, out: &mut dyn Write) -> io::Result<()>;
    /// See [`Output::in_place_of`](super::Output::in_place_of).
    fn in_place_of(&self, _old: &[u8], new: &[u8]) -> Vec<u8> {
        new.into()
    }
    fn footer(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

enum Layout {
    Undecided,
    Markers,
    Table(Arc<Header>),
}

pub struct Rows {
    grid: Box<dyn Grid>,
    areas: AreaColumns,
    layout: Layout,
    has_marker: bool,
    /// The added cells that each point of a table's row would give, with the point's confidence and order.
    candidates: HashMap<[u64; 2], (f32, usize, Vec<Cell>)>,
}

fn texts(texts: impl IntoIterator<Item = impl Into<String>>) -> Vec<Cell> {
    texts.into_iter().map(|text| (text.into(), CellKind::Text)).collect()
}

fn cell(value: Value) -> Cell {
    let kind = if value.is_number() { CellKind::Number } else { CellKind::Text };
    (spelt(value), kind)
}

impl Rows {
    pub fn new(grid: Box<dyn Grid>, areas: AreaColumns) -> Self {
        Rows { grid, areas, layout: Layout::Undecided, has_marker: false, candidates: HashMap::new() }
    }

    fn marker_header(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.grid.heading(texts(PROPERTIES.map(String::from).into_iter().chain(self.areas.names())), out)
    }

    fn cells(&self, values: impl IntoIterator<Item = Value>, place: Option<&PlaceJson>) -> Vec<Cell> {
        values.into_iter().chain(self.areas.values(place)).map(cell).collect()
    }

    fn table_header(&mut self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        let mut taken: HashSet<_> = header.names.iter().map(|name| plain_name(name)).collect();
        // The row's own "lat" beside our "lon" would pass for a pair.
        if taken.contains("lat") || taken.contains("lon") {
            taken.extend(["lat".into(), "lon".into()]);
        }
        let added = ADDED.map(|(name, ..)| name.to_owned()).into_iter().chain(self.areas.names()).map(|mut name| {
            while !taken.insert(plain_name(&name)) {
                name.insert_str(0, "place_");
            }
            name
        });
        self.grid.heading(texts(header.names.iter().cloned().chain(added)), out)?;
        if header.tags.is_empty() {
            return Ok(());
        }
        self.grid.heading(
            texts(header.tags.iter().cloned().chain(ADDED.map(|(.., tag)| tag.into())).chain(self.areas.tags())),
            out,
        )
    }
}

impl Map for Rows {
    fn header(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.grid.header(out)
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
                self.marker_header(out)?;
            }
            (Layout::Markers, None) => {}
            _ => {
                let cause = "has other columns than the first input, so one table cannot keep both; run each alone";
                return Err(io::Error::other(format!("the input of record {:?} {cause}", record.id)));
            }
        }
        Marker::of_geometry(record).map_or(Ok(()), |marker| self.marker(record, &marker, out))
    }

    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        self.has_marker = true;
        if record.row.is_none() {
            return self.grid.row(self.cells(marker.properties(record), Some(&marker.place)), out);
        }
        let (confidence, known) = (marker.confidence.unwrap_or_default(), self.candidates.get(&marker.place.key()));
        let order = known.map_or(self.candidates.len(), |&(_, order, _)| order);
        if order < MAX_CANDIDATES && known.is_none_or(|&(best, ..)| confidence > best) {
            let mut properties: HashMap<_, _> = PROPERTIES.into_iter().zip(marker.properties(record)).collect();
            let values = ADDED.map(|(_, property, _)| properties.remove(property).unwrap_or_default());
            self.candidates.insert(marker.place.key(), (confidence, order, self.cells(values, Some(&marker.place))));
        }
        Ok(())
    }

    fn end(&mut self, record: &Record, focus: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        if let Some((_, cells)) = &record.row {
            // The focus may have been filtered out.
            let candidates = std::mem::take(&mut self.candidates);
            let surest = || candidates.values().max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
            let main = focus.and_then(|focus| candidates.get(&focus.key())).or_else(surest);
            let kinds = cells.kinds.iter().copied().chain(std::iter::repeat(CellKind::Text));
            let added = main.map_or_else(|| self.cells(ADDED.map(|_| Value::Null), None), |(.., added)| added.clone());
            return self.grid.row(cells.texts.iter().cloned().zip(kinds).chain(added).collect(), out);
        }
        if self.has_marker {
            return Ok(());
        }
        // A message that could not be placed still needs someone to read it.
        let of_record =
            |property| if property == "excerpt" { opening(record).into() } else { record.property(property) };
        self.grid.row(self.cells(PROPERTIES.map(of_record), None), out)
    }

    fn in_place_of(&self, old: &[u8], new: &[u8]) -> Vec<u8> {
        self.grid.in_place_of(old, new)
    }

    fn footer(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if matches!(self.layout, Layout::Undecided) {
            self.marker_header(out)?;
        }
        self.grid.footer(out)
    }
}
