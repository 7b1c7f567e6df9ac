//! The records of all a run's inputs, with what is skipped reported on the way.

use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{InputArguments, InputFormat, Record, Source};
use crate::cli::progress::Progress;
use crate::cli::{Outcome, warn};
use crate::record::geometry::Geometry;

/// The files that a command was given, in which "-" is standard input.
pub struct Paths(Vec<PathBuf>);

impl Paths {
    pub fn new(files: &[PathBuf]) -> Paths {
        Paths(if files.is_empty() { vec!["-".into()] } else { files.to_vec() })
    }

    pub fn iter(&self) -> std::slice::Iter<'_, PathBuf> {
        self.0.iter()
    }

    /// With a path in the file system for standard input too.
    pub fn real(&self) -> impl Iterator<Item = &Path> {
        self.iter().map(|path| if path == "-" { Path::new("/dev/stdin") } else { path })
    }

    /// Their size in all. `None` if one is a stream, whose next record may be long in coming.
    pub fn size(&self) -> Option<u64> {
        let size = |(given, real): (&PathBuf, &Path)| match fs::metadata(real) {
            Ok(metadata) => (metadata.is_file() || metadata.is_dir()).then_some(metadata.len()),
            Err(_) => (given != "-").then_some(0),
        };
        self.iter().zip(self.real()).map(size).sum()
    }
}

/// An input's name and its bytes.
pub fn open(path: &Path) -> Result<(&Path, Box<dyn Read>)> {
    if path == "-" {
        return Ok((Path::new("stdin"), Box::new(io::stdin())));
    }
    ensure!(!path.is_dir(), "{0}: is a directory; give its files, as {0}/*", path.display());
    Ok((path, Box::new(File::open(path).with_context(|| path.display().to_string())?)))
}

/// The latest feed items, in bounded memory.
#[derive(Default)]
struct Seen {
    hasher: RandomState,
    newer: HashSet<u64>,
    older: HashSet<u64>,
}

impl Seen {
    const KEPT: usize = 20_000;

    /// An item that comes again with other words, times or geometry is an update, and so is new.
    fn is_new(&mut self, record: &Record) -> bool {
        if self.newer.len() == Seen::KEPT {
            self.older = std::mem::take(&mut self.newer);
        }
        let extent = record.geometry.as_ref().map(Geometry::extent);
        let extent = extent.map(|(centre, km)| [centre.lat(), centre.lon(), km].map(f64::to_bits));
        let times = (&record.time, &record.alert.expires);
        let hash = self.hasher.hash_one((&record.id, &record.text, times, record.caveat(), extent));
        self.newer.insert(hash) && !self.older.contains(&hash)
    }
}

pub struct Inputs<'a> {
    paths: std::slice::Iter<'a, PathBuf>,
    arguments: &'a InputArguments,
    source: Option<Source>,
    seen: Seen,
    progress: Progress,
    pub outcome: Outcome,
}

impl<'a> Inputs<'a> {
    /// Fails if none of them can be opened.
    pub fn open(paths: &'a Paths, arguments: &'a InputArguments, progress: Progress) -> Result<Inputs<'a>> {
        let (paths, seen, outcome) = (paths.iter(), Seen::default(), Outcome::Done);
        let mut inputs = Inputs { paths, arguments, source: None, seen, progress, outcome };
        while let Some(path) = inputs.paths.next() {
            match inputs.source(path) {
                Ok(source) => return Ok(Inputs { source: Some(source), ..inputs }),
                Err(error) if inputs.paths.len() == 0 => return Err(error),
                Err(error) => inputs.report(&error),
            }
        }
        Ok(inputs)
    }

    fn source(&self, path: &Path) -> Result<Source> {
        let (name, bytes) = open(path)?;
        let usual = if path != "-" && path.is_file() { InputFormat::Text } else { InputFormat::Lines };
        Source::new(name, self.progress.counted(bytes), usual, self.arguments)
    }

    fn report(&mut self, error: &anyhow::Error) {
        warn(format_args!("{error:#}"));
        self.outcome = Outcome::SomeSkipped;
    }
}

impl Iterator for Inputs<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        loop {
            let is_feed = self.source.as_ref().is_some_and(|source| source.is_feed);
            match self.source.as_mut().and_then(Source::next) {
                Some(Ok(record)) if is_feed && !self.seen.is_new(&record) => {}
                Some(Ok(record)) => {
                    self.progress.count_record();
                    return Some(record);
                }
                Some(Err(error)) => self.report(&error),
                None => {
                    self.source = None;
                    let path = self.paths.next()?;
                    self.source = self.source(path).inspect_err(|error| self.report(error)).ok();
                }
            }
        }
    }
}
