//! Reads "Sylhet's team" as associative. The network has seen too few possessives to judge that for a small place.

use super::BlockView;
use crate::language::{english, is_any};
use crate::tagger::spans::Spans;
use crate::text::{Class, Gap};

/// Whether `noun`, in the singular or the plural, stands for people, who could be anywhere.
fn is_people(noun: &str) -> bool {
    let singular = noun.strip_suffix(['s', 'S']).unwrap_or(noun);
    is_any(singular, english::PEOPLE)
}

/// "Sylhet's police station" is a building.
fn is_site(noun: &str) -> bool {
    is_any(noun, english::SITES)
}

/// Whether the words from `at` on are "'s" and a noun for people.
pub fn owns_people(view: &BlockView, at: usize) -> bool {
    let is_possessive = matches!(view.spelling(at), "'" | "’")
        && matches!(view.spelling(at + 1), "s" | "S")
        && view.block.words[at..at + 2].iter().all(|word| word.token.gap == Gap::None);
    if !is_possessive {
        return false;
    }
    // One word may come first: "Sylhet's cricket team".
    let is_in_phrase = |&noun: &usize| {
        let next = view.block.words.get(noun);
        next.is_some_and(|word| word.token.class == Class::Latin && !word.starts_sentence)
    };
    let head = (at + 2..at + 4).take_while(is_in_phrase).filter(|&noun| is_people(view.spelling(noun))).last();
    head.is_some_and(|noun| !is_site(view.spelling(noun + 1)))
}

pub fn apply(view: &BlockView, spans: &mut Spans) {
    let is_sign = |at: usize| view.block.words[at].token.class == Class::Symbol;
    for at in (1..view.block.words.len()).filter(|&at| is_sign(at) && owns_people(view, at)) {
        if let Some((words, mut span)) = spans.around(at - 1).filter(|(words, _)| words.end == at) {
            span.owns_people = true;
            spans.set(words, span);
        }
    }
}
