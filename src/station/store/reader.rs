//! Finds stored messages, a page at a time.

use std::fs;
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::ffi::SQLITE_READONLY_ROLLBACK;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Transaction, params};

use super::messages::{BLOCK, real};
use super::words::Words;
use super::{Error, Result, Totals, connect, migrations};
use crate::record::Found;
use crate::station::zone::Zone;

/// A page ends after looking at this many messages, even if none has passed the filter.
const MAX_EXAMINED: usize = 10_000;

/// A test of a row of `messages`.
pub const IS_LIVE: &str = "caveat IS NULL AND coalesce(julianday(expires) > julianday('now'), 1)";

#[derive(Default)]
pub struct Filter {
    /// As the store spells times.
    pub since: Option<String>,
    pub until: Option<String>,
    pub words: Words,
    pub min_confidence: f32,
    pub min_local_confidence: f32,
    /// A message must lie in each.
    pub zones: Vec<Zone>,
    pub is_live: bool,
    /// Each of these two also asks that it is live.
    pub needs_a_look: bool,
    pub is_watched: bool,
}

impl Filter {
    pub(super) fn keeps(&self, mention: &Found) -> bool {
        mention.set_by.is_some()
            || mention.confidence >= self.min_confidence && mention.reaches_local_confidence(self.min_local_confidence)
    }

    pub(super) fn has_only_flags(&self) -> bool {
        let has_no_bounds = self.since.is_none() && self.until.is_none() && self.zones.is_empty();
        has_no_bounds && self.words.are_none() && self.min_confidence == 0.0 && self.min_local_confidence == 0.0
    }

    /// An index of the messages that have one of the flags asked for, and its condition.
    pub(super) fn flag_index(&self) -> Option<(&'static str, &'static str)> {
        let watched = self.is_watched.then_some(("watched", "watch_areas IS NOT NULL"));
        watched.or(self.needs_a_look.then_some(("needing_a_look", "needs_a_look = 1")))
    }

    /// The SQL for whether a message has the flags.
    pub(super) fn flag_test(&self) -> String {
        let tests = [
            (self.is_watched, "watch_areas IS NOT NULL"),
            (self.needs_a_look, "needs_a_look = 1"),
            (self.is_live || self.is_watched || self.needs_a_look, IS_LIVE),
            (true, "1"),
        ];
        Vec::from_iter(tests.into_iter().filter_map(|(is_asked, test)| is_asked.then_some(test))).join(" AND ")
    }

    fn times(&self) -> (&str, &str) {
        // Every time starts with a digit.
        (self.since.as_deref().unwrap_or(""), self.until.as_deref().unwrap_or("A"))
    }
}

/// The numbers between two, and the order to take them in.
#[derive(Clone, Copy)]
pub struct Range {
    pub after: i64,
    pub before: i64,
    pub is_ascending: bool,
}

impl Range {
    pub const NEWEST_FIRST: Range = Range { after: 0, before: i64::MAX, is_ascending: false };

    /// What is left once `number` has been taken.
    pub fn beyond(self, number: i64) -> Range {
        if self.is_ascending { Range { after: number, ..self } } else { Range { before: number, ..self } }
    }
}

#[derive(Default)]
pub struct Page {
    pub numbers: Vec<i64>,
    /// Those that damage hides, whether or not they would have passed the filter.
    pub unreadable: Vec<i64>,
    /// Where more may be.
    pub rest: Option<Range>,
}

pub struct Reader(Connection);

