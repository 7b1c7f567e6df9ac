//! Replaces a file's content all at once, and keeps its links, owner and permissions.
//!
//! The new content is gathered in a temporary file. That is renamed over the old one where nothing is lost by it, and
//! else copied into it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The name that `path` leads to, which need not exist. `None` for a descriptor, such as `/dev/stdout` or `/dev/fd/3`.
pub fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..=MAX_LINKS {
        let folder = path.parent()?.canonicalize().ok()?;
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return None;
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Some(path),
        }
    }
    None
}

pub struct Replacement {
    old: File,
    /// Where the old file lies, if the temporary one lies beside it.
    path: Option<PathBuf>,
    temporary: NamedTempFile,
}

impl Replacement {
    /// `old` is open for writing, and `path` is its name without links.
    pub fn new(old: File, path: Option<PathBuf>) -> io::Result<Replacement> {
        let temporary_in = |folder: &Path| tempfile::Builder::new().prefix(".toposift-").tempfile_in(folder);
        match path.as_deref().and_then(Path::parent).map(temporary_in) {
            Some(Ok(temporary)) => Ok(Replacement { old, path, temporary }),
            // A user may write to a file in a folder that is not theirs.
            _ => Ok(Replacement { old, path: None, temporary: temporary_in(&std::env::temp_dir())? }),
        }
    }

    /// For the new content.
    pub fn file(&self) -> io::Result<File> {
        self.temporary.as_file().try_clone()
    }

    pub fn commit(&mut self) -> io::Result<()> {
        let new = self.temporary.as_file();
        if let Some(path) = &self.path
            && can_stand_in(new, &self.old).unwrap_or(false)
        {
            // Or a power cut could leave the name with no content.
            new.sync_all()?;
            // It fails for a file that is mounted on its own, as into a container.
            if fs::rename(self.temporary.path(), path).is_ok() {
                self.temporary.disable_cleanup(true);
                return Ok(());
            }
        }
        copy_over(new, &self.old)
    }
}

/// Gives `new` the owner and permissions of `old`. False if `old` has more than that: other names, or an access list.
#[cfg(unix)]
fn can_stand_in(new: &File, old: &File) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let (metadata, own) = (old.metadata()?, new.metadata()?);
    if metadata.nlink() > 1 || has_access_list(old) || has_access_list(new) {
        return Ok(false);
    }
    if (own.uid(), own.gid()) != (metadata.uid(), metadata.gid()) {
        fchown(new, Some(metadata.uid()), Some(metadata.gid()))?;
    }
    // FAT refuses to set any permissions, and gives every file the same.
    if own.mode() != metadata.mode() {
        new.set_permissions(metadata.permissions())?;
    }
    Ok(true)
}

#[cfg(not(unix))]
fn can_stand_in(_new: &File, _old: &File) -> io::Result<bool> {
    Ok(false)
}

#[cfg(target_os = "linux")]
fn has_access_list(file: &File) -> bool {
    rustix::fs::fgetxattr(file, "system.posix_acl_access", &mut [0_u8; 0]).is_ok()
}

#[cfg(all(unix, not(target_os = "linux")))]
fn has_access_list(_: &File) -> bool {
    false
}

/// What lies beyond the old length goes first, so that a full disk stops the copy before any old byte is lost.
fn copy_over(mut new: &File, mut old: &File) -> io::Result<()> {
    let (old_length, new_length) = (old.metadata()?.len(), new.metadata()?.len());
    let shared = old_length.min(new_length);
    let mut copy = |start: u64, end: u64| {
        new.seek(SeekFrom::Start(start))?;
        old.seek(SeekFrom::Start(start))?;
        io::copy(&mut Read::take(new, end - start), &mut old)
    };
    match copy(shared, new_length) {
        Ok(_) => copy(0, shared).and_then(|_| old.set_len(new_length)),
        Err(error) => old.set_len(old_length).and(Err(error)),
    }
}
