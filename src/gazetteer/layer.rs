//! Reads one pack where it lies: a key's value or a place's index goes in, and postings, records and names come out.

use bytes::Bytes;

use super::areas::Areas;
use super::keys::Keys;
use super::kind::{Feature, Kind};
use super::layout::*;
use super::map_lines::MapLines;
use super::osm::{OSM_ID_LEN, OSM_IDS, OsmId, Surroundings};
use super::streets::Streets;
use super::translations::Translations;
use crate::geo::prefetch;
use crate::pack::{Content, Defect, Pack};
use crate::text::FOLDING;

/// About as many as a CPU can wait for at once.
const PREFETCHED_PLACES: usize = 16;

#[derive(Clone)]
pub struct Layer {
    pub meta: Meta,
    /// Whether its places are the user's own.
    pub is_own: bool,
    pub keys: Keys,
    pub circles: Bytes,
    pub translations: Translations,
    pub streets: Option<Streets>,
    pub areas: Option<Areas>,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub map_lines: MapLines,
    /// The region of its streets, and of its places that have none.
    pub surroundings: Surroundings,
    osm_ids: Bytes,
    features: Vec<Feature>,
    postings: Bytes,
    places: Bytes,
    text: Bytes,
    regions: Bytes,
}

impl Layer {
    pub fn new(pack: &Pack) -> Result<Layer, Defect> {
        pack.expect(Content::Gazetteer)?;
        let meta: Meta = pack.decode(META)?;
        if meta.folding != FOLDING {
            return Err(Defect::Unsupported { what: format!("key folding {}", meta.folding) });
        }
        let table = |name, entry_len| match pack.section(name)? {
            bytes if bytes.len() % entry_len == 0 => Ok(bytes),
            _ => Err(Defect::malformed(name, format!("its length is no multiple of {entry_len}"))),
        };
        Ok(Layer {
            features: meta.feature_codes.iter().map(|(class, code)| Feature::of(*class, code)).collect(),
            meta,
            is_own: pack.section(OWN).is_ok(),
            keys: Keys::of_section(pack, KEYS)?,
            circles: table(CIRCLES, CIRCLE_LEN)?,
            translations: Translations::of(pack),
            streets: Streets::of(pack)?,
            areas: Areas::of(pack)?,
            map_lines: MapLines::of(pack),
            surroundings: Surroundings::default(),
            osm_ids: pack.section(OSM_IDS).unwrap_or_default(),
            postings: pack.section(POSTINGS)?,
            places: table(PLACES, Record::LEN)?,
            text: pack.section(TEXT)?,
            regions: table(REGIONS, REGION_LEN)?,
        })
    }

    /// Every place, in order of id.
    pub fn records(&self) -> &[[u8; Record::LEN]] {
        self.places.as_chunks().0
    }

    pub fn record(&self, index: u32) -> Option<Record> {
        self.records().get(index as usize).copied().map(Record)
    }

    pub fn index_of(&self, geonameid: u32) -> Option<u32> {
        // This spares the search of a pack that has no ids, such as one of streets.
        self.records().last().filter(|&&last| Record(last).geonameid() >= geonameid)?;
        let found = self.records().binary_search_by_key(&geonameid, |&record| Record(record).geonameid());
        found.ok().filter(|_| geonameid != 0).map(|index| index as u32)
    }

    pub fn feature(&self, record: Record) -> Feature {
        self.features.get(record.feature_code()).copied().unwrap_or_default()
    }

    pub fn has_kind(&self, kind: Kind) -> bool {
        self.features.iter().any(|feature| feature.kind == kind)
    }

    pub fn feature_code(&self, record: Record) -> &str {
        self.meta.feature_codes.get(record.feature_code()).map_or("", |(_, code)| code)
    }

    fn region_entry(&self, record: Record) -> Option<&[u8; REGION_LEN]> {
        self.regions.as_chunks().0.get(record.region())
    }

    pub fn region(&self, record: Record) -> Region {
        let stored = self.region_entry(record).filter(|entry| entry[0] != 0);
        stored.map_or(self.surroundings.region, |entry| Region::decode(entry).0)
    }

    pub fn country_code(&self, record: Record) -> Option<&str> {
        let stored = self.region_entry(record).filter(|entry| entry[0] != 0);
        stored.map_or(self.surroundings.country(), |entry| str::from_utf8(&entry[..2]).ok())
    }

    pub fn osm_id(&self, index: u32) -> Option<OsmId> {
        OsmId::find(self.osm_ids.as_chunks().0, index)
    }

    /// How many of its places are from OpenStreetMap.
    pub fn osm_id_count(&self) -> u32 {
        (self.osm_ids.len() / OSM_ID_LEN) as u32
    }

    /// The codes of the countries that it has regions of, in order.
    pub fn countries(&self) -> Vec<String> {
        self.country_codes().map(|code| String::from_utf8_lossy(code).into()).collect()
    }

    pub fn country_codes(&self) -> impl Iterator<Item = &[u8]> {
        let entries = self.regions.as_chunks::<REGION_LEN>().0.chunk_by(|a, b| a[..2] == b[..2]);
        entries.map(|same| &same[0][..2]).filter(|code| code[0] != 0)
    }

    /// How many second-level divisions it has in a country.
    pub fn county_count(&self, country: &[u8]) -> usize {
        let entries = self.regions.as_chunks::<REGION_LEN>().0;
        let own = entries[entries.partition_point(|entry| entry[..2] < *country)..].iter();
        own.take_while(|entry| entry[..2] == *country).filter(|entry| entry[6..10] != [0; 4]).count()
    }

    pub fn region_name(&self, region: Region) -> Option<&str> {
        let entries = self.regions.as_chunks().0;
        let index = entries.binary_search_by_key(&region, |entry| Region::decode(entry).0).ok()?;
        Some(name_at(&self.text, Region::decode(&entries[index]).1)).filter(|name| !name.is_empty())
    }

    pub fn text(&self, record: Record) -> (&str, Details<'_>) {
        if !record.has_details() {
            return (name_at(&self.text, record.text_offset()), Details::default());
        }
        let bytes = self.text.get(record.text_offset() as usize..).unwrap_or_default();
        postcard::from_bytes(bytes).unwrap_or_default()
    }

    /// Starts to fetch the records of the first few `postings`.
    pub fn prefetch_places(&self, value: u64) {
        let postings = self.postings(value).take(PREFETCHED_PLACES);
        postings.filter_map(|posting| self.records().get(posting.place as usize)).for_each(prefetch);
    }

    /// The places under the key with this value, likeliest first.
    pub fn postings(&self, value: u64) -> impl Iterator<Item = Posting> {
        let only = (value & 1 == 1).then_some((value >> 1) as u32);
        let list = usize::try_from(value >> 1).ok().and_then(|at| self.postings.get(at..)).filter(|_| only.is_none());
        let (count, mut rest) = list.and_then(|list| postcard::take_from_bytes::<u32>(list).ok()).unwrap_or_default();
        let listed = (0..count).map_while(move |_| {
            let bits;
            (bits, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(bits)
        });
        only.into_iter().chain(listed).map(Posting::decode)
    }
}
