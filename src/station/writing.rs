//! Parses a batch into the store's open transaction, so that a record which meets a bug costs only itself.

use chrono::DateTime;

use super::batch::{Arrival, Batch};
use super::health::Tally;
use super::learning::Learning;
use super::panics;
use super::parsing::Parsing;
use super::store::{self, Store};
use crate::engine::Parser;
use crate::record::home::NamedHome;
use crate::record::{Found, PlaceJson, Record};

/// What finds a record's places.
pub trait Annotator {
    /// Its mentions and its focus.
    fn annotate<'a>(&'a mut self, record: &'a Record) -> (Vec<Found<'a>>, Option<PlaceJson<'a>>);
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
    parsing: &'e Parsing,
    parser: Parser<'e>,
    learning: Option<Learning<'e>>,
}

impl EngineAnnotator<'_> {
    pub fn new(parsing: &Parsing) -> EngineAnnotator<'_> {
        EngineAnnotator { parsing, parser: parsing.engine.parser(), learning: parsing.scout().map(Learning::new) }
    }
}

impl Annotator for EngineAnnotator<'_> {
    fn annotate<'a>(&'a mut self, record: &'a Record) -> (Vec<Found<'a>>, Option<PlaceJson<'a>>) {
        if let Some(learning) = &mut self.learning
            && learning.observe(record)
        {
            self.parsing.follow(&learning.scout);
        }
        self.parsing.parse(&mut self.parser, record)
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
    let (mentions, focus) =
        if attempt == Attempt::WithPlaces { annotator.annotate(&arrival.record) } else { (Vec::new(), None) };
    store.add(&arrival.record, &mentions, focus, DateTime::from_timestamp_nanos(arrival.written))?;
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
        fn annotate<'a>(&'a mut self, record: &'a Record) -> (Vec<Found<'a>>, Option<PlaceJson<'a>>) {
            assert_ne!(record.text, "poison");
            (Vec::new(), None)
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
