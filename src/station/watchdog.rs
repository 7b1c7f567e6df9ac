//! Tells systemd that the station is ready and alive. Outside systemd it does nothing.

use std::cell::Cell;
use std::time::{Duration, Instant};

pub struct Watchdog {
    /// How often it is fed. `None` if nothing watches.
    interval: Option<Duration>,
    last_fed: Cell<Instant>,
}

/// If it is not heard, systemd restarts the station, which is the remedy.
#[cfg(unix)]
fn tell(state: sd_notify::NotifyState) {
    let _ = sd_notify::notify(&[state]);
}

impl Watchdog {
    pub fn new() -> Watchdog {
        #[cfg(unix)]
        let interval = sd_notify::watchdog_enabled().map(|timeout| timeout / 4);
        #[cfg(not(unix))]
        let interval = None;
        Watchdog { interval, last_fed: Cell::new(Instant::now()) }
    }

    pub fn announce_ready(&self) {
        #[cfg(unix)]
        tell(sd_notify::NotifyState::Ready);
    }

    /// Only the thread that reads and stores calls this, so it starves when that one hangs.
    pub fn feed(&self) {
        if self.interval.is_some_and(|interval| self.last_fed.get().elapsed() >= interval) {
            self.last_fed.set(Instant::now());
            #[cfg(unix)]
            tell(sd_notify::NotifyState::Watchdog);
        }
    }
}
