//! Decides how each of a place's names relates to it: its rows go in, and its keys come out, each with a `NameKind`.

mod english;

use toposift_packs::{Key, NameKind, OsmId, Region, Tokens, fold_name};

use crate::boundaries::Area;
use crate::filter::Filter;
use crate::input::{AlternateRow, Feature, PlaceRow};
use crate::osm::Landmark;
use crate::report::Tally;
use crate::tables::Tables;

pub const NOT_A_NAME: &str = "links, postcodes, pronunciations and the like";
const OTHER_LANGUAGE: &str = "not in --languages";

pub struct Name {
    pub key: Key,
    pub kind: NameKind,
    pub several_words: bool,
}

/// The names of one place after another.
pub struct Names<'a> {
    tables: &'a Tables,
    filter: &'a Filter,
    kept: Vec<Name>,
    dropped: Vec<&'static str>,
    /// The feature class of the place, if people drop its common noun.
    bare_as: Option<char>,
    in_latin_country: bool,
    /// The object of OpenStreetMap that gave some of the names.
    pub osm_id: Option<OsmId>,
    /// The keys that the table of alternate names has ruled on.
    tagged: Vec<Key>,
}

pub fn label(kind: NameKind) -> &'static str {
    match kind {
        NameKind::Main => "main",
        NameKind::Demonym => "demonyms",
        NameKind::Preferred => "English, preferred or short",
        NameKind::Bare => "without the common noun",
        NameKind::Abbreviation => "abbreviations",
        NameKind::Former => "former or colloquial",
        NameKind::Alternate => "other alternates",
        NameKind::Code => "airport and other codes",
    }
}

/// Whether a name looks like "LHR", "U.S." or "K2".
pub fn is_initials(name: &str) -> bool {
    let count = |test: fn(&u8) -> bool| name.bytes().filter(test).count();
    name.is_ascii()
        && count(u8::is_ascii_lowercase) == 0
        && (count(u8::is_ascii_uppercase) <= 4 || count(u8::is_ascii_digit) > 0)
}

impl<'a> Names<'a> {
    pub fn new(tables: &'a Tables, filter: &'a Filter) -> Self {
        Names {
            tables,
            filter,
            kept: Vec::new(),
            dropped: Vec::new(),
            bare_as: None,
            in_latin_country: false,
            osm_id: None,
            tagged: Vec::new(),
        }
    }

    /// Each key once, under its best kind.
    pub fn kept(&self) -> &[Name] {
        &self.kept
    }

    /// Whether a name is in a script that the place's country does not use, as Japanese is for a French village.
    pub fn is_foreign(&self, name: &Name) -> bool {
        // In UTF-8, Greek and every later script start with at least this byte.
        self.in_latin_country && name.kind == NameKind::Alternate && name.key[0] >= 0xce
    }

    pub fn drop_foreign(&mut self) {
        let mut kept = std::mem::take(&mut self.kept);
        let count = kept.extract_if(.., |name| self.is_foreign(name)).count();
        self.dropped.extend(std::iter::repeat_n("in a script foreign to the place, to fit --max-size", count));
        self.kept = kept;
    }

    pub fn count(&self, kept: &mut Tally, dropped: &mut Tally) {
        self.kept.iter().for_each(|name| kept.add(label(name.kind), 1));
        self.dropped.iter().for_each(|reason| dropped.add(reason, 1));
    }

    pub fn gather_row(&mut self, row: &PlaceRow, alternates: &[AlternateRow], is_well_known: bool) {
        let drops_noun = match row.class {
            'A' => !row.is_country(),
            'P' => true,
            'H' | 'L' | 'T' => is_well_known || row.code == "VLC",
            _ => false,
        };
        self.start(row.region, drops_noun.then_some(row.class));
        self.add(row.name, NameKind::Main);
        if row.ascii_name != row.name && !row.ascii_name.is_empty() {
            self.add(row.ascii_name, NameKind::Main);
        }
        self.add_listed(self.tables.names_by_id.get(&row.id));
        for alternate in alternates {
            self.tagged.extend(fold_name(alternate.name));
            match self.kind_of_tagged(row, alternate) {
                Ok(kind) => self.add(alternate.name, kind),
                Err(reason) => self.dropped.push(reason),
            }
        }
        self.tagged.sort_unstable();
        for name in row.alternates() {
            if name.is_ascii() && name.contains(char::is_lowercase) && !name.contains(char::is_uppercase) {
                self.dropped.push("machine romanisations");
            } else if !alternates.is_empty()
                && fold_name(name).is_some_and(|key| self.tagged.binary_search(&key).is_ok())
            {
                // Column 4 repeats the table of alternate names without its flags.
            } else if !alternates.is_empty() && self.filter.selects_languages() {
                // What else it holds is transliterated from names in any language.
                self.dropped.push(OTHER_LANGUAGE);
            } else {
                self.add(name, self.kind_of_untagged(row, name));
            }
        }
        self.deduplicate();
    }

