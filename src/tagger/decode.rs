//! A linear-chain CRF over BIOES tags: each token's tag scores go in, and spans come out, each with its probability.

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

#[cfg(test)]
mod tests {
    use super::*;

    /// The spans of a sequence of tags, and its score, which is minus infinity if no names could give it.
    fn spans_and_score(crf: &Crf, logits: &[Logits], tags: &[usize]) -> (Vec<Range<usize>>, f32) {
        let path = [&[OUTSIDE], tags, &[OUTSIDE]].concat();
        let of_transitions: f32 = path.windows(2).map(|pair| crf.transitions[pair[0]][pair[1]]).sum();
        let of_tags: f32 = tags.iter().zip(logits).map(|(&tag, logits)| logits[tag]).sum();
        let starts = (0..tags.len()).filter(|&at| matches!(tags[at], BEGIN | SINGLE));
        let ends = (0..tags.len()).filter(|&at| matches!(tags[at], END | SINGLE));
        (starts.zip(ends).map(|(start, end)| start..end + 1).collect(), of_transitions + of_tags)
    }

    #[test]
    fn spans_and_their_probabilities_equal_those_of_trying_every_sequence() {
        const TOKENS: usize = 4;
        let mut random = fastrand::Rng::with_seed(3);
        let mut score = || random.f32() * 4.0 - 2.0;
        let mut long_spans = 0;
        for _ in 0..40 {
            let crf = Crf::new(from_fn(|_| from_fn(|_| score())));
            let logits: [Logits; TOKENS] = from_fn(|_| from_fn(|_| score()));
            let tags_of = |number: usize| from_fn::<_, TOKENS, _>(|at| number / TAGS.pow(at as u32) % TAGS);
            let all: Vec<_> =
                (0..TAGS.pow(TOKENS as u32)).map(|number| spans_and_score(&crf, &logits, &tags_of(number))).collect();
            let total: f32 = all.iter().map(|(_, score)| score.exp()).sum();

            let mut found = Vec::new();
            crf.decode(&logits, &mut Lattice::new(), |span, probability| {
                let with_span = all.iter().filter(|(spans, _)| spans.contains(&span));
                let expected = with_span.map(|(_, score)| score.exp()).sum::<f32>() / total;
                assert!((probability - expected).abs() < 1e-4, "{span:?}: {probability}, not {expected}");
                long_spans += usize::from(span.len() > 1);
                found.push(span);
            });
            assert_eq!(found, all.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0);
        }
        assert!(long_spans > 10);
    }
}
