//! Parses a batch into the store's open transaction, so that a record which meets a bug costs only itself.

use chrono::{DateTime, Utc};

use super::batch::{Arrival, Batch};
use super::health::Tally;
use super::learning::Learning;
use super::panics;
use super::parsing::Parsing;
use super::store::{self, Findings, Store};
use crate::engine::Parser;
use crate::record::Record;
use crate::record::home::NamedHome;

/// What finds a record's places.
pub trait Annotator {
    fn annotate<'a>(&'a mut self, record: &'a Record) -> Findings<'a>;
    /// Whether the watch area of this name has a command.
    fn has_command(&self, _watch_area: &str) -> bool {
        false
    }
    /// After a panic, which may have left it in any state.
    fn reset(&mut self);
    /// Before each transaction, which may follow a failed one or be in another store.
    fn catch_up(&mut self, _store: &Store) -> Result<(), store::Error> {
        Ok(())
    }
    /// Adds what it has learned to the open transaction.
    fn save(&mut self, _store: &Store) -> Result<(), store::Error> {
        Ok(())
    }
    /// The home that it has learned.
    fn home(&self) -> Option<&NamedHome> {
        None
    }
}

pub struct EngineAnnotator<'e> {
    pub parsing: &'e Parsing,
    pub parser: Parser<'e>,
    learning: Option<Learning<'e>>,
}

impl EngineAnnotator<'_> {
    pub fn new(parsing: &Parsing) -> EngineAnnotator<'_> {
        EngineAnnotator { parsing, parser: parsing.engine.parser(), learning: parsing.scout().map(Learning::new) }
    }
}

impl Annotator for EngineAnnotator<'_> {
    fn annotate<'a>(&'a mut self, record: &'a Record) -> Findings<'a> {
        if let Some(learning) = &mut self.learning
            && learning.observe(record)
        {
            self.parsing.follow(&learning.scout);
        }
        let (mentions, focus) = self.parsing.parse(&mut self.parser, record);
        self.parsing.findings(record, mentions, focus)
    }

    fn has_command(&self, watch_area: &str) -> bool {
        self.parsing.watch_areas.iter().any(|area| area.name == watch_area && !area.command.is_empty())
    }

    fn reset(&mut self) {
        self.parser = self.parsing.engine.parser();
        self.learning.iter_mut().for_each(|learning| learning.scout.renew_parser());
    }

    fn catch_up(&mut self, store: &Store) -> Result<(), store::Error> {
        if let Some(learning) = &mut self.learning {
            learning.catch_up(store)?;
            self.parsing.follow(&learning.scout);
        }
        Ok(())
    }

    fn save(&mut self, store: &Store) -> Result<(), store::Error> {
        self.learning.as_mut().map_or(Ok(()), |learning| learning.save(store))
    }

    fn home(&self) -> Option<&NamedHome> {
        self.learning.as_ref()?.scout.named_home()
    }
}

/// How much of a record is tried. One that fails goes down a step, and the transaction begins again.
#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    WithPlaces,
    TextOnly,
    SetAside,
}

pub struct Written {
    pub tally: Tally,
    /// To be reported once the transaction is committed.
    pub troubles: Vec<String>,
}

/// Stores a record with its places, and with the alarms that it raises. Gives its number.
pub fn add(
    record: &Record,
    written: DateTime<Utc>,
    is_backlog: bool,
    store: &mut Store,
    annotator: &mut dyn Annotator,
) -> Result<i64, store::Error> {
    let findings = annotator.annotate(record);
    let number = store.add(record, &findings, written)?;
    let watch_areas: Vec<String> =
        findings.watch_areas.iter().filter(|_| !is_backlog).map(|&name| name.into()).collect();
    watch_areas.iter().try_for_each(|name| store.raise_alarm(number, name, annotator.has_command(name)))?;
    Ok(number)
}

/// Tells whether it is new.
fn insert_one(
    arrival: &Arrival,
    attempt: Attempt,
    store: &mut Store,
    annotator: &mut dyn Annotator,
) -> Result<bool, store::Error> {
    if store.is_repeat(&arrival.repeats)? {
        return Ok(false);
    }
    let written = DateTime::from_timestamp_nanos(arrival.written);
    match attempt {
        Attempt::WithPlaces => add(&arrival.record, written, arrival.is_backlog, store, annotator)?,
        _ => store.add(&arrival.record, &Findings::default(), written)?,
    };
    Ok(true)
}

