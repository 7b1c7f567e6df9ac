//! A landmark's names go in, and those that a text may call it by come out.

use toposift_packs::street_words::{Role, Word, Words};
use toposift_packs::{NameKind, fold_name, street_words};

use super::landmark_kinds::LandmarkKind;
use super::tags::Naming;
use crate::names::is_initials;

/// A name of these alone is a description: "Public Library", "École Nationale".
const COMMON_WORDS: &str = "hospital hopital clinic clinique clinica school ecole escola escuela college lycee university \
    church eglise igreja iglesia chapel mosque temple market marche mercado police fire station library bibliotheque park \
    parc parque playground garden square place plaza praca bridge pont ponte puente hotel hall town city community centre \
    center centro health sante saude salud public publique publica national nationale nacional primary primaire secondary \
    elementary high municipal general main cemetery stadium mall museum building tower lake pond river creek beach camp \
    village bus dog new old the";
/// Each noun in English first, and then in French, Haitian Creole, Spanish and Portuguese, where it leads the name.
const INSTITUTIONS: [&str; 7] = [
    "hospital hopital lopital",
    "clinic clinique klinik clinica",
    "school ecole lekol escuela escola",
    "school lycee lise liceo liceu",
    "church eglise legliz iglesia igreja",
    "mosque mosquee mezquita mesquita",
    "market marche mache mercado",
];
/// People leave these off the end of a well-known name: "Grand Central", "Flatiron".
const DROPPED_NOUNS: [&str; 6] = ["District", "Terminal", "Building", "Station", "Park", "Neighborhood"];
const SHORT_FORMS: [(&str, &str); 9] = [
    ("Square", "Sq"),
    ("West", "W"),
    ("East", "E"),
    ("North", "N"),
    ("South", "S"),
    ("Center", "Centre"),
    ("Centre", "Center"),
    ("Hospital", "Hosp"),
    ("Building", "Bldg"),
];

fn is_description(name: &str) -> bool {
    let is_common = |word: Word| {
        COMMON_WORDS.split(' ').any(|known| known.as_bytes() == &word.folded[..]) || word.has(Role::Particle)
    };
    Words::new(name).all(is_common)
}

/// Stations and buildings are often named so, and then the text means the street.
fn is_street_or_address(name: &str) -> bool {
    let words: Vec<Word> = Words::new(name).collect();
    let is_numbered =
        street_words::number_at(&words, 0).is_some_and(|number| number.is_ordinal || words[0].digits.is_some());
    is_numbered
        || words.last().is_some_and(|last| last.has(Role::KindAfter))
        || words.first().is_some_and(|first| first.has(Role::KindBefore))
}

fn translations_of(noun: &str) -> Option<&'static str> {
    let key = fold_name(noun)?;
    INSTITUTIONS.into_iter().find(|nouns| nouns.split(' ').any(|known| known.as_bytes() == &key[..]))
}

/// People translate the noun and keep the name: "Hôpital Adventiste" is also "Adventist hospital" and "lopital adventis".
fn in_each_language(noun: &str, own: &str) -> Vec<String> {
    let Some(nouns) = translations_of(noun).filter(|_| !is_description(own)) else { return Vec::new() };
    let stem = ["iste", "ista", "ist"].iter().find_map(|ending| own.strip_suffix(ending));
    let spellings = stem
        .map_or(vec![own.into()], |stem| ["ist", "iste", "is", "ista"].map(|ending| format!("{stem}{ending}")).into());
    let english = nouns.split(' ').next().unwrap_or_default();
    let names = |own: &String| {
        Vec::from_iter(nouns.split(' ').map(|noun| format!("{noun} {own}")).chain([format!("{own} {english}")]))
    };
    spellings.iter().flat_map(names).collect()
}

/// What people keep of a long name: one half of a station's, or an institution's noun with the word beside it.
fn parts(name: &str, kind: &LandmarkKind) -> Vec<String> {
    let words: Vec<&str> = name.split(' ').collect();
    let parts = match words.iter().position(|word| translations_of(word).is_some()) {
        _ if kind.code == "RSTN" => name.split(['–', '/']).map(|half| half.trim().to_owned()).collect(),
        Some(0) => {
            // "Saint" alone tells no church from another.
            let len = 1 + usize::from(
                words.get(1).is_some_and(|word| Words::new(word).all(|word| word.has(Role::ShortForm))),
            );
            words.get(1..=len).map(|own| in_each_language(words[0], &own.join(" "))).unwrap_or_default()
        }
        Some(noun) => [in_each_language(words[noun], words[noun - 1]), vec![words[..=noun].join(" ")]].concat(),
        None => Vec::new(),
    };
    parts
        .into_iter()
        .filter(|part| part.contains(' ') && !is_description(part) && !is_street_or_address(part))
        .collect()
}

pub fn of(naming: &Naming, kind: &LandmarkKind, is_well_known: bool) -> Vec<(String, NameKind)> {
    let mut names = Vec::new();
    let given = [(naming.main.as_str(), NameKind::Main)]
        .into_iter()
        .chain(naming.others.iter().map(|(name, kind)| (name.as_str(), *kind)));
    for (name, relation) in given.filter(|(name, _)| !is_description(name)) {
        let is_one_word = Words::new(name).nth(1).is_none();
        let lacks_noun = !kind.noun.is_empty() && !name.contains(kind.noun);
        if is_initials(name) {
            names.push((name.into(), NameKind::Code));
        } else if !lacks_noun || !is_street_or_address(name) && (!is_one_word || !name.is_ascii() && is_well_known) {
            names.push((name.into(), relation));
        }
        if lacks_noun && (is_one_word || matches!(kind.code, "RSTN" | "HTL")) {
            names.extend(
                [format!("{name} {}", kind.noun), format!("{} {name}", kind.noun)].map(|whole| (whole, relation)),
            );
        }
    }
    let mut variants = Vec::new();
    for (name, _) in names.iter().filter(|(_, relation)| *relation <= NameKind::Preferred) {
        let words: Vec<&str> = name.split(' ').collect();
        let shortened = words
            .iter()
            .map(|word| SHORT_FORMS.iter().find(|(long, _)| long == word).map_or(*word, |(_, short)| short));
        variants.push((Vec::from_iter(shortened).join(" "), NameKind::Preferred));
        variants.extend(
            name.strip_prefix("The ")
                .filter(|rest| rest.contains(' '))
                .map(|rest| (rest.to_owned(), NameKind::Preferred)),
        );
        if let [rest @ .., noun] = &words[..]
            && DROPPED_NOUNS.contains(noun)
            && (kind.class == 'P' || is_well_known && rest.len() > 1)
        {
            let bare = Some(rest.join(" ")).filter(|bare| !is_description(bare) && !is_street_or_address(bare));
            variants.extend(bare.map(|bare| (bare, NameKind::Bare)));
        }
    }
    names.extend(variants);
    let all =
        [&naming.main].into_iter().chain(naming.others.iter().map(|(name, _)| name).filter(|_| kind.code != "RSTN"));
    names.extend(all.flat_map(|name| parts(name, kind)).map(|part| (part, NameKind::Bare)));
    names
}
