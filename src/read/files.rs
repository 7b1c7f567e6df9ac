//! A run's paths go in, and the records of all of them come out, with what is skipped reported on the way.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::error::Fault;
use super::{Error, InputFormat, InputSettings, Item, Notice, Source};
use crate::record::Record;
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
    pub fn real(&self) -> impl Iterator<Item = PathBuf> {
        self.iter().map(|path| if path == "-" { "/dev/stdin".into() } else { path.clone() })
    }

    /// Their size in all. `None` if one is a stream, whose next record may be long in coming.
    pub fn size(&self) -> Option<u64> {
        let size = |(given, real): (&PathBuf, PathBuf)| match fs::metadata(real) {
            Ok(metadata) => (metadata.is_file() || metadata.is_dir()).then_some(metadata.len()),
            Err(_) => (given != "-").then_some(0),
        };
        self.iter().zip(self.real()).map(size).sum()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("is a directory; give its files, as {}/*", .0.display())]
struct IsDirectory(PathBuf);

impl Fault for IsDirectory {
    fn without_input(&self) -> String {
        self.to_string()
    }
}

/// An input's name and its bytes.
pub fn open(path: &Path) -> Result<(&Path, Box<dyn Read>), Error> {
    if path == "-" {
        return Ok((Path::new("stdin"), Box::new(io::stdin())));
    }
    if path.is_dir() {
        return Err(Error::in_file(path.display(), IsDirectory(path.into())));
    }
    let file = File::open(path).map_err(|cause| Error::in_file(path.display(), cause))?;
    Ok((path, Box::new(file)))
}

/// The latest feed items, in bounded memory.
#[derive(Default)]
struct RecentItems {
    hasher: RandomState,
    newer: HashSet<u64>,
    older: HashSet<u64>,
}

impl RecentItems {
    const KEPT: usize = 20_000;

    /// An item that comes again with other words, times or geometry is an update, and so is new.
    fn is_new(&mut self, record: &Record) -> bool {
        if self.newer.len() == RecentItems::KEPT {
            self.older = std::mem::take(&mut self.newer);
        }
        let extent = record.geometry.as_ref().map(Geometry::extent);
        let extent = extent.map(|(centre, km)| [centre.lat(), centre.lon(), km].map(f64::to_bits));
        let times = (&record.time, &record.alert.expires);
        let hash = self.hasher.hash_one((&record.id, &record.text, times, record.caveat(), extent));
        self.newer.insert(hash) && !self.older.contains(&hash)
    }
}

/// What the user must be told while a run reads on.
#[derive(Debug, thiserror::Error)]
pub enum Report {
    /// A record, or a whole input.
    #[error(transparent)]
    Skipped(Error),
    #[error(transparent)]
    Notice(Notice),
}

/// Adds all that it reads to a shared count.
struct CountingReader<R> {
    reader: R,
    bytes: Rc<Cell<u64>>,
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&length| self.bytes.set(self.bytes.get() + length as u64))
    }
}

pub struct Inputs<'a> {
    paths: std::slice::Iter<'a, PathBuf>,
    settings: &'a InputSettings,
    report: Box<dyn FnMut(Report) + 'a>,
    source: Option<Source>,
    recent: RecentItems,
    /// The first record, if it was read ahead.
    first: Option<Record>,
    /// Of all inputs so far.
    pub bytes_read: Rc<Cell<u64>>,
    pub has_skipped: bool,
}

impl<'a> Inputs<'a> {
    /// Fails if none of them can be opened.
    pub fn open(
        paths: &'a Paths,
        settings: &'a InputSettings,
        report: impl FnMut(Report) + 'a,
    ) -> Result<Inputs<'a>, Error> {
        let mut inputs = Inputs {
            paths: paths.iter(),
            settings,
            report: Box::new(report),
            source: None,
            recent: RecentItems::default(),
            first: None,
            bytes_read: Rc::default(),
            has_skipped: false,
        };
        while let Some(path) = inputs.paths.next() {
            match inputs.source(path) {
                Ok(source) => return Ok(Inputs { source: Some(source), ..inputs }),
                Err(error) if inputs.paths.len() == 0 => return Err(error),
                Err(error) => inputs.report_skipped(error),
            }
        }
        Ok(inputs)
    }

    /// Whether they hold faults and no record. Ask before taking a record; it waits for a stream's first.
    pub fn are_all_unreadable(&mut self) -> bool {
        self.first = self.next();
        self.first.is_none() && self.has_skipped
    }

    fn source(&self, path: &Path) -> Result<Source, Error> {
        let (name, reader) = open(path)?;
        let usual = if path != "-" && path.is_file() { InputFormat::Text } else { InputFormat::Lines };
        Source::new(name, CountingReader { reader, bytes: self.bytes_read.clone() }, usual, self.settings)
    }

    fn report_skipped(&mut self, error: Error) {
        (self.report)(Report::Skipped(error));
        self.has_skipped = true;
    }
}

impl Iterator for Inputs<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        if let Some(first) = self.first.take() {
            return Some(first);
        }
        loop {
            let is_feed = self.source.as_ref().is_some_and(|source| source.is_feed);
            match self.source.as_mut().and_then(Source::next) {
                Some(Item::Record(record)) if is_feed && !self.recent.is_new(&record) => {}
                Some(Item::Record(record)) => return Some(record),
                Some(Item::Skipped(error)) => self.report_skipped(error),
                Some(Item::Notice(notice)) => (self.report)(Report::Notice(notice)),
                Some(Item::PassedOver) => {}
                None => {
                    self.source = None;
                    let path = self.paths.next()?;
                    match self.source(path) {
                        Ok(source) => self.source = Some(source),
                        Err(error) => self.report_skipped(error),
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_remembered_while_so_many_others_come_and_then_forgotten() {
        let item = |id: usize| Record { id: id.to_string(), ..Record::default() };
        for (others, is_new) in [(RecentItems::KEPT, false), (2 * RecentItems::KEPT, true)] {
            let mut recent = RecentItems::default();
            assert!((0..=others).all(|id| recent.is_new(&item(id))));
            assert_eq!(recent.is_new(&item(0)), is_new);
        }
    }
}
