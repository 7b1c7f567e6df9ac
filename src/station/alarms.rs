//! Runs the watch areas' commands, on a thread of its own: the store's alarms go in, and are ended once they have run.
//!
//! An alarm is stored with its message, and deleted only after its command has ended. So a kill repeats it, and never
//! loses it.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::health::{Health, Report};
use super::orders::{Change, Desk};
use super::parsing::Parsing;
use super::store::{self, Alarm, Filter, Reader, Snapshot};
use super::watch_areas::WatchArea;
use crate::write::OutputFormat;
use crate::write::jsonl::JsonLines;

const RUNNING_AN_AREA: usize = 4;
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// The seconds before each further try of a command that has failed.
const PAUSES: [u64; 5] = [5, 30, 120, 600, 1800];
/// How many of an area's oldest and newest alarms are looked at.
const WINDOW: usize = 64;
const POLL: Duration = Duration::from_millis(50);
/// How often the store is read while alarms wait for their next try.
const SLOW_POLL: Duration = Duration::from_secs(1);

/// What `/health` says of a watch area's command. The counts are since the start.
#[derive(Clone, Default, Serialize)]
pub struct CommandHealth {
    /// Those that are running, too.
    pub waiting: u64,
    pub running: usize,
    /// For how long the oldest of those has been.
    pub running_seconds: u64,
    pub succeeded: u64,
    pub failed: u64,
    pub given_up: u64,
    /// Null again once the command has succeeded.
    pub last_error: Option<Report>,
}

enum State {
    Running {
        child: Child,
        began: Instant,
    },
    Paused {
        until: Instant,
    },
    /// Its row is still to be deleted. That was last asked for then.
    Ended {
        reported: Option<Instant>,
    },
}

struct Attempt {
    area: String,
    failures: usize,
    state: State,
}

/// It has the store looked at, with the watch areas of this parsing.
pub struct AlarmBell(mpsc::Sender<Arc<Parsing>>);

impl AlarmBell {
    pub fn start(store: PathBuf, health: Arc<Health>, desk: Desk) -> io::Result<AlarmBell> {
        let (bell, rung) = mpsc::channel();
        let runner = Runner { store, health, desk, attempts: HashMap::new(), commands: BTreeMap::new() };
        thread::Builder::new().spawn(move || runner.run(&rung))?;
        Ok(AlarmBell(bell))
    }

    pub fn ring(&self, parsing: &Arc<Parsing>) {
        let _ = self.0.send(parsing.clone());
    }
}

struct Runner {
    store: PathBuf,
    health: Arc<Health>,
    desk: Desk,
    attempts: HashMap<i64, Attempt>,
    commands: BTreeMap<String, CommandHealth>,
}

/// Its output goes nowhere, since it may quote the message.
fn spawn(area: &WatchArea, json: Vec<u8>) -> io::Result<Child> {
    let mut command = Command::new(&area.command[0]);
    command.args(&area.command[1..]).env("TOPOSIFT_WATCH_AREA", &area.name).env_remove("NOTIFY_SOCKET");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let mut input = child.stdin.take();
    // A buzzer need not read its input, and then this ends when the command does.
    thread::Builder::new().spawn(move || input.as_mut().map(|input| input.write_all(&json)))?;
    Ok(child)
}

