//! Tells whether a name is only a part of a street's name, in English, French, Spanish or Portuguese.

use std::ops::Range;

use super::streets::{Role, Senses, senses_of};
use super::{english, is_any};
use crate::text::{Class, Gap, Token, Tokens};

const REACH_BYTES: usize = 48;
const MOST_WORDS: usize = 4;

/// How a name stands to a street word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InStreet {
    No,
    /// Other words stand between, so it may be the town: "Rue Geffrard Port-au-Prince".
    Perhaps,
    Yes,
}

/// Whether a name that ends in `word` is a street's, and no place's: Leeds Road is seldom in Leeds.
pub fn ends_a_street(word: &str) -> bool {
    let senses = senses_of(word);
    senses.has(Role::KindAfter)
        || senses.has(Role::WeakKindAfter) && (senses.is_abbreviation || is_any(word, english::SELDOM_BUT_STREETS))
}

/// It comes before a street's name, and means little else.
fn surely_leads(senses: &Senses) -> bool {
    senses.has(Role::KindBefore) && !senses.has(Role::KindAfter) && !senses.is_abbreviation
}

/// It does so too, unless it ends an English street's name or is an ordinary word.
fn may_lead(senses: &Senses) -> bool {
    senses.has(Role::KindBefore)
        || senses.has(Role::WeakKindBefore) && (senses.is_abbreviation || senses.has(Role::WeakKindAfter))
}

/// Whether `word` says that the name which it opens or ends is a street's.
pub fn is_street_word(word: &str) -> bool {
    ends_a_street(word) || may_lead(senses_of(word))
}

pub fn in_street(text: &str, name: &Range<usize>) -> InStreet {
    let before = if follows_plain_word(text, name) { InStreet::No } else { by_word_before(text, name) };
    match (before, by_word_after(text, name)) {
        (InStreet::Yes, _) | (_, InStreet::Yes) => InStreet::Yes,
        (InStreet::No, InStreet::No) => InStreet::No,
        _ => InStreet::Perhaps,
    }
}

fn by_word_after(text: &str, name: &Range<usize>) -> InStreet {
    let after = &text[name.end..text.floor_char_boundary(name.end + REACH_BYTES)];
    let is_marked = text[name.clone()].starts_with(char::is_uppercase);
    let mut words = Tokens::new(after).peekable();
    for between in 0..2 {
        // "The Sylhet road" is a road to Sylhet, and "Sylhet streets" are in it.
        let is_part = |word: &Token| {
            word.is_word()
                && word.is_capitalised() == is_marked
                && &after[word.start.saturating_sub(1)..word.start] == " "
        };
        let Some(word) =
            words.next().filter(|word| after.is_char_boundary(word.start.saturating_sub(1)) && is_part(word))
        else {
            break;
        };
        let spelling = &after[word.range()];
        if ends_a_street(spelling) {
            // "St" and "Dr" are then likelier to be titles, and "Avenue" to lead.
            let next =
                words.find(|next| &after[next.range()] != ".").filter(|next| next.is_word() && next.gap <= Gap::Space);
            let leads = (is_any(spelling, "st dr") || may_lead(senses_of(spelling)))
                && next
                    .is_some_and(|next| next.is_capitalised() && !is_any(&after[next.range()], english::NEVER_NAMES));
            return if between == 0 && !leads { InStreet::Yes } else { InStreet::Perhaps };
        }
        if is_any(spelling, english::NEVER_NAMES) {
            break;
        }
    }
    InStreet::No
}

/// A short cut for most names in prose, such as "floods in Leeds", at which `by_word_before` would stop at once.
fn follows_plain_word(text: &str, name: &Range<usize>) -> bool {
    let Some(before) = text[..name.start].strip_suffix(' ') else { return false };
    let len = before.bytes().rev().take(REACH_BYTES / 2).take_while(u8::is_ascii_lowercase).count();
    let (earlier, word) = before.split_at(before.len() - len);
    let senses = senses_of(word);
    let is_marked = text[name.clone()].starts_with(char::is_uppercase);
    len > 0
        && earlier.ends_with(' ')
        && !may_lead(senses)
        && (is_marked && !senses.has(Role::Particle) || is_any(word, english::NEVER_NAMES))
}

