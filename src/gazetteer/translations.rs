//! The optional section of a pack that says what to call places in a reader's language: an id or a region goes in, and
//! its name comes out.
//!
//! Names go by GeoNames id, so they also serve a place that a later pack has replaced.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::layout::{REGION_LEN, Region, name_at};
use crate::pack::{Defect, Pack, field};

pub const TRANSLATIONS: &str = "names";
pub const ENTRY_LEN: usize = 8;

/// The section, as postcard stores it.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredTranslations<'a> {
    /// Sorted entries as in the `regions` section, with the area's GeoNames id in place of its name.
    pub areas: &'a [u8],
    #[serde(borrow)]
    pub languages: Vec<StoredLanguage<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredLanguage<'a> {
    /// In lower case.
    pub tag: &'a str,
    /// Sorted entries of a GeoNames id and an offset in `text`.
    pub entries: &'a [u8],
    pub text: &'a [u8],
}

/// A pack's names in all its languages. A pack without the section has none.
#[derive(Clone, Default)]
pub struct Translations(Bytes);

/// A pack's names in one language.
#[derive(Clone)]
pub struct Translation {
    areas: Bytes,
    entries: Bytes,
    text: Bytes,
}

/// A language's tag as packs store it, or `None` if it is not like `en`, `fil` or `zh-TW`.
pub fn language_tag(spelling: &str) -> Option<String> {
    let tag = spelling.trim().to_ascii_lowercase().replace('_', "-");
    let mut parts = tag.split('-');
    let is_language = |part: &str| (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_subtag = |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (parts.next().is_some_and(is_language) && parts.all(is_subtag)).then_some(tag)
}

/// A tag, and then each wider one: `zh-hant-tw`, `zh-hant`, `zh`.
pub fn widening(tag: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(tag), |tag| Some(tag.rsplit_once('-')?.0))
}

impl Translations {
    /// Nothing of the section is read until a language is asked for.
    pub fn of(pack: &Pack) -> Translations {
        Translations(pack.section(TRANSLATIONS).unwrap_or_default())
    }

    fn stored(&self) -> Result<StoredTranslations<'_>, Defect> {
        if self.0.is_empty() {
            return Ok(StoredTranslations::default());
        }
        postcard::from_bytes(&self.0).map_err(|cause| Defect::malformed(TRANSLATIONS, cause))
    }

    /// The tags of its languages, in order.
    pub fn languages(&self) -> Result<Vec<String>, Defect> {
        Ok(self.stored()?.languages.iter().map(|language| language.tag.into()).collect())
    }

    /// Its names under `tag`, and then those under each wider tag.
    pub fn select(&self, tag: &str) -> Result<Vec<Translation>, Defect> {
        let StoredTranslations { areas, languages } = self.stored()?;
        let found = widening(tag).filter_map(|tag| languages.iter().find(|language| language.tag == tag));
        let translation = |language: &StoredLanguage| {
            let [areas, entries, text] = [areas, language.entries, language.text].map(|part| self.0.slice_ref(part));
            Translation { areas, entries, text }
        };
        Ok(found.map(translation).collect())
    }
}

impl Translation {
    pub fn of_place(&self, geonameid: u32) -> Option<&str> {
        let entries = self.entries.as_chunks::<ENTRY_LEN>().0;
        let index = entries.binary_search_by_key(&geonameid, |entry| u32::from_le_bytes(field(entry, 0))).ok()?;
        Some(name_at(&self.text, u32::from_le_bytes(field(&entries[index], 4)))).filter(|name| !name.is_empty())
    }

    pub fn of_region(&self, region: Region) -> Option<&str> {
        let areas = self.areas.as_chunks::<REGION_LEN>().0;
        let index = areas.binary_search_by_key(&region, |area| Region::decode(area).0).ok()?;
        self.of_place(Region::decode(&areas[index]).1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_a_language_code_and_its_subtags() {
        for (spelling, tag) in [("EN", "en"), (" fil ", "fil"), ("pt_BR", "pt-br"), ("es-419", "es-419")] {
            assert_eq!(language_tag(spelling).as_deref(), Some(tag));
        }
        for spelling in ["", "e", "english", "en,fr", "en-", "fr_1793x.", "é"] {
            assert_eq!(language_tag(spelling), None, "{spelling}");
        }
        assert_eq!(Vec::from_iter(widening("zh-hant-tw")), ["zh-hant-tw", "zh-hant", "zh"]);
    }
}