/// The store as it was at one commit.
pub struct Snapshot<'r> {
    pub(super) db: &'r Connection,
    /// `None` within the writer's own.
    _transaction: Option<Transaction<'r>>,
    pub totals: Totals,
    /// It is read as it is, and its mentions lack some columns.
    pub(super) is_version_1: bool,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Reader> {
        if !fs::metadata(path)?.is_file() {
            return Err(Error::NotAFile);
        }
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        // SQLite then reads what it can of a file that has been cut short.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
        match migrations::version(&db) {
            // A station was cut off as it migrated the store, and only a writer can undo that.
            Err(Error::Sqlite(error))
                if error.sqlite_error().is_some_and(|error| error.extended_code.get() == SQLITE_READONLY_ROLLBACK) =>
            {
                let db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
                migrations::version(&db).map(|_| Reader(db))
            }
            Ok(_) | Err(Error::Damaged(_)) => Ok(Reader(db)),
            Err(error) => Err(error),
        }
    }

    pub fn snapshot(&mut self) -> Result<Snapshot<'_>> {
        let (db, transaction) = (&self.0, self.0.unchecked_transaction()?);
        let totals = match Totals::read(db) {
            Err(Error::Damaged(_)) => {
                let latest = db.query_row("SELECT coalesce(max(fid), 0) FROM messages", [], |row| row.get(0))?;
                Totals { latest, ..Totals::default() }
            }
            totals => totals?,
        };
        let is_version_1 = db.prepare_cached("SELECT local_confidence FROM mentions").is_err();
        Ok(Snapshot { totals, db, _transaction: Some(transaction), is_version_1 })
    }
}

