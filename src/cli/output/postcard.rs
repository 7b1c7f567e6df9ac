//! Frames for slow radio links, written and read. docs/output.md gives the wire format, which must never change
//! without a new version.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Record;
use super::jsonl::{PlaceJson, rounded};
use super::map::{Map, Marker};
use crate::cli::input::Alert;
use crate::cli::input::geometry::{Geometry, Shape};

const VERSION: u8 = 1;
/// With its delimiter. It fits one Meshtastic or raw LoRa packet.
pub const MAX_FRAME_BYTES: usize = 200;
/// The checksum and COBS take two bytes each.
const MAX_PAYLOAD_BYTES: usize = MAX_FRAME_BYTES - 4;
const MAX_ID_BYTES: usize = 12;
/// A decoded point is at least this close to the one sent.
pub const PRECISION_KM: f64 = 0.002;

const KINDS: [&str; 4] = ["name", "offset", "coordinate", Marker::GEOMETRY];
const POINT_SOURCES: [&str; 3] = ["own", "parent", "approximate"];
const STEPS: f64 = 0xff_ffff as f64;

#[derive(Serialize, Deserialize)]
enum Id<'a> {
    Number(u64),
    LineOfStandardInput(u64),
    Text(&'a str),
    Crc32([u8; 4]),
}

