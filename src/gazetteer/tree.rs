//! A packed R-tree that is searched where it lies: a box goes in, and the values of the boxes that meet it come out.
//!
//! Each node stands before its descendants and says how many they are, so a search needs no stack. The crates for such
//! trees own or align their bytes, and allocate for each search.

use std::io;

use crate::geo::Bounds;
use crate::geo::plane::GridPoint;
use crate::pack::field;

const NODE_LEN: usize = 20;
const CHILDREN: usize = 6;
/// In the value of a node that is no leaf, beside the count of its descendants.
const BRANCH: u32 = 1 << 31;

pub fn search(tree: &[u8], wanted: Bounds) -> impl Iterator<Item = u32> {
    let mut nodes = tree.as_chunks::<NODE_LEN>().0;
    std::iter::from_fn(move || {
        while let Some((node, rest)) = nodes.split_first() {
            let [south, west, north, east] = [0, 4, 8, 12].map(|at| i32::from_le_bytes(field(node, at)));
            let corner = |lat, lon| GridPoint { lat, lon };
            let meets = Bounds { south_west: corner(south, west), north_east: corner(north, east) }.meets(wanted);
            let value = u32::from_le_bytes(field(node, 16));
            let passed = if meets { 0 } else { value.saturating_sub(BRANCH) };
            nodes = rest.get(passed as usize..).unwrap_or_default();
            if meets && value < BRANCH {
                return Some(value);
            }
        }
        None
    })
}

/// Takes boxes in an order that keeps neighbours together, which is also the order that searches give them in.
#[derive(Default)]
pub struct TreeWriter(Vec<(Bounds, u32)>);

#[allow(dead_code, reason = "toposift-gazetteer calls it")]
impl TreeWriter {
    /// `offset` is where the thing in the box lies in its section.
    pub fn push(&mut self, bounds: Bounds, offset: usize) -> io::Result<()> {
        let offset = u32::try_from(offset).ok().filter(|&offset| offset < BRANCH);
        self.0.push((
            bounds,
            offset.ok_or_else(|| io::Error::other("a pack holds at most 2 GiB of each kind of shape"))?,
        ));
        Ok(())
    }

    pub fn finish(self) -> Vec<u8> {
        subtree(&self.0)
    }
}

fn subtree(leaves: &[(Bounds, u32)]) -> Vec<u8> {
    let Some(bounds) = leaves.iter().map(|leaf| leaf.0).reduce(Bounds::with) else { return Vec::new() };
    let (value, descendants) = match leaves {
        [(_, value)] => (*value, Vec::new()),
        _ => {
            let descendants: Vec<u8> = leaves.chunks(leaves.len().div_ceil(CHILDREN)).flat_map(subtree).collect();
            (BRANCH | (descendants.len() / NODE_LEN) as u32, descendants)
        }
    };
    let Bounds { south_west, north_east } = bounds;
    let edges = [south_west.lat, south_west.lon, north_east.lat, north_east.lon].map(i32::to_le_bytes);
    [edges.as_flattened(), &value.to_le_bytes(), &descendants].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_plain_search_does() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut some_box = || {
            let corner = GridPoint { lat: random.i32(0..900), lon: random.i32(0..900) };
            Bounds::at(corner).with(Bounds::at(corner.plus(GridPoint { lat: random.i32(0..200), lon: 150 })))
        };
        for count in [0, 1, 7, 500] {
            let (boxes, mut writer) = (Vec::from_iter((0..count).map(|_| some_box())), TreeWriter::default());
            boxes.iter().enumerate().for_each(|(offset, &bounds)| writer.push(bounds, offset).unwrap());
            let tree = writer.finish();
            for wanted in (0..50).map(|_| some_box()) {
                assert!(search(&tree, wanted).eq((0..count).filter(|&at| boxes[at as usize].meets(wanted))));
            }
        }
    }
}
