//! Replaces a file so that a power cut leaves either the old one or the new one, and never replaces an input.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use same_file::Handle;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Where the pack for `path` goes: a link stays, and the file that it leads to is replaced.
pub fn destination(path: &Path) -> Result<PathBuf> {
    ensure!(path.metadata().ok().is_none_or(|metadata| metadata.is_file()), "it is a folder or a device");
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = folder_of(&path).join(target);
    }
    tempfile::tempfile_in(folder_of(&path))?;
    Ok(path)
}

/// Refuses to write the pack, the report or the warnings into an input, under whatever name.
pub fn check_inputs<'a>(pack: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let (pack, streams) = (Handle::from_path(pack).ok(), [Handle::stdout().ok(), Handle::stderr().ok()]);
    for path in inputs.into_iter().filter(|path| path.is_file()) {
        let Ok(input) = Handle::from_path(path) else { continue };
        ensure!(pack.as_ref() != Some(&input), "it is an input");
        let is_redirected = streams.iter().flatten().any(|stream| *stream == input);
        ensure!(!is_redirected, "{} is an input, and messages are redirected to it", path.display());
    }
    Ok(())
}

/// The folder that `path` is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn temporary_file(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    // `File::create` gives the usual permissions, where a temporary file would be private.
    tempfile::Builder::new().prefix(".toposift-").make_in(folder, |path| File::create_new(path))
}

/// Makes `file`, which lies at `from`, durable under the name `to`, with the owner and permissions that that had.
pub fn publish(file: &File, from: &Path, to: &Path) -> io::Result<()> {
    if let Ok(old) = to.metadata() {
        // Only root may give a file away, and FAT has no permissions. The pack is good without either.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
        }
        let _ = file.set_permissions(old.permissions());
    }
    file.sync_all()?;
    fs::rename(from, to)?;
    // Windows cannot open a folder, and some file systems cannot flush one. The data is safe either way.
    let _ = File::open(folder_of(to)).and_then(|folder| folder.sync_all());
    Ok(())
}
