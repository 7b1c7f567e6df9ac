//! Ways of saying where that no gazetteer holds: written coordinates, and the distance and bearing of an offset.
//!
//! Each parser reads a bounded stretch around a number, so a text is read in linear time.

mod cursor;
mod degrees;
mod distance;
mod grids;
mod offset;

use std::ops::Range;

use cursor::Cursor;
pub use offset::{Joint, Offset};

use crate::Point;

#[derive(Clone, Copy, Debug)]
pub struct Coordinate {
    pub point: Point,
    /// From the point to the corner of the cell that its last digits leave open.
    pub radius_km: f64,
    /// Whether only its looks say that it is a position, as for two bare decimals.
    pub is_unmarked: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    Coordinate(Coordinate),
    /// The words before an anchor: "12 km NNE of".
    Offset(Offset),
}

#[derive(Clone, Debug)]
pub struct Phrase {
    pub span: Range<usize>,
    pub meaning: Meaning,
}

/// A place in the run of a text's phrases, which never overlap. Every call takes the same text.
#[derive(Clone, Default)]
pub struct Phrases {
    next: Option<Phrase>,
}

impl Phrases {
    /// Reads up to the first phrase, so that clones need not read a text without any again.
    pub fn new(text: &str) -> Phrases {
        Phrases { next: find(text, 0) }
    }

    pub fn peek(&self) -> Option<&Phrase> {
        self.next.as_ref()
    }

    pub fn next_if(&mut self, text: &str, wanted: impl FnOnce(&Phrase) -> bool) -> Option<Phrase> {
        let phrase = self.next.take_if(|phrase| wanted(phrase))?;
        self.next = find(text, phrase.span.end);
        Some(phrase)
    }
}

/// The first phrase that starts at or after `from`.
fn find(text: &str, from: usize) -> Option<Phrase> {
    // A distance in words has no digit to stop at, so its unit serves.
    const MILE: u32 = u32::from_be_bytes(*b"mile");
    const KILO: u32 = u32::from_be_bytes(*b"kilo");
    const KM: u32 = u32::from_be_bytes(*b"\0 km");
    let bytes = text.as_bytes();
    let (mut at, mut last_four) = (from, 0u32);
    while let Some(&byte) = bytes.get(at) {
        last_four = last_four << 8 | u32::from(byte | 0x20);
        let found = if byte.is_ascii_digit() {
            let number = Cursor::new(text, from, at);
            at += number.digits().len() - 1;
            degrees::read(number).or_else(|| grids::read(number)).or_else(|| offset::read(number))
        } else if last_four == MILE || last_four == KILO {
            offset::read_spelled(Cursor::new(text, from, at - 3))
        } else if last_four & 0xff_ffff == KM {
            offset::read_spelled(Cursor::new(text, from, at - 1))
        } else {
            None
        };
        if found.is_some() {
            return found;
        }
        at += 1;
    }
    None
}
