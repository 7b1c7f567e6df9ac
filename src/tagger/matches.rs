//! Finds the gazetteer's names among a block's tokens.

use std::ops::Range;

use super::block::{BLOCK, Block, Word};
use crate::gazetteer::{Cursor, Gazetteer, Kind, NameKind, Posting};
use crate::text::{Class, Gap, Key, fold_token};

/// The most tokens in a name, punctuation included.
const MAX_TOKENS: usize = 16;

/// A run of tokens that spells a key, with the likeliest place under that key.
#[derive(Clone, Copy)]
pub struct Match {
    pub start: u16,
    pub len: u8,
    pub size: u8,
    pub kind: Kind,
    pub name_kind: NameKind,
    prior: i16,
}

impl Match {
    pub fn words(&self) -> Range<usize> {
        usize::from(self.start)..usize::from(self.start) + usize::from(self.len)
    }

    fn replace_if_better(self, best: &mut Option<Match>) {
        if best.is_none_or(|best| (self.len, self.prior) > (best.len, best.prior)) {
            *best = Some(self);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Matches {
    /// The longest match that starts at this token.
    pub starting: Option<Match>,
    /// The longest match that this token is part of.
    pub covering: Option<Match>,
    /// The match of this token alone.
    pub alone: Option<Match>,
    /// The tokens of the longest name of an own place that starts here.
    pub own_len: u8,
}

pub fn find(text: &str, block: &Block, gazetteer: &Gazetteer, matches: &mut [Matches; BLOCK]) {
    let matches = &mut matches[..block.words.len()];
    matches.fill(Matches::default());
    for (layer, holder) in gazetteer.layers.iter().enumerate() {
        let (root, is_own) = (Cursor::new(&holder.keys), gazetteer.own_layer == Some(layer));
        for (start, here) in matches.iter_mut().enumerate() {
            let first = &block.words[start];
            let after_first = match first.token.class {
                Class::Link | Class::Handle | Class::Symbol => None,
                _ if layer == 0 => first.position.map(|position| root.at(position)),
                _ => step(text, first, root),
            };
            let Some(after_first) = after_first else { continue };
            walk(text, &block.words[start..], after_first, is_own, |words, value| {
                let Some(hit) = gazetteer.likeliest(layer, value) else { return };
                let (size, len) = (hit.entry.record.size(), words.len() as u8);
                if is_own {
                    here.own_len =
                        if spacing_agrees(words, hit.posting, text) || is_titled(words) { len } else { here.own_len };
                    return;
                }
                // Among a country's hamlets and streams, nearly every ordinary word is some place's name.
                let is_accident = size == 0 && words.iter().all(|word| word.pieces.is_known_word());
                if is_accident || !spacing_agrees(words, hit.posting, text) {
                    return;
                }
                let (kind, name_kind, prior) = (hit.entry.feature.kind, hit.posting.kind, hit.prior() as i16);
                let found = Match { start: start as u16, len, size, kind, name_kind, prior };
                found.replace_if_better(&mut here.starting);
                if len == 1 {
                    found.replace_if_better(&mut here.alone);
                }
            });
        }
    }
    for start in 0..matches.len() {
        if let Some(found) = matches[start].starting {
            matches[found.words()].iter_mut().for_each(|part| found.replace_if_better(&mut part.covering));
        }
    }
}

fn step<'f>(text: &str, word: &Word, cursor: Cursor<'f>) -> Option<Cursor<'f>> {
    let mut key = Key::new();
    fold_token(&word.token, &text[word.token.range()], &mut key)?;
    cursor.walk(&key)
}

/// Visits each run at the start of `words` that is a key, shortest first. `cursor` is past the first word.
fn walk(text: &str, words: &[Word], mut cursor: Cursor, is_own: bool, mut visit: impl FnMut(&[Word], u64)) {
    for len in 1..=words.len().min(MAX_TOKENS) {
        if let Some(value) = cursor.value().filter(|_| words[len - 1].token.class != Class::Symbol) {
            visit(&words[..len], value);
        }
        let continues = |word: &&Word| match word.token.class {
            Class::Link | Class::Handle => false,
            // People name their own places more freely: "Ward 5, Melamchi", "Block A/3", "Brgy. Uno".
            Class::Symbol => match &text[word.token.range()] {
                "-" | "." | "'" | "’" | "‘" | "ʻ" | "`" | "&" | "–" | "_" => true,
                sign => is_own && matches!(sign, "," | "(" | ")" | "/" | "#" | ":" | "\"" | "+"),
            },
            _ => !word.starts_sentence || is_own && word.token.gap == Gap::Space,
        };
        let Some(next) = words.get(len).filter(continues).and_then(|word| step(text, word, cursor)) else { return };
        cursor = next;
    }
}

/// Keys have no spaces, so without this "to go" would match Togo, and "China's" some Chinas.
fn spacing_agrees(words: &[Word], posting: Posting, text: &str) -> bool {
    let [_, rest @ ..] = words else { return false };
    let is_possessive = |last: &Word| last.token.gap == Gap::None && &text[last.token.range()] == "s";
    posting.several_words
        || rest.iter().all(|word| word.token.gap <= Gap::None) && !rest.last().is_some_and(is_possessive)
}

fn is_titled(words: &[Word]) -> bool {
    words.iter().all(|word| word.token.is_capitalised() || !word.token.is_word())
}
