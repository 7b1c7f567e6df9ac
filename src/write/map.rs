//! What the map formats share: a mention or a decoded frame goes in, and a marker with its label and properties comes out.

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::Range;

use serde_json::Value;

use super::Output;
use crate::record::frame::Frame;
use crate::record::marker::Marker;
use crate::record::parsed::widened;
use crate::record::words::printable;
use crate::record::{BY_A_PERSON, Detail, Found, PlaceJson, Record};

/// How much of the text is shown on each side of a mention.
const EXCERPT_BYTES: usize = 200;
/// And of an alert's instruction, which each of its markers repeats.
const PARTICULAR_BYTES: usize = 2000;

/// What the map formats say of a marker.
impl Marker<'_> {
    fn words<'r>(&self, record: &'r Record) -> Option<&'r str> {
        record.text.get(self.range.clone()?)
    }

    /// What a map writes beside it: "[Exercise] Chico".
    pub fn label(&self, record: &Record) -> String {
        let full_name = self.place.full_name();
        let name = match self.words(record) {
            _ if !full_name.is_empty() => &full_name,
            Some(words) => words,
            None if self.kind == Marker::GEOMETRY => {
                let weather_event = record.alert.event.as_deref().filter(|_| !record.has_own_id);
                let sender = || record.envelope.0.get("object").or(record.envelope.0.get("from")).map(String::as_str);
                weather_event.or(record.text.trim_start().lines().next()).or_else(sender).unwrap_or(&record.id)
            }
            None => &record.id,
        };
        let caveat = record.alert.caveat_now().map(|caveat| format!("[{caveat}] ")).unwrap_or_default();
        caveat + &excerpt(name, 0..0, 80)
    }

    pub fn excerpt(&self, record: &Record) -> String {
        match self.range.clone() {
            Some(range) => excerpt(&record.text, range, EXCERPT_BYTES),
            None => opening(record),
        }
    }

    /// Its excerpt, with what its alert says of the hazard before it and of what to do after it.
    pub fn description(&self, record: &Record) -> String {
        let alert = &record.alert;
        let hazard = [&alert.event, &alert.severity, &alert.urgency].into_iter().flatten();
        let hazard = hazard.map(|word| excerpt(word, 0..0, EXCERPT_BYTES)).collect::<Vec<_>>().join(", ");
        let instruction = alert.instruction.iter().map(|text| excerpt(text, 0..0, PARTICULAR_BYTES));
        let setter = self.set_by.map(|_| "placed by a person".into());
        let parts =
            [hazard, self.excerpt(record)].into_iter().chain(instruction).chain(setter).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join(" | ")
    }

    /// Flat, as a GIS wants them, and in the order of [`PROPERTIES`].
    pub fn properties(&self, record: &Record) -> [Value; PROPERTIES.len()] {
        let place = &self.place;
        let text = |text: &str| Some(text).filter(|text| !text.is_empty()).into();
        PROPERTIES.map(|name| match name {
            "label" => self.label(record).into(),
            "kind" => self.kind.into(),
            "mention" => self.words(record).map(printable).into(),
            "usage" => self.usage.into(),
            "confidence" => self.confidence.map(widened).into(),
            "lat" => place.lat.into(),
            "lon" => place.lon.into(),
            "radius_km" => widened(place.radius_km).into(),
            "point_source" => place.point_source.into(),
            "name" => text(place.name),
            "geonameid" => place.geonameid.into(),
            "feature_code" => text(place.feature_code),
            "country" => place.country.into(),
            "admin1" => place.admin1.into(),
            "admin2" => place.admin2.into(),
            "code" => place.code.into(),
            "excerpt" => text(&self.excerpt(record)),
            "local_confidence" => self.local_confidence.map(widened).into(),
            "osm_id" => place.osm_id.map(|id| id.to_string()).into(),
            "set_by" => self.set_by.into(),
            _ => record.property(name),
        })
    }
}

impl Record {
    /// One of the [`PROPERTIES`]. It is null for those that are a marker's.
    pub fn property(&self, name: &str) -> Value {
        let (alert, receipt) = (&self.alert, self.receipt.as_ref());
        match name {
            "id" => self.id.as_str().into(),
            "time" => self.time.as_deref().into(),
            "link" => self.link.as_deref().into(),
            "status" => alert.status.as_deref().into(),
            "msg_type" => alert.msg_type.as_deref().into(),
            "caveat" => alert.caveat_now().into(),
            "set_by" => receipt.filter(|receipt| receipt.is_corrected).map(|_| BY_A_PERSON).into(),
            "checked" => receipt.and_then(|receipt| receipt.checked.as_deref()).into(),
            "expires" => alert.expires.as_deref().into(),
            _ => {
                let particular =
                    alert.particulars().into_iter().find_map(|(own, text)| text.as_ref().filter(|_| own == name));
                particular.map(|text| excerpt(text, 0..0, PARTICULAR_BYTES)).into()
            }
        }
    }
}

