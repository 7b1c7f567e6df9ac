//! Finds a name in the gazetteer: its spelling goes in, and the places under it, or under looser forms of it, come out.

use crate::gazetteer::{Entry, Gazetteer, Hit, Kind, inflected_keys, one_edit_away};
use crate::language::nouns::{address_parts, strip_foreign_noun, strip_turkish_suffix};
use crate::language::{Generic, ends_a_street, english, is_locality, strip_generic};
use crate::text::{Key, Script, Token, Tokens, fold_name};

/// The keys, counted once a layer, that one name may draw on. Later layers and closer spellings come first.
const MAX_LISTS: usize = 32;
/// Shorter words are one edit from too much.
const LEAST_FUZZY_LETTERS: usize = 6;
const MAX_WORDS: usize = 8;
/// How far from a city its wards and towns may lie.
const CITY_REACH_KM: f64 = 60.0;

/// How a name was changed to find a candidate. Models store these numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    #[default]
    Exact,
    /// Without a leading "the", or a plural or possessive "s"; or with another ending, or without attached words.
    Trimmed,
    /// Without its common noun: "Kandahar" for "Kandahar province".
    Bare,
    /// Without its word of locality: "Oregon" for "Eastern Oregon".
    Locality,
    /// With one letter changed, or without the ending of a demonym that the gazetteer lacks.
    Fuzzy,
    /// A part of it: "Leeds" for "Leeds General Infirmary".
    Part,
}

/// The places under one key of one layer.
#[derive(Clone, Copy, PartialEq)]
struct PlaceList {
    layer: u16,
    /// The key's value in that layer.
    value: u64,
    variant: Variant,
}

/// Where a name's places are. They are read from the packs on each request.
#[derive(Clone, Default)]
pub struct Lookup {
    lists: heapless::Vec<PlaceList, MAX_LISTS>,
    /// The common noun in the name itself.
    pub generic: Option<Generic>,
    pub key: Key,
    /// What the larger parts of an address name. Only places in or around it count.
    surroundings: Option<Entry>,
}

/// A `Lookup` that has few lists and no surroundings, without its key.
#[derive(Clone)]
pub struct BriefLookup {
    lists: heapless::Vec<PlaceList, 3, u8>,
    generic: Option<Generic>,
}

impl BriefLookup {
    pub fn in_full(&self, key: Key) -> Lookup {
        Lookup { lists: self.lists.iter().copied().collect(), generic: self.generic, key, surroundings: None }
    }
}

impl Lookup {
    pub fn brief(&self) -> Option<BriefLookup> {
        let lists = heapless::Vec::from_slice(&self.lists).ok().filter(|_| self.surroundings.is_none())?;
        Some(BriefLookup { lists, generic: self.generic })
    }

    /// Starts to fetch the records of its likeliest places, which lie far apart.
    pub fn prefetch(&self, gazetteer: &Gazetteer) {
        self.lists.iter().for_each(|list| gazetteer.layers[usize::from(list.layer)].prefetch_places(list.value));
    }

    /// The places under just this key, or the country that a table would write so.
    pub fn exact(gazetteer: &Gazetteer, name: &str) -> Lookup {
        let mut lookup = Lookup { key: fold_name(name).unwrap_or_default(), ..Lookup::default() };
        lookup.add(gazetteer, &lookup.key.clone(), Variant::Exact);
        // "Korea, N." has the key of "Korean".
        if (lookup.lists.is_empty() || name.contains(','))
            && let Some((layer, value)) = gazetteer.country_in_table_form(name)
        {
            lookup.lists.clear();
            lookup.push(layer, Variant::Exact, value);
        }
        lookup
    }

    /// The places under this key, with and without its common noun. Only where there are none, those under ever looser
    /// forms of it.
    pub fn new(gazetteer: &Gazetteer, name: &str, is_demonym: bool) -> Lookup {
        let mut lookup = Lookup::exact(gazetteer, name);
        if lookup.key.is_empty() {
            return lookup;
        }
        // Folded whole, "Kars'ta" is Kårsta. A single vowel may belong to the name, as in "Sana'a".
        if let Some(bare) = strip_turkish_suffix(name).filter(|bare| name[bare.len()..].chars().count() > 2) {
            let mut trimmed = Lookup { key: lookup.key.clone(), ..Lookup::default() };
            trimmed.add_name(gazetteer, Some(bare), Variant::Trimmed);
            if !trimmed.lists.is_empty() {
                return trimmed;
            }
        }
        let (bare, generic) = strip_generic(name).unzip();
        lookup.generic = generic;
        lookup.add_name(gazetteer, bare, Variant::Bare);
        // An inflected city is likelier than a hamlet that is spelt like it.
        if lookup.lists.is_empty() || Script::of(name) != Script::Latin {
            lookup.add_foreign_forms(gazetteer, name);
        }
        if lookup.lists.is_empty() {
            lookup.loosen(gazetteer, name, bare, is_demonym);
        }
        lookup
    }

