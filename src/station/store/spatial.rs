//! Finds messages by where they are: a zone goes in, and the numbers of those that may lie in it come out.

use rusqlite::params;

use super::mention::Columns;
use super::messages::real;
use super::reader::{Filter, Range, Snapshot};
use super::{Result, replay};
use crate::geo::plane::STEPS_A_DEGREE;
use crate::record::PlaceJson;
use crate::station::zone::Zone;

/// With more in a zone's box than this, reading the messages in order soon finds a page of them.
const MOST_FROM_INDEX: usize = 6000;

impl Snapshot<'_> {
    /// In the order of `range`. `None` if they are too many to list, or the store has no R-tree.
    pub(super) fn numbers_around(&self, zone: &Zone, range: Range) -> Result<Option<Vec<i64>>> {
        if self.is_version_1 {
            return Ok(None);
        }
        let bounds = zone.bounds();
        let [west, east, south, north] =
            [bounds.south_west.lon, bounds.north_east.lon, bounds.south_west.lat, bounds.north_east.lat]
                .map(|steps| f64::from(steps) / STEPS_A_DEGREE);
        let ids = |layer: &str| -> Result<Vec<i64>> {
            let sql = format!(
                "SELECT id FROM rtree_{layer}_geom WHERE maxx >= ? AND minx <= ? AND maxy >= ? AND miny <= ? LIMIT ?"
            );
            let (mut search, mut ids) = (self.db.prepare_cached(&sql)?, Vec::new());
            for turn in [0.0, -360.0, 360.0] {
                let rows = search
                    .query_map(params![west + turn, east + turn, south, north, MOST_FROM_INDEX + 1], |row| {
                        row.get(0)
                    })?;
                ids.extend(rows.collect::<rusqlite::Result<Vec<i64>>>()?);
            }
            Ok(ids)
        };
        let (mut mentions, mut numbers) = (ids("mentions")?, ids("messages")?);
        let mut circles = self
            .db
            .prepare_cached("SELECT fid FROM messages INDEXED BY circles WHERE instr(geojson, 'radius_km') LIMIT ?")?;
        numbers.extend(
            circles.query_map([MOST_FROM_INDEX + 1], |row| row.get(0))?.collect::<rusqlite::Result<Vec<i64>>>()?,
        );
        if mentions.len() + numbers.len() > MOST_FROM_INDEX {
            return Ok(None);
        }
        mentions.sort_unstable();
        let mut message_of = self.db.prepare_cached("SELECT message FROM mentions WHERE fid = ?")?;
        for mention in mentions {
            numbers.extend(message_of.query_map([mention], |row| row.get::<_, i64>(0))?.next().transpose()?);
        }
        numbers.retain(|&number| range.after < number && number < range.before);
        numbers.sort_unstable_by_key(|&number| if range.is_ascending { number } else { -number });
        numbers.dedup();
        Ok(Some(numbers))
    }

    /// Whether its own geometry meets the zone, or a place that the filter leaves on the map lies there.
    pub(super) fn lies_in(&self, zone: &Zone, filter: &Filter, number: i64, has_geometry: bool) -> Result<bool> {
        let mut places = self.db.prepare_cached(&format!(
            "SELECT lat, lon, country, admin1, admin2 FROM mentions WHERE message = ? AND lat IS NOT NULL
               AND usage = 'literal' AND NOT is_anchor AND confidence >= ? AND coalesce({}, 0) >= ?",
            self.later_column("local_confidence")
        ))?;
        let mut rows = places.query(params![number, real(filter.min_confidence), real(filter.min_local_confidence)])?;
        while let Some(row) = rows.next()? {
            let name = |column| row.get_ref(column).ok()?.as_str().ok();
            let place = PlaceJson {
                country: name(2),
                admin1: name(3),
                admin2: name(4),
                ..PlaceJson::bare(row.get(0)?, row.get(1)?, 0.0)
            };
            if zone.holds(&place) {
                return Ok(true);
            }
        }
        if !has_geometry {
            return Ok(false);
        }
        let mut own = self.db.prepare_cached("SELECT geojson FROM messages WHERE fid = ?")?;
        let geometry = replay::geometry(own.query_row([number], |row| Ok(Columns::of(row).next_json()))??)?;
        Ok(geometry.is_some_and(|geometry| geometry.shapes().iter().any(|shape| zone.meets(shape))))
    }
}
