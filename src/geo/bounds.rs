//! Boxes of latitude and longitude.

use serde::{Deserialize, Serialize};

use super::plane::{FULL_TURN, GridPoint, Plane};

/// One that crosses the antimeridian counts its longitudes on past 180°.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub south_west: GridPoint,
    pub north_east: GridPoint,
}

#[allow(dead_code, reason = "the map page and toposift-gazetteer each call some")]
impl Bounds {
    pub const WORLD: Bounds = Bounds {
        south_west: GridPoint { lat: -FULL_TURN / 4, lon: -FULL_TURN / 2 },
        north_east: GridPoint { lat: FULL_TURN / 4, lon: FULL_TURN / 2 },
    };

    pub fn at(point: GridPoint) -> Bounds {
        Bounds { south_west: point, north_east: point }
    }

    pub fn of(points: impl IntoIterator<Item = GridPoint>) -> Option<Bounds> {
        points.into_iter().map(Bounds::at).reduce(Bounds::with)
    }

    pub fn with(self, other: Bounds) -> Bounds {
        let corner = |a: GridPoint, b: GridPoint, pick: fn(i32, i32) -> i32| GridPoint {
            lat: pick(a.lat, b.lat),
            lon: pick(a.lon, b.lon),
        };
        Bounds {
            south_west: corner(self.south_west, other.south_west, i32::min),
            north_east: corner(self.north_east, other.north_east, i32::max),
        }
    }

    pub fn centre(self) -> GridPoint {
        let Bounds { south_west, north_east } = self;
        GridPoint { lat: south_west.lat.midpoint(north_east.lat), lon: south_west.lon.midpoint(north_east.lon) }
    }

    /// Its point that is nearest to `point`, the short way round.
    pub fn nearest_to(self, point: GridPoint) -> GridPoint {
        let Bounds { south_west, north_east } = self;
        let turn = if self.centre().lon.saturating_sub(point.lon) > FULL_TURN / 2 { FULL_TURN } else { 0 };
        let within = |steps: i32, least: i32, most: i32| steps.max(least).min(most);
        GridPoint {
            lat: within(point.lat, south_west.lat, north_east.lat),
            lon: within(point.lon + turn, south_west.lon, north_east.lon),
        }
    }

    /// From its centre to a corner.
    pub fn radius_metres(self) -> f64 {
        Plane::at(self.centre()).metres_to(self.north_east)
    }

    pub fn widened(self, metres: f64) -> Bounds {
        let mut margin = Plane::at(self.centre()).point([metres; 2]).minus(self.centre());
        // Near a pole a few kilometres go round the world.
        margin.lon = margin.lon.clamp(0, FULL_TURN / 2);
        Bounds { south_west: self.south_west.minus(margin), north_east: self.north_east.plus(margin) }
    }

    /// Whether they share a point, in this or a neighbouring turn of the world.
    #[inline]
    pub fn meets(self, other: Bounds) -> bool {
        let [west, east] = [other.south_west.lon, other.north_east.lon].map(i64::from);
        let meets_in =
            |turn: i64| i64::from(self.south_west.lon) <= east + turn && west + turn <= i64::from(self.north_east.lon);
        self.south_west.lat <= other.north_east.lat
            && other.south_west.lat <= self.north_east.lat
            && [0, FULL_TURN.into(), (-FULL_TURN).into()].into_iter().any(meets_in)
    }
}
