//! Runs work without the GIL, in such a way that Ctrl-C ends the wait for it.
//!
//! No thread is kept between calls, so a forked child misses none.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// Work is handed a flag that is set once nobody waits for it.
pub trait Work<T>: FnOnce(&AtomicBool) -> T + Send + 'static {}

impl<T, F: FnOnce(&AtomicBool) -> T + Send + 'static> Work<T> for F {}

struct StopWhenDropped(Arc<AtomicBool>);

impl Drop for StopWhenDropped {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// PyO3's own exception for a panic would pass through `except Exception`.
fn panicked() -> PyErr {
    PyRuntimeError::new_err("toposift met a bug of its own, which it described on standard error")
}

/// Brief work stays on this thread, and Ctrl-C takes effect after it.
pub fn run<T: Send + 'static>(py: Python, is_brief: bool, work: impl Work<T>) -> PyResult<T> {
    if is_brief {
        py.detach(|| panic::catch_unwind(AssertUnwindSafe(|| work(&AtomicBool::new(false))))).map_err(|_| panicked())
    } else {
        run_side_by_side(py, [work])?.pop().ok_or_else(panicked)
    }
}

/// Gives each piece a thread, and returns their values in the order in which they finish.
pub fn run_side_by_side<T: Send + 'static>(
    py: Python,
    pieces: impl IntoIterator<Item = impl Work<T>>,
) -> PyResult<Vec<T>> {
    let stop = StopWhenDropped(Arc::default());
    let (sender, mut receiver) = mpsc::channel();
    let mut started = 0;
    for work in pieces {
        let (sender, stop) = (sender.clone(), stop.0.clone());
        thread::Builder::new().name("toposift".into()).spawn(move || sender.send(work(&stop)).is_ok())?;
        started += 1;
    }
    drop(sender);

    let mut values = Vec::new();
    while values.len() < started {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(BETWEEN_SIGNAL_CHECKS)) {
            Ok(value) => values.push(value),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => return Err(panicked()),
        }
    }
    Ok(values)
}
