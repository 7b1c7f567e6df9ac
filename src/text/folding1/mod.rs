//! Key folding 1: a name goes in, and its key comes out, with no case, accents, spaces or punctuation.
//!
//! **This file is frozen.** Released packs store its keys, so it must give the same ones for ever, faults and all. That
//! is why it cuts a name into pieces by itself, and shares nothing with the tokeniser, which is free to change. A mended
//! folding is a new file with a new number.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Names this folding in packs.
pub const FOLDING: u32 = 1;

/// A folded name. A name that does not fit has no key.
pub type Key = heapless::Vec<u8, 120, u8>;

/// The ways in which a piece of a name is folded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    /// A word, or a whole link or `@user` name with its punctuation.
    Letters,
    Number,
    Sign,
}

/// The key of a name, or `None` if it is too long or has no letter or digit.
pub fn fold_name(name: &str) -> Option<Key> {
    let mut key = Key::new();
    let mut follows_space = true;
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}') {
            follows_space |= first.is_whitespace();
            rest = &rest[first.len_utf8()..];
            continue;
        }
        let (piece, len) = first_piece(rest, first, follows_space);
        fold_piece(piece, &rest[..len], &mut key)?;
        follows_space = false;
        rest = &rest[len..];
    }
    (!key.is_empty()).then_some(key)
}

/// Appends one piece's part of a key, or gives `None` if it does not fit.
pub fn fold_piece(piece: Piece, spelling: &str, key: &mut Key) -> Option<()> {
    if piece == Piece::Sign {
        return if spelling == "&" { key.extend_from_slice(b"and").ok() } else { Some(()) };
    }
    let start = key.len();
    fold_letters(spelling, key)?;
    if piece == Piece::Number {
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

/// A piece holds characters of one of these.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Latin,
    /// Chinese, Thai and others without spaces, of which each character is a piece.
    Unspaced,
    Other,
    Digit,
    Sign,
}

#[inline]
fn script(c: char) -> Script {
    if c.is_ascii_alphabetic() {
        return Script::Latin;
    }
    match u32::from(c) {
        0x30..=0x39 => Script::Digit,
        0..=0xbf | 0x2b0..=0x2ff => Script::Sign,
        _ if !c.is_alphabetic() => {
            if c.is_numeric() {
                Script::Digit
            } else {
                Script::Sign
            }
        }
        0xc0..=0x2af | 0x1e00..=0x1eff | 0xfb00..=0xfb06 | 0xff21..=0xff5a => Script::Latin,
        0xe00..=0x109f | 0x1780..=0x17ff | 0x3000..=0x9fff | 0x20000.. => Script::Unspaced,
        _ => Script::Other,
    }
}

/// The kind and the length of the piece that starts `text` with the character `first`.
fn first_piece(text: &str, first: char, follows_space: bool) -> (Piece, usize) {
    match script(first) {
        Script::Latin | Script::Digit if is_link(text, follows_space) => (Piece::Letters, link_len(text)),
        script @ (Script::Latin | Script::Other) => (Piece::Letters, word_len(text, script)),
        Script::Unspaced => (Piece::Letters, first.len_utf8()),
        Script::Digit => (Piece::Number, prefix(text, char::is_numeric).len()),
        Script::Sign => match text.strip_prefix('@').map(user_name) {
            None | Some("") => (Piece::Sign, first.len_utf8()),
            Some(user) => (Piece::Letters, 1 + user.len()),
        },
    }
}

fn prefix(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(belongs).len()]
}

fn user_name(text: &str) -> &str {
    let name = prefix(text, |c| c.is_ascii_alphanumeric() || c == '_' || c == '.');
    if name.starts_with('.') { "" } else { name.trim_end_matches('.') }
}

/// A word ends with its script, or where a capital starts another: "StLouis" holds a "St".
fn word_len(text: &str, of_word: Script) -> usize {
    let mut capitals = 0;
    let mut has_small_letter = false;
    for (at, c) in text.char_indices() {
        let is_mark = !c.is_ascii() && (is_combining_mark(c) || matches!(c, '\u{ad}' | '\u{200c}' | '\u{200d}'));
        if !is_mark && script(c) != of_word {
            return at;
        }
        if c.is_uppercase() {
            let follows_word =
                has_small_letter && !["Mc", "Mac", "De", "Di", "Du", "La", "Le", "Kwa"].contains(&&text[..at]);
            let starts_word = || text[at..].chars().skip(1).take(2).filter(|next| next.is_lowercase()).count() == 2;
            if follows_word || !has_small_letter && capitals > 1 && starts_word() {
                return at;
            }
            capitals += 1;
        }
        has_small_letter |= c.is_lowercase();
    }
    text.len()
}

/// Splits off what could be a scheme, a host or a mailbox: 64 bytes at most.
fn split_head(text: &str) -> (&str, &str) {
    let in_head = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'+');
    text.split_at(text.bytes().take(64).take_while(in_head).count())
}

/// Whether `text` starts with a URL or an e-mail address.
fn is_link(text: &str, follows_space: bool) -> bool {
    let label_len = text.bytes().take(64).take_while(u8::is_ascii_alphanumeric).count();
    if !text[label_len..].starts_with([':', '.', '@', '_', '-', '+']) {
        return false;
    }
    let (head, tail) = split_head(text);
    if tail.starts_with("://") && head.len() == label_len {
        return true;
    }
    let labels = || head.trim_end_matches('.').split('.').skip(1);
    let is_web_host = head.len() > 4 && head[..4].eq_ignore_ascii_case("www.");
    let has_known_domain =
        labels().any(|label| ["com", "org", "net", "gov", "edu"].iter().any(|top| top.eq_ignore_ascii_case(label)));
    let is_short_domain = |top: &str| matches!(top.len(), 2..=4) && top.bytes().all(|byte| byte.is_ascii_lowercase());
    let has_path = tail.starts_with('/') && labels().last().is_some_and(is_short_domain);
    let is_mailbox = tail.strip_prefix('@').is_some_and(|host| {
        let label = prefix(host, |c| c.is_ascii_alphanumeric() || c == '-');
        let domain = host[label.len()..].strip_prefix('.');
        !label.is_empty() && domain.is_some_and(|domain| domain.starts_with(char::is_alphabetic))
    });
    (follows_space || label_len > 1) && (is_web_host || has_known_domain || has_path || is_mailbox)
}

fn link_len(text: &str) -> usize {
    let has_path = split_head(text).1.starts_with([':', '/']);
    let in_address = |c: char| c.is_ascii_graphic() && !"\"<>|,;".contains(c);
    let in_path = |c: char| c == ',' || c == ';' || c.is_alphabetic() && script(c) != Script::Unspaced;
    prefix(text, |c| in_address(c) || has_path && in_path(c))
        .trim_end_matches(['.', ')', '!', '?', '\'', ',', ';'])
        .len()
}

#[cfg(test)]
mod vectors;