    pub fn gather_feature(&mut self, feature: &Feature, prominence: u64) {
        let drops_noun = match feature.code.as_str() {
            // A region's noun is part of its name: "Pacific Islands", "Upper Peninsula".
            "RGN" => false,
            "MT" | "VLC" => true,
            // Lesser lakes and islands mostly bear a surname or a common word: Smith Island, Trout Lake.
            _ => prominence > 100_000,
        };
        self.start(feature.region, drops_noun.then_some(feature.class));
        self.add(&feature.name, NameKind::Main);
        for name in english::with_noun(&feature.name, &feature.code).iter().chain(&feature.english_names) {
            self.add(name, if is_initials(name) { NameKind::Abbreviation } else { NameKind::Preferred });
        }
        feature.demonyms.iter().for_each(|demonym| self.add(demonym, NameKind::Demonym));
        self.add_listed(self.tables.names_by_feature.get(&feature.name));
        for name in &feature.alternates {
            match name {
                _ if english::has_english_noun(name) => self.add(name, NameKind::Preferred),
                _ if is_initials(name) => self.add(name, NameKind::Code),
                _ => self.add(name, NameKind::Alternate),
            }
        }
        self.deduplicate();
    }

    pub fn gather_landmark(&mut self, landmark: &Landmark) {
        self.start(Region::default(), None);
        self.add_landmark(landmark);
    }

    pub fn gather_area(&mut self, area: &Area) {
        self.start(Region::default(), (area.unit.level > 0).then_some('A'));
        self.osm_id = area.unit.osm_id;
        self.add(&area.unit.name, NameKind::Main);
        for (name, kind) in &area.unit.other_names {
            self.add(name, *kind);
        }
        // As one word, so that it is not found across spaces.
        let code = area.code_to_find().and_then(fold_name);
        self.kept.extend(code.map(|key| Name { key, kind: NameKind::Code, several_words: false }));
        self.deduplicate();
    }

    /// Adds to the names that were gathered last.
    pub fn add_landmark(&mut self, landmark: &Landmark) {
        self.osm_id = Some(landmark.id);
        self.add_listed(Some(&landmark.names()));
        self.deduplicate();
    }

    fn kind_of_tagged(&self, row: &PlaceRow, alternate: &AlternateRow) -> Result<NameKind, &'static str> {
        let language = alternate.language.split('-').next().unwrap_or_default();
        Ok(match language {
            "iata" | "icao" | "faac" | "unlc" | "tcid" => NameKind::Code,
            // Real languages have two or three letters.
            _ if language.len() > 3 && language != "abbr" => return Err(NOT_A_NAME),
            _ if language != "abbr" && !self.filter.keeps_language(alternate.language) => return Err(OTHER_LANGUAGE),
            _ if alternate.is_former_or_colloquial => NameKind::Former,
            "abbr" => NameKind::Abbreviation,
            "" if alternate.is_preferred_or_short && !is_initials(alternate.name) => NameKind::Preferred,
            "" => self.kind_of_untagged(row, alternate.name),
            "en" if is_initials(alternate.name) => NameKind::Abbreviation,
            "en" => NameKind::Preferred,
            _ if is_initials(alternate.name) => NameKind::Code,
            _ => NameKind::Alternate,
        })
    }

    fn kind_of_untagged(&self, row: &PlaceRow, name: &str) -> NameKind {
        let is_iso_code =
            || self.tables.iso_codes.get(&row.id).is_some_and(|codes| codes.iter().any(|code| code == name));
        if !is_initials(name) {
            NameKind::Alternate
        } else if (row.is_country() || row.code == "ADM1") && !is_iso_code() && !name.contains(char::is_numeric) {
            NameKind::Abbreviation
        } else {
            NameKind::Code
        }
    }

    fn start(&mut self, region: Region, bare_as: Option<char>) {
        self.bare_as = bare_as;
        self.osm_id = None;
        self.in_latin_country = self.tables.latin_countries.contains(&region.of_country());
        self.kept.clear();
        self.dropped.clear();
        self.tagged.clear();
    }

    fn add_listed(&mut self, names: Option<&Vec<(String, NameKind)>>) {
        names.into_iter().flatten().for_each(|(name, kind)| self.add(name, *kind));
    }

    /// Adds a name, and the forms that English makes of it.
    fn add(&mut self, name: &str, kind: NameKind) {
        if let Err(reason) = self.push(name, kind) {
            return self.dropped.push(reason);
        }
        if kind == NameKind::Demonym
            && let Some(plural) = english::plural(name)
        {
            let _ = self.push(&plural, kind);
        }
        if matches!(kind, NameKind::Main | NameKind::Preferred)
            && let Some(class) = self.bare_as
            && let Some(bare) = english::bare(name, class)
            // "Indian" is not the ocean.
            && (class == 'A' || fold_name(bare).is_some_and(|key| !self.tables.demonym_keys.contains(&key)))
        {
            let _ = self.push(bare, NameKind::Bare);
        }
    }

    fn push(&mut self, name: &str, kind: NameKind) -> Result<(), &'static str> {
        if !name.contains(char::is_alphabetic) {
            return Err("numbers and signs");
        }
        if name.starts_with("http") && name.contains("://") {
            return Err(NOT_A_NAME);
        }
        let key = fold_name(name).ok_or("too long for a key")?;
        self.kept.push(Name { key, kind, several_words: Tokens::new(name).nth(1).is_some() });
        Ok(())
    }

    fn deduplicate(&mut self) {
        self.kept.sort_unstable_by(|a, b| (&a.key, a.kind).cmp(&(&b.key, b.kind)));
        self.kept.dedup_by(|later, kept| {
            let same = later.key == kept.key;
            kept.several_words |= same && later.several_words;
            same
        });
    }
}
