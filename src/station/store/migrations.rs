//! Brings a store to the present version: an empty file or an earlier store goes in.

use rusqlite::Connection;

use super::Error;

/// Each makes the next version of the one before. A released one must never change.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

/// Refuses what this release cannot read. Messages and mentions have only gained columns since version 1.
pub fn version(db: &Connection) -> Result<usize, Error> {
    if !db.table_exists(None, "toposift")? {
        return Err(Error::NotAStore);
    }
    let version: i64 = db.query_row("SELECT version FROM toposift", [], |row| row.get(0))?;
    let known = usize::try_from(version).ok().filter(|version| (1..=LATEST).contains(version));
    known.ok_or(Error::UnknownVersion(version))
}

pub const LATEST: usize = MIGRATIONS.len();

/// Each step is one transaction, so a kill or a power cut leaves a whole store of one version or the next.
pub fn migrate_to(db: &mut Connection, wanted: usize) -> Result<(), Error> {
    let is_empty = !db.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?;
    let found = if is_empty { 0 } else { version(db)? };
    for (before, migration) in MIGRATIONS.iter().enumerate().take(wanted).skip(found) {
        let step = db.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        step.execute_batch(migration)?;
        step.execute("UPDATE toposift SET version = ?", [before + 1])?;
        step.commit()?;
    }
    Ok(())
}
