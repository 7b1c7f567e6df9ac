//! Lines and boxes at the scale of streets: simplifying, joining, measuring and indexing them.

use std::collections::HashMap;

use anyhow::Result;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder, hilbert_xy_to_index};
pub use toposift_packs::Bounds;
use toposift_packs::plane::{GridPoint, Plane, difference, length, nearest_on};

/// How far a simplified line may be from the mapped one.
const TOLERANCE_METRES: f64 = 3.0;

/// An R-tree of boxes, which are known by their numbers.
pub struct BoundsIndex(StaticAABB2DIndex<i32>);

impl BoundsIndex {
    pub fn new(boxes: impl ExactSizeIterator<Item = Bounds>) -> Result<BoundsIndex> {
        let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
        for Bounds { south_west, north_east } in boxes {
            builder.add(south_west.lon, south_west.lat, north_east.lon, north_east.lat);
        }
        Ok(BoundsIndex(builder.build()?))
    }

    /// Those that come within about `metres` of `bounds`.
    pub fn around(&self, bounds: Bounds, metres: f64) -> Vec<usize> {
        let Bounds { south_west, north_east } = bounds.widened(metres);
        self.0.query(south_west.lon, south_west.lat, north_east.lon, north_east.lat)
    }
}

/// Sorting by this keeps neighbours together.
pub fn place_on_curve(point: GridPoint) -> u32 {
    let cell = |steps: i32| (steps / 550 + 32_768) as u16;
    hilbert_xy_to_index(cell(point.lon), cell(point.lat))
}

pub fn segments(line: &[GridPoint]) -> impl Iterator<Item = [GridPoint; 2]> + Clone {
    line.array_windows().copied()
}

pub fn length_metres(line: &[GridPoint]) -> f64 {
    let Some(plane) = line.first().map(|&first| Plane::at(first)) else { return 0.0 };
    segments(line).map(|[from, to]| length(difference(plane.vector(to), plane.vector(from)))).sum()
}

/// By the method of Douglas and Peucker. `line` has at least two points.
pub fn simplified(line: &[GridPoint]) -> Vec<GridPoint> {
    let plane = Plane::at(line[0]);
    let vectors: Vec<_> = line.iter().map(|&point| plane.vector(point)).collect();
    let (mut kept, mut start, mut ends) = (vec![line[0]], 0, vec![line.len() - 1]);
    while let Some(&end) = ends.last() {
        let off_chord =
            |at: usize| (length(difference(vectors[at], nearest_on([vectors[start], vectors[end]], vectors[at]))), at);
        match (start + 1..end).map(off_chord).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((metres, at)) if metres > TOLERANCE_METRES => ends.push(at),
            _ => {
                kept.push(line[end]);
                start = end;
                ends.pop();
            }
        }
    }
    kept
}

/// Joins the lines that end where another ends.
pub fn chained(lines: &[&[GridPoint]]) -> Vec<Vec<GridPoint>> {
    let mut lines_at: HashMap<GridPoint, Vec<usize>> = HashMap::new();
    for (number, line) in lines.iter().enumerate() {
        [line[0], line[line.len() - 1]].into_iter().for_each(|end| lines_at.entry(end).or_default().push(number));
    }
    let mut is_used = vec![false; lines.len()];
    let mut chains = Vec::new();
    for first in 0..lines.len() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut chain = lines[first].to_vec();
        for _each_end in 0..2 {
            while let Some(&end) = chain.last()
                && let Some(meeting) = lines_at.get_mut(&end)
                && let Some(next) = std::iter::from_fn(|| meeting.pop()).find(|&next| !is_used[next])
            {
                is_used[next] = true;
                match lines[next] {
                    [start, rest @ ..] if *start == end => chain.extend(rest),
                    line => chain.extend(line.iter().rev().skip(1)),
                }
            }
            chain.reverse();
        }
        chains.push(chain);
    }
    chains
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(points: &[(i32, i32)]) -> Vec<GridPoint> {
        points.iter().map(|&(lat, lon)| GridPoint { lat, lon }).collect()
    }

    #[test]
    fn a_simplified_line_stays_near_every_point() {
        let mut random = fastrand::Rng::with_seed(2);
        let wander = |point: &GridPoint| Some(point.plus(GridPoint { lat: random.i32(-3..4), lon: random.i32(0..9) }));
        let mapped: Vec<_> = std::iter::successors(Some(GridPoint::default()), wander).take(400).collect();
        let kept = simplified(&mapped);
        assert!(kept.len() < 200 && kept.first() == mapped.first() && kept.last() == mapped.last());
        assert!(
            mapped.iter().all(|&point| Plane::at(point).nearest(segments(&kept)).unwrap().1 <= TOLERANCE_METRES + 0.01)
        );
    }

    #[test]
    fn lines_are_joined_whichever_way_they_run() {
        let [middle, after, before, apart] =
            [[(0, 1), (0, 2)], [(0, 3), (0, 2)], [(0, 0), (0, 1)], [(5, 5), (6, 6)]].map(|ends| line(&ends));
        assert_eq!(chained(&[&middle, &after, &before, &apart]), [line(&[(0, 0), (0, 1), (0, 2), (0, 3)]), apart]);
    }
}
