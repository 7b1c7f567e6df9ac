//! Villages, neighbourhoods, rivers and landmarks: objects go in, and places come out, each of them once.

use std::collections::HashMap;

use anyhow::Result;
use toposift_packs::plane::GridPoint;
use toposift_packs::{FeatureKind, Key, Kind, NameKind, OsmId, Point, PointSource, Region, Row, are_twins, fold_name};

use super::landmark_kinds::{BRIDGE, LandmarkKind, RIVER};
use super::landmark_names;
use super::shapes::{Bounds, place_on_curve};
use super::streets::{Street, clusters};
use super::tags::{Naming, Tags};
use crate::filter::{Filter, REASONS};
use crate::input::PlaceRow;
use crate::report::Tally;

/// What an entry in Wikidata makes a landmark rank as, at least.
const WELL_KNOWN: u64 = 1500;
/// What is said to be at a landmark may be across the street from it.
const MARGIN_METRES: f64 = 150.0;
/// Objects of one name that are this close are one place: a square and its station, or a village's point and outline.
const ONE_PLACE_METRES: f64 = 400.0;

pub struct Landmark {
    pub id: OsmId,
    naming: Naming,
    kind: &'static LandmarkKind,
    population: u64,
    is_well_known: bool,
    /// `None` until one of its nodes is found.
    bounds: Option<Bounds>,
    /// Where its middle will not do.
    point: Option<GridPoint>,
    /// The row of GeoNames for the same place.
    pub twin: Option<u32>,
}

impl Landmark {
    pub fn of(id: OsmId, tags: &Tags, filter: &Filter) -> Option<Landmark> {
        let (kind, naming) = match tags.get("bridge:name") {
            Some(name) => (&BRIDGE, Naming { main: name.into(), ..Naming::default() }),
            None => tags
                .get("name")
                .and_then(|_| LandmarkKind::of(tags))
                .and_then(|kind| Some((kind, tags.naming(filter)?)))?,
        };
        let population = tags.get("population").and_then(|people| people.replace([',', ' '], "").parse().ok());
        Some(Landmark {
            id,
            naming,
            kind,
            population: population.filter(|_| kind.class == 'P').unwrap_or(0),
            is_well_known: tags.get("wikidata").or(tags.get("wikipedia")).is_some(),
            bounds: None,
            point: None,
            twin: None,
        })
    }

    pub fn river(course: Street) -> Landmark {
        Landmark {
            id: OsmId::Way(course.way),
            bounds: Bounds::of(course.lines.iter().flatten().copied()),
            point: Some(course.point),
            naming: Naming { main: course.name.into(), others: course.other_names.into(), road_numbers: Vec::new() },
            kind: &RIVER,
            population: 0,
            is_well_known: false,
            twin: None,
        }
    }

    pub fn extend_to(&mut self, point: GridPoint) {
        self.bounds = Bounds::of([point]).into_iter().chain(self.bounds).reduce(Bounds::with);
    }

    fn centre(&self) -> GridPoint {
        self.point.or(self.bounds.map(Bounds::centre)).unwrap_or_default()
    }

    fn prominence(&self) -> u64 {
        let by_kind = if self.is_well_known && self.kind.code != "HTL" {
            self.kind.prominence.max(WELL_KNOWN)
        } else {
            self.kind.prominence
        };
        if self.population > 0 { self.population } else { by_kind }
    }

    /// Zero for a settlement that is only a point, which leaves it to be estimated.
    fn radius_km(&self) -> f32 {
        let off_centre = |bounds: Bounds| bounds.centre().point().distance_km(self.centre().point()) * 1000.0;
        let metres = self.bounds.map_or(0.0, |bounds| bounds.radius_metres() + off_centre(bounds));
        if self.kind.class == 'P' && metres == 0.0 { 0.0 } else { ((metres + MARGIN_METRES) / 1000.0) as f32 }
    }

    pub fn names(&self) -> Vec<(String, NameKind)> {
        landmark_names::of(&self.naming, self.kind, self.is_well_known)
    }