impl<'a> Id<'a> {
    fn new(id: &'a str) -> Id<'a> {
        let number = |digits: &str| digits.parse::<u64>().ok().filter(|number| number.to_string() == digits);
        let checksum = id.strip_prefix("crc32:").and_then(|hex| u32::from_str_radix(hex, 16).ok());
        (number(id).map(Id::Number))
            .or_else(|| number(id.strip_prefix("stdin:")?).map(Id::LineOfStandardInput))
            .or((id.len() <= MAX_ID_BYTES).then_some(Id::Text(id)))
            .unwrap_or_else(|| Id::Crc32(checksum.unwrap_or_else(|| crc32fast::hash(id.as_bytes())).to_le_bytes()))
    }

    fn spelt(&self) -> String {
        match self {
            Id::Number(number) => number.to_string(),
            Id::LineOfStandardInput(line) => format!("stdin:{line}"),
            Id::Text(text) => (*text).into(),
            Id::Crc32(checksum) => format!("crc32:{:08x}", u32::from_le_bytes(*checksum)),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Packed {
    lat: [u8; 3],
    lon: [u8; 3],
    /// Kind, point source and confidence, in 2, 2 and 4 bits from the top.
    nature: u8,
    /// Whether it is associative, then 7 bits of radius.
    reach: u8,
    /// Zero for none.
    geonameid: u32,
}

impl Packed {
    fn new(marker: &Marker) -> Packed {
        let place = &marker.place;
        let steps = |degrees: f64, limit: f64| {
            let [low, middle, high, _] = (((degrees + limit) / (2.0 * limit) * STEPS).round() as u32).to_le_bytes();
            [low, middle, high]
        };
        let index = |names: &[&str], name| names.iter().position(|&known| known == name).unwrap_or_default() as u8;
        let confidence = (marker.confidence.unwrap_or(1.0) * 15.0).round() as u8;
        // Rounded up, so that a place never looks more precise than it is.
        let radius = (0..127).find(|&code| radius_km(code) >= place.radius_km).unwrap_or(127);
        Packed {
            lat: steps(place.lat, 90.0),
            lon: steps(place.lon, 180.0),
            nature: index(&KINDS, marker.kind) << 6
                | index(&POINT_SOURCES, place.point_source) << 4
                | confidence.min(15),
            reach: u8::from(marker.usage == Some("associative")) << 7 | radius,
            geonameid: place.geonameid.unwrap_or_default(),
        }
    }

    fn marker(&self) -> Marker<'static> {
        let degrees = |[low, middle, high]: [u8; 3], limit: f64| {
            let degrees = f64::from(u32::from_le_bytes([low, middle, high, 0])) / STEPS * 2.0 * limit - limit;
            (degrees * 1e6).round() / 1e6
        };
        let place = PlaceJson {
            geonameid: Some(self.geonameid).filter(|&id| id != 0),
            point_source: POINT_SOURCES[usize::from(self.nature >> 4 & 3).min(2)],
            ..PlaceJson::bare(degrees(self.lat, 90.0), degrees(self.lon, 180.0), radius_km(self.reach & 127))
        };
        Marker {
            kind: KINDS[usize::from(self.nature >> 6)],
            range: None,
            usage: Some(if self.reach >> 7 == 1 { "associative" } else { "literal" }),
            confidence: Some(rounded(f32::from(self.nature & 15) / 15.0)),
            place,
        }
    }
}

fn radius_km(code: u8) -> f32 {
    if code == 0 { 0.0 } else { (f32::from(code - 1) / 5.0).exp2().ceil() / 1000.0 }
}

fn checksum(payload: &[u8]) -> [u8; 2] {
    (crc32fast::hash(payload) as u16).to_le_bytes()
}

#[derive(Default)]
pub struct Postcard {
    /// Empty until a record has a marker.
    payload: Vec<u8>,
}

impl Postcard {
    fn send(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.payload.is_empty() {
            return Ok(());
        }
        let mut frame = [0; MAX_FRAME_BYTES];
        self.payload.extend(checksum(&self.payload));
        let length = cobs::encode(&std::mem::take(&mut self.payload), &mut frame);
        out.write_all(&frame[..=length])
    }
}

impl Map for Postcard {
    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        let packed = postcard::to_stdvec(&Packed::new(marker)).map_err(io::Error::other)?;
        if self.payload.len() + packed.len() > MAX_PAYLOAD_BYTES {
            self.send(out)?;
        }
        if self.payload.is_empty() {
            let caveat = Record::CAVEATS.iter().position(|&known| Some(known) == record.caveat());
            let lead = VERSION << 4 | caveat.map_or(0, |index| index as u8 + 1);
            self.payload = postcard::to_stdvec(&(lead, Id::new(&record.id))).map_err(io::Error::other)?;
        }
        self.payload.extend(packed);
        Ok(())
    }

    fn end(&mut self, _: &Record, _: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        self.send(out)
    }
}

/// `frame` ends in its delimiter. A marker for the record's own geometry becomes a circle in the record.
pub fn read(frame: &mut [u8]) -> Result<(Record, Vec<Marker<'static>>)> {
    const DAMAGED: &str = "it is damaged, or not a toposift frame";
    let [frame @ .., 0] = frame else { bail!("it is cut short, or not a toposift frame") };
    let length = cobs::decode_in_place(frame).ok().context(DAMAGED)?;
    let (payload, sum) = frame[..length].split_last_chunk().context(DAMAGED)?;
    ensure!(checksum(payload) == *sum, DAMAGED);
    let (&lead, payload) = payload.split_first().context(DAMAGED)?;
    ensure!(lead >> 4 == VERSION, "its version, {}, is not known to this release: upgrade toposift", lead >> 4);
    let (id, mut rest) = postcard::take_from_bytes::<Id>(payload).map_err(|_| anyhow!(DAMAGED))?;
    let caveat = usize::from(lead & 15).checked_sub(1).map(|index| index.min(Record::CAVEATS.len() - 1));
    let alert = caveat.map(|index| Alert::with_caveat(Record::CAVEATS[index])).unwrap_or_default();
    let (mut record, mut markers) = (Record { id: id.spelt(), alert, ..Record::default() }, Vec::new());
    while !rest.is_empty() {
        let packed: Packed;
        (packed, rest) = postcard::take_from_bytes(rest).map_err(|_| anyhow!(DAMAGED))?;
        let marker = packed.marker();
        match marker.point().filter(|_| marker.kind == Marker::GEOMETRY) {
            Some(centre) => {
                let radius_km = (f64::from(marker.place.radius_km) * 1000.0).round() / 1000.0;
                record.geometry = Geometry::new(vec![Shape::circle(centre, radius_km.min(20_000.0))?]);
            }
            None => markers.push(marker),
        }
    }
    Ok((record, markers))
}
