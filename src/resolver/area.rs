//! A home area or a wall, and how near a place is to one.

use std::sync::Arc;

use crate::gazetteer::areas::SharedArea;
use crate::gazetteer::{Entry, Gazetteer, Place, Region, Vicinity};
use crate::geo::Point;
use crate::geo::plane::GridPoint;
use crate::pack::Error;

const WIDEST_DISTRICT_KM: f32 = 300.0;
/// A home's radius is a round guess, so a place this little beyond it is no outsider.
pub(super) const FRINGE_RADII: f32 = 0.2;

/// A part of the world, for [`Options::near`](crate::Options::near) and [`Options::within`](crate::Options::within).
#[derive(Clone, Debug)]
pub struct Area {
    /// Absent for a list of countries.
    circle: Option<(Point, f32)>,
    /// Each region with the levels that a place must share with it. Empty for a circle.
    regions: Vec<(Region, u8)>,
    /// Its real border, which then stands in place of its regions. The circle holds it.
    shape: Option<SharedArea>,
    /// Its places' names, once an engine has surveyed it.
    vicinity: Option<Arc<Vicinity>>,
}

/// How near a place is to an area.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Proximity {
    pub is_inside: bool,
    /// Absent for a list of countries.
    pub circle: Option<Circle>,
}

/// An area's circle, as seen from a place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Circle {
    pub km_from_centre: f32,
    pub radius_km: f32,
}

impl Area {
    /// The radius that [`Area::of`] gives to a town or any other small place.
    pub const DEFAULT_RADIUS_KM: f64 = 50.0;

    /// All within `radius_km` of `centre`.
    pub fn circle(centre: Point, radius_km: f64) -> Result<Area, Error> {
        if !(radius_km > 0.0 && radius_km.is_finite()) {
            return Err(Error::Argument { value: radius_km.to_string(), expected: "a radius above 0 km" });
        }
        Ok(Area { circle: Some((centre, radius_km as f32)), regions: Vec::new(), shape: None, vicinity: None })
    }

    /// The countries with these ISO 3166-1 alpha-2 codes, in either case.
    pub fn countries(codes: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Area, Error> {
        let refused = |code: &str| Error::Argument { value: code.into(), expected: "a two-letter country code" };
        let region = |code: &str| match code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            true => Ok((Region::new(&code.to_ascii_uppercase(), "", ""), 1)),
            false => Err(refused(code)),
        };
        let regions: Vec<_> = codes.into_iter().map(|code| region(code.as_ref())).collect::<Result<_, _>>()?;
        if regions.is_empty() {
            Err(refused(""))
        } else {
            Ok(Area { circle: None, regions, shape: None, vicinity: None })
        }
    }

    /// A country or a division itself, or the surroundings of any other place.
    ///
    /// Where a pack has its boundaries, it has its real shape.
    pub fn of(place: &Place) -> Area {
        let Some((area, shape)) = place.boundaries.shape_of(place.spot()) else { return Area::without_shape(place) };
        let circle = Some((area.point.point(), area.radius_km));
        Area { circle, regions: Vec::new(), shape: Some(shape), vicinity: None }
    }

    fn without_shape(place: &Place) -> Area {
        let least_km = if place.area.is_some() { 0.0 } else { Area::DEFAULT_RADIUS_KM as f32 };
        Area {
            circle: Some((place.point, place.radius_km.max(least_km))),
            regions: place.area.into_iter().collect(),
            shape: None,
            vicinity: None,
        }
    }

    /// As far as a place's addresses reach.
    pub(crate) fn around(place: &Place) -> Area {
        const OUTSKIRTS_KM: f32 = 3.0;
        Area { circle: Some((place.point, place.radius_km + OUTSKIRTS_KM)), ..Area::without_shape(place) }
    }

    pub(crate) fn surveyed(self, gazetteer: &Gazetteer) -> Area {
        let entries = match self.circle.filter(|_| self.regions.is_empty()) {
            Some((centre, km)) => gazetteer.within(centre, km * (1.0 + FRINGE_RADII)),
            None => gazetteer.all_where(|entry| self.holds(entry)),
        };
        Area { vicinity: Some(Arc::new(Vicinity::new(gazetteer, entries))), ..self }
    }

    /// Its centre and its radius in kilometres. A list of countries has none.
    pub(crate) fn extent(&self) -> Option<(Point, f32)> {
        self.circle
    }

    pub(crate) fn vicinity(&self) -> Option<&Vicinity> {
        self.vicinity.as_deref()
    }

    pub(crate) fn holds(&self, entry: &Entry) -> bool {
        if self.regions.is_empty() || entry.region == Region::default() {
            self.proximity(entry).is_inside
        } else {
            self.has_region_of(entry)
        }
    }

