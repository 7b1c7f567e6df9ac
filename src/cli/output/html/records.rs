//! Records as the page takes them, a line of JSON each. The format is private to the page.

use std::io::{self, Write};

use serde::Serialize;
use toposift::{Engine, Mention, NameMatch, Place, PointSource, Summary, Usage};

use super::towns::Towns;
use crate::cli::output::{Detail, Output, Record};

#[derive(Serialize)]
struct PagePlace {
    name: String,
    lat: f64,
    lon: f64,
    km: f32,
    /// Its divisions and country, as one line.
    within: String,
    is_wide: bool,
}

/// Whether its point only stands for somewhere larger, so that nothing need be there.
fn is_wide(place: &Place) -> bool {
    const WIDE_KM: f32 = 40.0;
    let is_division = ["ADM1", "ADM2", "PCL"].iter().any(|code| place.feature_code.starts_with(code));
    let is_named_area = !place.name.is_empty() && !place.feature_code.starts_with("PPL");
    is_division || place.point_source == PointSource::Parent || is_named_area && place.radius_km >= WIDE_KM
}

impl From<Place<'_>> for PagePlace {
    fn from(place: Place) -> Self {
        let areas = [place.admin1.filter(|&admin1| admin1 != place.name), place.country];
        PagePlace {
            name: place.name.into(),
            lat: place.point.lat(),
            lon: place.point.lon(),
            km: place.radius_km,
            within: areas.into_iter().flatten().collect::<Vec<_>>().join(", "),
            is_wide: is_wide(&place),
        }
    }
}

#[derive(Serialize)]
struct PageMention {
    kind: &'static str,
    /// In Unicode scalar values.
    start: usize,
    end: usize,
    confidence: f32,
    is_drawn: bool,
    /// Why to read its place with care.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    place: Option<PagePlace>,
}

fn note(mention: &Mention) -> Option<&'static str> {
    match mention.name_match() {
        _ if mention.usage() != Usage::Literal => Some("only associated with the place"),
        _ if mention.place()?.point_source == PointSource::Parent => Some("the point is that of the area around it"),
        Some(NameMatch::Fuzzy) => Some("spelt differently"),
        Some(NameMatch::Partial) => Some("only part of the name is known"),
        _ => None,
    }
}

pub struct PageRecords<'e> {
    detail: Detail,
    towns: Towns<'e>,
    separator: &'static str,
}

impl<'e> PageRecords<'e> {
    pub fn new(engine: &'e Engine, detail: Detail) -> Self {
        PageRecords { detail, towns: Towns::new(engine), separator: "" }
    }
}

fn field(name: &str, value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "\"{name}\":")?;
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b",")
}

impl Output for PageRecords<'_> {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        self.separator = "";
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
        if !alert.references.is_empty() {
            field("references", &alert.references, out)?;
        }
        if let Some(geometry) = &record.geometry {
            self.towns.gather(geometry.extent().0, false);
            field("geometry", geometry, out)?;
        }
        out.write_all(br#""mentions":["#)
    }

    fn mention(&mut self, _: &Record, mention: &Mention, out: &mut dyn Write) -> io::Result<()> {
        let is_drawn = self.detail.draws(mention);
        if let Some(place) = mention.place().filter(|_| is_drawn) {
            self.towns.gather(place.point, is_wide(&place));
        }
        let json = PageMention {
            kind: mention.kind().as_str(),
            start: mention.char_range().start,
            end: mention.char_range().end,
            confidence: (mention.confidence() * 100.0).round() / 100.0,
            is_drawn,
            note: note(mention),
            place: mention.place().map(PagePlace::from),
        };
        out.write_all(std::mem::replace(&mut self.separator, ",").as_bytes())?;
        Ok(serde_json::to_writer(out, &json)?)
    }

    fn end(&mut self, _: &Record, _: &Summary, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(br#"],"towns":"#)?;
        serde_json::to_writer(&mut *out, &self.towns.take())?;
        out.write_all(b"}\n")
    }
}
