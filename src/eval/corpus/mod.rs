//! A file or folder of annotated text goes in, and a [`Corpus`] of checked documents comes out.
//!
//! The gold and a system's predictions are read alike. Any fault is an error, since a score on part of a file would pass
//! for a score on all of it. What can be mended or left out with a warning is noted in [`Repairs`].

mod brat;
mod document;
mod error;
mod jsonl;
mod offsets;
mod xml;

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::Serialize;

pub use self::document::{Document, TYPES, Toponym};
use self::error::Cause;
pub use self::error::{Dropped, Error, OffGlobe};
pub use self::jsonl::read_line;
use crate::Point;
use crate::read::lines::decoded;

const MAX_FILE_MIB: u64 = 512;
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Jsonl,
    Xml,
    Brat,
}

/// What had to be done to a file's toponyms.
#[derive(Default)]
pub struct Repairs {
    pub counts_from_one: bool,
    pub moved: usize,
    pub dropped: Vec<Dropped>,
    pub off_globe: Vec<OffGlobe>,
}

impl Repairs {
    /// Coordinates that are off the globe give no point, and are noted.
    fn point(&mut self, lat: Option<f64>, lon: Option<f64>, origin: &str) -> Result<Option<Point>, Cause> {
        match (lat, lon) {
            (None, None) => Ok(None),
            (Some(lat), Some(lon)) => {
                let note = |cause| self.off_globe.push(OffGlobe { origin: origin.into(), cause });
                Ok(Point::new(lat, lon).map_err(note).ok())
            }
            _ => Err(Cause::HalfPoint),
        }
    }
}

pub struct Corpus {
    pub path: String,
    pub format: Format,
    pub documents: Vec<Document>,
    /// False where documents are known only by their order, as in GeoVirus.
    pub has_ids: bool,
    pub repairs: Repairs,
}

impl Corpus {
    pub fn read(path: &Path) -> Result<Corpus, Error> {
        let name = path.display().to_string();
        let mut repairs = Repairs::default();
        let (format, mut documents) = if path.is_dir() {
            (Format::Brat, brat::read(path, &mut repairs)?)
        } else {
            let content = read_text(path)?;
            match content.trim_start().chars().next() {
                None => return Err(Cause::Empty.at(name)),
                Some('{') => (Format::Jsonl, jsonl::read(content, &name, &mut repairs)?),
                Some('<') => (Format::Xml, xml::read(&content, &name, &mut repairs)?),
                Some(_) => return Err(Cause::UnknownFormat.at(name)),
            }
        };
        if format != Format::Jsonl {
            offsets::to_bytes(&mut documents, &mut repairs);
        }
        if format == Format::Brat {
            documents.iter_mut().for_each(brat::remove_heading);
        }
        let has_ids = documents.iter().any(|document| !document.id.is_empty());
        if !has_ids {
            for (index, document) in documents.iter_mut().enumerate() {
                document.id = (index + 1).to_string();
            }
        }
        check_ids(&documents)?;
        documents.iter_mut().for_each(Document::sort_toponyms);
        Ok(Corpus { path: name, format, documents, has_ids, repairs })
    }

    /// As `read`, for a corpus to score against.
    pub fn read_gold(path: &Path) -> Result<Corpus, Error> {
        let corpus = Corpus::read(path)?;
        for document in &corpus.documents {
            let text = document.text.as_ref().ok_or_else(|| Cause::GoldWithoutText.at(&document.origin))?;
            document.check_spans(text)?;
            // Among predictions, it is only a false positive.
            if document.toponyms.iter().any(|toponym| toponym.span.is_empty()) {
                return Err(Cause::EmptyGoldSpan.at(&document.origin));
            }
        }
        if corpus.toponyms().next().is_some() {
            return Ok(corpus);
        }
        let documents = corpus.documents.len();
        Err(match corpus.repairs.dropped.len() {
            0 => Cause::NoToponyms { documents }.at(corpus.path),
            dropped => Cause::AllDropped { documents, dropped }.at(corpus.path),
        })
    }

    /// Its file's name up to the first dot: "lgl" for `test/lgl.jsonl.gz`.
    pub fn name(&self) -> &str {
        let file = Path::new(&self.path).file_name().and_then(|name| name.to_str()).unwrap_or(&self.path);
        file.split('.').find(|part| !part.is_empty()).unwrap_or(file)
    }

    pub fn texts(&self) -> Vec<String> {
        self.documents.iter().map(|document| document.text().into()).collect()
    }

    pub fn toponyms(&self) -> impl Iterator<Item = &Toponym> {
        self.documents.iter().flat_map(|document| &document.toponyms)
    }
}

fn check_ids(documents: &[Document]) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for Document { id, origin, .. } in documents {
        if id.is_empty() {
            return Err(Cause::MissingId.at(origin));
        }
        if !seen.insert(id) {
            return Err(Cause::RepeatedId(id.clone()).at(origin));
        }
    }
    Ok(())
}

/// The whole file, unpacked if it is gzipped.
fn read_text(path: &Path) -> Result<String, Error> {
    let read = || {
        let mut file = BufReader::new(File::open(path)?);
        let bytes: Box<dyn Read> = match file.fill_buf()?.starts_with(&GZIP_SIGNATURE) {
            true => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            false => Box::new(file),
        };
        let mut content = Vec::new();
        decoded(bytes, None).take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut content)?;
        if content.len() as u64 > MAX_FILE_MIB << 20 {
            return Err(Cause::TooLarge);
        }
        String::from_utf8(content).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            Cause::NotUtf8 { line: valid.split(|&byte| byte == b'\n').count() }
        })
    };
    read().map_err(|cause| cause.at(path.display()))
}