    /// The name without what other languages add to one: endings, attached words and common nouns.
    fn add_foreign_forms(&mut self, gazetteer: &Gazetteer, name: &str) {
        let bare = strip_turkish_suffix(name);
        self.add_name(gazetteer, bare, Variant::Trimmed);
        self.add_inflected(gazetteer, name, Variant::Trimmed);
        let name = bare.unwrap_or(name);
        if self.lists.is_empty() {
            self.add_without_foreign_noun(gazetteer, name, Variant::Bare);
        }
        if self.lists.is_empty() && matches!(Script::of(name), Script::Han | Script::Katakana) {
            self.add_address(gazetteer, name);
        }
    }

    /// The smallest part of a Chinese or Japanese address that has a place inside the larger ones.
    fn add_address(&mut self, gazetteer: &Gazetteer, name: &str) {
        let parts: heapless::Vec<&str, MAX_WORDS> = address_parts(name).take(MAX_WORDS).collect();
        let mut surroundings = None;
        for (index, &part) in parts.iter().enumerate().rev().filter(|&(_, &part)| part != name) {
            let variant = if index == 0 { Variant::Bare } else { Variant::Part };
            let mut lookup = Lookup { key: self.key.clone(), surroundings, ..Lookup::default() };
            lookup.add_name(gazetteer, Some(part), variant);
            lookup.add_without_foreign_noun(gazetteer, part, variant);
            let noun = strip_foreign_noun(part).map(|(_, generic)| generic);
            let hits = lookup.all(gazetteer).map(|(hit, _)| hit);
            if let Some(best) = hits.max_by_key(|hit| (noun_fit(noun, hit.entry.feature.kind), hit.prior())) {
                (*self, surroundings) = (lookup, Some(best.entry));
            }
        }
    }

    fn add_without_foreign_noun(&mut self, gazetteer: &Gazetteer, name: &str, variant: Variant) {
        let Some((bare, generic)) = strip_foreign_noun(name) else { return };
        let before = self.lists.len();
        self.add_name(gazetteer, Some(bare), variant);
        self.add_inflected(gazetteer, bare, variant);
        if self.lists.len() > before && variant == Variant::Bare {
            self.generic = Some(generic);
        }
    }

    fn add_inflected(&mut self, gazetteer: &Gazetteer, name: &str, variant: Variant) {
        let count = Tokens::new(name).count();
        for (layer, pack) in gazetteer.layers.iter().enumerate().rev().filter(|_| !name.is_ascii()) {
            inflected_keys(pack.keys.root(), name, Tokens::new(name), |len, value| {
                if len == count {
                    self.push(layer, variant, value);
                }
            });
        }
    }

    /// Tries one looser form after another, until one has places. `bare` is `name` without its common noun.
    fn loosen(&mut self, gazetteer: &Gazetteer, name: &str, bare: Option<&str>, is_demonym: bool) {
        let words: heapless::Vec<Token, MAX_WORDS> = Tokens::new(name).filter(Token::is_word).take(MAX_WORDS).collect();
        self.add_trimmed(gazetteer, name, &words, is_demonym);
        // A street is seldom in the town that it is named for.
        if let [_, .., last] = &words[..]
            && ends_a_street(&name[last.range()])
        {
            return;
        }
        if self.lists.is_empty() && is_demonym {
            self.add_demonym_stems(gazetteer);
        }
        if self.lists.is_empty() {
            self.add_without_localities(gazetteer, name, &words);
        }
        if self.lists.is_empty() {
            self.add_fuzzy(gazetteer, bare.filter(|_| words.len() == 2).unwrap_or(name));
            self.add_parts(gazetteer, name, &words);
        }
    }

    fn add_trimmed(&mut self, gazetteer: &Gazetteer, name: &str, words: &[Token], is_demonym: bool) {
        if let [first, second, ..] = words
            && name[first.range()].eq_ignore_ascii_case("the")
        {
            self.add_name(gazetteer, Some(&name[second.start..]), Variant::Trimmed);
        }
        let singular = name.strip_suffix('s').filter(|stem| stem.len() > 3 && !is_demonym);
        self.add_name(gazetteer, singular, Variant::Trimmed);
    }

    fn add_demonym_stems(&mut self, gazetteer: &Gazetteer) {
        let key = self.key.clone();
        for stem in english::DEMONYM_ENDINGS.split(' ').filter_map(|ending| key.strip_suffix(ending.as_bytes())) {
            self.add(gazetteer, stem, Variant::Fuzzy);
        }
    }

