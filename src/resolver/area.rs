use crate::gazetteer::{Entry, Place, Region};
use crate::geo::Point;
use crate::pack::Error;

/// A part of the world, for [`Options::near`](crate::Options::near) and [`Options::within`](crate::Options::within).
#[derive(Clone, Debug)]
pub struct Area {
    /// Absent for a list of countries.
    circle: Option<(Point, f32)>,
    /// Each region with the levels that a place must share with it. Empty for a circle.
    regions: Vec<(Region, u8)>,
}

/// Where a place stands to an area.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    pub is_inside: bool,
    /// The distance from the area's centre and the area's radius, if it has them.
    pub km: Option<(f32, f32)>,
}

impl Area {
    /// The radius that [`Area::of`] gives to a town or any other small place.
    pub const DEFAULT_RADIUS_KM: f64 = 50.0;

    /// All within `radius_km` of `centre`.
    pub fn circle(centre: Point, radius_km: f64) -> Result<Area, Error> {
        if !(radius_km > 0.0 && radius_km.is_finite()) {
            return Err(Error::Argument { value: radius_km.to_string(), expected: "a radius above 0 km" });
        }
        Ok(Area { circle: Some((centre, radius_km as f32)), regions: Vec::new() })
    }

    /// The countries with these ISO 3166-1 alpha-2 codes, in either case.
    pub fn countries(codes: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Area, Error> {
        let refused = |code: &str| Error::Argument { value: code.into(), expected: "a two-letter country code" };
        let region = |code: &str| match code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            true => Ok((Region::new(&code.to_ascii_uppercase(), "", ""), 1)),
            false => Err(refused(code)),
        };
        let regions: Vec<_> = codes.into_iter().map(|code| region(code.as_ref())).collect::<Result<_, _>>()?;
        if regions.is_empty() { Err(refused("")) } else { Ok(Area { circle: None, regions }) }
    }

    /// A country or a division itself, or the surroundings of any other place.
    pub fn of(place: &Place) -> Area {
        let least_km = if place.area.is_some() { 0.0 } else { Area::DEFAULT_RADIUS_KM as f32 };
        Area { circle: Some((place.point, place.radius_km.max(least_km))), regions: place.area.into_iter().collect() }
    }

    pub(crate) fn standing(&self, entry: &Entry) -> Standing {
        let km = self.circle.map(|(centre, radius)| (centre.distance_km(entry.record.point()) as f32, radius));
        let is_in_circle = km.is_some_and(|(km, radius)| km <= radius);
        // Seas, rivers and own places have no country to go by.
        let is_inside = match self.regions.is_empty() || entry.region == Region::default() {
            true => is_in_circle,
            false => self.regions.iter().any(|&(region, levels)| region.shared_levels(entry.region) >= levels),
        };
        Standing { is_inside, km }
    }
}

impl Standing {
    /// From 1 at the heart of the area to 0 far from it.
    pub fn closeness(self) -> f32 {
        match self.km {
            _ if self.is_inside => 1.0,
            Some((km, radius)) => 0.8 / (1.0 + ((km - radius).max(0.0) / 150.0).powi(2)),
            None => 0.0,
        }
    }
}
