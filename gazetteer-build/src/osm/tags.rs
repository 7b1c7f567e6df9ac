//! An object's tags go in, and out come its names, whether it is a road or a river, and its house numbers.

use toposift_packs::NameKind;
use toposift_packs::street_words::{Mark, Role, Word, Words, WrittenNumber};

use crate::filter::Filter;

/// Values of `highway` for what no one can stand on, or what only borrows a street's name.
const NO_ROADS: [&str; 10] =
    ["proposed", "planned", "abandoned", "razed", "no", "platform", "bus_stop", "elevator", "corridor", "services"];
/// Trails and cycle routes have a `ref` too, which nobody gives as an address.
const NUMBERED_ROADS: [&str; 6] = ["motorway", "trunk", "primary", "secondary", "tertiary", "unclassified"];
/// OpenStreetMap's own limit is 255 characters.
const MAX_VALUE_BYTES: usize = 1024;

#[derive(Default)]
pub struct Tags<'b>(Vec<(&'b str, &'b str)>);

/// All that a road, a river or a landmark is called.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Naming {
    /// Empty for a road that has only a number.
    pub main: String,
    pub others: Vec<(String, NameKind)>,
    pub road_numbers: Vec<String>,
}

fn listed(value: &str) -> impl Iterator<Item = &str> {
    value.split(';').map(str::trim).filter(|item| !item.is_empty())
}

impl<'b> Tags<'b> {
    pub fn of(tags: impl Iterator<Item = (&'b str, &'b str)>) -> Tags<'b> {
        Tags(
            tags.map(|(key, value)| (key, value.trim()))
                .filter(|(_, value)| (1..=MAX_VALUE_BYTES).contains(&value.len()))
                .collect(),
        )
    }

    pub fn get(&self, key: &str) -> Option<&'b str> {
        self.0.iter().find(|(known, _)| *known == key).map(|&(_, value)| value)
    }

    pub fn is_any(&self, key: &str, values: &[&str]) -> bool {
        self.get(key).is_some_and(|value| values.contains(&value))
    }

    /// `None` if it has no name. Without a `name`, the first of its others stands for one.
    pub fn naming(&self, filter: &Filter) -> Option<Naming> {
        let mut names = Vec::new();
        for &(key, value) in &self.0 {
            let (base, language) = key.split_once(':').unwrap_or((key, ""));
            let is_language = language.is_empty() || toposift_packs::language_tag(language).is_some();
            let kind = match (base.trim_end_matches(|last: char| last.is_ascii_digit() || last == '_'), language) {
                _ if !is_language || !filter.keeps_language(language) => continue,
                ("name", "") if base == "name" => NameKind::Main,
                (
                    "name" | "short_name" | "alt_name" | "official_name" | "loc_name" | "reg_name" | "int_name",
                    "" | "en",
                ) => NameKind::Preferred,
                ("name" | "short_name" | "alt_name" | "official_name", _) => NameKind::Alternate,
                ("old_name" | "nickname", _) => NameKind::Former,
                _ => continue,
            };
            names.extend(listed(value).map(|name| (name.to_owned(), kind)));
        }
        names.sort_by_key(|&(_, kind)| kind);
        let mut names = names.into_iter();
        Some(Naming { main: names.next()?.0, others: names.collect(), road_numbers: Vec::new() })
    }

    /// `None` unless it is a road with a name or a number.
    pub fn road(&self, filter: &Filter) -> Option<Naming> {
        self.get("highway").filter(|class| !NO_ROADS.contains(class))?;
        let numbers = self.get("ref").filter(|_| self.is_any("highway", &NUMBERED_ROADS)).into_iter().flat_map(listed);
        let road_numbers: Vec<_> =
            numbers.filter(|number| number.contains(char::is_numeric)).map(String::from).collect();
        let naming = self.naming(filter).or_else(|| (!road_numbers.is_empty()).then(Naming::default))?;
        Some(Naming { road_numbers, ..naming })
    }

    pub fn river(&self, filter: &Filter) -> Option<Naming> {
        self.is_any("waterway", &["river", "stream", "canal", "wadi"]).then(|| self.naming(filter)).flatten()
    }

    pub fn house_numbers(&self) -> Vec<WrittenNumber> {
        self.get("addr:housenumber")
            .into_iter()
            .flat_map(|value| value.split([';', ',']))
            .filter_map(house_number)
            .collect()
    }
}

/// Mappers put a flat's number before the building's, or after it with a sign: "#110 532", "532 Suite 4".
fn house_number(value: &str) -> Option<WrittenNumber> {
    let words: Vec<Word> = Words::new(value).collect();
    let (mut at, mut best) = (0, None);
    while at < words.len() {
        let Some((number, end)) = WrittenNumber::read(&words, at).filter(|(number, _)| number.count == 1) else {
            at += 1;
            continue;
        };
        let is_flat =
            value[..words[at].span.start].trim_end().ends_with('#') || at > 0 && words[at - 1].has(Role::CountedThing);
        let is_fraction =
            words[at].before == Mark::InFigure || words.get(end).is_some_and(|next| next.before == Mark::InFigure);
        if best.is_none() || !is_flat && !is_fraction {
            best = Some(number);
        }
        at = end;
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buildings_number_is_told_from_a_flats() {
        for value in
            ["532", "532b", "#110 532", "108 - 532", "108-532", "Suite 105 532", "532 Unit 4", "532 1/2", "532-536"]
        {
            assert_eq!(house_number(value).map(|number| number.value(false)), Some(532), "{value}");
        }
        assert_eq!(house_number("s/n"), None);
    }
}
