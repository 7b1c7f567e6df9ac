//! The Maidenhead locators of amateur radio: a code goes in, and its cell's centre and radius come out.

use super::{Point, cell_radius_km};

/// The first sign of each pair, and how many there are.
const LEVELS: [(u8, u8); 5] = [(b'A', 18), (b'0', 10), (b'A', 24), (b'0', 10), (b'A', 24)];

/// The centre and radius of a cell such as "FN31" or "FN31pr", of two to five pairs in either case.
pub fn maidenhead(code: &[u8]) -> Option<(Point, f64)> {
    let (pairs, []) = code.as_chunks::<2>() else { return None };
    if !(2..=LEVELS.len()).contains(&pairs.len()) {
        return None;
    }
    // A cell is twice as many degrees wide as it is high.
    let (mut lat, mut lon, mut height) = (-90.0, -180.0, 180.0);
    for (&[east, north], (first, count)) in pairs.iter().zip(LEVELS) {
        let steps = |sign: u8| sign.to_ascii_uppercase().checked_sub(first).filter(|&at| at < count).map(f64::from);
        height /= f64::from(count);
        lon += steps(east)? * 2.0 * height;
        lat += steps(north)? * height;
    }
    let centre = Point::checked(lat + height / 2.0, lon + height)?;
    Some((centre, cell_radius_km(centre, height, 2.0 * height)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pair_narrows_the_cell() {
        let (square, wide) = maidenhead(b"JJ00").unwrap();
        let (subsquare, narrow) = maidenhead(b"jj00AA").unwrap();
        assert_eq!([square.lat, square.lon], [0.5, 1.0]);
        assert_eq!([subsquare.lat, subsquare.lon], [0.5 / 24.0, 1.0 / 24.0]);
        assert!((wide / narrow - 24.0).abs() < 0.01);
        assert!([&b"JJ"[..], b"JJ0", b"SS00", b"JJ00YY"].into_iter().all(|code| maidenhead(code).is_none()));
    }
}
