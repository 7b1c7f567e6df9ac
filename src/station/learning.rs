//! `--learn-home` at the station: it keeps a [`Scout`] in step with the store.
//!
//! The store has the home, but not the clues behind it. They are read again from the newest messages, so the store
//! keeps nothing of a deleted message, and a transaction that failed leaves no trace.

use super::panics;
use super::store::{self, Store};
use crate::record::Record;
use crate::record::home::{Learner, Scout};

/// Clues are sought among so many of the newest messages.
const MAX_RECALLED: usize = 2000;

pub struct Learning<'e> {
    pub scout: Scout<'e>,
    /// The store's latest number, if all that the scout has seen is stored.
    latest: Option<i64>,
}

impl<'e> Learning<'e> {
    pub fn new(scout: Scout<'e>) -> Learning<'e> {
        Learning { scout, latest: None }
    }

    /// Starts again from what the store has, unless that is what the scout has seen.
    pub fn catch_up(&mut self, store: &Store) -> Result<(), store::Error> {
        let latest = Some(store.totals()?.latest);
        if self.latest == latest {
            return Ok(());
        }
        let (home, records) = (store.home()?, store.newest_records(MAX_RECALLED)?);
        let clues = records.iter().map(|record| {
            panics::caught(|| self.scout.clues(record)).unwrap_or_else(|| {
                self.scout.renew_parser();
                Vec::new()
            })
        });
        let learner = Learner::resume(home, clues);
        self.scout.resume(learner);
        self.latest = latest;
        Ok(())
    }

    /// For a record that is about to be stored. Tells whether the home has changed.
    pub fn observe(&mut self, record: &Record) -> bool {
        self.latest = None;
        self.scout.observe(record)
    }

    /// Adds the home to the open transaction, as its last step.
    pub fn save(&mut self, store: &Store) -> Result<(), store::Error> {
        store.save_home(self.scout.home())?;
        self.latest = Some(store.latest_when_committed()?);
        Ok(())
    }
}
