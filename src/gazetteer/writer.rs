//! Places and their keys go in, and a pack comes out, in the layout that `layer` reads.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use hashbrown::HashTable;

use super::layout::*;
use super::osm::{OSM_IDS, OsmId};
use crate::geo::Point;
use crate::pack::{self, Content, Pack};
use crate::text::FOLDING;

/// A place to be stored.
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// Zero for a place that is not GeoNames'.
    pub geonameid: u32,
    /// The name to show.
    pub name: &'a str,
    /// Where it is.
    pub point: Point,
    /// How it came by that point.
    pub point_source: PointSource,
    /// GeoNames' feature class.
    pub feature_class: char,
    /// GeoNames' feature code.
    pub feature_code: &'a str,
    /// The areas that it lies in.
    pub region: Region,
    /// Zero if unknown.
    pub population: u64,
    /// The population that it ranks as: its own, or a stand-in for a sea or a peak.
    pub prominence: u64,
    /// How many alternate names it has.
    pub alternate_names: u32,
    /// How far it reaches from its point. Zero leaves that to be estimated from its kind and population.
    pub radius_km: f32,
    /// The user's own code for it, or nothing.
    pub code: &'a str,
}

/// Builds a pack in memory: first every place, in order of id, and then every key, in order of its bytes.
pub struct Writer {
    meta: Meta,
    feature_codes: HashMap<(char, String), usize>,
    /// Each region's provisional number, and its name's offset. They are renumbered in order at the end.
    regions: BTreeMap<Region, (usize, u32)>,
    places: Vec<[u8; Record::LEN]>,
    text: Vec<u8>,
    /// The offsets of the plain names in `text`, since many villages share one.
    names: HashTable<u32>,
    hasher: RandomState,
    keys: fst::MapBuilder<Vec<u8>>,
    postings: Vec<u8>,
    osm_ids: Vec<u8>,
    /// Optional sections, each with its name.
    others: Vec<(&'static str, Vec<u8>)>,
}

fn within_limit(count: usize, limit: usize, what: &str) -> io::Result<usize> {
    if count < limit { Ok(count) } else { Err(io::Error::other(format!("a pack holds at most {limit} {what}"))) }
}

fn append(bytes: &mut Vec<u8>, value: &(impl serde::Serialize + ?Sized)) -> io::Result<()> {
    postcard::to_io(value, bytes).map(drop).map_err(io::Error::other)
}

impl Default for Writer {
    fn default() -> Writer {
        Writer {
            meta: Meta { folding: FOLDING, feature_codes: Vec::new(), about: About::default() },
            feature_codes: HashMap::new(),
            regions: BTreeMap::new(),
            places: Vec::new(),
            // Offset zero is the empty name.
            text: vec![0],
            names: HashTable::new(),
            hasher: RandomState::new(),
            keys: fst::MapBuilder::memory(),
            postings: Vec::new(),
            osm_ids: Vec::new(),
            others: Vec::new(),
        }
    }
}

impl Writer {
    /// Gives a country, or a first- or second-level division, the name that its places show.
    #[allow(dead_code, reason = "toposift-gazetteer calls it")]
    pub fn name_region(&mut self, region: Region, name: &str) -> io::Result<()> {
        let offset = self.shared_name(name)?;
        self.region(region)?.1 = offset;
        Ok(())
    }

    /// Stores a place, and returns the index for its postings.
    pub fn push_place(&mut self, row: &Row) -> io::Result<u32> {
        let index = within_limit(self.places.len(), MAX_PLACES, "places")?;
        let previous = self.places.last().map_or(0, |&last| Record(last).geonameid());
        if previous != 0 && row.geonameid <= previous {
            return Err(io::Error::other(format!("id {} does not ascend from {previous}", row.geonameid)));
        }
        let radius = (row.radius_km * 10.0).ceil() as u32;
        let details = Details { population: row.population, radius, code: row.code };
        let has_details = details != Details::default();
        let fields = RecordFields {
            geonameid: row.geonameid,
            point: row.point,
            feature_code: self.feature_code(row.feature_class, row.feature_code)?,
            point_source: row.point_source,
            has_details,
            text_offset: if has_details { self.push_text(&(row.name, details))? } else { self.shared_name(row.name)? },
            region: self.region(row.region)?.0,
            fame: (f64::from(row.alternate_names).ln_1p() * 2.5).round().min(15.0) as u8,
            size: size_of_population(row.prominence as f32),
        };
        self.places.push(Record::new(fields).0);
        Ok(index as u32)
    }

    /// Says which object of OpenStreetMap a place is. Places must come in order of their indexes.
    #[allow(dead_code, reason = "toposift-gazetteer calls it")]
    pub fn push_osm_id(&mut self, place: u32, id: OsmId) {
        self.osm_ids.extend(id.encode(place));
    }

