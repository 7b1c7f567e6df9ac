//! Looks after the store: batches go in, and it deals with a store that is full, displaced or damaged.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::batch::Batch;
use super::follow::Intake;
use super::health::Health;
use super::orders::Declined;
use super::panics;
use super::store::{self, Check, Displacement, Store};
use super::watchdog::Watchdog;
use super::writing::{self, Annotator};

/// A full batch should take about this long to parse and insert, so that a fresh message never waits long behind one.
const BATCH_TIME: Duration = Duration::from_millis(200);
const LEAST_CAPACITY: usize = 8 << 10;
const FIRST_CAPACITY: usize = 32 << 10;
const MOST_CAPACITY: usize = 512 << 10;
/// While the store cannot be written, so much is read into memory. The rest waits in its files.
const OUTAGE_CAPACITY: usize = 4 << 20;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
/// A rebuild that has failed wrote much for nothing.
const PAUSE_AFTER_REBUILD: Duration = Duration::from_secs(60);
const CHECK_INTERVAL: Duration = Duration::from_secs(86_400);

pub struct Keeper<'h> {
    path: PathBuf,
    health: &'h Health,
    /// It is dropped before the store, which is to be the last to close the file.
    check: Option<Check>,
    store: Option<Store>,
    batch: Batch,
    capacity: usize,
    /// When the oldest of the batch was read.
    waiting_since: Option<Instant>,
    last_write: Option<Instant>,
    /// After a failure, nothing is tried until then.
    paused_until: Instant,
    next_check: Instant,
    next_rebuild: Instant,
    /// The store is not the one that the files were being read for.
    is_another_store: bool,
    /// How often a store has been opened.
    pub openings: u64,
}

/// A commit into a store that was displaced meanwhile may have gone nowhere.
fn has_gone_astray(store: &mut Store) -> Result<bool, store::Error> {
    Ok(!matches!(store.displacement()?, None | Some(Displacement::LogGone)))
}

impl<'h> Keeper<'h> {
    /// A store that cannot be opened now, but may be later, is an outage and no error.
    pub fn open(path: &Path, health: &'h Health, watchdog: &Watchdog) -> Result<Keeper<'h>, store::Error> {
        let now = Instant::now();
        let mut keeper = Keeper {
            path: path.into(),
            health,
            check: None,
            store: None,
            batch: Batch::default(),
            capacity: FIRST_CAPACITY,
            waiting_since: None,
            last_write: None,
            paused_until: now,
            next_check: now,
            next_rebuild: now,
            is_another_store: false,
            openings: 0,
        };
        match keeper.open_store() {
            Err(error) if error.is_passing() || matches!(error, store::Error::Damaged(_)) => {
                keeper.fail(&error, watchdog)
            }
            opened => opened?,
        }
        Ok(keeper)
    }

    fn open_store(&mut self) -> Result<(), store::Error> {
        let store = Store::open(&self.path)?;
        self.batch.skip_reading_ids(store.last_reading_id()?);
        self.health.totals.send_replace(store.totals()?);
        self.health.set_refusals(store.refusals()?, &self.batch.refusals);
        (self.store, self.next_check) = (Some(store), Instant::now());
        self.openings += 1;
        self.health.begin_epoch();
        Ok(())
    }

    pub fn is_open(&self) -> bool {
        self.store.is_some()
    }

    /// `None` while there is no store to tell what has been read.
    pub fn intake(&mut self) -> Option<Intake<'_>> {
        let capacity = if self.health.has_outage() { OUTAGE_CAPACITY } else { self.capacity };
        Some(Intake { store: self.store.as_ref()?, batch: &mut self.batch, health: self.health, capacity })
    }

    /// Tells this once.
    pub fn has_changed_stores(&mut self) -> bool {
        self.is_open() && std::mem::take(&mut self.is_another_store)
    }

    /// As if it were another store, so that the files are looked at again once it is open.
    pub fn start_afresh(&mut self) {
        self.is_another_store = true;
    }

    pub fn unstored_records(&self) -> usize {
        self.batch.arrivals.len()
    }

    pub fn waiting_since(&mut self) -> Option<Instant> {
        self.waiting_since = (self.unstored_records() > 0).then(|| self.waiting_since.unwrap_or_else(Instant::now));
        self.waiting_since
    }

