//! PMTiles, version 3.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use pmtiles::{AsyncBackend, AsyncPmTilesReader, BackendResponse, Compression, PmtResult, TileCoord, TileType};
use tokio::runtime::Builder;

use super::{MAX_TILE_BYTES, Source, TileError, TileSet, Tiles};

/// The crate's own backend maps the whole file, for which a 32-bit board has no room.
struct Seeking(Mutex<File>);

impl AsyncBackend for Seeking {
    async fn read(&self, offset: u64, length: usize) -> PmtResult<BackendResponse> {
        let (mut file, mut bytes) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        file.seek(SeekFrom::Start(offset))?;
        (&*file).take(length.min(MAX_TILE_BYTES) as u64).read_to_end(&mut bytes)?;
        Ok(BackendResponse::new(bytes.into()))
    }
}

fn wait_for<T>(reading: impl Future<Output = PmtResult<T>>) -> Result<T, TileError> {
    Ok(Builder::new_current_thread().build()?.block_on(reading)?)
}

impl Source for AsyncPmTilesReader<Seeking> {
    fn tile(&self, zoom: u8, column: u32, row: u32) -> Result<Option<Vec<u8>>, TileError> {
        Ok(wait_for(self.get_tile(TileCoord::new(zoom, column, row)?))?.map(Vec::from))
    }
}

/// The header has the offset and the length of the tiles at these bytes, which the crate keeps to itself.
fn is_cut_short(path: &Path) -> std::io::Result<bool> {
    let (mut file, mut numbers) = (File::open(path)?, [[0; 8]; 2]);
    file.seek(SeekFrom::Start(56))?;
    file.read_exact(numbers.as_flattened_mut())?;
    let [offset, length] = numbers.map(u64::from_le_bytes);
    Ok(file.metadata()?.len() < offset.saturating_add(length))
}

pub fn open(path: &Path) -> Result<Tiles, TileError> {
    let reader = wait_for(AsyncPmTilesReader::try_from_source(Seeking(Mutex::new(File::open(path)?))))?;
    if is_cut_short(path)? {
        return Err(TileError::Unusable("it is cut short; copy it again"));
    }
    let header = reader.get_header();
    if matches!(header.tile_type, TileType::Mlt) {
        return Err(TileError::Unusable("its tiles are MapLibre's, and only Mapbox vector tiles and images are drawn"));
    }
    if matches!(header.tile_compression, Compression::Brotli | Compression::Zstd) {
        return Err(TileError::Unusable(
            "its tiles are packed with Brotli or Zstandard, which browsers do not take over HTTP; use gzip",
        ));
    }
    let metadata: serde_json::Value =
        wait_for(reader.get_metadata()).ok().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let set = TileSet {
        is_vector: header.tile_type == TileType::Mvt,
        min_zoom: header.min_zoom,
        max_zoom: header.max_zoom,
        bounds: Some([header.min_longitude, header.min_latitude, header.max_longitude, header.max_latitude]),
        attribution: metadata["attribution"].as_str().or(metadata["name"].as_str()).unwrap_or_default().into(),
    };
    Ok(Tiles { set, source: Box::new(reader) })
}
