//! Looks words up in the vocabulary and the packs: tokens go in, and their `WordFacts` come out. The answers are
//! cached, as most words come again.

use super::key_prefix::{KeyPrefix, key_of};
use super::multilingual::Routing;
use super::vocabulary::{Pieces, Vocabulary};
use super::word_index::WordIndex;
use crate::gazetteer::{Gazetteer, WALKS, Walks, walk_together};
use crate::geo::prefetch;
use crate::text::{Class, Key, Token, fold_letters, hash};

/// The tokens that are looked up at once.
pub const RUN: usize = 96;

/// A word's bytes with ASCII in lower case, then zeros, and one more than its length. Longer words are not remembered.
type CacheKey = [u8; 16];

/// What follows from a token's spelling alone.
#[derive(Clone, Copy, Default)]
pub struct WordFacts {
    pub pieces: Pieces,
    pub hash: u32,
    pub suffix_hash: u16,
    pub prefix: KeyPrefix,
    /// What it says against its sentence's being English.
    pub foreignness: i8,
}

/// One line of the CPU's cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Slot {
    cache_key: CacheKey,
    facts: WordFacts,
}

const _: () = assert!(size_of::<Slot>() == 64);

/// What words are looked up in.
#[derive(Clone, Copy)]
pub struct Lexicon<'e> {
    pub vocabulary: &'e Vocabulary,
    pub routing: Option<&'e Routing>,
    pub gazetteer: &'e Gazetteer,
    pub word_index: Option<WordIndex>,
}

/// The answers of one lexicon for the words that came lately. A word's hash gives it a pair of slots.
pub struct WordCache {
    /// In each pair, the one that was last asked for is first.
    pairs: Box<[[Slot; 2]]>,
}

impl WordCache {
    pub fn new(words: usize) -> Self {
        WordCache { pairs: vec![Default::default(); words.div_ceil(2)].into() }
    }

    /// Fills `facts` for up to `RUN` tokens. Each step is taken for them all, so that their waits for memory overlap.
    pub fn look_up(&mut self, lexicon: Lexicon, tokens: &[Token], text: &str, facts: &mut [WordFacts; RUN]) {
        let address = |token| cache_key(token, text).map(|cache_key| (cache_key, self.pair_of(cache_key)));
        let addresses: heapless::Vec<Option<(CacheKey, usize)>, RUN> = tokens.iter().map(address).collect();
        let mut missed = heapless::Vec::<usize, RUN>::new();
        for (at, address) in addresses.iter().enumerate() {
            match address.and_then(|(cache_key, pair)| recall(&mut self.pairs[pair], cache_key)) {
                Some(remembered) => facts[at] = *remembered,
                None => missed.extend([at]),
            }
        }
        for missed in missed.chunks(WALKS) {
            lexicon.look_up(missed, tokens, text, facts);
            for &at in missed {
                // A word may be missed twice in one run.
                if let Some((cache_key, pair)) = addresses[at]
                    && self.pairs[pair][0].cache_key != cache_key
                {
                    self.pairs[pair] = [Slot { cache_key, facts: facts[at] }, self.pairs[pair][0]];
                }
            }
        }
    }

    /// Also starts to fetch that pair.
    #[inline(always)]
    fn pair_of(&self, cache_key: CacheKey) -> usize {
        let bits = u128::from_le_bytes(cache_key);
        let mixed = (bits as u64 ^ ((bits >> 64) as u64).rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let pair = ((mixed * self.pairs.len() as u64) >> 32) as usize;
        self.pairs[pair].iter().for_each(prefetch);
        pair
    }
}

impl Lexicon<'_> {
    /// Fills `facts` for the tokens at these indexes, of which there are up to `WALKS`.
    fn look_up(&self, indexes: &[usize], tokens: &[Token], text: &str, facts: &mut [WordFacts]) {
        let mut keys = heapless::Vec::<(usize, Key), WALKS>::new();
        for &at in indexes {
            let (token, spelling) = (&tokens[at], spelling(&tokens[at], text));
            let (key, can_start) = key_of(token, spelling);
            facts[at] = WordFacts { prefix: KeyPrefix::new(&key, spelling), ..self.in_vocabulary(spelling) };
            keys.extend(can_start.then_some((at, key)));
        }
        for (layer, pack) in self.gazetteer.layers.iter().enumerate() {
            let mut walks = Walks::new();
            for (at, key) in &keys {
                let WordFacts { prefix, pieces, .. } = &mut facts[*at];
                let index = self.word_index.filter(|_| layer == 0 && tokens[*at].class == Class::Latin);
                let is_indexed = index.is_some_and(|index| index.fill(prefix, *pieces));
                walks.extend([((!is_indexed).then(|| pack.keys.root()), &key[..])]);
            }
            walk_together(&mut walks);
            for ((at, _), cursor) in keys.iter().zip(&walks).filter_map(|(key, (cursor, _))| Some((key, (*cursor)?))) {
                let WordFacts { prefix, pieces, .. } = &mut facts[*at];
                prefix.add_layer(self.gazetteer, layer, cursor, *pieces);
            }
        }
    }

    /// All but the prefix.
    fn in_vocabulary(&self, spelling: &str) -> WordFacts {
        let mut folded = Key::new();
        let pieces = fold_letters(spelling, &mut folded).map_or(Pieces::UNKNOWN, |()| self.vocabulary.pieces(&folded));
        let suffix_hash = hash(&folded[folded.len().saturating_sub(3)..]) as u16;
        let foreignness = self.routing.map_or(0, |routing| routing.score(pieces, suffix_hash));
        WordFacts { pieces, hash: hash(&folded), suffix_hash, prefix: KeyPrefix::default(), foreignness }
    }
}

#[inline(always)]
fn recall(pair: &mut [Slot; 2], cache_key: CacheKey) -> Option<&WordFacts> {
    if pair[1].cache_key == cache_key {
        pair.swap(0, 1);
    }
    (pair[0].cache_key == cache_key).then_some(&pair[0].facts)
}

fn spelling<'t>(token: &Token, text: &'t str) -> &'t str {
    match &text[token.range()] {
        _ if is_nameless(token) => "",
        "’" | "‘" => "'",
        "“" | "”" => "\"",
        "–" | "—" => "-",
        spelling => spelling,
    }
}

/// All links and user names read the same.
fn is_nameless(token: &Token) -> bool {
    matches!(token.class, Class::Link | Class::Handle)
}

#[inline]
fn cache_key(token: &Token, text: &str) -> Option<CacheKey> {
    let len = if is_nameless(token) { 0 } else { token.range().len() };
    if len >= size_of::<CacheKey>() {
        return None;
    }
    let rest = &text.as_bytes()[token.start..];
    // One load and a mask are quicker than a copy of unknown length.
    let mut window = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = CacheKey::default();
        padded[..len].copy_from_slice(&rest[..len]);
        padded
    });
    for (at, byte) in (0u8..).zip(&mut window) {
        *byte = if at < len as u8 { byte.to_ascii_lowercase() } else { 0 };
    }
    Some((u128::from_le_bytes(window) | (len as u128 + 1) << 120).to_le_bytes())
}
