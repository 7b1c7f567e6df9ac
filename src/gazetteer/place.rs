//! A place as users get it.

use super::areas::{Boundaries, FoundAreas, Spot};
use super::streets::Line;
use super::{AdminArea, OsmId, PointSource, Region};
use crate::geo::Point;
use crate::language::streets::HouseNumber;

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
    /// The code that you gave an own place, or the P-code of an area.
    pub code: Option<&'a str>,
    /// Its object in OpenStreetMap, if its pack was built from that. A street, junction or address has the street's longest way.
    pub osm_id: Option<OsmId>,
    /// For a junction, the name of the street that meets the one in [`name`](Self::name).
    pub cross_street: Option<&'a str>,
    /// For an address, its number on the street in [`name`](Self::name).
    pub house_number: Option<HouseNumber>,
    /// For a whole street, its course.
    pub line: Option<Line<'a>>,
    /// For a country or a division: its region, and how many levels a place inside it shares.
    pub(crate) area: Option<(Region, u8)>,
    pub(crate) boundaries: Boundaries<'a>,
}

impl<'a> Place<'a> {
    /// The administrative areas that it lies in, widest first. Only a pack with boundaries gives any.
    ///
    /// A country, a division or another wide place has only those that hold it whole. Each call searches the packs, and
    /// allocates nothing.
    pub fn areas(&self) -> impl Iterator<Item = AdminArea<'a>> + use<'a> {
        self.found_areas().into_iter().flat_map(FoundAreas::iter)
    }

    /// `None` if no pack has boundaries.
    pub(crate) fn found_areas(&self) -> Option<FoundAreas<'a>> {
        self.boundaries.areas_of(self.spot())
    }

    pub(crate) fn spot(&self) -> Spot<'a> {
        let Place { name, feature_code, code, point, radius_km, .. } = *self;
        // A street is no wider for being long.
        let radius_km = if self.line.is_some() { 0.0 } else { radius_km };
        Spot { name, feature_code, code, point, radius_km, has_parents_point: self.point_source == PointSource::Parent }
    }

    /// A bare point, as one that knows the boundaries of the engine that found it.
    pub(crate) fn among<'b>(self, boundaries: Boundaries<'b>) -> Place<'b>
    where
        'a: 'b,
    {
        Place { boundaries, ..self }
    }

    /// A point that is no gazetteer's.
    pub(crate) fn bare(point: Point, radius_km: f64, point_source: PointSource) -> Place<'static> {
        // More digits would claim more than is known.
        let steps_a_km = if radius_km < 1.0 { 1000.0 } else { 10.0 };
        Place {
            geonameid: None,
            name: "",
            point,
            point_source,
            radius_km: ((radius_km * steps_a_km).ceil() / steps_a_km) as f32,
            feature_code: "",
            country: None,
            admin1: None,
            admin2: None,
            population: 0,
            code: None,
            osm_id: None,
            cross_street: None,
            house_number: None,
            line: None,
            area: None,
            boundaries: Boundaries::default(),
        }
    }
}
