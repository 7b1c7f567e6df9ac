//! The flags that say what the engine is made of.

use std::path::PathBuf;

use anyhow::Result;
use toposift::Engine;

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
    /// Use this model in place of the built-in one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

impl EngineArguments {
    pub fn build(&self) -> Result<Engine> {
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
        Ok(builder.build()?)
    }
}
