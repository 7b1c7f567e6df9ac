//! Finds the gazetteer's names among a block's tokens: the block goes in, and each token's longest matches come out.

use std::ops::Range;

use super::block::{Block, Word};
use super::key_prefix::Likeliest;
use super::word_index::WordIndex;
use crate::gazetteer::{Gazetteer, Hit, Kind, NameKind, inflected_keys};
use crate::language::inflection::inflects;
use crate::text::{Class, Gap, Script};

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
}

impl Match {
    pub fn new(words: Range<usize>, hit: &Hit) -> Match {
        Match::of(Likeliest::of(hit), words.start, words.len() as u8)
    }

    fn of(Likeliest { size, kind, name_kind, .. }: Likeliest, start: usize, len: u8) -> Match {
        Match { start: start as u16, len, size, kind, name_kind }
    }

    pub fn words(&self) -> Range<usize> {
        usize::from(self.start)..usize::from(self.start) + usize::from(self.len)
    }

    pub fn is_better(self, other: Match) -> bool {
        (self.len, self.name_kind.prior(self.size)) > (other.len, other.name_kind.prior(other.size))
    }

    pub fn replace_if_better(self, best: &mut Option<Match>) {
        if best.is_none_or(|best| self.is_better(best)) {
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
    /// The longest match that it is part of once endings or attached words are changed.
    pub inflected: Option<Match>,
    /// As `starting` and `covering`, among the places of the home area.
    pub local_starting: Option<Match>,
    pub local_covering: Option<Match>,
    /// The tokens of the longest name of an own place, or P-code, that starts here.
    pub own_len: u8,
}

impl Matches {
    /// Takes note of `words`, which start at this token and spell a key.
    fn offer(&mut self, text: &str, start: usize, words: &[Word], place: Likeliest, is_own: bool) {
        let (len, is_well_spaced) = (words.len() as u8, place.several_words || is_one_word(words, text));
        if is_own {
            self.own_len = if is_well_spaced || is_titled(words) { len.max(self.own_len) } else { self.own_len };
            return;
        }
        if place.is_area_code {
            self.own_len = if is_well_spaced { len.max(self.own_len) } else { self.own_len };
            return;
        }
        if is_well_spaced && !place.is_accident(words.iter().map(|word| word.pieces)) {
            let found = Match::of(place, start, len);
            found.replace_if_better(&mut self.starting);
            if len == 1 {
                found.replace_if_better(&mut self.alone);
            }
        }
    }
}

/// Fills `matches` for each token of `block`, from every layer.
pub fn find(text: &str, block: &Block, gazetteer: &Gazetteer, word_index: Option<WordIndex>, matches: &mut [Matches]) {
    let matches = &mut matches[..block.words.len()];
    matches.fill(Matches::default());
    let words = &block.words[..];
    for (layer, pack) in gazetteer.layers.iter().enumerate() {
        let is_own = pack.is_own;
        let search = Search { text, words, gazetteer, layer, is_own };
        let word_index = word_index.filter(|_| layer == 0);
        for (start, word) in words.iter().enumerate() {
            if let Some(place) = word.prefix.alone.filter(|_| layer == 0) {
                matches[start].offer(text, start, &words[start..=start], place, is_own);
            }
            if layer > 0 && word.prefix.is_name_in_later_layer || search.may_go_on(start, word_index) {
                search.walk_from(start, &mut matches[start]);
            }
        }
    }
    for start in 0..matches.len() {
        if let Some(found) = matches[start].starting {
            matches[found.words()].iter_mut().for_each(|part| found.replace_if_better(&mut part.covering));
        }
    }
}

/// Adds the matches of names that are inflected, or have words attached.
pub fn find_inflected(text: &str, words: &[Word], gazetteer: &Gazetteer, matches: &mut [Matches]) {
    let may_be_inflected =
        |word: &Word| word.token.class == Class::OtherScript && inflects(Script::of(&text[word.token.range()]));
    for (start, first) in words.iter().enumerate().filter(|(_, word)| may_be_inflected(word)) {
        let later = words[start + 1..].iter().take_while(|word| continues(text, word, false));
        let tokens = [first].into_iter().chain(later).map(|word| word.token);
        for (layer, pack) in gazetteer.layers.iter().enumerate() {
            inflected_keys(pack.keys.root(), text, tokens.clone(), |len, value| {
                if let Some(hit) = gazetteer.likeliest(layer, value).filter(|hit| len == 1 || hit.posting.several_words)
                {
                    let found = Match::new(start..start + len, &hit);
                    matches[found.words()].iter_mut().for_each(|part| found.replace_if_better(&mut part.inflected));
                }
            });
        }
    }
}

/// The search of one layer.
struct Search<'a> {
    text: &'a str,
    words: &'a [Word],
    gazetteer: &'a Gazetteer,
    layer: usize,
    is_own: bool,
}

impl Search<'_> {
    /// False if no name of several tokens starts at `start`.
    #[inline(always)]
    fn may_go_on(&self, start: usize, word_index: Option<WordIndex>) -> bool {
        let first = &self.words[start];
        for next in self.words[start + 1..].iter().take(MAX_TOKENS) {
            if !first.prefix.may_go_on(self.layer, &next.prefix) || !continues(self.text, next, self.is_own) {
                break;
            }
            if next.token.class != Class::Symbol || !next.prefix.adds_nothing() {
                return !word_index.is_some_and(|index| index.rules_out(first, next));
            }
        }
        false
    }

    /// Offers `here` each key that the tokens from `start` on spell.
    fn walk_from(&self, start: usize, here: &mut Matches) {
        let Search { text, words, gazetteer, layer, is_own } = *self;
        let mut cursor = gazetteer.layers[layer].keys.root();
        let tokens = words.iter().enumerate().skip(start).take(MAX_TOKENS);
        for (at, word) in tokens.take_while(|&(at, word)| at == start || continues(text, word, is_own)) {
            let Some(further) = word.prefix.walk(cursor, &word.token, &text[word.token.range()]) else { return };
            cursor = further;
            // A single word has been offered from its prefix, or is no name.
            let is_news = at > start || layer > 0 && word.prefix.is_name_in_later_layer;
            if is_news
                && word.token.class != Class::Symbol
                && let Some(place) = Likeliest::at(&cursor, gazetteer, layer)
            {
                here.offer(text, start, &words[start..=at], place, is_own);
            }
        }
    }
}

/// Whether `word` could be a later part of a name.
fn continues(text: &str, word: &Word, is_own: bool) -> bool {
    match word.token.class {
        Class::Link | Class::Handle => false,
        // People name their own places more freely: "Ward 5, Melamchi", "Block A/3", "Brgy. Uno".
        Class::Symbol => match &text[word.token.range()] {
            "-" | "." | "'" | "’" | "‘" | "ʻ" | "`" | "&" | "–" | "_" | "・" | "·" => true,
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