/// The oldest go in first. `on_progress` is called for each record.
pub fn insert(
    batch: &mut Batch,
    store: &mut Store,
    annotator: &mut dyn Annotator,
    on_progress: &mut dyn FnMut(),
) -> Result<Written, store::Error> {
    batch.arrivals.sort_by_key(|arrival| arrival.written);
    let mut attempts = vec![Attempt::WithPlaces; batch.arrivals.len()];
    let tally = 'transaction: loop {
        store.begin()?;
        annotator.catch_up(store)?;
        let mut tally = Tally::default();
        for (arrival, attempt) in batch.arrivals.iter().zip(&mut attempts) {
            on_progress();
            if *attempt == Attempt::SetAside {
                tally.refused += 1;
                continue;
            }
            match panics::caught(|| insert_one(arrival, *attempt, store, annotator)) {
                Some(Ok(true)) => tally.stored += 1,
                Some(Ok(false)) => tally.repeats += 1,
                None | Some(Err(store::Error::Unstorable(_))) => {
                    *attempt = if *attempt == Attempt::WithPlaces { Attempt::TextOnly } else { Attempt::SetAside };
                    annotator.reset();
                    store.roll_back();
                    continue 'transaction;
                }
                Some(Err(error)) => return Err(error),
            }
        }
        break tally;
    };
    for (&id, reading) in &batch.readings {
        reading.as_ref().map_or_else(|| store.forget_reading(id), |reading| store.save_reading(reading))?;
    }
    batch.refusals.iter().try_for_each(|refusal| store.save_refusal(refusal))?;
    annotator.save(store)?;
    batch.backlog.save(store)?;
    let trouble = |(arrival, attempt): (&Arrival, Attempt)| match attempt {
        Attempt::WithPlaces => None,
        Attempt::TextOnly => Some(format!(
            "{}: a bug keeps toposift from finding its places, so it is stored without them",
            arrival.origin
        )),
        Attempt::SetAside => {
            Some(format!("{}: a bug keeps toposift from storing it; it is still in its file", arrival.origin))
        }
    };
    Ok(Written { tally, troubles: batch.arrivals.iter().zip(attempts).filter_map(trouble).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::station::batch::Repeats;

    struct Fragile {
        resets: usize,
    }

    impl Annotator for Fragile {
        fn annotate<'a>(&'a mut self, record: &'a Record) -> Findings<'a> {
            assert_ne!(record.text, "poison");
            Findings::default()
        }

        fn reset(&mut self) {
            self.resets += 1;
        }
    }

    #[test]
    fn a_record_that_causes_a_panic_or_is_refused_costs_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("station.gpkg");
        let (mut store, mut batch) = (Store::open(&path).unwrap(), Batch::default());
        let db = rusqlite::Connection::open(&path).unwrap();
        db.execute_batch(
            "CREATE TRIGGER fussy BEFORE INSERT ON messages WHEN new.text = 'no' BEGIN SELECT raise(ABORT, ''); END",
        )
        .unwrap();
        for (key, text) in (0..).zip(["one", "poison", "no", "two"]) {
            let record = Record { text: text.into(), ..Record::default() };
            batch.add(Arrival {
                record,
                origin: format!("in/{key}").into(),
                written: 0,
                repeats: Repeats::Anywhere { key },
                is_backlog: false,
            });
        }
        let mut annotator = Fragile { resets: 0 };
        let written = insert(&mut batch, &mut store, &mut annotator, &mut || {}).unwrap();
        assert_eq!(store.commit().unwrap().messages, 3);
        assert_eq!((written.tally, annotator.resets), (Tally { stored: 3, repeats: 0, refused: 1 }, 3));
        let texts: String = db.query_row("SELECT group_concat(text) FROM messages", [], |row| row.get(0)).unwrap();
        assert_eq!(texts, "one,poison,two");
        let troubles = written.troubles.join("\n");
        assert!(troubles.starts_with("in/1: a bug") && troubles.contains("\nin/2: a bug"), "{troubles}");
    }
}
