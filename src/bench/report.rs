//! Measured times and sizes go in, and a [`Report`] comes out, which serialises as JSON and displays in words.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::Error;
use super::memory::Memory;
use super::texts::MESSAGE_BYTES;
use crate::write::grid::Facts;

#[derive(Serialize)]
pub struct Report<'a> {
    pub version: &'static str,
    pub architecture: &'static str,
    pub profile: Option<&'a str>,
    pub kernels: BTreeMap<&'static str, &'a str>,
    pub source: &'a str,
    pub records: usize,
    pub words: usize,
    pub start_up_ms: f64,
    pub words_per_second: u64,
    pub threads: usize,
    pub words_per_second_on_all_threads: u64,
    pub latency: Latency,
    pub stages: Vec<Stage>,
    pub memory: Option<Memory>,
    pub budgets: Vec<Budget>,
}

impl Report<'_> {
    pub fn check_budgets(&self) -> Result<(), Error> {
        let broken: Vec<_> = self.budgets.iter().filter(|budget| !budget.holds).map(|budget| budget.name).collect();
        if broken.is_empty() { Ok(()) } else { Err(Error::OverBudget(broken)) }
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

#[derive(Serialize)]
pub struct Latency {
    messages: usize,
    p50_ms: f64,
    p90_ms: f64,
    p99_ms: f64,
    max_ms: f64,
}

impl Latency {
    /// By nearest rank. There is at least one time.
    pub fn of(mut times: Vec<Duration>) -> Latency {
        times.sort_unstable();
        let [p50_ms, p90_ms, p99_ms, max_ms] =
            [50, 90, 99, 100].map(|percent| milliseconds(times[(times.len() * percent).div_ceil(100) - 1]));
        Latency { messages: times.len(), p50_ms, p90_ms, p99_ms, max_ms }
    }
}

#[derive(Serialize)]
pub struct Stage {
    name: &'static str,
    ns_per_word: u64,
    share: f64,
}

impl Stage {
    pub fn all((times, words): (Vec<(&'static str, Duration)>, u64)) -> Vec<Stage> {
        let total: Duration = times.iter().map(|(_, time)| time).sum();
        let stage = |(name, time): (_, Duration)| Stage {
            name,
            ns_per_word: time.as_nanos() as u64 / words,
            share: (time.div_duration_f64(total) * 1000.0).round() / 1000.0,
        };
        times.into_iter().map(stage).collect()
    }
}

#[derive(Serialize)]
pub struct Budget {
    name: &'static str,
    used_bytes: u64,
    budget_bytes: u64,
    holds: bool,
}

impl Budget {
    pub fn new(name: &'static str, used_bytes: u64, budget_bytes: u64) -> Budget {
        Budget { name, used_bytes, budget_bytes, holds: used_bytes <= budget_bytes }
    }
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Latency { messages, p50_ms, p90_ms, p99_ms, max_ms } = self.latency;
        let mut speed = vec![format!("{} words a second on one thread", self.words_per_second)];
        speed.extend(
            (self.threads > 1).then(|| {
                format!("{} words a second on {} threads", self.words_per_second_on_all_threads, self.threads)
            }),
        );
        let stage = |Stage { name, ns_per_word, share }: &Stage| {
            format!("{name}: {:.0}%, {ns_per_word} ns a word", 100.0 * share)
        };
        let memory = self.memory.map_or("unknown on this system".into(), |memory| {
            let [anonymous, peak] = [memory.anonymous_bytes, memory.peak_resident_bytes].map(megabytes);
            format!("{anonymous} anonymous; {peak} resident at the peak, with the mapped files")
        });
        let budget = |budget: &Budget| {
            let [used, allowed] = [budget.used_bytes, budget.budget_bytes].map(megabytes);
            format!("{}: {used} of {allowed}, {}", budget.name, if budget.holds { "holds" } else { "BROKEN" })
        };
        let latency = vec![
            format!("median {p50_ms:.3} ms, 90% {p90_ms:.3} ms, 99% {p99_ms:.3} ms, longest {max_ms:.3} ms"),
            format!("over {messages} messages of up to {MESSAGE_BYTES} bytes"),
        ];
        Facts(&[
            ("Program", vec![format!("toposift {} on {}", self.version, self.architecture)]),
            ("Profile", vec![self.profile.unwrap_or("none").into()]),
            ("Kernels", self.kernels.iter().map(|(job, kernel)| format!("{job}: {kernel}")).collect()),
            ("Text", vec![format!("{}: {} words in {} records", self.source, self.words, self.records)]),
            ("Start-up", vec![format!("{:.1} ms to the first result", self.start_up_ms)]),
            ("Speed", speed),
            ("Latency", latency),
            ("Stages", self.stages.iter().map(stage).collect()),
            ("Memory", vec![memory]),
            ("Budgets", self.budgets.iter().map(budget).collect()),
        ])
        .fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let percentiles = |count: u64| {
            let latency = Latency::of((1..=count).rev().map(Duration::from_millis).collect());
            [latency.p50_ms, latency.p90_ms, latency.p99_ms, latency.max_ms]
        };
        assert_eq!(percentiles(1), [1.0; 4]);
        assert_eq!(percentiles(5), [3.0, 5.0, 5.0, 5.0]);
        assert_eq!(percentiles(200), [100.0, 180.0, 198.0, 200.0]);
    }

    #[test]
    fn a_stage_has_its_time_a_word_and_its_share() {
        let times = vec![("tokens", Duration::from_micros(1)), ("network", Duration::from_micros(2))];
        let stages = Stage::all((times, 10));
        assert_eq!(
            Vec::from_iter(stages.iter().map(|stage| (stage.ns_per_word, stage.share))),
            [(100, 0.333), (200, 0.667)]
        );
    }
}
