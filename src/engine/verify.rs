//! All that can be checked of a pack or a model: a file goes in, and the first fault comes out.

use std::path::{Path, PathBuf};

use super::FileInfo;
use super::source::{Checksums, MODEL, Source, WORLD};
use crate::pack::{Content, Error, Pack};
use crate::tagger::{Arithmetic, Weights, reference};

#[derive(Debug, thiserror::Error)]
pub enum VerifyError {
    #[error(transparent)]
    Unreadable(#[from] Error),
    /// The file loads, so the fault may as well be toposift's or the CPU's.
    #[error("{}: its network fails the check against tract: {cause}", path.display())]
    Network { path: PathBuf, cause: String },
}

pub fn file(path: &Path) -> Result<(), VerifyError> {
    verify(&Source::File(path.into()))
}

pub fn built_in_world() -> Result<(), VerifyError> {
    verify(&WORLD)
}

pub fn built_in_model() -> Result<(), VerifyError> {
    verify(&MODEL)
}

/// Checks the checksums and loads every section. A model's networks are also run, on the kernels that parsing would use.
fn verify(source: &Source) -> Result<(), VerifyError> {
    let load = |pack: &Pack| {
        FileInfo::of(pack)?;
        (pack.content == Content::Model).then(|| Weights::load(pack, Arithmetic::fastest())).transpose()
    };
    let Some(weights) = source.open(Checksums::Verify, load)? else { return Ok(()) };
    weights
        .compare_with_tract(&reference::TRIALS)
        .map_err(|cause| VerifyError::Network { path: source.name().into(), cause: format!("{cause:#}") })
}
