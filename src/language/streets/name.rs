//! Takes a street's name apart, for a pack to store: "West 23rd Street" goes in, and the key `23.` comes out, with its
//! direction and kind.
#![allow(dead_code, reason = "toposift-gazetteer calls it")]

use super::lexicon::Languages;
use super::{Number, Role, Word, Words, number_at, senses};
use crate::text::Key;

/// The words of a name that people drop, shorten or get wrong. Each is as in [`Senses`](super::Senses), and zero if absent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Affixes {
    pub kind: u16,
    pub direction: u8,
    pub title: u8,
}

#[derive(Debug)]
pub struct StreetName {
    /// The folded words that are left. There is at least one.
    pub core: Vec<Key>,
    pub affixes: Affixes,
}

impl StreetName {
    /// `None` if it has no letter or digit.
    pub fn parse(name: &str) -> Option<StreetName> {
        let all: Vec<Word> = Words::new(name).filter(|word| !word.folded.is_empty()).collect();
        let (words, mut affixes, languages) = without_kind_and_direction(&all);
        let is = |word: &Word, role| word.senses.languages_with(role) & languages != 0;
        let keeps_all = words.iter().all(|word| is(word, Role::Particle) || is(word, Role::Title));
        let follows_kind = words
            .first()
            .zip(all.first())
            .is_some_and(|(first, very_first)| first.span != very_first.span && very_first.senses.kind != 0);
        let (mut core, mut at) = (Vec::new(), 0);
        while let Some(word) = words.get(at) {
            let is_number = word.digits.is_some() || is(word, Role::Number) || is(word, Role::Ordinal);
            let number = number_at(words, at).filter(|_| is_number);
            // A small word belongs to the name where it opens or ends it: "The Mall", "Avenue A".
            let is_link = is(word, Role::Particle) && (at > 0 || follows_kind) && at + 1 < words.len();
            at += 1;
            if (is_link || is(word, Role::Title)) && !keeps_all {
                if affixes.title == 0 && is(word, Role::Title) {
                    affixes.title = word.senses.title;
                }
            } else if let Some(number) = number {
                core.push(number.key());
                at = number.end;
            } else if is(word, Role::ShortForm) && (word.folded.len() > 1 || at < words.len()) {
                core.push(word.senses.in_full.iter().copied().collect());
            } else {
                core.push(word.folded.clone());
            }
        }
        (!core.is_empty()).then_some(StreetName { core, affixes })
    }

    /// The letters of a road's number are no direction or kind: "N 2", "R 10".
    pub fn road_number_key(name: &str) -> Vec<u8> {
        let folded =
            |word: Word| word.digits.map_or(word.folded, |value| Number { value, is_ordinal: false, end: 0 }.key());
        Words::new(name).flat_map(folded).collect()
    }

    pub fn key(&self) -> Vec<u8> {
        self.core.iter().flatten().copied().collect()
    }

    /// The keys of what people leave of a long name: its end, its start, or its first and last words.
    pub fn part_keys(&self) -> Vec<Vec<u8>> {
        const LEAST_BYTES: usize = 5;
        let [first, .., last] = &self.core[..] else { return Vec::new() };
        if self.core.iter().any(|word| word.ends_with(b".")) {
            return Vec::new();
        }
        let joined = |words: &[Key]| -> Vec<u8> { words.iter().flatten().copied().collect() };
        let ends = (1..self.core.len()).map(|start| joined(&self.core[start..]));
        let starts = (2..self.core.len()).map(|end| joined(&self.core[..end]));
        let outer = (self.core.len() > 2).then(|| [&first[..], last].concat());
        ends.chain(starts).chain(outer).filter(|key| key.len() >= LEAST_BYTES && senses(key).is_plain()).collect()
    }
}

