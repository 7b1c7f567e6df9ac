//! The Military Grid Reference System on WGS 84, which the US National Grid equals. The polar caps are left out.

use std::ops::Range;

use super::Point;
use super::utm::{central_meridian, from_transverse_mercator, latitudes_of_band};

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
        let Range { start: south, end: north } = latitudes_of_band(self.band)?;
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
        (is_below_top && is_above_foot).then(|| Point::wrapped(lat, lon + central_meridian(zone)))
    }
}
