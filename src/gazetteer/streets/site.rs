//! A street, a junction or an address: where it is goes in, and a place as users get it comes out.

use super::houses::{self, BUILDING_METRES, Placement};
use super::{Junction, Street, StreetRecord, Streets};
use crate::gazetteer::{Gazetteer, OsmId, Place, PointSource};
use crate::geo::plane::{GridPoint, Plane};
use crate::language::streets::{HouseNumber, WrittenNumber};

/// What is said to be on a street may stand back from it, or be round its corner.
const FRONTAGE_METRES: f64 = 150.0;
/// Streets that the map does not join still make a corner if they come this close.
const WIDEST_MISS_METRES: f64 = 250.0;
/// A number that would lie further off than this is taken for a slip.
const MOST_STREET_RADII: f32 = 3.0;
/// What is said to be at a junction may be half a block from it.
const CORNER_METRES: f64 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SiteKind {
    Street,
    /// With the index of the other street. For a stretch, that of the first one that bounds it.
    Junction(u32),
    Address(HouseNumber),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub kind: SiteKind,
    pub layer: u16,
    pub street: u32,
    pub point: GridPoint,
    pub radius_metres: f32,
    pub is_approximate: bool,
}

/// How well a street's known houses account for a number.
#[derive(Clone, Copy, Debug)]
pub struct NumberFit {
    /// `None` if the street has no known houses.
    pub placement: Option<Placement>,
    /// How far from the street the run of its numbers would put it.
    pub metres_off_street: f64,
}

impl Street<'_> {
    pub fn site(&self, layer: u16) -> Site {
        let radius_metres = (self.record.radius_metres() + FRONTAGE_METRES) as f32;
        Site {
            kind: SiteKind::Street,
            layer,
            street: self.index,
            point: self.record.point,
            radius_metres,
            is_approximate: false,
        }
    }

    pub fn junction_site(&self, layer: u16, junction: Junction) -> Site {
        let radius_metres = (junction.radius_metres + CORNER_METRES) as f32;
        Site { kind: SiteKind::Junction(junction.other), point: junction.point, radius_metres, ..self.site(layer) }
    }

    pub fn stretch_site(&self, layer: u16, from: Junction, to: Junction) -> Site {
        let plane = Plane::at(from.point);
        let (point, _) = self.nearest_to(plane.point(plane.vector(to.point).map(|metres| metres / 2.0)));
        let reach = Plane::at(point).metres_to(from.point).max(Plane::at(point).metres_to(to.point));
        self.junction_site(layer, Junction { other: from.other, point, radius_metres: reach })
    }

    pub fn address_site(&self, layer: u16, written: WrittenNumber, spelling: HouseNumber) -> (Site, NumberFit) {
        let whole = Site { kind: SiteKind::Address(spelling), is_approximate: true, ..self.site(layer) };
        let Some(mut placed) = houses::place(self.houses(), written.value(self.details.is_hyphenated)) else {
            return (whole, NumberFit { placement: None, metres_off_street: 0.0 });
        };
        let mut metres_off_street = 0.0;
        // Between close houses, the buildings are nearer to the truth than the street's line is.
        if placed.radius_metres > 1.6 * BUILDING_METRES {
            (placed.point, metres_off_street) = self.nearest_to(placed.point);
        }
        let block_metres = if written.count > 1 { f64::from(written.count.min(1000)) * 0.5 } else { 0.0 };
        let radius_metres = (placed.radius_metres + metres_off_street + block_metres) as f32;
        let is_approximate = placed.placement != Placement::Mapped || written.count > 1;
        let site = Site { point: placed.point, radius_metres, is_approximate, ..whole };
        let fit = NumberFit { placement: Some(placed.placement), metres_off_street };
        if radius_metres > MOST_STREET_RADII * whole.radius_metres.max(1000.0) {
            return (whole, NumberFit { placement: None, ..fit });
        }
        // A number that lies off the street's end is not on the rest of it either.
        let says_more = placed.radius_metres as f32 <= whole.radius_metres || metres_off_street > placed.radius_metres;
        (if says_more { site } else { whole }, fit)
    }

    /// The point of its line that is nearest to `point`, and the metres between them.
    pub fn nearest_to(&self, point: GridPoint) -> (GridPoint, f64) {
        Plane::at(point).nearest(self.line().segments()).unwrap_or((self.record.point, 0.0))
    }

    /// False spares the look at the other's line.
    pub fn may_come_near(&self, other: StreetRecord) -> bool {
        Plane::at(self.record.point).metres_to(other.point)
            <= self.record.radius_metres() + other.radius_metres() + WIDEST_MISS_METRES
    }

    /// Where it nearly meets `other`, if one of them ends close to the other.
    pub fn near_miss(&self, other: &Street) -> Option<Junction> {
        /// Bounds the work for two long roads.
        const MOST_VERTICES: usize = 64;
        let closest = |from: &Street, to: &Street| {
            let (plane, reach) = (Plane::at(to.record.point), to.record.radius_metres() + WIDEST_MISS_METRES);
            let in_reach = from.line().vertices().filter(|&(vertex, _)| plane.metres_to(vertex) <= reach);
            in_reach.take(MOST_VERTICES).map(|(vertex, _)| to.nearest_to(vertex)).min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (point, metres) =
            closest(self, other).into_iter().chain(closest(other, self)).min_by(|a, b| a.1.total_cmp(&b.1))?;
        (metres <= WIDEST_MISS_METRES).then_some(Junction { other: other.index, point, radius_metres: metres })
    }
}

impl Gazetteer {
    /// Each layer that has streets, the last first.
    pub fn street_layers(&self) -> impl Iterator<Item = (u16, &Streets)> {
        self.layers.iter().enumerate().rev().filter_map(|(index, layer)| Some((index as u16, layer.streets.as_ref()?)))
    }

    pub fn place_of_site(&self, site: &Site) -> Place<'_> {
        let layer = &self.layers[usize::from(site.layer)];
        let street = |index| layer.streets.as_ref()?.street(index);
        let (main, region) = (street(site.street), layer.surroundings.region);
        let mapped = main.as_ref().filter(|main| main.details.way != 0);
        let (feature_code, cross_street, house_number) = match site.kind {
            SiteKind::Street => ("ST", None, None),
            SiteKind::Junction(other) => ("RDJCT", street(other).map(|other| other.details.name), None),
            SiteKind::Address(number) => ("HSE", None, Some(number)),
        };
        let point_source = if site.is_approximate { PointSource::Approximate } else { PointSource::Own };
        let (admin1, admin2) = self.division_names(region);
        Place {
            name: main.as_ref().map_or("", |main| main.details.name),
            feature_code,
            country: layer.surroundings.country(),
            admin1,
            admin2,
            osm_id: mapped.map(|main| OsmId::Way(main.details.way)),
            cross_street,
            house_number,
            line: mapped.filter(|_| site.kind == SiteKind::Street).map(|main| main.line()),
            boundaries: self.boundaries(),
            ..Place::bare(site.point.point(), f64::from(site.radius_metres) / 1000.0, point_source)
        }
    }
}