/// They are CSV's columns too, so only add to the end.
pub const PROPERTIES: [&str; 32] = [
    "id",
    "label",
    "kind",
    "mention",
    "usage",
    "confidence",
    "lat",
    "lon",
    "radius_km",
    "point_source",
    "name",
    "geonameid",
    "feature_code",
    "country",
    "admin1",
    "admin2",
    "code",
    "time",
    "link",
    "status",
    "msg_type",
    "excerpt",
    "local_confidence",
    "osm_id",
    "caveat",
    "expires",
    "event",
    "severity",
    "urgency",
    "instruction",
    "set_by",
    "checked",
];

/// A property as a cell or an element holds it.
pub fn spelt(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    }
}

pub fn opening(record: &Record) -> String {
    excerpt(&record.text, 0..0, 2 * EXCERPT_BYTES)
}

/// Repeating a whole text for each of its mentions would grow with the square of its length.
fn excerpt(text: &str, around: Range<usize>, margin: usize) -> String {
    let start = text.floor_char_boundary(around.start.saturating_sub(margin));
    let end = text.ceil_char_boundary(around.end + margin);
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", dots(start > 0), printable(&text[start..end]), dots(end < text.len()))
}

/// Escaped, on one line, and without the characters that XML forbids.
pub fn xml(text: &str) -> String {
    quick_xml::escape::escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

/// The points that a record has drawn, for formats in which a second pin would only hide the first.
#[derive(Default)]
pub struct DrawnPoints(HashSet<[u64; 2]>);

impl DrawnPoints {
    pub fn is_new(&mut self, marker: &Marker) -> bool {
        marker.kind == Marker::GEOMETRY || self.0.insert(marker.place.key())
    }
}

pub trait Map: Send {
    fn header(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        Marker::of_geometry(record).map_or(Ok(()), |marker| self.marker(record, &marker, out))
    }
    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()>;
    fn end(&mut self, _record: &Record, _focus: Option<PlaceJson>, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
    /// A whole record, as a decoded frame gives it.
    fn frame(&mut self, Frame { record, markers }: &Frame, out: &mut dyn Write) -> io::Result<()> {
        self.begin(record, out)?;
        markers.iter().try_for_each(|marker| self.marker(record, marker, out))?;
        self.end(record, None, out)
    }
    /// See [`Output::in_place_of`].
    fn in_place_of(&self, _old: &[u8], new: &[u8]) -> Vec<u8> {
        new.into()
    }
    /// See [`Output::closing`].
    fn closing(&self) -> &'static str {
        ""
    }
    fn footer(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.closing().as_bytes())
    }
}

/// Gives a map the mentions that belong on it.
pub struct Drawn(pub Box<dyn Map>, pub Detail);

impl Output for Drawn {
    fn header(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.0.header(out)
    }

    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        self.0.begin(record, out)
    }

    fn mention(&mut self, record: &Record, mention: &Found, out: &mut dyn Write) -> io::Result<()> {
        let Some(place) = mention.place.filter(|_| self.1.draws(mention)) else { return Ok(()) };
        let marker = Marker {
            kind: mention.kind,
            range: Some(mention.start..mention.end),
            usage: Some(mention.usage),
            confidence: Some(mention.confidence),
            local_confidence: mention.local_confidence,
            set_by: mention.set_by,
            place,
        };
        self.0.marker(record, &marker, out)
    }

    fn end(&mut self, record: &Record, focus: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        self.0.end(record, focus, out)
    }

    fn in_place_of(&self, old: &[u8], new: &[u8]) -> Vec<u8> {
        self.0.in_place_of(old, new)
    }

    fn closing(&self) -> &'static str {
        self.0.closing()
    }

    fn footer(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.0.footer(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_ends_between_characters_and_shows_its_cuts() {
        assert_eq!(excerpt("ééé Lima\nééé", 7..11, 2), "…é Lima é…");
        assert_eq!(excerpt("in Lima", 3..7, 200), "in Lima");
    }

    #[test]
    fn xml_text_holds_no_markup_and_no_forbidden_character() {
        assert_eq!(xml("<a & b>\0\u{ffff}"), "&lt;a &amp; b&gt; \u{fffd}");
    }
}
