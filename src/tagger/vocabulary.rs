//! Cuts words into the pieces that the model has vectors for: a folded word goes in, and its first, second and last
//! piece come out.

use crate::gazetteer::{Cursor, Keys};

/// Piece 0 stands for "no piece", and piece 1 for one that the vocabulary lacks.
const UNKNOWN: u16 = 1;
/// Marks a piece that continues a word, as in WordPiece.
const CONTINUES: &[u8] = b"#";

pub struct Vocabulary(pub Keys);

/// The pieces of a word that the network reads.
#[derive(Clone, Copy, Default)]
pub struct Pieces {
    pub first: u16,
    /// Zero for a word of one piece, as is `last`.
    pub second: u16,
    pub last: u16,
    pub count: u8,
}

impl Pieces {
    pub const UNKNOWN: Pieces = Pieces { first: UNKNOWN, second: 0, last: 0, count: u8::MAX };

    fn whole(piece: u16) -> Pieces {
        Pieces { first: piece, second: 0, last: 0, count: 1 }
    }

    /// Whether it is an ordinary word, or a name that English text often has.
    pub fn is_known_word(self) -> bool {
        self.count == 1
    }
}

impl Vocabulary {
    /// Takes the longest piece again and again, from a word that `fold_letters` gave.
    pub fn pieces(&self, word: &[u8]) -> Pieces {
        let root = self.0.root();
        // Most words are one piece, and this walk need not look for shorter ones.
        if let Some(piece) = self.0.get(word).filter(|_| !word.is_empty()) {
            return Pieces::whole(piece as u16);
        }
        let Some((first, mut rest)) = longest_piece(root, word) else { return Pieces::UNKNOWN };
        let mut pieces = Pieces::whole(first);
        while !rest.is_empty() {
            let next = root.walk(CONTINUES).and_then(|inside| longest_piece(inside, rest));
            (pieces.last, rest) = next.unwrap_or((UNKNOWN, &[]));
            pieces.count += 1;
            if pieces.count == 2 {
                pieces.second = pieces.last;
            }
        }
        pieces
    }
}

fn longest_piece<'w>(mut cursor: Cursor, word: &'w [u8]) -> Option<(u16, &'w [u8])> {
    let mut longest = None;
    for (at, &byte) in word.iter().enumerate() {
        let Some(next) = cursor.step(byte) else { break };
        cursor = next;
        longest = cursor.value().map(|piece| (piece as u16, &word[at + 1..])).or(longest);
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_piece_is_taken_each_time() {
        let map = fst::Map::from_iter([("#ing", 2), ("#s", 3), ("flood", 4), ("flooding", 5), ("rain", 6)]).unwrap();
        let vocabulary = Vocabulary(Keys::new(map.as_fst().to_vec().into()).unwrap());
        for (word, expected) in [
            ("flooding", (5, 0, 1)),
            ("floods", (4, 3, 2)),
            ("rainings", (6, 3, 3)),
            ("rainy", (6, UNKNOWN, 2)),
            ("ing", (UNKNOWN, 0, u8::MAX)),
        ] {
            let Pieces { first, last, count, .. } = vocabulary.pieces(word.as_bytes());
            assert_eq!((first, last, count), expected, "{word}");
        }
    }
}
