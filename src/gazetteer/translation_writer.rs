//! Places' names in readers' languages go in, and the section that `translations` reads comes out.

use std::collections::{BTreeMap, HashSet};
use std::io;

use super::layout::Region;
use super::translations::{StoredLanguage, StoredTranslations};
use crate::pack;

/// Gathers names in order of their places' ids.
#[derive(Default)]
pub struct TranslationWriter {
    languages: BTreeMap<String, Vec<Gathered>>,
    spellings: String,
    areas: BTreeMap<Region, u32>,
}

struct Gathered {
    geonameid: u32,
    /// Where it is in `spellings`.
    start: u32,
    end: u32,
    importance: u8,
}

impl TranslationWriter {
    /// Adds a place's one name in the language with this tag.
    pub fn push(&mut self, geonameid: u32, tag: &str, name: &str, importance: u8) -> io::Result<()> {
        let start = self.spellings.len() as u32;
        self.spellings.push_str(name);
        // Half of what an offset can reach, which leaves room for each name's length.
        let end = i32::try_from(self.spellings.len())
            .map_err(|_| io::Error::other("a pack holds at most 2 GiB of names to show"))?;
        let names = self.languages.entry(tag.into()).or_default();
        if names.last().is_some_and(|last| last.geonameid >= geonameid) {
            return Err(io::Error::other(format!("the names of id {geonameid} came out of order")));
        }
        names.push(Gathered { geonameid, start, end: end as u32, importance });
        Ok(())
    }

    /// Says which place a division is, so that its members show that place's names for it.
    pub fn push_area(&mut self, region: Region, geonameid: u32) {
        self.areas.insert(region, geonameid);
    }

    /// The section with the names of at least this importance, and their number.
    pub fn encode(&self, least_importance: u8) -> io::Result<(Vec<u8>, usize)> {
        let is_kept = |name: &&Gathered| name.importance >= least_importance;
        let area_ids: HashSet<u32> = self.areas.values().copied().collect();
        let (mut tables, mut named_areas, mut count) = (Vec::new(), HashSet::new(), 0);
        for (tag, names) in &self.languages {
            let (mut entries, mut text) = (Vec::new(), Vec::new());
            for name in names.iter().filter(is_kept) {
                entries.extend([name.geonameid, text.len() as u32].map(u32::to_le_bytes).as_flattened());
                text.extend(pack::encode(&&self.spellings[name.start as usize..name.end as usize])?);
                named_areas.extend(area_ids.get(&name.geonameid).copied());
                count += 1;
            }
            tables.extend((!entries.is_empty()).then_some((tag, entries, text)));
        }
        let areas = self.areas.iter().filter(|&(_, id)| named_areas.contains(id));
        let areas: Vec<u8> = areas.flat_map(|(region, &id)| region.encode(id)).collect();
        let languages = tables.iter().map(|(tag, entries, text)| StoredLanguage { tag, entries, text }).collect();
        Ok((pack::encode(&StoredTranslations { areas: &areas, languages })?, count))
    }
}
