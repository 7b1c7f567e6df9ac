//! The paths that the user named, and where they lead at present.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::names;
use crate::read::InputSettings;
use crate::station::settings::Settings;
use crate::station::{store, system};

#[derive(Clone, PartialEq)]
pub struct Location {
    /// With no links in it.
    pub folder: PathBuf,
    /// Its inode and its birth tell when the folder has been made anew, or a disk mounted on it.
    identity: (i64, Option<std::time::SystemTime>),
    /// `None` if the input is the folder.
    pub file: Option<OsString>,
}

#[derive(Clone)]
pub struct Input {
    pub path: PathBuf,
    pub reading: InputSettings,
    pub location: Option<Location>,
    /// Its absence has been reported, or else it has been there and is only being rotated.
    pub is_excused: bool,
    /// It is a folder that could not be listed, as has been reported.
    pub is_unlisted: bool,
}

#[derive(Clone, Default)]
pub struct Inputs {
    pub list: Vec<Input>,
    /// The station's own files, which may lie in a watched folder.
    own: Vec<PathBuf>,
}

impl Inputs {
    pub fn new(settings: &Settings) -> Inputs {
        let list = settings.inputs.iter().map(|input| Input {
            path: input.path.clone(),
            reading: input.reading.clone(),
            location: None,
            is_excused: false,
            is_unlisted: false,
        });
        let others = settings
            .server
            .token_file
            .iter()
            .chain(&settings.configuration)
            .filter_map(|path| fs::canonicalize(path).ok());
        Inputs { list: list.collect(), own: store::files(&settings.store).chain(others).collect() }
    }

    /// The input that reads `path`.
    pub fn owner(&self, path: &Path) -> Option<usize> {
        let claims = self.list.iter().enumerate().filter_map(|(index, input)| Some((input.claim(path)?, index)));
        claims.min().filter(|_| !self.own.iter().any(|own| own == path)).map(|(_, index)| index)
    }
}

impl Input {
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
        let metadata = fs::metadata(&folder)?;
        Ok(Location { identity: (system::inode(&metadata), metadata.created().ok()), folder, file })
    }

    /// `None` for a folder.
    pub fn file_name(&self) -> Option<String> {
        Some(self.location.as_ref()?.file.as_ref()?.to_string_lossy().into())
    }

    pub fn file_path(&self) -> Option<PathBuf> {
        let location = self.location.as_ref()?;
        Some(location.folder.join(location.file.as_ref()?))
    }

    /// One of its files, as the user would spell it.
    pub fn shown(&self, path: &Path) -> String {
        let name = path.file_name().unwrap_or_default();
        match self.file_path() {
            Some(own) if own == path => names::shown(&self.path),
            Some(_) => names::shown(&self.path.with_file_name(name)),
            None => names::shown(&self.path.join(name)),
        }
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
