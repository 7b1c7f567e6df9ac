//! The common nouns that say what kind of place a name is, such as "County" and "River".

use super::is_any;
use crate::text::{Key, Token, Tokens, fold_letters};

/// The kind of place that a common noun stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generic {
    /// A first-level division: "state", "province".
    Province,
    /// A division of any level, mostly the second: "county", "district".
    District,
    /// A settlement: "city", "village".
    Town,
    /// "river", "lake", "ocean".
    Water,
    /// "island", "mountains".
    Land,
    /// A loose surrounding: "area", "region".
    Area,
}

impl Generic {
    /// What `word` stands for, in the singular or the plural and in any case.
    pub fn of(word: &str) -> Option<Generic> {
        let mut folded = Key::new();
        fold_letters(word, &mut folded)?;
        Some(match &folded[..] {
            b"state" | b"states" | b"province" | b"provinces" | b"provincia" | b"governorate" | b"governorates"
            | b"oblast" | b"oblasts" | b"krai" | b"prefecture" | b"prefectures" | b"voivodeship" | b"territory"
            | b"emirate" | b"sheng" | b"estado" | b"commonwealth" => Generic::Province,
            b"county" | b"counties" | b"co" | b"district" | b"districts" | b"parish" | b"parishes" | b"department"
            | b"departments" | b"departement" | b"departamento" | b"division" | b"divisions" | b"canton"
            | b"regency" | b"kabupaten" | b"raion" | b"rayon" | b"shire" | b"zila" | b"upazila" | b"tehsil"
            | b"distrito" | b"landkreis" | b"arrondissement" | b"lga" | b"lgas" | b"zone" | b"zones" | b"woreda"
            | b"woredas" | b"municipio" | b"ilcesi" | b"kommun" | b"gemeente" => Generic::District,
            b"city" | b"cities" | b"town" | b"towns" | b"village" | b"villages" | b"township" | b"townships"
            | b"twp" | b"borough" | b"municipality" | b"municipalities" | b"commune" | b"shi" | b"suburb" => {
                Generic::Town
            }
            b"river" | b"rivers" | b"lake" | b"ocean" | b"sea" => Generic::Water,
            b"island" | b"islands" | b"isle" | b"mount" | b"mt" | b"mountain" | b"mountains" | b"volcano"
            | b"desert" | b"peninsula" => Generic::Land,
            b"area" | b"areas" | b"region" | b"regions" | b"metro" => Generic::Area,
            _ => return None,
        })
    }
}

/// Whether `word` picks out a part of a place, as in "eastern Oregon".
pub fn is_locality(word: &str) -> bool {
    let mut folded = Key::new();
    if fold_letters(word, &mut folded).is_none() {
        return false;
    }
    let compass = folded.strip_suffix(b"ern").unwrap_or(&folded);
    let after_pole = compass.strip_prefix(b"north").or_else(|| compass.strip_prefix(b"south"));
    matches!(after_pole, Some(b"" | b"east" | b"west"))
        || matches!(compass, b"ne" | b"nw" | b"se" | b"sw")
        || matches!(compass, b"east" | b"west" | b"central" | b"upper" | b"lower" | b"greater" | b"downtown")
}

/// Takes one common noun off either end of a name: "Polk County" and "Province of Quebec".
pub fn strip_generic(name: &str) -> Option<(&str, Generic)> {
    let mut words = Tokens::new(name).filter(Token::is_word);
    let (first, second) = (words.next()?, words.next()?);
    let third = words.clone().next();
    let last = words.last().unwrap_or(second);
    if let Some(generic) = Generic::of(&name[last.range()]) {
        return Some((name[..last.start].trim_end_matches(|c: char| !c.is_alphanumeric()), generic));
    }
    let generic = Generic::of(&name[first.range()])?;
    let start_of_name = if is_any(&name[second.range()], "of de del di do du") { third? } else { second };
    Some((&name[start_of_name.start..], generic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_noun_comes_off_either_end_if_a_name_is_left() {
        assert_eq!(strip_generic("Polk County"), Some(("Polk", Generic::District)));
        assert_eq!(strip_generic("Département de la Drôme"), Some(("la Drôme", Generic::District)));
        assert_eq!(strip_generic("Lake District"), Some(("Lake", Generic::District)));
        assert_eq!(["County", "Province of", "New York"].map(strip_generic), [None; 3]);
    }

    #[test]
    fn localities_are_the_compass_and_a_few_more() {
        assert!(["Northeastern", "south", "NW", "Greater"].into_iter().all(is_locality));
        assert!(!["Northampton", "Eastnorth", "ern", ""].into_iter().any(is_locality));
    }
}
