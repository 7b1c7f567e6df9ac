//! Keeps a bug that one record meets from costing the others.

use std::panic::{self, AssertUnwindSafe};

/// `None` if `work` panics. The caller must then drop or rebuild whatever that was changing.
pub fn caught<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

/// From now on a panic tells only where it happened, since its message may quote someone's text.
pub fn report_with(say: impl Fn(&str) + Send + Sync + 'static) {
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map_or_else(|| "an unknown place".into(), ToString::to_string);
        say(&format!("a bug in toposift, at {place}; please report it"));
    }));
}
