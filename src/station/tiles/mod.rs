//! The user's own map tiles: a PMTiles or MBTiles file goes in, and its tiles come out as they are stored.

mod mbtiles;
mod pmtiles;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;

/// Far more than any real tile, which waits in memory for a slow client.
const MAX_TILE_BYTES: usize = 8 << 20;
const VECTOR: &str = "application/vnd.mapbox-vector-tile";

#[derive(Debug, thiserror::Error)]
pub enum TileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is neither PMTiles nor MBTiles")]
    Foreign,
    #[error("it cannot be read as PMTiles of version 3: {0}")]
    PmTiles(#[from] ::pmtiles::PmtError),
    #[error("it cannot be read as MBTiles: {0}")]
    MbTiles(#[from] rusqlite::Error),
    #[error("{0}")]
    Unusable(&'static str),
}

/// What the page needs to know of them.
#[derive(Clone, Serialize)]
pub struct TileSet {
    pub is_vector: bool,
    pub min_zoom: u8,
    pub max_zoom: u8,
    /// West, south, east and north.
    pub bounds: Option<[f64; 4]>,
    /// It may have markup.
    pub attribution: String,
}

pub struct Tile {
    pub bytes: Vec<u8>,
    pub content_type: &'static str,
    pub is_gzipped: bool,
}

impl Tile {
    /// By its first bytes, as an MBTiles file need not say.
    fn of(bytes: Vec<u8>) -> Tile {
        let content_type = match bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, ..] => "image/jpeg",
            [b'R', b'I', b'F', b'F', ..] => "image/webp",
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => "image/avif",
            _ => VECTOR,
        };
        Tile { is_gzipped: bytes.starts_with(&[0x1f, 0x8b]), content_type, bytes }
    }
}

trait Source: Send + Sync {
    /// Rows count from the north.
    fn tile(&self, zoom: u8, column: u32, row: u32) -> Result<Option<Vec<u8>>, TileError>;
}

pub struct Tiles {
    pub set: TileSet,
    source: Box<dyn Source>,
}

impl Tiles {
    pub fn open(path: &Path) -> Result<Tiles, TileError> {
        let mut magic = Vec::new();
        File::open(path)?.take(16).read_to_end(&mut magic)?;
        match &magic[..] {
            [b'P', b'M', ..] => pmtiles::open(path),
            b"SQLite format 3\0" => mbtiles::open(path),
            _ => Err(TileError::Foreign),
        }
    }

    /// It blocks.
    pub fn tile(&self, zoom: u8, column: u32, row: u32) -> Result<Option<Tile>, TileError> {
        let is_on_map = zoom <= self.set.max_zoom.min(30) && column.max(row) >> zoom == 0;
        Ok(if is_on_map { self.source.tile(zoom, column, row)?.map(Tile::of) } else { None })
    }
}
