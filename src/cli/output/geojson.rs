//! GeoJSON (RFC 7946), a feature a line.

use std::io::{self, Write};

use serde::Serializer;

use super::Record;
use super::map::{Map, Marker, PROPERTIES};

#[derive(Default)]
pub struct GeoJson {
    separator: &'static str,
}

impl Map for GeoJson {
    fn header(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(br#"{"type":"FeatureCollection","features":["#)
    }

    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}\n{{\"type\":\"Feature\",\"geometry\":", std::mem::replace(&mut self.separator, ","))?;
        match record.geometry.as_ref().filter(|_| marker.kind == Marker::GEOMETRY) {
            Some(geometry) => serde_json::to_writer(&mut *out, geometry)?,
            None => write!(out, r#"{{"type":"Point","coordinates":[{:?},{:?}]}}"#, marker.place.lon, marker.place.lat)?,
        }
        out.write_all(br#","properties":"#)?;
        serde_json::Serializer::new(&mut *out).collect_map(PROPERTIES.iter().zip(marker.properties(record)))?;
        out.write_all(b"}")
    }

    fn closing(&self) -> &'static str {
        "\n]}\n"
    }
}
