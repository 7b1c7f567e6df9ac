//! `toposift watch`: the loop that reads the inputs and writes the store, until a signal ends it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::alarms::AlarmBell;
use super::clerk::Clerk;
use super::closed::ClosedFolder;
use super::follow::Follower;
use super::health::{Health, Lag};
use super::http::{Guard, Listener, Server};
use super::keeper::Keeper;
use super::log::Log;
use super::orders::Desk;
use super::parsing::Parsing;
use super::settings::Settings;
use super::watchdog::Watchdog;
use super::writing::{Annotator, EngineAnnotator};
use super::{Error, panics};
use crate::read;
use crate::read::engine::EngineSettings;

/// Signals and the store are looked at this often.
const TICK: Duration = Duration::from_millis(250);
/// At the end, files that have been taken away are read for at most this long.
const LAST_READING: Duration = Duration::from_secs(30);

#[derive(Default)]
struct Signals {
    stop: Arc<AtomicBool>,
    reload: Arc<AtomicBool>,
}

impl Signals {
    fn register() -> std::io::Result<Signals> {
        let signals = Signals::default();
        for signal in [SIGTERM, SIGINT] {
            signal_hook::flag::register(signal, signals.stop.clone())?;
        }
        #[cfg(unix)]
        {
            signal_hook::flag::register(signal_hook::consts::SIGHUP, signals.reload.clone())?;
            // A limit on the size of files is then an error like a full disk, and not the end.
            signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        }
        Ok(signals)
    }

    fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

/// With what the configuration file says now.
fn configured(typed: &Settings) -> Result<Settings, Error> {
    let settings = typed.configured()?;
    if settings.inputs.is_empty() && settings.server.listen.is_none() {
        return Err(Error::NothingToDo);
    }
    if settings.inputs.iter().any(|input| input.path == *"-") {
        return Err(Error::Pipe);
    }
    ClosedFolder::among(&settings).map_or(Ok(settings), |closed| Err(closed.into()))
}

/// `print` is given each line that the station has to say.
pub fn run(typed: &Settings, print: impl Fn(&str) + Send + Sync + 'static) -> Result<(), Error> {
    let signals = Signals::register()?;
    let settings = configured(typed)?;
    let health = Arc::new(Health::new(Log::new(print)));
    let for_panics = health.clone();
    panics::report_with(move |message| for_panics.log.say(message));
    let mut parsing = Arc::new(Parsing::new(&settings, &mut |row| health.log.say(row))?);
    settings.engine.missing_language(&parsing.engine).into_iter().for_each(|warning| health.log.say(warning));
    let listener = Listener::bind(&settings.server, &health.log)?;
    let watchdog = Watchdog::new();
    let keeper =
        Keeper::open(&settings.store, &health, &watchdog).map_err(|cause| Error::in_store(&settings.store, cause))?;
    let follower = Follower::new(&settings).map_err(Error::Events)?;
    let (desk, orders) = Desk::new(follower.waker());
    let clerk = Clerk::new(&health, orders, AlarmBell::start(settings.store.clone(), health.clone(), desk.clone())?);
    let server =
        listener.map(|listener| listener.serve(&settings.store, parsing.clone(), health.clone(), desk)).transpose()?;
    watchdog.announce_ready();

    let mut station =
        Station { settings, health: &health, keeper, clerk, follower, server, watchdog, has_begun: false };
    loop {
        parsing = station.clerk.teach(parsing, &station.keeper);
        station.adopt(&parsing);
        station.clerk.answer(&parsing, &station.keeper);
        let current = parsing.clone();
        let mut annotator = EngineAnnotator::new(&current);
        let Settings { search, engine, .. } = &station.settings;
        search.hint(&current.engine, &engine.gazetteers).iter().for_each(|hint| health.log.say_once(hint));
        let is_signalled = || signals.is_stopping() || signals.reload.load(Ordering::Relaxed);
        while !is_signalled() && current.overwritten_pack().is_none() && station.clerk.is_taught(&station.keeper) {
            station.step(&mut annotator, &current);
        }
        if let Some(pack) = current.overwritten_pack() {
            parsing = station.replace_overwritten(pack, typed)?;
        } else if signals.reload.swap(false, Ordering::Relaxed) {
            station.write(&mut annotator);
            match station.reload(typed) {
                Ok(reloaded) => parsing = reloaded,
                Err(error) => station.warn(format!("{error}; the settings, packs and lists that were in use stay so")),
            }
        } else if signals.is_stopping() && station.clerk.is_taught(&station.keeper) {
            return station.stop(&mut annotator);
        }
    }
}

struct Station<'h> {
    settings: Settings,
    health: &'h Health,
    keeper: Keeper<'h>,
    clerk: Clerk<'h>,
    follower: Follower,
    server: Option<Server>,
    watchdog: Watchdog,
    has_begun: bool,
}

