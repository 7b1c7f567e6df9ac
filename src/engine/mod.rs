//! The public face of the library: an [`Engine`] holds the packs and the model, and a [`Parser`] takes a text through
//! the stages and gives out each [`Mention`].

mod capacities;
mod info;
mod mention;
mod parser;
#[cfg(feature = "profiles")]
pub mod profile;
mod reporter;

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use bytes::Bytes;

pub use capacities::Capacities;
#[cfg(feature = "internals")]
pub use info::ABOUT_SECTION;
pub use info::{FileInfo, GazetteerInfo};
pub use mention::{Mention, MentionKind, NameMatch};
pub use parser::{Parser, Summary};

use crate::gazetteer::{Gazetteer, Layer, OwnPlace, Place, PointSource};
use crate::geo::{Kernel, Point};
use crate::pack::{self, Content, Defect, Error, Pack};
use crate::resolver::{Lookup, Ranker, Variant, prior};
use crate::tagger::{Arithmetic, Weights};
use crate::text::{Key, fold_name};

/// A file that is built into the program, with the name that errors give it.
pub(crate) type Embedded = (&'static str, &'static [u8]);
pub(crate) static WORLD: Embedded = ("the built-in world pack", include_bytes!("../../models/world.pack"));
pub(crate) static MODEL: Embedded = ("the built-in model", include_bytes!("../../models/english.model"));

/// A gazetteer and a model, ready for use. It is read-only: share it between threads, and give each a [`Parser`].
pub struct Engine {
    pub(crate) gazetteer: Gazetteer,
    pub(crate) tagger: Weights,
    pub(crate) ranker: Ranker,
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
        Parser::new(self)
    }

    /// Each job that has a kernel for each kind of CPU, with the name of the one in use. The names may change.
    pub fn kernels(&self) -> impl Iterator<Item = (&'static str, &str)> {
        [("network", self.tagger.network.kernel_name()), ("haversine", Kernel::detect().name())].into_iter()
    }

    /// The places that `name` could mean, likeliest first by size and by how it relates to them.
    ///
    /// Misspelt and partial matches come only where there is no exact one. A qualifier after a comma narrows the
    /// list, as in "Paris, Texas".
    pub fn lookup(&self, name: &str) -> Vec<(Place<'_>, NameMatch)> {
        let gazetteer = &self.gazetteer;
        let has_qualifiers = Lookup::exact(gazetteer, name).all(gazetteer).next().is_none();
        let mut parts = name.splitn(if has_qualifiers { 4 } else { 1 }, ',');
        let mut hits: Vec<_> =
            Lookup::new(gazetteer, parts.next().unwrap_or_default().trim(), false).all(gazetteer).collect();
        for qualifier in parts.map(str::trim).filter(|qualifier| !qualifier.is_empty()) {
            let areas: Vec<_> =
                Lookup::new(gazetteer, qualifier, false).all(gazetteer).map(|(area, _)| area.entry).collect();
            hits.retain(|(hit, _)| areas.iter().any(|area| area.contains(&hit.entry)));
        }
        let rank =
            |&(hit, variant): &(_, Variant)| prior(&hit, variant) + 100.0 * f32::from(gazetteer.is_own(&hit.entry));
        hits.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let mut seen = HashSet::new();
        hits.retain(|(hit, _)| seen.insert(hit.entry.identity()));
        hits.into_iter().map(|(hit, variant)| (gazetteer.place(&hit.entry), NameMatch::of(variant))).collect()
    }

    /// The `count` places nearest to `point` that `wanted` accepts, nearest first.
    ///
    /// Places that only carry their parent's point are left out, since they are not really there.
    pub fn near(&self, point: Point, count: usize, mut wanted: impl FnMut(&Place) -> bool) -> Vec<Place<'_>> {
        let nearest = self.gazetteer.near(point, count, |entry| {
            entry.record.point_source() != PointSource::Parent && wanted(&self.gazetteer.place(entry))
        });
        nearest.iter().map(|entry| self.gazetteer.place(entry)).collect()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places: Vec<_> = self.gazetteer.layers.iter().map(|layer| layer.records().len()).collect();
        f.debug_struct("Engine").field("places", &places).field("kernel", &self.tagger.network.kernel_name()).finish()
    }
}

