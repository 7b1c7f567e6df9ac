//! MBTiles 1.3: a SQLite file with a table or view of tiles, and one of metadata.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rusqlite::{Connection, OpenFlags, OptionalExtension};

use super::{MAX_TILE_BYTES, Source, Tile, TileError, TileSet, Tiles, VECTOR};

struct MbTiles(Mutex<Connection>);

impl Source for MbTiles {
    fn tile(&self, zoom: u8, column: u32, row: u32) -> Result<Option<Vec<u8>>, TileError> {
        let db = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut tile = db.prepare_cached(
            "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ? AND length(tile_data) <= ?",
        )?;
        // Its rows count from the south.
        Ok(tile.query_row((zoom, column, (1 << zoom) - 1 - row, MAX_TILE_BYTES), |found| found.get(0)).optional()?)
    }
}

pub fn open(path: &Path) -> Result<Tiles, TileError> {
    let db = Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let first = db.query_row("SELECT substr(tile_data, 1, 16) FROM tiles LIMIT 1", [], |row| row.get(0)).optional()?;
    let first = Tile::of(first.ok_or(TileError::Unusable("it has no tiles"))?);
    let metadata = |name: &str| {
        db.query_row("SELECT CAST(value AS TEXT) FROM metadata WHERE name = ?", [name], |row| row.get::<_, String>(0))
            .ok()
    };
    // The tiles themselves say, since the metadata is often wrong.
    let zoom = |end: &str| db.query_row(&format!("SELECT {end}(zoom_level) FROM tiles"), [], |row| row.get(0));
    let sides =
        metadata("bounds").map(|sides| Vec::from_iter(sides.split(',').flat_map(|side| side.trim().parse::<f64>())));
    let set = TileSet {
        is_vector: first.content_type == VECTOR,
        min_zoom: zoom("min")?,
        max_zoom: zoom("max")?,
        bounds: sides.and_then(|sides| sides.try_into().ok()),
        attribution: metadata("attribution")
            .filter(|credit| !credit.is_empty())
            .or_else(|| metadata("name"))
            .unwrap_or_default(),
    };
    Ok(Tiles { set, source: Box::new(MbTiles(Mutex::new(db))) })
}
