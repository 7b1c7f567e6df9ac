//! The public face of the library: an [`Engine`] holds the packs and the model, and a [`Parser`] takes a text through
//! the stages and gives out each [`Mention`].

mod builder;
mod capacities;
mod info;
mod mention;
mod owned_parser;
mod parser;
#[cfg(feature = "profiles")]
pub mod profile;
mod reporter;
mod source;
#[cfg(feature = "cli")]
pub mod verify;

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

pub use builder::EngineBuilder;
pub use capacities::Capacities;
#[cfg(feature = "internals")]
pub use info::ABOUT_SECTION;
pub use info::{FileInfo, GazetteerInfo};
pub use mention::{Mention, MentionKind, NameMatch};
pub use owned_parser::OwnedParser;
use parser::{Held, Scratch};
pub use parser::{Parser, Summary};

use crate::gazetteer::streets::Site;
use crate::gazetteer::{AdminArea, Entry, Gazetteer, Place, PointSource, Region};
use crate::geo::{Kernel, Point};
use crate::pack::Error;
use crate::resolver::{Area, Lookup, Ranker, Variant, addresses, prior};
use crate::tagger::word_index::WordIndex;
use crate::tagger::{BLOCK, Limits, Tagger, Weights};
use crate::text::{Key, fold_name};

const _: () = assert!(Capacities::MAX_BLOCK_TOKENS == BLOCK);

/// A gazetteer and a model, ready for use. It is read-only: share it between threads, and give each a [`Parser`].
pub struct Engine {
    pub(crate) gazetteer: Gazetteer,
    pub(crate) tagger: Arc<Weights>,
    pub(crate) ranker: Arc<Ranker>,
    pub(crate) word_index: Option<WordIndex>,
    /// Sorted.
    pub(crate) ignored: Vec<Key>,
    pub(crate) capacities: Capacities,
}

impl Engine {
    /// An engine with the built-in world pack and model.
    pub fn new() -> Result<Engine, Error> {
        Engine::builder().build()
    }

