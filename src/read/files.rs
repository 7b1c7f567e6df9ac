//! A run's paths go in, and the records of all of them come out, with what is skipped reported on the way.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::error::Fault;
use super::recent::RecentItems;
use super::sms::{self, Part};
use super::{Error, InputFormat, InputSettings, Item, Notice, Source};
use crate::record::Record;
use crate::record::endings::Endings;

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
    all_paths: &'a Paths,
    paths: std::slice::Iter<'a, PathBuf>,
    settings: &'a InputSettings,
    report: Box<dyn FnMut(Report) + 'a>,
    source: Option<Source>,
    recent: RecentItems,
    /// Absent until the first alert.
    endings: Option<Endings>,
    /// The sizes of the inputs that are parts of text messages, and those that have been read with another.
    sms_parts: HashMap<&'a Path, u64>,
    joined: HashSet<PathBuf>,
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
        let is_text = matches!(settings.format, None | Some(InputFormat::Text));
        let parts = paths.iter().filter(|path| is_text && Part::of(path).is_some());
        let mut inputs = Inputs {
            all_paths: paths,
            paths: paths.iter(),
            settings,
            report: Box::new(report),
            source: None,
            recent: RecentItems::default(),
            endings: None,
            sms_parts: parts.filter_map(|path| Some((path.as_path(), path.metadata().ok()?.len()))).collect(),
            joined: HashSet::new(),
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

    fn source(&mut self, path: &Path) -> Result<Source, Error> {
        match Part::of(path).filter(|_| self.sms_parts.contains_key(path)) {
            Some(part) => Ok(Source::with(self.text_message(&part).into_iter())),
            None => self.file(path),
        }
    }

    fn file(&self, path: &Path) -> Result<Source, Error> {
        let (name, reader) = open(path)?;
        let bytes = Box::new(CountingReader { reader, bytes: self.bytes_read.clone() });
        let is_stream = path == "-" || !path.is_file();
        Source::new(
            name,
            bytes,
            is_stream,
            if is_stream { InputFormat::Lines } else { InputFormat::Text },
            self.settings,
        )
    }

    /// All its parts are read at the first that the run comes to.
    fn text_message(&mut self, part: &Part) -> Vec<Item> {
        let (mut items, mut records) = (Vec::new(), Vec::new());
        for Part { path, number, .. } in part.message(&|path| self.sms_parts.get(path).copied()) {
            if !self.joined.insert(path.clone()) {
                continue;
            }
            for item in self.file(&path).map_or_else(|error| vec![Item::Skipped(error)], Vec::from_iter) {
                match item {
                    Item::Record(record) => records.push((number, record)),
                    other => items.push(other),
                }
            }
        }
        items.extend(sms::joined(records).map(Item::Record));
        items
    }

    /// An alert may be ended by any other of the run, so at the first the files are all read once for that.
    fn endings_in_files(&self) -> Endings {
        let mut endings = Endings::default();
        // Only Linux opens standard input's file anew.
        let again =
            self.all_paths.real().filter(|path| path.is_file() && (cfg!(target_os = "linux") || path != "/dev/stdin"));
        for path in again {
            let usual = if *path == *"/dev/stdin" { InputFormat::Lines } else { InputFormat::Text };
            let source = open(&path).and_then(|(name, bytes)| Source::new(name, bytes, false, usual, self.settings));
            for item in source.into_iter().flatten() {
                if let Item::Record(record) = item {
                    endings.note(&record);
                }
            }
        }
        endings
    }

    fn with_fate(&mut self, mut record: Record) -> Record {
        if record.alert.is_stated() {
            let mut endings = self.endings.take().unwrap_or_else(|| self.endings_in_files());
            endings.note(&record);
            record.alert.fate = endings.fate_of(&record);
            self.endings = Some(endings);
        }
        record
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
            let may_repeat = |record: &Record| is_feed || record.identity.is_some();
            match self.source.as_mut().and_then(Source::next) {
                Some(Item::Record(record)) if may_repeat(&record) && !self.recent.is_new(&record) => {}
                Some(Item::Record(record)) => return Some(self.with_fate(record)),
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
