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

/// A page ends after looking at this many messages, even if none has passed the filter.
const MAX_EXAMINED: usize = 10_000;

#[derive(Default)]
pub struct Filter {
    /// As the store spells times.
    pub since: Option<String>,
    pub until: Option<String>,
    pub words: Words,
    pub min_confidence: f32,
    pub min_local_confidence: f32,
}

impl Filter {
    pub(super) fn keeps(&self, mention: &Found) -> bool {
        mention.confidence >= self.min_confidence && mention.reaches_local_confidence(self.min_local_confidence)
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
    pub(super) db: Transaction<'r>,
    pub totals: Totals,
    /// It is read as it is, and its mentions lack some columns.
    is_version_1: bool,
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
        let db = self.0.transaction()?;
        let totals = match Totals::read(&db) {
            Err(Error::Damaged(_)) => {
                let latest = db.query_row("SELECT coalesce(max(fid), 0) FROM messages", [], |row| row.get(0))?;
                Totals { latest, ..Totals::default() }
            }
            totals => totals?,
        };
        let is_version_1 = db.prepare_cached("SELECT local_confidence FROM mentions").is_err();
        Ok(Snapshot { totals, db, is_version_1 })
    }
}

impl Snapshot<'_> {
    /// The SQL for a column that version 1 lacks.
    pub(super) fn later_column(&self, name: &'static str) -> &'static str {
        if self.is_version_1 { "NULL" } else { name }
    }

    pub fn select(&self, filter: &Filter, range: Range, limit: usize) -> Result<Page> {
        match self.scan(filter, range, limit) {
            Err(Error::Damaged(_)) => self.probe(filter, range, limit),
            page => page,
        }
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
            match self.passes(filter, number) {
                Err(Error::Damaged(_)) => page.unreadable.push(number),
                passes => page.numbers.extend(passes?.then_some(number)),
            }
            rest = rest.beyond(number);
        }
        Ok(page)
    }

    /// The SQL for whether a message passes a filter's times, confidence and local confidence, as parameters 1 to 4.
    ///
    /// One drawn mention must reach both. A message's own geometry is on the map whatever they are.
    fn test(&self) -> String {
        format!(
            "CASE WHEN NOT (at >= ?1 AND at < ?2 AND confidence >= ?3) THEN 0 WHEN ?4 = 0 THEN 1
             ELSE geojson IS NOT NULL OR EXISTS (
               SELECT 1 FROM mentions WHERE message = messages.fid AND usage = 'literal' AND NOT is_anchor
                 AND mentions.confidence >= ?3 AND {} >= ?4) END",
            self.later_column("local_confidence")
        )
    }

    fn passes(&self, filter: &Filter, number: i64) -> Result<bool> {
        let (since, until) = filter.times();
        let mut message = self.db.prepare_cached(&format!("SELECT {} FROM messages WHERE fid = ?5", self.test()))?;
        let values = params![since, until, real(filter.min_confidence), real(filter.min_local_confidence), number];
        let passes = message.query_row(values, |row| row.get(0));
        if passes.optional()? != Some(true) {
            return Ok(false);
        }
        let Some(words) = filter.words.query(&self.db)? else { return Ok(true) };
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

        let words = filter.words.query(&self.db)?;
        let (tables, number) = match words {
            Some(_) => ("toposift_words(?7) AS words CROSS JOIN messages ON fid = words.rowid WHERE", "words.rowid"),
            None => ("messages WHERE ?7 IS NULL AND", "fid"),
        };
        let mut candidates = self.db.prepare_cached(&format!(
            "SELECT fid, {} FROM {tables} {number} > ?5 AND {number} < ?6 ORDER BY {number} {}",
            self.test(),
            if range.is_ascending { "ASC" } else { "DESC" }
        ))?;
        let (after, before) = (range.after.max(first - 1), range.before.min(last + BLOCK));
        let values =
            params![since, until, real(filter.min_confidence), real(filter.min_local_confidence), after, before, words];
        let (mut numbers, mut rest) = (Vec::new(), range);
        for (examined, candidate) in candidates.query_map(values, |row| <(i64, bool)>::try_from(row))?.enumerate() {
            let (number, passes) = candidate?;
            if examined == MAX_EXAMINED || passes && numbers.len() == limit {
                return Ok(Page { numbers, unreadable: Vec::new(), rest: Some(rest) });
            }
            numbers.extend(passes.then_some(number));
            rest = range.beyond(number);
        }
        Ok(Page { numbers, ..Page::default() })
    }
}
