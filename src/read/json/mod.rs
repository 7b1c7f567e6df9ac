//! JSON Lines, JSON and GeoJSON: text goes in, and a record comes out for each object.
//!
//! The objects are the lines of the input, or those that [`document`] finds. [`fields`] makes a record of each, and
//! [`cuts`] finds the objects after one that was cut short. [`stream`] gives a stream's documents as each one ends.

mod cuts;
mod document;
mod fields;
mod stream;
pub mod value;

use super::lines::Line;
use super::source::{Input, ItemList};
use super::{Error, Item, Source, plain};
use document::Document;
use fields::Fields;
use stream::Stream;
pub use stream::is_whole_value;

const MAX_DOCUMENT_MIB: usize = 64;

/// Whether text that opens so is a GeoJSON feature collection, a JSON Feed, or the weather service's list of alerts.
pub fn opens_as_a_feed(opening: &str) -> bool {
    let first_line = opening.lines().next().unwrap_or_default();
    let is_own_record = is_whole_value(first_line.as_bytes()) && !document::is_collection(first_line);
    let marks = ["\"FeatureCollection\"", "jsonfeed.org", "geojson-ld"];
    opening.starts_with('{') && !is_own_record && marks.iter().any(|mark| opening.contains(mark))
}

pub fn open_lines(input: Input) -> Result<Source, Error> {
    let (name, fields) = (input.name(), Fields::new(input.settings));
    Ok(source(name, input.lines().mending(cuts::line_with_cut_characters), fields))
}

pub fn open_document(input: Input) -> Result<Source, Error> {
    let (name, fields) = (input.name(), Fields::new(input.settings));
    if input.is_stream {
        let of_document = fields.clone();
        let objects = Stream::new(input.text()).flat_map(move |Line { number, text }| {
            let document = text.map(|json| Document::new(json, number, of_document.clone()));
            let fault = document.as_ref().err().map(|cause| Line { number, text: Err(cause.clone()) });
            document.into_iter().flatten().chain(fault)
        });
        let mut source = source(name, objects, fields);
        source.is_feed = true;
        return Ok(source);
    }
    let json = plain::read_all(&name, input.text(), MAX_DOCUMENT_MIB, cuts::text_with_cut_characters)?;
    Ok(source(name, Document::new(json, 1, fields.clone()), fields))
}

fn source(name: String, objects: impl Iterator<Item = Line> + 'static, fields: Fields) -> Source {
    Source::with(Objects { name, lines: objects.fuse(), fields, joined: None }.flatten())
}

/// The items of each object in turn, and at the end those of the input as a whole.
struct Objects<L> {
    name: String,
    lines: L,
    fields: Fields,
    joined: Option<JoinedLine>,
}

/// A line that holds several objects, since a line's end was lost.
struct JoinedLine {
    number: u64,
    text: String,
    /// How much of it has been read.
    offset: usize,
}

impl<L> Objects<L> {
    fn read_line(&mut self, Line { number, text }: Line) -> Vec<Item> {
        let mut found = ItemList::at(&self.name, number);
        match text.map(|text| (self.fields.read(&text, &mut found), text)) {
            Ok((Ok(()), _)) => {}
            Ok((Err(_), text)) if self.split(&text).is_some() => {
                self.joined = Some(JoinedLine { number, text, offset: 0 })
            }
            Ok((Err(cause), _)) | Err(cause) => found.skip(cause),
        }
        found.items
    }

    fn read_joined(&mut self, line: JoinedLine) -> Vec<Item> {
        let (mut found, unread) = (ItemList::at(&self.name, line.number), &line.text[line.offset..]);
        let (object, rest) = self.split(unread).unwrap_or((unread, ""));
        if let Err(cause) = self.fields.read(object, &mut found) {
            found.skip(cause);
        }
        let offset = line.text.len() - rest.len();
        self.joined = (offset < line.text.len()).then_some(JoinedLine { offset, ..line });
        found.items
    }

    fn split<'t>(&self, line: &'t str) -> Option<(&'t str, &'t str)> {
        cuts::split_line(cuts::trim_gap(line), |object| self.fields.has_text(object))
    }
}

impl<L: Iterator<Item = Line>> Iterator for Objects<L> {
    type Item = Vec<Item>;

    fn next(&mut self) -> Option<Vec<Item>> {
        if let Some(line) = self.joined.take() {
            return Some(self.read_joined(line));
        }
        match self.lines.next() {
            Some(line) => Some(self.read_line(line)),
            None => Some(vec![Item::Skipped(Error::in_file(&self.name, self.fields.take_final_fault()?))]),
        }
    }
}
