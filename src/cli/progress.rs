//! One line on the terminal that says how far a long run has come.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(250);
static IS_DRAWN: AtomicBool = AtomicBool::new(false);

/// Makes room for a message.
pub fn erase() {
    if IS_DRAWN.swap(false, Ordering::Relaxed) {
        let _ = write!(io::stderr(), "\r{:60}\r", "");
    }
}

pub struct Progress {
    total_bytes: Option<u64>,
    bytes: Rc<Cell<u64>>,
    records: u64,
    start: Instant,
    /// When it is next drawn, if ever.
    due: Option<Instant>,
}

impl Progress {
    /// Results that do not go to a file may end up on the same terminal, so they get no line.
    pub fn new(bytes: Rc<Cell<u64>>, total_bytes: Option<u64>, is_output_a_file: bool) -> Progress {
        let start = Instant::now();
        let due = (is_output_a_file && io::stderr().is_terminal()).then(|| start + INTERVAL);
        Progress { total_bytes, bytes, records: 0, start, due }
    }

    pub fn count_record(&mut self) {
        self.records += 1;
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = Some(Instant::now() + INTERVAL);
        let mut line = format!("{} records", self.records);
        if let Some(total) = self.total_bytes.filter(|&total| total > 0) {
            let share = (self.bytes.get() as f64 / total as f64).clamp(1e-6, 1.0);
            let left = (self.start.elapsed().as_secs_f64() * (1.0 - share) / share) as u64;
            line += &format!(", {:.0}%, about {}:{:02} left", (share * 100.0).floor(), left / 60, left % 60);
        }
        let _ = io::stderr().write_all(format!("\r{line:60}\r").as_bytes());
        IS_DRAWN.store(true, Ordering::Relaxed);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        erase();
    }
}
