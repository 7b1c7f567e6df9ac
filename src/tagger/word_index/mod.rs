//! What the world pack's keys say of the English vocabulary's words, worked out beforehand: a word's piece goes in, and
//! its [`KeyPrefix`] comes out. It changes no result.
//!
//! The keys of everyday words lie all over the pack, so without it nearly each new word would read a page from the card.
//!
//! The file has the checksums of the pack and the model that it serves, the number of pieces, an entry for each piece, and a
//! Bloom filter of the pairs of words with which a name of several words can start. Numbers are little-endian `u32`.

#[cfg(feature = "internals")]
pub mod writer;

use super::block::Word;
use super::key_prefix::{KeyPrefix, Likeliest};
use super::vocabulary::Pieces;
use crate::gazetteer::{Kind, NameKind};
use crate::text::{Class, Gap};

/// The followers (4), and the likeliest place's size, kind and kind of name. The last has
/// `SEVERAL_WORDS` added. Where there is no place, the kind is 255.
type Entry = [u8; 7];
const SEVERAL_WORDS: u8 = 8;

#[derive(Clone, Copy)]
pub struct WordIndex {
    entries: &'static [Entry],
    pairs: &'static [[u8; 4]],
}

/// The cell of a filter of `len` cells, and its bits, that stand for two pieces.
fn bits_of_pair(first: u16, second: u16, len: usize) -> (usize, u32) {
    let mixed = (u32::from(first) << 16 | u32::from(second)).wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
    let cell = (u64::from(mixed) * len as u64) >> 32;
    (cell as usize, 1 << (mixed % 32) | 1 << ((mixed >> 5) % 32) | 1 << ((mixed >> 10) % 32))
}

impl WordIndex {
    /// `None` if it was made for another pack or model than those with these checksums.
    pub fn open(file: &'static [u8], checksums: [u32; 2]) -> Option<WordIndex> {
        let (header, rest) = file.split_first_chunk::<12>()?;
        let [of_pack, of_model, pieces] = [0, 1, 2].map(|at| u32::from_le_bytes(header.as_chunks().0[at]));
        let (entries, pairs) = rest.split_at_checked(pieces as usize * size_of::<Entry>())?;
        let index = WordIndex { entries: entries.as_chunks().0, pairs: pairs.as_chunks().0 };
        ([of_pack, of_model] == checksums).then_some(index)
    }

    /// Gives a Latin word what the first layer says of it. False if the word is not in the index.
    pub fn fill(&self, prefix: &mut KeyPrefix, pieces: Pieces) -> bool {
        let entry = self.entries.get(usize::from(pieces.first)).filter(|_| pieces.is_known_word());
        let Some(&[followers @ .., size, kind, name]) = entry else { return false };
        prefix.followers[0] = u32::from_le_bytes(followers);
        prefix.alone = Kind::ALL.get(usize::from(kind)).map(|&kind| Likeliest {
            size,
            kind,
            name_kind: NameKind::ALL[usize::from(name % SEVERAL_WORDS)],
            several_words: name >= SEVERAL_WORDS,
            is_area_code: false,
        });
        true
    }

    /// True only if no name of the world pack starts with these two words.
    #[inline]
    pub fn rules_out(&self, first: &Word, second: &Word) -> bool {
        let is_indexed = |word: &Word| word.token.class == Class::Latin && word.pieces.is_known_word();
        // Words that touch may spell a name of one word.
        second.token.gap >= Gap::Space && is_indexed(first) && is_indexed(second) && {
            let (cell, bits) = bits_of_pair(first.pieces.first, second.pieces.first, self.pairs.len());
            self.pairs.get(cell).is_some_and(|&cell| u32::from_le_bytes(cell) & bits != bits)
        }
    }
}
