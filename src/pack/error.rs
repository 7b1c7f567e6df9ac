//! The library's errors. Most are about a pack or a model, and every module above can return them.

use std::io;
use std::ops::Range;
use std::path::PathBuf;

/// Why an engine could not be built, or an argument was refused. Parsing itself cannot fail.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A pack or model could not be opened or mapped.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// A pack or model is damaged, foreign or too new.
    #[error("{}: {defect}", path.display())]
    #[non_exhaustive]
    Format {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        defect: Defect,
    },
    /// The world pack was left out, and nothing was given in its place.
    #[error("there is no gazetteer: without the world pack, give another pack or your own places")]
    NoGazetteer,
    /// Coordinates are off the globe.
    #[error("{lat}, {lon} is not a position: latitude must be within ±90 and longitude within ±180")]
    #[non_exhaustive]
    Point {
        /// The latitude given.
        lat: f64,
        /// The longitude given.
        lon: f64,
    },
    /// A span given for resolution does not fit its text.
    #[error("span {span:?} is empty, out of order, outside the text or inside a character")]
    #[non_exhaustive]
    Span {
        /// The span given.
        span: Range<usize>,
    },
    /// Another argument makes no sense.
    #[error("{value:?} is not {expected}")]
    #[non_exhaustive]
    Argument {
        /// What was given.
        value: String,
        /// What it should have been.
        expected: &'static str,
    },
}

/// What is wrong with a pack or a model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// It is no file of toposift's.
    #[error("not a toposift gazetteer pack or model")]
    Foreign,
    /// A model was given for a pack, or the reverse.
    #[error("this is a {found}, not a {expected}")]
    #[non_exhaustive]
    WrongKind {
        /// What was asked for.
        expected: &'static str,
        /// What the file is.
        found: &'static str,
    },
    /// A later release wrote it.
    #[error("{what} is not known to this release: upgrade toposift")]
    #[non_exhaustive]
    Unsupported {
        /// The version, folding or feature.
        what: String,
    },
    /// It is shorter or longer than it says.
    #[error("truncated or overlong: expected {expected} bytes, found {found}")]
    #[non_exhaustive]
    Length {
        /// The length that its header calls for.
        expected: u64,
        /// Its length.
        found: u64,
    },
    /// Its bytes have changed since it was written.
    #[error("damaged: the checksum of its {section} section is {found:08x}, not {expected:08x}")]
    #[non_exhaustive]
    Checksum {
        /// The damaged section.
        section: String,
        /// The stored checksum.
        expected: u32,
        /// The checksum of the bytes.
        found: u32,
    },
    /// A section is missing or makes no sense.
    #[error("its {section} section is malformed: {cause}")]
    #[non_exhaustive]
    Malformed {
        /// The section.
        section: &'static str,
        /// What is wrong with it.
        cause: String,
    },
}

impl Defect {
    pub(crate) fn malformed(section: &'static str, cause: impl ToString) -> Defect {
        Defect::Malformed { section, cause: cause.to_string() }
    }

    pub(crate) fn in_file(self, path: impl Into<PathBuf>) -> Error {
        Error::Format { path: path.into(), defect: self }
    }
}
