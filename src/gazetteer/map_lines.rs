//! The lines that a pack has only for its base map: rivers, coasts, main roads, and roads with no name.

use std::io;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::streets::Line;
use super::tree::{self, TreeWriter};
use crate::geo::Bounds;
use crate::geo::plane::GridPoint;
use crate::pack::{self, Pack};

const LINE_TREE: &str = "lines";
const LINE_DATA: &str = "ln.data";

/// Packs store their positions, so only add to the end. A line of a kind that this release lacks is not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LineKind {
    Coast,
    River,
    Stream,
    MainRoad,
    Road,
}

#[derive(Serialize, Deserialize)]
struct StoredLine<'a> {
    kind: LineKind,
    name: &'a str,
    /// As a street's.
    vertices: &'a [u8],
}

#[derive(Clone, Default)]
pub struct MapLines {
    tree: Bytes,
    data: Bytes,
}

impl MapLines {
    pub fn of(pack: &Pack) -> MapLines {
        MapLines {
            tree: pack.section(LINE_TREE).unwrap_or_default(),
            data: pack.section(LINE_DATA).unwrap_or_default(),
        }
    }

    /// Those whose boxes meet `bounds`, each with a number that tells it from the others.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn around(&self, bounds: Bounds) -> impl Iterator<Item = (u32, LineKind, &str, Line<'_>)> {
        tree::search(&self.tree, bounds).filter_map(|offset| {
            let StoredLine { kind, name, vertices } = postcard::from_bytes(self.data.get(offset as usize..)?).ok()?;
            Some((offset, kind, name, Line(vertices)))
        })
    }
}

/// Takes lines in an order that keeps neighbours together.
#[derive(Default)]
pub struct MapLineWriter {
    tree: TreeWriter,
    data: Vec<u8>,
}

#[allow(dead_code, reason = "toposift-gazetteer calls it")]
impl MapLineWriter {
    pub fn push(&mut self, kind: LineKind, name: &str, line: &[GridPoint]) -> io::Result<()> {
        self.tree.push(Bounds::of(line.iter().copied()).unwrap_or_default(), self.data.len())?;
        self.data.extend(pack::encode(&StoredLine { kind, name, vertices: &Line::encode([line])? })?);
        Ok(())
    }

    /// Each section with its name. With no lines, there are none.
    pub fn finish(self) -> Vec<(&'static str, Vec<u8>)> {
        if self.data.is_empty() { Vec::new() } else { vec![(LINE_TREE, self.tree.finish()), (LINE_DATA, self.data)] }
    }
}
