//! Two of the corrections of Wang et al. (DM_NLP, 2019). The third, dropping a suffix, is the resolver's.

use std::ops::Range;

use super::BlockView;
use crate::language::{is_any, is_locality};
use crate::tagger::spans::{Span, Spans};
use crate::text::{Case, hash};

/// A text may define this many abbreviations at a time; one more replaces the oldest.
const MAX_ABBREVIATIONS: usize = 64;
const MAX_LETTERS: usize = 8;
const MAX_NAME_BYTES: usize = 256;

/// Takes "Western" into "Western Cape", where the gazetteer has the longer name.
pub fn extend_by_locality(view: &BlockView, spans: &mut Spans) {
    for at in 1..view.matches.len() {
        let Some((words, span)) = spans.starting_at(at) else { continue };
        // In prose, "southern Africa" is a part of Africa and "Southern Africa" a name of its own.
        let agrees_in_case = |start: usize| {
            view.block.words[start].token.is_capitalised() == view.block.words[at].token.is_capitalised()
        };
        let start = (at.saturating_sub(3)..at).find(|&start| {
            view.matched(start..words.end).is_some() && is_locality(view.spelling(start)) && agrees_in_case(start)
        });
        if let Some(start) = start {
            spans.set(start..words.end, span);
        }
    }
}

/// The abbreviations that a text has defined so far, as in "Papua New Guinea (PNG)".
#[derive(Default)]
pub struct Abbreviations(heapless::HistoryBuf<Definition, MAX_ABBREVIATIONS>);

struct Definition {
    letters: u32,
    name: Range<usize>,
}

impl Abbreviations {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn apply(&mut self, view: &BlockView, spans: &mut Spans) {
        for (at, word) in view.block.words.iter().enumerate().filter(|(_, word)| word.token.case == Case::Upper) {
            let letters = hash(view.spelling(at).as_bytes());
            if let Some(name) = defined_for(view, spans, at) {
                self.0.write(Definition { letters, name });
            }
            let applies = |known: &&Definition| known.letters == letters && known.name.end <= word.token.start;
            let Some(known) = self.0.iter().filter(applies).max_by_key(|known| known.name.end) else { continue };
            let mut span = match spans.around(at) {
                None => Span::plain(0.8),
                Some((words, span)) if words.len() == 1 => span,
                Some(_) => continue,
            };
            span.stands_for = Some((known.name.start, known.name.end));
            spans.set(at..at + 1, span);
        }
    }
}

/// The gazetteer name, just before the token `at`, whose initials that token gives in brackets.
fn defined_for(view: &BlockView, spans: &Spans, at: usize) -> Option<Range<usize>> {
    let letters = view.spelling(at);
    let bracket = at.checked_sub(1).filter(|&before| view.spelling(before) == "(" && view.spelling(at + 1) == ")")?;
    let last = bracket.checked_sub(1 + usize::from(view.spelling(bracket.checked_sub(1)?) == ","))?;
    let (tagged, _) = spans.around(last).filter(|_| (2..=MAX_LETTERS).contains(&letters.len()))?;
    // The tagger may have left out "Republic of", where the gazetteer has it.
    let listed = view.matches[last].covering.map(|found| found.words()).filter(|words| words.end == tagged.end);
    let words = [Some(tagged), listed].into_iter().flatten().find(|words| {
        let is_initial = |&at: &usize| !is_any(view.spelling(at), "of the and");
        let initials = words.clone().filter(is_initial).filter_map(|at| view.spelling(at).chars().next());
        initials.filter(|initial| initial.is_uppercase()).eq(letters.chars())
    })?;
    let key = view.key(words.clone()).filter(|_| view.block.bytes(words.clone()).len() <= MAX_NAME_BYTES)?;
    view.gazetteer.values(&key).next().map(|_| view.block.bytes(words))
}
