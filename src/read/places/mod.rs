//! A list of the user's own places, or of names to ignore, goes in, and what an engine takes of it comes out.
//!
//! [`format`] tells which of [`rows`], [`geojson`] and [`xml`] reads a list. [`columns`] says what its headings mean,
//! and [`collector`] gathers its places. `toposift-gazetteer` compiles these files too, with the modules that they
//! import: see its `packs.rs`.

mod collector;
mod columns;
mod fault;
mod features;
mod format;
mod geojson;
mod rows;
mod text;
mod xml;

use std::path::Path;

use super::Error;
use super::error::Position;
use super::lines::Lines;
use crate::gazetteer::OwnPlace;
use collector::Collector;
pub use collector::Room;
use fault::ListFault;
use format::Format;

const MAX_IGNORED_NAMES: usize = 1_000_000;

/// A bad row or feature goes to `skip`. A file without a good one is an error. What it takes of `room` is taken off.
pub fn read(
    path: &Path,
    sheets: &[String],
    room: &mut Room,
    skip: &mut dyn FnMut(Error),
) -> Result<impl Iterator<Item = OwnPlace> + use<>, Error> {
    let file = &path.display().to_string();
    let mut collector = Collector::new(file, room, skip);
    match Format::of(path) {
        Format::Table => rows::read(rows::open(path)?, &mut collector)?,
        Format::Spreadsheet => {
            let table = rows::open_sheet(path, sheets, &mut collector)?;
            rows::read(table, &mut collector)?
        }
        Format::GeoJson => geojson::read(text::open(path)?, &mut collector)?,
        Format::Xml => xml::read(text::open(path)?, &mut collector)?,
        Format::Kmz => return Err(Error::in_file(file, ListFault::Zipped)),
    }
    collector.finish()
}

/// Whether `read` would take the file for a list: one of map features, or a table with the columns that a list needs.
#[allow(dead_code, reason = "toposift-gazetteer calls it")]
pub fn is_list(path: &Path) -> bool {
    Format::of(path) != Format::Table || rows::open(path).is_ok()
}

/// One name a line. A line that starts with "# " is a remark.
pub fn read_ignored(path: &Path, skip: &mut dyn FnMut(Error)) -> Result<Vec<String>, Error> {
    let file = &path.display().to_string();
    if path.is_dir() {
        return Err(Error::in_file(file, ListFault::Directory));
    }
    let mut names = Vec::new();
    for line in Lines::open(path)? {
        if names.len() >= MAX_IGNORED_NAMES {
            return Err(Error::in_file(file, ListFault::TooManyNames(MAX_IGNORED_NAMES)));
        }
        match line.text {
            Ok(text) if text.trim_start().starts_with("# ") => {}
            Ok(text) => names.push(text),
            Err(cause) => skip(Position { file, line: line.number }.error(cause)),
        }
    }
    Ok(names)
}
