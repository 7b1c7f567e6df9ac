//! Why a corpus cannot be read: an [`Error`] is a [`Cause`] with the file and line that have it.

use std::ops::Range;
use std::{fmt, io};

use super::{MAX_FILE_MIB, xml};
use crate::read;

#[derive(Debug)]
pub struct Error {
    /// A file, or `FILE:LINE`.
    pub origin: String,
    pub cause: Cause,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.origin, self.cause)
    }
}

impl std::error::Error for Error {
    /// The cause is in the message, so the chain goes on from what lies behind it.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.source()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is over the limit of {MAX_FILE_MIB} MiB")]
    TooLarge,
    #[error("line {line} is not UTF-8")]
    NotUtf8 { line: usize },
    #[error("the file is empty")]
    Empty,
    #[error("expected JSON Lines (an object a line), a corpus's XML, or a BRAT folder")]
    UnknownFormat,

    #[error("{0}")]
    Line(read::Cause),
    #[error("{}", .0.to_string().replace(" at line 1 column", " at column"))]
    Json(serde_json::Error),
    #[error(
        "expected a list of \"toponyms\" or of \"mentions\"; for records with one true point each, use eval --feed"
    )]
    NoSpanList,
    #[error("{0} is neither an offset nor an id")]
    NotWhole(f64),
    #[error("the usage {0:?} is neither \"literal\" nor \"associative\"")]
    UnknownUsage(String),
    #[error(transparent)]
    Xml(#[from] xml::Fault),
    #[error("the folder has no BRAT .ann files")]
    NoBratFiles,
    #[error("expected ID<tab>TYPE START END<tab>TEXT")]
    BratLine,

    #[error("a toponym has only one of latitude and longitude")]
    HalfPoint,
    #[error("this document has no id, though others have")]
    MissingId,
    #[error("a second document has the id {0:?}")]
    RepeatedId(String),
    #[error("in document {id:?}, bytes {span:?} of the text {fault} (offsets are UTF-8 bytes from 0)")]
    Span { id: String, span: Range<usize>, fault: SpanFault },
    #[error("a gold document needs its \"text\"")]
    GoldWithoutText,
    #[error("a gold toponym has an empty span")]
    EmptyGoldSpan,
    #[error("no toponyms in its {documents} documents")]
    NoToponyms { documents: usize },
    #[error("no toponyms in its {documents} documents ({dropped} were not found in their texts)")]
    AllDropped { documents: usize, dropped: usize },
}

impl Cause {
    pub(super) fn at(self, origin: impl fmt::Display) -> Error {
        Error { origin: origin.to_string(), cause: self }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SpanFault {
    #[error("are reversed, outside the text or inside a character")]
    NotInText,
    #[error("hold {found:?}, not {expected:?}")]
    OtherWords { found: String, expected: String },
}

/// A toponym whose name is nowhere near its offsets.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{origin}: dropped {words:?}, which is not near character {start}")]
pub struct Dropped {
    pub origin: String,
    pub words: String,
    pub start: usize,
}

/// A toponym whose coordinates were left out.
#[derive(Debug, thiserror::Error)]
#[error("{origin}: {cause}")]
pub struct OffGlobe {
    pub origin: String,
    pub cause: crate::pack::Error,
}
