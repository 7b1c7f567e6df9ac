//! What a reader says of its input: an [`Error`] for what it skips, and a [`Notice`] for what it reads in spite of a flaw.
//!
//! Both may quote the input. Their `without_input` wording never does, and is what a station may log.

use std::sync::Arc;
use std::{fmt, io};

use super::MAX_DEPTH;
use super::geometry::GeometryError;
use crate::record::FieldTooLong;

/// Why a record, or a whole input, cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {cause}", location(file, *line))]
pub struct Error {
    pub file: String,
    /// From 1. Absent where the whole input is meant.
    pub line: Option<u64>,
    pub cause: Cause,
}

fn location(file: &str, line: Option<u64>) -> String {
    line.map_or_else(|| file.into(), |line| format!("{file}:{line}"))
}

impl Error {
    pub fn in_file(file: impl fmt::Display, cause: impl Into<Cause>) -> Error {
        Error { file: file.to_string(), line: None, cause: cause.into() }
    }

    #[cfg_attr(not(feature = "station"), allow(dead_code))]
    pub fn without_input(&self) -> String {
        format!("{}: {}", location(&self.file, self.line), self.cause.without_input())
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Cause {
    /// The bytes could not be had, which says nothing of what they hold.
    #[error("{0}")]
    Io(Arc<io::Error>),
    #[error("the text is not UTF-8; name its encoding with --encoding, such as windows-1252")]
    NotUtf8,
    /// Of a file that `--encoding` does not apply to.
    #[error("the text is not UTF-8; save the file as UTF-8")]
    NotSavedAsUtf8,
    #[error("the record is over the limit of 16 MiB")]
    TooLarge,
    #[error("it is nested deeper than the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("{0}")]
    FieldTooLong(FieldTooLong),
    /// A table's row that the end of the input has cut short, and that a growing file may yet complete.
    #[error("{0}")]
    UnfinishedRow(Box<Cause>),
    /// Every object was [passed over](super::Item::PassedOver), so the text field is probably misspelt.
    #[error("no record has the field {0:?}")]
    NoRecordHasField(String),
    /// The input breaks the rules of its format.
    #[error("{0}")]
    Malformed(Arc<dyn Fault>),
}

impl Cause {
    pub fn without_input(&self) -> String {
        match self {
            Cause::UnfinishedRow(cause) => cause.without_input(),
            Cause::Malformed(fault) => fault.without_input(),
            _ => self.to_string(),
        }
    }
}

/// A way of breaking one format's rules. Each format lists its own.
pub trait Fault: std::error::Error + Send + Sync + 'static {
    /// The cause, without any word, name or number that came from the input.
    fn without_input(&self) -> String;
}

impl<F: Fault> From<F> for Cause {
    fn from(fault: F) -> Cause {
        Cause::Malformed(Arc::new(fault))
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Cause {
        Cause::Io(Arc::new(error))
    }
}

impl From<FieldTooLong> for Cause {
    fn from(error: FieldTooLong) -> Cause {
        Cause::FieldTooLong(error)
    }
}

/// Something that the user should know, though no message was lost by it.
#[derive(Debug, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct Notice {
    pub file: String,
    pub line: u64,
    pub cause: NoticeCause,
}

impl Notice {
    #[cfg_attr(not(feature = "station"), allow(dead_code))]
    pub fn without_input(&self) -> String {
        format!("{}:{}: {}", self.file, self.line, self.cause.without_input())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum NoticeCause {
    #[error("its geometry is left out: {0}")]
    GeometryLeftOut(GeometryError),
    #[error("a part of its geometry is left out: {0}")]
    ShapeLeftOut(GeometryError),
    #[error("hint: the whole file is one record; for one on each line, give --input-format lines")]
    LooksLikeLines,
    #[error(
        "a weather product or a NOTAM is being read a line at a time, so its places will look live even when it is over; \
         give each as a file of its own"
    )]
    BulletinInLines,
    #[error(
        "hint: it is taken for a WhatsApp export, and what stands before each colon for a sender; for a log, give --input-format lines"
    )]
    LooksLikeChat,
    #[error("only the sheet {read:?} is read, though {others:?} could be too; choose one with --sheet")]
    OtherSheets { read: String, others: Vec<String> },
    /// Given for the first such object of an input.
    #[error("no field {field:?} among {keys:?}; records without it are passed over")]
    NoTextField { field: String, keys: Vec<String> },
    /// Given for the first such object of an input.
    #[error("no field {0:?}; records without it get their file and line as id")]
    NoIdField(String),
}

impl NoticeCause {
    pub fn without_input(&self) -> String {
        match self {
            NoticeCause::GeometryLeftOut(_) => "its geometry is left out, as it cannot be read".into(),
            NoticeCause::NoTextField { field, .. } => format!("no field {field:?}; records without it are passed over"),
            NoticeCause::ShapeLeftOut(_) => "a part of its geometry is left out, as it cannot be read".into(),
            NoticeCause::OtherSheets { .. } => "only one of its sheets is read; choose another with --sheet".into(),
            _ => self.to_string(),
        }
    }
}

/// A line of an input. It displays as the id of a record that has none of its own.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u64,
}

impl Position<'_> {
    pub fn error(self, cause: impl Into<Cause>) -> Error {
        Error { file: self.file.into(), line: Some(self.line), cause: cause.into() }
    }

    pub fn notice(self, cause: NoticeCause) -> Notice {
        Notice { file: self.file.into(), line: self.line, cause }
    }
}

impl fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
