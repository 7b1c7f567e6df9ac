//! A line of one of GeoNames' two large tables goes in, and its checked fields come out, or why it cannot be used.

use std::str::FromStr;

use toposift_packs::{Point, Region};

use super::RowResult;

/// The first `N` columns of a row that has at least `least`. Editors strip empty ones from the end.
pub fn columns<const N: usize>(line: &str, least: usize) -> RowResult<[&str; N]> {
    let mut found = 0;
    let mut fields = line.split('\t').inspect(|_| found += 1);
    let columns = std::array::from_fn(|_| fields.next().unwrap_or_default().trim());
    if found < least {
        Err(format!("expected at least {least} tab-separated columns, found {found}"))
    } else {
        Ok(columns)
    }
}

fn number<T: FromStr>(text: &str, what: &str) -> RowResult<T> {
    text.parse().map_err(|_| format!("{text:?} is not a valid {what}"))
}

/// A number from 0 to `most`, of which an empty field is 0.
pub fn measure(text: &str, most: f32, what: &str) -> RowResult<f32> {
    let value = if text.is_empty() { 0.0 } else { number(text, what)? };
    if (0.0..=most).contains(&value) { Ok(value) } else { Err(format!("the {what} {text} is not from 0 to {most}")) }
}

pub fn id(text: &str) -> RowResult<u32> {
    number(text, "geonameid").map(std::num::NonZeroU32::get)
}

pub fn point(lat: &str, lon: &str) -> RowResult<Point> {
    Point::new(number(lat, "latitude")?, number(lon, "longitude")?).map_err(|error| error.to_string())
}

/// Checks a country code, which may be empty.
pub fn country_code(text: &str) -> RowResult<&str> {
    match text.as_bytes() {
        [] | [b'A'..=b'Z', b'A'..=b'Z'] => Ok(text),
        _ => Err(format!("{text:?} is not a country code of two capital letters")),
    }
}

/// Checks a feature class and code. A few of GeoNames' rows have neither, and get a space for a class.
pub fn feature_class(class: &str, code: &str) -> RowResult<char> {
    if code.len() > 10 || !code.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()) {
        return Err(format!("{code:?} is not a feature code such as PPL"));
    }
    match class.as_bytes() {
        [] => Ok(' '),
        &[class] if b"AHLPRSTUV".contains(&class) => Ok(class.into()),
        _ => Err(format!("{class:?} is not a feature class (A, H, L, P, R, S, T, U or V)")),
    }
}

/// A row of the `geoname` table.
pub struct PlaceRow<'a> {
    pub id: u32,
    pub name: &'a str,
    pub ascii_name: &'a str,
    alternates: &'a str,
    pub point: Point,
    pub class: char,
    pub code: &'a str,
    pub country: &'a str,
    /// The other countries that it reaches into, separated by commas.
    pub other_countries: &'a str,
    pub region: Region,
    pub population: u64,
    /// GeoNames dates each of its own rows.
    pub is_dated: bool,
}

impl<'a> PlaceRow<'a> {
    pub fn parse(line: &'a str) -> RowResult<Self> {
        let [serial, name, ascii_name, alternates, lat, lon, class, code, country, other_countries, rest @ ..] =
            columns::<20>(line, 15)?;
        let [admin1, admin2, _, _, population, _, _, _, date, surplus] = rest;
        if !surplus.is_empty() {
            return Err("it has more than 19 columns".into());
        }
        if name.is_empty() && ascii_name.is_empty() {
            return Err("it has no name".into());
        }
        // The dump has held a few negative populations, which mean "unknown".
        let population: i64 = if population.is_empty() { 0 } else { number(population, "population")? };
        Ok(PlaceRow {
            id: id(serial)?,
            name: if name.is_empty() { ascii_name } else { name },
            ascii_name,
            alternates,
            point: point(lat, lon)?,
            class: feature_class(class, code)?,
            code,
            country: country_code(country)?,
            other_countries,
            region: Region::new(country, admin1, admin2),
            population: population.max(0) as u64,
            is_dated: !date.is_empty(),
        })
    }

    /// Column 4: alternate names without their languages and flags.
    pub fn alternates(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.alternates.split(',').map(str::trim).filter(|name| !name.is_empty())
    }

    pub fn is_country(&self) -> bool {
        self.class == 'A' && (self.code.starts_with("PCL") || self.code == "TERR")
    }

    /// The region that this place is, if it is a present country or a first- or second-level division.
    pub fn area(&self) -> Option<Region> {
        let (country, admin1) = (self.region.of_country(), self.region.of_admin1());
        let (area, parent) = match (self.class, self.code) {
            ('A', "ADM1") => (admin1, country),
            ('A', "ADM2") => (self.region, admin1),
            ('A', "PCLH" | "PCLIX") => return None,
            ('A', code) if code.starts_with("PCL") => (country, Region::default()),
            _ => return None,
        };
        (area != parent).then_some(area)
    }
}

/// A row of the `alternate names` table.
pub struct AlternateRow<'a> {
    pub id: u32,
    pub language: &'a str,
    pub name: &'a str,
    pub is_preferred_or_short: bool,
    pub is_former_or_colloquial: bool,
}

impl<'a> AlternateRow<'a> {
    pub fn parse(line: &'a str) -> RowResult<Self> {
        let [_, place, language, name, preferred, short, colloquial, historic] = columns(line, 4)?;
        let flag = |text| match text {
            "" | "0" => Ok(false),
            "1" => Ok(true),
            _ => Err(format!("{text:?} is not a flag (1 or nothing)")),
        };
        Ok(AlternateRow {
            id: id(place)?,
            language,
            name,
            is_preferred_or_short: flag(preferred)? | flag(short)?,
            is_former_or_colloquial: flag(colloquial)? | flag(historic)?,
        })
    }
}
