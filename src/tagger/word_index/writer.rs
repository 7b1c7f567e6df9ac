//! The world pack and the English vocabulary go in, and the file of their word index comes out.

use super::{Entry, SEVERAL_WORDS, bits_of_pair};
use crate::gazetteer::{Cursor, Gazetteer};
use crate::tagger::Weights;
use crate::tagger::key_prefix::{KeyPrefix, Likeliest, key_of};
use crate::tagger::vocabulary::Pieces;
use crate::text::{Case, Class, Gap, Key, Token};

/// About one pair in fifteen then passes the filter in vain.
const PAIRS_A_CELL: usize = 5;
const NO_WORD: Entry = [0, 0, 0, 0, 0, u8::MAX, 0];
/// Folding asks only for its class.
const LATIN_WORD: Token =
    Token { start: 0, end: 0, class: Class::Latin, case: Case::Lower, gap: Gap::Space, in_hashtag: false };

/// Each key below `cursor`, after `start`, with its value.
fn list(cursor: Cursor, start: &[u8], keys: &mut Vec<(String, u16)>) {
    keys.extend(cursor.value().map(|piece| (String::from_utf8_lossy(start).into(), piece as u16)));
    cursor.branches().for_each(|(byte, next)| list(next, &[start, &[byte]].concat(), keys));
}

fn entry(gazetteer: &Gazetteer, word: &str) -> Entry {
    let mut prefix = KeyPrefix::default();
    if let Some(cursor) = gazetteer.layers[0].keys.root().walk(&key_of(&LATIN_WORD, word).0) {
        prefix.add_layer(gazetteer, 0, cursor, Pieces::default());
    }
    let [size, kind, name] = prefix.alone.map_or([0, u8::MAX, 0], |place| {
        [place.size, place.kind as u8, place.name_kind as u8 + SEVERAL_WORDS * u8::from(place.several_words)]
    });
    let [a, b, c, d] = prefix.followers[0].to_le_bytes();
    [a, b, c, d, size, kind, name]
}

fn leads_to_several_words(gazetteer: &Gazetteer, cursor: Cursor) -> bool {
    Likeliest::at(&cursor, gazetteer, 0).is_some_and(|place| place.several_words)
        || cursor.branches().any(|(_, next)| leads_to_several_words(gazetteer, next))
}

fn filter(gazetteer: &Gazetteer, words: &[(String, u16)]) -> Vec<u32> {
    let keys: Vec<(Key, u16)> = words.iter().map(|(word, piece)| (key_of(&LATIN_WORD, word).0, *piece)).collect();
    let mut pairs = Vec::new();
    for (key, first) in &keys {
        let Some(cursor) = gazetteer.layers[0].keys.root().walk(key) else { continue };
        let goes_on = |key: &Key| cursor.walk(key).is_some_and(|cursor| leads_to_several_words(gazetteer, cursor));
        pairs.extend(keys.iter().filter(|(key, _)| goes_on(key)).map(|(_, second)| (*first, *second)));
    }
    let mut cells = vec![0; pairs.len() / PAIRS_A_CELL + 1];
    for (first, second) in pairs {
        let (cell, bits) = bits_of_pair(first, second, cells.len());
        cells[cell] |= bits;
    }
    cells
}

/// `checksums` are those of the gazetteer's first layer and of the model.
pub fn write(gazetteer: &Gazetteer, weights: &Weights, [of_pack, of_model]: [u32; 2]) -> Vec<u8> {
    let mut words = Vec::new();
    list(weights.english.vocabulary.0.root(), &[], &mut words);
    // The others continue a word, or are figures or signs.
    words.retain(|(word, _)| word.starts_with(char::is_alphabetic));
    let mut entries = vec![NO_WORD; words.iter().map(|&(_, piece)| usize::from(piece) + 1).max().unwrap_or(0)];
    for (word, piece) in &words {
        entries[usize::from(*piece)] = entry(gazetteer, word);
    }
    let header = [of_pack, of_model, entries.len() as u32].into_iter().flat_map(u32::to_le_bytes);
    let pairs = filter(gazetteer, &words).into_iter().flat_map(u32::to_le_bytes);
    header.chain(entries.into_flattened()).chain(pairs).collect()
}
