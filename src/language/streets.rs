//! The words that say that a name is a street's or a road's.

use StreetWord::{Ordinary, Other};

/// What a street word says of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreetWord {
    /// A name that ends in it is not sought by its other words: Leeds Road is seldom in Leeds.
    Ordinary,
    /// It marks a road, but a name that ends in it may be in the place that it is named for, as Leeds Crown Court is.
    Other,
}

const ENGLISH: [(&str, StreetWord); 26] = [
    ("avenue", Ordinary),
    ("ave", Ordinary),
    ("boulevard", Ordinary),
    ("blvd", Ordinary),
    ("court", Other),
    ("ct", Other),
    ("drive", Ordinary),
    ("dr", Other),
    ("expressway", Other),
    ("freeway", Other),
    ("highway", Ordinary),
    ("hwy", Ordinary),
    ("interstate", Other),
    ("lane", Ordinary),
    ("ln", Other),
    ("motorway", Other),
    ("parkway", Ordinary),
    ("pkwy", Other),
    ("pl", Other),
    ("road", Ordinary),
    ("rd", Ordinary),
    ("route", Other),
    ("street", Ordinary),
    ("st", Ordinary),
    ("turnpike", Other),
    ("way", Ordinary),
];

impl StreetWord {
    /// `None` if `word`, in any case, is no street word.
    pub fn of(word: &str) -> Option<StreetWord> {
        ENGLISH.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|&(_, kind)| kind)
    }
}
