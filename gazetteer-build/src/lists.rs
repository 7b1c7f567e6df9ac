//! Lists of the user's own places go in, and a pack comes out that behaves as `toposift parse --places` makes them.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toposift_packs::place_lists::{self, Room};
use toposift_packs::{Gazetteer, Layer, OwnPlaces, Pack, PackFile, Writer};

use crate::input::Format;
use crate::progress::warn;

/// How far into a file the header of another kind of table is looked for.
const HEAD_BYTES: u64 = 16 << 10;

pub struct Compiled {
    pub writer: Writer,
    pub places: u64,
    /// How many rows were reported.
    pub faults: u64,
}

pub fn is_list(path: &Path) -> bool {
    path.is_file() && !opens_as_other_input(path) && place_lists::is_list(path)
}

/// A dump with a header, and a table of features, also have columns for a name, a latitude and a longitude.
/// OpenStreetMap's XML opens as KML does.
fn opens_as_other_input(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    BufReader::new(file.take(HEAD_BYTES)).lines().map_while(Result::ok).any(|line| {
        let line = line.trim_start_matches('\u{feff}').to_ascii_lowercase();
        line.starts_with("geonameid\t") || line.contains("<osm") || Format::of_line(&line) == Some(Format::Features)
    })
}

/// The places take their country and divisions from the towns of `packs`. The world pack is too large to be in this tool.
pub fn compile(lists: &[PathBuf], packs: &[PathBuf]) -> Result<Compiled> {
    let gazetteer = stack(packs)?;
    let (mut places, mut faults) = (OwnPlaces::default(), 0);
    let mut room = Room { places: usize::MAX, text_bytes: usize::MAX };
    for list in lists {
        places.extend(place_lists::read(list, &[], &mut room, &mut |error| {
            warn(error);
            faults += 1;
        })?);
    }
    let count = places.points().len() as u64;
    let writer = gazetteer.compile_own(places).context("cannot compile the places")?;
    Ok(Compiled { writer, places: count, faults })
}

fn stack(packs: &[PathBuf]) -> Result<Gazetteer> {
    let mut layers = Vec::new();
    for path in packs {
        let layer = Pack::open(PackFile::open(path)?.map()?).and_then(|pack| {
            pack.verify()?;
            Layer::new(&pack)
        });
        layers.push(layer.with_context(|| path.display().to_string())?);
    }
    let mut gazetteer =
        Gazetteer { layers, has_world: false, most_namesakes: Gazetteer::MAX_NAMESAKES, translations: Vec::new() };
    gazetteer.locate_extracts();
    Ok(gazetteer)
}
