//! Finds stored messages, a page at a time.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use rusqlite::{Connection, OpenFlags, Transaction, params};

use super::messages::{BLOCK, real};
use super::words::Words;
use super::{Totals, check_version, connect};

/// A page ends after looking at this many messages, even if none has passed the filter.
const MAX_EXAMINED: usize = 10_000;

#[derive(Default)]
pub struct Filter {
    /// As the store spells times.
    pub since: Option<String>,
    pub until: Option<String>,
    pub words: Words,
    pub min_confidence: f32,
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
    /// Where more may be.
    pub rest: Option<Range>,
}

pub struct Reader(Connection);

/// The store as it was at one commit.
pub struct Snapshot<'r> {
    pub(super) db: Transaction<'r>,
    pub totals: Totals,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Reader> {
        ensure!(fs::metadata(path)?.is_file(), "is not a file");
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        check_version(&db)?;
        Ok(Reader(db))
    }

    pub fn snapshot(&mut self) -> Result<Snapshot<'_>> {
        let db = self.0.transaction()?;
        Ok(Snapshot { totals: Totals::read(&db)?, db })
    }
}

impl Snapshot<'_> {
    pub fn select(&self, filter: &Filter, range: Range, limit: usize) -> Result<Page> {
        // Every time starts with a digit.
        let (since, until) = (filter.since.as_deref().unwrap_or(""), filter.until.as_deref().unwrap_or("A"));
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
            Some(_) => ("toposift_words(?6) AS words CROSS JOIN messages ON fid = words.rowid WHERE", "words.rowid"),
            None => ("messages WHERE ?6 IS NULL AND", "fid"),
        };
        let mut candidates = self.db.prepare_cached(&format!(
            "SELECT fid, at >= ?1 AND at < ?2 AND confidence >= ?3 FROM {tables} {number} > ?4 AND {number} < ?5
             ORDER BY {number} {}",
            if range.is_ascending { "ASC" } else { "DESC" }
        ))?;
        let (after, before) = (range.after.max(first - 1), range.before.min(last + BLOCK));
        let values = params![since, until, real(filter.min_confidence), after, before, words];
        let (mut numbers, mut rest) = (Vec::new(), range);
        for (examined, candidate) in candidates.query_map(values, |row| <(i64, bool)>::try_from(row))?.enumerate() {
            let (number, passes) = candidate?;
            if examined == MAX_EXAMINED || passes && numbers.len() == limit {
                return Ok(Page { numbers, rest: Some(rest) });
            }
            numbers.extend(passes.then_some(number));
            rest = range.beyond(number);
        }
        Ok(Page { numbers, rest: None })
    }
}
