//! Finds every name of the user's own places, and says how sure it is that the place is meant.

use std::ops::Range;

use super::BlockView;
use super::home::is_beside_a_name;
use crate::language::{english, is_any};
use crate::tagger::block::Style;
use crate::tagger::spans::{Span, Spans};

/// For a name that reads as an everyday word or a person's, and for one in a text whose capitals say nothing.
const DOUBTFUL: f32 = 0.2;
const UNMARKED: f32 = 0.75;

pub fn apply(view: &BlockView, spans: &mut Spans) {
    let mut at = 0;
    while let Some(here) = view.matches.get(at) {
        let words = at..at + usize::from(here.own_len);
        at = words.end.max(at + 1);
        // A camp called Salaam does not break up Dar es Salaam.
        let is_part = |(around, _): (Range<usize>, Span)| {
            around.end >= words.end && around.len() > words.len() && view.matched(around).is_some()
        };
        if !words.is_empty() && !spans.around(words.start).is_some_and(is_part) {
            // Where the network saw the same name, it still says how the name is used.
            let span = match spans.around(words.start).filter(|(around, _)| *around == words) {
                Some((_, tagged)) if !tagged.is_plain => Span::new(1.0),
                Some(_) => Span::plain(1.0),
                None => Span::plain(probability(view, &words)),
            };
            spans.set(words, span);
        }
    }
}

/// Of a name that nothing else took for a place's.
fn probability(view: &BlockView, words: &Range<usize>) -> f32 {
    let first = &view.block.words[words.start];
    let is_everyday = words.len() == 1 && first.pieces.is_known_word();
    let mut before = (words.start.saturating_sub(2)..words.start).map(|at| view.spelling(at));
    match () {
        () if before.any(|word| is_any(word, english::PLACE_CUES)) => 1.0,
        () if words.len() == 1 && is_beside_a_name(view, words) => DOUBTFUL,
        () if is_everyday && first.style == Style::Prose && !first.token.is_capitalised() => DOUBTFUL,
        () if is_everyday && first.style != Style::Prose => UNMARKED,
        () => 1.0,
    }
}