    /// Adds sections that another writer has made.
    pub fn push_sections(&mut self, sections: Vec<(&'static str, Vec<u8>)>) {
        self.others.extend(sections);
    }

    /// Stores a folded name with its places, which may come in any order and more than once.
    pub fn push_key(&mut self, key: &[u8], postings: &mut Vec<Posting>) -> io::Result<()> {
        if postings.iter().any(|posting| posting.place as usize >= self.places.len()) {
            return Err(io::Error::other("a key came before its place"));
        }
        postings.sort_unstable_by_key(|posting| (posting.place, posting.kind));
        postings.dedup_by(|later, kept| {
            let same = later.place == kept.place;
            kept.several_words |= same && later.several_words;
            same
        });
        postings.sort_by_cached_key(|posting| {
            let record = Record(self.places[posting.place as usize]);
            Reverse((posting.prior(record), record.fame()))
        });
        let value = match postings[..] {
            [] => return Ok(()),
            [only] => u64::from(only.encode()) << 1 | 1,
            _ => {
                let offset = self.postings.len() as u64;
                append(&mut self.postings, &postings.iter().map(|posting| posting.encode()).collect::<Vec<_>>())?;
                offset << 1
            }
        };
        self.keys.insert(key, value).map_err(io::Error::other)
    }

    /// Writes the pack.
    #[allow(dead_code, reason = "toposift-gazetteer calls it")]
    pub fn finish(self, about: About, out: impl Write) -> io::Result<()> {
        let sections = self.into_sections(about)?;
        pack::write(Content::Gazetteer, &Vec::from_iter(sections.iter().map(|(name, bytes)| (*name, &bytes[..]))), out)
    }

    /// Gives the pack as if it had been written and opened, without copying it.
    pub(super) fn into_pack(self, about: About) -> io::Result<Pack> {
        Ok(Pack::of_sections(Content::Gazetteer, self.into_sections(about)?))
    }

    fn into_sections(mut self, about: About) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
        self.meta.about = about;
        let mut renumbered = vec![0; self.regions.len()];
        let mut regions = Vec::new();
        for (number, (region, &(provisional, name))) in self.regions.iter().enumerate() {
            renumbered[provisional] = number;
            regions.extend(region.encode(name));
        }
        for place in &mut self.places {
            let mut record = Record(*place);
            record.set_region(renumbered[record.region()]);
            *place = record.0;
        }
        let circles: Vec<u8> = self.places.chunks(PLACES_A_CIRCLE).flat_map(circle).collect();
        let sections = [
            (META, pack::encode(&self.meta)?),
            (KEYS, self.keys.into_inner().map_err(io::Error::other)?),
            (POSTINGS, self.postings),
            (PLACES, self.places.into_flattened()),
            (TEXT, self.text),
            (REGIONS, regions),
            (CIRCLES, circles),
        ];
        let osm_ids = (!self.osm_ids.is_empty()).then_some((OSM_IDS, self.osm_ids));
        Ok(sections.into_iter().chain(osm_ids).chain(self.others).collect())
    }

    fn region(&mut self, region: Region) -> io::Result<&mut (usize, u32)> {
        let next = within_limit(self.regions.len(), MAX_REGIONS, "administrative codes")?;
        Ok(self.regions.entry(region).or_insert((next, 0)))
    }

    fn feature_code(&mut self, class: char, code: &str) -> io::Result<usize> {
        let key = (class, code.to_owned());
        if let Some(&index) = self.feature_codes.get(&key) {
            return Ok(index);
        }
        let index = within_limit(self.feature_codes.len(), MAX_FEATURE_CODES, "feature codes")?;
        self.meta.feature_codes.push(key.clone());
        self.feature_codes.insert(key, index);
        Ok(index)
    }

    fn push_text(&mut self, value: &(impl serde::Serialize + ?Sized)) -> io::Result<u32> {
        let offset = within_limit(self.text.len(), u32::MAX as usize, "bytes of names")?;
        append(&mut self.text, value)?;
        Ok(offset as u32)
    }

    fn shared_name(&mut self, name: &str) -> io::Result<u32> {
        let hash = self.hasher.hash_one(name);
        if let Some(&offset) = self.names.find(hash, |&offset| name_at(&self.text, offset) == name) {
            return Ok(offset);
        }
        let offset = self.push_text(name)?;
        self.names.insert_unique(hash, offset, |&offset| self.hasher.hash_one(name_at(&self.text, offset)));
        Ok(offset)
    }
}

/// A circle round some places: hundredths of a degree of latitude and longitude, and kilometres.
fn circle(places: &[[u8; Record::LEN]]) -> Vec<u8> {
    let points = || places.iter().map(|&place| Record(place).point());
    let middle = |of: fn(Point) -> f64| (points().map(of).sum::<f64>() / places.len() as f64 * 100.0).round();
    let (lat, lon) = (middle(Point::lat), middle(Point::lon));
    let centre = Point { lat: lat / 100.0, lon: lon / 100.0 };
    let radius = points().map(|point| point.distance_km(centre)).fold(0.0, f64::max).ceil();
    [(lat as i16).to_le_bytes(), (lon as i16).to_le_bytes(), (radius as u16).to_le_bytes()].concat()
}
