//! Records as the page takes them, a line of JSON each. The format is private to the page.

use std::io::{self, Write};

use serde::Serialize;

use super::towns::Towns;
use crate::engine::Engine;
use crate::geo::Point;
use crate::record::geometry::Shape;
use crate::record::{Detail, Found, PlaceJson, Record};
use crate::write::Output;

pub const OPENSTREETMAP: &str = "© OpenStreetMap contributors (ODbL)";

#[derive(Serialize)]
struct PagePlace {
    name: String,
    lat: f64,
    lon: f64,
    km: f32,
    /// Its divisions and country, as one line.
    within: String,
    /// The names and codes of its areas, the narrowest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    areas: Vec<[String; 2]>,
    is_wide: bool,
    /// A street's course.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lines: Vec<Shape>,
}

/// Whether its point only stands for somewhere larger, so that nothing need be there.
fn is_wide(place: &PlaceJson) -> bool {
    const WIDE_KM: f32 = 40.0;
    let is_division = ["ADM", "PCL"].iter().any(|code| place.feature_code.starts_with(code));
    let is_named_area = !place.name.is_empty() && !place.feature_code.starts_with("PPL") && place.line.is_none();
    is_division || place.point_source == "parent" || is_named_area && place.radius_km >= WIDE_KM
}

impl PagePlace {
    fn new(place: PlaceJson, engine: &Engine) -> Self {
        let country = place.country.map(|code| engine.gazetteer.country_name(code).unwrap_or(code));
        let within = [place.admin1, country].into_iter().flatten().filter(|&name| name != place.name);
        let areas = place.areas.iter().flat_map(|areas| areas.iter()).filter(|area| area.level > 0);
        let mut areas: Vec<_> = areas.map(|area| [area.name, area.code].map(String::from)).collect();
        areas.reverse();
        PagePlace {
            name: place.full_name().into(),
            lat: place.lat,
            lon: place.lon,
            km: place.radius_km,
            within: within.collect::<Vec<_>>().join(", "),
            areas,
            is_wide: is_wide(&place),
            lines: place.line.iter().flat_map(|line| line.parts()).map(Shape::Line).collect(),
        }
    }
}

#[derive(Serialize)]
struct PageMention<'a> {
    kind: &'a str,
    /// In Unicode scalar values.
    start: usize,
    end: usize,
    confidence: f32,
    local_confidence: Option<f32>,
    is_drawn: bool,
    /// Why to read its place with care.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    place: Option<PagePlace>,
    /// If a person has set it: the places that the machine had given the same words.
    #[serde(skip_serializing_if = "Option::is_none")]
    machine: Option<Vec<PagePlace>>,
}

fn note(mention: &Found) -> Option<&'static str> {
    match mention.r#match {
        _ if !mention.is_literal() => Some("only associated with the place"),
        _ if mention.place?.point_source == "parent" => Some("the point is that of the area around it"),
        _ if mention.kind == "address" && mention.place?.point_source == "approximate" => {
            Some("the map lacks this number")
        }
        Some("fuzzy") => Some("spelt differently"),
        Some("partial") => Some("only part of the name is known"),
        _ => None,
    }
}

pub struct PageRecords<'e> {
    engine: &'e Engine,
    detail: Detail,
    towns: Option<Towns<'e>>,
    separator: &'static str,
    /// Whether the record owes OpenStreetMap its credit. A station's store may have places from a pack that is gone.
    shows_openstreetmap: bool,
}

impl<'e> PageRecords<'e> {
    pub fn new(engine: &'e Engine, detail: Detail) -> Self {
        PageRecords { detail, towns: Some(Towns::new(engine)), ..PageRecords::without_towns(engine) }
    }

    /// For a page that asks a station for the towns in its view.
    pub fn without_towns(engine: &'e Engine) -> Self {
        PageRecords { engine, detail: Detail::default(), towns: None, separator: "", shows_openstreetmap: false }
    }
}

fn field(name: &str, value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "\"{name}\":")?;
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b",")
}

impl Output for PageRecords<'_> {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        (self.separator, self.shows_openstreetmap) = ("", false);
        out.write_all(b"{")?;
        let alert = &record.alert;
        let texts = [
            ("id", Some(&record.id[..])),
            ("text", Some(&record.text)),
            ("time", record.time.as_deref()),
            ("link", record.link.as_deref()),
            ("caveat", record.caveat()),
            ("status", alert.status.as_deref()),
            ("msg_type", alert.msg_type.as_deref()),
            ("expires", alert.expires.as_deref()),
        ];
        texts.iter().filter(|(_, text)| text.is_some()).try_for_each(|(name, text)| field(name, text, out))?;
        alert
            .particulars()
            .iter()
            .filter(|(_, text)| text.is_some())
            .try_for_each(|(name, text)| field(name, text, out))?;
        if let Some(receipt) = &record.receipt {
            field("stored", receipt, out)?;
        }
        if !alert.references.is_empty() {
            field("references", &alert.references, out)?;
        }
        if let Some(geometry) = &record.geometry {
            self.towns.iter_mut().for_each(|towns| towns.gather(geometry.extent().0, false));
            field("geometry", geometry, out)?;
        }
        out.write_all(br#""mentions":["#)
    }

    fn mention(&mut self, _: &Record, mention: &Found, out: &mut dyn Write) -> io::Result<()> {
        let is_drawn = self.detail.draws(mention);
        self.shows_openstreetmap |=
            mention.place.is_some_and(|place| place.osm_id.is_some() || place.house_number.is_some());
        if let Some(place) = mention.place.filter(|_| is_drawn)
            && let Ok(point) = Point::new(place.lat, place.lon)
        {
            self.towns.iter_mut().for_each(|towns| towns.gather(point, is_wide(&place)));
        }
        let in_hundredths = |probability: f32| (probability * 100.0).round() / 100.0;
        let json = PageMention {
            kind: mention.kind,
            start: mention.char_start,
            end: mention.char_end,
            confidence: in_hundredths(mention.confidence),
            local_confidence: mention.local_confidence.map(in_hundredths),
            is_drawn,
            note: note(mention),
            place: mention.place.map(|place| PagePlace::new(place, self.engine)),
            machine: mention.machine.as_ref().map(|replaced| {
                replaced.iter().filter_map(|old| Some(PagePlace::new(old.place?, self.engine))).collect()
            }),
        };
        out.write_all(std::mem::replace(&mut self.separator, ",").as_bytes())?;
        Ok(serde_json::to_writer(out, &json)?)
    }

    fn end(&mut self, _: &Record, _: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(b"],")?;
        if self.shows_openstreetmap {
            field("credit", &OPENSTREETMAP, out)?;
        }
        out.write_all(br#""towns":"#)?;
        serde_json::to_writer(&mut *out, &self.towns.as_mut().map(Towns::take).unwrap_or_default())?;
        out.write_all(b"}\n")
    }
}
