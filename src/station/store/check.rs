//! Reads the whole store for damage, on a thread of its own.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use rusqlite::{Connection, InterruptHandle, OpenFlags};

use super::{Error, Result, connect};

/// Dropping it stops the check, and closes its connection.
pub struct Check {
    thread: Option<JoinHandle<Result<()>>>,
    interrupt: InterruptHandle,
    is_stopping: Arc<AtomicBool>,
}

/// A table at a time, since the write-ahead log cannot be emptied during a read.
fn check(db: &Connection, is_stopping: &AtomicBool) -> Result<()> {
    db.execute_batch("PRAGMA cache_size = 64")?;
    let tables: Vec<String> = db
        .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0")?
        .query_map([], |row| row.get(0))?
        .collect::<rusqlite::Result<_>>()?;
    for table in tables.iter().take_while(|_| !is_stopping.load(Ordering::Relaxed)) {
        let verdict: String = db.query_row("SELECT * FROM pragma_quick_check(?)", [table], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::Damaged(format!("the table {table} cannot all be read")));
        }
    }
    Ok(())
}

impl Check {
    pub fn start(path: &Path) -> Result<Check> {
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let (interrupt, is_stopping) = (db.get_interrupt_handle(), Arc::<AtomicBool>::default());
        let shared = is_stopping.clone();
        let thread = thread::Builder::new().spawn(move || check(&db, &shared))?;
        Ok(Check { thread: Some(thread), interrupt, is_stopping })
    }

    /// `None` until it has ended, and again after that has been told.
    pub fn outcome(&mut self) -> Option<Result<()>> {
        self.thread.take_if(|thread| thread.is_finished())?.join().ok()
    }
}

impl Drop for Check {
    fn drop(&mut self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            // An interrupt that comes between two statements is lost.
            while !thread.is_finished() {
                self.interrupt.interrupt();
                thread::yield_now();
            }
        }
    }
}
