//! How the station is doing. The reading thread writes it, and the server tells it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use chrono::Utc;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::store::Totals;
use super::{clock, log};

/// What has been noticed in the inputs and is not yet stored.
#[derive(Clone, Copy, Default)]
pub struct Lag {
    pub files: usize,
    pub bytes: u64,
    pub since: Option<Instant>,
}

#[derive(Default)]
struct State {
    lag: Lag,
    errors: u64,
    /// Its time and its words.
    last_error: Option<(String, String)>,
    /// Why the store cannot be written.
    outage: Option<String>,
}

pub struct Health {
    started: Instant,
    state: Mutex<State>,
    pub totals: watch::Sender<Totals>,
}

impl Health {
    pub fn new() -> Health {
        Health { started: Instant::now(), state: Mutex::default(), totals: watch::Sender::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_lag(&self, lag: Lag) {
        self.state().lag = lag;
    }

    /// `message` must hold no words of an input.
    pub fn report(&self, message: String) {
        log::say(&message);
        let mut state = self.state();
        state.errors += 1;
        state.last_error = Some((clock::spelt(Utc::now()), message));
    }

    /// Says only when an outage begins or ends, though the store is tried all through it.
    pub fn set_outage(&self, cause: Option<String>) {
        let before = std::mem::replace(&mut self.state().outage, cause.clone());
        match (before, cause) {
            (None, Some(cause)) => self.report(format!("{cause}; nothing is skipped, and it will be tried again")),
            (Some(_), None) => log::say("the store can be written again"),
            _ => {}
        }
    }

    pub fn has_outage(&self) -> bool {
        self.state().outage.is_some()
    }

    pub fn json(&self) -> Value {
        let (state, totals) = (self.state(), *self.totals.borrow());
        let waited = state.lag.since.map_or(0, |since| since.elapsed().as_millis());
        json!({
            "status": if state.outage.is_some() { "failing" } else { "ok" },
            "version": env!("CARGO_PKG_VERSION"),
            "time": clock::spelt(Utc::now()),
            "uptime_seconds": self.started.elapsed().as_secs(),
            "messages": totals.messages,
            "mentions": totals.mentions,
            "latest": totals.latest,
            "errors": state.errors,
            "lag": { "files": state.lag.files, "bytes": state.lag.bytes, "seconds": waited as f64 / 1000.0 },
            "last_error": state.last_error.as_ref().map(|(time, message)| json!({ "time": time, "message": message })),
        })
    }
}
