//! `toposift export`

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::clock::moment;
use super::store::{Filter, Range, Reader};
use crate::cli::Outcome;
use crate::cli::engine::EngineArguments;
use crate::cli::output::OutputArguments;
use crate::record::Detail;
use crate::record::job::probability;
use crate::write::OutputFormat;
use crate::write::destination::Pace;

/// Messages are read so many at a time, since a long read would make a running station's log file grow.
const PAGE: usize = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The GeoPackage that `watch` writes; the station may be running
    #[arg(long, value_name = "FILE", default_value = "station.gpkg")]
    store: PathBuf,
    /// Only messages from this time on: 2025-03-01 (UTC), 2025-03-01T08:00:00+05:45, or how long ago, as 6h
    #[arg(long, value_name = "TIME", value_parser = moment)]
    since: Option<String>,
    /// Only messages before this time
    #[arg(long, value_name = "TIME", value_parser = moment)]
    until: Option<String>,
    /// Only messages with all these words in their text or places; flood* also finds "flooded"
    #[arg(long, value_name = "WORDS")]
    text: Option<String>,
    /// Only mentions with at least this confidence, from 0 to 1, and only messages that they put on the map
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_confidence: f32,
    /// In map formats, draw associative mentions and the anchors of offsets too
    #[arg(long)]
    all_mentions: bool,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let Arguments { store, since, until, text, min_confidence, all_mentions, output, engine } = arguments;
    let name = || store.display().to_string();
    let output = output.settings();
    let format = output.format(OutputFormat::Table)?;
    let filter = Filter { since, until, words: text.unwrap_or_default().parse()?, min_confidence };
    let mut reader = Reader::open(&store).with_context(name)?;
    let (engine, outcome) = engine.build()?;
    let mut out = output.open(format, std::slice::from_ref(&store), Pace::Batch)?;
    let mut writer = format.writer(&engine, Detail::drawing_all(all_mentions), &output);
    writer.header(&mut out)?;
    let before = reader.snapshot().with_context(name)?.totals.latest + 1;
    let mut range = Some(Range { after: 0, before, is_ascending: true });
    while let Some(part) = range {
        let snapshot = reader.snapshot().with_context(name)?;
        let page = snapshot.select(&filter, part, PAGE).with_context(name)?;
        for number in page.numbers {
            snapshot.replay(number, min_confidence, format, &mut *writer, &mut out)?;
            out.publish(writer.closing())?;
        }
        range = page.rest;
    }
    writer.footer(&mut out)?;
    out.finish()?;
    Ok(outcome)
}
