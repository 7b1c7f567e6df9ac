//! The output contract. Fields may be added, and never changed.

use std::io::{self, Write};

use crate::{Place, PointSource};
use serde::{Deserialize, Serialize};

use super::map::{Map, Marker};
use super::{Found, Output, Record};
use crate::read::Receipt;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PlaceJson<'a> {
    pub geonameid: Option<u32>,
    pub name: &'a str,
    pub lat: f64,
    pub lon: f64,
    pub feature_code: &'a str,
    pub country: Option<&'a str>,
    pub admin1: Option<&'a str>,
    pub admin2: Option<&'a str>,
    pub population: u64,
    pub radius_km: f32,
    pub point_source: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<&'a str>,
}

impl PlaceJson<'_> {
    /// Its point, in a form that can be hashed.
    pub fn key(&self) -> [u64; 2] {
        [self.lat, self.lon].map(f64::to_bits)
    }

    /// A point that is no gazetteer's.
    pub fn bare(lat: f64, lon: f64, radius_km: f32) -> Self {
        let (geonameid, name, feature_code, country, admin1, admin2, population, code) = Default::default();
        let point_source = "own";
        PlaceJson {
            geonameid,
            name,
            lat,
            lon,
            feature_code,
            country,
            admin1,
            admin2,
            population,
            radius_km,
            point_source,
            code,
        }
    }
}

impl<'a> From<Place<'a>> for PlaceJson<'a> {
    fn from(place: Place<'a>) -> Self {
        PlaceJson {
            geonameid: place.geonameid,
            name: place.name,
            lat: place.point.lat(),
            lon: place.point.lon(),
            feature_code: place.feature_code,
            country: place.country,
            admin1: place.admin1,
            admin2: place.admin2,
            population: place.population,
            radius_km: place.radius_km,
            point_source: match place.point_source {
                PointSource::Own => "own",
                PointSource::Parent => "parent",
                _ => "approximate",
            },
            code: place.code,
        }
    }
}

pub fn rounded(value: f32) -> f32 {
    (value * 1000.0).round() / 1000.0
}

#[derive(Default)]
pub struct JsonLines {
    separator: &'static str,
    /// A mention is a hundred small writes, which are quicker here than through `dyn Write`.
    buffer: Vec<u8>,
}

fn write_after(prefix: &str, value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(prefix.as_bytes())?;
    Ok(serde_json::to_writer(out, value)?)
}

/// Everything before the first mention.
fn write_record(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    write_after(r#"{"id":"#, &record.id, out)?;
    let carried = [
        (r#","time":"#, &record.time),
        (r#","link":"#, &record.link),
        (r#","status":"#, &record.alert.status),
        (r#","msg_type":"#, &record.alert.msg_type),
        (r#","expires":"#, &record.alert.expires),
    ];
    for (key, value) in carried.into_iter().filter(|(_, value)| value.is_some()) {
        write_after(key, value, out)?;
    }
    if let Some(Receipt { number, at, received, .. }) = &record.receipt {
        write_after(r#","number":"#, number, out)?;
        write_after(r#","at":"#, at, out)?;
        write_after(r#","received":"#, received, out)?;
        write_after(r#","caveat":"#, &record.caveat(), out)?;
    }
    if !record.alert.references.is_empty() {
        write_after(r#","references":"#, &record.alert.references, out)?;
    }
    if let Some(geometry) = &record.geometry {
        write_after(r#","geometry":"#, geometry, out)?;
    }
    write_after(r#","text":"#, &record.text, out)?;
    out.write_all(br#","mentions":["#)
}

/// As much of the contract as a decoded frame can fill.
#[derive(Default)]
pub struct DecodedLines {
    separator: &'static str,
}

impl Map for DecodedLines {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        self.separator = "";
        write_record(record, out)
    }

    fn marker(&mut self, _: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        write!(out, r#"{}{{"kind":"{}""#, std::mem::replace(&mut self.separator, ","), marker.kind)?;
        write_after(r#","usage":"#, &marker.usage, out)?;
        write_after(r#","confidence":"#, &marker.confidence, out)?;
        write_after(r#","place":"#, &marker.place, out)?;
        out.write_all(b"}")
    }

    fn end(&mut self, _: &Record, _: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(b"]}\n")
    }
}

impl Output for JsonLines {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        self.separator = "";
        write_record(record, out)
    }

    fn mention(&mut self, _: &Record, mention: &Found, out: &mut dyn Write) -> io::Result<()> {
        self.buffer.clear();
        self.buffer.extend(std::mem::replace(&mut self.separator, ",").as_bytes());
        serde_json::to_writer(&mut self.buffer, mention)?;
        out.write_all(&self.buffer)
    }

    fn end(&mut self, _: &Record, focus: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        write_after(r#"],"focus":"#, &focus, out)?;
        out.write_all(b"}\n")
    }
}
