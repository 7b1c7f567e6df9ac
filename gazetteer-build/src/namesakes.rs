//! Finds the features that share a name with a country or a first-level division, which text nearly always means
//! instead. Places' rows go in, and out comes whether to drop a feature, or how low to rank it.

use std::collections::HashMap;

use toposift_packs::{Key, Point, PointSource, fold_name, strip_generic};

use crate::input::{Feature, PlaceRow};

/// An area's point may lie this far beyond the feature that it covers.
const SLACK_KM: f64 = 150.0;

/// The points and populations of the areas that bear each feature's name.
pub struct Namesakes(HashMap<Key, Vec<(Point, u64)>>);

impl Namesakes {
    pub fn new<'a>(features: impl Iterator<Item = &'a Feature>) -> Namesakes {
        Namesakes(features.filter_map(|feature| Some((fold_name(&feature.name)?, Vec::new()))).collect())
    }

    pub fn add_row(&mut self, row: &PlaceRow) {
        if row.is_country() || row.code == "ADM1" {
            let bare = strip_generic(row.name).map(|(bare, _)| bare);
            for key in [row.name].into_iter().chain(bare).chain(row.alternates()).filter_map(fold_name) {
                self.0.entry(key).and_modify(|areas| areas.push((row.point, row.population)));
            }
        }
    }

    fn of(&self, feature: &Feature) -> &[(Point, u64)] {
        // A table of approximate places is written to fill gaps, so its author has seen the namesakes.
        let key = fold_name(&feature.name).filter(|_| feature.point_source != PointSource::Approximate);
        key.and_then(|key| self.0.get(&key)).map_or(&[], Vec::as_slice)
    }

    /// Whether it is the land of such an area, as the island of Iceland is.
    pub fn is_an_area(&self, feature: &Feature) -> bool {
        let reach = f64::from(feature.radius_km) + SLACK_KM;
        feature.class != 'H' && self.of(feature).iter().any(|area| area.0.distance_km(feature.point) <= reach)
    }

    /// The most that it may rank as, so that the Jordan stays behind Jordan.
    pub fn max_prominence(&self, feature: &Feature) -> u64 {
        self.of(feature).iter().map(|area| (area.1 / 10).max(10_000)).max().unwrap_or(u64::MAX)
    }
}
