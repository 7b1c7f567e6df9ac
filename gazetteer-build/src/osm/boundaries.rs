//! Administrative boundaries: their relations and ways go in, and the units that the extract has whole come out.

use toposift_packs::plane::GridPoint;
use toposift_packs::{LEVELS, OsmId};

use super::shapes::chained;
use super::tags::Tags;
use crate::boundaries::{Unit, rings};
use crate::filter::Filter;

/// The `admin_level` of a country, which is level 0 everywhere else.
const COUNTRY: u8 = 2;
const CODE_KEYS: [&str; 6] = ["ref:pcode", "pcode", "ref:UNOCHA", "unocha:pcode", "ISO3166-2", "ISO3166-1"];

pub struct Boundary {
    unit: Unit,
    /// How many of its ways are still to come.
    pub missing_ways: usize,
    /// The outer ways, and the inner ones.
    ways: [Vec<Vec<GridPoint>>; 2],
}

impl Boundary {
    pub fn of(id: OsmId, tags: &Tags, filter: &Filter) -> Option<Boundary> {
        let level = tags.get("admin_level").filter(|_| tags.is_any("boundary", &["administrative"]))?;
        let level = level.parse().ok().filter(|level| (COUNTRY..LEVELS as u8).contains(level))?;
        let naming = tags.naming(filter)?;
        let unit = Unit {
            level: if level == COUNTRY { 0 } else { level },
            name: naming.main,
            other_names: naming.others,
            code: CODE_KEYS.into_iter().find_map(|key| tags.get(key)).map_or_else(|| id.to_string(), String::from),
            country: String::new(),
            osm_id: Some(id),
            polygons: Vec::new(),
        };
        Some(Boundary { unit, missing_ways: 0, ways: Default::default() })
    }

    /// One that lacks a node stays missing.
    pub fn add_way(&mut self, points: &[Option<GridPoint>], is_inner: bool) {
        if let Some(line) = points.iter().copied().collect::<Option<Vec<_>>>().filter(|line| line.len() > 1) {
            self.ways[usize::from(is_inner)].push(line);
            self.missing_ways = self.missing_ways.saturating_sub(1);
        }
    }

    /// `None` if its rings do not close, as where the extract's edge cuts it.
    pub fn into_unit(self) -> Option<Unit> {
        let [outers, holes] = self.ways.map(|ways| chained(&Vec::from_iter(ways.iter().map(Vec::as_slice))));
        let is_whole = self.missing_ways == 0 && outers.iter().chain(&holes).all(|ring| ring.first() == ring.last());
        let mut polygons = Some(rings::nested(outers, holes)).filter(|polygons| is_whole && !polygons.is_empty())?;
        rings::take_the_short_way(&mut polygons);
        Some(Unit { polygons, ..self.unit })
    }
}
