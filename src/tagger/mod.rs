//! Finds the place names in a text, and says how each is used: a text goes in, and each [`Name`] comes out, in order.
//!
//! The `reader` describes a block of tokens. The gate picks those that could be in a name, the `network` scores them,
//! `decode` makes spans of the scores, and the `rules` mend those.

mod block;
mod decode;
mod features;
mod hashtags;
mod lexicon;
mod matches;
mod name;
mod network;
mod onnx;
mod packing;
#[cfg(feature = "internals")]
pub mod probe;
mod product;
mod reader;
#[cfg(any(feature = "cli", feature = "internals"))]
pub mod reference;
mod rules;
mod spans;
mod stopwatch;
mod taxonomy;
mod vocabulary;
mod weights;

use std::ops::{ControlFlow, Range};

pub use block::BLOCK;
use decode::Lattice;
use lexicon::Lexicon;
pub use name::{Name, Reading};
use network::Activations;
pub use product::Arithmetic;
use reader::Reader;
pub use rules::Home;
use rules::{Abbreviations, BlockView};
use spans::{Span, Spans};
pub use stopwatch::{Stage, Stopwatch};
pub use taxonomy::{ToponymType, Usage};
pub use weights::Weights;

use crate::gazetteer::Gazetteer;
use crate::phrases::Phrases;
use crate::text::{Class, Key, Token};

/// How much one thread's tagger holds at a time.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The words whose look-ups are remembered.
    pub cached_words: usize,
    /// The tokens that are tagged at once.
    pub block_tokens: usize,
}

/// What tagging reads, which all threads share.
#[derive(Clone, Copy)]
pub struct Tagger<'e> {
    pub weights: &'e Weights,
    pub gazetteer: &'e Gazetteer,
    /// The sorted keys of what is never a place.
    pub ignored: &'e [Key],
    pub home: Option<Home<'e>>,
}

/// What tagging writes. It remembers words, so it serves one tagger only.
pub struct Scratch {
    reader: Box<Reader>,
    /// The tokens that the network scores: those that pass the gate, and those of given spans.
    scored: [bool; BLOCK],
    activations: Activations,
    lattice: Box<Lattice>,
    spans: Box<Spans>,
    abbreviations: Abbreviations,
    phrases: Phrases,
    pub stopwatch: Stopwatch,
}

/// Links and user names never hold a place, and other scripts are left to the rules.
fn is_taggable(token: &Token) -> bool {
    matches!(token.class, Class::Latin | Class::Number | Class::Symbol)
}

