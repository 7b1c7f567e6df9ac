//! Code tables and places' rows go in, and the name and radius of each country and division come out.

use std::collections::{BTreeMap, HashMap};
use std::f32::consts::PI;

use toposift_packs::{Point, Region};

use crate::input::PlaceRow;

const SAMPLE_LEN: usize = 64;
const FEWEST_MEMBERS: usize = 5;
/// The middle of an island state may be this far out at sea.
const LEAST_SLIP_KM: f64 = 150.0;
/// What the engine assumes of a first-level division.
const TYPICAL_ADMIN1_RADIUS_KM: f32 = 120.0;

#[derive(Default)]
pub struct Areas(HashMap<Region, Area>);

#[derive(Default)]
struct Area {
    /// The id of a first- or second-level division.
    division_id: Option<u32>,
    /// From a code table, which has the short English form.
    listed_name: Option<String>,
    area_km2: f32,
    /// The name and point of its own row.
    row: Option<(String, Point)>,
    at_parents_point: bool,
    /// The members with the lowest scrambled ids: a fair sample that does not depend on the order of the rows.
    sample: Vec<(u32, Point)>,
}

/// A one-to-one shuffle of ids.
pub fn scramble(id: u32) -> u32 {
    id.wrapping_mul(0x9e37_79b1)
}

/// A region and those that contain it, each once.
pub fn levels(region: Region) -> impl Iterator<Item = Region> {
    std::iter::successors(Some(region), |&region| Some(parent(region))).take_while(|&r| r != Region::default())
}

fn parent(region: Region) -> Region {
    [region.of_admin1(), region.of_country()].into_iter().find(|&wider| wider != region).unwrap_or_default()
}

impl Areas {
    pub fn list(&mut self, region: Region, name: &str, area_km2: f32) {
        let area = self.0.entry(region).or_default();
        (area.listed_name, area.area_km2) = ((!name.is_empty()).then(|| name.into()), area_km2);
    }

    pub fn identify(&mut self, region: Region, id: u32) {
        self.0.entry(region).or_default().division_id = (region != region.of_country()).then_some(id);
    }

    /// The id and the region of each first- and second-level division.
    pub fn divisions(&self) -> impl Iterator<Item = (u32, Region)> {
        let sorted: BTreeMap<_, _> =
            self.0.iter().filter_map(|(&region, area)| Some((region, area.division_id?))).collect();
        sorted.into_iter().map(|(region, id)| (id, region))
    }

    pub fn add_row(&mut self, row: &PlaceRow, at_parents_point: bool) {
        if let Some(region) = row.area() {
            self.identify(region, row.id);
            let area = self.0.entry(region).or_default();
            (area.row, area.at_parents_point) = (Some((row.name.into(), row.point)), at_parents_point);
        } else if !matches!(row.class, 'A' | 'U') {
            let order = scramble(row.id);
            for region in levels(row.region) {
                let sample = &mut self.0.entry(region).or_default().sample;
                if sample.get(SAMPLE_LEN - 1).is_some_and(|last| last.0 < order) {
                    continue;
                }
                match sample.binary_search_by_key(&order, |member| member.0) {
                    Ok(at) => sample[at].1 = row.point,
                    Err(at) => {
                        sample.truncate(SAMPLE_LEN - 1);
                        sample.insert(at, (order, row.point));
                    }
                }
            }
        }
    }

    pub fn name(&self, region: Region) -> Option<&str> {
        let area = self.0.get(&region)?;
        area.listed_name.as_deref().or(area.row.as_ref().map(|row| row.0.as_str()))
    }

    /// The most central of a country's places, if its own point lies far from them all, as a slip in one digit puts it.
    pub fn mended_point(&self, country: Region) -> Option<Point> {
        let area = self.0.get(&country).filter(|area| area.area_km2 > 0.0 && area.sample.len() >= FEWEST_MEMBERS)?;
        let members = || area.sample.iter().map(|member| member.1);
        let (given, reach_km) = (area.row.as_ref()?.1, f64::from(2.0 * self.radius_km(country)?).max(LEAST_SLIP_KM));
        let spread = |centre: &Point| members().map(|member| member.distance_km(*centre)).sum::<f64>();
        let is_astray = members().all(|member| member.distance_km(given) > reach_km);
        members().filter(|_| is_astray).min_by(|a, b| spread(a).total_cmp(&spread(b)))
    }

    /// How far an area reaches from its row's point, if that can be told.
    pub fn radius_km(&self, region: Region) -> Option<f32> {
        let area = self.0.get(&region)?;
        if area.area_km2 > 0.0 {
            return Some((area.area_km2 / PI).sqrt());
        }
        if area.at_parents_point {
            let typical = || self.radius_km(parent(parent(region))).unwrap_or(f32::MAX).min(TYPICAL_ADMIN1_RADIUS_KM);
            return Some(self.radius_km(parent(region)).unwrap_or_else(typical));
        }
        let centre = area.row.as_ref().filter(|_| area.sample.len() >= FEWEST_MEMBERS)?.1;
        let mut distances: Vec<_> = area.sample.iter().map(|member| member.1.distance_km(centre) as f32).collect();
        distances.sort_by(f32::total_cmp);
        // Leaves out the farthest tenth, where miscoded places are, and allows for the land beyond the last village.
        Some((distances[(distances.len() - 1) * 9 / 10] * 1.15).max(2.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_is_followed_by_each_that_contains_it() {
        let [district, province, country] = [("02", "11"), ("02", ""), ("", "")].map(|(a, b)| Region::new("KE", a, b));
        assert_eq!(Vec::from_iter(levels(district)), [district, province, country]);
        assert_eq!(levels(Region::default()).count(), 0);
    }

    #[test]
    fn a_country_that_lies_far_from_all_its_places_is_moved_among_them() {
        for (lon, mended) in [("11", None), ("20", Some(10.3))] {
            let (mut areas, country) = (Areas::default(), Region::new("KE", "", ""));
            areas.list(country, "Name", 10_000.0);
            let members = (1..6).map(|id| (id, format!("10.{id}"), "P|PPL"));
            for (id, lon, feature) in members.chain([(9, lon.into(), "A|PCLI")]) {
                let line = format!("{id}|Name|Name||0|{lon}|{feature}|KE||00||||0").replace('|', "\t");
                areas.add_row(&PlaceRow::parse(&line).unwrap(), false);
            }
            assert_eq!(areas.mended_point(country).map(Point::lon), mended);
        }
    }

    #[test]
    fn a_miscoded_member_does_not_widen_its_division() {
        let mut areas = Areas::default();
        let members = (2..20).map(|id| (id, "1", "P|PPL")).chain([(20, "40", "P|PPL")]);
        for (id, lon, feature) in members.chain([(1, "0", "A|ADM1")]) {
            let line = format!("{id}|Name|Name||0|{lon}|{feature}|KE||02||||0").replace('|', "\t");
            areas.add_row(&PlaceRow::parse(&line).unwrap(), false);
        }
        // A degree is 111.2 km.
        assert_eq!(areas.radius_km(Region::new("KE", "02", "")).map(f32::round), Some(128.0));
    }
}
