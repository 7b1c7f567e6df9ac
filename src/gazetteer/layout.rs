//! How a gazetteer lies in its pack. docs/formats.md describes the same, byte by byte.

use serde::{Deserialize, Serialize};

use crate::geo::Point;
use crate::pack::field;
use crate::text::hash;

pub const META: &str = "meta";
pub const KEYS: &str = "keys";
pub const POSTINGS: &str = "postings";
pub const PLACES: &str = "places";
pub const TEXT: &str = "text";
pub const REGIONS: &str = "regions";
pub const CIRCLES: &str = "circles";
/// Empty. A pack that has it holds the user's own places.
pub const OWN: &str = "own";

/// GeoNames gives five decimals, and a record keeps them all.
const STEPS_A_DEGREE: f64 = 1e5;
pub const MAX_PLACES: usize = 1 << 28;
pub const MAX_FEATURE_CODES: usize = 1 << 10;
pub const MAX_REGIONS: usize = 1 << 20;
/// Neighbouring ids mostly lie close together, so one circle round each run of places spares `near` most of them.
pub const PLACES_A_CIRCLE: usize = 32;
pub const CIRCLE_LEN: usize = 6;
pub const REGION_LEN: usize = 14;

/// What a pack says of itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct About {
    /// In words, what was selected from the sources.
    pub scope: String,
    /// The files that it was compiled from.
    pub sources: Vec<String>,
    /// Whom its data must be credited to.
    pub credits: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Meta {
    pub folding: u32,
    /// Each feature class and code that a record refers to.
    pub feature_codes: Vec<(char, String)>,
    pub about: About,
}

/// How a name relates to its place. Of two relations with the same key, the earlier counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum NameKind {
    /// Its main name, or the ASCII form of that.
    Main,
    /// Its people or their adjective: "Turkish", "Turks".
    Demonym,
    /// An English, preferred or short alternate name.
    Preferred,
    /// Its name without the common noun: "Polk" for Polk County.
    Bare,
    /// A recognised abbreviation: "Ala.", "NSW", "UAE".
    Abbreviation,
    /// A former or colloquial name.
    Former,
    /// Any other alternate name, mostly in another language.
    Alternate,
    /// An airport, ISO or similar code, which prose seldom uses for the place.
    Code,
}

impl NameKind {
    /// In the order of their numbers.
    pub const ALL: [NameKind; 8] = {
        use NameKind::*;
        [Main, Demonym, Preferred, Bare, Abbreviation, Former, Alternate, Code]
    };

    /// The order of a key's places, likeliest first: larger ones, less for a weaker relation.
    pub fn prior(self, size: u8) -> i32 {
        let quarter_tenfolds = match self {
            NameKind::Main | NameKind::Demonym => 0,
            NameKind::Preferred | NameKind::Abbreviation => 2,
            NameKind::Bare => 5,
            NameKind::Former => 6,
            NameKind::Alternate => 8,
            NameKind::Code => 16,
        };
        i32::from(size) - quarter_tenfolds * (SIZE_STEPS_A_TENFOLD / 4.0) as i32
    }
}

/// One place under one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Posting {
    /// The index of the place in its pack.
    pub place: u32,
    /// How the name relates to it.
    pub kind: NameKind,
    /// Whether the name has several tokens. Keys have no spaces, so this tells "Togo" from "to go".
    pub several_words: bool,
}

impl Posting {
    pub(super) fn encode(self) -> u32 {
        self.place << 4 | u32::from(self.several_words) << 3 | self.kind as u32
    }

    pub(super) fn decode(bits: u32) -> Posting {
        Posting { place: bits >> 4, kind: NameKind::ALL[bits as usize & 7], several_words: bits & 8 != 0 }
    }

    pub(super) fn prior(self, record: Record) -> i32 {
        self.kind.prior(record.size())
    }
}

/// How a place came by its coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointSource {
    /// Its source gives them for the place itself.
    #[default]
    Own,
    /// None are known, and it carries those of the area that it lies in.
    Parent,
    /// They are a rough estimate, as for "the Middle East".
    Approximate,
}

