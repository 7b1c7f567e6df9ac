//! Finds the objects in a whole JSON file: one, several in a row, an array, a GeoJSON feature collection or a JSON Feed.

use super::cuts::{self, SyntaxError};
use super::fields::Fields;
use super::value::Object;
use crate::read::Cause;
use crate::read::error::Fault;
use crate::read::lines::{Line, MAX_RECORD_BYTES};

/// serde_json's words quote nothing here, as values are taken raw, whatever their type.
#[derive(Debug, thiserror::Error)]
enum DocumentFault {
    #[error("{0}")]
    Syntax(String),
    #[error("{0}; nothing after this was read")]
    SyntaxWithNoWayOn(String),
    #[error("{0}; a document seems to be cut short here")]
    CutShort(String),
    #[error("the file ends inside an array")]
    UnclosedArray,
    #[error("an array is cut short, and the next document starts here")]
    CutArray,
}

impl Fault for DocumentFault {
    fn without_input(&self) -> String {
        self.to_string()
    }
}

/// What the next value is a part of.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    File,
    Array {
        has_objects: bool,
    },
    /// A feature collection that ends there.
    Collection {
        end: usize,
    },
}

/// A broken value, and the way on from it.
struct Recovery {
    /// The whole features of a broken collection end here, and are read first.
    features_end: usize,
    report: Line,
    next: usize,
    within: Within,
}

/// Gives each object as a [`Line`], with the number of the line on which it starts.
pub struct Document {
    json: String,
    fields: Fields,
    offset: usize,
    line: u64,
    within: Within,
    recovery: Option<Recovery>,
}

impl Document {
    /// `json` starts on this `line` of its input.
    pub fn new(json: String, line: u64, fields: Fields) -> Document {
        Document { json, fields, offset: 0, line, within: Within::File, recovery: None }
    }

    fn advance_to(&mut self, offset: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.json.as_bytes()[self.offset..offset]).count() as u64;
        self.offset = offset;
    }

    fn leave_array(&mut self, fault: DocumentFault) -> Line {
        self.within = Within::File;
        Line { number: self.line, text: Err(fault.into()) }
    }

    fn holds_records(&self, value: &str) -> bool {
        let first = value.strip_prefix('[').map_or(value, str::trim_start);
        let first = &first[..cuts::value_length(first).unwrap_or(0)];
        features_offset(value).is_some() || self.fields.has_text(first)
    }

    /// Plans the way on from the broken value that starts here, and goes to its whole features, if it has any.
    fn recover(&mut self, SyntaxError { offset: fault, error }: SyntaxError) {
        let broken = &self.json[self.offset..];
        let words = error.to_string();
        let words = words.rsplit_once(" at line").map_or(&words[..], |(words, _)| words).to_owned();
        let next_document = cuts::next_document(broken, fault, |value| self.holds_records(value));
        let next_line =
            self.next_line_as_far_in(&broken[..next_document.map_or(broken.len(), |next| next + 1)], &error);
        let (next, within, cause) = match (next_document, next_line) {
            (Some(next), _) if next_line != next_document => (next, Within::File, DocumentFault::CutShort(words)),
            (_, Some(next)) => (next, self.within, DocumentFault::Syntax(words)),
            _ if error.is_eof() => (broken.len(), Within::File, DocumentFault::Syntax(words)),
            _ => (broken.len(), Within::File, DocumentFault::SyntaxWithNoWayOn(words)),
        };
        let report = Line { number: self.line + (error.line() as u64).saturating_sub(1), text: Err(cause.into()) };
        let features = whole_features(&broken[..fault.min(next)]).unwrap_or_default();
        let (features_end, next) = (self.offset + features.end, self.offset + next);
        self.recovery = Some(Recovery { features_end, report, next, within });
        self.advance_to(self.offset + features.start);
    }

    /// The next line that opens an object as far in as the broken one did.
    fn next_line_as_far_in(&self, broken: &str, error: &serde_json::Error) -> Option<usize> {
        let before = &self.json[..self.offset];
        let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
        // From the line before the fault: going further back could read the same text again and again.
        let passed: usize = broken.split_inclusive('\n').take(error.line().saturating_sub(2)).map(str::len).sum();
        let opens = |line: &str| line.starts_with('{') || self.within == Within::File && line.starts_with('[');
        let starts = broken[passed..].match_indices('\n').map(|(end, _)| passed + end + 1);
        starts
            .filter(|&start| broken[start..].strip_prefix(indent).is_some_and(opens))
            .map(|start| start + indent.len())
            .next()
    }

    /// Takes a step through the text. `None` where that gives nothing.
    fn step(&mut self) -> Option<Line> {
        let rest = &self.json[self.offset..];
        let (next, within) = match (rest.as_bytes()[0], self.within) {
            (b'[', Within::File) => (self.offset + 1, Within::Array { has_objects: false }),
            (b'[', Within::Array { has_objects: true }) if cuts::opens_document(rest) => {
                return Some(self.leave_array(DocumentFault::CutArray));
            }
            (b']', Within::Array { .. }) => (self.offset + 1, Within::File),
            (b']', Within::Collection { end }) => (end, Within::File),
            _ => return self.read_value(),
        };
        self.advance_to(next);
        self.within = within;
        None
    }

    fn read_value(&mut self) -> Option<Line> {
        let rest = &self.json[self.offset..];
        let (value, after) = match cuts::value_length(rest) {
            Ok(length) => rest.split_at(length),
            Err(error) => {
                self.recover(error);
                return None;
            }
        };
        let end = self.offset + value.len();
        match &mut self.within {
            _ if self.recovery.is_some() => {}
            Within::File if let Some(features) = features_offset(value) => {
                self.within = Within::Collection { end };
                self.advance_to(self.offset + features + 1);
                return None;
            }
            Within::Array { .. }
                if cuts::follows_document(after) && (value.starts_with('[') || features_offset(value).is_some()) =>
            {
                return Some(self.leave_array(DocumentFault::CutArray));
            }
            Within::Array { has_objects } => *has_objects |= value.starts_with('{'),
            _ => {}
        }
        let text = (value.len() <= MAX_RECORD_BYTES).then(|| value.to_owned()).ok_or(Cause::TooLarge);
        let line = Line { number: self.line, text };
        self.advance_to(end);
        Some(line)
    }
}

