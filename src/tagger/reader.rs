//! Reads a text a block at a time, up to the network's input: tokens in, and their matches and features out.

use std::ops::Range;

use super::block::{BLOCK, Block};
use super::features::{self, FEATURES, Features};
use super::lexicon::{Lexicon, WordCache};
use super::matches::{self, Matches};
use super::multilingual::{self, Multilingual, Routing};
use super::stopwatch::{Stage, Stopwatch};
use super::{Limits, Tagger, hashtags, local};
use crate::text::Token;

/// The current block. Each array has an item for each of its tokens.
pub struct Reader {
    cache: WordCache,
    pub block: Block,
    pub matches: Box<[Matches]>,
    pub features: Box<[Features]>,
    pub echoes: [u16; BLOCK],
    /// Whether any token is for the multilingual network. If none is, the next two are stale.
    pub has_foreign: bool,
    pub is_foreign: [bool; BLOCK],
    /// A parser that sees only English never touches its pages.
    pub foreign_features: Box<[multilingual::features::Features]>,
}

impl Reader {
    pub fn new(limits: Limits) -> Box<Reader> {
        Box::new(Reader {
            cache: WordCache::new(limits.cached_words),
            block: Block::new(limits.block_tokens),
            matches: vec![Matches::default(); limits.block_tokens].into(),
            features: vec![[0; FEATURES.len()]; limits.block_tokens].into(),
            echoes: [0; BLOCK],
            has_foreign: false,
            is_foreign: [false; BLOCK],
            foreign_features: vec![[0; multilingual::features::FEATURES.len()]; limits.block_tokens].into(),
        })
    }

    /// Starts on a text, and returns the tokens that `read` takes.
    pub fn start<'a>(&mut self, text: &'a str, lexicon: Lexicon<'a>) -> impl Iterator<Item = Token> + use<'a> {
        self.block.is_last = true;
        hashtags::split(text, lexicon.gazetteer, lexicon.vocabulary)
    }

    /// Moves on to the next block.
    pub fn read(
        &mut self,
        text: &str,
        tokens: &mut impl Iterator<Item = Token>,
        tagger: Tagger,
        stopwatch: &mut Stopwatch,
    ) {
        self.block.refill(text, tokens, tagger.lexicon(), &mut self.cache);
        stopwatch.lap(Stage::Tokens);
        matches::find(text, &self.block, tagger.gazetteer, tagger.word_index, &mut self.matches);
        if let Some(home) = tagger.home {
            local::find(text, &self.block.words, tagger.gazetteer, home, &mut self.matches);
        }
        for (at, word) in self.block.words.iter().enumerate() {
            self.features[at] = features::describe(&self.block, &self.matches[at], at);
            self.echoes[at] = word.echo;
        }
        self.has_foreign =
            tagger.weights.multilingual.is_some() && Routing::route(text, &self.block, &mut self.is_foreign);
        if self.has_foreign {
            self.describe_foreign(text, tagger);
        }
        stopwatch.lap(Stage::Gazetteer);
    }

    /// Fills `foreign_features`.
    pub fn describe_foreign(&mut self, text: &str, tagger: Tagger) {
        let Some(Multilingual { part, .. }) = &tagger.weights.multilingual else { return };
        matches::find_inflected(text, &self.block.words, tagger.gazetteer, &mut self.matches);
        let features = &mut self.foreign_features;
        multilingual::features::describe(text, &self.block, &self.matches, &part.vocabulary, features);
    }

    /// The tokens that overlap `bytes`.
    pub fn words_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let start = self.block.words.partition_point(|word| word.token.end <= bytes.start);
        let end = self.block.words.partition_point(|word| word.token.start < bytes.end);
        start..end.max(start)
    }
}
