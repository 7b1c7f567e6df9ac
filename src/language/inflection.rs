//! The forms that a word may be an inflection of: a folded word goes in, and its possible stems and endings come out.
//!
//! Nothing here knows which is right. The gazetteer decides, by having the name or not. All letters are as key folding 1
//! leaves them, so "й" is "и" and "ї" is "і". A hyphen stands for no letters.

use crate::text::Script;

/// Endings, and the endings of the forms that a gazetteer would list.
type Rule = (&'static str, &'static str);

/// Russian and Ukrainian cases: of nouns, of adjectives, and of stems that change with them.
const CYRILLIC: &[Rule] = &[
    ("а у е ом ем я ю і єм ові еві", "- ь о е и"),
    ("и ы е у ю і ои ою еи ею єю ью", "а я ь"),
    ("- ах ях ам ям ами ями ов ів еи", "и ы"),
    ("ого ому ом ым им его ему ем ього ьому ім", "ии ыи ои іи ое ее е є"),
    ("ои ую еи юю оі іи ою у ьоі", "ая яя а я"),
    ("ых их ым им ыми ими", "ые ие і"),
    ("ова ову ові овом ева еву еві евом єва єву єві євом", "ів"),
    ("оля олю олі олем", "іль"),
    ("ога огу озі огом", "іг"),
    ("зі", "га"),
    ("ці", "ка"),
    ("сі", "ха"),
    ("ца цу це цом цем ця цю ці", "ец ець"),
    ("ка ку ке ком", "ок"),
    ("ла лу ле лом", "ел"),
    ("льца льцу льце льцом", "лец"),
    ("пта пту пте пті птом", "пет"),
];
/// People write the feminine ending with its dots or without.
const ARABIC: &[Rule] = &[("ه", "ة"), ("ة", "ه ا"), ("ا", "ة")];
/// "And", "in", "to" and "so" are written on to the next word, and "to" swallows a letter of the article.
const ARABIC_PREFIXES: &[Rule] = &[("و ب ل ف وب ول فب", "-"), ("لل ولل", "ال")];
/// Nepali's postpositions, which Hindi sometimes joins too.
const DEVANAGARI: &[Rule] =
    &[("मा मै को का की कै ले लाई बाट बाटै सम्म सम्मको तिर तर्फ भर भरि भरका स्थित देखि सँग संग भित्र बीच माथि नजिक में से", "- ं")];
const BENGALI: &[Rule] = &[("র ের য়ের এর তে ে য় য়ে কে সহ গামী স্থ মুখী ও েও", "-")];
const LEAST_STEM_LETTERS: usize = 2;

fn choices(list: &'static str) -> impl Iterator<Item = &'static str> + Clone {
    list.split_ascii_whitespace().map(|letters| if letters == "-" { "" } else { letters })
}

fn is_stem(stem: &&str) -> bool {
    stem.chars().nth(LEAST_STEM_LETTERS - 1).is_some()
}

fn rules(script: Script) -> &'static [Rule] {
    match script {
        Script::Cyrillic => CYRILLIC,
        Script::Arabic => ARABIC,
        Script::Devanagari => DEVANAGARI,
        Script::Bengali => BENGALI,
        _ => &[],
    }
}

/// Whether names in `script` change their form.
pub fn inflects(script: Script) -> bool {
    !rules(script).is_empty()
}

/// Each stem that `word` could have, with the endings that it could have had.
pub fn stems(word: &str, script: Script) -> impl Iterator<Item = (&str, impl Iterator<Item = &'static str>)> {
    rules(script).iter().flat_map(move |&(endings, listed)| {
        let stems = choices(endings).filter_map(|ending| word.strip_suffix(ending)).filter(is_stem);
        stems.map(|stem| (stem, choices(listed)))
    })
}

/// Each way to take attached words off the front of `word`: the letters to put back, and the rest.
pub fn without_prefixes(word: &str, script: Script) -> impl Iterator<Item = (&'static str, &str)> {
    let rules = if script == Script::Arabic { ARABIC_PREFIXES } else { &[] };
    rules.iter().flat_map(move |&(prefixes, listed)| {
        let rests = choices(prefixes).filter_map(|prefix| word.strip_prefix(prefix)).filter(is_stem);
        rests.flat_map(|rest| choices(listed).map(move |front| (front, rest)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Key, fold_letters};

    #[test]
    fn the_rules_are_written_as_keys_are() {
        let rules = [CYRILLIC, ARABIC, ARABIC_PREFIXES, DEVANAGARI, BENGALI].concat();
        for letters in rules.into_iter().flat_map(|(from, to)| choices(from).chain(choices(to))) {
            let mut key = Key::new();
            fold_letters(letters, &mut key).unwrap();
            assert_eq!(key, letters.as_bytes(), "{letters}");
        }
    }
}
