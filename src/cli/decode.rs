//! `toposift decode`

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::engine::EngineArguments;
use super::output::OutputArguments;
use super::{Outcome, warn};
use crate::read::files::Paths;
use crate::read::frames::FrameInputs;
use crate::write::OutputFormat;
use crate::write::destination::Pace;
use crate::write::writer::write_frames;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of postcard frames; standard input if there are none, or for "-"
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (engine, outcome) = arguments.engine.build()?;
    let paths = Paths::new(&arguments.files);
    let output = arguments.output.settings();
    let format = output.format(OutputFormat::Jsonl)?;
    let map = format.map(&output).context("decode writes jsonl, geojson, csv, kml, cot or postcard")?;
    let mut frames = FrameInputs::open(&paths, &engine, warn)?;
    let protected: Vec<_> = paths.real().collect();
    let out = output.open(format, &protected, Pace::for_input_size(paths.size()))?;
    if let Some(file) = out.old_file()
        && frames.are_all_unreadable()
    {
        return Ok(Outcome::old_file_kept(file));
    }
    write_frames(frames.by_ref().map(|frame| frame.map_err(anyhow::Error::from)), map, out)?;
    Ok(outcome.or_skipped(frames.has_skipped))
}
