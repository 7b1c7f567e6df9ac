//! The files that an evaluation writes beside its report.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::error::Error;
use crate::write::destination::write_whole;

#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// The engine's answers, as JSON Lines.
    pub predictions: Option<PathBuf>,
    /// Every mistake in its context, as JSON Lines.
    pub mistakes: Option<PathBuf>,
    /// The report as an HTML page.
    pub page: Option<PathBuf>,
}

pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    write_whole(path, write).map_err(|source| Error::Write { file: path.display().to_string(), source })
}
