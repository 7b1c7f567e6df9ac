//! Reads a text a block at a time, up to the network's input: tokens in, and their matches and features out.

use std::ops::Range;

use super::block::{BLOCK, Block};
use super::features::{self, FEATURES, Features};
use super::lexicon::{Lexicon, WordCache};
use super::matches::{self, Matches};
use super::stopwatch::{Stage, Stopwatch};
use super::{Limits, hashtags};
use crate::text::Token;

/// The current block. Each array has an item for each of its tokens.
pub struct Reader {
    cache: WordCache,
    pub block: Block,
    pub matches: [Matches; BLOCK],
    pub features: [Features; BLOCK],
    pub echoes: [u16; BLOCK],
}

impl Reader {
    pub fn new(limits: Limits) -> Box<Reader> {
        Box::new(Reader {
            cache: WordCache::new(limits.cached_words),
            block: Block::new(limits.block_tokens),
            matches: [Matches::default(); BLOCK],
            features: [[0; FEATURES.len()]; BLOCK],
            echoes: [0; BLOCK],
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
        lexicon: Lexicon,
        stopwatch: &mut Stopwatch,
    ) {
        self.block.refill(text, tokens, lexicon, &mut self.cache);
        stopwatch.lap(Stage::Tokens);
        matches::find(text, &self.block, lexicon.gazetteer, &mut self.matches);
        for (at, word) in self.block.words.iter().enumerate() {
            self.features[at] = features::describe(&self.block, &self.matches[at], at);
            self.echoes[at] = word.echo;
        }
        stopwatch.lap(Stage::Gazetteer);
    }

    /// The tokens that overlap `bytes`.
    pub fn words_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let start = self.block.words.partition_point(|word| word.token.end <= bytes.start);
        let end = self.block.words.partition_point(|word| word.token.start < bytes.end);
        start..end.max(start)
    }
}
