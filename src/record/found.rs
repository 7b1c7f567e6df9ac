//! A mention as the writers take it: plain data, which may come from a parser or from a station's store.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use super::parsed::{ParsedArea, rounded};
use crate::engine::{Mention, NameMatch};
use crate::gazetteer::areas::{FoundAreas, Spot};
use crate::gazetteer::streets::Line;
use crate::gazetteer::{AdminArea, OsmId, Place};
use crate::geo::Point;
use crate::language::streets::HouseNumber;
use crate::resolver::Reason;

/// The value of `set_by`.
pub const BY_A_PERSON: &str = "person";

/// What is said of each mention, beyond the usual.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    /// How many runners-up to list for each name.
    pub alternatives: usize,
    /// Whether to say why each place won.
    pub explain: bool,
    /// Whether maps draw associative mentions and the anchors of offsets too.
    pub all_mentions: bool,
}

impl Detail {
    #[cfg(feature = "station")]
    pub fn drawing_all(all_mentions: bool) -> Detail {
        Detail { all_mentions, ..Detail::default() }
    }

    /// Whether a map shows it.
    pub fn draws(self, mention: &Found) -> bool {
        (self.all_mentions || mention.is_literal() && !mention.is_anchor) && mention.place.is_some()
    }
}

/// The administrative areas that a place lies in. It serialises as a list.
#[derive(Clone, Copy)]
pub enum AreaList<'a> {
    Found(FoundAreas<'a>),
    #[cfg_attr(not(feature = "station"), allow(dead_code))]
    Stored(&'a [ParsedArea]),
}

impl<'a> AreaList<'a> {
    /// Widest first.
    pub fn iter(self) -> impl Iterator<Item = AdminArea<'a>> {
        let (found, stored) = match self {
            AreaList::Found(found) => (Some(found), &[][..]),
            AreaList::Stored(stored) => (None, stored),
        };
        let borrowed = |ParsedArea { level, name, code }: &'a ParsedArea| AdminArea { level: *level, name, code };
        found.into_iter().flat_map(FoundAreas::iter).chain(stored.iter().map(borrowed))
    }
}

impl Serialize for AreaList<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// A place as the output has it. Unlike a [`Place`], it can be made from a stored row or a frame.
#[derive(Clone, Copy, Default, Serialize)]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub osm_id: Option<OsmId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_street: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house_number: Option<HouseNumber>,
    /// `None` if no pack had boundaries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub areas: Option<AreaList<'a>>,
    /// Only maps show it.
    #[serde(skip)]
    pub line: Option<Line<'a>>,
}

impl<'a> PlaceJson<'a> {
    pub fn area_at(&self, level: u8) -> Option<AdminArea<'a>> {
        self.areas?.iter().find(|area| area.level == level)
    }

    /// As [`Place::spot`], for one that was stored.
    pub fn spot(&self) -> Option<Spot<'a>> {
        let PlaceJson { name, feature_code, code, .. } = *self;
        let (point, has_parents_point) = (Point::new(self.lat, self.lon).ok()?, self.point_source == "parent");
        let radius_km = if self.line.is_some() { 0.0 } else { self.radius_km };
        Some(Spot { name, feature_code, code, point, radius_km, has_parents_point })
    }

    /// Its point, in a form that can be hashed.
    pub fn key(&self) -> [u64; 2] {
        [self.lat, self.lon].map(f64::to_bits)
    }

    /// A point that is no gazetteer's.
    pub fn bare(lat: f64, lon: f64, radius_km: f32) -> Self {
        PlaceJson { lat, lon, radius_km, point_source: "own", ..PlaceJson::default() }
    }

    /// With its house number or its cross street: "350 5th Avenue", "Main Street & Union Street".
    pub fn full_name(&self) -> Cow<'_, str> {
        match (self.house_number, self.cross_street) {
            (Some(number), _) => format!("{number} {}", self.name).into(),
            (_, Some(other)) => format!("{} & {other}", self.name).into(),
            (None, None) => self.name.into(),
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
            point_source: place.point_source.as_str(),
            code: place.code,
            osm_id: place.osm_id,
            cross_street: place.cross_street,
            house_number: place.house_number,
            areas: place.found_areas().map(AreaList::Found),
            line: place.line,
        }
    }
}

#[derive(Serialize)]
pub struct Alternative<'a> {
    pub probability: f32,
    pub place: PlaceJson<'a>,
}

#[derive(Serialize)]
pub struct Weight {
    pub reason: &'static str,
    pub weight: f32,
}

/// It serialises as the output contract's mention, as [`ParsedMention`](super::parsed::ParsedMention) must too.
#[derive(Default, Serialize)]
pub struct Found<'a> {
    pub kind: &'a str,
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    pub char_start: usize,
    pub char_end: usize,
    pub usage: &'a str,
    pub r#type: &'a str,
    pub confidence: f32,
    pub local_confidence: Option<f32>,
    pub r#match: Option<&'a str>,
    pub place: Option<PlaceJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternatives: Option<Vec<Alternative<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Vec<Weight>>,
    /// Absent for the machine's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_by: Option<&'a str>,
    /// Beside what a person has set: what the machine had found in the same words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<Vec<Found<'a>>>,
    /// The runner-up that the explanation weighs it against.
    #[serde(skip)]
    pub rival: Option<PlaceJson<'a>>,
    #[serde(skip)]
    pub is_anchor: bool,
}

impl<'a> Found<'a> {
    pub fn new(mention: &Mention<'a>, detail: Detail) -> Found<'a> {
        let alternatives = || {
            let alternative =
                |(place, share)| Alternative { probability: rounded(share), place: PlaceJson::from(place) };
            mention.alternatives().map(alternative)
        };
        let weight = |(reason, weight): (Reason, f32)| Weight { reason: reason.as_str(), weight: rounded(weight) };
        Found {
            kind: mention.kind().as_str(),
            text: mention.text(),
            start: mention.range().start,
            end: mention.range().end,
            char_start: mention.char_range().start,
            char_end: mention.char_range().end,
            usage: mention.usage().as_str(),
            r#type: mention.toponym_type().as_str(),
            confidence: rounded(mention.confidence()),
            local_confidence: mention.local_confidence().map(rounded),
            r#match: mention.name_match().map(NameMatch::as_str),
            place: mention.place().map(PlaceJson::from),
            alternatives: (detail.alternatives > 0).then(|| alternatives().take(detail.alternatives).collect()),
            explanation: detail.explain.then(|| mention.reasons().map(weight).collect()),
            rival: detail.explain.then(|| alternatives().next()).flatten().map(|rival| rival.place),
            is_anchor: mention.is_anchor(),
            ..Found::default()
        }
    }

    pub fn is_literal(&self) -> bool {
        self.usage == "literal"
    }

    /// One that has none, as it has no place, reaches only 0.
    pub fn reaches_local_confidence(&self, least: f32) -> bool {
        self.local_confidence.unwrap_or_default() >= least
    }
}
