//! Finds countries as tables write them: "Korea, Dem. People's Rep.", "Solomon Is." and "Iran (Islamic Republic of)".
//!
//! The gazetteer says whether some words can be a country. This says where such a name starts and ends.

use std::ops::Range;

use super::BlockView;
use crate::gazetteer::Kind;
use crate::language::is_any;
use crate::language::states::{self, Spelling};
use crate::tagger::spans::{Span, Spans};
use crate::text::{Case, Class, Gap};

/// How many tokens a name may have before the one that shows its form, and after it.
const MOST_TOKENS_BESIDE: usize = 10;
/// A longer word before a full stop only ends its sentence.
const MOST_ABBREVIATED_BYTES: usize = 5;
const PROBABILITY: f32 = 0.95;

pub fn apply(view: &BlockView, spans: &mut Spans) {
    let mut read_until = 0;
    for (at, word) in view.block.words.iter().enumerate() {
        if word.token.class == Class::Latin
            && at >= read_until
            && (starts_inverted_part(view, at) || word.token.is_capitalised() && is_shortened(view, at))
            && let Some(words) = name_around(view, spans, at, read_until)
        {
            read_until = words.end;
            // The network's own reading of a listed name stays.
            if view.matched(words.clone()).is_none() || spans.is_free(words.clone()) {
                spans.set(words, Span::plain(PROBABILITY));
            }
        }
    }
}

fn is_country(view: &BlockView, at: usize) -> bool {
    view.matches.get(at).and_then(|here| here.covering).is_some_and(|found| found.kind == Kind::Country)
}

/// Whether the word at `at` follows a name and a bracket, or is a word of state after a name and a comma.
fn starts_inverted_part(view: &BlockView, at: usize) -> bool {
    if at < 2 || view.block.words[at - 1].token.class != Class::Symbol || view.matches[at - 2].covering.is_none() {
        return false;
    }
    let spelling = view.spelling(at);
    let is_of_state = || {
        spelling.len() == 1
            || spelling == "The"
            || states::spelling(spelling).is_some()
            || states::are_initials(spelling)
    };
    match view.spelling(at - 1) {
        "(" => true,
        "," => view.block.words[at].token.is_capitalised() && is_of_state(),
        _ => false,
    }
}

/// Whether the capitalised word at `at` may be an abbreviation, or says what the country beside it is: "Korea Republic".
fn is_shortened(view: &BlockView, at: usize) -> bool {
    let (token, spelling) = (view.block.words[at].token, view.spelling(at));
    let is_listed = view.matches[at].covering.is_some_and(|found| found.len > 1);
    if spelling.len() <= MOST_ABBREVIATED_BYTES && view.text[token.end..].starts_with('.') {
        // "U.S." is a name as it stands.
        return spelling.len() > 1 || !is_listed;
    }
    let are_initials = token.case == Case::Upper && states::are_initials(spelling);
    let follows_name = at > 0 && view.block.words[at - 1].token.is_capitalised();
    follows_name && spelling.len() < MOST_ABBREVIATED_BYTES && states::spelling(spelling) == Some(Spelling::Short)
        || !is_listed && follows_name && is_country(view, at - 1) && (are_initials || states::is_noun(spelling))
        || !is_listed && are_initials && is_country(view, at + 1)
}

/// The longest country's name that has the token `at`, and starts no earlier than `least`.
fn name_around(view: &BlockView, spans: &Spans, at: usize, least: usize) -> Option<Range<usize>> {
    let is_joined = |at: usize| view.block.words.get(at).is_some_and(|word| word.token.gap <= Gap::Space);
    let can_be_inside = |at: usize| {
        view.block.words[at].token.is_capitalised()
            || matches!(view.spelling(at), "," | "(" | ")" | "." | "'" | "’" | "s" | "-" | "&")
            || is_any(view.spelling(at), states::LINKS)
            || view.spelling(at + 1) == ")"
    };
    let before = (least..at).rev().take(MOST_TOKENS_BESIDE).take_while(|&at| is_joined(at + 1) && can_be_inside(at));
    let after = (at + 1..).take(MOST_TOKENS_BESIDE).take_while(|&at| is_joined(at) && can_be_inside(at));
    let (first, last) = (before.last().unwrap_or(at), after.last().unwrap_or(at));
    (first..=at).filter(|&start| can_start(view, start)).find_map(|start| {
        let last_words = (at..=last).rev().filter(|&last| last > start && view.block.words[last].token.is_word());
        last_words.map(|last| Candidate::new(view, start, last)).find_map(|candidate| {
            let spelling = &view.text[view.block.bytes(candidate.words.clone())];
            let is_country = view.gazetteer.country_in_table_form(spelling).is_some();
            (is_country && candidate.is_complete(spans)).then_some(candidate.words)
        })
    })
}