impl Station<'_> {
    fn step(&mut self, annotator: &mut EngineAnnotator, parsing: &Arc<Parsing>) {
        self.health.beat();
        self.keeper.look_after(annotator, &self.watchdog);
        self.clerk.serve_orders(annotator, &mut self.keeper, &self.watchdog);
        if !self.clerk.is_taught(&self.keeper) {
            return;
        }
        let is_reparsing = self.clerk.reparse(self.settings.reparses, annotator, &mut self.keeper, &self.watchdog);
        let can_read = self.read(annotator);
        let write_time = self.keeper.write_time(self.settings.commit_every, self.settings.retention);
        let is_write_due = write_time.is_some_and(|time| time <= Instant::now());
        if is_write_due {
            self.write(annotator);
        }
        self.clerk.ring_for_news(parsing);
        let (lag, waiting_since) = (self.follower.lag(), self.keeper.waiting_since());
        let since = lag.since.into_iter().chain(waiting_since).min();
        self.health.set_lag(Lag { files: lag.files.max(waiting_since.is_some().into()), since, ..lag });
        // A restart may end an outage, but it would lose what is only in memory.
        if !self.health.has_outage() || self.keeper.unstored_records() > 0 {
            self.watchdog.feed();
        }
        let next_tick = Instant::now() + if is_reparsing { Duration::ZERO } else { TICK };
        let deadline = write_time.map_or(next_tick, |time| time.min(next_tick));
        if can_read {
            self.follower.wait(deadline);
        } else {
            thread::sleep(deadline.saturating_duration_since(Instant::now()));
        }
    }

    /// Tells whether there is room to read more.
    fn read(&mut self, annotator: &mut dyn Annotator) -> bool {
        let has_changed_stores = self.keeper.has_changed_stores();
        let Some(mut intake) = self.keeper.intake() else { return false };
        if has_changed_stores {
            self.follower.start_again(&self.settings, &mut intake);
        }
        let outcome = self.follower.look(&mut intake);
        // At once, or after a kill what comes from now on would be taken for backlog too.
        if self.keeper.has_unsaved_backlog() && !self.has_begun {
            self.write(annotator);
        }
        let Some(mut intake) = self.keeper.intake() else { return false };
        if !std::mem::replace(&mut self.has_begun, true) {
            let messages = self.health.totals.borrow().messages;
            self.health.log.say(format_args!("watching; {} holds {messages} messages", self.settings.store.display()));
        }
        match outcome.and_then(|()| self.follower.read(&mut intake)) {
            Ok(()) => !intake.is_full(),
            Err(error) => {
                self.keeper.fail(&error, &self.watchdog);
                false
            }
        }
    }

    fn write(&mut self, annotator: &mut dyn Annotator) {
        self.keeper.write(annotator, self.settings.retention, &self.watchdog);
    }

    fn warn(&mut self, message: String) {
        match self.keeper.intake() {
            Some(mut intake) => intake.warn(message),
            None => self.health.report(message),
        }
    }

    /// Takes all of the new settings or, if any cannot be used, none.
    fn reload(&mut self, typed: &Settings) -> Result<Arc<Parsing>, Error> {
        let mut settings = configured(&typed.with_profile_read_again()?)?;
        let needs_restart =
            settings.store != self.settings.store || settings.server.listen != self.settings.server.listen;
        (settings.store, settings.server.listen) = (self.settings.store.clone(), self.settings.server.listen);
        let mut skipped: Vec<read::Error> = Vec::new();
        let parsing = Arc::new(Parsing::new(&settings, &mut |row| skipped.push(row))?);
        let guard = settings
            .server
            .listen
            .map(|address| Guard::new(address, &settings.server, &self.health.log))
            .transpose()?;

        if let Some((server, guard)) = self.server.as_ref().zip(guard) {
            server.set_guard(guard);
        }
        settings.engine.missing_language(&parsing.engine).into_iter().for_each(|warning| self.health.log.say(warning));
        self.settings = settings;
        match self.keeper.intake() {
            Some(mut intake) => self.follower.start_again(&self.settings, &mut intake),
            None => self.keeper.start_afresh(),
        }
        skipped.iter().for_each(|row| self.warn(row.to_string()));
        if needs_restart {
            self.warn("a change of store or listen takes effect only at the next start".into());
        }
        self.adopt(&parsing);
        self.health.begin_epoch();
        self.health.log.say("reloaded the settings, packs and lists");
        Ok(parsing)
    }

    fn adopt(&self, parsing: &Arc<Parsing>) {
        self.server.iter().for_each(|server| server.set_parsing(parsing.clone()));
    }

    /// The old bytes of such a pack are gone, so it cannot stay in use as after a bad reload.
    fn replace_overwritten(&mut self, pack: &std::path::Path, typed: &Settings) -> Result<Arc<Parsing>, Error> {
        let engine = EngineSettings {
            gazetteers: Vec::new(),
            no_world: false,
            model: None,
            places: Vec::new(),
            ignore: Vec::new(),
            ..self.settings.engine.clone()
        };
        let plain = Arc::new(Parsing::new(&Settings { engine, ..Settings::default() }, &mut |_| {})?);
        self.adopt(&plain);
        self.reload(typed).or_else(|error| {
            let pack = pack.display();
            self.warn(format!("{pack}: it was written over while in use, and {error}; only the built-in gazetteer is used until a reload"));
            Ok(plain)
        })
    }

    fn stop(mut self, annotator: &mut EngineAnnotator) -> Result<(), Error> {
        if !self.has_begun {
            return Err(Error::StoppedEarly);
        }
        let deadline = Instant::now() + LAST_READING;
        loop {
            let has_read = self.keeper.intake().is_some_and(|mut intake| {
                self.follower.look(&mut intake).and_then(|()| self.follower.read_departed(&mut intake)).unwrap_or(false)
            });
            self.write(annotator);
            let has_more = has_read || self.keeper.unstored_records() > 0;
            if !has_more || self.health.has_outage() || Instant::now() > deadline {
                break;
            }
        }
        self.clerk.serve_orders(annotator, &mut self.keeper, &self.watchdog);
        let unstored = self.keeper.unstored_records();
        self.keeper.close().map_err(|cause| Error::in_store(&self.settings.store, cause))?;
        if unstored > 0 {
            self.health.log.say(format_args!(
                "{unstored} messages could not be stored; the next start reads those that are still in their files"
            ));
        }
        self.health.log.say("stopped");
        Ok(())
    }
}