    pub fn is_paused(&self) -> bool {
        Instant::now() < self.paused_until
    }

    /// Makes sure that the store is open and is the one at its path, and checks it from time to time.
    pub fn look_after(&mut self, annotator: &mut dyn Annotator, watchdog: &Watchdog) {
        if let Err(error) = self.ensure_in_place().and_then(|_| self.tend(annotator)) {
            self.fail(&error, watchdog);
        }
    }

    /// Tells whether it was.
    fn ensure_in_place(&mut self) -> Result<bool, store::Error> {
        let displacement = self.store.as_mut().map(Store::displacement).transpose()?.flatten();
        let what = match displacement {
            None if self.is_open() => return Ok(true),
            None if self.is_paused() => return Ok(false),
            None => return self.open_store().map(|()| false),
            Some(Displacement::Uncertain) => return Ok(false),
            Some(Displacement::LogGone) => {
                "its write-ahead log was deleted or replaced; the store is opened again, and nothing is lost"
            }
            Some(Displacement::Gone) => {
                "it was deleted or moved away; a new store is made, and the inputs are read again"
            }
            Some(Displacement::Replaced | Displacement::Overwritten) => {
                "it was replaced by another file; the inputs are read on from where that one has them"
            }
        };
        self.health.report(format!("{}: {what}", self.path.display()));
        self.check = None;
        if let Some((store, displacement)) = self.store.take().zip(displacement) {
            store.abandon(displacement);
            if displacement != Displacement::LogGone {
                self.batch.keep_only_records();
                self.health.set_damage(None);
                self.is_another_store = true;
            }
        }
        self.open_store().map(|()| false)
    }

    fn tend(&mut self, annotator: &mut dyn Annotator) -> Result<(), store::Error> {
        let is_paused = self.is_paused();
        let Some(store) = self.store.as_mut().filter(|store| !is_paused && store.is_certainly_in_place()) else {
            return Ok(());
        };
        if store.was_edited()? {
            self.health.totals.send_replace(store.totals()?);
        }
        store.purge_log()?;
        // A pasted message needs the home too, before any has come.
        annotator.catch_up(store)?;
        self.health.set_home(annotator.home());
        if Instant::now() >= self.next_check {
            self.next_check = Instant::now() + CHECK_INTERVAL;
            self.check = Some(Check::start(&self.path)?);
        }
        if let Some(outcome) = self.check.as_mut().and_then(Check::outcome) {
            self.check = None;
            let advice = "new messages are still taken, and `toposift export` saves all that can be read";
            match outcome {
                Ok(()) => self.health.set_damage(None),
                Err(error) if error.is_passing() => self.next_check = Instant::now() + PAUSE_AFTER_REBUILD,
                Err(error) => self.health.set_damage(Some(format!("{}: {error}; {advice}", self.path.display()))),
            }
        }
        Ok(())
    }

    /// When the batch should be written. `None` if there is nothing to write.
    pub fn write_time(&self, commit_every: Duration, retention: Option<Duration>) -> Option<Instant> {
        let is_urgent = self.batch.weight() >= self.capacity
            || self.store.as_ref()?.is_upkeep_due(retention) && retention.is_some();
        // Only a write can show that an outage is over.
        if is_urgent || self.health.has_outage() {
            return Some(self.paused_until);
        }
        let has_work = !self.batch.is_empty() || self.store.as_ref()?.is_upkeep_due(retention);
        has_work.then(|| {
            self.last_write.filter(|_| !self.batch.is_empty()).map_or(self.paused_until, |last| last + commit_every)
        })
    }

    pub fn write(&mut self, annotator: &mut dyn Annotator, retention: Option<Duration>, watchdog: &Watchdog) {
        if let Err(error) = self.try_to_write(annotator, retention, watchdog) {
            self.fail(&error, watchdog);
        }
    }

