//! Files of administrative boundaries go in, and areas come out, ready to be stored.
//!
//! `files` finds the layers, which `shapefiles` and `features` read. `fields` tells which columns name an area and its
//! parents, and `gather` makes one area of each. `rings` puts their shapes in order, and `simplify` thins them.

mod features;
mod fields;
mod files;
mod gather;
pub mod rings;
mod shapefiles;
mod simplify;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use toposift_packs::plane::GridPoint;
use toposift_packs::{
    AreaWriter, Bounds, NameKind, OsmId, OwnedOutline, PointSource, Polygon, Region, Row, StoredArea,
};

pub use fields::FieldFlags;
pub use files::{has_polygons, take_from};

use crate::filter::{Filter, REASONS};
use crate::osm::place_on_curve;
use crate::progress::warn;
use crate::report::Tally;

/// The population that an area of each level ranks as. It is low, so that a town wins over the district of its name.
const PROMINENCE: [u64; 4] = [20_000, 10_000, 1000, 200];

/// An area as its source has it.
pub struct Unit {
    pub level: u8,
    pub name: String,
    pub other_names: Vec<(String, NameKind)>,
    pub code: String,
    /// Its ISO code, or nothing.
    pub country: String,
    pub osm_id: Option<OsmId>,
    pub polygons: Vec<Polygon>,
}

pub struct Area {
    pub unit: Unit,
    point: GridPoint,
    radius_km: f32,
}

impl Area {
    /// `None` for one that has no inside.
    fn of(unit: Unit) -> Option<Area> {
        let Some(inside) = rings::inner_point(&unit.polygons) else {
            warn(format_args!("{} is left out, as its border encloses nothing or crosses itself", unit.name));
            return None;
        };
        let vertices = unit.polygons.iter().flat_map(|polygon| &polygon[0]);
        let radius_km = vertices.map(|vertex| vertex.point().distance_km(inside.point())).fold(0.0, f64::max) as f32;
        Some(Area { unit, point: GridPoint::of(inside.point()), radius_km })
    }

    /// The place that stands for it.
    pub fn row(&self) -> Row<'_> {
        let Unit { level, name, code, country, osm_id, .. } = &self.unit;
        let ranks = ["PCL", "ADM1", "ADM2", "ADM3", "ADM4", "ADM5"];
        let rank = ranks.get(usize::from(*level)).filter(|_| osm_id.is_none() || *level == 0);
        Row {
            geonameid: 0,
            name,
            point: self.point.point(),
            point_source: PointSource::Own,
            feature_class: 'A',
            feature_code: rank.unwrap_or(&"ADMD"),
            region: Region::new(country, "", ""),
            population: 0,
            prominence: PROMINENCE[usize::from(*level).min(PROMINENCE.len() - 1)],
            alternate_names: 0,
            radius_km: self.radius_km,
            code,
        }
    }

    /// Its code, if no word or number could be taken for that.
    pub fn code_to_find(&self) -> Option<&str> {
        let code = self.unit.code.as_str();
        let is_of_code = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        let starts_with_letters = code.bytes().take(2).filter(u8::is_ascii_alphabetic).count() == 2;
        (starts_with_letters && code.contains(char::is_numeric) && code.bytes().all(is_of_code)).then_some(code)
    }
}

#[derive(Default)]
pub struct Boundaries {
    /// By level, and within a level neighbours are mostly close.
    pub areas: Vec<Area>,
    pub dropped: Tally,
    /// Features that were reported.
    pub faults: u64,
}

/// The units of every layer of these files.
pub fn read(paths: &[PathBuf], flags: &FieldFlags, filter: &Filter) -> Result<Boundaries> {
    let mut gatherer = gather::Gatherer::new(flags)?;
    for path in paths {
        files::layers(path, &mut |layer| gatherer.add(layer)).with_context(|| path.display().to_string())?;
    }
    let (units, dropped, faults) = gatherer.finish()?;
    ensure!(!units.is_empty(), "{}: no layer holds areas, which are polygons with names", paths[0].display());
    let boundaries = Boundaries::of(units, dropped, filter);
    Ok(Boundaries { faults: faults + boundaries.faults, ..boundaries })
}

impl Boundaries {
    pub fn of(mut units: Vec<Unit>, mut dropped: Tally, filter: &Filter) -> Boundaries {
        units.retain(|unit| {
            let bounds = Bounds::of(unit.polygons.iter().flat_map(|polygon| polygon[0].iter().copied()));
            let reason = bounds.and_then(|bounds| filter.reason_to_drop_shape(&unit.country, bounds, 'A'));
            reason.inspect(|&reason| dropped.add(REASONS[usize::from(reason)], 1)).is_none()
        });
        simplify::together(units.iter_mut().flat_map(|unit| &mut unit.polygons).flatten().collect());
        let count = units.len();
        let mut areas: Vec<Area> = units.into_iter().filter_map(Area::of).collect();
        dropped.add("areas with no inside", count - areas.len());
        areas.sort_by_key(|area| (area.unit.level, place_on_curve(area.point)));
        Boundaries { faults: (count - areas.len()) as u64, areas, dropped }
    }

    pub fn sections(&self) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let mut writer = AreaWriter::default();
        for Area { unit, point, radius_km } in &self.areas {
            let (Unit { level, name, code, .. }, outline) = (unit, OwnedOutline::new(&unit.polygons));
            let outline = outline.outline();
            writer.push(&StoredArea { level: *level, outline, point: *point, radius_km: *radius_km, name, code })?;
        }
        Ok(writer.finish(self.areas.iter().any(|area| area.unit.osm_id.is_some()))?)
    }
}
