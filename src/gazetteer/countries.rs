//! Reads a country's name as tables write it: "Congo, Dem. Rep." goes in, and the key of the name in full comes out.
//!
//! No such form is stored. Its parts are put in order and its abbreviations spelled out in every way that a pack's keys
//! allow, and it counts only if that gives a country.

use super::{Cursor, Gazetteer, Kind, NameKind};
use crate::language::states::{self, Spelling};
use crate::language::{ends_a_street, is_any};
use crate::text::{Case, Class, Key, Token, Tokens, fold_token};

/// The most words in a name, apart from "of", "the" and "and".
const MAX_WORDS: usize = 10;
/// What may stand before each word, whether the text has it or not.
const LINKS: [&str; 5] = ["", "of", "ofthe", "and", "andthe"];
/// The most letters that an unknown abbreviation may lack.
const MOST_LETTERS_CUT: usize = 8;
/// Bounds the search for one name.
const MAX_STEPS: u32 = 4000;

/// A word of the name.
#[derive(Clone, Copy)]
struct Word<'t> {
    token: Token,
    spelling: &'t str,
    has_full_stop: bool,
    /// Whether it is one of several letters with full stops, as in "D.P.R."
    is_initial: bool,
}

/// A name's words, and where its comma or bracket is among them.
struct Words<'t> {
    all: heapless::Vec<Word<'t>, MAX_WORDS>,
    tail: Option<usize>,
}

impl<'t> Words<'t> {
    fn of(name: &'t str) -> Option<Words<'t>> {
        let mut words = Words { all: heapless::Vec::new(), tail: None };
        for token in Tokens::new(name) {
            let spelling = &name[token.range()];
            match (token.class, spelling) {
                (Class::Latin, _) if is_any(spelling, states::LINKS) => {}
                (Class::Latin, "s" | "S") if name[..token.start].ends_with(['\'', '’']) => {}
                (Class::Latin, _) => {
                    let has_full_stop = name[token.end..].starts_with('.');
                    let before = words
                        .all
                        .last_mut()
                        .filter(|last| last.spelling.len() == 1 && last.token.end + 1 == token.start);
                    let is_initial = spelling.len() == 1 && before.map(|before| before.is_initial = true).is_some();
                    words.all.push(Word { token, spelling, has_full_stop, is_initial }).ok()?;
                }
                (_, "," | "(" | "[") if words.tail.is_none() => words.tail = Some(words.all.len()),
                (_, "." | ")" | "]" | "'" | "’" | "-" | "&") => {}
                _ => return None,
            }
        }
        Some(words)
    }

    /// Where the part starts that belongs in front: "Korea, North", or without a comma "Korea DPR".
    fn inverted_at(&self) -> Option<usize> {
        let Some(tail) = self.tail else {
            let (last, rest) = self.all.split_last()?;
            // "CONGO RD" and "congo dr" are streets.
            let stands_out = last.token.case == Case::Upper && rest.last()?.token.case == Case::Title;
            let may_be_street = ends_a_street(last.spelling) && !stands_out;
            let is_republic =
                states::spellings_out(last.spelling).any(|word| word == "republic") || last.are_initials();
            let start = self.all.iter().rposition(|word| !word.is_of_state())? + 1;
            return (is_republic && !may_be_street).then_some(start);
        };
        self.all[tail..].iter().all(Word::is_of_state).then_some(tail)
    }
}

impl Word<'_> {
    fn are_initials(&self) -> bool {
        self.token.case != Case::Title && states::are_initials(self.spelling)
    }

    fn is_of_state(&self) -> bool {
        self.is_initial || self.are_initials() || states::spelling(self.spelling).is_some()
    }
}

/// The search of one pack's keys.
struct Search<'a> {
    gazetteer: &'a Gazetteer,
    layer: usize,
    steps_left: u32,
}