fn by_word_before(text: &str, name: &Range<usize>) -> InStreet {
    let before = &text[text.ceil_char_boundary(name.start.saturating_sub(REACH_BYTES))..name.start];
    let before = before.rsplit('\n').next().unwrap_or_default();
    let mut tokens = heapless::HistoryBuf::<Token, 12>::new();
    tokens.extend(
        Tokens::new(before)
            .filter(|token| !matches!(&before[token.range()], "." | "'" | "’" | "-" | "/") || token.gap >= Gap::Space),
    );
    let mut back = tokens.oldest_ordered().rev().map(|token| (token, &before[token.range()])).peekable();
    let (is_marked, mut between) = (text[name.clone()].starts_with(char::is_uppercase), 0);
    while let Some((token, spelling)) = back.next().filter(|(token, _)| token.is_word() && between <= MOST_WORDS) {
        let follows_name = back.peek().is_some_and(|&(earlier, spelling)| {
            let is_ordinal = token.gap >= Gap::Space && earlier.class == Class::Latin && earlier.gap == Gap::None;
            is_ordinal
                || earlier.is_word()
                    && !is_any(spelling, english::NEVER_NAMES)
                    && !is_any(spelling, "e et y en em na no")
        });
        let senses = senses_of(spelling);
        let may_lead = may_lead(senses) && !follows_name && (token.is_capitalised() || !is_marked || between == 0);
        // "Route 9" and "the place Jacmel calls home" lead nothing.
        let is_ordinary = is_any(spelling, "place route r")
            && !token.is_capitalised()
            && back.peek().is_some_and(|(earlier, _)| earlier.is_word());
        // "R-Raleigh" is a party and a seat.
        if surely_leads(senses) || may_lead && !is_ordinary && !before[token.end..].starts_with('-') {
            return if between == 0 { InStreet::Yes } else { InStreet::Perhaps };
        }
        if !senses.has(Role::Particle) || is_any(spelling, english::NEVER_NAMES) {
            if is_any(spelling, english::NEVER_NAMES) && spelling != "A" || is_marked && !token.is_capitalised() {
                break;
            }
            between += 1;
        }
    }
    InStreet::No
}

#[cfg(test)]
mod tests {
    use super::InStreet::*;
    use super::*;

    #[test]
    fn the_short_cut_is_taken_only_where_the_words_before_say_no() {
        const WORDS: [&str; 12] =
            ["rue", "Rue", "de", "la", "in", "a", "av", "route", "hits", "Capois", "5th", "x.org/"];
        let (mut random, mut taken) = (fastrand::Rng::with_seed(3), 0);
        for round in 0..2000 {
            let before: String = (0..4).flat_map(|_| [WORDS[random.usize(..WORDS.len())], " "]).collect();
            let (text, name) = (format!("{before}{}", ["Lima", "lima"][round % 2]), before.len()..before.len() + 4);
            if follows_plain_word(&text, &name) {
                assert_eq!(by_word_before(&text, &name), No, "{text}");
                taken += 1;
            }
        }
        assert!(taken > 200);
    }

    #[test]
    fn a_street_word_claims_the_name_that_it_leads_or_ends() {
        for (marked, verdict) in [
            ("12 Rue [Toulouse], porte 3", Yes),
            ("accident allée de la [Marne]", Yes),
            ("BATIDA: 40 AV [LISBOA]", Yes),
            ("R DA [BAHIA] & R X", Yes),
            ("en la calle [Córdoba] 12", Yes),
            ("fuego en Avda. de [Murcia]", Yes),
            ("fuego en C/ [Murcia]", Yes),
            ("N [OXFORD] PIKE; UNIT 3", Yes),
            ("at 9 [Leeds] Street now", Yes),
            ("AV GENERAL [LIMA]", Perhaps),
            ("3 Rue Capois [Jacmel]", Perhaps),
            ("[Jacmel] St. Anne", Perhaps),
            ("Rue Capois, [Jacmel]", No),
            ("Rue Capois in [Jacmel]", No),
            ("Flatbush Ave [Brooklyn]", No),
            ("5th Avenue [New York]", No),
            ("the [Sylhet] road is cut", No),
            ("Ann Lee, R-[Raleigh]", No),
            ("the route to [Jacmel]", No),
            ("the place [Jacmel] needs most", No),
            ("é[Lima]é", No),
        ] {
            let (start, end) = (marked.find('[').unwrap(), marked.find(']').unwrap() - 1);
            assert_eq!(in_street(&marked.replace(['[', ']'], ""), &(start..end)), verdict, "{marked}");
        }
    }
}
