//! The SQL functions that the store's triggers and migrations call.

use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};

use super::geopackage::envelope;
use super::words;

fn envelope_of(arguments: &Context) -> Option<[f64; 4]> {
    envelope(arguments.get_raw(0).as_blob().ok()?)
}

pub fn register(db: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    for (side, name) in ["ST_MinX", "ST_MinY", "ST_MaxX", "ST_MaxY"].into_iter().enumerate() {
        db.create_scalar_function(
            name,
            1,
            flags,
            move |arguments| Ok(envelope_of(arguments).map(|sides| sides[side])),
        )?;
    }
    db.create_scalar_function("ST_IsEmpty", 1, flags, |arguments| Ok(envelope_of(arguments).is_none()))?;
    db.create_scalar_function("toposift_terms", 3, flags, |arguments| {
        let [id, text, places] = [0, 1, 2].map(|at| arguments.get_raw(at).as_str().unwrap_or_default());
        Ok(words::terms(id, text, places))
    })
}