    fn try_to_write(
        &mut self,
        annotator: &mut dyn Annotator,
        retention: Option<Duration>,
        watchdog: &Watchdog,
    ) -> Result<(), store::Error> {
        let is_in_place = self.ensure_in_place()?;
        let Some(store) = self.store.as_mut().filter(|_| is_in_place) else {
            self.paused_until = self.paused_until.max(Instant::now() + PAUSE_AFTER_FAILURE / 10);
            return Ok(());
        };
        if store.is_upkeep_due(retention) {
            // Committed apart, since deleting may make the room that the rest lacks.
            store.delete_old(retention)?;
            self.health.totals.send_replace(store.commit()?);
            self.health.set_refusals(store.refusals()?, &self.batch.refusals);
        }
        if self.batch.is_empty() && !self.health.has_outage() {
            return Ok(());
        }
        self.batch.sync_inputs();
        let began = Instant::now();
        let written = writing::insert(&mut self.batch, store, annotator, &mut || {
            watchdog.feed();
            self.health.beat();
        })?;
        let work = began.elapsed();
        let totals = store.commit()?;
        if has_gone_astray(store)? {
            return Ok(());
        }
        self.health.set_outage(None);
        if self.batch.weight() >= self.capacity {
            let affordable = self.batch.weight() as f64 * BATCH_TIME.div_duration_f64(work);
            self.capacity = (affordable as usize).clamp(LEAST_CAPACITY, MOST_CAPACITY.min(2 * self.capacity));
        }
        self.batch.clear(self.health);
        written.troubles.into_iter().for_each(|trouble| self.batch.refuse(trouble, self.health));
        self.health.set_home(annotator.home());
        self.health.count_written(written.tally, totals);
        self.last_write = Some(began);
        Ok(())
    }

    pub fn store(&self) -> Option<&Store> {
        self.store.as_ref()
    }

    pub fn has_unsaved_backlog(&self) -> bool {
        !self.batch.backlog.is_saved()
    }

    /// Runs `work` in a transaction apart from the batch's, and succeeds only once that is safely committed.
    pub fn transact<T>(
        &mut self,
        watchdog: &Watchdog,
        work: impl FnOnce(&mut Store) -> Result<T, Declined>,
    ) -> Result<T, Declined> {
        let attempt = || {
            let is_in_place = self.ensure_in_place()?;
            let store = self.store.as_mut().filter(|_| is_in_place).ok_or(Declined::Busy)?;
            store.begin()?;
            let done = panics::caught(|| work(store)).ok_or(Declined::Bug)??;
            let totals = store.commit()?;
            if has_gone_astray(store)? {
                return Err(Declined::Busy);
            }
            self.health.count_written(Default::default(), totals);
            Ok(done)
        };
        let outcome = attempt();
        match &outcome {
            Ok(_) | Err(Declined::Busy) => {}
            Err(Declined::Store(error)) if !matches!(error, store::Error::Unstorable(_)) => self.fail(error, watchdog),
            Err(_) => self.store.iter_mut().for_each(Store::roll_back),
        }
        outcome
    }

    /// Keeps the batch, to be tried again.
    pub fn fail(&mut self, error: &store::Error, watchdog: &Watchdog) {
        self.store.iter_mut().for_each(Store::roll_back);
        self.paused_until = Instant::now() + PAUSE_AFTER_FAILURE;
        // A file that is written over reads as a damaged one.
        let is_displaced =
            self.store.as_mut().is_some_and(|store| store.displacement().is_ok_and(|found| found.is_some()));
        if is_displaced {
            return;
        }
        let must_rebuild = matches!(error, store::Error::Damaged(_)) && Instant::now() >= self.next_rebuild;
        self.health.set_outage(Some(format!("{}: {error}", self.path.display())));
        if must_rebuild {
            (self.check, self.store) = (None, None);
            let report = match store::rebuild(&self.path, &mut || watchdog.feed()) {
                Ok(rebuilt) => {
                    self.health.set_damage(None);
                    self.paused_until = Instant::now();
                    let (messages, old) = (rebuilt.messages, rebuilt.set_aside.display());
                    format!(
                        "it was too damaged to write to, and has been made anew with the {messages} messages that could be read; the old one is {old}"
                    )
                }
                Err(error) => format!("it is damaged, and cannot be made anew: {error}"),
            };
            self.next_rebuild = Instant::now() + PAUSE_AFTER_REBUILD;
            let report = format!("{}: {report}", self.path.display());
            self.batch.refuse(report, self.health);
        }
    }

    pub fn close(mut self) -> Result<(), store::Error> {
        self.check = None;
        self.store.map_or(Ok(()), |mut store| match store.displacement()? {
            Some(displacement) if displacement != Displacement::Uncertain => {
                store.abandon(displacement);
                Ok(())
            }
            _ => store.close(),
        })
    }
}
