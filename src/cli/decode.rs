//! `toposift decode`

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use crate::{Engine, Place};
use anyhow::{Context, Result};

use super::engine::EngineArguments;
use super::{Outcome, warn};
use crate::read::files::{self, Paths};
use crate::write::OutputFormat;
use crate::write::destination::OutputArguments;
use crate::write::map::Marker;
use crate::write::postcard::{self, MAX_FRAME_BYTES};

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
    let mut names = Names { engine: &engine, recent: HashMap::new() };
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
                        map.marker(&record, &names.add_to(marker), &mut out)?;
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
struct Names<'e> {
    engine: &'e Engine,
    /// A search costs far more than a frame, and reports keep naming the same places.
    recent: HashMap<(Option<u32>, [u64; 2]), Option<Place<'e>>>,
}

impl<'e> Names<'e> {
    const KEPT: usize = 4096;
    /// A town shares its point with a few divisions at most.
    const SEARCHED: usize = 32;

    fn add_to(&mut self, marker: Marker<'e>) -> Marker<'e> {
        let Some(point) = marker.point().filter(|_| marker.kind == "name") else { return marker };
        if self.recent.len() == Names::KEPT {
            self.recent.clear();
        }
        let id = marker.place.geonameid;
        let is_same = |place: &Place| place.geonameid == id && place.point.distance_km(point) < postcard::PRECISION_KM;
        let search = || self.engine.near(point, Names::SEARCHED, |_| true).into_iter().find(is_same);
        let known = *self.recent.entry((id, marker.place.key())).or_insert_with(search);
        Marker { place: known.map_or(marker.place, Into::into), ..marker }
    }
}
