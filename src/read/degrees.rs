//! A latitude or a longitude, as people type it into a cell or a command.

use crate::geo::Point;
use crate::pack::Error;
use crate::phrases::angle;
pub use crate::phrases::angle::Axis;

#[derive(Debug, thiserror::Error)]
pub enum DegreesError {
    #[error("the {axis} {spelling:?} is not a number of degrees")]
    NotDegrees { axis: Axis, spelling: String },
    #[error("the {axis} {spelling:?} has the other axis's letter; are latitude and longitude swapped?")]
    OtherAxis { axis: Axis, spelling: String },
    #[error("{0}")]
    OffGlobe(Error),
    /// It would be on the globe the other way round.
    #[error("{0}; are they swapped?")]
    Swapped(Error),
}

/// Reads `-12.5`, `-12,5`, `12.5 S` and `12°30'0"S`. No coordinate reaches 1,000, so a comma is always the decimal mark.
pub fn degrees(spelling: &str, axis: Axis) -> Result<f64, DegreesError> {
    let plain =
        spelling.trim().trim_start_matches('\'').replace(',', ".").replace(['−', '–'], "-").to_ascii_uppercase();
    let (number, side) = split_hemisphere(&plain);
    let number = number.trim();
    let unsigned = number.strip_prefix(['-', '+']).unwrap_or(number);
    let magnitude = angle::magnitude_of_field(unsigned).filter(|_| side.is_none() || unsigned == number);
    let magnitude = magnitude.ok_or_else(|| DegreesError::NotDegrees { axis, spelling: spelling.into() })?;
    if side.is_some_and(|(of_letter, _)| of_letter != axis) {
        return Err(DegreesError::OtherAxis { axis, spelling: spelling.into() });
    }
    let sign = if number.starts_with('-') { -1.0 } else { side.map_or(1.0, |(_, sign)| sign) };
    Ok(sign * magnitude)
}

/// Takes a hemisphere's letter off either end, and gives its axis and sign.
fn split_hemisphere(text: &str) -> (&str, Option<(Axis, f64)>) {
    let bytes = text.as_bytes();
    if let Some(side) = bytes.last().and_then(|&letter| angle::hemisphere(&[letter])) {
        (&text[..text.len() - 1], Some(side))
    } else if let Some(side) = bytes.first().and_then(|&letter| angle::hemisphere(&[letter])) {
        (&text[1..], Some(side))
    } else {
        (text, None)
    }
}

pub fn point(lat: f64, lon: f64) -> Result<Point, DegreesError> {
    let cause = if Point::new(lon, lat).is_ok() { DegreesError::Swapped } else { DegreesError::OffGlobe };
    Point::new(lat, lon).map_err(cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_keeps_every_digit_in_any_notation() {
        for (spelling, expected) in [
            ("27.123456789012345", 27.123456789012345),
            ("'−12,5", -12.5),
            ("1e-5", 0.00001),
            (".5 n", 0.5),
            ("S 12.3456°", -12.3456),
            ("12°30'15\"", 12.0 + 30.0 / 60.0 + 15.0 / 3600.0),
            ("12.0º  30.0′ 0.0″ S", -12.5),
            ("12°30'0\"\"", 12.5),
            ("12°'\"N", 12.0),
            ("95", 95.0),
        ] {
            assert_eq!(degrees(spelling, Axis::Latitude).ok(), Some(expected), "{spelling}");
        }
    }

    #[test]
    fn a_doubtful_field_is_refused() {
        for spelling in [
            "",
            "N",
            "-12 S",
            "12 30",
            "12:30",
            "12'",
            "30*12",
            "12 -59",
            "12.5°30'",
            "12°60'",
            "12°30\"",
            "1,234.5",
            "inf",
            "12 km",
        ] {
            assert!(matches!(degrees(spelling, Axis::Latitude), Err(DegreesError::NotDegrees { .. })), "{spelling}");
        }
        assert!(matches!(degrees("12 W", Axis::Latitude), Err(DegreesError::OtherAxis { .. })));
    }
}
