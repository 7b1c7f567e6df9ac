//! Finds a town that opens a sentence, where its capital says nothing, by what is said of it: "Oroville was flooded".

use super::{BlockView, possessives};
use crate::gazetteer::{Kind, NameKind, size_of_population};
use crate::language::{english, is_any};
use crate::tagger::spans::{Span, Spans};

const LEAST_POPULATION: f32 = 5000.0;
const PROBABILITY: f32 = 0.8;

/// Whether the words from `at` on are a helping verb and what befalls a place.
pub fn is_said_of_a_place(view: &BlockView, at: usize) -> bool {
    let helpers = (at..at + 4).take_while(|&at| is_any(view.spelling(at), english::HELPING_WORDS)).count();
    let (first, second) = (view.spelling(at + helpers), view.spelling(at + helpers + 1));
    let is_phrase = |&(one, other): &(&str, &str)| first.eq_ignore_ascii_case(one) && is_any(second, other);
    helpers > 0 && (is_any(first, english::BEFALLS_PLACES) || english::BEFALLS_PLACES_IN_TWO.iter().any(is_phrase))
}

pub fn apply(view: &BlockView, spans: &mut Spans) {
    for (at, word) in
        view.block.words.iter().enumerate().filter(|(_, word)| word.starts_sentence && word.token.is_capitalised())
    {
        let Some(found) = view.matches[at].starting else { continue };
        let is_town = found.kind == Kind::Town
            && found.name_kind == NameKind::Main
            && found.size >= size_of_population(LEAST_POPULATION);
        // "Airport is closed" and "Bridge is cut off" are of no town.
        let is_noun = word.lower_elsewhere
            || found.len == 1
                && word.pieces.is_known_word()
                && found.size < size_of_population(10.0 * LEAST_POPULATION);
        // People have teams too, and their names are mostly words that the vocabulary has.
        let is_owner = || !word.pieces.is_known_word() && possessives::owns_people(view, found.words().end);
        let is_subject = || is_said_of_a_place(view, found.words().end) || is_owner();
        if is_town && !is_noun && spans.is_free(found.words()) && is_subject() {
            spans.set(found.words(), Span::plain(PROBABILITY));
        }
    }
}
