//! A mention as the store holds it: a row or JSON goes in, and what the writers take comes out.

use rusqlite::Row;
use rusqlite::types::FromSql;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Result;
use crate::gazetteer::OsmId;
use crate::gazetteer::areas::Boundaries;
use crate::gazetteer::streets::Line;
use crate::language::streets::HouseNumber;
use crate::record::parsed::ParsedArea;
use crate::record::{AreaList, BY_A_PERSON, Found, PlaceJson};

pub const COLUMNS: &str = "
    kind, text, byte_start, byte_end, char_start, char_end, usage, type, confidence, name_match, is_anchor,
    geonameid, name, lat, lon, feature_code, country, admin1, admin2, population, radius_km, point_source, code";
/// A store of version 1 lacks these.
pub const LATER_COLUMNS: [&str; 7] =
    ["osm_id", "cross_street", "house_number", "line", "areas", "local_confidence", "machine"];

/// Its JSON is that of the output's place. It is stored, so a new field needs a default.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredPlace {
    pub geonameid: Option<u32>,
    pub name: String,
    pub lat: f64,
    pub lon: f64,
    pub feature_code: String,
    pub country: Option<String>,
    pub admin1: Option<String>,
    pub admin2: Option<String>,
    pub population: u64,
    pub radius_km: f32,
    pub point_source: String,
    pub code: Option<String>,
    pub osm_id: Option<OsmId>,
    pub cross_street: Option<String>,
    pub house_number: Option<String>,
    pub line: Option<Vec<u8>>,
    pub areas: Option<Vec<ParsedArea>>,
}

/// Its JSON is that of the output's mention, and is stored too.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredMention {
    pub kind: String,
    pub text: String,
    pub start: usize,
    pub end: usize,
    pub char_start: usize,
    pub char_end: usize,
    pub usage: String,
    pub r#type: String,
    pub confidence: f32,
    pub r#match: Option<String>,
    pub is_anchor: bool,
    pub place: Option<StoredPlace>,
    pub local_confidence: Option<f32>,
    /// If a person has set it: the machine's mentions of the same words.
    pub machine: Option<Vec<StoredMention>>,
}

/// Takes a row's columns in order.
pub struct Columns<'r, 's>(&'r Row<'s>, usize);

impl<'r, 's> Columns<'r, 's> {
    pub fn of(row: &'r Row<'s>) -> Self {
        Columns(row, 0)
    }

    pub fn next<T: FromSql>(&mut self) -> Result<T> {
        self.1 += 1;
        Ok(self.0.get(self.1 - 1)?)
    }

    fn next_or_default<T: FromSql + Default>(&mut self) -> Result<T> {
        self.next().map(Option::unwrap_or_default)
    }

    pub fn next_json<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        Ok(self.next::<Option<String>>()?.map(|json| serde_json::from_str(&json)).transpose()?)
    }
}

impl StoredPlace {
    fn of_columns(row: &mut Columns) -> Result<Option<StoredPlace>> {
        let (geonameid, name, lat) = (row.next()?, row.next_or_default()?, row.next::<Option<f64>>()?);
        let place = StoredPlace {
            geonameid,
            name,
            lat: lat.unwrap_or_default(),
            lon: row.next_or_default()?,
            feature_code: row.next_or_default()?,
            country: row.next()?,
            admin1: row.next()?,
            admin2: row.next()?,
            population: row.next_or_default()?,
            radius_km: row.next_or_default()?,
            point_source: row.next_or_default()?,
            code: row.next()?,
            osm_id: row.next::<Option<String>>()?.and_then(|id| id.parse().ok()),
            cross_street: row.next()?,
            house_number: row.next()?,
            line: row.next()?,
            areas: row.next_json()?,
        };
        Ok(lat.map(|_| place))
    }

