//! Maps files into memory.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

use bytes::Bytes;

use super::Error;

/// The bytes of the file at `path`, read from disk as they are touched.
pub fn map(path: &Path) -> Result<Bytes, Error> {
    let mapped = File::open(path).and_then(|file| {
        if file.metadata()?.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // SAFETY: sound while nobody changes the file in place. Our writers replace files by renaming,
        // and `EngineBuilder::gazetteer` tells callers what a changing file can do.
        unsafe { memmap2::Mmap::map(&file) }
    });
    mapped.map(Bytes::from_owner).map_err(|cause| Error::Io { path: path.into(), cause })
}
