//! Paths go in, zipped or not, and tables come out, each with its format, to be read line by line.

mod feature;
mod format;
mod rows;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

pub use feature::Feature;
pub use format::Format;
pub use rows::{AlternateRow, PlaceRow, columns, country_code, id, measure};

use crate::progress::{Progress, warn};

/// GeoNames' longest rows have about 20 kB.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// How far into a file its first good row may be.
const LINES_TO_RECOGNISE: u64 = 200;

/// One table: a file, or a member of a zip file.
pub struct Source {
    path: PathBuf,
    compression: Compression,
    pub format: Format,
}

enum Compression {
    Plain,
    Gzip,
    Zip { member: String },
}

/// Why one row cannot be used.
pub type RowResult<T> = Result<T, String>;

/// Finds the tables in `paths`, in order.
pub fn sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        let before = sources.len();
        for compression in members(path).with_context(|| path.display().to_string())? {
            let mut source = Source { path: path.clone(), compression, format: Format::Places };
            if !format::is_unneeded(&source.file_name()) {
                source.format = source.recognise().with_context(|| source.label())?;
                sources.push(source);
            }
        }
        if sources.len() == before {
            warn(format_args!("{}: passed over, as it holds nothing that a pack stores", path.display()));
        }
    }
    Ok(sources)
}

/// Reads a file through, so that a zip file's checksums are checked too.
pub fn check(path: &Path) -> Result<()> {
    sources(&[path.into()])?.iter().try_for_each(|source| source.lines(|_, _| Ok(true)))
}

/// One for each table in the file.
fn members(path: &Path) -> Result<Vec<Compression>> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is a folder or a pipe; name the files themselves");
    let mut magic = Vec::new();
    File::open(path)?.take(2).read_to_end(&mut magic)?;
    Ok(match &magic[..] {
        b"PK" if let Ok(archive) = ZipArchive::new(File::open(path)?) => {
            let is_table = |name: &std::borrow::Cow<str>| !name.ends_with('/') && !name.starts_with("__MACOSX/");
            archive
                .file_names()
                .flatten()
                .filter(is_table)
                .map(|name| Compression::Zip { member: name.into() })
                .collect()
        }
        // Pakistan's rows of a code table start with the same two letters as a zip file.
        b"PK" if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) => {
            bail!("the zip file is damaged or cut short; download it again")
        }
        [0x1f, 0x8b] => vec![Compression::Gzip],
        _ => vec![Compression::Plain],
    })
}

impl Source {
    /// Its name without any folder, which is the same on every machine.
    pub fn file_name(&self) -> String {
        let path = if let Compression::Zip { member } = &self.compression { Path::new(member) } else { &self.path };
        path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    fn label(&self) -> String {
        match &self.compression {
            Compression::Zip { member } => format!("{}: {member}", self.path.display()),
            _ => self.path.display().to_string(),
        }
    }

    fn recognise(&self) -> Result<Format> {
        let mut format = None;
        self.lines(|number, line| {
            format = Format::of_line(&String::from_utf8_lossy(line));
            Ok(format.is_none() && number < LINES_TO_RECOGNISE)
        })?;
        format.ok_or_else(|| {
            anyhow!(
                "found no row of a GeoNames dump (places, alternate names, countryInfo, admin codes or hierarchy). \
                 Rows must be as published at https://download.geonames.org/export/dump/: tabs between the columns, \
                 no quotes and plain whole numbers for ids. A spreadsheet changes these when it saves. A list of your own \
                 places needs a header with name, latitude and longitude"
            )
        })
    }

    /// Visits each row. Those that `visit` turns down are reported, and their number is returned.
    pub fn rows(&self, mut visit: impl FnMut(&str) -> Result<RowResult<()>>) -> Result<u64> {
        let mut progress = Progress::new(format!("Reading {}", self.file_name()), "rows", None);
        let mut bad_rows = 0;
        let read = self.lines(|number, line| {
            progress.advance(1);
            let line = str::from_utf8(line);
            let outcome = match line {
                Ok(line) if line.trim_start().is_empty() || format::is_comment(line) => Ok(()),
                Ok(line) => visit(line)?,
                Err(_) => Err("it is not UTF-8".into()),
            };
            if let Err(cause) = outcome {
                bad_rows += 1;
                warn(format_args!("{}: line {number}: {cause}", self.label()));
            }
            Ok(true)
        });
        read.with_context(|| self.label()).map(|()| bad_rows)
    }

    /// Visits each line with its number, for as long as `visit` returns true.
    fn lines(&self, mut visit: impl FnMut(u64, &[u8]) -> Result<bool>) -> Result<()> {
        let file = File::open(&self.path)?;
        let mut archive;
        let bytes: Box<dyn Read> = match &self.compression {
            Compression::Plain => Box::new(file),
            Compression::Gzip => Box::new(MultiGzDecoder::new(file)),
            Compression::Zip { member } => {
                archive = ZipArchive::new(BufReader::new(file))?;
                Box::new(archive.by_name(member)?)
            }
        };
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let mut text = BufReader::with_capacity(64 << 10, text);
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            let read = text.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            let len = read.with_context(|| format!("cannot read line {number}; is the file damaged or cut short?"))?;
            ensure!((len as u64) < MAX_LINE_BYTES, "line {number} is longer than the limit of 1 MiB");
            while line.pop_if(|byte| matches!(byte, b'\r' | b'\n')).is_some() {}
            ensure!(number > 1 || !line.contains(&b'\r'), "it is not text, or its lines end in CR alone and not in LF");
            if len == 0 || !visit(number, &line)? {
                break;
            }
        }
        Ok(())
    }
}