/// Chooses what an [`Engine`] is made of.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct EngineBuilder {
    without_world: bool,
    packs: Vec<PathBuf>,
    model: Option<PathBuf>,
    places: Vec<OwnPlace>,
    ignored: Vec<Key>,
    skips_checksums: bool,
    capacities: Capacities,
    pub(crate) arithmetic: Option<Arithmetic>,
}

impl EngineBuilder {
    /// Stacks a pack on those before it. Where two have the same GeoNames id, the later wins.
    ///
    /// The file is memory-mapped. Replace it by renaming, never in place: a file that changes under a running
    /// engine can give wrong answers or kill the process.
    pub fn gazetteer(mut self, pack: impl Into<PathBuf>) -> Self {
        self.packs.push(pack.into());
        self
    }

    /// Leaves out the built-in world pack.
    pub fn without_world(self) -> Self {
        EngineBuilder { without_world: true, ..self }
    }

    /// Uses a model file in place of the built-in one. It is memory-mapped, like a [pack](Self::gazetteer).
    pub fn model(self, model: impl Into<PathBuf>) -> Self {
        EngineBuilder { model: Some(model.into()), ..self }
    }

    /// Adds places of your own, above all packs.
    pub fn places(mut self, places: impl IntoIterator<Item = OwnPlace>) -> Self {
        self.places.extend(places);
        self
    }

    /// Lists names that are never places, whatever their case, accents and spacing. Longer names that hold them stay.
    pub fn ignore(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.ignored.extend(names.into_iter().filter_map(|name| fold_name(name.as_ref())));
        self
    }

    /// Opens packs without reading them through to check their checksums, which is slow for a large one on an SD card.
    ///
    /// A truncated pack is still refused. One with changed bytes may then give wrong answers, or panic.
    pub fn skip_checksums(self) -> Self {
        EngineBuilder { skips_checksums: true, ..self }
    }

    /// Sets how much each parser holds at a time, to suit a small board.
    pub fn capacities(self, capacities: Capacities) -> Self {
        EngineBuilder { capacities, ..self }
    }

    /// Opens and checks everything.
    pub fn build(mut self) -> Result<Engine, Error> {
        self.capacities.check()?;
        if self.without_world && self.packs.is_empty() && self.places.is_empty() {
            return Err(Error::NoGazetteer);
        }
        if self.packs.len() > Gazetteer::MAX_PACKS {
            return Err(Error::Argument {
                value: self.packs.len().to_string(),
                expected: "a number of packs up to 1,000",
            });
        }
        let world = (!self.without_world).then(|| open_embedded(WORLD, Layer::new));
        let packs = self.packs.iter().map(|path| open(path, !self.skips_checksums, Layer::new));
        let mut gazetteer = Gazetteer {
            layers: world.into_iter().chain(packs).collect::<Result<_, _>>()?,
            has_world: !self.without_world,
            own_layer: None,
            most_namesakes: self.capacities.namesakes,
        };
        if !self.places.is_empty() {
            gazetteer.push_own(&self.places).map_err(|cause| Error::Io { path: "your own places".into(), cause })?;
        }

        let arithmetic = self.arithmetic.unwrap_or_else(Arithmetic::fastest);
        let load = |pack: &Pack| {
            pack.expect(Content::Model)?;
            Ok((Weights::load(pack, arithmetic)?, Ranker::load(pack)?))
        };
        let (tagger, ranker) = match &self.model {
            Some(path) => open(path, true, load)?,
            None => open_embedded(MODEL, load)?,
        };
        self.ignored.sort_unstable();
        Ok(Engine { gazetteer, tagger, ranker, ignored: self.ignored, capacities: self.capacities })
    }
}

pub(crate) fn open<T>(path: &Path, verifies: bool, read: impl Fn(&Pack) -> Result<T, Defect>) -> Result<T, Error> {
    let pack = Pack::open(pack::map(path)?).map_err(|defect| defect.in_file(path))?;
    if verifies {
        // Through a map of its own, so that the pages do not stay resident.
        Pack::open(pack::map(path)?).and_then(|again| again.verify()).map_err(|defect| defect.in_file(path))?;
    }
    read(&pack).map_err(|defect| defect.in_file(path))
}

/// Checking its checksums would read all of it at every start; `toposift verify` does that on request.
pub(crate) fn open_embedded<T>((name, bytes): Embedded, read: impl Fn(&Pack) -> Result<T, Defect>) -> Result<T, Error> {
    Pack::open(Bytes::from_static(bytes)).and_then(|pack| read(&pack)).map_err(|defect| defect.in_file(name))
}