    /// Starts from the built-in world pack and model.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    /// A parser for the calling thread. This allocates about a megabyte, once.
    pub fn parser(&self) -> Parser<'_> {
        Parser::new(self, Held::Owned(Scratch::new(self)))
    }

    /// They change with the built-in pack and model.
    pub(crate) fn built_in_checksums() -> [u32; 2] {
        [&source::WORLD, &source::MODEL]
            .map(|built_in| built_in.open(source::Checksums::Skip, |pack| Ok(pack.checksum())).unwrap_or(0))
    }

    /// Another, with more places of the user's own, whose names are `heeded`, and more names to ignore. It shares the packs and the model.
    #[cfg(feature = "station")]
    pub(crate) fn with_more(
        &self,
        places: Vec<crate::OwnPlace>,
        heeded: &std::collections::HashSet<Key>,
        ignored: Vec<Key>,
    ) -> std::io::Result<Engine> {
        let mut gazetteer = self.gazetteer.clone();
        let still_ignored = self.ignored.iter().filter(|key| !heeded.contains(*key));
        let mut ignored: Vec<Key> = still_ignored.cloned().chain(ignored).collect();
        ignored.sort_unstable();
        if !places.is_empty() {
            let mut list = crate::gazetteer::OwnPlaces::default();
            list.extend(places);
            gazetteer.push_own(list)?;
        }
        Ok(Engine { gazetteer, tagger: self.tagger.clone(), ranker: self.ranker.clone(), ignored, ..*self })
    }

    pub(crate) fn tagger(&self) -> Tagger<'_> {
        Tagger {
            weights: &self.tagger,
            gazetteer: &self.gazetteer,
            word_index: self.word_index,
            ignored: &self.ignored,
            home: None,
        }
    }

    pub(crate) fn tagger_limits(&self) -> Limits {
        Limits { cached_words: self.capacities.cached_words, block_tokens: self.capacities.block_tokens }
    }

    /// Each job that has a kernel for each kind of CPU, with the name of the one in use. The names may change.
    pub fn kernels(&self) -> impl Iterator<Item = (&'static str, &str)> {
        [("network", self.tagger.english.network.kernel_name()), ("haversine", Kernel::detect().name())].into_iter()
    }

    /// The places that `name` could mean, likeliest first by size and by how it relates to them.
    ///
    /// Misspelt and partial matches come only where there is no exact one. A qualifier after a comma narrows the
    /// list, as in "Paris, Texas". With a pack of streets, `name` may also be a street, a junction or an address.
    pub fn lookup(&self, name: &str) -> Vec<(Place<'_>, NameMatch)> {
        let places = self.entries_named(name).into_iter().map(|(entry, fit)| (self.gazetteer.place(&entry), fit));
        self.with_streets(places.collect(), name, None)
    }

    /// Puts the streets that `name` could mean after the exact ones of `places`, or after those at home.
    fn with_streets<'e>(
        &'e self,
        mut places: Vec<(Place<'e>, NameMatch)>,
        name: &str,
        home: Option<&Area>,
    ) -> Vec<(Place<'e>, NameMatch)> {
        let (street, qualifier) =
            name.rsplit_once(',').filter(|(_, town)| !town.contains(char::is_numeric)).unwrap_or((name, ""));
        let mut sites = addresses::look_up(street, &self.gazetteer);
        if sites.is_empty() {
            return places;
        }
        let km_outside = |area: &Area, site: &Site| {
            area.km_outside(site.point.point(), self.gazetteer.layers[usize::from(site.layer)].surroundings.region)
        };
        if !qualifier.trim().is_empty() {
            let towns: Vec<_> = self
                .entries_named(qualifier.trim())
                .iter()
                .map(|(town, _)| Area::around(&self.gazetteer.place(town)))
                .collect();
            sites.retain(|(site, _)| towns.iter().any(|town| km_outside(town, site) <= 0.0));
        }
        sites.sort_by_key(|(site, _)| home.is_some_and(|home| km_outside(home, site) > 0.0));
        let fit = |is_fuzzy| if is_fuzzy { NameMatch::Fuzzy } else { NameMatch::Exact };
        let comes_first = |(place, fit): &&(Place, NameMatch)| {
            *fit == NameMatch::Exact && home.is_none_or(|home| home.km_outside(place.point, Region::default()) <= 0.0)
        };
        let at = places.iter().take_while(comes_first).count();
        places
            .splice(at..at, sites.iter().map(|(site, is_fuzzy)| (self.gazetteer.place_of_site(site), fit(*is_fuzzy))));
        places
    }

    fn entries_named(&self, name: &str) -> Vec<(Entry, NameMatch)> {
        let gazetteer = &self.gazetteer;
        let has_qualifiers = Lookup::exact(gazetteer, name).all(gazetteer).next().is_none();
        let mut parts = name.splitn(if has_qualifiers { 4 } else { 1 }, ',');
        let mut hits: Vec<_> =
            Lookup::new(gazetteer, parts.next().unwrap_or_default().trim(), false).all(gazetteer).collect();
        for qualifier in parts.map(str::trim).filter(|qualifier| !qualifier.is_empty()) {
            let areas: Vec<_> =
                Lookup::new(gazetteer, qualifier, false).all(gazetteer).map(|(area, _)| area.entry).collect();
            hits.retain(|(hit, _)| areas.iter().any(|area| gazetteer.encloses(area, &hit.entry)));
        }
        let rank =
            |&(hit, variant): &(_, Variant)| prior(&hit, variant) + 100.0 * f32::from(gazetteer.is_own(&hit.entry));
        hits.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let mut seen = HashSet::new();
        hits.retain(|(hit, _)| seen.insert(hit.entry.identity()));
        hits.into_iter().map(|(hit, variant)| (hit.entry, NameMatch::of(variant))).collect()
    }

    /// Lists the names of the places in `home`, for [`Options::near`](crate::Options::near). They are then found in
    /// any language and letter case, and though they are misspelt or cut short.
    ///
    /// This takes some milliseconds, so keep the area for many texts.
    pub fn survey(&self, home: Area) -> Area {
        home.surveyed(&self.gazetteer)
    }

    /// As [`lookup`](Self::lookup), with the places in `home` first. If it has been [surveyed](Self::survey) and has no
    /// place of that name, those whose names sound alike or are up to two letters away come first.
    pub fn lookup_near(&self, name: &str, home: &Area) -> Vec<(Place<'_>, NameMatch)> {
        let mut found = self.entries_named(name);
        if !found.iter().any(|(entry, fit)| *fit == NameMatch::Exact && home.holds(entry)) {
            let key = fold_name(name).unwrap_or_default();
            let mut close: Vec<_> =
                home.vicinity().into_iter().flat_map(|local| local.close_to(&key, &self.gazetteer)).collect();
            close.sort_by_key(|&(_, slip)| slip);
            found.retain(|(entry, _)| !close.iter().any(|(hit, _)| hit.entry.identity() == entry.identity()));
            found.splice(..0, close.into_iter().map(|(hit, _)| (hit.entry, NameMatch::Fuzzy)));
        }
        found.sort_by_key(|(entry, _)| !home.holds(entry));
        self.with_streets(
            found.into_iter().map(|(entry, fit)| (self.gazetteer.place(&entry), fit)).collect(),
            name,
            Some(home),
        )
    }

    /// The `count` places nearest to `point` that `wanted` accepts, nearest first.
    ///
    /// Places that only carry their parent's point are left out, since they are not really there. With a pack of
    /// streets, those within 5 km count too, each at its nearest point, and so do the nearest junction and address.
    pub fn near(&self, point: Point, count: usize, mut wanted: impl FnMut(&Place) -> bool) -> Vec<Place<'_>> {
        let mut places = self.places_near(point, count, &mut wanted);
        let sites = self.gazetteer.sites_near(point, count);
        if !sites.is_empty() {
            places.extend(sites.iter().map(|site| self.gazetteer.place_of_site(site)).filter(|place| wanted(place)));
            places.sort_by(|a, b| point.distance_km(a.point).total_cmp(&point.distance_km(b.point)));
            places.truncate(count);
        }
        places
    }

    /// The administrative areas that hold `point`, widest first. Only a pack with boundaries gives any.
    pub fn areas_at(&self, point: Point) -> impl Iterator<Item = AdminArea<'_>> {
        self.gazetteer.areas_at(point).iter()
    }

    /// As [`near`](Self::near), without streets.
    pub(crate) fn places_near(
        &self,
        point: Point,
        count: usize,
        mut wanted: impl FnMut(&Place) -> bool,
    ) -> Vec<Place<'_>> {
        let nearest = self.gazetteer.near(point, count, |entry| {
            entry.record.point_source() != PointSource::Parent && wanted(&self.gazetteer.place(entry))
        });
        nearest.iter().map(|entry| self.gazetteer.place(entry)).collect()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places: Vec<_> = self.gazetteer.layers.iter().map(|layer| layer.records().len()).collect();
        f.debug_struct("Engine")
            .field("places", &places)
            .field("kernel", &self.tagger.english.network.kernel_name())
            .finish()
    }
}
