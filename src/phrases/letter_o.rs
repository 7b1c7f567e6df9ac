//! Tells whether a longitude's "O" is west, as in Spanish, or east, as in German, by the words around the position.

use super::cursor::Cursor;
use crate::language::hemispheres::{O_IS_EAST, O_IS_WEST, Vocabulary};
use crate::language::is_any;

/// On each side: about two sentences.
const REACH_BYTES: usize = 200;
/// One side needs more than this many words for each of the other's, which may be parts of names such as "La Paz".
const MAJORITY: usize = 2;

/// 1 for east and -1 for west, for the position from `start` to `end`. `None` if the words do not say.
pub fn sign(start: Cursor, end: Cursor) -> Option<f64> {
    let (before, after) = (start.context_before(REACH_BYTES), end.rest());
    let after = &after[..after.len().min(REACH_BYTES)];
    // The reach may end inside a word.
    let cut_before = if before.len() == REACH_BYTES { word_len(before.iter()) } else { 0 };
    let cut_after = if after.len() == REACH_BYTES { word_len(after.iter().rev()) } else { 0 };
    let context = [&before[cut_before..], &after[..after.len() - cut_after]];

    let (preposition, _) = start.word_before(b" :(");
    let votes = |vocabulary: Vocabulary| {
        let common = context.into_iter().flat_map(words).filter(|word| is_any(word, vocabulary.anywhere)).count();
        common + usize::from(!preposition.is_empty() && is_any(preposition, vocabulary.prepositions))
    };
    match (votes(O_IS_EAST), votes(O_IS_WEST)) {
        (east, west) if east > MAJORITY * west => Some(1.0),
        (east, west) if west > MAJORITY * east => Some(-1.0),
        _ => None,
    }
}

fn word_len<'t>(bytes: impl Iterator<Item = &'t u8>) -> usize {
    bytes.take_while(|byte| !byte.is_ascii_whitespace()).count()
}

fn words(bytes: &[u8]) -> impl Iterator<Item = &str> {
    let pieces = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().split(|sign: char| !sign.is_alphabetic()));
    pieces.filter(|word| !word.is_empty())
}