impl Runner {
    fn run(mut self, rung: &mpsc::Receiver<Arc<Parsing>>) {
        let Ok(mut parsing) = rung.recv() else { return };
        let mut next_look = Some(Instant::now());
        loop {
            let has_ended = self.reap();
            if has_ended || next_look.is_some_and(|time| time <= Instant::now()) {
                // A store that cannot be read now is reported by the station itself.
                let has_alarms = self.look(&parsing).unwrap_or(true);
                next_look = has_alarms.then(|| Instant::now() + SLOW_POLL);
            }
            self.report(&parsing);
            let is_running = self.attempts.values().any(|attempt| matches!(attempt.state, State::Running { .. }));
            let pause = if is_running { POLL } else { next_look.map_or(Duration::MAX, |_| SLOW_POLL) };
            match rung.recv_timeout(pause) {
                Ok(newer) => (parsing, next_look) = (rung.try_iter().last().unwrap_or(newer), Some(Instant::now())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Tells whether any command has ended.
    fn reap(&mut self) -> bool {
        let mut outcomes = Vec::new();
        for (&id, attempt) in &mut self.attempts {
            let State::Running { child, began } = &mut attempt.state else { continue };
            let outcome = match child.try_wait() {
                Ok(None) if began.elapsed() < TIME_LIMIT => continue,
                Ok(None) => {
                    let _ = child.kill().and_then(|()| child.wait());
                    Err(format!("it was stopped after {} s", TIME_LIMIT.as_secs()))
                }
                Ok(Some(status)) if status.success() => Ok(()),
                Ok(Some(status)) => Err(format!("it ended with {status}")),
                Err(error) => Err(error.to_string()),
            };
            outcomes.push((id, outcome));
        }
        let has_ended = !outcomes.is_empty();
        outcomes.into_iter().for_each(|(id, outcome)| self.settle(id, outcome));
        has_ended
    }

    fn settle(&mut self, id: i64, outcome: Result<(), String>) {
        let Some(attempt) = self.attempts.get_mut(&id) else { return };
        let command = self.commands.entry(attempt.area.clone()).or_default();
        attempt.state = State::Ended { reported: None };
        let Err(cause) = outcome else {
            (command.succeeded, command.last_error) = (command.succeeded + 1, None);
            return;
        };
        if command.last_error.replace(Report::now(cause.clone())).is_none_or(|last| last.message != cause) {
            self.health.report(format!("the command of the watch area {:?} has failed: {cause}", attempt.area));
        }
        command.failed += 1;
        match PAUSES.get(attempt.failures) {
            Some(&seconds) => attempt.state = State::Paused { until: Instant::now() + Duration::from_secs(seconds) },
            None => command.given_up += 1,
        }
        attempt.failures += 1;
    }

    /// Starts what is due, and has what is over deleted. Tells whether the store has any alarms.
    fn look(&mut self, parsing: &Parsing) -> Result<bool, store::Error> {
        let mut reader = Reader::open(&self.store)?;
        let snapshot = reader.snapshot()?;
        let (counts, mut listed) = (snapshot.alarm_counts()?, Vec::new());
        self.commands.values_mut().for_each(|command| command.waiting = 0);
        for (name, count) in &counts {
            self.commands.entry(name.clone()).or_default().waiting = *count;
            let area = parsing.watch_areas.iter().find(|area| area.name == *name && !area.command.is_empty());
            for alarm in snapshot.alarms(name, WINDOW)? {
                listed.push(alarm.id);
                self.start_if_due(alarm, name, area, parsing, &snapshot)?;
            }
        }
        let mut ended = Vec::new();
        self.attempts.retain(|id, attempt| match &mut attempt.state {
            State::Running { .. } => true,
            State::Ended { reported } if reported.is_none_or(|then| then.elapsed() > SLOW_POLL) => {
                ended.extend(reported.replace(Instant::now()).is_none_or(|_| listed.contains(id)).then_some(*id));
                listed.contains(id)
            }
            _ => listed.contains(id),
        });
        if !ended.is_empty() {
            self.desk.leave(Change::EndAlarms(ended));
        }
        Ok(!counts.is_empty())
    }

    /// `area` is absent if the settings no longer have it.
    fn start_if_due(
        &mut self,
        alarm: Alarm,
        name: &str,
        area: Option<&WatchArea>,
        parsing: &Parsing,
        snapshot: &Snapshot,
    ) -> Result<(), store::Error> {
        let failures = match self.attempts.get(&alarm.id) {
            Some(Attempt { state: State::Paused { until }, failures, .. }) if *until <= Instant::now() => *failures,
            Some(_) => return Ok(()),
            None => 0,
        };
        if self.running(name).count() >= RUNNING_AN_AREA {
            return Ok(());
        }
        let message = snapshot.load(alarm.message, OutputFormat::Jsonl)?;
        let mut attempt = Attempt { area: name.into(), failures, state: State::Ended { reported: None } };
        let mut failure = None;
        // It may have been cancelled or deleted, or have expired, while it waited.
        if let Some((area, message)) = area.zip(message.filter(|message| message.record.alert.caveat_now().is_none())) {
            let mut json = Vec::new();
            message.write(
                &Filter::default(),
                parsing.engine.gazetteer.boundaries(),
                &mut JsonLines::default(),
                &mut json,
            )?;
            match spawn(area, json) {
                Ok(child) => attempt.state = State::Running { child, began: Instant::now() },
                Err(cause) => failure = Some(format!("{}: {cause}", area.command[0])),
            }
        }
        self.attempts.insert(alarm.id, attempt);
        failure.into_iter().for_each(|cause| self.settle(alarm.id, Err(cause)));
        Ok(())
    }

    /// When each of the area's running commands began.
    fn running(&self, area: &str) -> impl Iterator<Item = Instant> {
        self.attempts.values().filter(move |attempt| attempt.area == area).filter_map(|attempt| match attempt.state {
            State::Running { began, .. } => Some(began),
            _ => None,
        })
    }

    fn report(&self, parsing: &Parsing) {
        let of_area = |area: &WatchArea| CommandHealth {
            running: self.running(&area.name).count(),
            running_seconds: self.running(&area.name).min().map_or(0, |began| began.elapsed().as_secs()),
            ..self.commands.get(&area.name).cloned().unwrap_or_default()
        };
        let with_commands = parsing.watch_areas.iter().filter(|area| !area.command.is_empty());
        self.health.set_commands(with_commands.map(|area| (area.name.clone(), of_area(area))).collect());
    }
}
