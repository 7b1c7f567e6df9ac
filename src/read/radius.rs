//! The radius column of a list of places: its heading and a cell go in, and kilometres come out.

use crate::gazetteer::OwnPlace;
use crate::language::is_any;
use crate::record::header::{Header, plain_name};

const HEADINGS: [&str; 4] = ["radius", "rayon", "raio", "#geo+radius"];
const UNITS: [(&str, f64); 3] =
    [("km kms kilometres kilometers", 1.0), ("m metres meters", 0.001), ("mi mile miles", 1.609_344)];
/// With no unit anywhere, a larger number is more likely metres than kilometres.
const MOST_KM_WITHOUT_UNIT: f64 = 100.0;

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a radius such as 1.5 km or 300 m, so the place gets an estimated one")]
pub struct RadiusFault(String);

#[derive(Clone, Copy)]
pub struct RadiusColumn {
    pub at: usize,
    /// The kilometres in the unit that its heading names.
    unit: Option<f64>,
}

fn unit(word: &str) -> Option<f64> {
    UNITS.iter().find(|(spellings, _)| is_any(word, *spellings)).map(|&(_, km)| km)
}

impl RadiusColumn {
    /// The first column with a heading such as "radius_km" or "Radius (m)", or else one that names no unit.
    pub fn of(header: &Header) -> Option<RadiusColumn> {
        let column = |(at, heading): (usize, &String)| {
            let heading = plain_name(heading);
            let rest = HEADINGS
                .iter()
                .find_map(|word| heading.strip_prefix(word))?
                .trim_matches(|c: char| !c.is_alphanumeric());
            let unit = unit(rest.strip_prefix("in").unwrap_or(rest));
            (rest.is_empty() || unit.is_some()).then_some(RadiusColumn { at, unit })
        };
        let headings = header.names.iter().enumerate().chain(header.tags.iter().enumerate());
        headings.filter_map(column).min_by_key(|column| column.unit.is_none())
    }

    /// `None` for 0, which stands for "unknown". Under a heading with no unit, a list may keep anything, so a cell that
    /// is not plainly a distance is passed over like any other column's.
    pub fn km(self, cell: &str) -> Result<Option<f32>, RadiusFault> {
        let number = cell.trim_end_matches(char::is_alphabetic);
        let unit = if number.len() < cell.len() { unit(&cell[number.len()..]) } else { self.unit.or(Some(1.0)) };
        let most_km = match self.unit.is_some() || number.len() < cell.len() {
            true => OwnPlace::MAX_RADIUS_KM.into(),
            false => MOST_KM_WITHOUT_UNIT,
        };
        let km = unit.zip(decimal(number.trim())).map(|(unit, number)| unit * number);
        match km.filter(|km| (0.0..=most_km).contains(km)) {
            None if self.unit.is_some() => Err(RadiusFault(cell.into())),
            km => Ok(km.map(|km| km as f32).filter(|&km| km > 0.0)),
        }
    }
}

/// "1,500" could be two numbers, so it is none.
fn decimal(number: &str) -> Option<f64> {
    let is_grouped = number.split_once(',').is_some_and(|(whole, fraction)| whole != "0" && fraction.len() == 3);
    number.replace(',', ".").parse().ok().filter(|_| !is_grouped)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(headings: &[&str]) -> Option<RadiusColumn> {
        RadiusColumn::of(&Header { names: headings.iter().map(|&name| name.into()).collect(), tags: Vec::new() })
    }

    #[test]
    fn the_unit_is_the_cells_or_else_the_headings() {
        for (heading, cell, km) in [
            ("radius_km", "250", Some(250.0)),
            ("Radius (m)", "250", Some(0.25)),
            ("radius in metres", "2,5 km", Some(2.5)),
            ("radius", "300m", Some(0.3)),
            ("radius", "2", Some(2.0)),
            ("radius_km", "0", None),
            ("radius", "500", None),
            ("radius", "wide", None),
        ] {
            assert_eq!(column(&[heading]).unwrap().km(cell).unwrap(), km, "{heading}: {cell}");
        }
        for cell in ["-1", "wide", "NaN", "1e9", "3 ft", "1,500"] {
            assert!(column(&["radius_km"]).unwrap().km(cell).is_err(), "{cell}");
        }
    }

    #[test]
    fn a_heading_with_a_unit_wins_and_one_that_goes_on_is_another_column() {
        assert_eq!(column(&["radius", "radius_km", "radius_m"]).map(|column| column.at), Some(1));
        assert!(column(&["radius source", "blast radius"]).is_none());
    }
}
