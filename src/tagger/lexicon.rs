//! Looks words up in the vocabulary and the first pack, and remembers the answers, as most words come again.

use super::vocabulary::{Pieces, Vocabulary};
use crate::gazetteer::{Cursor, Position};
use crate::text::{Key, Token, fold_token};

/// A word's folded letters, then zeros, its class and its length. Longer words are looked up each time.
type Letters = [u8; 16];

#[derive(Clone, Copy, Default)]
pub struct Known {
    pub pieces: Pieces,
    /// Where the word leads among the first pack's keys, if any begins with it.
    pub position: Option<Position>,
}

pub struct Lexicon<'e> {
    pub vocabulary: &'e Vocabulary,
    first_pack: Cursor<'e>,
    slots: Box<[(Letters, Known)]>,
}

impl<'e> Lexicon<'e> {
    pub fn new(vocabulary: &'e Vocabulary, first_pack: Cursor<'e>, slots: usize) -> Self {
        Lexicon { vocabulary, first_pack, slots: vec![([u8::MAX; 16], Known::default()); slots].into() }
    }

    /// `folded` is the token's letters, and `hash` theirs.
    pub fn look_up(&mut self, token: &Token, spelling: &str, folded: &[u8], hash: u32) -> Known {
        let mut letters = Letters::default();
        let Some(room) = letters[..14].get_mut(..folded.len()) else { return self.walk(token, spelling, folded) };
        room.copy_from_slice(folded);
        (letters[14], letters[15]) = (token.class as u8, folded.len() as u8);
        let slot = ((u64::from(hash.wrapping_mul(0x9e37_79b1)) * self.slots.len() as u64) >> 32) as usize;
        if self.slots[slot].0 != letters {
            self.slots[slot] = (letters, self.walk(token, spelling, folded));
        }
        self.slots[slot].1
    }

    fn walk(&self, token: &Token, spelling: &str, folded: &[u8]) -> Known {
        let mut key = Key::new();
        let cursor = fold_token(token, spelling, &mut key).and_then(|()| self.first_pack.walk(&key));
        Known { pieces: self.vocabulary.pieces(folded), position: cursor.map(|cursor| cursor.position()) }
    }
}
