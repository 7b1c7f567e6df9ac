//! Annotated documents, whether a corpus's or a system's.

mod brat;
mod jsonl;
mod offsets;
mod xml;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use crate::{Point, ToponymType, Usage};
use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

pub use self::jsonl::read_line;
use crate::read::lines::decoded;

const MAX_FILE_MIB: u64 = 512;

/// The eleven types, each with GeoWebNews's name for it.
pub const TYPES: [(ToponymType, &str); 11] = [
    (ToponymType::Literal, "Literal"),
    (ToponymType::Mixed, "Mixed"),
    (ToponymType::Coercion, "Coercion"),
    (ToponymType::EmbeddedLiteral, "Embedded_Literal"),
    (ToponymType::LiteralModifier, "Literal_Modifier"),
    (ToponymType::Metonymy, "Metonymic"),
    (ToponymType::EmbeddedAssociative, "Embedded_Non_Lit"),
    (ToponymType::AssociativeModifier, "Non_Literal_Modifier"),
    (ToponymType::Demonym, "Demonym"),
    (ToponymType::Language, "Language"),
    (ToponymType::Homonym, "Homonym"),
];

/// GeoWebNews marks these beside its toponyms, to augment training data.
fn is_other_annotation(label: &str) -> bool {
    matches!(label, "Non_Toponym" | "Literal_Expression" | "Non_Lit_Expression")
}

#[derive(Clone, Debug, Default)]
pub struct Toponym {
    /// In UTF-8 bytes, once the corpus is read.
    pub span: Range<usize>,
    /// What the file says stands there.
    pub words: Option<String>,
    pub point: Option<Point>,
    pub geonameid: Option<u32>,
    pub place_name: Option<String>,
    pub usage: Option<Usage>,
    pub toponym_type: Option<ToponymType>,
    pub confidence: Option<f64>,
    pub feature_code: Option<String>,
    /// It has a known place, though only by an id that the gazetteer gives no point for.
    pub is_off_gazetteer: bool,
}

impl Toponym {
    fn labelled(label: &str) -> Toponym {
        let is_it =
            |(of, name): &(ToponymType, &str)| [name, of.as_str()].iter().any(|n| n.eq_ignore_ascii_case(label));
        let toponym_type = TYPES.into_iter().find(is_it).map(|(of, _)| of);
        Toponym { toponym_type, usage: toponym_type.map(ToponymType::usage), ..Toponym::default() }
    }

    pub fn has_place(&self) -> bool {
        self.point.is_some() || self.is_off_gazetteer
    }
}

#[derive(Default)]
pub struct Document {
    pub id: String,
    /// Predictions may leave it out.
    pub text: Option<String>,
    /// In order, and one for each span.
    pub toponyms: Vec<Toponym>,
    /// Predictions that their system gave no offsets for. Each is a false positive.
    pub unplaced: Vec<String>,
    /// Its other plain fields, such as `domain`.
    pub fields: BTreeMap<String, String>,
    /// Its file and line, for messages.
    pub origin: String,
}

impl Document {
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// Fails unless each toponym stands in `text` where it says.
    pub fn check_spans(&self, text: &str) -> Result<()> {
        for Toponym { span, words, .. } in &self.toponyms {
            let (origin, id) = (&self.origin, &self.id);
            let found = text.get(span.clone());
            let fault = match (found, words) {
                (None, _) => "are reversed, outside the text or inside a character".into(),
                (Some(found), Some(words)) if found != words => format!("hold {found:?}, not {words:?}"),
                _ => continue,
            };
            bail!("{origin}: in document {id:?}, bytes {span:?} of the text {fault} (offsets are UTF-8 bytes from 0)");
        }
        Ok(())
    }

    fn sort(&mut self) {
        // Of two toponyms with one span, the later stands.
        self.toponyms.reverse();
        self.toponyms.sort_by_key(|toponym| (toponym.span.start, toponym.span.end));
        self.toponyms.dedup_by_key(|toponym| toponym.span.clone());
    }
}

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
    /// A message for each toponym that is nowhere near its offsets.
    pub dropped: Vec<String>,
    /// A message for each toponym whose coordinates were left out.
    pub off_globe: Vec<String>,
}

impl Repairs {
    fn point(&mut self, lat: Option<f64>, lon: Option<f64>, origin: &str) -> Result<Option<Point>> {
        ensure!(lat.is_some() == lon.is_some(), "a toponym has only one of latitude and longitude");
        let point = lat.zip(lon).map(|(lat, lon)| Point::new(lat, lon));
        Ok(point.and_then(|point| point.map_err(|error| self.off_globe.push(format!("{origin}: {error}"))).ok()))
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
    /// Any fault is an error, since a score on part of a file would pass for a score on all of it.
    pub fn read(path: &Path) -> Result<Corpus> {
        let name = path.display().to_string();
        let mut repairs = Repairs::default();
        let (format, mut documents) = if path.is_dir() {
            (Format::Brat, brat::read(path, &mut repairs)?)
        } else {
            let content = read_text(path)?;
            match content.trim_start().chars().next() {
                None => bail!("{name}: the file is empty"),
                Some('{') => (Format::Jsonl, jsonl::read(content, &name, &mut repairs)?),
                Some('<') => (Format::Xml, xml::read(&content, &name, &mut repairs)?),
                Some(_) => bail!("{name}: expected JSON Lines (an object a line), a corpus's XML, or a BRAT folder"),
            }
        };
        if format != Format::Jsonl {
            offsets::align(&mut documents, &mut repairs);
        }
        if format == Format::Brat {
            documents.iter_mut().for_each(brat::remove_heading);
        }
        let has_ids = documents.iter().any(|document| !document.id.is_empty());
        let mut ids = HashSet::new();
        for (number, document) in (1..).zip(&mut documents) {
            if !has_ids {
                document.id = usize::to_string(&number);
            }
            ensure!(!document.id.is_empty(), "{}: this document has no id, though others have", document.origin);
            ensure!(
                ids.insert(document.id.clone()),
                "{}: a second document has the id {:?}",
                document.origin,
                document.id
            );
            document.sort();
        }
        Ok(Corpus { path: name, format, documents, has_ids, repairs })
    }

    /// As `read`, for a corpus to score against.
    pub fn read_gold(path: &Path) -> Result<Corpus> {
        let corpus = Corpus::read(path)?;
        for document in &corpus.documents {
            ensure!(document.text.is_some(), "{}: a gold document needs its \"text\"", document.origin);
            document.check_spans(document.text())?;
            // Among predictions, it is only a false positive.
            let has_empty = document.toponyms.iter().any(|toponym| toponym.span.is_empty());
            ensure!(!has_empty, "{}: a gold toponym has an empty span", document.origin);
        }
        let (count, dropped) = (corpus.documents.len(), corpus.repairs.dropped.len());
        let why = if dropped > 0 { format!(" ({dropped} were not found in their texts)") } else { String::new() };
        ensure!(corpus.toponyms().next().is_some(), "{}: no toponyms in its {count} documents{why}", corpus.path);
        Ok(corpus)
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

fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let mut file = BufReader::new(File::open(path)?);
        let bytes: Box<dyn Read> = match file.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
            true => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            false => Box::new(file),
        };
        let mut content = Vec::new();
        decoded(bytes, None).take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut content)?;
        ensure!(content.len() as u64 <= MAX_FILE_MIB << 20, "the file is over the limit of {MAX_FILE_MIB} MiB");
        String::from_utf8(content).or_else(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            bail!("line {} is not UTF-8", valid.split(|&byte| byte == b'\n').count())
        })
    };
    read().with_context(|| path.display().to_string())
}
