//! Keeps output off the files that a run reads: their paths go in, and a refusal comes out.
//!
//! Files are compared by what they are, so neither a link nor a shell's redirection hides one.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::Error;

/// A regular file, whatever its name. Pipes, terminals and devices have none, as they may be both read and written.
#[derive(PartialEq, Eq)]
pub struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

#[cfg(unix)]
impl FileId {
    fn of_metadata(metadata: fs::Metadata) -> Option<FileId> {
        use std::os::unix::fs::MetadataExt;
        metadata.is_file().then(|| FileId((metadata.dev(), metadata.ino())))
    }

    pub fn of(path: &Path) -> Option<FileId> {
        FileId::of_metadata(fs::metadata(path).ok()?)
    }

    fn of_stream(stream: impl std::os::fd::AsFd) -> Option<FileId> {
        FileId::of_metadata(fs::File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()?)
    }
}

#[cfg(not(unix))]
impl FileId {
    pub fn of(path: &Path) -> Option<FileId> {
        fs::canonicalize(path).ok().filter(|path| path.is_file()).map(FileId)
    }

    fn of_stream<S>(_: S) -> Option<FileId> {
        None
    }
}

impl FileId {
    pub fn of_standard_output() -> Option<FileId> {
        FileId::of_stream(io::stdout())
    }
}

fn find(file: Option<FileId>, among: &[PathBuf]) -> Option<&PathBuf> {
    let file = file?;
    among.iter().find(|other| FileId::of(other).as_ref() == Some(&file))
}

/// Refuses a run whose standard output or standard error is one of its inputs. It could read its own words for ever.
pub fn check_redirections(inputs: &[PathBuf]) -> Result<(), Error> {
    let streams =
        [("standard output", FileId::of_standard_output()), ("standard error", FileId::of_stream(io::stderr()))];
    for (stream, file) in streams {
        if let Some(input) = find(file, inputs) {
            return Err(Error::RedirectedToInput { file: input.display().to_string(), stream });
        }
    }
    Ok(())
}

/// For the file that a run's results go to.
pub fn check_output(output: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    if is_among(output, inputs) { Err(Error::IsInput { file: output.display().to_string() }) } else { Ok(()) }
}

/// For a run that writes several files, which must also differ from each other.
pub fn check_outputs(outputs: &[PathBuf], inputs: &[PathBuf]) -> Result<(), Error> {
    for (index, output) in outputs.iter().enumerate() {
        if is_among(output, inputs) || is_among(output, &outputs[..index]) {
            return Err(Error::IsAnotherFile { file: output.display().to_string() });
        }
    }
    Ok(())
}

/// An output that does not exist yet would, by the time that an input of its name is read.
fn is_among(output: &Path, others: &[PathBuf]) -> bool {
    match future_name(output) {
        Some(name) => others.iter().any(|other| future_name(other).as_ref() == Some(&name)),
        None => find(FileId::of(output), others).is_some(),
    }
}

/// Of a file that does not exist yet, without links.
fn future_name(path: &Path) -> Option<PathBuf> {
    let path = super::destination::follow_links(path).filter(|path| !path.exists())?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
