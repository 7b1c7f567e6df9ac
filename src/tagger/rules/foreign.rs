//! Reads what no network of the model knows against the gazetteer alone: scripts such as Greek and Korean and, with a
//! model that has only English, every other language.

use std::ops::Range;

use super::BlockView;
use crate::gazetteer::{NameKind, one_edit_away, size_of_population};
use crate::tagger::block::{Style, Word};
use crate::tagger::matches::Match;
use crate::tagger::spans::{Span, Spans};
use crate::text::{Case, Class, Script};

/// Where no capital sets a name apart, a place must be this large to outweigh an ordinary word spelt alike.
const UNMARKED_POPULATION: f32 = 100_000.0;
const CAPITALISED_POPULATION: f32 = 5_000.0;
const PROBABILITY: f32 = 0.8;

pub fn apply(view: &BlockView, spans: &mut Spans) {
    let mut start = 0;
    for sentence in view.block.words.chunk_by(|_, next| !next.starts_sentence) {
        let (words, is_foreign) = (start..start + sentence.len(), !view.is_multilingual && is_foreign(sentence));
        start = words.end;
        for at in words {
            let word = &view.block.words[at];
            let name = match word.token.class {
                Class::OtherScript | Class::Unspaced
                    if view.is_multilingual && Script::of(view.spelling(at)) != Script::Other =>
                {
                    None
                }
                Class::Latin if is_foreign => {
                    drop_unconfirmed(view, spans, at);
                    listed(view, at).filter(|words| stands_alone(view, words))
                }
                Class::OtherScript => listed(view, at).or_else(|| inflected(view, at)),
                Class::Unspaced => listed(view, at),
                _ => None,
            };
            if let Some(words) = name.filter(|words| spans.is_free(words.clone())) {
                spans.set(words, Span::plain(PROBABILITY));
            }
        }
    }
}

/// English knows most of its own longer words, and few of another language's.
fn is_foreign(sentence: &[Word]) -> bool {
    let telling = sentence.iter().filter(|word| {
        let token = &word.token;
        token.class == Class::Latin && token.case == Case::Lower && token.range().len() > 3 && !token.in_hashtag
    });
    let (all, known) =
        telling.fold((0, 0), |(all, known), word| (all + 1, known + usize::from(word.pieces.is_known_word())));
    all >= 3 && known * 4 <= all
}

fn drop_unconfirmed(view: &BlockView, spans: &mut Spans, at: usize) {
    let Some((words, span)) = spans.starting_at(at) else { return };
    let word = &view.block.words[at];
    let is_marked = word.token.is_capitalised() && !word.starts_sentence || word.token.in_hashtag;
    match view.matched(words.clone()) {
        Some(found) if is_marked || is_large(found, UNMARKED_POPULATION) && is_long(view, found, 5) => {
            spans.set(words, Span::plain(span.probability));
        }
        _ => spans.clear(words),
    }
}

fn is_large(found: Match, population: f32) -> bool {
    found.size >= size_of_population(population) && found.name_kind != NameKind::Code
}

fn is_long(view: &BlockView, found: Match, letters: usize) -> bool {
    view.text[view.block.bytes(found.words())].chars().count() >= letters
}

/// The gazetteer name that starts at `at`, if it is unlikely to be an ordinary word.
fn listed(view: &BlockView, at: usize) -> Option<Range<usize>> {
    let (word, found) = (&view.block.words[at], view.matches[at].starting?);
    let (population, letters) = match (word.token.case, word.token.class) {
        (Case::Lower, _) => return None,
        (_, Class::Unspaced) => (UNMARKED_POPULATION, 2),
        (Case::None, _) => (UNMARKED_POPULATION, 3),
        _ if word.starts_sentence || word.style == Style::Upper => (UNMARKED_POPULATION, 4),
        _ => (CAPITALISED_POPULATION, 3),
    };
    (is_large(found, population) && is_long(view, found, letters)).then(|| found.words())
}

/// Next to another capital, it is more likely a part of a person's name.
fn stands_alone(view: &BlockView, words: &Range<usize>) -> bool {
    let is_name = |word: &Word| word.token.is_capitalised() && !word.starts_sentence;
    ![words.start.wrapping_sub(1), words.end].iter().any(|&at| view.block.words.get(at).is_some_and(is_name))
}

/// A capitalised word one letter away from a large place's name, as case endings make it in Russian or Greek.
fn inflected(view: &BlockView, at: usize) -> Option<Range<usize>> {
    let word = &view.block.words[at];
    if word.token.case != Case::Title || word.starts_sentence || view.spelling(at).chars().count() < 5 {
        return None;
    }
    let (key, mut is_place) = (view.key(at..at + 1)?, false);
    let stem = str::from_utf8(&key).ok()?.char_indices().last()?.0;
    for (layer, pack) in view.gazetteer.layers.iter().enumerate() {
        one_edit_away(pack.keys.root(), &key, stem, |value| {
            let size = view.gazetteer.likeliest(layer, value).map_or(0, |hit| hit.entry.record.size());
            is_place |= size >= size_of_population(UNMARKED_POPULATION);
        });
    }
    Some(at..at + 1).filter(|words| is_place && stands_alone(view, words))
}
