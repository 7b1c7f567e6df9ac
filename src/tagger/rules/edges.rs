//! Mends spans that no name could have.

use std::ops::Range;

use super::BlockView;
use crate::language::{Generic, is_any};
use crate::tagger::spans::Spans;
use crate::text::Gap;

pub fn apply(view: &BlockView, spans: &mut Spans) {
    let mut at = 0;
    while at < view.matches.len() {
        let Some((words, span)) = spans.starting_at(at) else {
            at += 1;
            continue;
        };
        spans.clear(words.clone());
        let mut start = words.start;
        for end in (words.start + 1..=words.end).filter(|&end| end == words.end || is_break(view, end)) {
            if let Some(part) = trimmed(view, start..end) {
                spans.set(completed(view, part), span);
            }
            start = end;
        }
        at = words.end;
    }
}

/// No name goes on past an empty line, or a slash.
fn is_break(view: &BlockView, at: usize) -> bool {
    view.block.words[at].token.gap == Gap::Paragraph || view.spelling(at) == "/"
}

/// Without a dangling "of" or comma. `None` if no word is left, or only a common noun such as a heading's "District".
fn trimmed(view: &BlockView, words: Range<usize>) -> Option<Range<usize>> {
    let is_link = |at: usize| is_any(view.spelling(at), "of and , - / ( & #");
    let kept = words.clone().find(|&at| !is_link(at))?..words.clone().rfind(|&at| !is_link(at))? + 1;
    let is_bare_noun = kept.len() == 1 && Generic::of(view.spelling(kept.start)).is_some();
    let is_listed = view.matches[kept.start].covering.is_some_and(|found| found.size > 0);
    let has_word = view.block.words[kept.clone()].iter().any(|word| word.token.is_word());
    (has_word && (is_listed || !is_bare_noun)).then_some(kept)
}

/// Takes in the rest of a gazetteer name that the span cuts at an apostrophe or a hyphen, as in "Cox's Bazar".
fn completed(view: &BlockView, words: Range<usize>) -> Range<usize> {
    let Some(listed) = view.matches[words.start].covering.map(|found| found.words()) else { return words };
    let is_glued = |at: usize| view.block.words[at].token.gap == Gap::None && view.spelling(at) != ".";
    let is_cut = listed.start < words.start && is_glued(words.start) || words.end < listed.end && is_glued(words.end);
    let is_possessive = words.end + 2 == listed.end && view.spelling(words.end + 1).eq_ignore_ascii_case("s");
    if is_cut && !is_possessive && listed.end >= words.end { listed } else { words }
}
