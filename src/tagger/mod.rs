//! Finds the place names in a text, and says how each is used.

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
mod product;
mod rules;
mod spans;
mod stopwatch;
mod taxonomy;
mod vocabulary;
mod weights;

use std::ops::Range;

pub use block::BLOCK;
use block::Block;
use decode::Lattice;
use features::{FEATURES, Features};
use lexicon::Lexicon;
use matches::Matches;
pub use name::{Name, Reading};
use network::Activations;
pub use product::Arithmetic;
use rules::{Abbreviations, Scene};
use spans::{Span, Spans};
pub use stopwatch::{Stage, Stopwatch};
pub use taxonomy::{ToponymType, Usage};
use vocabulary::Vocabulary;
pub use weights::Weights;

#[cfg(feature = "internals")]
pub mod probe;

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

/// Reads a text a block at a time, up to the network's input.
struct Reader<'e> {
    gazetteer: &'e Gazetteer,
    lexicon: Lexicon<'e>,
    block: Block,
    matches: [Matches; BLOCK],
    features: [Features; BLOCK],
    echoes: [u16; BLOCK],
}

impl<'e> Reader<'e> {
    fn new(gazetteer: &'e Gazetteer, vocabulary: &'e Vocabulary, limits: Limits) -> Box<Self> {
        let (matches, features) = ([Matches::default(); BLOCK], [[0; FEATURES.len()]; BLOCK]);
        let lexicon = Lexicon::new(vocabulary, gazetteer, limits.cached_words);
        Box::new(Reader {
            gazetteer,
            lexicon,
            block: Block::new(limits.block_tokens),
            matches,
            features,
            echoes: [0; BLOCK],
        })
    }

    /// Starts on a text, and returns the tokens that `read` takes.
    fn start<'t>(&mut self, text: &'t str) -> impl Iterator<Item = Token> + use<'e, 't> {
        self.block.is_last = true;
        let (gazetteer, vocabulary) = (self.gazetteer, self.lexicon.vocabulary);
        hashtags::split(text, gazetteer, vocabulary)
    }

    fn read(&mut self, text: &str, tokens: &mut impl Iterator<Item = Token>, stopwatch: &mut Stopwatch) {
        self.block.refill(text, tokens, &mut self.lexicon);
        stopwatch.lap(Stage::Tokens);
        matches::find(text, &self.block, self.gazetteer, &mut self.matches);
        for (at, word) in self.block.words.iter().enumerate() {
            self.features[at] = features::describe(&self.block, &self.matches[at], at);
            self.echoes[at] = word.echo;
        }
        stopwatch.lap(Stage::Gazetteer);
    }

    /// The tokens that overlap `bytes`.
    fn words_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let start = self.block.words.partition_point(|word| word.token.end <= bytes.start);
        start..self.block.words.partition_point(|word| word.token.start < bytes.end).max(start)
    }
}

/// Links and user names never hold a place, and other scripts are left to the rules.
fn is_taggable(token: &Token) -> bool {
    matches!(token.class, Class::Latin | Class::Number | Class::Symbol)
}

/// One thread's tagger, with all of its scratch.
pub struct Tagger<'e> {
    weights: &'e Weights,
    ignored: &'e [Key],
    reader: Box<Reader<'e>>,
    /// The tokens that could be in a name, and so get the network's time.
    open: [bool; BLOCK],
    activations: Activations,
    lattice: Box<Lattice>,
    spans: Box<Spans>,
    abbreviations: Abbreviations,
    phrases: Phrases,
    pub stopwatch: Stopwatch,
}

impl<'e> Tagger<'e> {
    /// `ignored` holds the sorted keys of what is never a place.
    pub fn new(weights: &'e Weights, gazetteer: &'e Gazetteer, ignored: &'e [Key], limits: Limits) -> Self {
        Tagger {
            weights,
            ignored,
            reader: Reader::new(gazetteer, &weights.vocabulary, limits),
            open: [false; BLOCK],
            activations: weights.network.activations(limits.block_tokens),
            lattice: Box::new(Lattice::new()),
            spans: Box::new(Spans::new()),
            abbreviations: Abbreviations::default(),
            phrases: Phrases::default(),
            stopwatch: Stopwatch::default(),
        }
    }

