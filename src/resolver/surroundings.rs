//! Reads the few words around a name: a common noun that says what it is, and its link to the next name.

use std::ops::Range;

use crate::text::{Generic, Token, Tokens};

/// What stands between two names. Models store these numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Apart,
    /// "A and B", "A...B", "A/B"
    List,
    /// "A in B"
    Within,
    /// "A B", "A (B)"
    Beside,
    /// "A, B"
    Comma,
}

impl Link {
    pub fn between(text: &str, first: &Range<usize>, second: &Range<usize>) -> Link {
        let Some(gap) = text.get(first.end..second.start).filter(|gap| gap.len() <= 24) else { return Link::Apart };
        let gap = gap.strip_prefix('.').filter(|rest| rest.starts_with(',')).unwrap_or(gap);
        let core = gap.trim_matches(|c: char| c.is_whitespace() || c == '#');
        let word = core.trim_start_matches(',').trim_start();
        let is_any = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
        match core {
            _ if gap.matches('\n').count() > 1 => Link::Apart,
            "," => Link::Comma,
            "" | "(" | "-" | "|" => Link::Beside,
            _ if is_any(&["in", "in the", "of"]) => Link::Within,
            _ if is_any(&["and", "or", "&", "/", ";", "...", "…", "to", "and the", "...and"]) => Link::List,
            _ => Link::Apart,
        }
    }

    /// Whether the second name could be the area that the first lies in.
    pub fn may_qualify(self) -> bool {
        matches!(self, Link::Within | Link::Beside | Link::Comma)
    }

    pub fn may_list(self) -> bool {
        matches!(self, Link::List | Link::Comma)
    }
}

/// The common noun of "Kerala state" or "the town of Chico", and whether it is a plural that serves a whole list.
pub fn cue(text: &str, span: &Range<usize>) -> Option<(Generic, bool)> {
    const REACH: usize = 32;
    let after = &text[span.end..text.floor_char_boundary(span.end + REACH)];
    let last_word = text[span.clone()].rsplit_once(' ').map(|(_, last)| last);
    let next_word = Tokens::new(after).next().filter(Token::is_word).map(|word| &after[word.range()]);
    let mut before =
        text[text.ceil_char_boundary(span.start.saturating_sub(REACH))..span.start].split_whitespace().rev();
    let noun_before = before.next().filter(|word| word.eq_ignore_ascii_case("of")).and_then(|_| before.next());
    let noun = |word: Option<&str>| word.and_then(|word| Some((Generic::of(word)?, word.ends_with(['s', 'S']))));
    // "Ohio State" and "Chico City Council" name institutions, so only a plural or a small letter counts there.
    let is_common = |word: &&str| word.starts_with(char::is_lowercase) || word.ends_with(['s', 'S']);
    noun(last_word).or_else(|| noun(next_word.filter(is_common))).or_else(|| Some((noun(noun_before)?.0, false)))
}
