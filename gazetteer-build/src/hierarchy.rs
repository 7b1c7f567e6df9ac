//! Links from parents to children go in, and a row's region comes out, with the admin codes that it lacks filled in.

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

    pub fn add_row(&mut self, row: &PlaceRow) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_takes_codes_only_from_a_sole_parent_that_agrees_with_it() {
        let line = "7|Kalama|Kalama||-3.6|39.8|P|PPL|KE||02||||480".replace('|', "\t");
        let row = PlaceRow::parse(&line).unwrap();
        let district = Region::new("KE", "02", "11");
        let region_under = |links: &[(u32, &str)]| {
            let mut hierarchy = Hierarchy::default();
            hierarchy.locate(1, district);
            hierarchy.locate(2, Region::new("KE", "03", "11"));
            links.iter().for_each(|&(parent, relation)| hierarchy.link(parent, row.id, relation));
            hierarchy.region_of(&row)
        };
        assert_eq!(region_under(&[(1, "ADM"), (2, "tourism")]), district);
        assert_eq!(region_under(&[(2, "ADM")]), row.region);
        assert_eq!(region_under(&[(1, "ADM"), (2, "")]), row.region);
        assert_eq!(region_under(&[(row.id, "ADM")]), row.region);
    }
}
