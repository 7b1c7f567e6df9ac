//! The features of GeoJSON, KML and GPX: a position and named properties go in, and a place goes to the collector.
//!
//! A property's name is read as a table's heading is.

use std::collections::HashMap;

use super::collector::Collector;
use super::columns::Columns;
use super::fault::ListFault;
use crate::gazetteer::OwnPlace;
use crate::geo::Point;
use crate::read::Error;
use crate::read::degrees::{Axis, degrees, point};
use crate::record::header::Header;

/// A file's features mostly have the same few sets of properties.
const MAX_KNOWN_SETS: usize = 64;
/// As many as a table may have columns.
const MAX_PROPERTIES: usize = 16_384;

#[derive(Default)]
pub struct Properties {
    names: Vec<String>,
    values: Vec<String>,
}

impl Properties {
    /// Of two with one name, the first that has a value counts.
    pub fn add(&mut self, name: &str, value: &str) {
        if self.names.len() == MAX_PROPERTIES {
            return;
        }
        match self.names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(at) if self.values[at].is_empty() => self.values[at] = value.trim().into(),
            Some(_) => {}
            None => {
                self.names.push(name.into());
                self.values.push(value.trim().into());
            }
        }
    }
}

/// From degrees as the file spells them.
pub fn position(lat: &str, lon: &str) -> Result<Point, ListFault> {
    Ok(point(degrees(lat, Axis::Latitude)?, degrees(lon, Axis::Longitude)?)?)
}

pub struct Features<'c, 'a> {
    pub collector: &'c mut Collector<'a>,
    /// What each set of names means, since working that out is slow.
    known: HashMap<Vec<String>, Option<Columns>>,
}

impl<'c, 'a> Features<'c, 'a> {
    pub fn new(collector: &'c mut Collector<'a>) -> Self {
        Features { collector, known: HashMap::new() }
    }

    /// The error ends the list.
    pub fn add(&mut self, line: u64, position: Result<Point, ListFault>, properties: Properties) -> Result<(), Error> {
        let place = position.and_then(|point| self.place(line, point, properties));
        self.collector.add(line, place)
    }

    fn place(&mut self, line: u64, point: Point, properties: Properties) -> Result<OwnPlace, ListFault> {
        let Properties { names, values } = properties;
        if !self.known.contains_key(&names) {
            if self.known.len() == MAX_KNOWN_SETS {
                self.known.clear();
            }
            self.known.insert(names.clone(), Columns::of(&Header { names: names.clone(), tags: Vec::new() })?);
        }
        let columns = self.known[&names].as_ref().ok_or(ListFault::NoName)?;
        columns.place(columns.name(&values)?, point, &values, |fault| self.collector.report(line, fault))
    }
}
