//! `toposift watch`

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::follow::{Follower, Intake};
use super::health::Health;
use super::http::Server;
use super::parsing::Parsing;
use super::store::{self, Store};
use super::{Arguments, configuration, log};
use crate::cli::Outcome;

const TICK: Duration = Duration::from_millis(100);
/// A backlog is committed after this much work.
const LONGEST_BATCH: Duration = Duration::from_millis(400);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let inputs = configuration::inputs(&arguments)?;
    let Arguments { store: path, retention, commit_every, server, search, engine, .. } = arguments;
    ensure!(!inputs.is_empty() || server.listen.is_some(), "name a file or a folder to watch, or give --listen");
    ensure!(
        inputs.iter().all(|input| input.path != *"-"),
        "a pipe cannot be resumed; append it to a file, and watch that"
    );
    let is_stopping = Arc::new(AtomicBool::new(false));
    for signal in [SIGTERM, SIGINT] {
        signal_hook::flag::register(signal, is_stopping.clone())?;
    }
    // A limit on the size of files is then an error like a full disk, and not the end.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    let (engine, _) = engine.build()?;
    let parsing = Arc::new(Parsing::new(engine, search)?);
    let health = Arc::new(Health::new());
    let cannot_write = |error: &anyhow::Error| Some(format!("{}: {}", path.display(), store::cause(error)));

    let guarded = Server::prepare(&server)?;
    let store = loop {
        match Store::open(&path, retention) {
            Err(error) if store::is_passing(&error) => health.set_outage(cannot_write(&error)),
            opened => break opened.with_context(|| path.display().to_string())?,
        }
        ensure!(!is_stopping.load(Ordering::Relaxed), "stopped before the store could be opened");
        thread::sleep(PAUSE_AFTER_FAILURE);
    };
    health.totals.send_replace(store.totals()?);
    health.set_outage(None);
    let mut follower = Follower::new(inputs, [Some(&path), server.token_file.as_ref()].into_iter().flatten())?;
    if let Some(server) = guarded {
        server.start(&path, parsing.clone(), health.clone())?;
    }
    log::say(format_args!("watching; {} holds {} messages", path.display(), health.totals.borrow().messages));

    let mut intake = Intake::new(store, &parsing, &is_stopping);
    let mut next_batch = Instant::now();
    while !intake.is_stopping() {
        follower.look(&intake.store, &health);
        let started = Instant::now();
        let mut has_more = false;
        if started >= next_batch {
            match batch(&mut follower, &mut intake, &health) {
                Ok(None) => {}
                Ok(Some(is_behind)) => {
                    has_more = is_behind;
                    next_batch = if is_behind { started } else { started + commit_every };
                    health.set_outage(None);
                }
                Err(error) => {
                    intake.roll_back();
                    health.set_outage(cannot_write(&error));
                    next_batch = Instant::now() + PAUSE_AFTER_FAILURE;
                }
            }
        }
        health.set_lag(follower.lag());
        if !has_more {
            thread::sleep(TICK);
        }
    }
    intake.store.close().with_context(|| path.display().to_string())?;
    log::say("stopped");
    Ok(Outcome::Done)
}

/// Reads what is due and commits it. `None` if nothing was written, and else whether more is waiting.
fn batch(follower: &mut Follower, intake: &mut Intake, health: &Health) -> Result<Option<bool>> {
    // Committed apart, since deleting may make the room that the rest lacks.
    let has_more_to_delete = intake.store.keep_house()?;
    commit(intake, health)?;
    let round = follower.read(intake, Instant::now() + LONGEST_BATCH)?;
    if health.has_outage() {
        // Only a write can show that it is over.
        intake.store.note_uptime()?;
    }
    let has_written = commit(intake, health)?;
    let is_behind = follower.settle(round) || has_more_to_delete;
    Ok((has_written || is_behind).then_some(is_behind))
}

/// Tells whether there was anything to commit.
fn commit(intake: &mut Intake, health: &Health) -> Result<bool> {
    let totals = intake.store.commit()?;
    intake.take_reports().into_iter().for_each(|report| health.report(report));
    if let Some(totals) = totals {
        health.totals.send_if_modified(|known| std::mem::replace(known, totals) != totals);
    }
    Ok(totals.is_some())
}
