//! Finds the gazetteer's names among a block's tokens.

use std::ops::Range;

use super::block::{BLOCK, Block, Word};
use crate::gazetteer::{Cursor, Gazetteer, Kind, NameKind, Position, Posting};
use crate::text::{Class, Gap, Key, Token, fold_token};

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

impl Matches {
    /// Takes note of `words`, which start at this token and spell a key.
    fn offer(&mut self, text: &str, start: usize, words: &[Word], place: Likeliest, is_own: bool) {
        let Likeliest { size, kind, name_kind, several_words, prior } = place;
        let (len, is_well_spaced) = (words.len() as u8, several_words || is_one_word(words, text));
        if is_own {
            self.own_len = if is_well_spaced || is_titled(words) { len } else { self.own_len };
            return;
        }
        // Among a country's hamlets and streams, nearly every ordinary word is some place's name.
        let is_accident = size == 0 && words.iter().all(|word| word.pieces.is_known_word());
        if is_well_spaced && !is_accident {
            let found = Match { start: start as u16, len, size, kind, name_kind, prior };
            found.replace_if_better(&mut self.starting);
            if len == 1 {
                found.replace_if_better(&mut self.alone);
            }
        }
    }
}

/// The likeliest place under a key.
#[derive(Clone, Copy)]
struct Likeliest {
    size: u8,
    kind: Kind,
    name_kind: NameKind,
    several_words: bool,
    prior: i16,
}

impl Likeliest {
    fn at(cursor: &Cursor, gazetteer: &Gazetteer, layer: usize) -> Option<Likeliest> {
        let hit = gazetteer.likeliest(layer, cursor.value()?)?;
        let Posting { kind: name_kind, several_words, .. } = hit.posting;
        let (size, kind, prior) = (hit.entry.record.size(), hit.entry.feature.kind, hit.prior() as i16);
        Some(Likeliest { size, kind, name_kind, several_words, prior })
    }
}

/// Where a word leads among the first pack's keys. With this remembered, most words need no look at the pack.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    alone: Option<Likeliest>,
    position: Position,
    /// The bytes that can follow it, and the first one of its own key, each hashed to a bit.
    followers: u32,
    initial: u32,
}

impl Lead {
    pub fn of(token: &Token, spelling: &str, gazetteer: &Gazetteer) -> Lead {
        let (mut key, bit) = (Key::new(), |byte: u8| 1 << (byte % 32));
        let Some(()) = fold_token(token, spelling, &mut key) else { return Lead::default() };
        let dead_end = Lead { initial: key.first().copied().map_or(u32::MAX, bit), ..Lead::default() };
        let cursor = can_start(token).then(|| gazetteer.layers[0].keys.root().walk(&key)).flatten();
        cursor.map_or(dead_end, |cursor| Lead {
            alone: Likeliest::at(&cursor, gazetteer, 0),
            position: cursor.position,
            followers: cursor.next_bytes().iter().fold(0, |bits, &byte| bits | bit(byte)),
            ..dead_end
        })
    }
}

fn can_start(token: &Token) -> bool {
    !matches!(token.class, Class::Link | Class::Handle | Class::Symbol)
}

pub fn find(text: &str, block: &Block, gazetteer: &Gazetteer, matches: &mut [Matches; BLOCK]) {
    let matches = &mut matches[..block.words.len()];
    matches.fill(Matches::default());
    for (layer, holder) in gazetteer.layers.iter().enumerate() {
        let (root, is_own) = (holder.keys.root(), gazetteer.own_layer == Some(layer));
        for (start, here) in matches.iter_mut().enumerate() {
            let words = &block.words[start..];
            let (alone, mut cursor) = if layer == 0 {
                let lead = &words[0].lead;
                let goes_on = words.get(1).is_some_and(|next| lead.followers & next.lead.initial != 0);
                (lead.alone, goes_on.then(|| holder.keys.at(lead.position)))
            } else {
                let cursor = can_start(&words[0].token).then(|| step(text, &words[0], root)).flatten();
                (cursor.and_then(|cursor| Likeliest::at(&cursor, gazetteer, layer)), cursor)
            };
            if let Some(place) = alone {
                here.offer(text, start, &words[..1], place, is_own);
            }
            for (len, next) in (2..=MAX_TOKENS).zip(&words[1..]) {
                cursor = cursor.filter(|_| continues(text, next, is_own)).and_then(|cursor| step(text, next, cursor));
                let Some(cursor) = &cursor else { break };
                if next.token.class != Class::Symbol
                    && let Some(place) = Likeliest::at(cursor, gazetteer, layer)
                {
                    here.offer(text, start, &words[..len], place, is_own);
                }
            }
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

/// Whether `word` could be a later part of a name.
fn continues(text: &str, word: &Word, is_own: bool) -> bool {
    match word.token.class {
        Class::Link | Class::Handle => false,
        // People name their own places more freely: "Ward 5, Melamchi", "Block A/3", "Brgy. Uno".
        Class::Symbol => match &text[word.token.range()] {
            "-" | "." | "'" | "’" | "‘" | "ʻ" | "`" | "&" | "–" | "_" => true,
            sign => is_own && matches!(sign, "," | "(" | ")" | "/" | "#" | ":" | "\"" | "+"),
        },
        _ => !word.starts_sentence || is_own && word.token.gap == Gap::Space,
    }
}

/// Keys have no spaces, so without this "to go" would match Togo, and "China's" some Chinas.
fn is_one_word(words: &[Word], text: &str) -> bool {
    let [_, rest @ ..] = words else { return false };
    let is_possessive = |last: &Word| last.token.gap == Gap::None && &text[last.token.range()] == "s";
    rest.iter().all(|word| word.token.gap <= Gap::None) && !rest.last().is_some_and(is_possessive)
}

fn is_titled(words: &[Word]) -> bool {
    words.iter().all(|word| word.token.is_capitalised() || !word.token.is_word())
}
