//! Turns tag scores into spans, with a linear-chain CRF over BIOES tags.

use std::array::from_fn;
use std::ops::Range;

use super::block::BLOCK;
use super::network::Logits;

pub const TAGS: usize = 5;
const OUTSIDE: usize = 0;
const BEGIN: usize = 1;
const INSIDE: usize = 2;
const END: usize = 3;
const SINGLE: usize = 4;

type Scores = [f32; TAGS];

pub struct Crf {
    /// From tag to tag; minus infinity where a name would be left open or begun in its middle.
    transitions: [Scores; TAGS],
    odds: [Scores; TAGS],
}

pub struct Lattice {
    best_before: [[u8; TAGS]; BLOCK],
    tags: [u8; BLOCK],
    /// For each token and tag: the odds of that tag and all that follows, scaled to sum to one.
    onward: [Scores; BLOCK],
}

impl Lattice {
    pub fn new() -> Lattice {
        Lattice { best_before: [[0; TAGS]; BLOCK], tags: [0; BLOCK], onward: [[0.0; TAGS]; BLOCK] }
    }
}

fn normalised(odds: Scores) -> Scores {
    let total = odds.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    odds.map(|odds| odds / total)
}

fn best(scores: Scores) -> usize {
    (1..TAGS).fold(0, |best, tag| if scores[tag] > scores[best] { tag } else { best })
}

impl Crf {
    pub fn new(learned: [Scores; TAGS]) -> Crf {
        let allowed = |from, to| matches!(from, BEGIN | INSIDE) == matches!(to, INSIDE | END);
        let transitions: [Scores; TAGS] =
            from_fn(|from| from_fn(|to| if allowed(from, to) { learned[from][to] } else { f32::NEG_INFINITY }));
        Crf { transitions, odds: transitions.map(|row| row.map(f32::exp)) }
    }

    /// Visits the names in a run of tokens that has none on either side, each with the probability of just that span.
    pub fn decode(&self, logits: &[Logits], lattice: &mut Lattice, mut visit: impl FnMut(Range<usize>, f32)) {
        self.viterbi(logits, lattice);
        let tags = &lattice.tags[..logits.len()];
        if tags.iter().all(|&tag| usize::from(tag) == OUTSIDE) {
            return;
        }
        let mut after: Scores = from_fn(|tag| f32::from(tag == OUTSIDE));
        for (onward, logits) in lattice.onward.iter_mut().zip(logits).rev() {
            let top = logits[best(from_fn(|tag| logits[tag]))];
            let reach = |tag: usize| (0..TAGS).map(|next| self.odds[tag][next] * after[next]).sum::<f32>();
            after = normalised(from_fn(|tag| (logits[tag] - top).max(-30.0).exp() * reach(tag)));
            *onward = after;
        }
        // Given `onward`, the tags are a Markov chain, and a span's probability is a product along it.
        let mut marginals: Scores = from_fn(|tag| f32::from(tag == OUTSIDE));
        let (mut start, mut probability) = (0, 0.0);
        for (at, (&tag, onward)) in tags.iter().zip(&lattice.onward).enumerate() {
            let steps: [Scores; TAGS] = from_fn(|from| normalised(from_fn(|to| self.odds[from][to] * onward[to])));
            marginals = from_fn(|to| (0..TAGS).map(|from| marginals[from] * steps[from][to]).sum());
            let tag = usize::from(tag);
            match tag {
                BEGIN | SINGLE => (start, probability) = (at, marginals[tag]),
                INSIDE | END => probability *= steps[usize::from(tags[at.saturating_sub(1)])][tag],
                _ => {}
            }
            if matches!(tag, END | SINGLE) {
                visit(start..at + 1, probability.min(1.0));
            }
        }
    }

    fn viterbi(&self, logits: &[Logits], lattice: &mut Lattice) {
        let mut scores: Scores = from_fn(|tag| if tag == OUTSIDE { 0.0 } else { f32::NEG_INFINITY });
        let arriving =
            |scores: Scores, to: usize| -> Scores { from_fn(|from| scores[from] + self.transitions[from][to]) };
        for (logits, best_before) in logits.iter().zip(&mut lattice.best_before) {
            scores = from_fn(|to| {
                let arrivals = arriving(scores, to);
                best_before[to] = best(arrivals) as u8;
                arrivals[usize::from(best_before[to])] + logits[to]
            });
        }
        let mut tag = best(arriving(scores, OUTSIDE)) as u8;
        for at in (0..logits.len()).rev() {
            lattice.tags[at] = tag;
            tag = lattice.best_before[at][usize::from(tag)];
        }
    }
}
