//! Figures over the whole store: how many messages pass a filter, and which names have no place.

use serde::Serialize;

use super::Result;
use super::reader::{Filter, IS_LIVE, Range, Snapshot};

/// A count ends after so many pages, and says where it has got to.
const PAGES_A_COUNT: usize = 4;

#[derive(Serialize)]
pub struct UnplacedName {
    name: String,
    count: u64,
}

impl Snapshot<'_> {
    /// How many in `range` pass, and what is left of it to count.
    pub fn count(&self, filter: &Filter, range: Range) -> Result<(u64, Option<Range>)> {
        let is_whole = range.after == 0 && range.before > self.totals.latest;
        if filter.has_only_flags() && is_whole {
            return Ok((self.count_by_flags(filter)?, None));
        }
        let (mut count, mut rest) = (0, Some(range));
        for _ in 0..PAGES_A_COUNT {
            let Some(range) = rest else { break };
            let page = self.select(filter, range, usize::MAX)?;
            (count, rest) = (count + page.numbers.len() as u64, page.rest);
        }
        Ok((count, rest))
    }

    fn count_by_flags(&self, filter: &Filter) -> Result<u64> {
        let count = |sql: String| {
            self.db.query_row(&format!("SELECT count(*) FROM messages {sql}"), [], |row| row.get::<_, u64>(0))
        };
        let all = self.totals.messages as u64;
        Ok(match filter.flag_index() {
            Some((index, _)) => count(format!("INDEXED BY {index} WHERE {}", filter.flag_test()))?,
            None if filter.is_live => all.saturating_sub(count(format!(
                "INDEXED BY not_live WHERE coalesce(caveat, expires) IS NOT NULL AND NOT ({IS_LIVE})"
            ))?),
            None => all,
        })
    }

    /// West, south, east and north of all that has ever been stored.
    pub fn extent(&self) -> Option<[f64; 4]> {
        let sql = "SELECT min(min_x), min(min_y), max(max_x), max(max_y) FROM gpkg_contents";
        self.db.query_row(sql, [], |row| Ok([row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?])).ok()
    }

    /// The commonest first. Those that a person has seen to are left out.
    pub fn unplaced_names(&self, limit: usize) -> Result<Vec<UnplacedName>> {
        let mut names = self.db.prepare(
            "SELECT text, count(*) FROM mentions INDEXED BY unplaced
             WHERE lat IS NULL AND set_by IS NULL AND caveat IS NULL AND usage = 'literal' AND kind = 'name'
               AND message NOT IN (SELECT fid FROM messages INDEXED BY checked WHERE checked IS NOT NULL)
             GROUP BY text COLLATE NOCASE ORDER BY 2 DESC, 1 LIMIT ?",
        )?;
        let name = |row: &rusqlite::Row| Ok(UnplacedName { name: row.get(0)?, count: row.get(1)? });
        Ok(names.query_map([limit], name)?.collect::<rusqlite::Result<_>>()?)
    }
}
