//! Records with their mentions go in, and the bytes of an output format come out.
//!
//! A format implements [`Output`], or [`map::Map`] if it only draws points, and has a row in [`formats`]. It takes a
//! mention at a time, so that memory does not grow with a record. [`writer`] drives it, [`destination`] is the file or
//! pipe that it writes to, and [`overwrite`] keeps that off the run's inputs.

pub mod area_columns;
mod cot;
pub mod counts;
pub mod csv;
pub mod description;
pub mod destination;
mod formats;
pub mod geojson;
pub mod grid;
pub mod html;
pub mod jsonl;
mod kml;
pub mod listing;
pub mod map;
pub mod overwrite;
mod postcard;
pub mod rows;
mod settings;
mod table;
mod threads;
pub mod writer;
#[cfg(feature = "office")]
mod xlsx;

use std::io::{self, Write};

pub use formats::OutputFormat;
pub use settings::{OutputSettings, separator};

use crate::record::{Found, PlaceJson, Record};

/// Why results cannot be written where they should go. A failure while writing is an [`io::Error`] that names the file.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no output format has the extension .{0}; give --output-format")]
    UnknownExtension(String),
    #[error("{} is binary; give --output or use a pipe", .0.row().name)]
    BinaryOnTerminal(OutputFormat),
    #[error("this toposift was built without the feature \"office\"; write CSV")]
    OfficeLeftOut,
    #[error("--count-by writes table, csv, xlsx, jsonl, geojson or html, and not {}", .0.row().name)]
    NotForCounts(OutputFormat),
    #[error("--count-by {level}: the levels are {}; for others, give a pack of boundaries with --gazetteer", known.join(", "))]
    UnknownLevel { level: u8, known: Vec<String> },
    #[error("{file}: is an input too, and writing would destroy it")]
    IsInput { file: String },
    #[error("{file}: writing it would overwrite another file of this run")]
    IsAnotherFile { file: String },
    #[error("{file}: is both an input and {stream}; redirect to another file")]
    RedirectedToInput { file: String, stream: &'static str },
    #[error("{file}: {cause}")]
    Io { file: String, cause: io::Error },
}

/// One writer gets every record of a run, in order, though not always on the same thread.
pub trait Output: Send {
    /// Called once, before any record.
    fn header(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()>;
    fn mention(&mut self, record: &Record, mention: &Found, out: &mut dyn Write) -> io::Result<()>;
    fn end(&mut self, record: &Record, focus: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()>;
    /// What a record has just written, as it must be to stand where another's `old` bytes do, which may be the first.
    fn in_place_of(&self, _old: &[u8], new: &[u8]) -> Vec<u8> {
        new.into()
    }
    /// The footer, if it is always the same. It lets the output be whole after each record, however the run ends.
    fn closing(&self) -> &'static str {
        ""
    }
    /// Called once, after the last record.
    fn footer(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.closing().as_bytes())
    }
}
