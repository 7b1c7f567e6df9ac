//! GeoJSON (RFC 7946), a feature a line.

use std::io::{self, Write};

use serde::Serializer;
use serde_json::Value;

use super::area_columns::AreaColumns;
use super::map::{Map, PROPERTIES};
use crate::record::geometry::{Coordinates, Shape};
use crate::record::marker::Marker;
use crate::record::{PlaceJson, Record};

pub struct GeoJson {
    separator: &'static str,
    areas: AreaColumns,
    names: Vec<String>,
}

impl GeoJson {
    pub fn new(areas: AreaColumns) -> GeoJson {
        GeoJson { separator: "", names: PROPERTIES.map(String::from).into_iter().chain(areas.names()).collect(), areas }
    }

    fn properties(&self, record: &Record, marker: &Marker) -> Vec<Value> {
        marker.properties(record).into_iter().chain(self.areas.values(Some(&marker.place))).collect()
    }

    fn feature(
        &mut self,
        properties: &[Value],
        out: &mut dyn Write,
        geometry: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        write!(out, "{}\n{{\"type\":\"Feature\",\"geometry\":", std::mem::replace(&mut self.separator, ","))?;
        geometry(out)?;
        out.write_all(br#","properties":"#)?;
        serde_json::Serializer::new(&mut *out).collect_map(self.names.iter().zip(properties))?;
        out.write_all(b"}")
    }
}

/// Shapes of one type, as one geometry.
pub fn write_shapes(shapes: &[&Shape], out: &mut dyn Write) -> io::Result<()> {
    if let [only] = shapes {
        return Ok(serde_json::to_writer(out, only)?);
    }
    write!(out, r#"{{"type":"Multi{}","coordinates":"#, shapes[0].geojson_type())?;
    serde_json::Serializer::new(&mut *out).collect_seq(shapes.iter().map(|shape| Coordinates(shape)))?;
    out.write_all(b"}")
}

impl Map for GeoJson {
    fn header(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(br#"{"type":"FeatureCollection","features":["#)
    }

    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        let properties = self.properties(record, marker);
        let Some(geometry) = record.geometry.as_ref().filter(|_| marker.kind == Marker::GEOMETRY) else {
            let PlaceJson { lat, lon, .. } = marker.place;
            self.feature(&properties, out, |out| write!(out, r#"{{"type":"Point","coordinates":[{lon:?},{lat:?}]}}"#))?;
            let lines = marker.lines();
            if lines.is_empty() {
                return Ok(());
            }
            let properties = self.properties(record, &Marker { kind: Marker::LINE, ..marker.clone() });
            return self.feature(&properties, out, |out| write_shapes(&Vec::from_iter(&lines), out));
        };
        // QGIS does not draw a GeometryCollection, so each type gets a feature, and each circle one for its radius.
        let mut shapes: Vec<_> = geometry.shapes().iter().collect();
        let sort = |shape: &Shape| (matches!(shape, Shape::Circle(..)), shape.geojson_type());
        shapes.sort_by_key(|shape| sort(shape));
        shapes
            .chunk_by(|a, b| sort(a) == sort(b) && !matches!(a, Shape::Circle(..)))
            .try_for_each(|alike| self.feature(&properties, out, |out| write_shapes(alike, out)))
    }

    fn in_place_of(&self, old: &[u8], new: &[u8]) -> Vec<u8> {
        new.strip_prefix(b",").filter(|_| !old.starts_with(b",")).unwrap_or(new).into()
    }

    fn closing(&self) -> &'static str {
        "\n]}\n"
    }
}
