//! An engine and some [`Texts`] go in, and a [`Report`] of its speed, latency and memory on this machine comes out.
//!
//! With a board's profile, the report also says whether the profile's budgets hold.

mod memory;
mod report;
mod texts;
mod timer;

use std::io;
use std::time::{Duration, Instant};

use self::memory::Memory;
use self::report::{Budget, Latency, Report, Stage, milliseconds};
pub use self::texts::Texts;
use self::timer::Timer;
use crate::Engine;
use crate::read::engine::EngineSettings;

const FIRST_MESSAGE: &str = "Floods cut the road from Sylhet to Sunamganj.";

pub struct BenchSettings {
    /// Of each of the measurements.
    pub duration: Duration,
    pub threads: usize,
    /// What the engine was made from. Its profile has the budgets.
    pub engine: EngineSettings,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] crate::read::Error),
    #[error("{file}: has no text to time")]
    NoText { file: String },
    #[error(transparent)]
    Thread(io::Error),
    #[error("over the profile's budget for {}", .0.join(" and "))]
    OverBudget(Vec<&'static str>),
}

/// `start` is when the building of the engine began.
pub fn time_to_first_result(engine: &Engine, start: Instant) -> Duration {
    engine.parser().parse(FIRST_MESSAGE, |_| {});
    start.elapsed()
}

pub fn measure<'a>(
    engine: &'a Engine,
    texts: &'a Texts,
    settings: &'a BenchSettings,
    start_up: Duration,
) -> Result<Report<'a>, Error> {
    let (threads, profile) = (settings.threads, settings.engine.profile.as_ref());
    let timer = Timer { engine, texts, duration: settings.duration };
    // Memory comes first, before the other measurements leave anything behind.
    let (on_all_threads, memory) = timer.speed(threads, || Memory::now(texts.held_bytes())).map_err(Error::Thread)?;
    let on_one_thread = if threads == 1 { on_all_threads } else { timer.speed_of_this_thread().0 };

    let mut budgets = Vec::new();
    if let Some(profile) = profile {
        budgets.extend(memory.map(|used| Budget::new("memory", used.anonymous_bytes, profile.memory_budget)));
        budgets.push(Budget::new("gazetteer", settings.engine.pack_bytes()?, profile.gazetteer_budget));
    }
    Ok(Report {
        version: env!("CARGO_PKG_VERSION"),
        architecture: std::env::consts::ARCH,
        profile: profile.map(|profile| profile.name.as_str()),
        kernels: engine.kernels().collect(),
        source: &texts.source,
        records: texts.records.len(),
        words: texts.words(),
        start_up_ms: milliseconds(start_up),
        words_per_second: on_one_thread.round() as u64,
        threads,
        words_per_second_on_all_threads: on_all_threads.round() as u64,
        latency: Latency::of(timer.latencies()),
        stages: Stage::all(timer.stages()),
        memory,
        budgets,
    })
}
