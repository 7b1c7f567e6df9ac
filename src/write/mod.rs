//! Writes results, a mention at a time, so that memory does not grow with a record.

mod cot;
mod csv;
pub mod destination;
mod found;
pub mod geojson;
pub mod grid;
pub mod html;
pub mod jsonl;
mod kml;
pub mod map;
pub mod postcard;
pub mod table;

use std::io::{self, Write};

use crate::Engine;

use crate::read::Record;
use destination::OutputArguments;
pub use found::Found;
use jsonl::PlaceJson;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// A row for each mention, for people
    Table,
    /// A JSON object for each record, for programs
    Jsonl,
    /// A point for each mention, for QGIS and web maps
    Geojson,
    /// A row for each mention; for CSV input, the input's rows with their main place
    Csv,
    /// A pin for each place, for Google Earth and phone maps
    Kml,
    /// A Cursor-on-Target event for each place, for ATAK
    Cot,
    /// Small binary frames for LoRa links, which `toposift decode` reads
    Postcard,
    /// One page with a map, which needs no network
    Html,
}

/// What is said of each mention, beyond the usual.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Detail {
    /// Also list up to N runners-up for each name (there are at most 8)
    #[arg(long, value_name = "N", default_value_t = 0)]
    alternatives: usize,
    /// Say why each place won
    #[arg(long)]
    explain: bool,
    /// In map formats, draw associative mentions and the anchors of offsets too
    #[arg(long)]
    all_mentions: bool,
}

impl Detail {
    #[cfg(feature = "station")]
    pub fn drawing_all(all_mentions: bool) -> Detail {
        Detail { all_mentions, ..Detail::default() }
    }

    /// Whether a map shows it.
    pub fn draws(self, mention: &Found) -> bool {
        (self.all_mentions || mention.is_literal() && !mention.is_anchor) && mention.place.is_some()
    }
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
    /// The footer, if it is always the same. It lets a file that a stream is still writing be whole after each record.
    fn closing(&self) -> &'static str {
        ""
    }
    /// Called once, after the last record.
    fn footer(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

impl OutputFormat {
    pub fn writer<'e>(self, engine: &'e Engine, detail: Detail, arguments: &OutputArguments) -> Box<dyn Output + 'e> {
        match self {
            OutputFormat::Table => Box::<table::Table>::default(),
            OutputFormat::Jsonl => Box::<jsonl::JsonLines>::default(),
            OutputFormat::Html => Box::new(html::Html::new(engine, detail)),
            _ => Box::new(map::Drawn(self.map(arguments).expect("every other format is a map"), detail)),
        }
    }

    /// `None` for a format that needs more than markers.
    pub fn map(self, arguments: &OutputArguments) -> Option<Box<dyn map::Map>> {
        Some(match self {
            OutputFormat::Jsonl => Box::<jsonl::DecodedLines>::default(),
            OutputFormat::Geojson => Box::<geojson::GeoJson>::default(),
            OutputFormat::Csv => Box::new(csv::Csv::new(arguments.csv_delimiter(), arguments.csv_bom)),
            OutputFormat::Kml => Box::<kml::Kml>::default(),
            OutputFormat::Cot => Box::<cot::CursorOnTarget>::default(),
            OutputFormat::Postcard => Box::<postcard::Postcard>::default(),
            _ => return None,
        })
    }
}
