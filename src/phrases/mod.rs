//! Ways of saying where that no gazetteer holds. A text goes in, and its written coordinates and the distances and
//! bearings of its offsets come out, in order.
//!
//! Each parser reads a bounded stretch around a number, so a text is read in linear time.

pub mod angle;
mod cursor;
mod degrees;
pub mod digits;
mod distance;
mod grids;
mod letter_o;
mod links;
mod offset;
mod plus_codes;
mod romance;
mod utm;

use std::ops::Range;

use cursor::Cursor;
pub use offset::{Connector, Offset};
pub use plus_codes::ShortCode;

use crate::geo::Point;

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
    /// A plus code that has a point only beside a town or in a home area.
    ShortCode(ShortCode),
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
    let mut at = from;
    loop {
        let here = Cursor::new(text, from, at + next_stop(text.as_bytes().get(at..)?)?);
        let digits_len = digits::run_len(here.rest());
        let found = match here.rest() {
            // The stricter forms come first, as their parts can pass for degrees.
            [b'0'..=b'9', ..] => plus_codes::read(here)
                .or_else(|| links::read(here))
                .or_else(|| utm::read(here))
                .or_else(|| degrees::read(here))
                .or_else(|| grids::read(here))
                .or_else(|| offset::read(here)),
            [b'+', ..] => plus_codes::read(here),
            _ if digits_len > 0 => degrees::read(here),
            [0x80..=0xff, ..] => None,
            _ => offset::read_spelled(here),
        };
        if found.is_some() {
            return found;
        }
        at = here.at + digits_len.max(1);
    }
}

/// The next byte that may start a digit. A plus code or a distance in words may have none, so "+", "mil", "kil" and "km"
/// count too.
fn next_stop(bytes: &[u8]) -> Option<usize> {
    const LANES: usize = 16;
    // Without branches, so that the compiler tests all the lanes at once.
    let is_stop = |first: u8, second: u8, third: u8| {
        let [a, b, c] = [first | 0x20, second | 0x20, third | 0x20];
        digits::may_start(first)
            | (first == b'+')
            | ((a == b'm') | (a == b'k')) & (b == b'i') & (c == b'l')
            | (a == b'k') & (b == b'm')
    };
    let mut start = 0;
    while let Some(window) = bytes[start..].first_chunk::<{ LANES + 2 }>()
        && !(0..LANES).fold(false, |any, at| any | is_stop(window[at], window[at + 1], window[at + 2]))
    {
        start += LANES;
    }
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
    (start..bytes.len()).find(|&at| is_stop(byte(at), byte(at + 1), byte(at + 2)))
}
