//! Text goes in, and tokens or keys come out. The two are apart: tokenising may change, and a key folding never does.

mod folding1;
mod likeness;
mod script;
mod tokens;

use folding1::Piece;
pub use folding1::{FOLDING, Key, fold_letters, fold_name};
pub use likeness::{edits_within, sound};
pub use script::Script;
pub use tokens::{Case, Class, Gap, Token, Tokens};

/// Appends a token's part of a key, or gives `None` if it does not fit. This is how a text is walked through a pack's keys.
///
/// A name is found only if its tokens, folded one by one, spell what `fold_name` gives.
#[inline]
pub fn fold_token(token: &Token, spelling: &str, key: &mut Key) -> Option<()> {
    let piece = match token.class {
        Class::Symbol => Piece::Sign,
        Class::Number => Piece::Number,
        Class::Latin | Class::OtherScript | Class::Link | Class::Handle => Piece::Letters,
        Class::Unspaced => {
            // Folding 1 takes Thai tone marks for signs, and drops them.
            let mut runs = spelling.split(|c: char| !c.is_alphabetic());
            return runs.try_for_each(|letters| fold_letters(letters, key));
        }
    };
    folding1::fold_piece(piece, spelling, key)
}

/// FNV-1a. Packs and models store its values, so it can never change.
pub fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_fnv_1a() {
        assert_eq!([&b""[..], b"a", b"foobar"].map(hash), [0x811c_9dc5, 0xe40c_292c, 0xbf9c_f968]);
    }

    #[test]
    fn the_tokens_of_a_name_spell_its_key() {
        for name in [
            "St. John's",
            "MtIsa",
            "Camp 1 & 2",
            "São Tomé",
            "Ростов-на-Дону",
            "東京都",
            "เชียงใหม่",
            "काठमाडौं",
            "น้ำโสม",
            "ニューヨーク・シティ",
        ] {
            let mut key = Key::new();
            Tokens::new(name).for_each(|token| fold_token(&token, &name[token.range()], &mut key).unwrap());
            assert_eq!(Some(key), fold_name(name), "{name}");
        }
    }
}
