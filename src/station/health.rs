//! How the station is doing. Its loop writes that, and `/health` tells it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use chrono::Utc;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::alarms::CommandHealth;
use super::clock;
use super::log::Log;
use super::store::{Reparsing, Totals};
use crate::record::home::{NamedHome, change_in_words};

/// The newest so many are kept.
pub const MAX_REFUSALS: usize = 100;

/// The loop comes round several times a second, unless one message takes it long.
const STALLED_AFTER: Duration = Duration::from_secs(10);

/// What has been noticed in the inputs and is not yet stored.
#[derive(Clone, Copy, Default)]
pub struct Lag {
    pub files: usize,
    pub bytes: u64,
    pub since: Option<Instant>,
}

/// What has become of each record since the start. `read` is the sum of the others.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Account {
    pub read: u64,
    pub stored: u64,
    pub repeats: u64,
    pub refused: u64,
    pub without_text: u64,
    pub waiting: u64,
}

/// What can become of a record.
#[derive(Clone, Copy)]
pub enum Fate {
    /// It is in the batch.
    Waiting,
    Repeat,
    Refused,
    WithoutText,
}

/// What became of the records of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub stored: u64,
    pub repeats: u64,
    pub refused: u64,
}

#[derive(Clone, Serialize)]
pub struct Report {
    pub time: String,
    /// It holds no words of an input.
    pub message: String,
}

impl Report {
    pub fn now(message: String) -> Report {
        Report { time: clock::spelt(Utc::now()), message }
    }
}

#[derive(Default)]
struct State {
    lag: Lag,
    account: Account,
    errors: u64,
    last_error: Option<Report>,
    /// Newest first.
    refusals: VecDeque<Report>,
    /// Why the store cannot be written.
    outage: Option<String>,
    /// What is wrong with a store that can still be written.
    damage: Option<String>,
    learned_home: Option<NamedHome>,
    /// When the loop last showed that it runs.
    beat: Option<Instant>,
    /// It is another for each store that is opened and each reload, in any run.
    epoch: u32,
    reparsing: Option<Reparsing>,
    is_outdated: bool,
    /// By watch area.
    commands: BTreeMap<String, CommandHealth>,
}

impl State {
    /// One that is listed already moves to the top.
    fn list(&mut self, refusal: Report) {
        self.refusals.retain(|other| other.message != refusal.message);
        self.refusals.push_front(refusal);
        self.refusals.truncate(MAX_REFUSALS);
    }
}

pub struct Health {
    started: Instant,
    state: Mutex<State>,
    pub totals: watch::Sender<Totals>,
    pub log: Log,
}

