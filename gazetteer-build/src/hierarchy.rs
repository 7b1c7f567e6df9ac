//! Fills in the admin codes that a row lacks from its parents.

use std::collections::{HashMap, HashSet};

use toposift_packs::Region;

use crate::input::PlaceRow;

/// Quarter, town, and the fourth to second levels of division. The bound also ends a cycle.
const MAX_DEPTH: u8 = 5;

#[derive(Default)]
pub struct Hierarchy {
    /// A child with several parents has `None`, for it may straddle a border.
    parent_of: HashMap<u32, Option<u32>>,
    parents: HashSet<u32>,
    regions: HashMap<u32, Region>,
}

impl Hierarchy {
    pub fn link(&mut self, parent: u32, child: u32, relation: &str) {
        // Other relations, such as tourism regions and metropolitan areas, cut across divisions.
        if matches!(relation, "" | "ADM") {
            self.parents.insert(parent);
            let known = self.parent_of.entry(child).or_insert(Some(parent));
            known.take_if(|known| *known != parent);
        }
    }

    pub fn locate(&mut self, id: u32, region: Region) {
        self.regions.insert(id, region);
    }

    pub fn see(&mut self, row: &PlaceRow) {
        if matches!(row.class, 'A' | 'P') && self.parents.contains(&row.id) {
            self.locate(row.id, row.region);
        }
    }

    /// The row's region, made more exact by every ancestor that agrees with it.
    pub fn region_of(&self, row: &PlaceRow) -> Region {
        let mut region = row.region;
        if row.is_country() || row.class == 'A' && row.code.starts_with("ADM1") || row.code == "ADM2" {
            return region;
        }
        let ancestors = std::iter::successors(Some(row.id), |child| *self.parent_of.get(child)?);
        for parent in ancestors.skip(1).take(MAX_DEPTH.into()).filter_map(|id| self.regions.get(&id)) {
            if region == parent.of_admin1() || region == parent.of_country() {
                region = *parent;
            }
        }
        region
    }
}
