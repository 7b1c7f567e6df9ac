//! Universal Transverse Mercator on WGS 84: a zone, an easting and a northing go in, and a point comes out.

use std::ops::{Range, RangeInclusive};

use super::Point;

const BANDS: &[u8] = b"CDEFGHJKLMNPQRSTUVWX";
const FALSE_EASTING_M: f64 = 500_000.0;
/// The equator's northing, for the southern hemisphere.
const FALSE_NORTHING_M: f64 = 10_000_000.0;
const EASTINGS_M: RangeInclusive<f64> = 100_000.0..=900_000.0;
/// The grid runs on a little, to overlap the polar ones.
const LATITUDES: RangeInclusive<f64> = -80.5..=84.5;
/// A map sheet or a rounded number may put a point this many degrees beyond its band or zone.
const BAND_MARGIN: f64 = 0.1;
const ZONE_MARGIN: f64 = 0.5;

/// What follows a zone's number.
#[derive(Clone, Copy, Debug)]
pub enum ZoneSuffix {
    /// A capital that names a band of latitude. N and S may name a hemisphere instead.
    Letter(u8),
    North,
    South,
}

/// The parts of "33U 391776 5820073".
pub struct Utm {
    pub zone: u8,
    pub suffix: ZoneSuffix,
    /// In metres.
    pub easting: f64,
    pub northing: f64,
}

impl Utm {
    /// `None` if it is off the grid, or outside the band that it names.
    pub fn point(&self) -> Option<Point> {
        let in_band = |letter: u8| {
            let band = latitudes_of_band(letter)?;
            let point = self.in_hemisphere(band.start < 0.0)?;
            (band.start - BAND_MARGIN..band.end + BAND_MARGIN).contains(&point.lat).then_some(point)
        };
        match self.suffix {
            // Band N is in the northern hemisphere, so both readings agree.
            ZoneSuffix::North | ZoneSuffix::Letter(b'N') => self.in_hemisphere(false),
            ZoneSuffix::South => self.in_hemisphere(true),
            // Band S is 32°N to 40°N. South of the equator its northings are 50°S to 58°S, which is nearly all sea.
            ZoneSuffix::Letter(b'S') => in_band(b'S').or_else(|| self.in_hemisphere(true)),
            ZoneSuffix::Letter(letter) => in_band(letter),
        }
    }

    /// Whether its `point` lies in its own zone. Surveys stretch a zone over a whole country, but a receiver does not.
    pub fn is_in_zone(&self, point: Point) -> bool {
        // Some zones of Norway and Svalbard are wider.
        let half_width = if (31..=37).contains(&self.zone) && point.lat >= 56.0 { 6.0 } else { 3.0 };
        Point::wrapped(point.lat, point.lon - central_meridian(self.zone)).lon.abs() <= half_width + ZONE_MARGIN
    }

    fn in_hemisphere(&self, is_south: bool) -> Option<Point> {
        let is_on_grid = (1..=60).contains(&self.zone)
            && EASTINGS_M.contains(&self.easting)
            && (0.0..=FALSE_NORTHING_M).contains(&self.northing);
        let from_equator = if is_south { self.northing - FALSE_NORTHING_M } else { self.northing };
        let (lat, lon) = from_transverse_mercator(self.easting - FALSE_EASTING_M, from_equator);
        (is_on_grid && LATITUDES.contains(&lat)).then(|| Point::wrapped(lat, lon + central_meridian(self.zone)))
    }
}

pub(super) fn latitudes_of_band(letter: u8) -> Option<Range<f64>> {
    let south = BANDS.iter().position(|&band| band == letter)? as f64 * 8.0 - 80.0;
    Some(south..south + if letter == b'X' { 12.0 } else { 8.0 })
}

pub(super) fn central_meridian(zone: u8) -> f64 {
    f64::from(zone) * 6.0 - 183.0
}

/// UTM's inverse by Krüger's series to the third order, good to a millimetre: metres from the central meridian and
/// the equator to degrees from the same.
pub(super) fn from_transverse_mercator(x: f64, y: f64) -> (f64, f64) {
    const FLATTENING: f64 = 1.0 / 298.257_223_563;
    const N: f64 = FLATTENING / (2.0 - FLATTENING);
    const RADIUS_M: f64 = 0.9996 * 6_378_137.0 / (1.0 + N) * (1.0 + N * N / 4.0 + N * N * N * N / 64.0);
    const TO_SPHERE: [f64; 3] =
        [N * (0.5 + N * (-2.0 / 3.0 + N * 37.0 / 96.0)), N * N * (1.0 / 48.0 + N / 15.0), N * N * N * 17.0 / 480.0];
    const TO_GEODETIC: [f64; 3] =
        [N * (2.0 + N * (-2.0 / 3.0 - N * 2.0)), N * N * (7.0 / 3.0 - N * 8.0 / 5.0), N * N * N * 56.0 / 15.0];
    let series = |factors: [f64; 3], term: &dyn Fn(f64) -> f64| -> f64 {
        factors.into_iter().zip([2.0, 4.0, 6.0]).map(|(factor, k)| factor * term(k)).sum()
    };
    let (xi, eta) = (y / RADIUS_M, x / RADIUS_M);
    let north = xi - series(TO_SPHERE, &|k| (k * xi).sin() * (k * eta).cosh());
    let east = eta - series(TO_SPHERE, &|k| (k * xi).cos() * (k * eta).sinh());
    let conformal = (north.sin() / east.cosh()).asin();
    let lat = conformal + series(TO_GEODETIC, &|k| (k * conformal).sin());
    (lat.to_degrees(), east.sinh().atan2(north.cos()).to_degrees())
}
