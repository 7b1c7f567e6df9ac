//! A pack's administrative areas, read where they lie: a point goes in, and the areas that hold it come out.
//!
//! `outline` stores and tests one area's rings. `stack` chooses among the packs, and says how far down the levels a
//! place reaches. Each area is also an ordinary place of its pack, at a point inside it, which is how its name is found.
//! docs/formats.md describes the sections.

mod outline;
mod stack;

use std::io;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

#[allow(unused_imports, reason = "toposift-gazetteer calls it")]
pub use outline::{Outline, OwnedOutline, Polygon};
pub use stack::{Boundaries, FoundAreas, Spot};

use super::tree::{self, TreeWriter};
use crate::geo::Bounds;
use crate::geo::plane::GridPoint;
use crate::pack::{self, Defect, Pack};

const AREA_TREE: &str = "areas";
const AREA_DATA: &str = "ar.data";
const AREA_SUMMARY: &str = "ar.about";

/// Levels count from 0, for a country. OpenStreetMap's go up to 12.
pub const LEVELS: usize = 13;

/// A country, a district or another administrative area, from a pack with boundaries. It borrows from the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct AdminArea<'a> {
    /// 0 for a country, 1 for its provinces, and so on. An area from OpenStreetMap has its `admin_level`.
    pub level: u8,
    /// Its main name.
    pub name: &'a str,
    /// Its P-code, or the code that its source has in place of one.
    pub code: &'a str,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct AreaSummary {
    /// Each level that has areas, in order, with their count.
    pub levels: Vec<(u8, u64)>,
    /// Its levels are then not those of P-codes.
    pub is_from_openstreetmap: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredArea<'a> {
    pub level: u8,
    pub name: &'a str,
    pub code: &'a str,
    #[serde(borrow)]
    pub outline: Outline<'a>,
    /// Inside it, and that of its place.
    pub point: GridPoint,
    /// From that point to its farthest vertex.
    pub radius_km: f32,
}

impl<'a> From<StoredArea<'a>> for AdminArea<'a> {
    fn from(StoredArea { level, name, code, .. }: StoredArea<'a>) -> Self {
        AdminArea { level, name, code }
    }
}

#[derive(Clone)]
pub struct Areas {
    pub summary: AreaSummary,
    tree: Bytes,
    data: Bytes,
}

/// One area that keeps its pack's bytes alive, so that it need not borrow from the engine.
#[derive(Clone)]
pub struct SharedArea(Bytes);

impl SharedArea {
    pub fn outline(&self) -> Outline<'_> {
        outline_at(&self.0).map(|(_, outline)| outline).unwrap_or_default()
    }
}

impl std::fmt::Debug for SharedArea {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.outline().bounds.fmt(f)
    }
}

/// The start of a [`StoredArea`], with its name and its code passed over.
fn outline_at(bytes: &[u8]) -> Option<(u8, Outline<'_>)> {
    postcard::from_bytes::<(u8, &[u8], &[u8], Outline)>(bytes).ok().map(|(level, _, _, outline)| (level, outline))
}

impl Areas {
    /// `None` for a pack without boundaries.
    pub fn of(pack: &Pack) -> Result<Option<Areas>, Defect> {
        let Ok(tree) = pack.section(AREA_TREE) else { return Ok(None) };
        Ok(Some(Areas { summary: pack.decode(AREA_SUMMARY)?, tree, data: pack.section(AREA_DATA)? }))
    }

    /// An area is known by its offset.
    pub fn area(&self, offset: u32) -> Option<StoredArea<'_>> {
        postcard::from_bytes(self.data.get(offset as usize..)?).ok()
    }

    /// It reads no further than the code.
    fn label(&self, offset: u32) -> Option<AdminArea<'_>> {
        let (level, name, code) = postcard::from_bytes(self.data.get(offset as usize..)?).ok()?;
        Some(AdminArea { level, name, code })
    }

    /// The offsets of those whose boxes meet `bounds`, by level.
    pub fn around(&self, bounds: Bounds) -> impl Iterator<Item = u32> {
        tree::search(&self.tree, bounds)
    }

    /// The offset and the level of each area that holds `point`, by level.
    pub fn holding(&self, point: GridPoint) -> impl Iterator<Item = (u32, u8)> {
        self.around(Bounds::at(point)).filter_map(move |offset| {
            let (level, outline) = outline_at(self.data.get(offset as usize..)?)?;
            outline.holds(point).then_some((offset, level))
        })
    }

    fn share(&self, offset: u32) -> SharedArea {
        SharedArea(self.data.slice((offset as usize).min(self.data.len())..))
    }
}

/// Takes areas by level, and within a level in an order that keeps neighbours together.
#[derive(Default)]
pub struct AreaWriter {
    tree: TreeWriter,
    data: Vec<u8>,
    levels: Vec<(u8, u64)>,
}

#[allow(dead_code, reason = "toposift-gazetteer calls it")]
impl AreaWriter {
    pub fn push(&mut self, area: &StoredArea) -> io::Result<()> {
        self.tree.push(area.outline.bounds, self.data.len())?;
        self.data.extend(pack::encode(area)?);
        match self.levels.last_mut() {
            Some((level, count)) if *level == area.level => *count += 1,
            _ => self.levels.push((area.level, 1)),
        }
        Ok(())
    }

    /// Each section with its name. With no areas, there are none.
    pub fn finish(self, is_from_openstreetmap: bool) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
        if self.levels.is_empty() {
            return Ok(Vec::new());
        }
        let summary = pack::encode(&AreaSummary { levels: self.levels, is_from_openstreetmap })?;
        Ok(vec![(AREA_TREE, self.tree.finish()), (AREA_DATA, self.data), (AREA_SUMMARY, summary)])
    }
}
