use super::EARTH_RADIUS_KM;
use crate::Error;

/// A position in WGS 84 degrees. Distances and bearings take the Earth as a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub(crate) lat: f64,
    pub(crate) lon: f64,
}

impl Point {
    /// Checks that `lat` is within ±90 and `lon` within ±180.
    pub fn new(lat: f64, lon: f64) -> Result<Point, Error> {
        if lat.abs() <= 90.0 && lon.abs() <= 180.0 { Ok(Point { lat, lon }) } else { Err(Error::Point { lat, lon }) }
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

    /// The direction in which `other` lies, in degrees clockwise from north.
    pub fn bearing_to(self, other: Point) -> f64 {
        let (from, to) = (self.lat.to_radians(), other.lat.to_radians());
        let lon = (other.lon - self.lon).to_radians();
        let north = from.cos() * to.sin() - from.sin() * to.cos() * lon.cos();
        ((lon.sin() * to.cos()).atan2(north).to_degrees() + 360.0) % 360.0
    }

    /// Latitude and longitude as the kernels take them.
    pub(crate) fn to_f32(self) -> [f32; 2] {
        [self.lat as f32, self.lon as f32]
    }
}
