//! Frames for slow radio links, written and read. docs/output.md gives the wire format, which must never change
//! without a new version.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Record;
use super::jsonl::{PlaceJson, rounded};
use super::map::{Map, Marker};
use crate::read::Alert;
use crate::record::geometry::{Geometry, Shape};

const VERSION: u8 = 1;
/// With its delimiter. It fits one Meshtastic or raw LoRa packet.
pub const MAX_FRAME_BYTES: usize = 200;
/// The checksum and COBS take two bytes each.
const FRAMING_BYTES: usize = 4;
/// The most that a record's frames take for each point in them.
const BYTES_A_POINT: usize = 20;
const MAX_ID_BYTES: usize = 12;
/// A decoded point is at least this close to the one sent.
pub const PRECISION_KM: f64 = 0.002;

const KINDS: [&str; 4] = ["name", "offset", "coordinate", Marker::GEOMETRY];
const POINT_SOURCES: [&str; 3] = ["own", "parent", "approximate"];
const LAT_BITS: u32 = 23;
const LON_BITS: u32 = 24;
const GEONAMEID_BITS: u32 = 25;
/// Of a mention's fields, from the lowest bit: kind, point source, confidence, whether it is associative, radius,
/// latitude, longitude and GeoNames id.
const FIELD_BITS: [u32; 8] = [2, 2, 4, 1, 7, LAT_BITS, LON_BITS, GEONAMEID_BITS];

/// Its variant's number shares the lead byte.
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
        (number(id).map(Id::Number))
            .or_else(|| number(id.strip_prefix("stdin:")?).map(Id::LineOfStandardInput))
            .or((id.len() <= MAX_ID_BYTES).then_some(Id::Text(id)))
            .unwrap_or_else(|| Id::hashed(id))
    }

    /// One that was decoded stays the same when it is sent on.
    fn hashed(id: &str) -> Id<'a> {
        let decoded = id.strip_prefix("crc32:").and_then(|hex| u32::from_str_radix(hex, 16).ok());
        Id::Crc32(decoded.unwrap_or_else(|| crc32fast::hash(id.as_bytes())).to_le_bytes())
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

fn greatest(bits: u32) -> u32 {
    (1 << bits) - 1
}

/// By the kind in its first byte: only a name has a GeoNames id.
fn packed_length(first: u8) -> usize {
    if first & 3 == 0 { 11 } else { 8 }
}

fn pack(marker: &Marker) -> Vec<u8> {
    let place = &marker.place;
    let steps =
        |degrees: f64, limit: f64, bits| ((degrees / limit + 1.0) / 2.0 * f64::from(greatest(bits))).round() as u32;
    let index = |names: &[&str], name| names.iter().position(|&known| known == name).unwrap_or_default() as u32;
    let fields = [
        index(&KINDS, marker.kind),
        index(&POINT_SOURCES, place.point_source),
        ((marker.confidence.unwrap_or(1.0) * 15.0).round() as u32).min(15),
        (marker.usage == Some("associative")).into(),
        // Rounded up, so that a place never looks more precise than it is.
        (0..127).find(|&code| radius_km(code) >= place.radius_km).unwrap_or(127).into(),
        steps(place.lat, 90.0, LAT_BITS),
        steps(place.lon, 180.0, LON_BITS),
        place.geonameid.filter(|&id| id <= greatest(GEONAMEID_BITS)).unwrap_or_default(),
    ];
    let number = fields.into_iter().zip(FIELD_BITS).rfold(0, |above, (field, bits)| above << bits | u128::from(field));
    number.to_le_bytes()[..packed_length(number as u8)].into()
}

