//! `toposift decode`

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::engine::EngineArguments;
use super::output::OutputArguments;
use super::{Outcome, warn};
use crate::read::Cause;
use crate::read::files::{self, Paths};
use crate::read::frames::Frames;
use crate::write::OutputFormat;
use crate::write::destination::Pace;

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
    let (engine, mut outcome) = arguments.engine.build()?;
    let paths = Paths::new(&arguments.files);
    let output = arguments.output.settings();
    let format = output.format(OutputFormat::Jsonl)?;
    let mut map = format.map(&output).context("decode writes jsonl, geojson, csv, kml, cot or postcard")?;
    let inputs: Vec<_> = paths.iter().map(|path| files::open(path)).collect::<Result<_, _>>()?;
    let protected: Vec<_> = paths.real().collect();
    let mut out = output.open(format, &protected, Pace::for_input_size(paths.size()))?;
    out.truncate()?;
    map.header(&mut out)?;
    for frame in inputs.into_iter().flat_map(|(name, bytes)| Frames::new(name.display().to_string(), bytes, &engine)) {
        match frame {
            Ok(frame) => {
                map.frame(&frame, &mut out)?;
                out.publish(map.closing())?;
            }
            Err(error) if matches!(error.cause, Cause::Io(_)) => return Err(error.into()),
            Err(error) => {
                warn(error);
                outcome = Outcome::SomeSkipped;
            }
        }
    }
    map.footer(&mut out)?;
    out.finish()?;
    Ok(outcome)
}