impl Gazetteer {
    /// The layer and the key's value of the country that `name` is an inverted or abbreviated form of.
    pub fn country_in_table_form(&self, name: &str) -> Option<(usize, u64)> {
        let words = Words::of(name)?;
        let is_short = |word: &Word| {
            word.has_full_stop || word.are_initials() || states::spelling(word.spelling) == Some(Spelling::Short)
        };
        let inverted_at = words.inverted_at().filter(|&at| at > 0);
        // Packs list some names with their brackets, as "Cocos (Keeling) Islands". A comma may only part two names.
        let may_be_listed = if words.tail.is_some() { name.contains('(') } else { words.all.iter().any(is_short) };
        let in_order = (may_be_listed && words.all.len() > 1).then_some(0);
        [in_order, inverted_at].into_iter().flatten().find_map(|first| {
            let mut ordered = words.all.clone();
            ordered.rotate_left(first);
            let has_countries =
                |&layer: &usize| !self.layers[layer].is_own && self.layers[layer].has_kind(Kind::Country);
            (0..self.layers.len()).rev().filter(has_countries).find_map(|layer| {
                let mut search = Search { gazetteer: self, layer, steps_left: MAX_STEPS };
                Some((layer, search.word(self.layers[layer].keys.root(), &ordered, true)?))
            })
        })
    }
}

impl Search<'_> {
    /// Goes on after a word.
    fn rest(&mut self, cursor: Cursor, words: &[Word]) -> Option<u64> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        if words.is_empty() {
            return cursor.value().filter(|&value| self.is_country(value));
        }
        LINKS.iter().find_map(|link| self.word(cursor.walk(link.as_bytes())?, words, false))
    }

    /// Tries the first of `words` as it is, and then as each thing that it may stand for.
    fn word(&mut self, cursor: Cursor, words: &[Word], is_first: bool) -> Option<u64> {
        let (word, rest) = words.split_first()?;
        let mut key = Key::new();
        fold_token(&word.token, word.spelling, &mut key)?;
        let as_written = cursor.walk(&key);
        if let Some(found) = as_written.and_then(|cursor| self.rest(cursor, rest)) {
            return Some(found);
        }
        if word.is_initial {
            return self.initials(cursor, &key, rest);
        }
        let in_full =
            states::spellings_out(word.spelling).find_map(|full| self.rest(cursor.walk(full.as_bytes())?, rest));
        if in_full.is_some() {
            return in_full;
        }
        if word.are_initials() {
            // Romance languages put the noun first: "RD Congo", "Venezuela, RB".
            let reversed = <[u8; 2]>::try_from(&key[..]).ok().map(|[first, second]| [second, first]);
            return self.initials(cursor, &key, rest).or_else(|| self.initials(cursor, &reversed?, rest));
        }
        // Too many keys start with any first word.
        let may_be_cut = word.has_full_stop && !is_first && key.len() >= 3;
        self.completed(as_written.filter(|_| may_be_cut)?, MOST_LETTERS_CUT, rest)
    }

    fn initials(&mut self, cursor: Cursor, letters: &[u8], rest: &[Word]) -> Option<u64> {
        let Some((&letter, later)) = letters.split_first() else { return self.rest(cursor, rest) };
        states::with_initial(letter).find_map(|full| self.initials(cursor.walk(full.as_bytes())?, later, rest))
    }

    /// Tries each way in which the keys go on from an abbreviation: "Bosnia and Herz."
    fn completed(&mut self, cursor: Cursor, most_letters: usize, rest: &[Word]) -> Option<u64> {
        let fewer = most_letters.checked_sub(1).filter(|_| self.steps_left > 0)?;
        cursor.branches().find_map(|(_, next)| self.rest(next, rest).or_else(|| self.completed(next, fewer, rest)))
    }

    fn is_country(&self, value: u64) -> bool {
        self.gazetteer.likeliest(self.layer, value).is_some_and(|hit| {
            hit.entry.feature.kind == Kind::Country && matches!(hit.posting.kind, NameKind::Main | NameKind::Preferred)
        })
    }
}
