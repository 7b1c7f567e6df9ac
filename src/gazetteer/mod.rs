//! Places and their names: a key or a point goes in, and entries come out, which `place` turns into what users see.
//!
//! `layout` says how a pack is stored, `writer` writes one, and `layer` reads one where it lies. A `Gazetteer` stacks
//! layers. A pack from OpenStreetMap also has `streets` and `map_lines`, and one with boundaries has `areas`.

pub mod areas;
mod countries;
mod fuzzy;
mod inflected;
mod keys;
mod kind;
mod layer;
mod layout;
pub mod map_lines;
mod near;
mod osm;
mod own;
mod place;
pub mod streets;
#[allow(dead_code, reason = "toposift-gazetteer calls it")]
pub mod translation_writer;
pub mod translations;
mod tree;
mod vicinity;
mod writer;

pub use areas::AdminArea;
pub use fuzzy::{cursors_one_edit_away, one_edit_away};
pub use inflected::inflected_keys;
pub use keys::{Cursor, Keys, WALKS, Walks, walk_together};
pub use kind::{Feature, Kind};
pub use layer::Layer;
pub use layout::{About, NameKind, PointSource, Posting, Record, Region, SIZE_STEPS_A_TENFOLD, size_of_population};
pub use osm::OsmId;
#[allow(unused_imports, reason = "toposift-gazetteer calls it")]
pub use osm::are_twins;
#[cfg_attr(not(feature = "cli"), allow(unused_imports))]
pub use own::Locator;
pub use own::{OwnPlace, OwnPlaces};
pub use place::Place;
use translations::Translation;
pub use vicinity::{Slip, Vicinity};
pub use writer::{Row, Writer};

/// A stack of packs, of which the later wins an id.
#[derive(Clone)]
pub struct Gazetteer {
    pub layers: Vec<Layer>,
    /// Whether the first layer is the built-in world pack.
    pub has_world: bool,
    /// The places read under one key of one layer. Beyond them, the least populous are cut.
    pub most_namesakes: usize,
    /// The names to show in the reader's language. The first that has one for a place wins.
    pub translations: Vec<Translation>,
}

/// A place in the stack, with what ranking needs of it at hand.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub layer: u16,
    pub index: u32,
    pub record: Record,
    pub feature: Feature,
    pub region: Region,
}

impl Entry {
    /// Equal for two entries only if they are the same place.
    pub fn identity(&self) -> (u16, u32) {
        (self.layer, self.index)
    }

    /// Whether this is a country or a division, and `other` lies in it.
    pub fn contains(&self, other: &Entry) -> bool {
        self.feature.kind.area_levels().is_some_and(|levels| {
            self.region.shared_levels(other.region) >= levels
                && other.feature.kind.area_levels().is_none_or(|others| others > levels)
        })
    }

    /// From its point to that of `other`.
    pub fn distance_km(&self, other: &Entry) -> f64 {
        self.record.point().distance_km(other.record.point())
    }

    pub fn is_within(&self, km: f64, of: &Entry) -> bool {
        self.record.point().is_within(km, of.record.point())
    }

    fn radius_km(&self, details: &layout::Details) -> f32 {
        match details.radius {
            0 => self.feature.typical_radius_km(details.population),
            radius => (radius as f32 * self.feature.reach_in_stored_radii()).round() / 10.0,
        }
    }

    /// A town ("PPL") or an administrative area of no size, for tests.
    #[cfg(test)]
    pub fn example(index: u32, feature_code: &str, region: Region, [lat, lon]: [f64; 2]) -> Entry {
        let feature = Feature::of(if feature_code.starts_with("PPL") { 'P' } else { 'A' }, feature_code);
        Entry { layer: 0, index, record: Record::at(crate::geo::Point { lat, lon }), feature, region }
    }
}

/// A place under a name.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub entry: Entry,
    pub posting: Posting,
}

impl Hit {
    /// Its size, less for a weaker relation to the name.
    pub fn prior(&self) -> i32 {
        self.posting.prior(self.entry.record)
    }
}

impl Gazetteer {
    pub const MAX_PACKS: usize = 1000;
    pub const MAX_NAMESAKES: usize = 8192;

    /// The place at `index` of `layer`, as that layer has it.
    #[inline(always)]
    fn stored_entry(&self, layer: usize, index: u32) -> Option<Entry> {
        let pack = &self.layers[layer];
        let record = pack.record(index)?;
        Some(Entry { layer: layer as u16, index, record, feature: pack.feature(record), region: pack.region(record) })
    }