    pub fn of(place: PlaceJson) -> StoredPlace {
        StoredPlace {
            geonameid: place.geonameid,
            name: place.name.into(),
            lat: place.lat,
            lon: place.lon,
            feature_code: place.feature_code.into(),
            country: place.country.map(String::from),
            admin1: place.admin1.map(String::from),
            admin2: place.admin2.map(String::from),
            population: place.population,
            radius_km: place.radius_km,
            point_source: place.point_source.into(),
            code: place.code.map(String::from),
            osm_id: place.osm_id,
            cross_street: place.cross_street.map(String::from),
            house_number: place.house_number.map(|number| number.to_string()),
            line: place.line.map(|line| line.0.into()),
            areas: place.areas.map(|areas| areas.iter().map(ParsedArea::from).collect()),
        }
    }

    /// Its areas are those of `boundaries`, if there are any, and else those that it was stored with.
    pub fn lent<'a>(&'a self, boundaries: Boundaries<'a>) -> PlaceJson<'a> {
        let place = PlaceJson {
            geonameid: self.geonameid,
            name: &self.name,
            lat: self.lat,
            lon: self.lon,
            feature_code: &self.feature_code,
            country: self.country.as_deref(),
            admin1: self.admin1.as_deref(),
            admin2: self.admin2.as_deref(),
            population: self.population,
            radius_km: self.radius_km,
            point_source: &self.point_source,
            code: self.code.as_deref(),
            osm_id: self.osm_id,
            cross_street: self.cross_street.as_deref(),
            house_number: self.house_number.as_ref().map(HouseNumber::new),
            line: self.line.as_deref().map(Line),
            areas: self.areas.as_deref().map(AreaList::Stored),
        };
        let found = place.spot().and_then(|spot| boundaries.areas_of(spot));
        PlaceJson { areas: found.map(AreaList::Found).or(place.areas), ..place }
    }
}

impl StoredMention {
    /// The row has the [`COLUMNS`], and then the [`LATER_COLUMNS`].
    pub fn of_row(row: &Row) -> Result<StoredMention> {
        let row = &mut Columns::of(row);
        Ok(StoredMention {
            kind: row.next()?,
            text: row.next()?,
            start: row.next()?,
            end: row.next()?,
            char_start: row.next()?,
            char_end: row.next()?,
            usage: row.next()?,
            r#type: row.next()?,
            confidence: row.next()?,
            r#match: row.next()?,
            is_anchor: row.next()?,
            place: StoredPlace::of_columns(row)?,
            local_confidence: row.next()?,
            machine: row.next_json()?,
        })
    }

    /// Of one that the machine has found.
    pub fn of(mention: &Found) -> StoredMention {
        StoredMention {
            kind: mention.kind.into(),
            text: mention.text.into(),
            start: mention.start,
            end: mention.end,
            char_start: mention.char_start,
            char_end: mention.char_end,
            usage: mention.usage.into(),
            r#type: mention.r#type.into(),
            confidence: mention.confidence,
            r#match: mention.r#match.map(String::from),
            is_anchor: mention.is_anchor,
            place: mention.place.map(StoredPlace::of),
            local_confidence: mention.local_confidence,
            machine: None,
        }
    }

    pub fn lent<'a>(&'a self, boundaries: Boundaries<'a>) -> Found<'a> {
        Found {
            kind: &self.kind,
            text: &self.text,
            start: self.start,
            end: self.end,
            char_start: self.char_start,
            char_end: self.char_end,
            usage: &self.usage,
            r#type: &self.r#type,
            confidence: self.confidence,
            local_confidence: self.local_confidence,
            r#match: self.r#match.as_deref(),
            is_anchor: self.is_anchor,
            place: self.place.as_ref().map(|place| place.lent(boundaries)),
            set_by: self.machine.is_some().then_some(BY_A_PERSON),
            machine: self.machine.as_ref().map(|mentions| mentions.iter().map(|one| one.lent(boundaries)).collect()),
            ..Found::default()
        }
    }
}
