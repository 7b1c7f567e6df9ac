//! `toposift bench`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::engine::EngineArguments;
use super::input::InputArguments;
use super::profile::ThreadsArgument;
use super::{Outcome, print_report, warn};
use crate::bench::{self, BenchSettings, Texts};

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
    let start_up = bench::time_to_first_result(&engine, start);
    let texts = match &arguments.file {
        Some(file) => Texts::read(file, &arguments.input.settings(&arguments.engine), warn)?,
        None => Texts::sample(),
    };
    let settings = BenchSettings {
        duration: arguments.seconds,
        threads: arguments.threads.count(arguments.engine.profile()),
        engine: arguments.engine.settings(),
    };
    let report = bench::measure(&engine, &texts, &settings, start_up)?;
    // A closed pipe must not turn a broken budget into success.
    let printed = print_report(&report, arguments.json);
    report.check_budgets()?;
    printed?;
    Ok(outcome.or_skipped(texts.has_skipped))
}
