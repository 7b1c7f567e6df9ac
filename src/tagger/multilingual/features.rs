//! What the multilingual network is told of each token: a block and its matches go in, and a number for each feature
//! comes out. As for English, a feature's meaning never changes.

use std::ops::Range;

use crate::gazetteer::Kind;
use crate::tagger::block::{Block, Word};
use crate::tagger::features::{AT_HOME, SIZES, at_home, combine, size};
use crate::tagger::matches::{Match, Matches};
use crate::tagger::vocabulary::{Pieces, Vocabulary};
use crate::text::{Class, Gap, Key, Script, fold_letters, hash};

const HASHES: usize = 6144;
/// The scripts, and then numbers, signs, links and user names.
const CLASSES: usize = Script::COUNT + 4;
const PREFIX_LETTERS: usize = 4;
const SUFFIX_LETTERS: usize = 3;
/// The most tokens in a word of a script without spaces.
const MOST_JOINED: usize = 8;

/// Each feature's name and its number of values. Those of the pieces depend on the vocabulary.
pub const FEATURES: [(&str, usize); 14] = [
    ("first_piece", 0),
    ("inner_piece", 0),
    ("last_piece", 0),
    ("prefix", HASHES),
    ("suffix", HASHES),
    ("shape", CLASSES * 4 * 6),
    ("case", 4 * 4 * 2 * 4),
    ("gaps", 6 * 6 * 2),
    ("word_form", CLASSES * 4 * 4),
    ("match_size", 1 + 4 * SIZES * 2 * 2),
    ("match_kind", 1 + 2 * Kind::COUNT * 8),
    ("match_length", 1 + CLASSES * 6 * 4 * 3),
    ("word_match", 1 + SIZES * 8),
    ("at_home", AT_HOME),
];

/// A value for each of `FEATURES`.
pub type Features = [u16; FEATURES.len()];

/// What a token's letters say.
struct Spelling {
    pieces: [u16; 3],
    prefix: u32,
    suffix: u32,
    /// Its place in its word and that word's tokens or, where words are spaced, the number of its pieces.
    word_form: (usize, usize),
}

/// Fills `features` for each token of `block`.
pub fn describe(text: &str, block: &Block, matches: &[Matches], vocabulary: &Vocabulary, features: &mut [Features]) {
    let mut joined = (0..0, 0);
    for (at, word) in block.words.iter().enumerate() {
        let spelling = if word.token.class == Class::Unspaced {
            if at >= joined.0.end {
                joined = longest_word(text, &block.words, at, vocabulary);
            }
            unspaced(text, &block.words, at, &joined, vocabulary)
        } else {
            spaced(text, word, vocabulary)
        };
        features[at] = of_token(text, block, at, &matches[at], spelling);
    }
}

fn folded(text: &str, word: &Word) -> Key {
    let mut key = Key::new();
    let has_letters = !matches!(word.token.class, Class::Link | Class::Handle);
    if has_letters && fold_letters(&text[word.token.range()], &mut key).is_none() {
        key.clear();
    }
    key
}

fn spaced(text: &str, word: &Word, vocabulary: &Vocabulary) -> Spelling {
    let key = folded(text, word);
    let Pieces { first, second, last, count } = vocabulary.pieces(&key);
    let mut borders = str::from_utf8(&key).unwrap_or_default().char_indices().map(|(at, _)| at);
    Spelling {
        pieces: [first, if count > 2 { second } else { 0 }, last],
        prefix: hash(&key[..borders.clone().nth(PREFIX_LETTERS).unwrap_or(key.len())]),
        suffix: hash(&key[borders.nth_back(SUFFIX_LETTERS - 1).unwrap_or(0)..]),
        word_form: (0, usize::from(count) - 1),
    }
}

/// The tokens of the longest word in the vocabulary that starts at `start`, and its piece, if it has several.
fn longest_word(text: &str, words: &[Word], start: usize, vocabulary: &Vocabulary) -> (Range<usize>, u16) {
    let (mut cursor, mut longest) = (vocabulary.0.root(), (start..start + 1, 0));
    for (at, word) in words.iter().enumerate().skip(start).take(MOST_JOINED) {
        let is_joined = at == start || word.token.class == Class::Unspaced && word.token.gap == Gap::Joined;
        let Some(further) = cursor.walk(&folded(text, word)).filter(|_| is_joined) else { break };
        cursor = further;
        if let Some(piece) = cursor.value().filter(|_| at > start) {
            longest = (start..at + 1, piece as u16);
        }
    }
    longest
}

