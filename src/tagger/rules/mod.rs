//! What the network cannot know: tables, other scripts, the user's lists, and the gazetteer's corrections.
//!
//! A block's spans go in, and each rule in turn adds to them, widens them or removes them. A rule is a file here and a
//! line in `BlockView::apply`.

mod corrections;
mod countries;
mod country_initials;
mod edges;
mod foreign;
mod home;
mod offsets;
mod own_places;
mod possessives;
mod storms;
mod subjects;
mod tables;

use std::ops::Range;

pub use corrections::Abbreviations;

use super::block::Block;
use super::local::Home;
use super::matches::{Match, Matches};
use super::spans::Spans;
use crate::gazetteer::Gazetteer;
use crate::phrases::Phrases;
use crate::text::{Key, fold_name};

/// What the rules read: a block, its text and its gazetteer matches.
pub struct BlockView<'a> {
    pub text: &'a str,
    pub block: &'a Block,
    pub matches: &'a [Matches],
    pub gazetteer: &'a Gazetteer,
    /// Whether the model has a network for other languages than English.
    pub is_multilingual: bool,
}

impl BlockView<'_> {
    fn spelling(&self, at: usize) -> &str {
        self.block.words.get(at).map_or("", |word| &self.text[word.token.range()])
    }

    fn key(&self, words: Range<usize>) -> Option<Key> {
        fold_name(&self.text[self.block.bytes(words)])
    }

    /// The match that is exactly these words.
    fn matched(&self, words: Range<usize>) -> Option<Match> {
        let here = self.matches.get(words.start)?;
        [here.starting, here.alone].into_iter().flatten().find(|found| found.words() == words)
    }

    /// Runs every rule, in order. `ignored` is sorted.
    pub fn apply(
        &self,
        spans: &mut Spans,
        abbreviations: &mut Abbreviations,
        phrases: &mut Phrases,
        ignored: &[Key],
        home: Option<Home>,
    ) {
        edges::apply(self, spans);
        foreign::apply(self, spans);
        tables::apply(self, spans);
        subjects::apply(self, spans);
        if let Some(home) = home {
            home::apply(self, home, spans);
        }
        storms::apply(self, spans);
        corrections::extend_by_locality(self, spans);
        countries::apply(self, spans);
        country_initials::apply(self, spans);
        abbreviations.apply(self, spans);
        own_places::apply(self, spans);
        possessives::apply(self, spans);
        offsets::apply(self, spans, phrases);
        for at in (0..self.matches.len()).filter(|_| !ignored.is_empty()) {
            if let Some((words, _)) = spans.starting_at(at)
                && self.key(words.clone()).is_some_and(|key| ignored.binary_search(&key).is_ok())
            {
                spans.clear(words);
            }
        }
    }
}
