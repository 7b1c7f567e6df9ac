//! Geometry at the scale of streets: points on a grid of about a metre, and a flat map around one of them.

use serde::{Deserialize, Serialize};

use super::{EARTH_RADIUS_KM, Point};

pub const STEPS_A_DEGREE: f64 = 1e5;
const HALF_TURN: i64 = 180 * STEPS_A_DEGREE as i64;
pub const FULL_TURN: i32 = 2 * HALF_TURN as i32;
pub const METRES_A_STEP: f64 = EARTH_RADIUS_KM * 1000.0 * std::f64::consts::PI / HALF_TURN as f64;

/// A position, or the way from one to another, in steps of 0.00001°.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GridPoint {
    pub lat: i32,
    pub lon: i32,
}

impl GridPoint {
    pub fn of(point: Point) -> GridPoint {
        GridPoint { lat: (point.lat * STEPS_A_DEGREE).round() as i32, lon: (point.lon * STEPS_A_DEGREE).round() as i32 }
    }

    /// Always a valid point, whatever a damaged pack gave.
    pub fn point(self) -> Point {
        let lat = (f64::from(self.lat) / STEPS_A_DEGREE).clamp(-90.0, 90.0);
        Point { lat, lon: wrapped(self.lon.into()) as f64 / STEPS_A_DEGREE }
    }

    pub fn plus(self, step: GridPoint) -> GridPoint {
        GridPoint { lat: self.lat.wrapping_add(step.lat), lon: self.lon.wrapping_add(step.lon) }
    }

    pub fn minus(self, other: GridPoint) -> GridPoint {
        GridPoint { lat: self.lat.wrapping_sub(other.lat), lon: self.lon.wrapping_sub(other.lon) }
    }
}

fn wrapped(lon: i64) -> i64 {
    if lon.abs() <= HALF_TURN { lon } else { (lon + HALF_TURN).rem_euclid(2 * HALF_TURN) - HALF_TURN }
}

/// Metres east and north.
pub type Vector = [f64; 2];

pub fn length([east, north]: Vector) -> f64 {
    (east * east + north * north).sqrt()
}

pub fn difference(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// The point at `share` of the way from `from` to `to`.
pub fn between(from: Vector, to: Vector, share: f64) -> Vector {
    [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share]
}

/// The point of a segment that is nearest to `point`.
pub fn nearest_on([from, to]: [Vector; 2], point: Vector) -> Vector {
    let along = difference(to, from);
    let share = dot(difference(point, from), along) / dot(along, along).max(f64::MIN_POSITIVE);
    between(from, to, share.clamp(0.0, 1.0))
}

/// A flat map with a point at its origin. It is true to a thousandth within 10 km, away from the poles.
#[derive(Clone, Copy)]
pub struct Plane {
    origin: GridPoint,
    metres_a_step_east: f64,
}

impl Plane {
    pub fn at(origin: GridPoint) -> Plane {
        Plane { origin, metres_a_step_east: METRES_A_STEP * origin.point().lat.to_radians().cos().max(1e-3) }
    }

    pub fn vector(&self, point: GridPoint) -> Vector {
        let east = wrapped(i64::from(point.lon) - i64::from(self.origin.lon));
        [east as f64 * self.metres_a_step_east, (f64::from(point.lat) - f64::from(self.origin.lat)) * METRES_A_STEP]
    }

    pub fn point(&self, [east, north]: Vector) -> GridPoint {
        self.origin.plus(GridPoint {
            lat: (north / METRES_A_STEP).round() as i32,
            lon: (east / self.metres_a_step_east).round() as i32,
        })
    }

    /// From the origin.
    pub fn metres_to(&self, point: GridPoint) -> f64 {
        length(self.vector(point))
    }

    /// The point of `segments` that is nearest to the origin, and how many metres away it is.
    pub fn nearest(&self, segments: impl Iterator<Item = [GridPoint; 2]>) -> Option<(GridPoint, f64)> {
        let feet = segments.map(|ends| nearest_on(ends.map(|end| self.vector(end)), [0.0; 2]));
        let (foot, _) = feet.map(|foot| (foot, dot(foot, foot))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((self.point(foot), length(foot)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plane_agrees_with_the_sphere_also_across_the_antimeridian() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let lat = random.f64() * 120.0 - 60.0;
            let mut near = || GridPoint::of(Point::wrapped(lat + random.f64() * 0.05, 179.97 + random.f64() * 0.06));
            let (origin, other) = (near(), near());
            let (plane, metres) = (Plane::at(origin), origin.point().distance_km(other.point()) * 1000.0);
            assert!((plane.metres_to(other) - metres).abs() <= metres / 1000.0);
            assert!(plane.point(plane.vector(other)).point().distance_km(other.point()) < 1e-6);
        }
    }

    #[test]
    fn the_nearest_point_of_a_segment_may_be_its_end() {
        let segment = [[0.0, 0.0], [10.0, 0.0]];
        assert_eq!([[4.0, 3.0], [14.0, 3.0]].map(|point| nearest_on(segment, point)), [[4.0, 0.0], [10.0, 0.0]]);
        assert_eq!(nearest_on([[1.0, 1.0]; 2], [5.0, 5.0]), [1.0, 1.0]);
    }
}
