//! Where results go, and in which format.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::counts::DEEPEST_DIVISION;
use super::destination::{Destination, Pace};
use super::{Error, OutputFormat, overwrite};

#[derive(Clone, Debug, Default)]
pub struct OutputSettings {
    /// Standard output if there is none, or for "-".
    pub path: Option<PathBuf>,
    /// By the path's extension if there is none.
    pub format: Option<OutputFormat>,
    pub csv_delimiter: Option<u8>,
    pub csv_bom: bool,
    /// The level whose areas are counted, in place of writing the records.
    pub count_by: Option<u8>,
    /// The levels that places may have areas of, in order.
    pub area_levels: Vec<u8>,
    /// Whether the input may never end.
    pub is_stream: bool,
}

/// Reads the separator of CSV output.
pub fn separator(spelling: &str) -> Result<u8, &'static str> {
    match spelling.as_bytes() {
        b"tab" | b"\\t" | b"\t" => Ok(b'\t'),
        &[byte @ (b',' | b';' | b'|')] => Ok(byte),
        _ => Err("expected one of , ; | or \"tab\""),
    }
}

impl OutputSettings {
    fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|&path| path != "-")
    }

    fn extension(&self) -> Option<String> {
        Some(self.file()?.extension()?.to_string_lossy().to_lowercase())
    }

    pub fn csv_delimiter(&self) -> u8 {
        self.csv_delimiter.unwrap_or(if self.extension().as_deref() == Some("tsv") { b'\t' } else { b',' })
    }

    pub fn format(&self, on_a_terminal: OutputFormat) -> Result<OutputFormat, Error> {
        let format = match (self.format, self.extension()) {
            (Some(format), _) => Ok(format),
            (None, Some(extension)) => OutputFormat::of_extension(&extension).ok_or(Error::UnknownExtension(extension)),
            (None, None) if self.file().is_none() && io::stdout().is_terminal() => Ok(on_a_terminal),
            (None, None) => Ok(OutputFormat::Jsonl),
        }?;
        if format == OutputFormat::Xlsx && cfg!(not(feature = "office")) {
            Err(Error::OfficeLeftOut)
        } else {
            Ok(format)
        }
    }

    fn check_counting(&self, format: OutputFormat) -> Result<(), Error> {
        let known: BTreeSet<u8> = (0..=DEEPEST_DIVISION).chain(self.area_levels.iter().copied()).collect();
        match self.count_by {
            Some(_) if !format.holds_counts() => Err(Error::NotForCounts(format)),
            Some(level) if !known.contains(&level) => {
                Err(Error::UnknownLevel { level, known: known.iter().map(u8::to_string).collect() })
            }
            _ => Ok(()),
        }
    }

    /// Refuses to write over any of `protected`, which are the files that the command reads or must keep.
    pub fn open(&self, format: OutputFormat, protected: &[PathBuf], pace: Pace) -> Result<Destination, Error> {
        self.check_counting(format)?;
        overwrite::check_redirections(protected)?;
        // A workbook is written at the end, and so are counts.
        let pace = if format == OutputFormat::Xlsx || self.count_by.is_some() { Pace::Batch } else { pace };
        match self.file() {
            Some(path) => overwrite::check_output(path, protected).and_then(|()| Destination::file(path, pace)),
            None if format.row().is_binary && io::stdout().is_terminal() => Err(Error::BinaryOnTerminal(format)),
            None => Ok(Destination::standard_output(pace)),
        }
    }
}
