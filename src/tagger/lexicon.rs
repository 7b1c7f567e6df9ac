//! Looks words up in the vocabulary and the first pack, and remembers the answers, as most words come again.

use super::matches::Lead;
use super::vocabulary::{Pieces, Vocabulary};
use crate::gazetteer::Gazetteer;
use crate::text::{Class, Key, Token, fold_letters, hash};

/// A word's bytes with ASCII in lower case, then zeros, and one more than its length. Longer words are not remembered.
type Letters = [u8; 16];

/// What follows from a token's spelling alone.
#[derive(Clone, Copy, Default)]
pub struct Known {
    pub pieces: Pieces,
    pub hash: u32,
    pub suffix_hash: u32,
    pub lead: Lead,
}

pub struct Lexicon<'e> {
    pub vocabulary: &'e Vocabulary,
    gazetteer: &'e Gazetteer,
    /// In each pair, the one that was last asked for is first.
    pairs: Box<[[(Letters, Known); 2]]>,
}

impl<'e> Lexicon<'e> {
    pub fn new(vocabulary: &'e Vocabulary, gazetteer: &'e Gazetteer, words: usize) -> Self {
        Lexicon { vocabulary, gazetteer, pairs: vec![Default::default(); words.div_ceil(2)].into() }
    }

    #[inline]
    pub fn look_up(&mut self, token: &Token, text: &str) -> Known {
        let Some(letters) = letters(token, text) else { return self.walk(token, text) };
        let bits = u128::from_le_bytes(letters);
        let mixed = (bits as u64 ^ ((bits >> 64) as u64).rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let at = ((mixed * self.pairs.len() as u64) >> 32) as usize;
        if self.pairs[at][0].0 != letters {
            if self.pairs[at][1].0 != letters {
                self.pairs[at][1] = (letters, self.walk(token, text));
            }
            self.pairs[at].swap(0, 1);
        }
        self.pairs[at][0].1
    }

    #[inline(never)]
    fn walk(&self, token: &Token, text: &str) -> Known {
        let spelling = match &text[token.range()] {
            _ if is_nameless(token) => "",
            "’" | "‘" => "'",
            "“" | "”" => "\"",
            "–" | "—" => "-",
            spelling => spelling,
        };
        let mut folded = Key::new();
        let fits = fold_letters(spelling, &mut folded).is_some();
        Known {
            pieces: if fits { self.vocabulary.pieces(&folded) } else { Pieces::UNKNOWN },
            hash: hash(&folded),
            suffix_hash: hash(&folded[folded.len().saturating_sub(3)..]),
            lead: Lead::of(token, spelling, self.gazetteer),
        }
    }
}

/// All links and user names read the same.
fn is_nameless(token: &Token) -> bool {
    matches!(token.class, Class::Link | Class::Handle)
}

#[inline]
fn letters(token: &Token, text: &str) -> Option<Letters> {
    let len = if is_nameless(token) { 0 } else { token.range().len() };
    if len >= size_of::<Letters>() {
        return None;
    }
    let rest = &text.as_bytes()[token.start..];
    // One load and a mask are quicker than a copy of unknown length.
    let mut window = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = Letters::default();
        padded[..len].copy_from_slice(&rest[..len]);
        padded
    });
    for (at, byte) in (0u8..).zip(&mut window) {
        *byte = if at < len as u8 { byte.to_ascii_lowercase() } else { 0 };
    }
    Some((u128::from_le_bytes(window) | (len as u128 + 1) << 120).to_le_bytes())
}