    /// Drops as few leading words of locality as it takes.
    fn add_without_localities(&mut self, gazetteer: &Gazetteer, name: &str, words: &[Token]) {
        for pair in words.windows(2).take_while(|pair| is_locality(&name[pair[0].range()])) {
            let rest = &name[pair[1].start..];
            self.add_name(gazetteer, Some(rest), Variant::Locality);
            self.add_name(gazetteer, strip_generic(rest).map(|(bare, _)| bare), Variant::Locality);
            if !self.lists.is_empty() {
                return;
            }
        }
    }

    fn add(&mut self, gazetteer: &Gazetteer, key: &[u8], variant: Variant) {
        gazetteer.values(key).rev().for_each(|(layer, value)| self.push(layer, variant, value));
    }

    fn push(&mut self, layer: usize, variant: Variant, value: u64) {
        let list = PlaceList { layer: layer as u16, value, variant };
        if !self.lists.contains(&list) {
            let _cut = self.lists.push(list);
        }
    }

    fn add_name(&mut self, gazetteer: &Gazetteer, name: Option<&str>, variant: Variant) {
        if let Some(key) = name.and_then(fold_name) {
            self.add(gazetteer, &key, variant);
        }
    }

    fn add_fuzzy(&mut self, gazetteer: &Gazetteer, name: &str) {
        // Where a letter is a syllable, or vowels go unwritten, one edit makes another name.
        let is_alphabet = matches!(Script::of(name), Script::Latin | Script::Cyrillic | Script::Other);
        let is_long = |key: &Key| str::from_utf8(key).is_ok_and(|key| key.chars().count() >= LEAST_FUZZY_LETTERS);
        let Some(key) = fold_name(name).filter(|key| is_alphabet && is_long(key)) else { return };
        for (layer, pack) in gazetteer.layers.iter().enumerate().rev() {
            // The first letter is seldom wrong, and the root is the widest node.
            one_edit_away(pack.keys.root(), &key, 1, |value| self.push(layer, Variant::Fuzzy, value));
        }
    }

    /// The longest runs of words that are a place's name.
    fn add_parts(&mut self, gazetteer: &Gazetteer, name: &str, words: &[Token]) {
        let before = self.lists.len();
        for len in (1..words.len()).rev() {
            for (at, run) in words.windows(len).enumerate() {
                let follows_link = at > 0 && ["of", "at", "in"].contains(&&name[words[at - 1].range()]);
                let part = &name[run[0].start..run[len - 1].end];
                if (at == 0 || follows_link) && part.len() > 3 && Generic::of(part).is_none() && !is_locality(part) {
                    self.add_name(gazetteer, Some(part), Variant::Part);
                }
            }
            if self.lists.len() > before {
                return;
            }
        }
    }

    /// The first `each` places of every list. A place may come more than once.
    pub fn likeliest(&self, gazetteer: &Gazetteer, each: usize) -> impl Iterator<Item = (Hit, Variant)> {
        let has_exact = self.lists.first().is_some_and(|list| list.variant == Variant::Exact);
        let listed = self.lists.iter().flat_map(move |&PlaceList { layer, value, variant }| {
            gazetteer.hits(layer.into(), value).take(each).map(move |hit| (hit, variant))
        });
        let is_inside = move |entry: &Entry| {
            self.surroundings.is_none_or(|area| area.contains(entry) || area.distance_km(entry) <= CITY_REACH_KM)
        };
        // Jordan is not the River Jordan, though it may be where an unlisted Jordan Lake is.
        listed.filter(move |(hit, _)| is_inside(&hit.entry)).filter_map(move |(hit, variant)| match variant {
            Variant::Bare if noun_fit(self.generic, hit.entry.feature.kind) < 0 => {
                (!has_exact).then_some((hit, Variant::Part))
            }
            _ => Some((hit, variant)),
        })
    }

    pub fn all(&self, gazetteer: &Gazetteer) -> impl Iterator<Item = (Hit, Variant)> {
        self.likeliest(gazetteer, usize::MAX)
    }
}

/// How well a common noun suits a kind of place: -1 not at all, 1 well, and 0 if it says little.
pub fn noun_fit(generic: Option<Generic>, kind: Kind) -> i8 {
    use {Generic as G, Kind as K};
    match (generic, kind) {
        (None | Some(G::Area), _) => 0,
        (Some(G::Province), K::Admin1)
        | (Some(G::District), K::Admin2)
        | (Some(G::Town), K::Town)
        | (Some(G::Water), K::Water)
        | (Some(G::Land), K::Land) => 1,
        (Some(G::Province), K::Admin2 | K::Country)
        | (Some(G::District), K::Admin1 | K::Division)
        | (Some(G::Town), K::Quarter | K::Division | K::Admin2)
        | (Some(G::Land), K::Country | K::Admin1 | K::Admin2) => 0,
        _ => -1,
    }
}
