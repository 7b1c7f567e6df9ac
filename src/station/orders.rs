//! Writes that come from other threads: orders go in at the desk, and the station's loop carries each out in a
//! transaction of its own. The answer comes only after the commit.

use std::sync::{Arc, mpsc};

use chrono::Utc;
use tokio::sync::oneshot;

use super::clock;
use super::corrections::Correction;
use super::follow::Waker;
use super::lessons;
use super::parsing::Parsing;
use super::store::{self, Annotation, Earlier, Replayed, Store, WriteKey};
use super::watch_areas::WatchArea;
use super::writing::{self, Annotator};
use crate::record::Record;
use crate::write::OutputFormat;

/// More than this many orders at the desk are turned away.
const MAX_WAITING: usize = 128;

pub enum Edit {
    Correct(Box<Correction>),
    Check(bool),
    Undo,
}

pub enum Change {
    Keep(Box<Record>),
    /// `received` is that of the message that the person saw, which in another store has the same number.
    Edit {
        number: i64,
        received: Option<String>,
        edit: Edit,
    },
    Unlearn(i64),
    /// The messages that have these words, or all.
    Reparse(String),
    StopReparsing,
    EndAlarms(Vec<i64>),
}

/// Why an order was not carried out. Nothing of it is stored.
#[derive(Debug, thiserror::Error)]
pub enum Declined {
    #[error("{0}")]
    Invalid(String),
    #[error("there is no such {0}")]
    Missing(&'static str),
    #[error("{0}")]
    Conflict(&'static str),
    #[error("this Idempotency-Key has been used for another request")]
    KeyReused,
    #[error("the store cannot be written: {0}")]
    Store(#[from] store::Error),
    #[error("the station is too busy, or is stopping; try again")]
    Busy,
    #[error("a bug keeps the station from doing this")]
    Bug,
}

pub struct Done {
    /// The one that was stored or changed.
    pub message: Option<i64>,
    /// An earlier order with the same key has done it.
    pub is_repeat: bool,
}

pub type Reply = oneshot::Sender<Result<Done, Declined>>;

pub struct Order {
    pub change: Change,
    pub key: Option<WriteKey>,
    pub reply: Option<Reply>,
}

#[derive(Clone)]
pub struct Desk {
    orders: mpsc::SyncSender<Order>,
    waker: Arc<Waker>,
}

impl Desk {
    pub fn new(waker: Waker) -> (Desk, mpsc::Receiver<Order>) {
        let (orders, waiting) = mpsc::sync_channel(MAX_WAITING);
        (Desk { orders, waker: Arc::new(waker) }, waiting)
    }

    fn hand_in(&self, order: Order) {
        // A refused order drops its reply.
        let _ = self.orders.try_send(order);
        self.waker.wake();
    }

    /// For one whose outcome is not waited for.
    pub fn leave(&self, change: Change) {
        self.hand_in(Order { change, key: None, reply: None });
    }

    pub async fn order(&self, change: Change, key: Option<WriteKey>) -> Result<Done, Declined> {
        let (reply, replied) = oneshot::channel();
        self.hand_in(Order { change, key, reply: Some(reply) });
        replied.await.unwrap_or(Err(Declined::Busy))
    }
}

/// Into the open transaction.
pub fn carry_out(
    change: Change,
    key: Option<WriteKey>,
    store: &mut Store,
    parsing: &Parsing,
    annotator: &mut dyn Annotator,
) -> Result<Done, Declined> {
    if let Some(key) = key
        && let Some((request, message)) = store.earlier_write(key.key)?
    {
        return if request == key.request { Ok(Done { message, is_repeat: true }) } else { Err(Declined::KeyReused) };
    }
    let mut message = None;
    match change {
        Change::Keep(record) => {
            annotator.catch_up(store)?;
            message = Some(writing::add(&record, Utc::now(), false, store, annotator)?);
            annotator.save(store)?;
        }
        Change::Edit { number, received, edit } => {
            let stored = store.snapshot()?.load(number, OutputFormat::Jsonl)?.ok_or(Declined::Missing("message"))?;
            if received.is_some()
                && received.as_ref() != stored.record.receipt.as_ref().map(|receipt| &receipt.received)
            {
                return Err(Declined::Conflict("this number is another message's now; the store has been replaced"));
            }
            apply(edit, number, &stored, store, parsing)?;
            message = Some(number);
        }
        Change::Unlearn(id) => store.unlearn(id)?.then_some(()).ok_or(Declined::Missing("lesson"))?,
        Change::Reparse(words) => {
            store.begin_reparsing(&words)?;
            if words.is_empty() {
                store.set_parsed_with(parsing.fingerprint)?;
            }
        }
        Change::StopReparsing => {
            while let Some(reparsing) = store.reparsing()? {
                store.advance_reparsing(&reparsing.words, None)?;
                if reparsing.words.is_empty() {
                    store.set_parsed_with(!parsing.fingerprint)?;
                }
            }
        }
        Change::EndAlarms(ids) => ids.into_iter().try_for_each(|id| store.end_alarm(id))?,
    }
    key.into_iter().try_for_each(|key| store.note_write(key, message))?;
    Ok(Done { message, is_repeat: false })
}

fn apply(edit: Edit, number: i64, stored: &Replayed, store: &mut Store, parsing: &Parsing) -> Result<(), Declined> {
    let (mut annotation, mut lesson) = (stored.annotation.clone(), None);
    match edit {
        Edit::Correct(correction) => {
            let always = correction.always;
            let mention = correction.mention(&stored.record.text).map_err(Declined::Invalid)?;
            lesson = always.then(|| lessons::learn(&mention, &stored.record, store, parsing)).transpose()?;
            annotation.correct(mention);
        }
        Edit::Check(is_checked) => annotation.checked = is_checked.then(|| clock::spelt(Utc::now())),
        Edit::Undo => {
            let earlier = store.pop_edit(number)?.ok_or(Declined::Conflict("nothing has been done to this message"))?;
            let is_reparsed = earlier.annotation.machines_mentions() != annotation.machines_mentions();
            if let Some((id, replaced)) = earlier.lesson {
                let lesson = store.snapshot()?.lessons()?.into_iter().find(|lesson| lesson.id == id);
                lessons::take_back(id, replaced, store)?;
                // What it has been applied to must lose it too.
                lesson.into_iter().try_for_each(|lesson| store.begin_reparsing(&lesson.name))?;
            }
            let restored =
                if is_reparsed { earlier.annotation.renewed(annotation.uncorrected()) } else { earlier.annotation };
            return Ok(save(number, stored, &restored, false, store, parsing)?);
        }
    }
    store.push_edit(number, &Earlier { annotation: stored.annotation.clone(), lesson })?;
    Ok(save(number, stored, &annotation, true, store, parsing)?)
}

/// With `may_alarm`, a message that has come to lie in a watch area raises its alarm.
pub fn save(
    number: i64,
    stored: &Replayed,
    annotation: &Annotation,
    may_alarm: bool,
    store: &mut Store,
    parsing: &Parsing,
) -> Result<(), store::Error> {
    let (record, boundaries) = (&stored.record, parsing.engine.gazetteer.boundaries());
    let mentions = annotation.mentions.iter().map(|mention| mention.lent(boundaries)).collect();
    let findings = parsing.findings(record, mentions, annotation.focus.as_ref().map(|focus| focus.lent(boundaries)));
    store.replace_findings(number, record, &findings, annotation.checked.as_deref())?;
    // One that lay there already, though the area was not watched yet, is no news.
    let before: Vec<_> = stored.annotation.mentions.iter().map(|mention| mention.lent(boundaries)).collect();
    let is_entered = |area: &&WatchArea| {
        may_alarm && findings.watch_areas.contains(&&*area.name) && !area.holds(record, &before, &parsing.engine)
    };
    let mut entered = parsing.watch_areas.iter().filter(is_entered);
    entered.try_for_each(|area| store.raise_alarm(number, &area.name, !area.command.is_empty()))
}
