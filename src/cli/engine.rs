//! The flags that say what the engine is made of.

use std::path::PathBuf;

use anyhow::Result;

use super::profile::ProfileArgument;
use super::{Outcome, warn};
use crate::engine::Engine;
use crate::engine::profile::Profile;
use crate::read::engine::EngineSettings;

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
    /// Add your own places from a CSV, XLSX, ODS, GeoJSON, KML or GPX file with name, latitude, longitude and, if you like, aliases, kind, code and radius_km
    #[arg(long, value_name = "FILE")]
    places: Vec<PathBuf>,
    /// The sheet to read of a spreadsheet, be it input or places, by its name or its number from 1; may be repeated [default: the first that has the columns]
    #[arg(long, value_name = "NAME")]
    pub sheet: Vec<String>,
    /// Never take the names in this file, one a line, for places
    #[arg(long, value_name = "FILE")]
    ignore: Vec<PathBuf>,
    /// Show places and their divisions by their names in this language (en, fr, pt-BR), where a pack has them
    #[arg(long, value_name = "LANGUAGE")]
    names: Option<String>,
    /// Use this model in place of the built-in one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    board: ProfileArgument,
}

impl EngineArguments {
    pub fn settings(&self) -> EngineSettings {
        EngineSettings {
            gazetteers: self.gazetteer.clone(),
            no_world: self.no_world,
            no_verify: self.no_verify,
            places: self.places.clone(),
            sheets: self.sheet.clone(),
            ignore: self.ignore.clone(),
            names: self.names.clone(),
            model: self.model.clone(),
            profile: self.board.profile.clone(),
            max_held_bytes: 0,
        }
    }

    /// Prints each row of `--places` or `--ignore` that is skipped. The outcome tells whether there was one.
    pub fn build(&self) -> Result<(Engine, Outcome)> {
        let mut outcome = Outcome::Done;
        let settings = self.settings();
        let engine = settings.build(&mut |error| {
            warn(error);
            outcome = Outcome::SomeSkipped;
        })?;
        settings.missing_language(&engine).into_iter().for_each(warn);
        Ok((engine, outcome))
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.board.profile.as_ref()
    }
}
