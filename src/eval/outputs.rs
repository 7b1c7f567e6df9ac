//! The files that an evaluation writes beside its report. None may be another file of the run.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::error::Error;

#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// The engine's answers, as JSON Lines.
    pub predictions: Option<PathBuf>,
    /// Every mistake in its context, as JSON Lines.
    pub mistakes: Option<PathBuf>,
    /// The report as an HTML page.
    pub page: Option<PathBuf>,
}

impl Outputs {
    pub(super) fn check<'a>(&self, inputs: impl Iterator<Item = &'a PathBuf>) -> Result<(), Error> {
        let resolved = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let mut used: Vec<_> = inputs.filter_map(resolved).collect();
        for output in [&self.predictions, &self.mistakes, &self.page].into_iter().flatten() {
            // A device or a pipe may take several outputs.
            let Some(path) = resolved(output).filter(|path| path.is_file() || !path.exists()) else { continue };
            if used.contains(&path) {
                return Err(Error::WouldOverwrite { file: output.display().to_string() });
            }
            used.push(path);
        }
        Ok(())
    }
}

pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let written = File::create(path).map(BufWriter::new).and_then(|mut out| write(&mut out).and_then(|()| out.flush()));
    written.map_err(|source| Error::Write { file: path.display().to_string(), source })
}
