//! The paths that the user named, and where they lead at present.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::content::stamp;
use super::names;
use crate::read::InputSettings;

#[derive(Clone, PartialEq)]
pub struct Location {
    /// With no links in it.
    pub folder: PathBuf,
    /// It tells when the folder has been made anew, or a disk mounted on it.
    inode: i64,
    /// `None` if the input is the folder.
    pub file: Option<OsString>,
}

pub struct Input {
    pub path: PathBuf,
    pub reading: InputSettings,
    pub location: Option<Location>,
    /// Its absence has been reported, or else it has been there and is only being rotated.
    pub is_excused: bool,
    /// It is a folder that could not be listed, as has been reported.
    pub is_unlisted: bool,
    /// A named file stays open, so that it can be finished wherever it is moved.
    pub held: Option<(PathBuf, File)>,
}

impl Input {
    pub fn new(path: &Path, reading: &InputSettings) -> Input {
        Input {
            path: path.into(),
            reading: reading.clone(),
            location: None,
            is_excused: false,
            is_unlisted: false,
            held: None,
        }
    }

    /// A path that is missing is taken for a file, whose rotated copies may be there.
    pub fn locate(&self) -> io::Result<Location> {
        let real = fs::canonicalize(&self.path).or_else(|error| {
            let path = std::path::absolute(&self.path)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
            io::Result::Ok(fs::canonicalize(folder)?.join(name))
        })?;
        let (folder, file) = match real.parent().filter(|_| !real.is_dir()) {
            Some(folder) => (folder.into(), real.file_name().map(OsString::from)),
            None => (real, None),
        };
        Ok(Location { inode: stamp(&fs::metadata(&folder)?).inode, folder, file })
    }

    /// `None` for a folder.
    pub fn file_name(&self) -> Option<String> {
        Some(self.location.as_ref()?.file.as_ref()?.to_string_lossy().into())
    }

    pub fn file_path(&self) -> Option<PathBuf> {
        let location = self.location.as_ref()?;
        Some(location.folder.join(location.file.as_ref()?))
    }

    /// Whether `path` belongs to it. The lowest claim wins: a log's on its rotations, even if those are named too, and
    /// any file's over its folder's.
    pub fn claim(&self, path: &Path) -> Option<usize> {
        let location = self.location.as_ref().filter(|location| path.parent() == Some(&location.folder))?;
        let name = path.file_name()?.to_string_lossy();
        match location.file.as_ref().map(|file| file.to_string_lossy()) {
            Some(file) => (file == name || names::is_rotation(&name, &file)).then_some(file.len()),
            None => (!names::is_passed_over(&name)).then_some(usize::MAX),
        }
    }
}
