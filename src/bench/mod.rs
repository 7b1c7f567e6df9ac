//! `toposift bench`: how fast and how large toposift is on this machine.

mod report;
mod texts;
mod trials;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::cli::Outcome;
use crate::cli::engine::EngineArguments;
use crate::cli::input::InputArguments;
use crate::cli::profile::ThreadsArgument;
use report::{Budget, Latency, Memory, Report, Stage, milliseconds};
use texts::Texts;
use trials::Trials;

const FIRST_MESSAGE: &str = "Floods cut the road from Sylhet to Sunamganj.";

#[derive(clap::Args)]
pub struct Arguments {
    /// The text to time, in any format that `parse` reads; its first megabyte counts [default: a built-in sample]
    file: Option<PathBuf>,
    /// How long each of the measurements lasts, from 0 to 3600
    #[arg(long, default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Print a JSON object in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadsArgument,
    #[command(flatten)]
    input: InputArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

fn seconds(spelling: &str) -> Result<Duration, &'static str> {
    let seconds = spelling.parse().ok().filter(|seconds| (0.0..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number from 0 to 3600, such as 0.5")
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let start = Instant::now();
    let (engine, outcome) = arguments.engine.build()?;
    engine.parser().parse(FIRST_MESSAGE, |_| {});
    let start_up = start.elapsed();

    let texts = match &arguments.file {
        Some(file) => Texts::read(file, &arguments.input.settings())?,
        None => Texts::sample(),
    };
    let profile = arguments.engine.profile();
    let threads = arguments.threads.count(profile);
    let trials = Trials { engine: &engine, texts: &texts, duration: arguments.seconds };
    // Memory comes first, before the other trials leave anything behind.
    let (on_all_threads, memory) = trials.speed(threads, || Memory::now(texts.held_bytes()))?;
    let on_one_thread = if threads == 1 { on_all_threads } else { trials.speed(1, || ())?.0 };

    let mut budgets = Vec::new();
    if let Some(profile) = profile {
        budgets.extend(memory.map(|used| Budget::new("memory", used.anonymous_bytes, profile.memory_budget)));
        budgets.push(Budget::new("gazetteer", arguments.engine.settings().pack_bytes()?, profile.gazetteer_budget));
    }
    let report = Report {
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
        latency: Latency::of(trials.latencies()),
        stages: Stage::all(trials.stages()),
        memory,
        budgets,
    };
    let text = if arguments.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
    // A closed pipe must not turn a broken budget into success.
    let written = io::stdout().write_all(text.as_bytes());
    let broken: Vec<_> = report.budgets.iter().filter(|budget| !budget.holds).map(|budget| budget.name).collect();
    ensure!(broken.is_empty(), "over the profile's budget for {}", broken.join(" and "));
    written?;
    Ok(if outcome == Outcome::Done { texts.outcome } else { outcome })
}
