//! The rows of a table of places that have no GeoNames id, such as Natural Earth's seas and rivers.

use toposift_packs::{Point, PointSource, Region};

use super::{RowResult, rows};

const LEAST_KNOWN: f32 = 100.0;

pub struct Feature {
    pub name: String,
    /// In any language.
    pub alternates: Vec<String>,
    pub english_names: Vec<String>,
    pub demonyms: Vec<String>,
    pub point: Point,
    pub point_source: PointSource,
    pub class: char,
    pub code: String,
    pub radius_km: f32,
    /// Natural Earth's measure of how well known it is, from 0 (best) to about 10.
    pub scale_rank: f32,
    pub country: String,
    pub region: Region,
}

impl Feature {
    pub fn parse(line: &str) -> RowResult<Feature> {
        let [name, alternates, lat, lon, class, code, radius, rank, _wikidata, optional @ ..] =
            rows::columns::<14>(line, 8)?;
        let [country, admin1, english_names, demonyms, point_source] = optional;
        let list = |names: &str| names.split('|').filter(|name| !name.is_empty()).map(String::from).collect();
        if name.is_empty() {
            return Err("it has no name".into());
        }
        Ok(Feature {
            name: name.into(),
            alternates: list(alternates),
            english_names: list(english_names),
            demonyms: list(demonyms),
            point: rows::point(lat, lon)?,
            point_source: match point_source {
                "" => PointSource::Own,
                "approximate" => PointSource::Approximate,
                _ => return Err(format!("the point column holds {point_source:?}, not \"approximate\" or nothing")),
            },
            class: rows::feature_class(class, code)?,
            code: code.into(),
            radius_km: rows::measure(radius, 20_100.0, "radius")?,
            scale_rank: if rank.is_empty() { LEAST_KNOWN } else { rows::measure(rank, LEAST_KNOWN, "scale rank")? },
            country: rows::country_code(country)?.into(),
            region: Region::new(country, admin1, ""),
        })
    }
}