    /// Visits the names of `text` in order. With `given` spans, sorted by start, the names found are only context.
    pub fn tag(&mut self, text: &str, given: Option<&[Range<usize>]>, phrases: Phrases, mut visit: impl FnMut(Name)) {
        self.phrases = phrases;
        self.abbreviations.clear();
        let mut tokens = self.reader.start(text);
        let (mut pending, mut reported_until) = (given.unwrap_or_default(), 0);
        loop {
            self.reader.read(text, &mut tokens, &mut self.stopwatch);
            let block = &self.reader.block;
            let border = block.words.get(block.owned.end).map_or(usize::MAX, |next| next.token.start);
            let (here, later) = pending.split_at(pending.partition_point(|span| span.start < border));
            pending = later;
            self.find_spans(text, here);

            let block = &self.reader.block;
            let mut here = here.iter().peekable();
            for (words, span) in block.owned.clone().filter_map(|at| self.spans.starting_at(at)) {
                let bytes = block.bytes(words.clone());
                while let Some(given) = here.next_if(|given| given.start < bytes.end) {
                    reported_until = reported_until.max(given.end);
                    visit(self.given_name(given));
                }
                if bytes.start >= reported_until {
                    reported_until = bytes.end;
                    visit(self.name(bytes, words, span, given.is_none()));
                }
            }
            for given in here {
                reported_until = reported_until.max(given.end);
                visit(self.given_name(given));
            }
            self.stopwatch.lap(Stage::Resolver);
            if block.is_last {
                return;
            }
        }
    }

    fn find_spans(&mut self, text: &str, given: &[Range<usize>]) {
        self.open_gate();
        let Tagger { weights, reader, activations, spans, .. } = self;
        let len = reader.block.words.len();
        let mut wanted = self.open;
        given.iter().for_each(|span| wanted[reader.words_in(span)].fill(true));
        let embed = |tokens: &[u16], inputs: &mut [i8]| weights.embed(&reader.features, tokens, inputs);
        weights.network.run(activations, &wanted[..len], &reader.echoes[..len], embed);

        spans.reset(len);
        let mut start = 0;
        for run in self.open[..len].chunk_by(|a, b| a == b) {
            if run[0] {
                let found = |words: Range<usize>, p| spans.set(start + words.start..start + words.end, Span::new(p));
                weights.crf.decode(&activations.logits[start..start + run.len()], &mut self.lattice, found);
            }
            start += run.len();
        }
        self.open = wanted;
        self.stopwatch.lap(Stage::Network);
        let scene = Scene { text, block: &reader.block, matches: &reader.matches[..len], gazetteer: reader.gazetteer };
        scene.apply(spans, &mut self.abbreviations, &mut self.phrases, self.ignored);
        self.stopwatch.lap(Stage::Rules);
    }

    /// A linear model of each token and its two neighbours, which lets nearly every name through and little else.
    fn open_gate(&mut self) {
        let words = &self.reader.block.words;
        let mut scores = self.reader.features[..words.len()].iter().map(|features| self.weights.gate_scores(features));
        let (mut previous, mut current) = ([0; 3], scores.next().unwrap_or_default());
        for (open, word) in self.open.iter_mut().zip(words) {
            let next = scores.next().unwrap_or_default();
            *open = previous[2] + current[1] + next[0] >= self.weights.gate_threshold && is_taggable(&word.token);
            (previous, current) = (current, next);
        }
    }

    fn given_name(&self, bytes: &Range<usize>) -> Name {
        let words = self.reader.words_in(bytes);
        let mut span = self.spans.around(words.start).filter(|(same, _)| *same == words).unwrap_or_default().1;
        span.probability = 1.0;
        self.name(bytes.clone(), words, span, true)
    }

    fn name(&self, bytes: Range<usize>, words: Range<usize>, span: Span, is_reported: bool) -> Name {
        let all = &self.reader.block.words;
        let first = all.get(words.start).or(all.last());
        // A rule may have widened the span over tokens that the network did not see.
        let seen = words.end - self.open[words.clone()].iter().rev().take_while(|&&open| open).count()..words.end;
        let is_plain = span.is_plain || seen.is_empty();
        let mut reading = if is_plain { Reading::PLAIN } else { Reading::of(&self.activations.logits[seen]) };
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
            written_near: None,
        }
    }
}
