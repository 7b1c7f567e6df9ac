//! A place as users get it.

use super::{PointSource, Region};
use crate::geo::Point;

/// A gazetteer entry, or a bare point that a text spells out. It borrows from the engine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place<'a> {
    /// Its GeoNames id. Points, your own places and features from other sources have none.
    pub geonameid: Option<u32>,
    /// Its main name, or its name in the language of [`EngineBuilder::names`](crate::EngineBuilder::names).
    pub name: &'a str,
    /// Where it is.
    pub point: Point,
    /// Whether that point is really its own.
    pub point_source: PointSource,
    /// About how far from the point the thing meant may be: the extent of an area, or the precision of a point.
    pub radius_km: f32,
    /// Its [GeoNames feature code](https://www.geonames.org/export/codes.html), or the kind of an own place. May be empty.
    pub feature_code: &'a str,
    /// The ISO 3166-1 alpha-2 code of its country.
    pub country: Option<&'a str>,
    /// The name of its first-level division, such as a state.
    pub admin1: Option<&'a str>,
    /// The name of its second-level division, such as a county.
    pub admin2: Option<&'a str>,
    /// Zero if unknown.
    pub population: u64,
    /// The code that you gave an own place.
    pub code: Option<&'a str>,
    /// For a country or a division: its region, and how many levels a place inside it shares.
    pub(crate) area: Option<(Region, u8)>,
}
