//! Walks the keys for inflected names: tokens go in, and the keys that they may be a form of come out.

use super::keys::Cursor;
use crate::language::inflection::{stems, without_prefixes};
use crate::text::{Class, Key, Script, Token, fold_token};

/// The most tokens of an inflected name.
const MAX_TOKENS: usize = 6;

/// Visits each key that the first few of `tokens` spell once a word or more is changed: their number, and its value.
pub fn inflected_keys(
    root: Cursor,
    text: &str,
    tokens: impl Iterator<Item = Token> + Clone,
    mut visit: impl FnMut(usize, u64),
) {
    walk(root, text, tokens.take(MAX_TOKENS), 0, false, &mut visit);
}

fn walk(
    cursor: Cursor,
    text: &str,
    mut tokens: impl Iterator<Item = Token> + Clone,
    passed: usize,
    is_changed: bool,
    visit: &mut dyn FnMut(usize, u64),
) {
    let Some(token) = tokens.next() else { return };
    let (spelling, mut key) = (&text[token.range()], Key::new());
    let Some(word) = fold_token(&token, spelling, &mut key).and_then(|()| str::from_utf8(&key).ok()) else { return };
    let script = Script::of(spelling);
    let mut go_on = |further: Option<Cursor>, is_changed: bool| {
        let Some(further) = further else { return };
        if let Some(value) = further.value().filter(|_| is_changed && token.class != Class::Symbol) {
            visit(passed + 1, value);
        }
        walk(further, text, tokens.clone(), passed + 1, is_changed, visit);
    };
    let bared = without_prefixes(word, script).filter(|_| passed == 0);
    for (front, rest) in [("", word)].into_iter().chain(bared) {
        let Some(cursor) = cursor.walk(front.as_bytes()) else { continue };
        go_on(cursor.walk(rest.as_bytes()), is_changed || rest.len() < word.len());
        for (stem, endings) in stems(rest, script) {
            let Some(after_stem) = cursor.walk(stem.as_bytes()) else { continue };
            let others = endings.filter(|&ending| ending != &rest[stem.len()..]);
            others.for_each(|ending| go_on(after_stem.walk(ending.as_bytes()), true));
        }
    }
}
