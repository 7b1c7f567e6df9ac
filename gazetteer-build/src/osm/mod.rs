//! OpenStreetMap extracts go in, and their streets and landmarks come out, ready to be stored.
//!
//! `gather` reads the `pbf` files three times, and keeps the objects whose `tags` say where something is. `streets` joins
//! ways into streets, which then get their `junctions`, their `houses`, and numbers by `inference`. `store` hands them to
//! the library's writer. `landmarks` become ordinary places. `boundaries` become areas, and `map_lines` are only drawn.

mod boundaries;
mod gather;
mod houses;
mod inference;
mod junctions;
mod landmark_kinds;
mod landmark_names;
mod landmarks;
pub mod map_lines;
mod nodes;
mod pbf;
mod pieces;
mod shapes;
mod store;
mod streets;
mod tags;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use landmarks::{Landmark, Landmarks};
pub use pbf::is_extract;
pub use shapes::place_on_curve;
pub use store::sections;
pub use streets::Street;

use crate::boundaries::Unit;
use crate::filter::Filter;
use crate::report::Tally;
use map_lines::MapLine;
use pieces::PieceIndex;

pub const CREDIT: &str = "© OpenStreetMap contributors (https://www.openstreetmap.org/copyright), ODbL 1.0";

/// All that a pack takes from some extracts.
#[derive(Default)]
pub struct Extract {
    /// Neighbours are mostly close in this order.
    pub streets: Vec<Street>,
    pub landmarks: Landmarks,
    pub map_lines: Vec<MapLine>,
    pub units: Vec<Unit>,
    /// What was passed over, and why.
    pub dropped: Tally,
}

impl Extract {
    /// The files may overlap.
    pub fn read(files: &[PathBuf], filter: &Filter, scratch: &Path) -> Result<Extract> {
        let gather::Gathered { roads, rivers, addresses, mut landmarks, boundaries, map_lines, mut dropped } =
            gather::read(files, filter, scratch)?;
        // PBF has no mark at its end, and ways come after all the nodes.
        if roads.all.is_empty() && !files.is_empty() {
            eprintln!(
                "toposift-gazetteer: warning: no named road was read; if there should be some, the extract is cut short"
            );
        }
        landmarks.extend(streets::join(&rivers)?.into_iter().map(Landmark::river));
        let landmarks = Landmarks::new(landmarks, filter, &mut dropped)?;

        let count = boundaries.len();
        let units: Vec<_> = boundaries.into_iter().filter_map(boundaries::Boundary::into_unit).collect();
        dropped.add("boundaries that the extract has only a part of", count - units.len());

        let mut streets = streets::join(&roads)?;
        let index = PieceIndex::new(&roads, &streets)?;
        junctions::find(&mut streets, &index);
        let without_street = houses::attach(&mut streets, &index, addresses)?;
        drop(index);
        drop(roads);
        inference::add_numbers(&mut streets)?;
        streets.extend(without_street);
        Ok(Extract { streets, landmarks, map_lines, units, dropped })
    }
}
