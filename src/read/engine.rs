//! What an engine is made of: the names of packs, a model and lists go in, and an [`Engine`] comes out.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Error, places};
use crate::engine::profile::Profile;
use crate::engine::{Engine, EngineBuilder, FileInfo};

#[derive(Clone, Debug, Default)]
pub struct EngineSettings {
    /// Stacked on the world pack. A later pack wins a duplicate id.
    pub gazetteers: Vec<PathBuf>,
    pub no_world: bool,
    /// Whether packs are opened without checking their checksums.
    pub no_verify: bool,
    /// Lists of the user's own places.
    pub places: Vec<PathBuf>,
    /// The sheets that may be read of such a list.
    pub sheets: Vec<String>,
    /// Files of names that are never places, one a line.
    pub ignore: Vec<PathBuf>,
    /// The language in which places are named.
    pub names: Option<String>,
    /// In place of the built-in one.
    pub model: Option<PathBuf>,
    pub profile: Option<Profile>,
    /// A pack or a model up to this size is read into memory, and not mapped.
    pub max_held_bytes: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// Of a pack or a model.
    #[error(transparent)]
    Engine(#[from] crate::pack::Error),
    /// Of a list of places or names.
    #[error(transparent)]
    List(#[from] Error),
}

impl EngineSettings {
    /// Each row of a list that cannot be used goes to `skip`.
    pub fn build(&self, skip: &mut dyn FnMut(Error)) -> Result<Engine, BuildError> {
        self.build_on(Engine::builder(), skip)
    }

    /// As [`build`](Self::build), adding to what `builder` already has.
    pub fn build_on(&self, mut builder: EngineBuilder, skip: &mut dyn FnMut(Error)) -> Result<Engine, BuildError> {
        for pack in &self.gazetteers {
            builder = match self.held(pack)? {
                Some(bytes) => builder.gazetteer_bytes(&pack.display().to_string(), bytes),
                None => builder.gazetteer(pack),
            };
        }
        if self.no_world {
            builder = builder.without_world();
        }
        if let Some(language) = &self.names {
            builder = builder.names(language);
        }
        if self.no_verify {
            builder = builder.skip_checksums();
        }
        if let Some(model) = &self.model {
            builder = match self.held(model)? {
                Some(bytes) => builder.model_bytes(&model.display().to_string(), bytes),
                None => builder.model(model),
            };
        }
        if let Some(profile) = &self.profile {
            builder = builder.capacities(profile.capacities);
        }
        let mut room = places::Room::AT_START;
        for path in &self.places {
            builder = builder.places(places::read(path, &self.sheets, &mut room, skip)?);
        }
        for path in &self.ignore {
            builder = builder.ignore(places::read_ignored(path, skip)?);
        }
        Ok(builder.build()?)
    }

    /// A warning, if `engine` was built from these settings and none of its packs has the language.
    pub fn missing_language(&self, engine: &Engine) -> Option<String> {
        let language = self.names.as_ref().filter(|_| engine.gazetteer.translations.is_empty())?;
        Some(format!(
            "no pack has names in {language:?}, so main names are shown; `toposift info` lists a pack's languages"
        ))
    }

    fn held(&self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        let is_small =
            path.metadata().is_ok_and(|file| file.is_file() && (1..=self.max_held_bytes).contains(&file.len()));
        is_small.then(|| fs::read(path).map_err(|cause| Error::in_file(path.display(), cause))).transpose()
    }

    /// The size of the stacked packs together.
    pub fn pack_bytes(&self) -> Result<u64, Error> {
        let size = |pack: &PathBuf| Ok(pack.metadata().map_err(|cause| Error::in_file(pack.display(), cause))?.len());
        self.gazetteers.iter().map(size).sum()
    }

    /// Each layer's name, size and scope.
    pub fn describe_gazetteers(&self) -> Result<Vec<String>, crate::pack::Error> {
        let describe = |name: &dyn std::fmt::Display, FileInfo { scope, gazetteer, .. }| {
            format!("{name}, {} places: {scope}", gazetteer.map_or(0, |contents| contents.places))
        };
        let mut layers = Vec::new();
        if !self.no_world {
            layers.push(describe(&"the built-in world pack", FileInfo::of_world()?));
        }
        for path in &self.gazetteers {
            layers.push(describe(&path.display(), FileInfo::read(path)?));
        }
        layers.extend(self.places.iter().map(|path| format!("your own places in {}", path.display())));
        layers.extend(self.ignore.iter().map(|path| format!("without the names in {}", path.display())));
        Ok(layers)
    }

    pub fn model_sources(&self) -> Result<Vec<String>, crate::pack::Error> {
        Ok(self.model.as_ref().map_or_else(FileInfo::of_model, FileInfo::read)?.sources)
    }
}
