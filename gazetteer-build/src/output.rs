//! Replaces a file so that a power cut leaves either the old one or the new one.

use std::fs::File;
use std::io;
use std::path::Path;

/// The folder that `path` is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn temporary_file(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    // `File::create` gives the usual permissions, where a temporary file would be private.
    tempfile::Builder::new().prefix(".toposift-").make_in(folder, |path| File::create_new(path))
}

/// Makes `file`, which lies at `from`, durable under the name `to`.
pub fn publish(file: &File, from: &Path, to: &Path) -> io::Result<()> {
    file.sync_all()?;
    std::fs::rename(from, to)?;
    // Windows cannot open a folder, and some file systems cannot flush one. The data is safe either way.
    let _ = File::open(folder_of(to)).and_then(|folder| folder.sync_all());
    Ok(())
}
