//! A position, and the distances and bearings between positions, in double precision.

use super::EARTH_RADIUS_KM;
use crate::pack::Error;

/// A position in WGS 84 degrees. Distances and bearings take the Earth as a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub(crate) lat: f64,
    pub(crate) lon: f64,
}

impl Point {
    /// Checks that `lat` is within ±90 and `lon` within ±180.
    pub fn new(lat: f64, lon: f64) -> Result<Point, Error> {
        Point::checked(lat, lon).ok_or(Error::Point { lat, lon })
    }

    pub(crate) fn checked(lat: f64, lon: f64) -> Option<Point> {
        (lat.abs() <= 90.0 && lon.abs() <= 180.0).then_some(Point { lat, lon })
    }

    /// For a longitude that may have run past the antimeridian.
    pub(crate) fn wrapped(lat: f64, lon: f64) -> Point {
        Point { lat, lon: (lon + 180.0).rem_euclid(360.0) - 180.0 }
    }

    /// To six decimals, about a decimetre, so that a computed point prints as a written one does.
    pub(crate) fn rounded(self) -> Point {
        // Adding zero turns a negative zero into zero.
        let [lat, lon] = [self.lat, self.lon].map(|degrees| (degrees * 1e6).round() / 1e6 + 0.0);
        Point { lat, lon }
    }

    /// Degrees north of the equator.
    pub fn lat(self) -> f64 {
        self.lat
    }

    /// Degrees east of Greenwich.
    pub fn lon(self) -> f64 {
        self.lon
    }

    /// The great-circle distance to `other`.
    pub fn distance_km(self, other: Point) -> f64 {
        let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
        let cosines = self.lat.to_radians().cos() * other.lat.to_radians().cos();
        let h = haversine(other.lat - self.lat) + cosines * haversine(other.lon - self.lon);
        2.0 * EARTH_RADIUS_KM * h.sqrt().min(1.0).asin()
    }

    /// As comparing `distance_km`, but most points are told by their latitude alone.
    pub(crate) fn is_within(self, km: f64, of: Point) -> bool {
        const LEAST_KM_A_DEGREE: f64 = 111.0;
        (self.lat - of.lat).abs() * LEAST_KM_A_DEGREE <= km && (self == of || self.distance_km(of) <= km)
    }

    /// The direction in which `other` lies, in degrees clockwise from north.
    pub fn bearing_to(self, other: Point) -> f64 {
        let (from, to) = (self.lat.to_radians(), other.lat.to_radians());
        let lon = (other.lon - self.lon).to_radians();
        let north = from.cos() * to.sin() - from.sin() * to.cos() * lon.cos();
        ((lon.sin() * to.cos()).atan2(north).to_degrees() + 360.0) % 360.0
    }

    /// The point `km` along the great circle that leaves this one at `bearing`.
    pub(crate) fn destination(self, bearing: f64, km: f64) -> Point {
        let ((sin_lat, cos_lat), (sin_arc, cos_arc)) =
            (self.lat.to_radians().sin_cos(), (km / EARTH_RADIUS_KM).sin_cos());
        let (east, north) = bearing.to_radians().sin_cos();
        let sin_to = (sin_lat * cos_arc + cos_lat * sin_arc * north).clamp(-1.0, 1.0);
        let lon = (east * sin_arc).atan2(cos_lat * cos_arc - sin_lat * sin_arc * north);
        Point::wrapped(sin_to.asin().to_degrees(), self.lon + lon.to_degrees())
    }

    /// Latitude and longitude as the kernels take them.
    pub(crate) fn to_f32(self) -> [f32; 2] {
        [self.lat as f32, self.lon as f32]
    }
}