    pub fn row(&self) -> Row<'_> {
        Row {
            geonameid: 0,
            name: &self.naming.main,
            point: self.centre().point(),
            point_source: PointSource::Own,
            feature_class: self.kind.class,
            feature_code: self.kind.code,
            region: Region::default(),
            population: self.population,
            prominence: self.prominence(),
            alternate_names: self.naming.others.len() as u32,
            radius_km: self.radius_km(),
            code: "",
        }
    }

    fn is_twin_of(&self, row: &PlaceRow) -> bool {
        let extent = |class, code, population, radius_km: f32| -> (Kind, f32) {
            let feature = FeatureKind::of(class, code);
            (feature.kind, if radius_km > 0.0 { radius_km } else { feature.typical_radius_km(population) })
        };
        let own = extent(self.kind.class, self.kind.code, self.population, self.radius_km());
        are_twins(
            Point::distance_km(self.centre().point(), row.point),
            [own, extent(row.class, row.code, row.population, 0.0)],
        )
    }
}

#[derive(Default)]
pub struct Landmarks {
    /// Neighbours are mostly close in this order.
    pub all: Vec<Landmark>,
    by_key: HashMap<Key, Vec<usize>>,
    by_twin: HashMap<u32, usize>,
}

impl Landmarks {
    pub fn new(found: Vec<Landmark>, filter: &Filter, dropped: &mut Tally) -> Result<Landmarks> {
        let mut namesakes: HashMap<Key, Vec<Landmark>> = HashMap::new();
        for landmark in found {
            let filtered =
                filter.reason_to_drop_mapped(landmark.centre().point(), landmark.kind.class, landmark.population);
            match (landmark.bounds, filtered, fold_name(&landmark.naming.main)) {
                (None, ..) => dropped.add("with no node in the extract", 1),
                (_, Some(reason), _) => dropped.add(REASONS[usize::from(reason)], 1),
                (.., None) => dropped.add("with no usable name", 1),
                (.., Some(key)) => namesakes.entry(key).or_default().push(landmark),
            }
        }
        let mut all = Vec::new();
        for alike in namesakes.into_values() {
            let (count, before) = (alike.len(), all.len());
            all.extend(merged(alike)?);
            dropped.add("mapped twice", count - (all.len() - before));
        }
        all.sort_by_key(|landmark| (place_on_curve(landmark.centre()), landmark.id));
        let mut by_key: HashMap<Key, Vec<usize>> = HashMap::new();
        for (number, landmark) in all.iter().enumerate() {
            fold_name(&landmark.naming.main).into_iter().for_each(|key| by_key.entry(key).or_default().push(number));
        }
        Ok(Landmarks { all, by_key, by_twin: HashMap::new() })
    }

    /// Takes note if a row of GeoNames is one of these places.
    pub fn add_row(&mut self, row: &PlaceRow) {
        if self.all.is_empty() {
            return;
        }
        let keys = [row.name].into_iter().chain(row.alternates()).filter_map(fold_name);
        let mut namesakes = keys.filter_map(|key| self.by_key.get(&key)).flatten();
        if let Some(&number) =
            namesakes.find(|&&number| self.all[number].twin.is_none() && self.all[number].is_twin_of(row))
        {
            self.all[number].twin = Some(row.id);
            self.by_twin.insert(row.id, number);
        }
    }

    pub fn twin_of(&self, geonameid: u32) -> Option<&Landmark> {
        self.by_twin.get(&geonameid).map(|&number| &self.all[number])
    }
}

/// Of each group of neighbours, the most prominent stays, with the extent and the names of them all.
fn merged(namesakes: Vec<Landmark>) -> Result<Vec<Landmark>> {
    let boxes: Vec<_> = namesakes.iter().filter_map(|landmark| landmark.bounds).collect();
    let mut left: Vec<_> = namesakes.into_iter().map(Some).collect();
    let mut merged = Vec::new();
    for cluster in clusters(&boxes, ONE_PLACE_METRES)? {
        let mut group: Vec<Landmark> = cluster.into_iter().filter_map(|at| left[at].take()).collect();
        group.sort_by_key(|landmark| {
            (landmark.kind.code != "RSTN", landmark.prominence(), std::cmp::Reverse(landmark.id))
        });
        let Some(mut kept) = group.pop() else { continue };
        for other in group {
            if other.kind == kept.kind {
                kept.bounds = kept.bounds.into_iter().chain(other.bounds).reduce(Bounds::with);
            }
            kept.naming.others.extend(other.naming.others);
            kept.is_well_known |= other.is_well_known;
        }
        kept.naming.others.sort();
        kept.naming.others.dedup();
        merged.push(kept);
    }
    Ok(merged)
}
