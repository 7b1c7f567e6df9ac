//! Writes results, a mention at a time, so that memory does not grow with a record.

mod html;
pub mod jsonl;
pub mod table;

use std::io::{self, Write};

use toposift::{Engine, Mention, Summary, Usage};

use super::input::Record;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// A row for each mention, for people
    Table,
    /// A JSON object for each record, for programs
    Jsonl,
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
    /// Whether a map shows it.
    pub fn draws(self, mention: &Mention) -> bool {
        mention.place().is_some() && (self.all_mentions || mention.usage() == Usage::Literal)
    }
}

/// One writer gets every record of a run, in order, though not always on the same thread.
pub trait Output: Send {
    /// Called once, before any record.
    fn header(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()>;
    fn mention(&mut self, record: &Record, mention: &Mention, out: &mut dyn Write) -> io::Result<()>;
    fn end(&mut self, record: &Record, summary: &Summary, out: &mut dyn Write) -> io::Result<()>;
    /// Called once, after the last record.
    fn footer(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

impl OutputFormat {
    pub fn writer<'e>(self, engine: &'e Engine, detail: Detail) -> Box<dyn Output + 'e> {
        match self {
            OutputFormat::Table => Box::new(table::Table::new(detail)),
            OutputFormat::Jsonl => Box::new(jsonl::JsonLines::new(detail)),
            OutputFormat::Html => Box::new(html::Html::new(engine, detail)),
        }
    }
}
