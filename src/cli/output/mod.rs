//! Writes results, a mention at a time, so that memory does not grow with a record.

pub mod jsonl;
mod table;

use std::io::{self, Write};

use toposift::{Mention, Summary};

use super::input::Record;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// A row for each mention, for people
    Table,
    /// A JSON object for each record, for programs
    Jsonl,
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
}

pub trait Output {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()>;
    fn mention(&mut self, record: &Record, mention: &Mention, out: &mut dyn Write) -> io::Result<()>;
    fn end(&mut self, record: &Record, summary: &Summary, out: &mut dyn Write) -> io::Result<()>;
}

impl OutputFormat {
    pub fn writer(self, detail: Detail) -> Box<dyn Output> {
        match self {
            OutputFormat::Table => Box::new(table::Table::new(detail)),
            OutputFormat::Jsonl => Box::new(jsonl::JsonLines::new(detail)),
        }
    }
}
