//! Finds the names of the home area's places among a block's tokens, for the networks and the rules.

use super::block::Word;
use super::matches::{Match, Matches};
use crate::gazetteer::{Entry, Gazetteer, Hit, Kind, NameKind, Vicinity};
use crate::language::is_any;
use crate::text::{Class, Gap};

const MOST_TOKENS: usize = 9;

/// The home area, as the tagger needs it.
#[derive(Clone, Copy)]
pub struct Home<'a> {
    pub holds: &'a dyn Fn(&Entry) -> bool,
    pub vicinity: &'a Vicinity,
}

/// Fills in the local matches of each of `words`.
pub fn find(text: &str, words: &[Word], gazetteer: &Gazetteer, home: Home, matches: &mut [Matches]) {
    for start in (0..words.len()).filter(|&start| words[start].token.is_word()) {
        matches[start].local_starting = longest(text, words, gazetteer, home, start);
        if let Some(found) = matches[start].local_starting {
            matches[found.words()].iter_mut().for_each(|part| found.replace_if_better(&mut part.local_covering));
        }
    }
}

/// Whether `word` could be a later part of a local name.
pub fn goes_on(text: &str, word: &Word) -> bool {
    word.token.gap <= Gap::Space
        && !word.starts_sentence
        && (word.token.class != Class::Symbol || is_any(&text[word.token.range()], "- . ' ’"))
}

/// The longest name of a local place that starts at `start`, with the largest such place.
fn longest(text: &str, words: &[Word], gazetteer: &Gazetteer, home: Home, start: usize) -> Option<Match> {
    let (mut best, first, second) = (None, &words[start].prefix, words.get(start + 1));
    let may_start = |layer| first.may_be_key(layer) || second.is_some_and(|next| first.may_go_on(layer, &next.prefix));
    for (layer, pack) in gazetteer.layers.iter().enumerate().filter(|&(layer, _)| may_start(layer)) {
        let mut cursor = pack.keys.root();
        let tokens = start..words.len().min(start + MOST_TOKENS);
        for at in tokens.take_while(|&at| at == start || goes_on(text, &words[at])) {
            let (token, spelling) = (&words[at].token, &text[words[at].token.range()]);
            let Some(further) = words[at].prefix.walk(cursor, token, spelling) else { break };
            cursor = further;
            let is_spaced = words[start + 1..=at].iter().any(|word| word.token.gap == Gap::Space);
            let is_titled = words[start..=at].iter().all(|word| word.token.is_capitalised());
            let is_wanted = |hit: &Hit| {
                (hit.posting.several_words || !is_spaced || is_titled)
                    && hit.posting.kind != NameKind::Demonym
                    && !matches!(hit.entry.feature.kind, Kind::Country | Kind::Expanse)
                    && (home.holds)(&hit.entry)
            };
            let value = cursor.value().filter(|_| token.class != Class::Symbol && spelling != "s");
            if let Some(hit) = value.and_then(|value| gazetteer.hits(layer, value).find(is_wanted)) {
                Match::new(start..at + 1, &hit).replace_if_better(&mut best);
            }
        }
    }
    best
}
