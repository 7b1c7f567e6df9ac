//! Says which folder keeps the station from a path. As a service it has a user of its own, to whom home folders are closed.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::settings::Settings;

#[derive(Debug, thiserror::Error)]
#[error("{}: permission denied, as the station's user may not enter {}{}", path.display(), folder.display(), remedy(folder))]
pub struct ClosedFolder {
    path: PathBuf,
    folder: PathBuf,
}

/// Only for a home folder. Others, such as the store's, are closed on purpose.
fn remedy(folder: &Path) -> String {
    if !folder.parent().is_some_and(|parent| parent.ends_with("home")) {
        return String::new();
    }
    format!(
        ". Home folders are closed to other users (mode 0700) on Raspberry Pi OS. Keep it elsewhere, or let others through with \
         `chmod o+x '{}'`",
        folder.display().to_string().replace('\'', r"'\''")
    )
}

fn is_denied(path: &Path) -> bool {
    path.metadata().is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}

impl ClosedFolder {
    /// The outermost one on the way to `path`, which may itself be a folder, or a link into one.
    pub fn of(path: &Path) -> Option<ClosedFolder> {
        let is_closed = |folder: &&Path| folder.is_dir() && is_denied(&folder.join("."));
        // A relative path may well open from inside a closed folder.
        let whole = std::path::absolute(path).ok().filter(|_| is_denied(path) || is_closed(&path))?;
        let folder = whole.ancestors().find(is_closed).map(Path::to_owned).or_else(|| {
            let link = whole.ancestors().find(|link| link.is_symlink())?;
            link.with_file_name(link.read_link().ok()?).ancestors().find(is_closed).map(Path::to_owned)
        })?;
        Some(ClosedFolder { path: path.into(), folder })
    }

    /// Of the files that the station cannot start without. An input is waited for.
    pub fn among(settings: &Settings) -> Option<ClosedFolder> {
        let Settings { engine, server, store, .. } = settings;
        let lists = [&engine.gazetteers, &engine.places, &engine.ignore].into_iter().flatten();
        let files = [&engine.model, &server.tiles, &server.token_file, &server.write_token_file].into_iter().flatten();
        lists.chain(files).chain([store]).find_map(|path| ClosedFolder::of(path))
    }
}
