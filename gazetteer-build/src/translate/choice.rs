//! A place's main name and its alternate names go in, and the one name to show in a language comes out.

use toposift_packs::{Key, Region, fold_name, widening};

use crate::input::AlternateRow;
use crate::names::is_initials;
use crate::tables::Tables;

/// A country, a language of it, and another of its languages whose spellings are used abroad: maps of Haiti have the
/// French names, not the Creole ones.
const SPELLED_ABROAD: [(&str, &str, &str); 1] = [("HT", "ht", "fr")];

pub struct Choices<'a> {
    main: &'a str,
    country: Region,
    country_languages: &'a [String],
    /// Present names that are no initials, in the order of their file.
    rows: Vec<&'a AlternateRow<'a>>,
}

impl<'a> Choices<'a> {
    pub fn new(main: &'a str, country: Region, alternates: &'a [AlternateRow<'a>], tables: &'a Tables) -> Self {
        let can_be_shown = |row: &&AlternateRow| {
            !row.is_former_or_colloquial && row.name.contains(char::is_alphabetic) && !is_initials(row.name)
        };
        let country_languages = tables.languages.get(&country).map_or(&[][..], Vec::as_slice);
        Choices { main, country, country_languages, rows: alternates.iter().filter(can_be_shown).collect() }
    }

    /// `None` where the sources give no reason to leave the main name.
    pub fn name_in(&self, tag: &str) -> Option<&'a str> {
        let own = widening(tag).find_map(|tag| self.listed_in(tag));
        let abroad = SPELLED_ABROAD.iter().find(|&&(country, local, _)| {
            self.country == Region::new(country, "", "") && local != tag && self.is_main_name_in(local)
        });
        // Sources repeat the main name under a language that has no name of its own.
        own.filter(|&name| name != self.main).or_else(|| self.listed_in(abroad?.2)).or(own)
    }

    fn is_main_name_in(&self, tag: &str) -> bool {
        self.rows_in(tag).any(|row| row.name == self.main)
    }

    fn rows_in(&self, tag: &str) -> impl Iterator<Item = &'a AlternateRow<'a>> {
        self.rows.iter().copied().filter(move |row| row.language.eq_ignore_ascii_case(tag))
    }

    /// A flagged name, or else the main name if the language has it, or else the language's first.
    fn listed_in(&self, tag: &str) -> Option<&'a str> {
        let flagged = self.rows_in(tag).filter(|row| row.is_preferred_or_short).min_by_key(|row| row.name.len());
        let same = || self.rows_in(tag).find(|row| row.name == self.main);
        let first = || self.rows_in(tag).next().filter(|row| tag != "en" || self.is_english_exonym(row.name));
        flagged.or_else(same).or_else(first).map(|row| row.name)
    }

    /// GeoNames' main names are mostly what English uses, and its unflagged English names often outdated. So the main
    /// name must be a local one, and a second language must bear out the English. That must do more than add or drop
    /// words or accents, as "Penza" for Penza Oblast and "Iasi" for Iaşi do.
    fn is_english_exonym(&self, name: &str) -> bool {
        let words = |name: &str| -> Vec<Key> { name.split([' ', '-']).filter_map(fold_name).collect() };
        let (main_words, words) = (words(self.main), words(name));
        let is_within = |some: &[Key], all: &[Key]| some.iter().all(|word| all.contains(word));
        let is_local = self.country_languages.iter().any(|language| self.is_main_name_in(language));
        let in_other_languages = self.rows.iter().filter(|row| !matches!(row.language, "" | "en"));
        let is_borne_out = in_other_languages.map(|row| fold_name(row.name)).any(|key| key == fold_name(name));
        is_local && is_borne_out && !is_within(&words, &main_words) && !is_within(&main_words, &words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of `names` is a language, a name and any flags, parted by colons.
    fn shown(main: &str, country: &str, names: &[&str], tag: &str) -> String {
        let lines: Vec<_> = names.iter().map(|name| format!("1\t1\t{}", name.replace(':', "\t"))).collect();
        let rows: Vec<_> = lines.iter().map(|line| AlternateRow::parse(line).unwrap()).collect();
        let mut tables = Tables::default();
        tables.languages.insert(Region::new("BE", "", ""), vec!["nl".into(), "fr".into()]);
        Choices::new(main, Region::new(country, "", ""), &rows, &tables).name_in(tag).unwrap_or(main).into()
    }

    #[test]
    fn a_flagged_name_wins_and_a_former_one_or_initials_never_do() {
        let names = ["fr:NY:1", "fr:Nouvelle-Amsterdam:1:::1", "fr:Ville de New York", "fr:New York:1"];
        assert_eq!(shown("New York City", "US", &names, "fr"), "New York");
        assert_eq!(shown("New York City", "US", &names[..3], "fr"), "Ville de New York");
        assert_eq!(shown("New York City", "US", &names[..2], "fr"), "New York City");
    }

    #[test]
    fn english_leaves_the_main_name_only_for_a_name_of_its_own() {
        for (main, names, expected) in [
            ("Gent", &["nl:Gent", "en:Ghent", "id:Ghent"][..], "Ghent"),
            ("Gent", &["en:Ghent:1"], "Ghent"),
            ("Gent", &["nl:Gent", "en:Gaunt"], "Gent"),
            ("Ostend", &["de:Ostend", "en:Oostende", "nl:Oostende"], "Ostend"),
            ("Liège", &["fr:Liège", "en:Liege", "id:Liege"], "Liège"),
            ("Tienen", &["nl:Tienen", "en:Tienen", "fr:Tirlemont"], "Tienen"),
        ] {
            assert_eq!(shown(main, "BE", names, "en"), expected, "{names:?}");
        }
    }

    #[test]
    fn a_creole_spelling_gives_way_to_the_french_in_every_other_language() {
        let names = ["ht:Jakmèl", "en:Jakmèl", "fr:Jacmel", "es:Yáquimo"];
        let tags = ["en", "de", "es", "ht"];
        assert_eq!(tags.map(|tag| shown("Jakmèl", "HT", &names, tag)), ["Jacmel", "Jacmel", "Yáquimo", "Jakmèl"]);
        assert_eq!(shown("Seoul", "KR", &["ht:Seoul", "en:Seoul", "fr:Séoul"], "en"), "Seoul");
    }

    #[test]
    fn a_regional_tag_falls_back_on_its_language() {
        let names = ["pt:Moscovo", "pt-BR:Moscou"];
        assert_eq!(
            ["pt-br", "pt-ao", "pt"].map(|tag| shown("Moscow", "RU", &names, tag)),
            ["Moscou", "Moscovo", "Moscovo"]
        );
    }
}
