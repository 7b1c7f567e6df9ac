//! The versioned, checksummed container of gazetteer and model files: bytes go in, and named sections come out, or the
//! reverse. docs/formats.md has its layout.

mod error;
mod map;

use std::io::{self, Write};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use error::{Defect, Error};
pub use map::PackFile;

const MAGIC: [u8; 8] = *b"TOPOSIFT";
/// The newest format that this release reads, and the one that it writes.
const VERSION: u32 = 1;
const HEADER_LEN: usize = 24;
const CHECKSUM_AT: usize = 20;
const ENTRY_LEN: usize = 20;

/// What a container holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Places and their names.
    Gazetteer,
    /// A tagger and a ranker.
    Model,
}

impl Content {
    fn tag(self) -> [u8; 4] {
        match self {
            Content::Gazetteer => *b"GAZT",
            Content::Model => *b"MODL",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Content::Gazetteer => "gazetteer pack",
            Content::Model => "model",
        }
    }
}

pub struct Section {
    pub name: String,
    pub bytes: Bytes,
    checksum: u32,
}

/// An opened container whose header and lengths are sound.
pub struct Pack {
    pub content: Content,
    pub version: u32,
    pub sections: Vec<Section>,
}

/// The `N` bytes at `at`, or zeros past the end, so that a wrong offset cannot panic.
pub fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; N])
}

fn header_checksum(header_and_table: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&header_and_table[..CHECKSUM_AT]);
    hasher.update(&header_and_table[HEADER_LEN..]);
    hasher.finalize()
}

fn compare(section: &str, expected: u32, found: u32) -> Result<(), Defect> {
    if expected == found { Ok(()) } else { Err(Defect::Checksum { section: section.into(), expected, found }) }
}

impl Pack {
    /// Reads only the header and the table of sections; `verify` reads the rest.
    pub fn open(bytes: Bytes) -> Result<Pack, Defect> {
        if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(Defect::Foreign);
        }
        let word = |at| u32::from_le_bytes(field(&bytes, at));
        let wrong_length = |expected| Defect::Length { expected, found: bytes.len() as u64 };
        let version = word(12);
        // Before the checksum, as a later format may lay out its header differently.
        if version > VERSION {
            return Err(Defect::Unsupported { what: format!("format version {version}") });
        }
        let table_end = HEADER_LEN as u64 + ENTRY_LEN as u64 * u64::from(word(16));
        let head = usize::try_from(table_end).ok().and_then(|end| bytes.get(..end)).ok_or(wrong_length(table_end))?;
        compare("header", word(CHECKSUM_AT), header_checksum(head))?;
        let content = [Content::Gazetteer, Content::Model].into_iter().find(|known| known.tag() == field(head, 8));

        let entries = head[HEADER_LEN..].as_chunks::<ENTRY_LEN>().0;
        let len_of = |entry: &[u8; ENTRY_LEN]| u64::from_le_bytes(field(entry, 8));
        let total = entries.iter().map(len_of).fold(table_end, u64::saturating_add);
        if total != bytes.len() as u64 {
            return Err(wrong_length(total));
        }
        let mut rest = bytes.slice(head.len()..);
        let sections = entries.iter().map(|entry| Section {
            name: String::from_utf8_lossy(&entry[..8]).trim_end_matches('\0').into(),
            bytes: rest.split_to(len_of(entry) as usize),
            checksum: u32::from_le_bytes(field(entry, 16)),
        });
        Ok(Pack { content: content.ok_or(Defect::Foreign)?, version, sections: sections.collect() })
    }

    /// One that was never a file. It keeps the sections where they lie.
    pub fn of_sections(content: Content, sections: Vec<(&str, Vec<u8>)>) -> Pack {
        let section = |(name, mut bytes): (&str, Vec<u8>)| {
            bytes.shrink_to_fit();
            Section { name: name.into(), checksum: crc32fast::hash(&bytes), bytes: bytes.into() }
        };
        Pack { content, version: VERSION, sections: sections.into_iter().map(section).collect() }
    }

    pub fn expect(&self, content: Content) -> Result<(), Defect> {
        if self.content == content {
            return Ok(());
        }
        Err(Defect::WrongKind { expected: content.name(), found: self.content.name() })
    }

    /// Of all its sections, without reading them.
    pub fn checksum(&self) -> u32 {
        self.sections.iter().fold(0, |all, section| all.rotate_left(1) ^ section.checksum)
    }

    /// Checks every section against its checksum.
    pub fn verify(&self) -> Result<(), Defect> {
        self.sections.iter().try_for_each(|s| compare(&s.name, s.checksum, crc32fast::hash(&s.bytes)))
    }

    pub fn section(&self, name: &'static str) -> Result<Bytes, Defect> {
        let section = self.sections.iter().find(|section| section.name == name);
        section.map(|section| section.bytes.clone()).ok_or_else(|| Defect::malformed(name, "it is missing"))
    }

    /// A section in postcard's encoding. Later formats may append fields, so bytes left over are no error.
    pub fn decode<T: for<'a> Deserialize<'a>>(&self, name: &'static str) -> Result<T, Defect> {
        postcard::from_bytes(&self.section(name)?).map_err(|cause| Defect::malformed(name, cause))
    }
}

/// The bytes of a section that `Pack::decode` reads back.
pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(io::Error::other)
}

/// Writes a container. Section names have at most eight bytes.
pub fn write(content: Content, sections: &[(&str, &[u8])], mut out: impl Write) -> io::Result<()> {
    let count = sections.len() as u32;
    let mut head = [&MAGIC[..], &content.tag(), &VERSION.to_le_bytes(), &count.to_le_bytes(), &[0; 4]].concat();
    for (name, bytes) in sections {
        head.extend(name.bytes().chain([0; 8]).take(8));
        head.extend((bytes.len() as u64).to_le_bytes());
        head.extend(crc32fast::hash(bytes).to_le_bytes());
    }
    let checksum = header_checksum(&head);
    head[CHECKSUM_AT..HEADER_LEN].copy_from_slice(&checksum.to_le_bytes());
    out.write_all(&head)?;
    sections.iter().try_for_each(|(_, bytes)| out.write_all(bytes))
}