/// Also gives the languages that the kind is a word of. A word is taken off only if another is left: "West Boulevard".
fn without_kind_and_direction(mut words: &[Word]) -> (&[Word], Affixes, Languages) {
    let (mut affixes, mut languages) = (Affixes::default(), Languages::MAX);
    let is_direction = |word: &Word| word.has(Role::Direction);
    let is_kind = |word: &Word| word.senses.kind != 0;
    if let [rest @ .., last] = words
        && is_direction(last)
        && rest.iter().any(|word| !is_kind(word))
        && last.before >= super::Mark::Space
    {
        (words, affixes.direction) = (rest, last.senses.direction);
    }
    let leads = |role| words.first().filter(|word| word.has(role)).map(|word| (word, role, &words[1..]));
    let ends = |role| {
        let is_ordinal_ending =
            words.len() > 1 && number_at(words, words.len() - 2).is_some_and(|n| n.end == words.len());
        words
            .last()
            .filter(|word| word.has(role) && !is_ordinal_ending)
            .map(|word| (word, role, &words[..words.len() - 1]))
    };
    let kind = (ends(Role::KindAfter).or_else(|| leads(Role::KindBefore)))
        .or_else(|| ends(Role::WeakKindAfter))
        .or_else(|| leads(Role::WeakKindBefore));
    let mut may_lead_with_direction = true;
    if let Some((word, role, rest)) =
        kind.filter(|(.., rest)| rest.iter().any(|word| !word.has(Role::Particle) || word.folded.len() == 1))
    {
        (words, affixes.kind, languages) = (rest, word.senses.kind, word.senses.languages_with(role));
        may_lead_with_direction = matches!(role, Role::KindAfter | Role::WeakKindAfter);
    }
    if let [first, rest @ ..] = words
        && may_lead_with_direction
        && is_direction(first)
        && !rest.is_empty()
        && rest[0].before >= super::Mark::Space
    {
        (words, affixes.direction) = (rest, affixes.direction | first.senses.direction);
    }
    (words, affixes, languages)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_its_core_and_its_affixes() {
        for (name, key, kind, direction, title) in [
            ("West 23rd Street", "23.", "street", "west", ""),
            ("W 23 St", "23.", "street", "west", ""),
            ("Park Avenue South", "park", "avenue", "south", ""),
            ("West Boulevard", "west", "boulevard", "", ""),
            ("West Broadway", "broadway", "", "west", ""),
            ("Avenue A", "a", "avenue", "", ""),
            ("Avenue N", "n", "avenue", "", ""),
            ("Avenue of the Americas", "americas", "avenue", "", ""),
            ("St. George's Street", "saintgeorges", "street", "", ""),
            ("La Salle Street", "lasalle", "street", "", ""),
            ("Rua Vinte e Quatro de Maio", "24.maio", "street", "", ""),
            ("Rua dos Andradas", "andradas", "street", "", ""),
            ("Calle Dos de Mayo", "2.mayo", "street", "", ""),
            ("Av. Cel. Lucas", "lucas", "avenue", "", "coronel"),
            ("Rue Nord Alexis", "nordalexis", "street", "", ""),
            ("The Crescent", "thecrescent", "", "", ""),
            ("Delmas 33", "delmas33.", "", "", ""),
            ("41st", "41.", "", "", ""),
        ] {
            let parsed = StreetName::parse(name).unwrap();
            let [kind, direction, title] = [kind, direction, title].map(|word| senses(word.as_bytes()));
            let affixes = Affixes { kind: kind.kind, direction: direction.direction, title: title.title };
            assert_eq!((String::from_utf8(parsed.key()).unwrap().as_str(), parsed.affixes), (key, affixes), "{name}");
        }
        assert!(StreetName::parse(" - ").is_none());
    }

    #[test]
    fn a_long_name_has_parts() {
        let parts = StreetName::parse("Rua Maria Clara Souza").unwrap().part_keys();
        assert_eq!(parts, [&b"clarasouza"[..], b"souza", b"mariaclara", b"mariasouza"]);
    }
}
