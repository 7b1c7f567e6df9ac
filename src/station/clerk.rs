//! The loop's work beside reading its inputs: it carries out orders, keeps the lessons in force, parses stored messages
//! again, and rings for alarms.

use std::sync::{Arc, mpsc};

use super::alarms::AlarmBell;
use super::health::Health;
use super::keeper::Keeper;
use super::orders::{self, Change, Declined, Done, Order, Reply};
use super::parsing::Parsing;
use super::reparsing;
use super::store::{Reparsing, Totals};
use super::watchdog::Watchdog;
use super::writing::{Annotator, EngineAnnotator};

/// Then the inputs have a turn.
const ORDERS_A_STEP: usize = 16;

pub struct Clerk<'h> {
    health: &'h Health,
    orders: mpsc::Receiver<Order>,
    /// They wait until any lesson that their orders taught is in force.
    answers: Vec<(Reply, Result<Done, Declined>)>,
    bell: AlarmBell,
    /// What `lessons_now` gave when the parsing in use was taught.
    taught: Option<(u64, i64)>,
    /// The store's totals when the bell was last rung.
    rung_at: Option<Totals>,
}

impl<'h> Clerk<'h> {
    pub fn new(health: &'h Health, orders: mpsc::Receiver<Order>, bell: AlarmBell) -> Self {
        Clerk { health, orders, answers: Vec::new(), bell, taught: None, rung_at: None }
    }

    fn lessons_now(&self, keeper: &Keeper) -> (u64, i64) {
        (keeper.openings, self.health.totals.borrow().lessons)
    }

    /// If not, nothing should be parsed before `teach` is called.
    pub fn is_taught(&self, keeper: &Keeper) -> bool {
        self.taught == Some(self.lessons_now(keeper))
    }

    /// Gives the parsing with the store's lessons. Call `answer` once that is in force.
    pub fn teach(&mut self, parsing: Arc<Parsing>, keeper: &Keeper) -> Arc<Parsing> {
        (self.taught, self.rung_at) = (Some(self.lessons_now(keeper)), None);
        let Some(store) = keeper.store() else { return parsing };
        let lessons = store.snapshot().and_then(|snapshot| snapshot.lessons());
        lessons.and_then(|lessons| Ok(Arc::new(parsing.taught(&lessons)?))).unwrap_or_else(|error| {
            self.health.report(format!("what the station has been taught cannot be put in force: {error}"));
            parsing
        })
    }

    pub fn answer(&mut self, parsing: &Parsing, keeper: &Keeper) {
        self.note_reparsing(parsing, keeper);
        self.answers.drain(..).for_each(|(reply, answer)| drop(reply.send(answer)));
    }

    /// Stops after one that teaches, since the next must have its lesson.
    pub fn serve_orders(&mut self, annotator: &mut EngineAnnotator, keeper: &mut Keeper, watchdog: &Watchdog) {
        for _ in 0..ORDERS_A_STEP {
            let next = self.is_taught(keeper).then(|| self.orders.try_recv().ok()).flatten();
            let (Some(Order { change, key, reply }), parsing) = (next, annotator.parsing) else { return };
            let answer = keeper.transact(watchdog, |store| orders::carry_out(change, key, store, parsing, annotator));
            if matches!(answer, Err(Declined::Bug)) {
                annotator.reset();
            }
            self.answers.extend(reply.map(|reply| (reply, answer)));
            if self.is_taught(keeper) {
                self.answer(parsing, keeper);
            }
        }
    }

    /// Gives what is being parsed again, and whether the messages were parsed otherwise than they would be now.
    fn note_reparsing(&self, parsing: &Parsing, keeper: &Keeper) -> Option<(Option<Reparsing>, bool)> {
        let (store, has_messages) = (keeper.store()?, self.health.totals.borrow().messages > 0);
        let (reparsing, is_outdated) =
            (store.reparsing().ok()?, store.parsed_with().ok()? != Some(parsing.fingerprint));
        self.health.set_reparsing(reparsing.clone(), is_outdated && has_messages);
        Some((reparsing, is_outdated))
    }

    /// Takes a turn, if there is anything to parse again, and tells whether it has. `is_automatic` begins by itself.
    pub fn reparse(
        &self,
        is_automatic: bool,
        annotator: &mut EngineAnnotator,
        keeper: &mut Keeper,
        watchdog: &Watchdog,
    ) -> bool {
        let (parsing, is_empty) = (annotator.parsing, self.health.totals.borrow().messages == 0);
        let outcome = match self.note_reparsing(parsing, keeper).filter(|_| !self.health.has_outage()) {
            Some((_, true)) if is_empty => {
                keeper.transact(watchdog, |store| Ok(store.set_parsed_with(parsing.fingerprint)?))
            }
            Some((_, true)) if is_automatic => keeper.transact(watchdog, |store| {
                orders::carry_out(Change::Reparse(String::new()), None, store, parsing, annotator).map(drop)
            }),
            Some((Some(reparsing), _)) => keeper.transact(watchdog, |store| {
                Ok(reparsing::take_turn(&reparsing, store, parsing, &mut annotator.parser)?)
            }),
            _ => return false,
        };
        outcome.is_ok()
    }

    pub fn ring_for_news(&mut self, parsing: &Arc<Parsing>) {
        let totals = *self.health.totals.borrow();
        let has_commands = parsing.watch_areas.iter().any(|area| !area.command.is_empty());
        // With no commands, one ring clears away the alarms of areas that are gone.
        if self.rung_at.replace(totals).is_none_or(|then| then != totals && has_commands) {
            self.bell.ring(parsing);
        }
    }
}
