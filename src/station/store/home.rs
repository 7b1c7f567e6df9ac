//! The learned home area, and the newest messages, from which the learning goes on after a restart.

use rusqlite::{Row, params};

use super::{Result, Store};
use crate::geo::Point;
use crate::read::geometry::from_geojson;
use crate::record::Record;
use crate::record::home::{Clue, Home};

fn home(row: &Row) -> Option<Home> {
    let centre = Point::checked(row.get(0).ok()?, row.get(1).ok()?)?;
    Some(Home { centre, radius_km: row.get(2).ok().filter(|km: &f64| *km > 0.0 && km.is_finite())? })
}

fn record(row: &Row) -> rusqlite::Result<Record> {
    let geojson: Option<String> = row.get(1)?;
    let geometry = geojson.and_then(|json| from_geojson(serde_json::from_str(&json).ok()?).whole().ok()?);
    Ok(Record { text: row.get(0)?, geometry, ..Record::default() })
}

impl Store {
    /// One that makes no sense is none.
    pub fn home(&self) -> Result<Option<Home>> {
        Ok(self.db.query_row("SELECT home_lat, home_lon, home_radius_km FROM toposift", [], |row| Ok(home(row)))?)
    }

    pub fn save_home(&self, home: Option<Home>) -> Result<()> {
        self.writing("UPDATE toposift SET home_lat = ?, home_lon = ?, home_radius_km = ?")?.execute(params![
            home.map(|home| home.centre.lat()),
            home.map(|home| home.centre.lon()),
            home.map(|home| home.radius_km)
        ])?;
        Ok(())
    }

    /// The highest number that a message has had, with those of the open transaction.
    pub fn latest_when_committed(&self) -> Result<i64> {
        Ok(self.totals()?.latest.max(self.added.totals.latest))
    }

    /// Newest first, each with only its geometry and the opening of its text. Damage ends the list early.
    pub fn newest_records(&self, count: usize) -> Result<Vec<Record>> {
        let mut newest =
            self.db.prepare("SELECT substr(text, 1, ?), geojson FROM messages ORDER BY fid DESC LIMIT ?")?;
        Ok(newest.query_map([Clue::TEXT_BYTES, count], record)?.map_while(rusqlite::Result::ok).collect())
    }
}
