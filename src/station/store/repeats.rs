//! Tells whether a feed's item or a table's row has been stored before, and notes that it now has.

use rusqlite::{OptionalExtension, params};

use super::{Result, Store};
use crate::station::batch::{Repeats, Row};

/// How often a row has come in the last edition that had it, and how many of those are repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Seen {
    edition: i64,
    count: u64,
    count_before: u64,
}

/// What is to be remembered once `row` has come, and whether it is a repeat.
fn note(row: &Row, seen: Option<Seen>) -> (Seen, bool) {
    let edition = row.edition.number;
    let (count, count_before) = match seen {
        Some(seen) if seen.edition == edition => (seen.count + 1, seen.count_before),
        // An edition after `since` was not read to its end, so it may have had more.
        Some(seen) if row.has_time || seen.edition > row.edition.since => (1, seen.count.max(seen.count_before)),
        Some(seen) if seen.edition == row.edition.since => (1, seen.count),
        _ => (1, 0),
    };
    let is_repeat = if row.has_id { count > 1 || count_before > 0 } else { count <= count_before };
    (Seen { edition, count, count_before }, is_repeat)
}

impl Store {
    fn seen(&self, key: i64) -> Result<Option<Seen>> {
        let mut seen = self
            .db
            .prepare_cached("SELECT coalesce(edition, 0), count, count_before FROM toposift_seen WHERE key = ?")?;
        let read =
            |row: &rusqlite::Row| Ok(Seen { edition: row.get(0)?, count: row.get(1)?, count_before: row.get(2)? });
        Ok(seen.query_row([key], read).optional()?)
    }

    pub fn is_repeat(&self, repeats: &Repeats) -> Result<bool> {
        match repeats {
            Repeats::Never => Ok(false),
            Repeats::Anywhere { key } => {
                Ok(self.writing("INSERT OR IGNORE INTO toposift_seen (key) VALUES (?)")?.execute([key])? == 0)
            }
            Repeats::InSource(row) => self.is_repeated_row(row),
        }
    }

    fn is_repeated_row(&self, row: &Row) -> Result<bool> {
        let mut before = self.seen(row.key)?;
        // Version 1 compared ids across all files, so only with a time does one show that this source had the row.
        let may_be_known = row.edition.since < 0 && (row.has_time || !row.has_id);
        if before.is_none() && may_be_known && self.seen(row.key_in_version_1)?.is_some() {
            before = Some(Seen { edition: row.edition.since, count: 1, count_before: 0 });
        }
        // The file has been replaced before all of it was read, and its successor has overtaken it.
        if before.is_some_and(|seen| seen.edition > row.edition.number) {
            return Ok(row.has_id);
        }
        let (seen, is_repeat) = note(row, before);
        // A row with an id and a time stays a repeat as it is, so a table that is fetched again writes nothing.
        if !(is_repeat && row.has_id && row.has_time) {
            self.writing("REPLACE INTO toposift_seen VALUES (?, ?, ?, ?)")?.execute(params![
                row.key,
                seen.edition,
                seen.count,
                seen.count_before
            ])?;
        }
        Ok(is_repeat)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::station::reading::Edition;

    /// One row comes in each of these editions, given as number and `since`. Each time it is `N`ew or a `R`epeat.
    fn fates(has_id: bool, has_time: bool, editions: &[(i64, i64)]) -> String {
        let mut seen = None;
        let fate = |&(number, since): &(i64, i64)| {
            let row =
                Row { key: 0, key_in_version_1: 0, edition: Edition { number, since, source: 1 }, has_id, has_time };
            let (now, is_repeat) = note(&row, seen);
            seen = Some(now);
            if is_repeat { 'R' } else { 'N' }
        };
        editions.iter().map(fate).collect()
    }

    #[test]
    fn like_rows_with_no_id_are_counted() {
        assert_eq!(fates(false, false, &[(1, 1), (1, 1), (2, 1), (2, 1), (2, 1)]), "NNRRN");
        assert_eq!(fates(false, false, &[(1, 1), (1, 1), (2, 1), (3, 2), (3, 2)]), "NNRRN");
    }

    #[test]
    fn an_id_comes_once_in_a_source() {
        assert_eq!(fates(true, false, &[(1, 1), (1, 1), (2, 1), (2, 1)]), "NRRR");
    }

    #[test]
    fn a_row_that_the_edition_before_lacked_is_new_unless_it_has_a_time() {
        for has_id in [false, true] {
            assert_eq!(fates(has_id, false, &[(1, 1), (3, 2), (4, 4)]), "NNN");
            assert_eq!(fates(has_id, true, &[(1, 1), (3, 2), (4, 4)]), "NRR");
        }
    }

    #[test]
    fn an_edition_that_was_read_in_part_forgets_nothing() {
        assert_eq!(fates(false, false, &[(1, 1), (1, 1), (2, 1), (3, 1), (3, 1), (3, 1)]), "NNRRRN");
    }
}
