//! The output contract. Fields may be added, and never changed.

use std::io::{self, Write};

use serde::Serialize;
use toposift::{Mention, NameMatch, Place, PointSource, Summary};

use super::map::{Map, Marker};
use super::{Detail, Output, Record};

#[derive(Clone, Copy, Serialize)]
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
    pub point_source: &'static str,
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

#[derive(Serialize)]
struct Alternative<'a> {
    probability: f32,
    place: PlaceJson<'a>,
}

#[derive(Serialize)]
struct Weight {
    reason: &'static str,
    weight: f32,
}

#[derive(Serialize)]
struct MentionJson<'a> {
    kind: &'static str,
    text: &'a str,
    start: usize,
    end: usize,
    char_start: usize,
    char_end: usize,
    usage: &'static str,
    r#type: &'static str,
    confidence: f32,
    r#match: Option<&'static str>,
    place: Option<PlaceJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alternatives: Option<Vec<Alternative<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<Weight>>,
}

pub fn rounded(value: f32) -> f32 {
    (value * 1000.0).round() / 1000.0
}

pub struct JsonLines {
    detail: Detail,
    separator: &'static str,
}

impl JsonLines {
    pub fn new(detail: Detail) -> JsonLines {
        JsonLines { detail, separator: "" }
    }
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

    fn mention(&mut self, _: &Record, mention: &Mention, out: &mut dyn Write) -> io::Result<()> {
        let alternatives = mention.alternatives().take(self.detail.alternatives);
        let alternatives =
            alternatives.map(|(place, share)| Alternative { probability: rounded(share), place: place.into() });
        let weight =
            |(reason, weight): (toposift::Reason, f32)| Weight { reason: reason.as_str(), weight: rounded(weight) };
        let json = MentionJson {
            kind: mention.kind().as_str(),
            text: mention.text(),
            start: mention.range().start,
            end: mention.range().end,
            char_start: mention.char_range().start,
            char_end: mention.char_range().end,
            usage: mention.usage().as_str(),
            r#type: mention.toponym_type().as_str(),
            confidence: rounded(mention.confidence()),
            r#match: mention.name_match().map(NameMatch::as_str),
            place: mention.place().map(PlaceJson::from),
            alternatives: (self.detail.alternatives > 0).then(|| alternatives.collect()),
            explanation: self.detail.explain.then(|| mention.reasons().map(weight).collect()),
        };
        write_after(std::mem::replace(&mut self.separator, ","), &json, out)
    }

    fn end(&mut self, _: &Record, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        write_after(r#"],"focus":"#, &summary.focus.map(PlaceJson::from), out)?;
        out.write_all(b"}\n")
    }
}