impl Snapshot<'_> {
    pub(super) fn of_writer(db: &Connection, totals: Totals) -> Snapshot<'_> {
        Snapshot { db, _transaction: None, totals, is_version_1: false }
    }

    /// The SQL for a column that version 1 lacks.
    pub(super) fn later_column(&self, name: &'static str) -> &'static str {
        if self.is_version_1 { "NULL" } else { name }
    }

    pub fn select(&self, filter: &Filter, range: Range, limit: usize) -> Result<Page> {
        let look = || match filter.zones.first().map(|zone| self.numbers_around(zone, range)).transpose()?.flatten() {
            Some(numbers) => self.choose(filter, &numbers, range, limit),
            None => self.scan(filter, range, limit),
        };
        match look() {
            Err(Error::Damaged(_)) => self.probe(filter, range, limit),
            page => page,
        }
    }

    /// `candidates` are in the order of `range`.
    fn choose(&self, filter: &Filter, candidates: &[i64], range: Range, limit: usize) -> Result<Page> {
        /// Each is a search of its own, and far dearer than a step of a scan.
        const MOST_CHOSEN_FROM: usize = 1500;
        let (mut page, words) = (Page::default(), filter.words.query(self.db)?);
        for (examined, &number) in candidates.iter().enumerate() {
            if page.numbers.len() == limit || examined == MOST_CHOSEN_FROM {
                return Ok(Page { rest: Some(range.beyond(candidates[examined - 1])), ..page });
            }
            page.numbers.extend(self.passes(filter, words.as_deref(), number)?.then_some(number));
        }
        Ok(page)
    }

    fn lies_in_zones(&self, filter: &Filter, number: i64, has_geometry: bool) -> Result<bool> {
        filter.zones.iter().try_fold(true, |lies, zone| Ok(lies && self.lies_in(zone, filter, number, has_geometry)?))
    }

    /// Asks for each number by itself, so that damage costs only the messages that it touches.
    fn probe(&self, filter: &Filter, range: Range, limit: usize) -> Result<Page> {
        let range = Range { before: range.before.min(self.totals.latest + 1), ..range };
        let (mut page, mut rest) = (Page::default(), range);
        while rest.before.saturating_sub(rest.after) > 1 {
            if page.numbers.len() == limit
                || range.before - rest.before + rest.after - range.after == MAX_EXAMINED as i64
            {
                return Ok(Page { rest: Some(rest), ..page });
            }
            let number = if range.is_ascending { rest.after + 1 } else { rest.before - 1 };
            match filter.words.query(self.db).and_then(|words| self.passes(filter, words.as_deref(), number)) {
                Err(Error::Damaged(_)) => page.unreadable.push(number),
                passes => page.numbers.extend(passes?.then_some(number)),
            }
            rest = rest.beyond(number);
        }
        Ok(page)
    }

    /// The SQL for whether a message has a filter's flags, and passes its times, confidence and local confidence, as parameters 1 to 4.
    ///
    /// One drawn mention must reach both. A message's own geometry is on the map whatever they are.
    fn test(&self, filter: &Filter) -> String {
        format!(
            "CASE WHEN NOT (at >= ?1 AND at < ?2 AND confidence >= ?3 AND {}) THEN 0 WHEN ?4 = 0 THEN 1
             ELSE geojson IS NOT NULL OR EXISTS (
               SELECT 1 FROM mentions WHERE message = messages.fid AND usage = 'literal' AND NOT is_anchor
                 AND mentions.confidence >= ?3 AND {} >= ?4) END",
            filter.flag_test(),
            self.later_column("local_confidence")
        )
    }

    /// `words` is the query of those of `filter`.
    fn passes(&self, filter: &Filter, words: Option<&str>, number: i64) -> Result<bool> {
        let (since, until) = filter.times();
        let mut message = self.db.prepare_cached(&format!(
            "SELECT {}, geojson IS NOT NULL FROM messages WHERE fid = ?5",
            self.test(filter)
        ))?;
        let values = params![since, until, real(filter.min_confidence), real(filter.min_local_confidence), number];
        let Some((true, has_geometry)) = message.query_row(values, |row| row.try_into()).optional()? else {
            return Ok(false);
        };
        if !self.lies_in_zones(filter, number, has_geometry)? {
            return Ok(false);
        }
        let Some(words) = words else { return Ok(true) };
        Ok(self.db.prepare_cached("SELECT 1 FROM toposift_words(?) WHERE rowid = ?")?.exists(params![words, number])?)
    }

    fn scan(&self, filter: &Filter, range: Range, limit: usize) -> Result<Page> {
        let (since, until) = filter.times();
        let (first, last): (Option<i64>, Option<i64>) = self
            .db
            .prepare_cached(
                "SELECT min(first), max(first) FROM toposift_blocks
                 WHERE latest >= ? AND earliest < ? AND first > ? AND first < ?",
            )?
            .query_row(params![since, until, range.after - BLOCK, range.before], |row| row.try_into())?;
        let Some((first, last)) = first.zip(last) else { return Ok(Page::default()) };

        let words = filter.words.query(self.db)?;
        let (tables, number) = match (&words, filter.flag_index()) {
            (Some(_), _) => {
                ("toposift_words(?7) AS words CROSS JOIN messages ON fid = words.rowid WHERE".into(), "words.rowid")
            }
            (None, Some((index, condition))) => {
                (format!("messages INDEXED BY {index} WHERE ?7 IS NULL AND {condition} AND"), "fid")
            }
            (None, None) => ("messages WHERE ?7 IS NULL AND".into(), "fid"),
        };
        let mut candidates = self.db.prepare_cached(&format!(
            "SELECT fid, {}, geojson IS NOT NULL FROM {tables} {number} > ?5 AND {number} < ?6 ORDER BY {number} {}",
            self.test(filter),
            if range.is_ascending { "ASC" } else { "DESC" }
        ))?;
        let (after, before) = (range.after.max(first - 1), range.before.min(last + BLOCK));
        let values =
            params![since, until, real(filter.min_confidence), real(filter.min_local_confidence), after, before, words];
        let (mut numbers, mut rest) = (Vec::new(), range);
        for (examined, candidate) in candidates.query_map(values, |row| <(i64, bool, bool)>::try_from(row))?.enumerate()
        {
            let (number, passes, has_geometry) = candidate?;
            let passes = passes && self.lies_in_zones(filter, number, has_geometry)?;
            if examined == MAX_EXAMINED || passes && numbers.len() == limit {
                return Ok(Page { numbers, unreadable: Vec::new(), rest: Some(rest) });
            }
            numbers.extend(passes.then_some(number));
            rest = range.beyond(number);
        }
        Ok(Page { numbers, ..Page::default() })
    }
}