/// Its pairs with its neighbours stand in for a prefix and a suffix.
fn unspaced(
    text: &str,
    words: &[Word],
    at: usize,
    (joined, piece): &(Range<usize>, u16),
    vocabulary: &Vocabulary,
) -> Spelling {
    let own = vocabulary.pieces(&folded(text, &words[at]));
    let pair = |other: usize| words[at].hash.rotate_left(5) ^ words.get(other).map_or(0, |word| word.hash);
    Spelling {
        pieces: [own.first, *piece, own.last],
        prefix: pair(at + 1),
        suffix: pair(at.wrapping_sub(1)),
        word_form: (position(joined, at), joined.len() - 1),
    }
}

fn position(words: &Range<usize>, at: usize) -> usize {
    usize::from(at == words.start) * 2 + usize::from(at + 1 == words.end)
}

fn class(text: &str, word: &Word) -> usize {
    match word.token.class {
        Class::Latin | Class::OtherScript | Class::Unspaced => Script::of(&text[word.token.range()]) as usize,
        Class::Number => Script::COUNT,
        Class::Symbol => Script::COUNT + 1,
        Class::Link => Script::COUNT + 2,
        Class::Handle => Script::COUNT + 3,
    }
}

/// From 0 for one character to 5 for more than eight.
fn length(spelling: &str) -> usize {
    [0, 0, 1, 2, 3, 4, 4, 4, 4, 5][spelling.chars().take(9).count()]
}

fn of_token(text: &str, block: &Block, at: usize, matches: &Matches, spelling: Spelling) -> Features {
    let word = &block.words[at];
    let (token, class) = (&word.token, class(text, word));
    let gap_after = block.words.get(at + 1).map_or(Gap::Paragraph, |next| next.token.gap);
    let case_elsewhere = usize::from(word.lower_elsewhere) * 2 + usize::from(word.proper_elsewhere);
    let inflected = matches.inflected.filter(|found| matches.covering.is_none_or(|exact| found.is_better(exact)));
    let of_match = |value: &dyn Fn(Match) -> usize| inflected.or(matches.covering).map_or(0, |found| 1 + value(found));

    let [first_piece, inner_piece, last_piece] = spelling.pieces.map(usize::from);
    let shape = combine([(class, CLASSES), (token.case as usize, 4), (length(&text[token.range()]), 6)]);
    let starts_sentence = word.starts_sentence.into();
    let case = combine([(token.case as usize, 4), (word.style as usize, 4), (starts_sentence, 2), (case_elsewhere, 4)]);
    let gaps = combine([(token.gap as usize, 6), (gap_after as usize, 6), (token.in_hashtag.into(), 2)]);
    let word_form = combine([(class, CLASSES), (spelling.word_form.0, 4), (spelling.word_form.1, 4)]);
    let match_size = of_match(&|found| {
        let is_capitalised = block.words[found.words().start].token.is_capitalised();
        let (position, is_inflected) = (position(&found.words(), at), inflected.is_some());
        combine([(position, 4), (size(found), SIZES), (is_capitalised.into(), 2), (is_inflected.into(), 2)])
    });
    let match_kind = of_match(&|found| {
        combine([((found.len > 1).into(), 2), (found.kind as usize, Kind::COUNT), (found.name_kind as usize, 8)])
    });
    let match_length = of_match(&|found| {
        let length = length(&text[block.bytes(found.words())]);
        combine([(class, CLASSES), (length, 6), (position(&found.words(), at), 4), (size(found) / 3, 3)])
    });
    let word_match =
        matches.alone.map_or(0, |found| 1 + combine([(size(found), SIZES), (found.name_kind as usize, 8)]));
    let (prefix, suffix) = (spelling.prefix as usize % HASHES, spelling.suffix as usize % HASHES);

    [
        first_piece,
        inner_piece,
        last_piece,
        prefix,
        suffix,
        shape,
        case,
        gaps,
        word_form,
        match_size,
        match_kind,
        match_length,
        word_match,
        at_home(matches, at),
    ]
    .map(|value| value as u16)
}
