//! Decides whether a country's initials mean it, where they could be a word: "refugees from CAR", but "CAR ON FIRE".

use std::ops::Range;

use super::BlockView;
use crate::gazetteer::{Entry, Kind, NameKind};
use crate::language::is_any;
use crate::tagger::block::Style;
use crate::tagger::spans::{Span, Spans};
use crate::text::{Case, Gap};

const PROBABILITY: f32 = 0.8;
/// Two letters stand for too much else.
const LEAST_LETTERS: usize = 3;
/// How many tokens away another name can speak for the initials.
const COMPANY_TOKENS: usize = 12;
const PLACE_PREPOSITIONS: &str = "in from into across throughout";
/// After these, capitals only stress a common noun: "my CAR".
const DETERMINERS: &str = "a an my your his her our their this that one no";

pub fn apply(view: &BlockView, spans: &mut Spans) {
    for (at, word) in view.block.words.iter().enumerate().filter(|(_, word)| word.token.case == Case::Upper) {
        let is_country = view.matches[at]
            .alone
            .is_some_and(|found| found.kind == Kind::Country && found.name_kind == NameKind::Abbreviation);
        if !is_country || word.token.range().len() < LEAST_LETTERS {
            continue;
        }
        let words = at..at + 1;
        // Their capitals say nothing among others, or where the text has the word in small letters too.
        if word.style == Style::Upper || word.lower_elsewhere {
            let is_tagged = spans.around(at).is_some_and(|(tagged, _)| tagged == words);
            if is_tagged && spells_a_word(view, at) && company(view, spans, at) == 0 {
                spans.clear(words);
            }
        } else if spans.is_free(words.clone()) && stands_as_a_place(view, spans, at) {
            spans.set(words, Span::plain(PROBABILITY));
        }
    }
}

/// The vocabulary also knows "USA" and "UAE", but no word has their shape.
fn spells_a_word(view: &BlockView, at: usize) -> bool {
    let vowels = view.spelling(at).bytes().map(|letter| b"AEIOU".contains(&letter));
    view.block.words[at].pieces.is_known_word() && vowels.eq([false, true, false])
}

/// Whether it is an item or a cell of its own, with countries around it.
fn is_listed_among_countries(view: &BlockView, spans: &Spans, at: usize) -> bool {
    let words = &view.block.words;
    let is_in_phrase = |other: usize| {
        words.get(other).is_some_and(|word| word.token.is_word())
            && words[at.max(other)].token.gap <= Gap::Space
            && view.spelling(other) != "and"
    };
    !at.checked_sub(1).is_some_and(is_in_phrase) && !is_in_phrase(at + 1) && company(view, spans, at) >= 2
}

fn stands_as_a_place(view: &BlockView, spans: &Spans, at: usize) -> bool {
    // The network has judged other initials by their use: IOM is seldom the Isle of Man.
    if !spells_a_word(view, at) {
        return is_listed_among_countries(view, spans, at);
    }
    let before = |count: usize| at.checked_sub(count).map_or("", |before| view.spelling(before));
    let starts_longer_name = view.block.words.get(at + 1).is_some_and(|next| {
        next.token.gap <= Gap::Space && next.token.is_capitalised()
            || next.token.gap == Gap::None && view.spelling(at + 1) == "-"
    });
    let follows_preposition = is_any(before(1 + usize::from(is_any(before(1), "the"))), PLACE_PREPOSITIONS);
    !starts_longer_name && !is_any(before(1), DETERMINERS) && (follows_preposition || company(view, spans, at) > 0)
}

/// How many other countries are named nearby, and places in this one.
fn company(view: &BlockView, spans: &Spans, at: usize) -> usize {
    let Some(country) = likeliest(view, at..at + 1) else { return 0 };
    let nearby = (at.saturating_sub(COMPANY_TOKENS)..=at + COMPANY_TOKENS).filter_map(|other| spans.starting_at(other));
    // A code or a demonym is no company: "CAR ON US 422".
    let named = nearby.map(|(words, _)| words).filter(|words| {
        view.matched(words.clone()).is_some_and(|found| matches!(found.name_kind, NameKind::Main | NameKind::Preferred))
    });
    named
        .filter_map(|words| likeliest(view, words))
        .filter(|other| other.feature.kind == Kind::Country || country.contains(other))
        .count()
}

fn likeliest(view: &BlockView, words: Range<usize>) -> Option<Entry> {
    let key = view.key(words)?;
    let hits = view.gazetteer.values(&key).filter_map(|(layer, value)| view.gazetteer.likeliest(layer, value));
    hits.max_by_key(|hit| hit.prior()).map(|hit| hit.entry)
}