fn unpack(packed: &[u8]) -> Marker<'static> {
    let mut number = packed.iter().rfold(0, |above, &byte| above << 8 | u128::from(byte));
    let [kind, source, confidence, is_associative, radius, lat, lon, geonameid] = FIELD_BITS.map(|bits| {
        let field = number as u32 & greatest(bits);
        number >>= bits;
        field
    });
    let degrees = |steps: u32, limit: f64, bits| {
        let degrees = (f64::from(steps) / f64::from(greatest(bits)) * 2.0 - 1.0) * limit;
        (degrees * 1e6).round() / 1e6
    };
    let place = PlaceJson {
        geonameid: Some(geonameid).filter(|&id| id != 0),
        point_source: POINT_SOURCES[source.min(2) as usize],
        ..PlaceJson::bare(degrees(lat, 90.0, LAT_BITS), degrees(lon, 180.0, LON_BITS), radius_km(radius as u8))
    };
    Marker {
        kind: KINDS[kind as usize],
        range: None,
        usage: Some(if is_associative == 1 { "associative" } else { "literal" }),
        confidence: Some(rounded(confidence as f32 / 15.0)),
        place,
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
    /// The points that are not yet sent.
    packed: Vec<u8>,
    /// In all the record's frames, so that each of them gets the same id.
    points: usize,
}

impl Postcard {
    /// Beside the lead byte, and an id with its length.
    const MAX_PACKED_BYTES: usize = MAX_FRAME_BYTES - FRAMING_BYTES - 2 - MAX_ID_BYTES;

    fn send(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        if self.packed.is_empty() {
            return Ok(());
        }
        let room = self.points * BYTES_A_POINT - self.packed.len() - FRAMING_BYTES;
        let mut payload = postcard::to_stdvec(&Id::new(&record.id)).map_err(io::Error::other)?;
        if payload.len() > room {
            payload = postcard::to_stdvec(&Id::hashed(&record.id)).map_err(io::Error::other)?;
        }
        let caveat = Record::CAVEATS.iter().position(|&known| Some(known) == record.caveat());
        payload[0] |= VERSION << 6 | caveat.map_or(0, |index| index as u8 + 1) << 2;
        payload.append(&mut self.packed);
        payload.extend(checksum(&payload));
        let mut frame = [0; MAX_FRAME_BYTES];
        let length = cobs::encode(&payload, &mut frame);
        out.write_all(&frame[..=length])
    }
}

impl Map for Postcard {
    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        let packed = pack(marker);
        if self.packed.len() + packed.len() > Postcard::MAX_PACKED_BYTES {
            self.send(record, out)?;
        }
        self.packed.extend(packed);
        self.points += 1;
        Ok(())
    }

    fn end(&mut self, record: &Record, _: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        self.send(record, out)?;
        self.points = 0;
        Ok(())
    }
}

/// `frame` ends in its delimiter. A marker for the record's own geometry becomes a circle in the record.
pub fn read(frame: &mut [u8]) -> Result<(Record, Vec<Marker<'static>>)> {
    const DAMAGED: &str = "it is damaged, or not a toposift frame";
    let [frame @ .., 0] = frame else { bail!("it is cut short, or not a toposift frame") };
    let length = cobs::decode_in_place(frame).ok().context(DAMAGED)?;
    let (payload, sum) = frame[..length].split_last_chunk_mut().context(DAMAGED)?;
    ensure!(checksum(payload) == *sum, DAMAGED);
    let lead = *payload.first().context(DAMAGED)?;
    ensure!(lead >> 6 == VERSION, "its version, {}, is not known to this release: upgrade toposift", lead >> 6);
    payload[0] = lead & 3;
    let (id, mut rest) = postcard::take_from_bytes::<Id>(payload).map_err(|_| anyhow!(DAMAGED))?;
    let caveat =
        usize::from(lead >> 2 & 15).checked_sub(1).map(|index| Record::CAVEATS.get(index).unwrap_or(&"Not live"));
    let alert = caveat.copied().map(Alert::with_caveat).unwrap_or_default();
    let (mut record, mut markers) = (Record { id: id.spelt(), alert, ..Record::default() }, Vec::new());
    while let Some(&first) = rest.first() {
        let marker = unpack(rest.split_off(..packed_length(first)).context(DAMAGED)?);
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
