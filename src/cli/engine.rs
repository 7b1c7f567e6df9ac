//! The flags that say what the engine is made of.

use std::path::PathBuf;

use crate::profile::Profile;
use crate::{Engine, FileInfo};
use anyhow::{Context, Result};

use super::profile::ProfileArgument;
use super::{Outcome, warn};
use crate::read::places;

#[derive(clap::Args)]
#[command(next_help_heading = "Gazetteer and model")]
pub struct EngineArguments {
    /// Stack a pack on the world pack; may be repeated, and a later pack wins a duplicate id
    #[arg(long, value_name = "FILE")]
    gazetteer: Vec<PathBuf>,
    /// Leave out the built-in world pack
    #[arg(long)]
    no_world: bool,
    /// Open packs without checking their checksums, which reads them through
    #[arg(long)]
    no_verify: bool,
    /// Add your own places from a CSV file with name, latitude, longitude and, if you like, aliases, kind and code
    #[arg(long, value_name = "FILE")]
    places: Vec<PathBuf>,
    /// Never take the names in this file, one a line, for places
    #[arg(long, value_name = "FILE")]
    ignore: Vec<PathBuf>,
    /// Use this model in place of the built-in one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    board: ProfileArgument,
}

impl EngineArguments {
    /// The outcome tells whether a row of `--places` or `--ignore` was skipped.
    pub fn build(&self) -> Result<(Engine, Outcome)> {
        let mut builder = self.gazetteer.iter().fold(Engine::builder(), |builder, pack| builder.gazetteer(pack));
        if self.no_world {
            builder = builder.without_world();
        }
        if self.no_verify {
            builder = builder.skip_checksums();
        }
        if let Some(model) = &self.model {
            builder = builder.model(model);
        }
        if let Some(profile) = self.profile() {
            builder = builder.capacities(profile.capacities);
        }
        let mut outcome = Outcome::Done;
        let mut skip = |error: anyhow::Error| {
            warn(format_args!("{error:#}"));
            outcome = Outcome::SomeSkipped;
        };
        for path in &self.places {
            builder = builder.places(places::read(path, &mut skip)?);
        }
        for path in &self.ignore {
            builder = builder.ignore(places::read_ignored(path, &mut skip)?);
        }
        Ok((builder.build()?, outcome))
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.board.profile.as_ref()
    }

    /// The size of the stacked packs together.
    pub fn pack_bytes(&self) -> Result<u64> {
        let size = |pack: &PathBuf| Ok(pack.metadata().with_context(|| pack.display().to_string())?.len());
        self.gazetteer.iter().map(size).sum()
    }

    /// Each layer's name, size and scope.
    pub fn describe_gazetteers(&self) -> Result<Vec<String>> {
        let world = (!self.no_world).then(|| ("the built-in world pack".into(), FileInfo::of_world()));
        let packs = self.gazetteer.iter().map(|path| (path.display().to_string(), FileInfo::read(path)));
        let packs = world.into_iter().chain(packs).map(|(name, info)| {
            let FileInfo { scope, gazetteer, .. } = info?;
            Ok(format!("{name}, {} places: {scope}", gazetteer.map_or(0, |contents| contents.places)))
        });
        let own = self.places.iter().map(|path| format!("your own places in {}", path.display()));
        let ignored = self.ignore.iter().map(|path| format!("without the names in {}", path.display()));
        packs.chain(own.chain(ignored).map(Ok)).collect()
    }

    pub fn model_sources(&self) -> Result<Vec<String>> {
        Ok(self.model.as_ref().map_or_else(FileInfo::of_model, FileInfo::read)?.sources)
    }
}
