//! Times the stages of a parse, when it is asked to.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum Stage {
    Tokens,
    Gazetteer,
    Network,
    Rules,
    Resolver,
}

const NAMES: [&str; 5] = ["tokens", "gazetteer", "network", "rules", "resolver"];

/// The default one is stopped, and never reads the clock.
#[derive(Default)]
pub struct Stopwatch {
    last_lap: Option<Instant>,
    times: [Duration; NAMES.len()],
}

impl Stopwatch {
    pub fn started() -> Stopwatch {
        Stopwatch { last_lap: Some(Instant::now()), ..Stopwatch::default() }
    }

    /// Charges the time since the last lap to `stage`.
    pub fn lap(&mut self, stage: Stage) {
        if let Some(last) = &mut self.last_lap {
            let now = Instant::now();
            self.times[stage as usize] += now - std::mem::replace(last, now);
        }
    }

    pub fn times(self) -> impl Iterator<Item = (&'static str, Duration)> {
        NAMES.into_iter().zip(self.times)
    }
}
