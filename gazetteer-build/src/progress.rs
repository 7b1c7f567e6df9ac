//! Standard error: one line of progress on a terminal, and warnings anywhere.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use crate::report::grouped;

const CLEAR_LINE: &str = "\r\x1b[K";
const REDRAW_AFTER: Duration = Duration::from_millis(200);

/// One stage of the work. Its line is cleared when it is dropped.
pub struct Progress {
    label: String,
    unit: &'static str,
    total: Option<u64>,
    done: u64,
    /// When to draw next; never, away from a terminal.
    due: Option<Instant>,
}

impl Progress {
    pub fn new(label: String, unit: &'static str, total: Option<u64>) -> Progress {
        Progress { label, unit, total, done: 0, due: stderr().is_terminal().then(Instant::now) }
    }

    pub fn advance(&mut self, steps: u64) {
        // Reading the clock for every row would cost more than parsing it.
        let is_milestone = self.done == 0 || self.done >> 12 != (self.done + steps) >> 12;
        self.done += steps;
        if is_milestone && self.due.is_some_and(|due| Instant::now() >= due) {
            self.due = Some(Instant::now() + REDRAW_AFTER);
            let share = self.total.map(|total| format!(" ({}%)", self.done * 100 / total.max(1))).unwrap_or_default();
            let _ = write!(stderr(), "{CLEAR_LINE}{}: {} {}{share}", self.label, grouped(self.done), self.unit);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.due.is_some() {
            let _ = write!(stderr(), "{CLEAR_LINE}");
        }
    }
}

/// Writes a line to standard error, in place of any progress there.
pub fn warn(message: impl Display) {
    let clear = if stderr().is_terminal() { CLEAR_LINE } else { "" };
    let _ = stderr().write_all(format!("{clear}{message}\n").as_bytes());
}
