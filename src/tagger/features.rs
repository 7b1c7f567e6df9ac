//! What the English network is told of each token: a word and its gazetteer matches go in, and a number for each feature comes
//! out. Training reads the same values, so the two cannot drift apart.
//!
//! Models name the features that they read. A feature's meaning never changes; a new meaning is a new feature.

use super::block::{Block, Word};
use super::matches::{Match, Matches};
use crate::gazetteer::{Kind, NameKind, SIZE_STEPS_A_TENFOLD};
use crate::text::{Class, Gap};

pub const SUFFIXES: usize = 2048;
const SHAPES: usize = 4 * 5 + 6 + 4;
pub const SIZES: usize = 12;
pub const AT_HOME: usize = 1 + 4 * 4 * 2;

/// Each feature's name and its number of values. Those of the pieces depend on the vocabulary.
pub const FEATURES: [(&str, usize); 11] = [
    ("first_piece", 0),
    ("last_piece", 0),
    ("suffix", SUFFIXES),
    ("shape", SHAPES * 4 * 2),
    ("gaps", 6 * 6 * 2),
    ("repeats", 4 * 4 * 4),
    ("genre", 3 * 4),
    ("match_size", 1 + 4 * SIZES * 2),
    ("match_kind", 1 + 2 * Kind::COUNT * 8),
    ("word_match", 1 + SIZES * 8),
    ("at_home", AT_HOME),
];

/// A value for each of `FEATURES`.
pub type Features = [u16; FEATURES.len()];

/// Numbers a combination of values, each given with how many there can be.
pub fn combine<const N: usize>(parts: [(usize, usize); N]) -> usize {
    parts.iter().fold(0, |number, &(value, count)| number * count + value.min(count - 1))
}

fn shape(word: &Word) -> usize {
    let len = word.token.range().len();
    match word.token.class {
        Class::Latin => combine([(word.token.case as usize, 4), (len - 1, 5)]),
        Class::Number => 20 + (len - 1).min(5),
        Class::Symbol => 26,
        Class::Link => 27,
        Class::Handle => 28,
        Class::OtherScript | Class::Unspaced => 29,
    }
}

/// Half-tenfolds of population, from under 300 to over 30 million.
pub fn size(found: Match) -> usize {
    usize::from(found.size / (SIZE_STEPS_A_TENFOLD / 2.0) as u8).saturating_sub(4)
}

/// The name of a place in the home area that the token `at` is part of, if there is such an area and such a name.
#[inline(always)]
pub fn at_home(matches: &Matches, at: usize) -> usize {
    matches.local_covering.map_or(0, |found| {
        let position = usize::from(at == found.words().start) * 2 + usize::from(at + 1 == found.words().end);
        1 + combine([(position, 4), (size(found).div_ceil(2), 4), ((found.name_kind <= NameKind::Bare).into(), 2)])
    })
}

/// The features of the token `at`, in the order of `FEATURES`.
#[inline(always)]
pub fn describe(block: &Block, matches: &Matches, at: usize) -> Features {
    let word = &block.words[at];
    let token = &word.token;
    let gap_after = block.words.get(at + 1).map_or(Gap::Paragraph, |next| next.token.gap);
    let case_elsewhere = usize::from(word.lower_elsewhere) * 2 + usize::from(word.proper_elsewhere);
    let text_length = usize::from(block.words.len() > 8) + usize::from(block.words.len() > 80 || block.owned.start > 0);
    let of_match = |found: Option<Match>, value: &dyn Fn(Match) -> usize| found.map_or(0, |found| 1 + value(found));

    let first_piece = word.pieces.first.into();
    let last_piece = word.pieces.last.into();
    let suffix = usize::from(word.suffix_hash) % SUFFIXES;
    let shape = combine([(shape(word), SHAPES), (word.style as usize, 4), (word.starts_sentence.into(), 2)]);
    let gaps = combine([(token.gap as usize, 6), (gap_after as usize, 6), (token.in_hashtag.into(), 2)]);
    let repeats = combine([(case_elsewhere, 4), (usize::from(word.pieces.count) - 1, 4), (token.case as usize, 4)]);
    let genre = combine([(text_length, 3), (word.style as usize, 4)]);
    let match_size = of_match(matches.covering, &|found| {
        let (first, last) = (found.words().start, found.words().end - 1);
        let position = usize::from(at == first) * 2 + usize::from(at == last);
        let capitalised = [first, last].iter().all(|&end| block.words[end].token.is_capitalised());
        combine([(position, 4), (size(found), SIZES), (capitalised.into(), 2)])
    });
    let match_kind = of_match(matches.covering, &|found| {
        combine([((found.len > 1).into(), 2), (found.kind as usize, Kind::COUNT), (found.name_kind as usize, 8)])
    });
    let word_match = of_match(matches.alone, &|found| combine([(size(found), SIZES), (found.name_kind as usize, 8)]));

    [
        first_piece,
        last_piece,
        suffix,
        shape,
        gaps,
        repeats,
        genre,
        match_size,
        match_kind,
        word_match,
        at_home(matches, at),
    ]
    .map(|value| value as u16)
}
