//! Weather products and NOTAMs, which run over several lines: a stream's lines go in, and each whole one comes out.
//!
//! Read a line at a time, their places would be drawn without the status and the end that other lines give.

use super::source::ItemList;
use super::{Item, radio, weather};
use crate::record::Record;

/// One that has no end is given at this size.
const MAX_HELD_BYTES: usize = 1 << 20;
/// Before a product's heading, a wire has a start mark and a serial number.
const MAX_LINES_BEFORE_HEADING: u64 = 6;
const END_OF_TEXT: char = '\x03';

#[derive(Default)]
pub struct Gatherer {
    held: String,
    first_line: u64,
    /// Present once the input has opened as a product does. All its lines then belong to products.
    products: Option<weather::Products>,
}

impl Gatherer {
    /// Adds to `items` what `line` ends. False if the line is no part of a bulletin.
    pub fn takes(&mut self, name: &str, number: u64, line: &str, items: &mut Vec<Item>) -> bool {
        let is_heading = weather::is_strict_heading(line);
        if is_heading && number <= MAX_LINES_BEFORE_HEADING {
            self.products.get_or_insert_default();
        }
        let (opens, closes) = match self.products {
            Some(_) => (is_heading, line.trim() == "$$" || line.contains(END_OF_TEXT)),
            None => {
                let opens = radio::opens_notam(line) && !line.contains("E)");
                let has_closing_bracket = self.held.starts_with('(') && line.trim_end().ends_with(')');
                (opens, line.trim().is_empty() || has_closing_bracket && self.held.contains("E)"))
            }
        };
        if opens || radio::opens_notam(line) {
            self.finish(name, items);
        }
        if self.held.is_empty() {
            if line.trim().is_empty() || !opens && self.products.is_none() {
                return false;
            }
            self.first_line = number;
        }
        self.held.extend([line, "\n"]);
        if closes || self.held.len() > MAX_HELD_BYTES {
            self.finish(name, items);
        }
        true
    }

    pub fn finish(&mut self, name: &str, items: &mut Vec<Item>) {
        let (text, mut found) = (std::mem::take(&mut self.held), ItemList::at(name, self.first_line));
        match &mut self.products {
            _ if !text.contains(char::is_alphabetic) => {}
            Some(products) => products.add(name, &text, &mut found),
            None => add_notam(text, &mut found),
        }
        items.append(&mut found.items);
    }
}

fn add_notam(text: String, found: &mut ItemList) {
    let mut record = Record { text, ..found.new_record(None) };
    radio::notam(&mut record, found);
    found.add(record);
}

pub fn has_several_notams(text: &str) -> bool {
    text.contains("NOTAM") && text.lines().filter(|line| radio::opens_notam(line)).nth(1).is_some()
}

/// A record for each NOTAM, and one for any words before the first.
pub fn add_notams(text: &str, found: &mut ItemList) {
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(first) = lines.next() {
        let rest = std::iter::from_fn(|| lines.next_if(|line| !radio::opens_notam(line)));
        let notam: String = std::iter::once(first).chain(rest).collect();
        let length = notam.lines().count() as u64;
        if !notam.trim().is_empty() {
            add_notam(notam, found);
        }
        found.advance(length);
    }
}
