//! Finds the gazetteer's names among a block's tokens: the block goes in, and each token's longest matches come out.

use std::ops::Range;

use super::block::{BLOCK, Block, Word};
use crate::gazetteer::{
    Cursor, Gazetteer, Hit, Kind, NameKind, Position, Posting, WALKS, Walks, inflected_keys, walk_together,
};
use crate::language::inflection::inflects;
use crate::text::{Class, Gap, Key, Script, Token, fold_token};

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
    pub fn new(words: Range<usize>, hit: &Hit) -> Match {
        Likeliest::of(hit).matching(words.start, words.len() as u8)
    }

    pub fn words(&self) -> Range<usize> {
        usize::from(self.start)..usize::from(self.start) + usize::from(self.len)
    }

    pub fn is_better(self, other: Match) -> bool {
        (self.len, self.prior) > (other.len, other.prior)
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
        // Among a country's hamlets and streams, nearly every ordinary word is some place's name.
        let is_accident = place.size == 0 && words.iter().all(|word| word.pieces.is_known_word());
        if is_well_spaced && !is_accident {
            let found = place.matching(start, len);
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
    is_area_code: bool,
    prior: i16,
}

impl Likeliest {
    fn at(cursor: &Cursor, gazetteer: &Gazetteer, layer: usize) -> Option<Likeliest> {
        let hit = gazetteer.likeliest(layer, cursor.value()?)?;
        Some(Likeliest { is_area_code: gazetteer.is_area_code(&hit), ..Likeliest::of(&hit) })
    }

    #[inline(always)]
    fn of(hit: &Hit) -> Likeliest {
        let Posting { kind: name_kind, several_words, .. } = hit.posting;
        let (size, kind, prior) = (hit.entry.record.size(), hit.entry.feature.kind, hit.prior() as i16);
        Likeliest { size, kind, name_kind, several_words, is_area_code: false, prior }
    }

    fn matching(self, start: usize, len: u8) -> Match {
        let Likeliest { size, kind, name_kind, prior, .. } = self;
        Match { start: start as u16, len, size, kind, name_kind, prior }
    }
}

/// A word as the start of the first pack's keys. With this remembered, most words need no look at the pack.
#[derive(Clone, Copy, Default)]
pub struct KeyPrefix {
    alone: Option<Likeliest>,
    position: Position,
    /// The bytes that can follow it, and the first one of its own key, each hashed to a bit.
    followers: u32,
    initial: u32,
}

impl KeyPrefix {
    /// One for each of up to `WALKS` tokens, which are given with their spellings.
    pub fn of_each<'t>(
        tokens: impl Iterator<Item = (&'t Token, &'t str)>,
        gazetteer: &Gazetteer,
    ) -> heapless::Vec<KeyPrefix, WALKS> {
        let root = gazetteer.layers[0].keys.root();
        let mut walks: Walks =
            tokens.map(|(token, spelling)| walk(can_start(token).then_some(root), token, spelling)).collect();
        walk_together(&mut walks);
        let bit = |byte: &u8| 1 << (byte % 32);
        let prefix = |(cursor, key): &(Option<Cursor>, Key)| KeyPrefix {
            alone: cursor.and_then(|cursor| Likeliest::at(&cursor, gazetteer, 0)),
            position: cursor.map(|cursor| cursor.position).unwrap_or_default(),
            followers: cursor.map_or(0, |cursor| cursor.next_bytes().iter().fold(0, |bits, byte| bits | bit(byte))),
            initial: key.first().map_or(u32::MAX, bit),
        };
        walks.iter().map(prefix).collect()
    }
}

/// A walk from `cursor` over one token.
#[inline(always)]
fn walk<'k>(cursor: Option<Cursor<'k>>, token: &Token, spelling: &str) -> (Option<Cursor<'k>>, Key) {
    let mut key = Key::new();
    (fold_token(token, spelling, &mut key).and(cursor), key)
}

fn can_start(token: &Token) -> bool {
    !matches!(token.class, Class::Link | Class::Handle | Class::Symbol)
}

/// Fills `matches` for each token of `block`, from every layer.
pub fn find(text: &str, block: &Block, gazetteer: &Gazetteer, matches: &mut [Matches; BLOCK]) {
    let matches = &mut matches[..block.words.len()];
    matches.fill(Matches::default());
    let words = &block.words[..];
    for (layer, pack) in gazetteer.layers.iter().enumerate() {
        let is_own = pack.is_own;
        let search = Search { text, words, gazetteer, layer, is_own };
        let mut starts = heapless::Vec::new();
        for (start, word) in words.iter().enumerate() {
            if layer > 0 {
                starts.extend(can_start(&word.token).then(|| (start, pack.keys.root())));
            } else {
                if let Some(place) = word.prefix.alone {
                    matches[start].offer(text, start, &words[start..=start], place, is_own);
                }
                if words.get(start + 1).is_some_and(|next| word.prefix.followers & next.prefix.initial != 0) {
                    starts.extend([(start, pack.keys.at(word.prefix.position))]);
                }
            }
            if starts.is_full() || start + 1 == words.len() {
                search.extend(&mut starts, usize::from(layer == 0), matches);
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
    /// Empties `starts`: each is a token, and a cursor that is `passed` tokens on from it.
    fn extend(&self, starts: &mut heapless::Vec<(usize, Cursor), WALKS>, passed: usize, matches: &mut [Matches]) {
        let Search { text, words, gazetteer, layer, is_own } = *self;
        for passed in passed..MAX_TOKENS {
            let next = |start: usize| &words[start + passed];
            starts.retain(|&(start, _)| {
                start + passed < words.len() && (passed == 0 || continues(text, next(start), is_own))
            });
            if starts.is_empty() {
                return;
            }
            let tokens = starts.iter().map(|&(start, cursor)| (cursor, &next(start).token));
            let mut walks: Walks =
                tokens.map(|(cursor, token)| walk(Some(cursor), token, &text[token.range()])).collect();
            walk_together(&mut walks);
            let mut walked = walks.iter();
            starts.retain_mut(|(start, cursor)| {
                let Some(&(Some(further), _)) = walked.next() else { return false };
                *cursor = further;
                if next(*start).token.class != Class::Symbol
                    && let Some(place) = Likeliest::at(cursor, gazetteer, layer)
                {
                    matches[*start].offer(text, *start, &words[*start..=*start + passed], place, is_own);
                }
                true
            });
        }
        starts.clear();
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