    /// The place at `index` of `layer`, as the last layer with its id has it. One from OpenStreetMap gives way to its twin.
    fn entry(&self, layer: usize, index: u32) -> Option<Entry> {
        let geonameid = self.layers[layer].record(index)?.geonameid();
        if geonameid == 0 && self.layers[layer].osm_id_count() > 0 {
            let entry = self.stored_entry(layer, index)?;
            return self.twin(&entry).map_or(Some(entry), |twin| self.entry(twin.layer.into(), twin.index));
        }
        let mut later = (layer + 1..self.layers.len()).rev();
        let newest = later.find_map(|later| Some((later, self.layers[later].index_of(geonameid)?)));
        let (layer, index) = newest.unwrap_or((layer, index));
        self.stored_entry(layer, index)
    }

    /// The places under the key that has `value` in `layer`, likeliest first.
    pub fn hits(&self, layer: usize, value: u64) -> impl Iterator<Item = Hit> {
        let postings = self.layers[layer].postings(value).take(self.most_namesakes);
        postings.filter_map(move |posting| Some(Hit { entry: self.entry(layer, posting.place)?, posting }))
    }

    /// The first of `hits`, without asking later layers whether they replace it.
    #[inline(always)]
    pub fn likeliest(&self, layer: usize, value: u64) -> Option<Hit> {
        let posting = self.layers[layer].postings(value).next()?;
        Some(Hit { entry: self.stored_entry(layer, posting.place)?, posting })
    }

    /// Each layer that has `key`, with its value there.
    pub fn values(&self, key: &[u8]) -> impl DoubleEndedIterator<Item = (usize, u64)> {
        self.layers.iter().enumerate().filter_map(move |(index, layer)| Some((index, layer.keys.get(key)?)))
    }

    pub fn is_from_world(&self, entry: &Entry) -> bool {
        self.has_world && entry.layer == 0
    }

    pub fn is_own(&self, entry: &Entry) -> bool {
        self.layers[usize::from(entry.layer)].is_own
    }

    /// Whether the name is the P-code of an area, which can mean nothing else.
    pub fn is_area_code(&self, hit: &Hit) -> bool {
        hit.posting.kind == NameKind::Code && self.is_area(&hit.entry)
    }

    /// Its main name, whatever language is shown.
    pub fn name(&self, entry: &Entry) -> &str {
        self.layers[usize::from(entry.layer)].text(entry.record).0
    }

    /// Any layer may name an area: a pack of villages alone has only their codes.
    fn region_name(&self, region: Region) -> Option<&str> {
        let translated = self.translations.iter().find_map(|names| names.of_region(region));
        translated.or_else(|| self.layers.iter().rev().find_map(|layer| layer.region_name(region)))
    }

    /// By its ISO code.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn country_name(&self, code: &str) -> Option<&str> {
        self.region_name(Region::new(code, "", ""))
    }

    /// The country or the division that has these codes.
    #[allow(dead_code, reason = "the readers call it")]
    pub fn division(&self, region: Region) -> Option<Entry> {
        let code = match (region.admin1, region.admin2) {
            (0, _) => "PCL",
            (_, 0) => "ADM1",
            _ => "ADM2",
        };
        let name = self.layers.iter().rev().find_map(|layer| layer.region_name(region))?;
        let key = crate::text::fold_name(name)?;
        let hits = self.values(key.as_ref()).flat_map(|(layer, value)| self.hits(layer, value));
        hits.map(|hit| hit.entry)
            .find(|entry| entry.region == region && self.place(entry).feature_code.starts_with(code))
    }

    /// The names of its first- and second-level divisions.
    fn division_names(&self, region: Region) -> (Option<&str>, Option<&str>) {
        let admin1 = (region.admin1 != 0).then(|| self.region_name(region.of_admin1())).flatten();
        (admin1, (region.admin2 != 0).then(|| self.region_name(region)).flatten())
    }

    /// As its place has it.
    pub fn radius_km(&self, entry: &Entry) -> f32 {
        entry.radius_km(&self.layers[usize::from(entry.layer)].text(entry.record).1)
    }

    pub fn place(&self, entry: &Entry) -> Place<'_> {
        let (layer, region) = (&self.layers[usize::from(entry.layer)], entry.region);
        let (name, details) = layer.text(entry.record);
        let translated = self.translations.iter().find_map(|names| names.of_place(entry.record.geonameid()));
        let (admin1, admin2) = self.division_names(region);
        Place {
            geonameid: Some(entry.record.geonameid()).filter(|&id| id != 0),
            name: translated.unwrap_or(name),
            point: entry.record.point(),
            point_source: entry.record.point_source(),
            radius_km: entry.radius_km(&details),
            feature_code: layer.feature_code(entry.record),
            country: layer.country_code(entry.record),
            admin1,
            admin2,
            population: details.population,
            code: Some(details.code).filter(|code| !code.is_empty()),
            osm_id: layer.osm_id(entry.index),
            cross_street: None,
            house_number: None,
            line: None,
            area: entry.feature.kind.area_levels().map(|levels| (region, levels)),
            boundaries: self.boundaries(),
        }
    }
}
