//! Where a pack or a model comes from: a path, bytes in memory, or the program itself. Out comes an opened container.

use std::fmt;
use std::path::{Path, PathBuf};

use bytes::Bytes;

use crate::pack::{Defect, Error, Pack, PackFile};

/// A pack or a model. The name of one that is no file is what errors call it.
#[derive(Clone)]
pub enum Source {
    File(PathBuf),
    Memory { name: PathBuf, bytes: Bytes },
    BuiltIn { name: &'static str, bytes: &'static [u8] },
}

pub static WORLD: Source =
    Source::BuiltIn { name: "the built-in world pack", bytes: include_bytes!("../../models/world.pack") };
pub static MODEL: Source =
    Source::BuiltIn { name: "the built-in model", bytes: include_bytes!("../../models/world.model") };
/// The [word index](crate::tagger::word_index) of those two.
pub static WORD_INDEX: &[u8] = include_bytes!("../../models/world.index");

/// Whether a container is read through for the checksums of its sections. Its header is always checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checksums {
    Verify,
    Skip,
}

impl Source {
    pub fn memory(name: &str, bytes: impl AsRef<[u8]> + Send + 'static) -> Source {
        Source::Memory { name: name.into(), bytes: Bytes::from_owner(bytes) }
    }

    pub fn name(&self) -> &Path {
        match self {
            Source::File(name) | Source::Memory { name, .. } => name,
            Source::BuiltIn { name, .. } => Path::new(name),
        }
    }

    /// Opens it and hands it to `read`. Every defect comes back with its name.
    pub fn open<T>(&self, checksums: Checksums, read: impl FnOnce(&Pack) -> Result<T, Defect>) -> Result<T, Error> {
        let named = |defect: Defect| defect.in_file(self.name());
        let verify = |bytes: Bytes| Pack::open(bytes).and_then(|pack| pack.verify()).map_err(named);
        let (bytes, file) = match self {
            Source::File(path) => {
                let file = PackFile::open(path)?;
                (file.map()?, Some(file))
            }
            Source::Memory { bytes, .. } => (bytes.clone(), None),
            Source::BuiltIn { bytes, .. } => (Bytes::from_static(bytes), None),
        };
        if checksums == Checksums::Verify {
            // A file is read through a second map, so that its pages do not stay resident.
            verify(file.map_or_else(|| Ok(bytes.clone()), |file| file.map())?)?;
        }
        Pack::open(bytes).and_then(|pack| read(&pack)).map_err(named)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}
