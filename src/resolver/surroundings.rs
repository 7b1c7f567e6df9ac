//! Reads the few words around a name: a common noun that says what it is, and its link to the next name.

use std::ops::Range;

use crate::language::{Generic, english, is_any};
use crate::text::{Class, Token, Tokens};

/// Names with more than this between them are apart.
const LONGEST_LINK_BYTES: usize = 24;
const NOUN_REACH_BYTES: usize = 32;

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
        let Some(gap) = text.get(first.end..second.start).filter(|gap| gap.len() <= LONGEST_LINK_BYTES) else {
            return Link::Apart;
        };
        let gap = gap.strip_prefix('.').filter(|rest| rest.starts_with(',')).unwrap_or(gap);
        let core = gap.trim_matches(|c: char| c.is_whitespace() || c == '#');
        let word = core.trim_start_matches(',').trim_start();
        let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
        match core {
            _ if gap.matches('\n').count() > 1 => Link::Apart,
            "," => Link::Comma,
            "" | "(" | "-" | "|" => Link::Beside,
            _ if is_among(&["in", "in the", "of"]) => Link::Within,
            _ if is_among(&["and", "or", "&", "/", ";", "...", "…", "to", "and the", "...and"]) => Link::List,
            _ => Link::Apart,
        }
    }

    /// The same, but a number after the first is a part of it: "Delmas 33, Port-au-Prince".
    pub fn in_address(text: &str, first: &Range<usize>, second: &Range<usize>) -> Link {
        let gap = text.get(first.end..second.start).unwrap_or_default();
        let number = gap.len() - gap.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == '#').len();
        Link::between(text, &(first.start..first.end + number), second)
    }

    /// Whether the second name could be the area that the first lies in.
    pub fn may_qualify(self) -> bool {
        matches!(self, Link::Within | Link::Beside | Link::Comma)
    }

    pub fn may_list(self) -> bool {
        matches!(self, Link::List | Link::Comma)
    }
}

/// The words before `start`, nearest first, as far back as a few can lie.
pub fn words_before(text: &str, start: usize) -> impl Iterator<Item = &str> {
    text[text.ceil_char_boundary(start.saturating_sub(2 * NOUN_REACH_BYTES))..start].split_whitespace().rev()
}

/// Empty if there is none.
pub fn word_before(text: &str, start: usize) -> &str {
    words_before(text, start).next().unwrap_or_default()
}

/// Empty if there is none, or if a mark comes first.
pub fn word_after(text: &str, end: usize) -> &str {
    let after = text[end..text.floor_char_boundary(end + NOUN_REACH_BYTES)].trim_start_matches([' ', '-']);
    after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}

/// Whether a text is an address, a title or a log's fields, and neither a sentence nor a post.
pub fn is_label(text: &str) -> bool {
    const LONGEST_BYTES: usize = 160;
    let is_of_a_post =
        |token: Token| token.in_hashtag && token.is_word() || matches!(token.class, Class::Link | Class::Handle);
    text.len() <= LONGEST_BYTES
        && !text.split(|c: char| !c.is_alphabetic()).any(|word| is_any(word, english::SENTENCE_WORDS))
        && !Tokens::new(text).any(is_of_a_post)
}

/// A common noun that says what kind of place a name is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noun {
    pub generic: Generic,
    /// Whether it serves a whole list, as in "Polk and Story counties".
    pub is_plural: bool,
}

impl Noun {
    fn of(word: &str) -> Option<Noun> {
        Some(Noun { generic: Generic::of(word)?, is_plural: word.ends_with(['s', 'S']) })
    }
}

/// The common noun of "Polk County", "Kerala state" or "the town of Chico".
pub fn common_noun(text: &str, span: &Range<usize>) -> Option<Noun> {
    noun_at_end(&text[span.clone()]).or_else(|| noun_after(text, span.end)).or_else(|| noun_before(text, span.start))
}

fn noun_at_end(name: &str) -> Option<Noun> {
    Noun::of(name.rsplit_once(' ')?.1)
}

fn noun_after(text: &str, end: usize) -> Option<Noun> {
    let after = &text[end..text.floor_char_boundary(end + NOUN_REACH_BYTES)];
    let word = &after[Tokens::new(after).next().filter(Token::is_word)?.range()];
    // "Ohio State" and "Chico City Council" name institutions, so only a plural or a small letter counts here.
    Noun::of(word).filter(|noun| noun.is_plural || word.starts_with(char::is_lowercase))
}

fn noun_before(text: &str, start: usize) -> Option<Noun> {
    let before = &text[text.ceil_char_boundary(start.saturating_sub(NOUN_REACH_BYTES))..start];
    let mut words = before.split_whitespace().rev();
    words.next().filter(|word| word.eq_ignore_ascii_case("of"))?;
    Some(Noun { generic: Generic::of(words.next()?)?, is_plural: false })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_read_from_the_gap_between_two_names() {
        for (gap, link) in [
            (", ", Link::Comma),
            ("., ", Link::Comma),
            (" (", Link::Beside),
            (" #", Link::Beside),
            (" IN THE ", Link::Within),
            (", and ", Link::List),
            (",\n\n", Link::Apart),
            (" flooded, as did ", Link::Apart),
        ] {
            let text = format!("A{gap}B");
            assert_eq!(Link::between(&text, &(0..1), &(text.len() - 1..text.len())), link, "{gap:?}");
        }
    }

    #[test]
    fn a_common_noun_may_stand_in_after_or_before_the_name() {
        let noun = |generic, is_plural| Some(Noun { generic, is_plural });
        for (before, name, after, expected) in [
            ("in ", "Polk County", "", noun(Generic::District, false)),
            ("", "Kerala", " state", noun(Generic::Province, false)),
            ("Polk and ", "Story", " Counties", noun(Generic::District, true)),
            ("the towns of ", "Chico", "", noun(Generic::Town, false)),
            ("", "Ohio", " State won", None),
            ("a town near ", "Chico", "", None),
        ] {
            let span = before.len()..before.len() + name.len();
            assert_eq!(common_noun(&format!("{before}{name}{after}"), &span), expected, "{name}");
        }
    }
}
