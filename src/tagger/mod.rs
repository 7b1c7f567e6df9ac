//! Finds the place names in a text, and says how each is used: a text goes in, and each [`Name`] comes out, in order.
//!
//! The `reader` describes a block of tokens. The gate picks those that could be in a name, the `network` scores them,
//! `decode` makes spans of the scores, and the `rules` mend those. English has a gate and a network of its own, and
//! `multilingual` has those of the other languages.

mod block;
mod decode;
mod features;
mod hashtags;
mod key_prefix;
mod lexicon;
mod local;
mod matches;
mod multilingual;
mod name;
mod network;
mod onnx;
mod packing;
mod part;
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
pub mod word_index;

use std::ops::{ControlFlow, Range};

pub use block::BLOCK;
use decode::{Crf, Lattice};
use lexicon::Lexicon;
pub use local::Home;
pub use name::{Name, Reading};
use network::{Activations, Logits, OUTPUTS};
pub use product::Arithmetic;
use reader::Reader;
use rules::{Abbreviations, BlockView};
use spans::{Span, Spans};
pub use stopwatch::{Stage, Stopwatch};
pub use taxonomy::{ToponymType, Usage};
pub use weights::Weights;
use word_index::WordIndex;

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
    /// Of this gazetteer's first layer and these weights.
    pub word_index: Option<WordIndex>,
    /// The sorted keys of what is never a place.
    pub ignored: &'e [Key],
    pub home: Option<Home<'e>>,
}

/// What tagging writes. It remembers words, so it serves one tagger only.
pub struct Scratch {
    reader: Box<Reader>,
    /// The tokens that pass the gate of the network that is at work.
    gated: [bool; BLOCK],
    /// The tokens that the English network scores: those that pass the gate, and those of given spans.
    scored: [bool; BLOCK],
    activations: Activations,
    multilingual_activations: Option<Activations>,
    logits: Box<[Logits]>,
    lattice: Box<Lattice>,
    spans: Box<Spans>,
    abbreviations: Abbreviations,
    phrases: Phrases,
    pub stopwatch: Stopwatch,
}

/// Links and user names never hold a place.
fn is_taggable(token: &Token) -> bool {
    !matches!(token.class, Class::Link | Class::Handle)
}

fn may_be_english(token: &Token) -> bool {
    matches!(token.class, Class::Latin | Class::Number | Class::Symbol)
}

/// Adds the names that `crf` finds in each run of `gated` tokens. `span` makes one of its probability.
fn decode(
    crf: &Crf,
    gated: &[bool],
    logits: &[Logits],
    lattice: &mut Lattice,
    spans: &mut Spans,
    span: fn(f32) -> Span,
) {
    let mut start = 0;
    for run in gated.chunk_by(|a, b| a == b) {
        if run[0] {
            crf.decode(&logits[start..start + run.len()], lattice, |words, probability| {
                spans.set(start + words.start..start + words.end, span(probability));
            });
        }
        start += run.len();
    }
}

impl<'e> Tagger<'e> {
    fn lexicon(self) -> Lexicon<'e> {
        let routing = self.weights.multilingual.as_ref().map(|others| &others.routing);
        Lexicon {
            vocabulary: &self.weights.english.vocabulary,
            routing,
            gazetteer: self.gazetteer,
            word_index: self.word_index,
        }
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
            scratch.reader.read(text, &mut tokens, self, &mut scratch.stopwatch);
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
        let Tagger { weights, gazetteer, ignored, home, .. } = self;
        scratch.spans.reset(scratch.reader.block.words.len());
        scratch.read_english(weights, given);
        scratch.read_other_languages(weights);
        scratch.stopwatch.lap(Stage::Network);

        let Scratch { reader, spans, abbreviations, phrases, stopwatch, .. } = scratch;
        let (block, is_multilingual) = (&reader.block, weights.multilingual.is_some());
        let view = BlockView { text, block, matches: &reader.matches[..block.words.len()], gazetteer, is_multilingual };
        view.apply(spans, abbreviations, phrases, ignored, home);
        stopwatch.lap(Stage::Rules);
    }
}

impl Scratch {
    /// Ready for use on the calling thread.
    pub fn new(weights: &Weights, limits: Limits) -> Scratch {
        Scratch {
            reader: Reader::new(limits),
            gated: [false; BLOCK],
            scored: [false; BLOCK],
            activations: weights.english.network.activations(limits.block_tokens),
            multilingual_activations: weights
                .multilingual
                .as_ref()
                .map(|others| others.part.network.activations(limits.block_tokens)),
            logits: vec![[0.0; OUTPUTS]; limits.block_tokens].into(),
            lattice: Box::new(Lattice::new()),
            spans: Box::new(Spans::new()),
            abbreviations: Abbreviations::default(),
            phrases: Phrases::default(),
            stopwatch: Stopwatch::default(),
        }
    }

    /// Makes it ready for use on the calling thread, after it has come from another.
    pub fn warm_up(&mut self, weights: &Weights) {
        weights.english.network.warm_up(&mut self.activations);
        if let (Some(others), Some(activations)) = (&weights.multilingual, &mut self.multilingual_activations) {
            others.part.network.warm_up(activations);
        }
    }

    fn read_english(&mut self, Weights { english, .. }: &Weights, given: &[Range<usize>]) {
        let Scratch { reader, gated, scored, activations, logits, lattice, spans, .. } = self;
        let len = reader.block.words.len();
        let is_foreign = |at: usize| reader.has_foreign && reader.is_foreign[at];
        english.gate(&reader.features[..len], gated);
        for (at, word) in reader.block.words.iter().enumerate() {
            gated[at] &= may_be_english(&word.token) && !is_foreign(at);
        }
        scored[..len].copy_from_slice(&gated[..len]);
        for at in given.iter().flat_map(|span| reader.words_in(span)) {
            scored[at] = !is_foreign(at);
        }
        let embed = |tokens: &[u16], inputs: &mut [i8]| english.embed(&reader.features, tokens, inputs);
        english.network.run(activations, &scored[..len], &reader.echoes[..len], embed, logits);
        decode(&english.crf, &gated[..len], logits, lattice, spans, Span::new);
    }

    /// No corpus in these languages tells usages apart, so every name counts as literal.
    fn read_other_languages(&mut self, weights: &Weights) {
        let Scratch { reader, gated, multilingual_activations, logits, lattice, spans, .. } = self;
        let (Some(others), Some(activations), true) =
            (&weights.multilingual, multilingual_activations, reader.has_foreign)
        else {
            return;
        };
        let (part, len) = (&others.part, reader.block.words.len());
        part.gate(&reader.foreign_features[..len], gated);
        for (at, word) in reader.block.words.iter().enumerate() {
            gated[at] &= reader.is_foreign[at] && is_taggable(&word.token);
        }
        let embed = |tokens: &[u16], inputs: &mut [i8]| part.embed(&reader.foreign_features, tokens, inputs);
        part.network.run(activations, &gated[..len], &reader.echoes[..len], embed, logits);
        decode(&part.crf, &gated[..len], logits, lattice, spans, Span::plain);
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
            Reading::of(&self.logits[words.end - scored_at_end..words.end])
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