impl<'e> Tagger<'e> {
    fn lexicon(self) -> Lexicon<'e> {
        Lexicon { vocabulary: &self.weights.vocabulary, gazetteer: self.gazetteer }
    }

    /// Visits the names of `text` in order. With `given` spans, sorted by start, the names found are only context.
    pub fn tag(
        self,
        scratch: &mut Scratch,
        text: &str,
        given: Option<&[Range<usize>]>,
        phrases: Phrases,
        mut visit: impl FnMut(Name) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        scratch.phrases = phrases;
        scratch.abbreviations.clear();
        let mut tokens = scratch.reader.start(text, self.lexicon());
        let mut given_later = given.unwrap_or_default();
        let mut visited_until = 0;
        loop {
            scratch.reader.read(text, &mut tokens, self.lexicon(), &mut scratch.stopwatch);
            let block = &scratch.reader.block;
            let border = block.words.get(block.owned.end).map_or(usize::MAX, |next| next.token.start);
            let (given_here, rest) = given_later.split_at(given_later.partition_point(|span| span.start < border));
            given_later = rest;
            self.find_spans(scratch, text, given_here);

            let block = &scratch.reader.block;
            let mut given_here = given_here.iter().peekable();
            for (words, span) in block.owned.clone().filter_map(|at| scratch.spans.starting_at(at)) {
                let bytes = block.bytes(words.clone());
                while let Some(given) = given_here.next_if(|given| given.start < bytes.end) {
                    visited_until = visited_until.max(given.end);
                    visit(scratch.given_name(given))?;
                }
                if bytes.start >= visited_until {
                    visited_until = bytes.end;
                    visit(scratch.name(bytes, words, span, given.is_none()))?;
                }
            }
            for given in given_here {
                visited_until = visited_until.max(given.end);
                visit(scratch.given_name(given))?;
            }
            scratch.stopwatch.lap(Stage::Resolver);
            if block.is_last {
                return ControlFlow::Continue(());
            }
        }
    }

    /// Fills `scratch.spans` for the current block.
    fn find_spans(self, scratch: &mut Scratch, text: &str, given: &[Range<usize>]) {
        let Tagger { weights, gazetteer, ignored, home } = self;
        let Scratch { reader, scored, activations, lattice, spans, abbreviations, phrases, stopwatch } = scratch;
        let len = reader.block.words.len();
        let gated = self.gate(reader);
        *scored = gated;
        for span in given {
            scored[reader.words_in(span)].fill(true);
        }
        let embed = |tokens: &[u16], inputs: &mut [i8]| weights.embed(&reader.features, tokens, inputs);
        weights.network.run(activations, &scored[..len], &reader.echoes[..len], embed);

        spans.reset(len);
        let mut start = 0;
        for run in gated[..len].chunk_by(|a, b| a == b) {
            if run[0] {
                let logits = &activations.logits[start..start + run.len()];
                weights.crf.decode(logits, lattice, |words, probability| {
                    spans.set(start + words.start..start + words.end, Span::new(probability));
                });
            }
            start += run.len();
        }
        stopwatch.lap(Stage::Network);

        let view = BlockView { text, block: &reader.block, matches: &reader.matches[..len], gazetteer };
        view.apply(spans, abbreviations, phrases, ignored, home);
        stopwatch.lap(Stage::Rules);
    }

    /// Which tokens could be in a name, by a linear model of each and its two neighbours. It lets nearly every name
    /// through and little else.
    fn gate(self, reader: &Reader) -> [bool; BLOCK] {
        let words = &reader.block.words;
        let mut scores = reader.features[..words.len()].iter().map(|features| self.weights.gate_scores(features));
        let mut gated = [false; BLOCK];
        let mut previous = [0; 3];
        let mut current = scores.next().unwrap_or_default();
        for (passes, word) in gated.iter_mut().zip(words) {
            let next = scores.next().unwrap_or_default();
            *passes = previous[2] + current[1] + next[0] >= self.weights.gate_threshold && is_taggable(&word.token);
            previous = current;
            current = next;
        }
        gated
    }
}

impl Scratch {
    /// Ready for use on the calling thread.
    pub fn new(weights: &Weights, limits: Limits) -> Scratch {
        Scratch {
            reader: Reader::new(limits),
            scored: [false; BLOCK],
            activations: weights.network.activations(limits.block_tokens),
            lattice: Box::new(Lattice::new()),
            spans: Box::new(Spans::new()),
            abbreviations: Abbreviations::default(),
            phrases: Phrases::default(),
            stopwatch: Stopwatch::default(),
        }
    }

    /// Makes it ready for use on the calling thread, after it has come from another.
    pub fn warm_up(&mut self, weights: &Weights) {
        weights.network.warm_up(&mut self.activations);
    }

    fn given_name(&self, bytes: &Range<usize>) -> Name {
        let words = self.reader.words_in(bytes);
        let tagged = self.spans.around(words.start).filter(|(same, _)| *same == words);
        let mut span = tagged.map(|(_, span)| span).unwrap_or_default();
        span.probability = 1.0;
        self.name(bytes.clone(), words, span, true)
    }

    fn name(&self, bytes: Range<usize>, words: Range<usize>, span: Span, is_reported: bool) -> Name {
        let all = &self.reader.block.words;
        let first = all.get(words.start).or(all.last());
        // A rule may have widened the span over tokens that the network did not see.
        let scored_at_end = self.scored[words.clone()].iter().rev().take_while(|&&is_scored| is_scored).count();
        let mut reading = if span.is_plain || scored_at_end == 0 {
            Reading::PLAIN
        } else {
            Reading::of(&self.activations.logits[words.end - scored_at_end..words.end])
        };
        if span.owns_people && reading.toponym_type.usage() == Usage::Literal {
            reading.toponym_type = ToponymType::AssociativeModifier;
        }
        Name {
            spelled: span.stands_for.map_or(bytes.clone(), |(start, end)| start..end),
            span: bytes,
            probability: span.probability,
            reading,
            sentence: first.map_or(0, |word| word.sentence),
            paragraph: first.map_or(0, |word| word.paragraph),
            is_reported,
            is_anchor: span.is_anchor,
            is_in_street: false,
            written_near: None,
        }
    }
}
