//! Maps files into memory: a path goes in, and bytes that are read from disk as they are touched come out.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

use bytes::Bytes;

use super::Error;

/// An open file. All its maps show the same file, even if another is renamed to its path meanwhile.
pub struct PackFile<'p> {
    path: &'p Path,
    file: File,
}

impl<'p> PackFile<'p> {
    pub fn open(path: &'p Path) -> Result<Self, Error> {
        let open = || {
            let file = File::open(path)?;
            if file.metadata()?.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { Ok(file) }
        };
        open().map(|file| PackFile { path, file }).map_err(|cause| Error::Io { path: path.into(), cause })
    }

    pub fn map(&self) -> Result<Bytes, Error> {
        // SAFETY: sound while nobody changes the file in place. Our writers replace files by renaming,
        // and `EngineBuilder::gazetteer` tells callers what a changing file can do.
        let mapped = unsafe { memmap2::Mmap::map(&self.file) };
        mapped.map(Bytes::from_owner).map_err(|cause| Error::Io { path: self.path.into(), cause })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    /// Otherwise one file could be checked, and another searched.
    #[test]
    fn every_map_shows_the_file_that_was_opened() {
        let folder = tempfile::tempdir().unwrap();
        let [path, newer] = ["pack", "newer"].map(|name| folder.path().join(name));
        fs::write(&path, "old").unwrap();
        fs::write(&newer, "new").unwrap();

        let file = PackFile::open(&path).unwrap();
        let first = file.map().unwrap();
        fs::rename(&newer, &path).unwrap();
        assert_eq!([first, file.map().unwrap()], ["old", "old"]);
    }
}
