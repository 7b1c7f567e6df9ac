//! The names found so far in a block, which rules may add to, widen and remove.

use std::ops::Range;

use super::block::{BLOCK, NOWHERE};

#[derive(Clone, Copy, Default)]
pub struct Span {
    end: u16,
    pub probability: f32,
    /// Whether a rule vouches that it is a literal place, whatever the network made of its tokens.
    pub is_plain: bool,
    /// Whether it is the owner of people, as in "Sylhet's team".
    pub owns_people: bool,
    /// Whether an offset starts from it.
    pub is_anchor: bool,
    /// For an abbreviation, the bytes of the name that it stands for.
    pub stands_for: Option<(usize, usize)>,
}

impl Span {
    pub fn new(probability: f32) -> Span {
        Span { probability, ..Span::default() }
    }

    pub fn plain(probability: f32) -> Span {
        Span { is_plain: true, ..Span::new(probability) }
    }
}

pub struct Spans {
    /// For each token, the first token of the span that it is in.
    starts: [u16; BLOCK],
    /// Valid at the first token of each span.
    spans: [Span; BLOCK],
    len: usize,
}

impl Spans {
    pub fn new() -> Spans {
        Spans { starts: [NOWHERE; BLOCK], spans: [Span::default(); BLOCK], len: 0 }
    }

    pub fn reset(&mut self, len: usize) {
        self.len = len;
        self.starts[..len].fill(NOWHERE);
    }

    /// The span that the token `at` is in.
    pub fn around(&self, at: usize) -> Option<(Range<usize>, Span)> {
        let start = usize::from(*self.starts[..self.len].get(at)?);
        self.spans.get(start).map(|span| (start..span.end.into(), *span))
    }

    pub fn starting_at(&self, at: usize) -> Option<(Range<usize>, Span)> {
        self.around(at).filter(|(words, _)| words.start == at)
    }

    pub fn is_free(&self, words: Range<usize>) -> bool {
        self.starts[words].iter().all(|&start| start == NOWHERE)
    }

    /// Removes every span that overlaps `words`.
    pub fn clear(&mut self, words: Range<usize>) {
        for at in words {
            if let Some((words, _)) = self.around(at) {
                self.starts[words].fill(NOWHERE);
            }
        }
    }

    /// Adds a span in place of any that it overlaps.
    pub fn set(&mut self, words: Range<usize>, span: Span) {
        self.clear(words.clone());
        self.spans[words.start] = Span { end: words.end as u16, ..span };
        self.starts[words.clone()].fill(words.start as u16);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_span_removes_the_whole_of_each_that_it_overlaps() {
        let mut spans = Spans::new();
        spans.reset(8);
        for words in [0..2, 3..6, 6..7, 1..4] {
            spans.set(words, Span::new(0.5));
        }
        let left: Vec<_> = (0..9).filter_map(|at| spans.starting_at(at)).map(|(words, _)| words).collect();
        assert_eq!(left, [1..4, 6..7]);
        assert_eq!(spans.around(3).map(|(words, _)| words), Some(1..4));
        assert!(spans.is_free(4..6) && !spans.is_free(5..7));
    }
}
