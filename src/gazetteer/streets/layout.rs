//! How streets lie in their pack. docs/formats.md describes the same, byte by byte.
#![allow(dead_code, reason = "toposift-gazetteer calls the encoders")]

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::geo::plane::GridPoint;
use crate::language::streets::Affixes;
use crate::pack::field;

pub const STREET_KEYS: &str = "st.keys";
pub const STREET_POSTINGS: &str = "st.posts";
pub const STREETS: &str = "streets";
pub const STREET_DETAILS: &str = "st.data";
pub const STREET_SUMMARY: &str = "st.about";

pub const MAX_STREETS: usize = 1 << 28;
/// The unit of a street's radius and length, and of the uncertainty of a junction or a house.
pub const METRES_A_UNIT: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct StreetSummary {
    pub junctions: u64,
    /// Those that the map has, and none that were inferred.
    pub house_numbers: u64,
    /// A circle that holds every street.
    pub centre: GridPoint,
    pub radius_km: f32,
}

/// How a key relates to its street.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyKind {
    Main,
    Alternate,
    /// A road number, with its letters: "I 495".
    RoadNumber,
    /// A part of a long name.
    Part,
}

/// One street under one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StreetPosting {
    pub street: u32,
    pub kind: KeyKind,
    pub affixes: Affixes,
}

impl StreetPosting {
    pub const LEN: usize = 8;

    pub fn encode(self) -> [u8; StreetPosting::LEN] {
        let [a, b, c, d] = (self.street << 4 | self.kind as u32).to_le_bytes();
        let [e, f] = self.affixes.kind.to_le_bytes();
        [a, b, c, d, e, f, self.affixes.direction, self.affixes.title]
    }

    pub fn decode(&[a, b, c, d, e, f, direction, title]: &[u8; StreetPosting::LEN]) -> StreetPosting {
        let bits = u32::from_le_bytes([a, b, c, d]);
        StreetPosting {
            street: bits >> 4,
            kind: [KeyKind::Main, KeyKind::Alternate, KeyKind::RoadNumber, KeyKind::Part][bits as usize & 3],
            affixes: Affixes { kind: u16::from_le_bytes([e, f]), direction, title },
        }
    }
}

/// A street's fixed-width record: all that is read to rule it out.
#[derive(Clone, Copy, Debug)]
pub struct StreetRecord {
    /// On the street, and near its middle.
    pub point: GridPoint,
    pub radius_units: u16,
    pub length_units: u16,
    pub details_offset: u32,
}

impl StreetRecord {
    pub const LEN: usize = 16;

    pub fn encode(self) -> Vec<u8> {
        let [lat, lon] = [self.point.lat, self.point.lon].map(i32::to_le_bytes);
        let [radius, length] = [self.radius_units, self.length_units].map(u16::to_le_bytes);
        [&lat[..], &lon, &radius, &length, &self.details_offset.to_le_bytes()].concat()
    }

    pub fn decode(bytes: &[u8; StreetRecord::LEN]) -> StreetRecord {
        StreetRecord {
            point: GridPoint { lat: i32::from_le_bytes(field(bytes, 0)), lon: i32::from_le_bytes(field(bytes, 4)) },
            radius_units: u16::from_le_bytes(field(bytes, 8)),
            length_units: u16::from_le_bytes(field(bytes, 10)),
            details_offset: u32::from_le_bytes(field(bytes, 12)),
        }
    }

    pub fn radius_metres(self) -> f64 {
        f64::from(self.radius_units) * METRES_A_UNIT
    }
}

/// The rest of a street, as postcard stores it. Each list is one postcard value after another.
#[derive(Default, Serialize, Deserialize)]
pub struct StreetDetails<'a> {
    pub name: &'a str,
    /// The OpenStreetMap id of its longest way. Zero for a street that only its addresses name, whose lines are
    /// then their points.
    pub way: u64,
    /// Whether 9043 is written 90-43.
    pub is_hyphenated: bool,
    /// Of [`StoredVertex`].
    pub lines: &'a [u8],
    /// Of [`StoredJunction`].
    pub junctions: &'a [u8],
    /// Of [`StoredHouse`], in order of number.
    pub houses: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub struct StoredVertex {
    /// From the vertex before, or from 0°, 0°. The latitude is doubled, and is odd where a new line starts.
    pub step: GridPoint,
}

#[derive(Serialize, Deserialize)]
pub struct StoredJunction {
    /// From this street's index to the other's.
    pub index_step: i32,
    /// From this street's point.
    pub step: GridPoint,
    pub radius_units: u32,
}

#[derive(Serialize, Deserialize)]
pub struct StoredHouse {
    /// From the number before.
    pub number_step: u32,
    /// From the house before, or from the street's point.
    pub step: GridPoint,
    /// Zero if the map has the house, and else how far off the inference may be.
    pub doubt_units: u32,
}

/// The values that `bytes` holds one after another, as far as they can be read.
pub fn stored_list<T: DeserializeOwned>(mut bytes: &[u8]) -> impl Iterator<Item = T> + Clone {
    std::iter::from_fn(move || {
        let value;
        (value, bytes) = postcard::take_from_bytes(bytes).ok()?;
        Some(value)
    })
}