impl PointSource {
    /// Its name in toposift's output.
    pub fn as_str(self) -> &'static str {
        match self {
            PointSource::Own => "own",
            PointSource::Parent => "parent",
            PointSource::Approximate => "approximate",
        }
    }
}

/// The areas that a place lies in, by their codes, so that containment holds across packs. Zero is "none".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Region {
    pub(crate) country: [u8; 2],
    pub(crate) admin1: u32,
    pub(crate) admin2: u32,
}

impl Region {
    /// From GeoNames' codes, any of which may be empty.
    pub fn new(country: &str, admin1: &str, admin2: &str) -> Region {
        let Ok(country) = country.as_bytes().try_into() else { return Region::default() };
        let code = |code: &str| if code.is_empty() { 0 } else { hash(code.as_bytes()).max(1) };
        // GeoNames writes 00 for "no first-level division".
        let admin1 = if admin1 == "00" { 0 } else { code(admin1) };
        Region { country, admin1, admin2: code(admin2) }
    }

    /// The region of the country alone.
    #[allow(dead_code, reason = "toposift-gazetteer calls it")]
    pub fn of_country(self) -> Region {
        Region { admin1: 0, admin2: 0, ..self }
    }

    /// The region of the first-level division alone.
    pub fn of_admin1(self) -> Region {
        Region { admin2: 0, ..self }
    }

    /// How many levels two regions share, from 0 (not even the country) to 3 (the second-level division).
    pub(crate) fn shared_levels(self, other: Region) -> u8 {
        let country = self.country == other.country && self.country != [0; 2];
        let admin1 = country && self.admin1 == other.admin1 && self.admin1 != 0;
        let admin2 = admin1 && self.admin2 == other.admin2 && self.admin2 != 0;
        u8::from(country) + u8::from(admin1) + u8::from(admin2)
    }

    pub(super) fn encode(self, name_offset: u32) -> Vec<u8> {
        [&self.country[..], &self.admin1.to_le_bytes(), &self.admin2.to_le_bytes(), &name_offset.to_le_bytes()].concat()
    }

    pub(super) fn decode(entry: &[u8; REGION_LEN]) -> (Region, u32) {
        let word = |at| u32::from_le_bytes(field(entry, at));
        (Region { country: field(entry, 0), admin1: word(2), admin2: word(6) }, word(10))
    }
}

/// A record's `size` is its population on a logarithmic scale.
pub const SIZE_STEPS_A_TENFOLD: f32 = 24.0;

pub fn size_of_population(population: f32) -> u8 {
    ((population + 1.0).log10() * SIZE_STEPS_A_TENFOLD).round() as u8
}

/// What most villages lack, stored after the name of a place that has any of it.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Details<'a> {
    pub population: u64,
    /// In hundreds of metres; zero if unknown.
    pub radius: u32,
    pub code: &'a str,
}

/// A place's fixed-width record: all that ranking reads of it.
#[derive(Clone, Copy, Debug)]
pub struct Record(pub [u8; Record::LEN]);

pub struct RecordFields {
    pub geonameid: u32,
    pub point: Point,
    pub feature_code: usize,
    pub point_source: PointSource,
    pub has_details: bool,
    pub text_offset: u32,
    pub region: usize,
    pub fame: u8,
    pub size: u8,
}

impl Record {
    pub const LEN: usize = 20;

    pub fn new(fields: RecordFields) -> Record {
        let steps = |degrees: f64| (degrees * STEPS_A_DEGREE).round() as u64;
        let position = steps(fields.point.lat + 90.0)
            | steps(fields.point.lon + 180.0) << 25
            | (fields.feature_code as u64) << 51
            | (fields.point_source as u64) << 61
            | u64::from(fields.has_details) << 63;
        let rank = fields.region as u32 | u32::from(fields.fame) << 20 | u32::from(fields.size) << 24;
        let mut bytes = [0; Record::LEN];
        bytes[..4].copy_from_slice(&fields.geonameid.to_le_bytes());
        bytes[4..12].copy_from_slice(&position.to_le_bytes());
        bytes[12..16].copy_from_slice(&fields.text_offset.to_le_bytes());
        bytes[16..].copy_from_slice(&rank.to_le_bytes());
        Record(bytes)
    }

