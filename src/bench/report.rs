//! What `bench` found, as JSON and in words.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;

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

#[derive(Clone, Copy, Serialize)]
pub struct Memory {
    /// What no file backs, so that the system cannot drop it.
    pub anonymous_bytes: u64,
    peak_resident_bytes: u64,
}

impl Memory {
    /// Leaves out the `held` bytes of text. Only Linux tells.
    pub fn now(held: u64) -> Option<Memory> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let bytes = |key| {
            let kib = status.lines().find_map(|line| line.strip_prefix(key))?.trim().strip_suffix(" kB")?;
            Some((kib.parse::<u64>().ok()? * 1024).saturating_sub(held))
        };
        Some(Memory { anonymous_bytes: bytes("RssAnon:")?, peak_resident_bytes: bytes("VmHWM:")? })
    }
}

#[derive(Serialize)]
pub struct Budget {
    pub name: &'static str,
    used_bytes: u64,
    budget_bytes: u64,
    pub holds: bool,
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
