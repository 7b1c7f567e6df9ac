//! The wire format for slow radio links: a record's id and markers to a frame, and back.
//!
//! docs/output.md gives the format, which must never change without a new version.

use serde::{Deserialize, Serialize};

use super::alert::CAVEATS;
use super::geometry::{Geometry, Shape};
use super::marker::Marker;
use super::parsed::rounded;
use super::{Alert, PlaceJson, Record};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    #[error("it is cut short, or not a toposift frame")]
    CutShort,
    #[error("it is damaged, or not a toposift frame")]
    Damaged,
    #[error("its version, {0}, is not known to this release: upgrade toposift")]
    UnknownVersion(u8),
}

const VERSION: u8 = 1;
/// With its delimiter. It fits one Meshtastic or raw LoRa packet.
pub const MAX_FRAME_BYTES: usize = 200;
/// The checksum and COBS take two bytes each.
const FRAMING_BYTES: usize = 4;
/// The most that a record's frames take for each point in them.
const BYTES_A_POINT: usize = 20;
const MAX_ID_BYTES: usize = 12;
/// The room for points in a frame, beside the lead byte and an id with its length.
pub const MAX_PACKED_BYTES: usize = MAX_FRAME_BYTES - FRAMING_BYTES - 2 - MAX_ID_BYTES;
/// A decoded point is at least this close to the one sent.
pub const PRECISION_KM: f64 = 0.002;

const KINDS: [&str; 4] = ["name", "offset", "coordinate", Marker::GEOMETRY];
const POINT_SOURCES: [&str; 3] = ["own", "parent", "approximate"];
/// A junction is sent as a coordinate and an address as an offset, each with this point source. A decoder that knows
/// neither still draws the point, and calls it approximate.
const ON_A_STREET: u32 = 3;
const KINDS_ON_A_STREET: [&str; 4] = ["name", "address", "junction", Marker::GEOMETRY];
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

    fn to_text(&self) -> String {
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

pub fn pack(marker: &Marker) -> Vec<u8> {
    let place = &marker.place;
    let steps =
        |degrees: f64, limit: f64, bits| ((degrees / limit + 1.0) / 2.0 * f64::from(greatest(bits))).round() as u32;
    let index = |names: &[&str], name| names.iter().position(|&known| known == name).unwrap_or_default() as u32;
    let (kind, source) = match marker.kind {
        "address" | "junction" => (index(&KINDS_ON_A_STREET, marker.kind), ON_A_STREET),
        _ => (index(&KINDS, marker.kind), index(&POINT_SOURCES, place.point_source)),
    };
    let fields = [
        kind,
        source,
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
        kind: if source == ON_A_STREET { KINDS_ON_A_STREET } else { KINDS }[kind as usize],
        range: None,
        usage: Some(if is_associative == 1 { "associative" } else { "literal" }),
        confidence: Some(rounded(confidence as f32 / 15.0)),
        local_confidence: None,
        set_by: None,
        place,
    }
}

fn radius_km(code: u8) -> f32 {
    if code == 0 { 0.0 } else { (f32::from(code - 1) / 5.0).exp2().ceil() / 1000.0 }
}

fn checksum(payload: &[u8]) -> [u8; 2] {
    (crc32fast::hash(payload) as u16).to_le_bytes()
}

/// A frame, with its delimiter, for these [packed](pack) points. `points` counts them with those of the record's
/// earlier frames, so that each frame gets the same id.
pub fn encode(record: &Record, packed: &[u8], points: usize) -> postcard::Result<Vec<u8>> {
    let room_for_id = points * BYTES_A_POINT - packed.len() - FRAMING_BYTES;
    let mut payload = postcard::to_stdvec(&Id::new(&record.id))?;
    if payload.len() > room_for_id {
        payload = postcard::to_stdvec(&Id::hashed(&record.id))?;
    }
    let caveat = CAVEATS.iter().position(|&known| Some(known) == record.alert.caveat_now());
    payload[0] |= VERSION << 6 | caveat.map_or(0, |index| index as u8 + 1) << 2;
    payload.extend(packed);
    payload.extend(checksum(&payload));
    let mut frame = vec![0; MAX_FRAME_BYTES];
    let length = cobs::encode(&payload, &mut frame);
    frame.truncate(length + 1);
    Ok(frame)
}

/// What a frame holds. A marker for the record's own geometry has become a circle in the record.
pub struct Frame<'a> {
    pub record: Record,
    pub markers: Vec<Marker<'a>>,
}

/// `frame` ends in its delimiter.
pub fn decode(frame: &[u8]) -> Result<Frame<'static>, FrameError> {
    let [stuffed @ .., 0] = frame else { return Err(FrameError::CutShort) };
    let mut bytes = stuffed.to_vec();
    let length = cobs::decode_in_place(&mut bytes).map_err(|_| FrameError::Damaged)?;
    let (payload, sum) = bytes[..length].split_last_chunk_mut().ok_or(FrameError::Damaged)?;
    if checksum(payload) != *sum {
        return Err(FrameError::Damaged);
    }
    let lead = *payload.first().ok_or(FrameError::Damaged)?;
    if lead >> 6 != VERSION {
        return Err(FrameError::UnknownVersion(lead >> 6));
    }
    payload[0] = lead & 3;
    let (id, mut rest) = postcard::take_from_bytes::<Id>(payload).map_err(|_| FrameError::Damaged)?;
    let alert = match usize::from(lead >> 2 & 15).checked_sub(1) {
        Some(index) => Alert::with_caveat(CAVEATS.get(index).unwrap_or(&"Not live")),
        None => Alert::default(),
    };
    let mut record = Record { id: id.to_text(), has_own_id: true, alert, ..Record::default() };
    let mut markers = Vec::new();
    while let Some(&first) = rest.first() {
        let marker = unpack(rest.split_off(..packed_length(first)).ok_or(FrameError::Damaged)?);
        match marker.point().filter(|_| marker.kind == Marker::GEOMETRY) {
            Some(centre) => {
                let radius_km = (f64::from(marker.place.radius_km) * 1000.0).round() / 1000.0;
                let circle = Shape::circle([centre.lon(), centre.lat()], radius_km.min(20_000.0))
                    .map_err(|_| FrameError::Damaged)?;
                record.geometry = Geometry::new(vec![circle]);
            }
            None => markers.push(marker),
        }
    }
    Ok(Frame { record, markers })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_point_is_near_the_true_one_and_never_looks_more_precise() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let place =
                PlaceJson::bare(random.f64() * 180.0 - 90.0, random.f64() * 360.0 - 180.0, random.f32() * 3000.0);
            let sent = Marker {
                kind: "offset",
                range: None,
                usage: None,
                confidence: None,
                local_confidence: None,
                set_by: None,
                place,
            };
            let received = unpack(&pack(&sent));
            assert!(received.point().unwrap().distance_km(sent.point().unwrap()) < PRECISION_KM);
            assert!(received.kind == "offset" && received.place.radius_km >= place.radius_km);
        }
    }

    #[test]
    fn an_id_that_was_decoded_is_sent_on_unchanged() {
        for id in ["7", "007", "stdin:3", "twelve-bytes", "crc32:0000abcd"] {
            assert_eq!(Id::new(id).to_text(), id);
        }
    }
}
