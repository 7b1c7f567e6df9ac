//! Tells whether a name is only a part of a street's name, in English, French, Spanish or Portuguese.

use std::ops::Range;

use super::{StreetWord, english, is_any};
use crate::text::{Class, Gap, Key, Token, Tokens, fold_letters};

/// These come before a street's name, and mean little else.
const LEADING: &str = "rue rues ruelle impasse chemin allee cours quai calle avenida avda carrera calzada camino paseo \
                       pasaje rua travessa trav estrada estr alameda rodovia beco praca pca viaduto";
/// These do so too, unless they end an English street's name or are ordinary words.
const LEADING_OR_TRAILING: &str = "avenue ave av boulevard blvd bd route rte r place ruta largo";
/// These end a street's name, beside each [`StreetWord::Ordinary`].
const TRAILING: &str = "pike pk tpke turnpike ln dr pkwy expy expressway freeway ct pl cir ter terrace cres crescent \
                        byp bypass alley";
/// The small words that may stand between a leading word and the name.
const PARTICLES: &str = "de du des d la le les l del los las el da do dos das";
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

fn is_among(word: &str, list: &str) -> bool {
    let mut folded = Key::new();
    fold_letters(word, &mut folded).is_some() && is_any(&folded, list)
}

fn ends_a_street(word: &str) -> bool {
    StreetWord::of(word) == Some(StreetWord::Ordinary) || is_any(word, TRAILING)
}

/// Whether `word` says that the name which it opens or ends is a street's.
pub fn is_street_word(word: &str) -> bool {
    ends_a_street(word) || is_among(word, LEADING) || is_among(word, LEADING_OR_TRAILING)
}

pub fn in_street(text: &str, name: &Range<usize>) -> InStreet {
    match (by_word_before(text, name), by_word_after(text, name)) {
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
            let may_lead = is_any(spelling, "st dr") || is_any(spelling, LEADING_OR_TRAILING);
            let leads = may_lead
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

fn by_word_before(text: &str, name: &Range<usize>) -> InStreet {
    let before = &text[text.ceil_char_boundary(name.start.saturating_sub(REACH_BYTES))..name.start];
    let before = before.rsplit('\n').next().unwrap_or_default();
    let mut tokens = heapless::HistoryBuf::<Token, 12>::new();
    tokens.extend(
        Tokens::new(before)
            .filter(|token| !matches!(&before[token.range()], "." | "'" | "’" | "-") || token.gap >= Gap::Space),
    );
    let mut back = tokens.oldest_ordered().rev().map(|token| (token, &before[token.range()])).peekable();
    let (is_marked, mut between) = (text[name.clone()].starts_with(char::is_uppercase), 0);
    while let Some((token, spelling)) = back.next().filter(|(token, _)| token.is_word() && between <= MOST_WORDS) {
        let follows_name = back.peek().is_some_and(|&(earlier, spelling)| {
            let is_ordinal = token.gap >= Gap::Space && earlier.class == Class::Latin && earlier.gap == Gap::None;
            is_ordinal || earlier.is_word() && !is_any(spelling, english::NEVER_NAMES) && !is_any(spelling, "e et y")
        });
        let may_lead = is_among(spelling, LEADING_OR_TRAILING)
            && !follows_name
            && (token.is_capitalised() || !is_marked || between == 0);
        // "Route 9" and "the place Jacmel calls home" lead nothing.
        let is_ordinary = is_any(spelling, "place route r")
            && !token.is_capitalised()
            && back.peek().is_some_and(|(earlier, _)| earlier.is_word());
        // "R-Raleigh" is a party and a seat.
        if is_among(spelling, LEADING) || may_lead && !is_ordinary && !before[token.end..].starts_with('-') {
            return if between == 0 { InStreet::Yes } else { InStreet::Perhaps };
        }
        if !is_among(spelling, PARTICLES) {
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
    fn a_street_word_claims_the_name_that_it_leads_or_ends() {
        for (marked, verdict) in [
            ("12 Rue [Toulouse], porte 3", Yes),
            ("accident allée de la [Marne]", Yes),
            ("BATIDA: 40 AV [LISBOA]", Yes),
            ("R DA [BAHIA] & R X", Yes),
            ("en la calle [Córdoba] 12", Yes),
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
