//! Finds the objects in a whole JSON file: one, several in a row, an array, or a GeoJSON feature collection.

use serde_json::value::RawValue;

use super::error::Fault;
use super::json_value::Object;
use super::lines::{Line, MAX_RECORD_BYTES};
use super::source::Input;
use super::{Cause, Error, Source, json, plain};

const MAX_MIB: usize = 64;

/// serde_json's words quote nothing here, as values are taken raw, whatever their type.
#[derive(Debug, thiserror::Error)]
enum DocumentFault {
    #[error("{0}")]
    Syntax(String),
    #[error("{0}; nothing after this was read")]
    SyntaxWithNoWayOn(String),
    #[error("the file ends inside an array")]
    UnclosedArray,
}

impl Fault for DocumentFault {
    fn without_input(&self) -> String {
        self.to_string()
    }
}

pub fn open(input: Input) -> Result<Source, Error> {
    let (name, settings) = (input.name(), input.settings);
    let document = Document::new(plain::read_all(&name, input.text(), MAX_MIB)?);
    Ok(json::source(name, document, settings))
}

struct Document {
    json: String,
    at: usize,
    line: u64,
    /// Inside an array: where the next value after it starts, if that is known.
    array: Option<Option<usize>>,
}

impl Document {
    fn new(json: String) -> Document {
        Document { json, at: 0, line: 1, array: None }
    }

    fn advance_to(&mut self, at: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.json.as_bytes()[self.at..at]).count() as u64;
        self.at = at;
    }

    /// Goes on at the next line that opens an object as far in as the broken one did.
    fn recover(&mut self, error: &serde_json::Error) -> Line {
        let number = self.line + (error.line() as u64).saturating_sub(1);
        let before = &self.json[..self.at];
        let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
        // From the line before the fault: going further back could read the same text again and again.
        let passed = self.json[self.at..].split_inclusive('\n').take(error.line().saturating_sub(2));
        let from = self.at + passed.map(str::len).sum::<usize>();
        let opens = |line: &str| {
            line.strip_prefix(indent)
                .is_some_and(|line| line.starts_with('{') || self.array.is_none() && line.starts_with('['))
        };
        let mut starts = self.json[from..].match_indices('\n').map(|(end, _)| from + end + 1);
        let next = starts.find(|&start| opens(&self.json[start..]));
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line").map_or(&cause[..], |(cause, _)| cause);
        let is_more_lost = next.is_none() && !error.is_eof();
        let cause = if is_more_lost {
            DocumentFault::SyntaxWithNoWayOn(cause.into())
        } else {
            DocumentFault::Syntax(cause.into())
        };
        self.advance_to(next.unwrap_or(self.json.len()));
        self.array = self.array.filter(|_| next.is_some());
        Line { number, text: Err(cause.into()) }
    }
}

impl Iterator for Document {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        loop {
            let rest = self.json[self.at..].trim_start_matches(|c: char| c.is_whitespace() || c == ',');
            self.advance_to(self.json.len() - rest.len());
            let rest = &self.json[self.at..];
            let offset = |value: &RawValue| value.get().as_ptr().addr() - self.json.as_ptr().addr();
            let (to, array) = match (rest.as_bytes().first(), self.array) {
                (None, None) => return None,
                (None, Some(_)) => {
                    self.array = None;
                    return Some(Line { number: self.line, text: Err(DocumentFault::UnclosedArray.into()) });
                }
                (Some(b'['), None) => (self.at + 1, Some(None)),
                (Some(b']'), Some(after)) => (after.unwrap_or(self.at + 1), None),
                _ => {
                    let value: &RawValue = match serde_json::Deserializer::from_str(rest).into_iter().next()? {
                        Ok(value) => value,
                        Err(error) => return Some(self.recover(&error)),
                    };
                    let end = offset(value) + value.get().len();
                    match features(value).filter(|_| self.array.is_none()) {
                        Some(features) => (offset(features) + 1, Some(Some(end))),
                        None => {
                            let json = Some(value.get()).filter(|json| json.len() <= MAX_RECORD_BYTES);
                            let line = Line { number: self.line, text: json.map(str::to_owned).ok_or(Cause::TooLarge) };
                            self.advance_to(end);
                            return Some(line);
                        }
                    }
                }
            };
            self.advance_to(to);
            self.array = array;
        }
    }
}

fn features(value: &RawValue) -> Option<&RawValue> {
    let object: Object = serde_json::from_str(value.get()).ok()?;
    let is_collection = object.get("type")?.get().eq_ignore_ascii_case(r#""FeatureCollection""#);
    object.get("features").filter(|features| is_collection && features.get().starts_with('['))
}
