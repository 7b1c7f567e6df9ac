//! Folds names to keys: no case, accents, spaces or punctuation.

use unicode_normalization::char::decompose_compatible;

use super::{Class, Token, Tokens};

/// Names this folding in packs. A change to any key is a new folding, beside this one.
pub const FOLDING: u32 = 1;

/// A folded name. A name that does not fit has no key.
pub type Key = heapless::Vec<u8, 120, u8>;

/// The key of a name, or `None` if it is too long or has no letter or digit.
pub fn fold_name(name: &str) -> Option<Key> {
    let mut key = Key::new();
    for token in Tokens::new(name) {
        fold_token(&token, &name[token.range()], &mut key)?;
    }
    (!key.is_empty()).then_some(key)
}

/// Appends one token's part of a key, or gives `None` if it does not fit.
pub fn fold_token(token: &Token, spelling: &str, key: &mut Key) -> Option<()> {
    if token.class == Class::Symbol {
        return if spelling == "&" { key.extend_from_slice(b"and").ok() } else { Some(()) };
    }
    let start = key.len();
    fold_letters(spelling, key)?;
    if token.class == Class::Number {
        // Otherwise "Camp 1, 2 dead" would spell Camp 12.
        return key.push(b'.').ok();
    }
    let in_full: &[u8] = match &key[start..] {
        b"st" | b"ste" | b"sainte" => b"saint",
        b"mt" => b"mount",
        b"mts" => b"mountains",
        b"ft" => b"fort",
        _ => return Some(()),
    };
    key.truncate(start);
    key.extend_from_slice(in_full).ok()
}

/// Appends `word` in lower case and without accents, or gives `None` if it does not fit.
pub fn fold_letters(word: &str, key: &mut Key) -> Option<()> {
    if word.is_ascii() {
        let start = key.len();
        key.extend_from_slice(word.as_bytes()).ok()?;
        key[start..].make_ascii_lowercase();
        return Some(());
    }
    let mut fits = true;
    let mut push = |part: char| {
        for letter in part.to_lowercase() {
            fits &= key.extend_from_slice(plain(letter, &mut [0; 4]).as_bytes()).is_ok();
        }
    };
    word.chars().for_each(|c| decompose_compatible(c, &mut push));
    fits.then_some(())
}

/// Spells the letters that Unicode does not decompose as people type them.
fn plain(letter: char, buffer: &mut [u8; 4]) -> &str {
    match letter {
        // Accents, and the optional vowel points of Hebrew and Arabic. The marks of Indic scripts are letters.
        '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}' | '\u{640}' => "",
        '\u{ad}' | '\u{200c}' | '\u{200d}' => "",
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'þ' => "th",
        'ø' => "o",
        'ł' => "l",
        'đ' | 'ð' => "d",
        'ħ' => "h",
        'ı' => "i",
        'ə' | 'ǝ' => "a",
        'ς' => "σ",
        'ی' | 'ى' => "ي",
        'ک' => "ك",
        _ => letter.encode_utf8(buffer),
    }
}
