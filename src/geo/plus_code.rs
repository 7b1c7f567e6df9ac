//! Plus codes, as the Open Location Code specification has them: a code's digits go in, and its cell comes out.
//!
//! The `open-location-code` crate builds strings as it decodes, and parsing may not allocate.

use super::{Point, cell_radius_km};

const DIGITS: &[u8] = b"23456789CFGHJMPQRVWX";
const BASE: f64 = 20.0;
const PADDING: u8 = b'0';
const DIGITS_BEFORE_PLUS: usize = 8;
/// The first ten digits are pairs of a latitude's and a longitude's. Each later one picks a cell of a grid.
const PAIRED_DIGITS: usize = 10;
const MAX_DIGITS: usize = 15;
const GRID_ROWS: usize = 5;
const GRID_COLUMNS: usize = 4;

/// A full code, or a short one, which lacks its first digits and so repeats across the globe.
#[derive(Clone, Copy, Debug)]
pub struct PlusCode {
    /// Degrees to the centre of its cell from 90°S 180°W, or from the corner of any square that it repeats in.
    north: f64,
    east: f64,
    height: f64,
    width: f64,
    /// The pairs of digits that it lacks.
    missing_pairs: u8,
}

impl PlusCode {
    /// From what stands before and after the plus sign, in either case. `None` if the specification forbids it.
    pub fn new(before_plus: &[u8], after_plus: &[u8]) -> Option<PlusCode> {
        let missing = DIGITS_BEFORE_PLUS.checked_sub(before_plus.len())?;
        let padding = before_plus.iter().rev().take_while(|&&sign| sign == PADDING).count();
        let leading = &before_plus[..before_plus.len() - padding];
        let is_well_formed = !leading.is_empty()
            && missing.is_multiple_of(2)
            && padding.is_multiple_of(2)
            && (padding == 0 || missing == 0 && after_plus.is_empty())
            && after_plus.len() != 1
            && DIGITS_BEFORE_PLUS + after_plus.len() <= MAX_DIGITS;
        if !is_well_formed {
            return None;
        }
        let missing_pairs = (missing / 2) as u8;
        let (mut south, mut west) = (0.0, 0.0);
        let (mut height, mut width) = (period_degrees(missing_pairs), period_degrees(missing_pairs));
        for (position, sign) in (missing..).zip(leading.iter().chain(after_plus)) {
            let value = DIGITS.iter().position(|&digit| digit == sign.to_ascii_uppercase())?;
            if position >= PAIRED_DIGITS {
                height /= GRID_ROWS as f64;
                width /= GRID_COLUMNS as f64;
                south += (value / GRID_COLUMNS) as f64 * height;
                west += (value % GRID_COLUMNS) as f64 * width;
            } else if position.is_multiple_of(2) {
                height /= BASE;
                south += value as f64 * height;
            } else {
                width /= BASE;
                west += value as f64 * width;
            }
        }
        let (north, east) = (south + height / 2.0, west + width / 2.0);
        (north < 180.0 && east < 360.0).then_some(PlusCode { north, east, height, width, missing_pairs })
    }

    /// The centre of a full code's cell. `None` for a short code.
    pub fn centre(&self) -> Option<Point> {
        Point::checked(self.north - 90.0, self.east - 180.0).filter(|_| self.missing_pairs == 0)
    }

    /// The centre of the cell that a short code means near `reference`: the specification's "recover nearest".
    pub fn recover(&self, reference: Point) -> Point {
        let period = period_degrees(self.missing_pairs);
        let nearest = |own: f64, wanted: f64| own + ((wanted - own) / period).round() * period;
        let lat = match nearest(self.north - 90.0, reference.lat) {
            beyond_pole if beyond_pole.abs() > 90.0 => beyond_pole - period.copysign(beyond_pole),
            lat => lat,
        };
        Point::wrapped(lat, nearest(self.east - 180.0, reference.lon))
    }

    /// The cells of the same short code on each side of the one at `centre`.
    pub fn repeats_beside(&self, centre: Point) -> impl Iterator<Item = Point> {
        let period = period_degrees(self.missing_pairs);
        let steps = [(period, 0.0), (-period, 0.0), (0.0, period), (0.0, -period)].into_iter();
        let repeats = steps.map(move |(north, east)| Point::wrapped(centre.lat + north, centre.lon + east));
        repeats.filter(|repeat| repeat.lat.abs() <= 90.0)
    }

    /// How far north or south a reference may lie from a short code's cell, and still recover it.
    pub fn reach_km(&self) -> f64 {
        super::EARTH_RADIUS_KM * period_degrees(self.missing_pairs).to_radians() / 2.0
    }

    /// From the `centre` of its cell to a corner.
    pub fn radius_km(&self, centre: Point) -> f64 {
        cell_radius_km(centre, self.height, self.width)
    }
}

/// The side of the square that the missing digits would name.
fn period_degrees(missing_pairs: u8) -> f64 {
    BASE.powi(2 - i32::from(missing_pairs))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(text: &str) -> Option<PlusCode> {
        let (before_plus, after_plus) = text.split_once('+')?;
        PlusCode::new(before_plus.as_bytes(), after_plus.as_bytes())
    }

    #[test]
    fn what_the_specification_forbids_is_no_code() {
        let malformed = ["8FVC9G8+6W", "8FVC9G8F+6", "8FVC9G8A+6W", "8FV00000+", "8FVC0000+6W", "9G00+", "8F00VC00+"];
        let off_the_globe = ["F2222222+22", "2W222222+22"];
        for text in malformed.into_iter().chain(off_the_globe).chain(["00000000+", "+6W", "8FVC9G8F+6W6W6W6W"]) {
            assert!(code(text).is_none(), "{text}");
        }
    }

    #[test]
    fn a_short_code_is_recovered_across_the_antimeridian_but_not_across_a_pole() {
        for (short, [lat, lon], full) in
            [("2222+22", [-17.1, 179.9], "52M22222+22"), ("2222+22", [89.8, 20.1], "CGX22222+22")]
        {
            let recovered = code(short).unwrap().recover(Point { lat, lon });
            assert!(recovered.distance_km(code(full).unwrap().centre().unwrap()) < 1e-6, "{full}: {recovered:?}");
        }
    }
}
