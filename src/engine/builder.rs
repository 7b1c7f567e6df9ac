//! Opens and checks packs, a model and the user's own places, and makes an [`Engine`] of them.

use std::path::PathBuf;

use super::source::{Checksums, MODEL, Source, WORD_INDEX, WORLD};
use super::{Capacities, Engine};
use crate::gazetteer::translations::{Translation, language_tag};
use crate::gazetteer::{Gazetteer, Layer, OwnPlace, OwnPlaces};
use crate::language;
use crate::pack::{Content, Error, Pack};
use crate::resolver::Ranker;
use crate::tagger::word_index::WordIndex;
use crate::tagger::{Arithmetic, Weights};
use crate::text::{Key, fold_name};

/// Chooses what an [`Engine`] is made of.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct EngineBuilder {
    without_world: bool,
    packs: Vec<Source>,
    model: Option<Source>,
    places: OwnPlaces,
    ignored: Vec<Key>,
    language: Option<String>,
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
        self.packs.push(Source::File(pack.into()));
        self
    }

    /// As [`gazetteer`](Self::gazetteer), for a pack that is in memory. Errors call it `name`.
    ///
    /// The engine keeps `bytes` and searches them where they lie. They may be a `Vec<u8>`, an `Arc<[u8]>` or what
    /// `include_bytes!` gives, at any alignment.
    ///
    /// ```
    /// # let path = "tests/data/v1.pack";
    /// let bytes = std::fs::read(path)?;
    /// let engine = toposift::Engine::builder().gazetteer_bytes("the coast", bytes).build()?;
    /// assert_eq!(engine.lookup("Port Ember")[0].0.country, Some("KE"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gazetteer_bytes(mut self, name: &str, bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        self.packs.push(Source::memory(name, bytes));
        self
    }

    /// Leaves out the built-in world pack.
    pub fn without_world(self) -> Self {
        EngineBuilder { without_world: true, ..self }
    }

    /// Uses a model file in place of the built-in one. It is memory-mapped, like a [pack](Self::gazetteer).
    pub fn model(self, model: impl Into<PathBuf>) -> Self {
        EngineBuilder { model: Some(Source::File(model.into())), ..self }
    }

    /// As [`model`](Self::model), for one that is in memory, like a [pack](Self::gazetteer_bytes). Errors call it `name`.
    pub fn model_bytes(self, name: &str, bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        EngineBuilder { model: Some(Source::memory(name, bytes)), ..self }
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

    /// Shows places and their divisions by their names in `language`, an ISO 639 code such as `en` or `pt-BR`.
    ///
    /// A place that no pack has such a name for keeps its main name. What is found does not change.
    ///
    /// ```
    /// let engine = toposift::Engine::builder().names("es").build()?;
    /// assert_eq!(engine.lookup("London")[0].0.name, "Londres");
    /// # Ok::<(), toposift::Error>(())
    /// ```
    pub fn names(self, language: &str) -> Self {
        EngineBuilder { language: Some(language.into()), ..self }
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
        // Checking the built-in files would read all of them at every start; `toposift verify` does that on request.
        let world = (!self.without_world).then(|| WORLD.open(Checksums::Skip, Layer::new));
        let checksums = if self.skips_checksums { Checksums::Skip } else { Checksums::Verify };
        let packs = self.packs.iter().map(|pack| pack.open(checksums, Layer::new));
        let mut gazetteer = Gazetteer {
            layers: world.into_iter().chain(packs).collect::<Result<_, _>>()?,
            has_world: !self.without_world,
            most_namesakes: self.capacities.namesakes,
            translations: Vec::new(),
        };
        gazetteer.locate_extracts();
        language::streets::load();
        if let Some(language) = &self.language {
            gazetteer.translations = self.translations(&gazetteer.layers, language)?;
        }
        if !self.places.is_empty() {
            gazetteer.push_own(self.places).map_err(|cause| Error::Io { path: "your own places".into(), cause })?;
        }

        let arithmetic = self.arithmetic.unwrap_or_else(Arithmetic::fastest);
        let load = |pack: &Pack| {
            pack.expect(Content::Model)?;
            Ok((Weights::load(pack, arithmetic)?, Ranker::load(pack)?))
        };
        let (tagger, ranker) = match &self.model {
            Some(model) => model.open(Checksums::Verify, load)?,
            None => MODEL.open(Checksums::Skip, load)?,
        };
        self.ignored.sort_unstable();
        let has_both_built_in = !self.without_world && self.model.is_none();
        Ok(Engine {
            word_index: has_both_built_in.then(|| WordIndex::open(WORD_INDEX, Engine::built_in_checksums())).flatten(),
            gazetteer,
            tagger: tagger.into(),
            ranker: ranker.into(),
            ignored: self.ignored,
            capacities: self.capacities,
        })
    }

    /// What the packs have in `language`, the last pack's first.
    fn translations(&self, layers: &[Layer], language: &str) -> Result<Vec<Translation>, Error> {
        let expected = "an ISO 639 language code, such as en or pt-BR";
        let tag = language_tag(language).ok_or_else(|| Error::Argument { value: language.into(), expected })?;
        let mut translations = Vec::new();
        for (layer, source) in layers.iter().rev().zip(self.packs.iter().rev().chain([&WORLD])) {
            translations.extend(layer.translations.select(&tag).map_err(|defect| defect.in_file(source.name()))?);
        }
        Ok(translations)
    }
}
