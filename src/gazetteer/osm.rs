//! What is particular to places from OpenStreetMap: their ids, the region that they lie in, and their twins in GeoNames.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Entry, Gazetteer, Kind, Layer, PointSource, Record, Region};
use crate::geo::Point;
use crate::pack::field;
use crate::text::fold_name;

/// Sorted entries of a place's index and its id.
pub const OSM_IDS: &str = "osm.ids";
pub const OSM_ID_LEN: usize = 12;

/// The points of a pack whose towns are asked for its region.
const SAMPLES: u32 = 12;
const FURTHEST_TOWN_KM: f32 = 40.0;

/// An object of OpenStreetMap. It displays as its path on openstreetmap.org, such as `way/5670`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OsmId {
    /// A point.
    Node(u64),
    /// A line or an outline.
    Way(u64),
    /// A group of other objects.
    Relation(u64),
}

impl OsmId {
    fn parts(self) -> (u64, &'static str, u64) {
        match self {
            OsmId::Node(number) => (0, "node", number),
            OsmId::Way(number) => (1, "way", number),
            OsmId::Relation(number) => (2, "relation", number),
        }
    }

    #[allow(dead_code, reason = "toposift-gazetteer calls it")]
    pub(super) fn encode(self, place: u32) -> Vec<u8> {
        let (kind, _, number) = self.parts();
        [&place.to_le_bytes()[..], &(number << 2 | kind).to_le_bytes()].concat()
    }

    /// The id of the place with this index, among the entries of the section.
    pub(super) fn find(entries: &[[u8; OSM_ID_LEN]], place: u32) -> Option<OsmId> {
        let at = entries.binary_search_by_key(&place, |entry| u32::from_le_bytes(field(entry, 0))).ok()?;
        let bits = u64::from_le_bytes(field(&entries[at], 4));
        [OsmId::Node, OsmId::Way, OsmId::Relation].get(bits as usize & 3).map(|kind| kind(bits >> 2))
    }
}

impl fmt::Display for OsmId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (_, kind, number) = self.parts();
        write!(f, "{kind}/{number}")
    }
}

impl FromStr for OsmId {
    type Err = crate::pack::Error;

    fn from_str(spelling: &str) -> Result<OsmId, Self::Err> {
        let number = spelling.rsplit('/').next().and_then(|digits| digits.parse().ok()).unwrap_or_default();
        let mut ids = [OsmId::Node(number), OsmId::Way(number), OsmId::Relation(number)].into_iter();
        let expected = "an OpenStreetMap id, such as way/5670";
        ids.find(|id| id.to_string() == spelling)
            .ok_or_else(|| Self::Err::Argument { value: spelling.into(), expected })
    }
}

impl Serialize for OsmId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for OsmId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<OsmId, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// The country and divisions that a whole extract lies in. OpenStreetMap's objects do not say.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub region: Region,
}

impl Surroundings {
    pub fn country(&self) -> Option<&str> {
        str::from_utf8(&self.region.country).ok().filter(|_| self.region.country != [0; 2])
    }
}

/// Whether two places of one name, this far apart, are one place. Each is given by its kind and radius.
pub fn are_twins(km: f64, [(kind, radius_km), (other_kind, other_radius_km)]: [(Kind, f32); 2]) -> bool {
    let is_settled = |kind| matches!(kind, Kind::Town | Kind::Quarter);
    let is_site = |kind| matches!(kind, Kind::Land | Kind::Spot);
    let is_alike =
        kind == other_kind || is_settled(kind) && is_settled(other_kind) || is_site(kind) && is_site(other_kind);
    is_alike && km <= f64::from(radius_km + other_radius_km)
}

impl Layer {
    /// Spread over its streets or, if it has none, its places. Both lie in the order of a space-filling curve.
    fn sample_points(&self) -> Vec<Point> {
        let spread = |count: u32| (count / SAMPLES / 2..count).step_by(count.div_ceil(SAMPLES).max(1) as usize);
        match &self.streets {
            Some(streets) => spread(streets.count()).filter_map(|at| Some(streets.record(at)?.point.point())).collect(),
            None => spread(self.osm_id_count()).filter_map(|at| Some(self.record(at)?.point())).collect(),
        }
    }
}

impl Gazetteer {
    /// Gives each layer from OpenStreetMap the levels of region that the towns all over it share.
    pub fn locate_extracts(&mut self) {
        for index in 0..self.layers.len() {
            let is_from_geonames =
                |record: Record| record.geonameid() != 0 && record.point_source() == PointSource::Own;
            let is_town = |entry: &Entry| entry.feature.kind == Kind::Town;
            let region_at = |point: Point| {
                self.near_among(point, 1, FURTHEST_TOWN_KM, is_from_geonames, is_town).pop().map(|town| town.region)
            };
            let shared = |a: Region, b: Region| {
                [Region::default(), a.of_country(), a.of_admin1(), a][usize::from(a.shared_levels(b))]
            };
            let regions = self.layers[index].sample_points().into_iter().filter_map(region_at);
            self.layers[index].surroundings.region = regions.reduce(shared).unwrap_or_default();
        }
    }

    /// The entry of GeoNames, in another layer, for the same place as this one from OpenStreetMap.
    pub(super) fn twin(&self, entry: &Entry) -> Option<Entry> {
        /// No twin is further off in latitude, and this spares the look at most namesakes.
        const MOST_DEGREES: f64 = 0.5;
        let extent = |entry: &Entry| (entry.feature.kind, self.radius_km(entry));
        let key = fold_name(self.name(entry))?;
        let others = self.values(&key).filter(|&(layer, _)| layer != usize::from(entry.layer));
        let mut namesakes = others.flat_map(|(layer, value)| {
            let postings = self.layers[layer].postings(value).take(self.most_namesakes);
            postings.filter_map(move |posting| self.stored_entry(layer, posting.place))
        });
        namesakes.find(|other| {
            other.record.geonameid() != 0
                && (other.record.point().lat - entry.record.point().lat).abs() < MOST_DEGREES
                && are_twins(other.distance_km(entry), [entry, other].map(extent))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_comes_back_from_its_entry_and_from_its_spelling() {
        let ids = [OsmId::Node(12_345_678_901), OsmId::Way(7), OsmId::Relation(1)];
        let entries: Vec<u8> = (3..).zip(ids).flat_map(|(place, id)| id.encode(place)).collect();
        assert_eq!([3, 4, 5].map(|place| OsmId::find(entries.as_chunks().0, place)), ids.map(Some));
        assert_eq!(OsmId::find(entries.as_chunks().0, 2), None);
        assert_eq!(ids.map(|id| id.to_string().parse().ok()), ids.map(Some));
        assert!("road/7".parse::<OsmId>().is_err());
    }
}
