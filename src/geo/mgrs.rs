//! The Military Grid Reference System on WGS 84, which the US National Grid equals. The polar caps are left out.

use super::Point;

const BANDS: &[u8] = b"CDEFGHJKLMNPQRSTUVWX";
const COLUMNS: [&[u8]; 3] = [b"ABCDEFGH", b"JKLMNPQR", b"STUVWXYZ"];
const ROWS: &[u8] = b"ABCDEFGHJKLMNPQRSTUV";
const SQUARE_M: f64 = 100_000.0;
/// Row letters repeat after this far north.
const CYCLE_M: f64 = 20.0 * SQUARE_M;
const METRES_A_DEGREE: f64 = 111_000.0;

/// The parts of "17S LV 5949 4013". Letters are capitals.
pub struct GridReference {
    pub zone: u8,
    pub band: u8,
    pub column: u8,
    pub row: u8,
    /// Metres into the square.
    pub easting: f64,
    pub northing: f64,
}

impl GridReference {
    /// `None` if the zone has no such square in that band.
    pub fn point(&self) -> Option<Point> {
        let index = |letters: &[u8], letter: u8| letters.iter().position(|&known| known == letter).map(|at| at as f64);
        let zone = Some(self.zone).filter(|zone| (1..=60).contains(zone))?;
        let south = index(BANDS, self.band)? * 8.0 - 80.0;
        let north = south + if self.band == b'X' { 12.0 } else { 8.0 };
        // From the central meridian and the equator. Even zones start their rows five letters on.
        let west_m = (index(COLUMNS[usize::from(zone - 1) % 3], self.column)? - 4.0) * SQUARE_M;
        let row_m = (index(ROWS, self.row)? - if zone % 2 == 0 { 5.0 } else { 0.0 }) * SQUARE_M;
        let south_m = row_m + (((south + north) / 2.0 * METRES_A_DEGREE - row_m) / CYCLE_M).round() * CYCLE_M;

        let edge = |y: f64| [west_m, west_m + SQUARE_M].map(|x| from_transverse_mercator(x, y).0);
        // The outermost bands run on a little, to overlap the polar grids.
        let is_below_top = match self.band {
            b'X' => south_m < 95.0 * SQUARE_M,
            _ => edge(south_m).iter().any(|&lat| lat < north),
        };
        let is_above_foot = match self.band {
            b'C' => south_m >= -90.0 * SQUARE_M,
            _ => edge(south_m + SQUARE_M).iter().any(|&lat| lat > south),
        };
        let (lat, lon) = from_transverse_mercator(west_m + self.easting, south_m + self.northing);
        (is_below_top && is_above_foot).then(|| Point::wrapped(lat, lon + f64::from(zone) * 6.0 - 183.0))
    }
}

/// UTM's inverse by Krüger's series to the third order, good to a millimetre: metres from the central meridian and
/// the equator to degrees from the same.
fn from_transverse_mercator(x: f64, y: f64) -> (f64, f64) {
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