    fn has_region_of(&self, entry: &Entry) -> bool {
        self.regions.iter().any(|&(region, levels)| region.shared_levels(entry.region) >= levels)
    }

    /// Whether it is small enough that to lie in it says much of a place.
    pub(crate) fn is_district(&self) -> bool {
        self.circle.is_some_and(|(_, radius_km)| radius_km <= WIDEST_DISTRICT_KM)
    }

    /// How far a place that reaches `reach_km` from its point is beyond its edge, in its own radii.
    pub(crate) fn radii_outside(&self, entry: &Entry, reach_km: f32) -> f32 {
        // A country's neighbours cannot be told from the rest of the world.
        const ABROAD: f32 = 10.0;
        let Proximity { is_inside: false, circle } = self.proximity(entry) else { return 0.0 };
        circle.map_or(ABROAD, |circle| {
            (circle.km_from_centre - circle.radius_km - reach_km).max(0.0) / circle.radius_km.max(1.0)
        })
    }

    /// How far beyond it a point in `region` is, as far as that can be told. It is negative inside a circle.
    pub(crate) fn km_outside(&self, point: Point, region: Region) -> f64 {
        let beyond_circle = self.circle.map(|(centre, km)| centre.distance_km(point) - f64::from(km));
        if let Some(shape) = self.shape.as_ref().filter(|_| beyond_circle <= Some(0.0)) {
            let (outline, point) = (shape.outline(), GridPoint::of(point));
            return if outline.holds(point) { 0.0 } else { outline.metres_from(point) / 1000.0 };
        }
        let is_inside = self.regions.iter().any(|&(own, levels)| own.shared_levels(region) >= levels);
        if is_inside {
            0.0
        } else {
            beyond_circle.unwrap_or(if region == Region::default() { 0.0 } else { f64::INFINITY })
        }
    }

    /// How far a point is from its centre: 0 there, and 1 at its edge and beyond.
    pub(crate) fn share_of_radius(&self, point: Point) -> f32 {
        self.circle.map_or(0.0, |(centre, km)| (centre.distance_km(point) as f32 / km).min(1.0))
    }

    pub(crate) fn proximity(&self, entry: &Entry) -> Proximity {
        let circle = self.circle.map(|(centre, radius_km)| Circle::measure(centre, radius_km, entry));
        // Seas, rivers and own places have no country to go by.
        let is_inside = if let Some(shape) = &self.shape {
            shape.outline().holds(GridPoint::of(entry.record.point()))
        } else if self.regions.is_empty() || entry.region == Region::default() {
            circle.is_some_and(Circle::holds_place)
        } else {
            self.has_region_of(entry)
        };
        Proximity { is_inside, circle }
    }
}

impl Circle {
    pub fn measure(centre: Point, radius_km: f32, entry: &Entry) -> Circle {
        Circle { km_from_centre: centre.distance_km(entry.record.point()) as f32, radius_km }
    }

    pub fn holds_place(self) -> bool {
        self.km_from_centre <= self.radius_km
    }
}

impl Proximity {
    /// 1 inside the area, and falling toward 0 with the distance from its edge.
    pub fn closeness(self) -> f32 {
        const AT_THE_EDGE: f32 = 0.8;
        const HALVED_AT_KM: f32 = 150.0;
        if self.is_inside {
            return 1.0;
        }
        self.circle.map_or(0.0, |circle| {
            let km_outside = (circle.km_from_centre - circle.radius_km).max(0.0);
            AT_THE_EDGE / (1.0 + (km_outside / HALVED_AT_KM).powi(2))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closeness_falls_with_the_distance_from_the_edge() {
        let area = Area::circle(Point::new(0.0, 0.0).unwrap(), 72.4).unwrap();
        let closeness = |lon| area.proximity(&Entry::example(0, "PPL", Region::default(), [0.0, lon])).closeness();
        assert_eq!(closeness(0.6), 1.0);
        // Two degrees are 222.4 km.
        assert!((closeness(2.0) - 0.4).abs() < 0.001);
        assert!(closeness(90.0) < 0.001);
    }

    #[test]
    fn a_list_of_countries_goes_by_country_alone() {
        let area = Area::countries(["ke", "UG"]).unwrap();
        let closeness = |region| area.proximity(&Entry::example(0, "PPL", region, [0.0, 34.0])).closeness();
        let regions = [Region::new("KE", "07", ""), Region::new("TZ", "07", ""), Region::default()];
        assert_eq!(regions.map(closeness), [1.0, 0.0, 0.0]);
    }
}
