//! Finds the nearest towns of many points: the gazetteer's towns around them go in, and a k-d tree comes out.
//!
//! `Gazetteer::near` weighs every circle for each point, which is too slow for a list of a million.

use crate::gazetteer::layout::PLACES_A_CIRCLE;
use crate::gazetteer::{Gazetteer, Kind, PointSource, Region};
use crate::geo::{EARTH_RADIUS_KM, Point};

pub const NEIGHBOURS: usize = 12;

/// A town's distance in kilometres, and its region.
pub type Neighbours = heapless::Vec<(f32, Region), NEIGHBOURS>;

/// Kilometres from the Earth's centre, so that the poles and the antimeridian are like anywhere else.
type Vector = [f32; 3];

/// Each slice has at its middle the town that parts the others along one axis.
pub struct Towns(Vec<(Vector, Region)>);

fn vector(point: Point) -> Vector {
    let (lat, lon) = (point.lat.to_radians(), point.lon.to_radians());
    [lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin()].map(|part| (part * EARTH_RADIUS_KM) as f32)
}

/// Over the distances that matter here, the chord is as long as the arc.
fn chord_km(a: Vector, b: Vector) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

impl Towns {
    /// Has at least the towns within `reach_km` of any of `points`.
    pub fn around(gazetteer: &Gazetteer, points: impl Iterator<Item = Point> + Clone, reach_km: f32) -> Towns {
        let Some(centre) = points.clone().next() else { return Towns(Vec::new()) };
        let reach_km = reach_km + points.map(|point| point.distance_km(centre) as f32).fold(0.0, f32::max);
        let runs = gazetteer.circles_by_gap(centre, reach_km).into_iter();
        // Own places only borrow their areas, so they cannot vouch for them.
        let runs = runs.filter(|&(_, layer, _)| !gazetteer.layers[layer].is_own);
        let entries = runs.flat_map(|(_, layer, first)| {
            let run = (first..first + PLACES_A_CIRCLE).filter_map(move |index| gazetteer.entry(layer, index as u32));
            run.filter(move |entry| usize::from(entry.layer) == layer)
        });
        let towns = entries.filter(|entry| {
            matches!(entry.feature.kind, Kind::Town | Kind::Quarter)
                && entry.record.point_source() == PointSource::Own
                && entry.region != Region::default()
        });
        let centre = vector(centre);
        let located = towns.map(|town| (vector(town.record.point()), town.region));
        Towns::new(located.filter(|&(town, _)| chord_km(town, centre) <= reach_km).collect())
    }

    fn new(mut towns: Vec<(Vector, Region)>) -> Towns {
        arrange(&mut towns, 0);
        Towns(towns)
    }

    /// The nearest towns within `reach_km`, nearest first.
    pub fn nearest(&self, point: Point, reach_km: f32) -> Neighbours {
        let mut search = Search { from: vector(point), reach_km, found: Neighbours::new() };
        search.visit(&self.0, 0);
        search.found
    }
}

fn arrange(towns: &mut [(Vector, Region)], axis: usize) {
    if towns.len() > 1 {
        let (below, _, above) = towns.select_nth_unstable_by(towns.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        arrange(below, (axis + 1) % 3);
        arrange(above, (axis + 1) % 3);
    }
}

struct Search {
    from: Vector,
    /// Shrinks once `found` is full.
    reach_km: f32,
    found: Neighbours,
}

impl Search {
    fn visit(&mut self, towns: &[(Vector, Region)], axis: usize) {
        let (below, rest) = towns.split_at(towns.len() / 2);
        let Some((&(middle, region), above)) = rest.split_first() else { return };
        self.offer(chord_km(self.from, middle), region);
        let across_km = self.from[axis] - middle[axis];
        let (near_side, far_side) = if across_km < 0.0 { (below, above) } else { (above, below) };
        self.visit(near_side, (axis + 1) % 3);
        if across_km.abs() < self.reach_km {
            self.visit(far_side, (axis + 1) % 3);
        }
    }

    fn offer(&mut self, km: f32, region: Region) {
        if km < self.reach_km {
            self.found.truncate(NEIGHBOURS - 1);
            let _room_was_made = self.found.insert(self.found.partition_point(|other| other.0 <= km), (km, region));
            self.reach_km = self.found.get(NEIGHBOURS - 1).map_or(self.reach_km, |last| last.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_finds_what_a_plain_search_does_across_the_antimeridian_and_a_pole() {
        let mut rng = fastrand::Rng::with_seed(3);
        for (south, span) in [(-3.0, 6.0), (87.0, 3.0)] {
            let mut point = || Point::wrapped(south + rng.f64() * span, 177.0 + rng.f64() * 6.0);
            let points: Vec<_> = (0..700).map(|_| point()).collect();
            let towns = Towns::new(points.iter().map(|&town| (vector(town), Region::default())).collect());
            for from in (0..50).map(|_| point()) {
                let mut expected: Vec<_> = points.iter().map(|town| town.distance_km(from) as f32).collect();
                expected.retain(|&km| km < 50.0);
                expected.sort_by(f32::total_cmp);
                expected.truncate(NEIGHBOURS);
                let found = towns.nearest(from, 50.0);
                assert_eq!(found.len(), expected.len());
                assert!(found.iter().zip(expected).all(|(found, km)| (found.0 - km).abs() < 0.01));
            }
        }
    }
}
