//! `toposift decode`

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use anyhow::{Context, Result};
use toposift::Engine;

use super::engine::EngineArguments;
use super::input::files::{self, Paths};
use super::output::OutputFormat;
use super::output::destination::OutputArguments;
use super::output::map::Marker;
use super::output::postcard::{self, MAX_FRAME_BYTES};
use super::{Outcome, warn};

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
    let format = arguments.output.format(OutputFormat::Jsonl)?;
    let mut map = format.map(&arguments.output).context("decode writes jsonl, geojson, csv, kml, cot or postcard")?;
    let inputs: Vec<_> = paths.iter().map(|path| files::open(path)).collect::<Result<_>>()?;
    let mut out = arguments.output.open(format, &paths)?;
    out.truncate()?;
    map.header(&mut out)?;
    for (name, bytes) in inputs {
        let (name, mut bytes, mut offset) = (name.display(), BufReader::new(bytes), 0);
        loop {
            let mut frame = Vec::new();
            let start = offset;
            offset += (&mut bytes).take(MAX_FRAME_BYTES as u64).read_until(0, &mut frame).context(name.to_string())?;
            if frame.len() == MAX_FRAME_BYTES && frame.last() != Some(&0) {
                offset += bytes.skip_until(0).context(name.to_string())?;
            }
            match &frame[..] {
                [] => break,
                [0] => continue,
                _ => {}
            }
            match postcard::read(&mut frame) {
                Ok((record, markers)) => {
                    map.begin(&record, &mut out)?;
                    for marker in markers {
                        map.marker(&record, &named(marker, &engine), &mut out)?;
                    }
                    map.end(&record, None, &mut out)?;
                    out.publish(map.closing())?;
                }
                Err(cause) => {
                    warn(format_args!("{name}: the frame at byte {start}: {cause}"));
                    outcome = Outcome::SomeSkipped;
                }
            }
        }
    }
    map.footer(&mut out)?;
    out.finish()?;
    Ok(outcome)
}

/// A frame carries no names. The receiver's gazetteer has them, if it has the same place at the same point.
fn named<'e>(marker: Marker<'e>, engine: &'e Engine) -> Marker<'e> {
    let Some(point) = marker.point().filter(|_| marker.kind == "name") else { return marker };
    let is_same = |place: &toposift::Place| {
        place.geonameid == marker.place.geonameid && place.point.distance_km(point) < postcard::PRECISION_KM
    };
    match engine.near(point, 32, |_| true).into_iter().find(is_same) {
        Some(place) => Marker { place: place.into(), ..marker },
        None => marker,
    }
}
