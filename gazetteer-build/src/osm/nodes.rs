//! The positions of just those nodes that the kept ways need: their ids go in first, and then every node of the files.

use toposift_packs::plane::GridPoint;

const UNKNOWN: GridPoint = GridPoint { lat: i32::MIN, lon: 0 };

#[derive(Default)]
pub struct WantedNodes(Vec<i64>);

impl WantedNodes {
    pub fn add(&mut self, ids: &[i64]) {
        self.0.extend(ids);
    }

    pub fn into_positions(mut self) -> Positions {
        self.0.sort_unstable();
        self.0.dedup();
        self.0.shrink_to_fit();
        Positions { points: vec![UNKNOWN; self.0.len()], ids: self.0, next: 0 }
    }
}

pub struct Positions {
    ids: Vec<i64>,
    points: Vec<GridPoint>,
    /// The first id that is not below the last one offered. Nodes mostly come in order.
    next: usize,
}

impl Positions {
    pub fn offer(&mut self, id: i64, point: GridPoint) {
        self.next += usize::from(self.ids.get(self.next).is_some_and(|&wanted| wanted < id));
        let is_in_place = self.ids.get(self.next).is_none_or(|&wanted| wanted >= id)
            && self.ids[..self.next].last().is_none_or(|&before| before < id);
        if !is_in_place {
            self.next = self.ids.partition_point(|&wanted| wanted < id);
        }
        if self.ids.get(self.next) == Some(&id) {
            self.points[self.next] = point;
        }
    }

    /// `None` for a node that lies beyond the extract's edge.
    pub fn get(&self, id: i64) -> Option<GridPoint> {
        Some(self.points[self.ids.binary_search(&id).ok()?]).filter(|&point| point != UNKNOWN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_may_come_in_any_order() {
        for offered in [[-4, 1, 2, 5, 7, 9], [9, 2, 7, -4, 1, 5]] {
            let mut wanted = WantedNodes::default();
            wanted.add(&[7, 2, 8, -4, 7]);
            let mut positions = wanted.into_positions();
            offered.into_iter().for_each(|id| positions.offer(id, GridPoint { lat: id as i32, lon: 0 }));
            assert_eq!(
                [-4, 2, 7, 8, 9].map(|id| positions.get(id).map(|point| point.lat)),
                [Some(-4), Some(2), Some(7), None, None]
            );
        }
    }
}