    /// One that says nothing but where it is, for tests.
    #[cfg(test)]
    pub fn at(point: Point) -> Record {
        Record::new(RecordFields {
            geonameid: 0,
            point,
            feature_code: 0,
            point_source: PointSource::Own,
            has_details: false,
            text_offset: 0,
            region: 0,
            fame: 0,
            size: 0,
        })
    }

    fn word(self, at: usize) -> u32 {
        u32::from_le_bytes(field(&self.0, at))
    }

    fn position_bits(self, shift: u32, count: u32) -> u32 {
        (u64::from_le_bytes(field(&self.0, 4)) >> shift & ((1 << count) - 1)) as u32
    }

    /// Zero for a place that is not GeoNames'.
    pub fn geonameid(self) -> u32 {
        self.word(0)
    }

    pub fn point(self) -> Point {
        // The offset is taken off in whole steps, so that the division gives the decimal that was stored.
        let degrees =
            |steps: u32, limit: f64| ((f64::from(steps) - limit * STEPS_A_DEGREE) / STEPS_A_DEGREE).min(limit);
        Point { lat: degrees(self.position_bits(0, 25), 90.0), lon: degrees(self.position_bits(25, 26), 180.0) }
    }

    pub fn feature_code(self) -> usize {
        self.position_bits(51, 10) as usize
    }

    pub fn point_source(self) -> PointSource {
        match self.position_bits(61, 2) {
            0 => PointSource::Own,
            1 => PointSource::Parent,
            _ => PointSource::Approximate,
        }
    }

    pub fn has_details(self) -> bool {
        self.position_bits(63, 1) == 1
    }

    pub fn text_offset(self) -> u32 {
        self.word(12)
    }

    pub fn region(self) -> usize {
        self.word(16) as usize % MAX_REGIONS
    }

    pub fn set_region(&mut self, region: usize) {
        let rank = self.word(16) - self.region() as u32 + region as u32;
        self.0[16..].copy_from_slice(&rank.to_le_bytes());
    }

    /// The number of its alternate names on a logarithmic scale, from 0 to 15.
    pub fn fame(self) -> u8 {
        self.0[18] >> 4
    }

    pub fn size(self) -> u8 {
        self.0[19]
    }
}

/// The name at `offset` in the text section.
pub fn name_at(text: &[u8], offset: u32) -> &str {
    text.get(offset as usize..).and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_keeps_the_largest_value_of_each_field() {
        let point = Point { lat: 90.0, lon: -179.99999 };
        let record = Record::new(RecordFields {
            geonameid: u32::MAX,
            point,
            feature_code: MAX_FEATURE_CODES - 1,
            point_source: PointSource::Approximate,
            has_details: false,
            text_offset: u32::MAX - 1,
            region: MAX_REGIONS - 1,
            fame: 14,
            size: 255,
        });
        assert_eq!((record.geonameid(), record.point(), record.text_offset()), (u32::MAX, point, u32::MAX - 1));
        assert_eq!((record.feature_code(), record.region()), (MAX_FEATURE_CODES - 1, MAX_REGIONS - 1));
        assert_eq!((record.point_source(), record.has_details()), (PointSource::Approximate, false));
        assert_eq!((record.fame(), record.size()), (14, 255));
    }

    #[test]
    fn regions_share_a_level_only_if_they_have_it_and_share_those_above() {
        let butte = Region::new("US", "CA", "007");
        let others =
            [butte, Region::new("US", "CA", ""), Region::new("US", "OR", "007"), Region::new("MX", "CA", "007")];
        assert_eq!(others.map(|other| butte.shared_levels(other)), [3, 2, 1, 0]);
        assert_eq!([Region::new("US", "00", ""), Region::default()].map(|region| region.shared_levels(region)), [1, 0]);
    }
}
