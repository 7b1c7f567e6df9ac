//! Thins the rings of all areas at once, so that a border which two of them share stays one line.
//!
//! Rings are cut where borders meet or part, and each stretch between is thinned in one fixed direction.

use std::collections::HashMap;

use geo::Simplify;
use toposift_packs::plane::{GridPoint, METRES_A_STEP};

use super::rings::{Ring, line_string, on_grid};

/// How far a thinned border may be from the drawn one. A street may be a border, and its houses must keep their sides.
const TOLERANCE_METRES: f64 = 5.0;

/// Each vertex's two neighbours, or `None` where it has others in another ring.
type Neighbours = HashMap<GridPoint, Option<[GridPoint; 2]>>;

fn neighbours(rings: &[&mut Ring]) -> Neighbours {
    let mut all = Neighbours::new();
    for ring in rings {
        let open = &ring[1..];
        for (at, &vertex) in open.iter().enumerate() {
            let (before, after) = (ring[at], open[(at + 1) % open.len()]);
            let pair = Some([before.min(after), before.max(after)]);
            all.entry(vertex).and_modify(|known| *known = known.filter(|_| *known == pair)).or_insert(pair);
        }
    }
    all
}

fn thinned(stretch: &[GridPoint]) -> Vec<GridPoint> {
    let is_backward = stretch.iter().gt(stretch.iter().rev());
    let turned = |mut line: Vec<GridPoint>| {
        if is_backward {
            line.reverse();
        }
        line
    };
    let thin = line_string(&turned(stretch.to_vec())).simplify(TOLERANCE_METRES / METRES_A_STEP);
    turned(thin.into_iter().map(on_grid).collect())
}

/// Each ring is closed.
pub fn together(rings: Vec<&mut Ring>) {
    let neighbours = neighbours(&rings);
    let is_junction = |vertex: &GridPoint| neighbours[vertex].is_none();
    for ring in rings {
        let mut turned = ring[1..].to_vec();
        // An enclave has no junction, and starts at the same vertex as the hole that it fills.
        let start = (0..turned.len()).min_by_key(|&at| (!is_junction(&turned[at]), turned[at])).unwrap_or_default();
        turned.rotate_left(start);
        turned.push(turned[0]);
        let (mut kept, mut from) = (vec![turned[0]], 0);
        for to in (1..turned.len()).filter(|&at| at + 1 == turned.len() || is_junction(&turned[at])) {
            kept.extend(&thinned(&turned[from..=to])[1..]);
            from = to;
        }
        if kept.len() > 3 {
            *ring = kept;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_neighbours_keep_the_same_vertices_of_their_border() {
        let mut random = fastrand::Rng::with_seed(8);
        let border = Vec::from_iter((0..500).map(|step| GridPoint { lat: 10 * step, lon: random.i32(-6..=6) }));
        let closed = |line: &mut dyn Iterator<Item = &GridPoint>, lon| {
            let mut ring: Ring = line.copied().chain([GridPoint { lat: 2500, lon }]).collect();
            ring.rotate_left(lon.unsigned_abs() as usize % 100);
            ring.push(ring[0]);
            ring
        };
        let (mut west, mut east) = (closed(&mut border.iter(), -917), closed(&mut border.iter().rev(), 955));
        together(vec![&mut west, &mut east]);
        let [west, east] =
            [west, east].map(|ring| Vec::from_iter(border.iter().filter(|vertex| ring.contains(vertex))));
        assert!(west == east && west.len() < 400);
    }
}
