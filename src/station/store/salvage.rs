//! Rebuilds a store that is too damaged to write to: it goes in, and a new one with every row that can be read comes out.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags, params_from_iter};

use super::{Error, Result, connect, file, migrations};
use crate::station::system::{private_file, with_suffix};

/// A table is given up after so many row ids in a row could not be reached.
const MAX_PROBES: u32 = 1 << 18;

struct Table {
    name: &'static str,
    /// Every row id is above this.
    floor: i64,
    /// How far to go on past a row id that cannot be reached.
    stride: i64,
}

const fn numbered(name: &'static str) -> Table {
    Table { name, floor: 0, stride: 1 }
}

const TABLES: [Table; 9] = [
    numbered("messages"),
    numbered("mentions"),
    numbered("toposift_refusals"),
    numbered("toposift_lessons"),
    numbered("toposift_edits"),
    numbered("toposift_reparsing"),
    Table { name: "toposift_readings", floor: i64::MIN, stride: 1 },
    Table { name: "toposift_seen", floor: i64::MIN, stride: 1 << 46 },
    // Only in a store that was damaged before it could be migrated.
    numbered("toposift_streams"),
];

/// What is kept beside the rows, and so can be made again from them.
const DERIVED: &str = "
    DELETE FROM mentions WHERE message NOT IN (SELECT fid FROM messages);
    INSERT INTO toposift_words (toposift_words) VALUES ('rebuild');
    INSERT INTO toposift_blocks SELECT fid - fid % 1024, min(at), max(at) FROM messages GROUP BY 1;
    UPDATE toposift SET messages = (SELECT count(*) FROM messages), mentions = (SELECT count(*) FROM mentions),
      latest = max(latest, coalesce((SELECT max(fid) FROM messages), 0)),
      uptime = max(uptime, coalesce((SELECT max(uptime) FROM messages), 0)), revision = revision + 1;
    DELETE FROM sqlite_sequence WHERE name = 'messages';
    INSERT INTO sqlite_sequence SELECT 'messages', latest FROM toposift;";

/// Copies rows until one cannot be read, and tells whether all could. `sql` gives `last` as its first column.
fn copy_rows(old: &Connection, new: &Connection, table: &str, sql: &str, last: &mut i64) -> Result<bool> {
    let Ok(mut select) = old.prepare_cached(sql) else { return Ok(true) };
    let columns = select.column_count();
    let mut insert =
        new.prepare_cached(&format!("REPLACE INTO {table} VALUES ({})", vec!["?"; columns - 1].join(",")))?;
    let mut rows = select.query([*last])?;
    loop {
        let row = match rows.next() {
            Ok(Some(row)) => row,
            ended => return Ok(ended.is_ok()),
        };
        // A damaged page can give its rows out of order.
        *last = row.get(0).unwrap_or(*last).max(*last);
        let Ok(values) = (1..columns).map(|column| row.get::<_, Value>(column)).collect::<rusqlite::Result<Vec<_>>>()
        else {
            continue;
        };
        match insert.execute(params_from_iter(values)).map_err(Error::from) {
            Ok(_) | Err(Error::Unstorable(_)) => {}
            Err(error) => return Err(error),
        }
    }
}

fn copy_table(old: &Connection, new: &Connection, table: &Table, on_progress: &mut dyn FnMut()) -> Result<()> {
    // To find the rows above an id, SQLite would visit that id's page, which may be the damaged one.
    let sql = format!("SELECT rowid, * FROM {} WHERE rowid >= ? + 1 ORDER BY rowid LIMIT 1000", table.name);
    let (mut last, mut probes) = (table.floor, 0);
    while probes < MAX_PROBES {
        let before = last;
        let is_sound = copy_rows(old, new, table.name, &sql, &mut last)?;
        if last != before {
            probes = 0;
            on_progress();
        } else if let Some(next) = last.checked_add(table.stride).filter(|_| !is_sound) {
            (last, probes) = (next, probes + 1);
        } else {
            break;
        }
    }
    Ok(())
}

fn copy_all(old: &Connection, to: &Path, on_progress: &mut dyn FnMut()) -> Result<i64> {
    drop(private_file(to)?);
    let mut new = connect(to, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let version = if old.table_exists(None, "toposift_streams").unwrap_or(false) { 1 } else { migrations::LATEST };
    migrations::migrate_to(&mut new, version)?;
    new.execute_batch("BEGIN")?;
    for table in &TABLES {
        copy_table(old, &new, table, on_progress)?;
    }
    for table in ["toposift", "toposift_fates", "toposift_files", "toposift_alarms", "toposift_keys", "toposift_inputs"]
    {
        copy_rows(old, &new, table, &format!("SELECT ?, * FROM {table}"), &mut 0)?;
    }
    let extents = "SELECT ?, * FROM gpkg_contents WHERE table_name IN ('live', 'mentions', 'messages')";
    copy_rows(old, &new, "gpkg_contents", extents, &mut 0)?;
    new.execute_batch(DERIVED)?;
    new.execute_batch("COMMIT")?;
    Ok(super::Totals::read(&new)?.messages)
}

pub struct Rebuilt {
    /// Where the damaged store now is.
    pub set_aside: PathBuf,
    pub messages: i64,
}

/// The damaged store stays whole and in place until the new one is complete. No [`Store`](super::Store) may be open on it.
pub fn rebuild(path: &Path, on_progress: &mut dyn FnMut()) -> Result<Rebuilt> {
    let _lock = file::lock(path)?;
    let path = fs::canonicalize(path)?;
    let next = with_suffix(&path, "-rebuilt.tmp");
    let remove_next = || ["", "-journal"].map(|suffix| fs::remove_file(with_suffix(&next, suffix)));
    let _ = remove_next();

    let old = connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // SQLite then reads what it can of a file that has been cut short.
    old.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
    let messages = copy_all(&old, &next, on_progress).inspect_err(|_| drop(remove_next()))?;
    drop(old);

    let names = (1..).map(|number| path.with_extension(format!("damaged-{number}.gpkg")));
    let set_aside = names.into_iter().find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    // A link leaves no moment with no store at the path, but not every file system has links.
    fs::hard_link(&path, &set_aside).or_else(|_| fs::rename(&path, &set_aside))?;
    // These are there only while another program has the old store open.
    for suffix in ["-wal", "-shm"] {
        let _ = fs::rename(with_suffix(&path, suffix), with_suffix(&set_aside, suffix));
    }
    fs::rename(&next, &path)?;
    Ok(Rebuilt { set_aside, messages })
}