impl Iterator for Document {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        loop {
            if let Some(recovery) = self.recovery.take_if(|recovery| recovery.features_end <= self.offset) {
                self.advance_to(recovery.next);
                self.within = recovery.within;
                return Some(recovery.report);
            }
            let is_between = |c: char| c.is_whitespace() || c == ',' || c == '\u{feff}';
            self.advance_to(self.json.len() - self.json[self.offset..].trim_start_matches(is_between).len());
            if self.offset == self.json.len() {
                return (self.within != Within::File).then(|| self.leave_array(DocumentFault::UnclosedArray));
            }
            let line = if self.recovery.is_some() { self.read_value() } else { self.step() };
            if line.is_some() {
                return line;
            }
        }
    }
}

pub fn is_collection(value: &str) -> bool {
    features_offset(value).is_some()
}

/// Where the array of features or items starts, in a value that is a feature collection or a JSON Feed.
fn features_offset(value: &str) -> Option<usize> {
    let object: Object = serde_json::from_str(value).ok()?;
    let is_collection =
        object.get("type").is_some_and(|kind| kind.get().eq_ignore_ascii_case(r#""FeatureCollection""#));
    let is_feed = || object.get("version").is_some_and(|version| version.get().contains("jsonfeed.org"));
    let features = object.get(if is_collection { "features" } else { is_feed().then_some("items")? })?.get();
    features.starts_with('[').then(|| features.as_ptr().addr() - value.as_ptr().addr())
}

/// From the first whole feature to the last, in the well-formed start of a feature collection.
fn whole_features(start: &str) -> Option<std::ops::Range<usize>> {
    let is_features = |array: usize| {
        let key = start[..array].trim_end().strip_suffix(':').map(str::trim_end);
        start[array..].starts_with('[') && key.is_some_and(|key| key.ends_with(r#""features""#))
    };
    // Other things have features too.
    let mut values = cuts::closed_values(start);
    let (array, first) =
        values.find(|(parent, _)| parent.is_some_and(is_features)).filter(|_| start.contains("\"Feature"))?;
    let last = values.filter(|(parent, _)| *parent == array).last();
    Some(first.start..last.map_or(first.end, |(_, last)| last.end))
}
