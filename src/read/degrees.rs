//! A latitude or a longitude, as people type it into a cell or a command.

use std::fmt;

use crate::geo::Point;
use crate::pack::Error;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Latitude,
    Longitude,
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Axis::Latitude { "latitude" } else { "longitude" })
    }
}

/// Reads `-12.5`, `-12,5`, `12.5 S` and `12°30'0"S`. No coordinate reaches 1,000, so a comma is always the decimal mark.
pub fn degrees(spelling: &str, axis: Axis) -> Result<f64, DegreesError> {
    let plain =
        spelling.trim().trim_start_matches('\'').replace(',', ".").replace(['−', '–'], "-").to_ascii_uppercase();
    let letters = ['N', 'S', 'E', 'W'];
    let number = plain.strip_suffix(letters).or_else(|| plain.strip_prefix(letters));
    let hemisphere =
        number.and_then(|_| plain.chars().next_back().into_iter().chain(plain.chars()).find(|c| letters.contains(c)));
    let number = number.unwrap_or(&plain).trim();
    let unsigned = number.strip_prefix(['-', '+']).unwrap_or(number);
    let magnitude = magnitude(unsigned).filter(|_| hemisphere.is_none() || unsigned == number);
    let magnitude = magnitude.ok_or_else(|| DegreesError::NotDegrees { axis, spelling: spelling.into() })?;
    if hemisphere.is_some_and(|letter| matches!(letter, 'N' | 'S') != (axis == Axis::Latitude)) {
        return Err(DegreesError::OtherAxis { axis, spelling: spelling.into() });
    }
    Ok(if number.starts_with('-') || matches!(hemisphere, Some('S' | 'W')) { -magnitude } else { magnitude })
}

fn magnitude(spelling: &str) -> Option<f64> {
    let number = |part: &str| part.parse().ok().filter(|value: &f64| value.is_finite() && value.is_sign_positive());
    let Some((whole, rest)) = spelling.split_once(['°', 'º']) else { return number(spelling) };
    let (minutes, seconds) = rest.split_once(['\'', '′', '’']).unwrap_or((rest, ""));
    let parts = [whole, minutes, seconds.trim_end_matches(['"', '″', '”', '\'', ' '])].map(str::trim);
    let last = parts.iter().rposition(|part| !part.is_empty())?;
    let share = |(at, part): (usize, &&str)| {
        let value = number(part).filter(|value| (at == 0 || *value < 60.0) && (at == last || value.fract() == 0.0))?;
        Some(value / [1.0, 60.0, 3600.0][at])
    };
    parts[..=last].iter().enumerate().map(share).sum()
}

pub fn point(lat: f64, lon: f64) -> Result<Point, DegreesError> {
    let cause = if Point::new(lon, lat).is_ok() { DegreesError::Swapped } else { DegreesError::OffGlobe };
    Point::new(lat, lon).map_err(cause)
}