/// Not in the middle of a longer name, as in "New Jersey, Is."
fn can_start(view: &BlockView, at: usize) -> bool {
    view.block.words[at].token.is_capitalised()
        && !is_any(view.spelling(at), states::LINKS)
        && view.matches[at].covering.is_none_or(|found| found.words().start == at)
}

/// Tokens that may be a country's name.
struct Candidate<'v> {
    view: &'v BlockView<'v>,
    words: Range<usize>,
    last_word: usize,
}

impl<'v> Candidate<'v> {
    /// Takes in an abbreviation's full stop after `last_word`, and the end of a bracket that is open.
    fn new(view: &'v BlockView, start: usize, last_word: usize) -> Self {
        let spelling = view.spelling(last_word);
        let is_abbreviated = || match states::spelling(spelling) {
            _ if is_any(spelling, states::LINKS) => false,
            None if spelling.len() > 1 && view.matched(start..last_word + 1).is_some() => false,
            Some(known) => known == Spelling::Short,
            None => spelling.len() == 1 || !is_country(view, last_word) && !states::are_initials(spelling),
        };
        let mut end = last_word + 1;
        end += usize::from(view.spelling(end) == "." && is_abbreviated());
        let last_bracket = (start..end).rev().map(|at| view.spelling(at)).find(|mark| matches!(*mark, "(" | ")"));
        end += usize::from(last_bracket == Some("(") && view.spelling(end) == ")");
        Candidate { view, words: start..end, last_word }
    }

    fn position(&self, word: &str) -> Option<usize> {
        self.words.clone().find(|&at| self.view.spelling(at).eq_ignore_ascii_case(word))
    }

    fn ends_in(&self, mark: &str) -> bool {
        self.view.spelling(self.words.end - 1) == mark
    }

    /// The word that follows in the same cell, or nothing.
    fn next_word(&self) -> &str {
        let next = self.view.block.words.get(self.words.end).map(|next| next.token);
        let is_close = next.is_some_and(|next| next.gap <= Gap::Space && next.is_word());
        if is_close { self.view.spelling(self.words.end) } else { "" }
    }

    /// Whether the name stops here, and its last words do not start what follows, as in "Sudan, South Kordofan".
    fn is_complete(&self, spans: &Spans) -> bool {
        let (view, next_word) = (self.view, self.next_word());
        let last_word = view.spelling(self.last_word);
        match (self.position("("), self.position(")")) {
            (Some(_), None) | (None, Some(_)) => return false,
            (Some(_), Some(_)) if self.ends_in(")") => return true,
            _ => {}
        }
        let is_hyphenated = view.text[view.block.bytes(self.words.clone()).end..].starts_with('-');
        if is_hyphenated || is_any(last_word, "and") || matches!(next_word, "of" | "OF" | "the") {
            return false;
        }
        if let Some(comma) = self.position(",") {
            return next_word.is_empty() || self.stands_in_prose(comma);
        }
        // "Rep. Chad Smith" is a member of parliament, and "Cook Is Fired" a headline.
        let may_be_title = self.position("rep") == Some(self.words.start) && self.position("of").is_none();
        let may_be_verb = is_any(last_word, "is");
        let is_before_figure =
            view.block.words.get(self.words.end).is_some_and(|next| next.token.class == Class::Number);
        let may_end_sentence = !(self.ends_in(".") && is_before_figure);
        if may_be_verb && may_end_sentence && self.follows_title_case() && spans.starting_at(self.words.start).is_none()
        {
            return false;
        }
        if may_be_title || may_be_verb && !self.ends_in(".") {
            return next_word.is_empty();
        }
        !is_any(last_word, states::LINKS) && (self.ends_in(".") || !next_word.starts_with(char::is_uppercase))
    }

    fn follows_title_case(&self) -> bool {
        let (words, start) = (&self.view.block.words, self.words.start);
        start > 0
            && words[start].token.gap == Gap::Space
            && words[start - 1].token.case == Case::Title
            && self.view.spelling(start - 1) != "The"
    }

    /// Whether an inverted name counts although a word follows it. "In Samoa, American troops" has none.
    fn stands_in_prose(&self, comma: usize) -> bool {
        let view = self.view;
        let tail =
            || (comma..self.words.end).map(|at| view.spelling(at)).filter(|word| word.starts_with(char::is_uppercase));
        let names_state = tail().any(|word| word == "R" || states::is_noun(word) || states::are_initials(word));
        // Before a capital, a lone "Rep." may be a title: "Georgia, Rep. Lewis said".
        let starts_next_entry = is_country(view, self.words.end) && view.spelling(self.words.end + 1) == ",";
        let is_closed = self.ends_in(".") && (tail().count() > 1 || starts_next_entry);
        names_state && (is_closed || !self.next_word().starts_with(char::is_uppercase))
    }
}