impl Health {
    pub fn new(log: Log) -> Health {
        Health { started: Instant::now(), state: Mutex::default(), totals: watch::Sender::default(), log }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_lag(&self, lag: Lag) {
        self.state().lag = lag;
    }

    pub fn beat(&self) {
        self.state().beat = Some(Instant::now());
    }

    /// Tells clients that nothing which they have kept need still be true.
    pub fn begin_epoch(&self) {
        self.state().epoch = fastrand::u32(..);
        self.totals.send_modify(|_| {});
    }

    /// It changes whenever what the routes answer may have.
    pub fn tag(&self, totals: &Totals) -> String {
        let state = self.state();
        let reparsing = u8::from(state.reparsing.is_some());
        format!("{:08x}.{}.{}.{reparsing}", state.epoch, totals.revision, totals.latest)
    }

    pub fn set_reparsing(&self, reparsing: Option<Reparsing>, is_outdated: bool) {
        let has_changed = self.state().reparsing.is_some() != reparsing.is_some();
        let mut state = self.state();
        (state.reparsing, state.is_outdated) = (reparsing, is_outdated);
        drop(state);
        self.totals.send_if_modified(|_| has_changed);
    }

    pub fn set_commands(&self, commands: BTreeMap<String, CommandHealth>) {
        self.state().commands = commands;
    }

    pub fn count_read(&self, fate: Fate) {
        let account = &mut self.state().account;
        account.read += 1;
        *match fate {
            Fate::Waiting => &mut account.waiting,
            Fate::Repeat => &mut account.repeats,
            Fate::Refused => &mut account.refused,
            Fate::WithoutText => &mut account.without_text,
        } += 1;
    }

    /// After a commit.
    pub fn count_written(&self, tally: Tally, totals: Totals) {
        let mut state = self.state();
        let account = &mut state.account;
        account.waiting -= tally.stored + tally.repeats + tally.refused;
        account.stored += tally.stored;
        account.repeats += tally.repeats;
        account.refused += tally.refused;
        drop(state);
        self.totals.send_if_modified(|known| std::mem::replace(known, totals) != totals);
    }

    /// `message` must hold no words of an input.
    pub fn report(&self, message: String) {
        self.log.say(&message);
        let mut state = self.state();
        state.errors += 1;
        state.last_error = Some(Report::now(message));
    }

    /// Reports it, and lists it for the live page.
    pub fn list_refusal(&self, refusal: Report) {
        self.report(refusal.message.clone());
        self.state().list(refusal);
    }

    /// Each oldest first.
    pub fn set_refusals(&self, stored: Vec<Report>, unstored: &[Report]) {
        let mut state = self.state();
        state.refusals.clear();
        stored.into_iter().chain(unstored.iter().cloned()).for_each(|refusal| state.list(refusal));
    }

    /// Says only when an outage begins or ends, though the store is tried all through it.
    pub fn set_outage(&self, cause: Option<String>) {
        let before = std::mem::replace(&mut self.state().outage, cause.clone());
        match (before, cause) {
            (None, Some(cause)) => self.report(format!("{cause}; nothing is skipped, and it will be tried again")),
            (Some(_), None) => self.log.say("the store can be written again"),
            _ => {}
        }
    }

    pub fn has_outage(&self) -> bool {
        self.state().outage.is_some()
    }

    pub fn set_damage(&self, damage: Option<String>) {
        let before = std::mem::replace(&mut self.state().damage, damage.clone());
        if let Some(damage) = damage.filter(|_| before.is_none()) {
            self.report(damage);
        }
    }

    /// Says only when it changes.
    pub fn set_home(&self, home: Option<&NamedHome>) {
        let before = std::mem::replace(&mut self.state().learned_home, home.cloned());
        if before.as_ref() != home {
            self.log.say(change_in_words(before.as_ref(), home));
        }
    }

    pub fn json(&self) -> Value {
        let totals = *self.totals.borrow();
        let (tag, state) = (self.tag(&totals), self.state());
        let silence = state.beat.map(|beat| beat.elapsed()).filter(|&silence| silence > STALLED_AFTER);
        let stall = silence.map(|silence| format!("the station has not read its inputs for {} s", silence.as_secs()));
        let outage = state.outage.as_ref().or(stall.as_ref());
        let waited = state.lag.since.map_or(0, |since| since.elapsed().as_millis());
        let status = match (outage, &state.damage) {
            (Some(_), _) => "failing",
            (None, Some(_)) => "damaged",
            (None, None) => "ok",
        };
        json!({
            "status": status,
            "trouble": outage.or(state.damage.as_ref()),
            "version": env!("CARGO_PKG_VERSION"),
            "time": clock::spelt(Utc::now()),
            "uptime_seconds": self.started.elapsed().as_secs(),
            "messages": totals.messages,
            "mentions": totals.mentions,
            "latest": totals.latest,
            "state": tag,
            "reparsing": state.reparsing.as_ref().map(|reparsing| json!({ "is_whole_store": reparsing.words.is_empty(), "below": reparsing.below })),
            "is_outdated": state.is_outdated,
            "alarms": { "count": totals.alarms, "last_message": totals.last_alarm },
            "commands": state.commands,
            "learned_home": state.learned_home,
            "records": state.account,
            "refusals": state.refusals,
            "errors": state.errors,
            "lag": { "files": state.lag.files, "bytes": state.lag.bytes, "seconds": waited as f64 / 1000.0 },
            "last_error": state.last_error,
        })
    }
}
