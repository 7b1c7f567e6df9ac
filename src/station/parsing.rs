//! How the station parses every message, stored or pasted.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::reading::Stamp;
use super::settings::Settings;
use super::{Error, system};
use crate::engine::{Engine, Parser};
use crate::read;
use crate::read::engine::EngineSettings;
use crate::record::home::Scout;
use crate::record::search::SearchSettings;
use crate::record::{Detail, Found, PlaceJson, Record};
use crate::resolver::Options;

/// A pack up to this size is read into memory, so that writing over its file cannot harm a running station.
const MAX_HELD_BYTES: u64 = 32 << 20;

pub struct Parsing {
    pub engine: Engine,
    search: SearchSettings,
    options: Arc<Options>,
    /// In place of those, where the home is learned.
    learned: Mutex<Option<Arc<Options>>>,
    /// The larger packs, which are searched where they lie.
    mapped: Vec<(PathBuf, Stamp)>,
}

impl Parsing {
    /// Each row of a place list that cannot be used goes to `skip`.
    pub fn new(settings: &Settings, skip: &mut dyn FnMut(read::Error)) -> Result<Parsing, Error> {
        let files = settings.engine.gazetteers.iter().chain(&settings.engine.model);
        let stamped = files.filter_map(|path| {
            let path = path.canonicalize().ok()?;
            system::stamp_at(&path).filter(|stamp| stamp.size > MAX_HELD_BYTES).map(|stamp| (path, stamp))
        });
        let mapped = stamped.collect();
        let engine = EngineSettings { max_held_bytes: MAX_HELD_BYTES, ..settings.engine.clone() }.build(skip)?;
        let options = Arc::new(settings.search.options(&engine, &mut |_| {})?);
        Ok(Parsing { engine, search: settings.search.clone(), options, learned: Mutex::default(), mapped })
    }

    /// `None` unless the home is to be learned.
    pub fn scout(&self) -> Option<Scout<'_>> {
        Scout::new(&self.engine, &self.search, &self.options)
    }

    /// Every thread parses with its home from now on.
    pub fn follow(&self, scout: &Scout) {
        *self.learned.lock().unwrap_or_else(PoisonError::into_inner) = Some(scout.options().clone());
    }

    /// A pack in use that has been written over, and so must not be searched again.
    pub fn overwritten_pack(&self) -> Option<&PathBuf> {
        let has_changed = |path: &PathBuf, then: &Stamp| {
            system::stamp_at(path).is_some_and(|now| now.file == then.file && now != *then)
        };
        self.mapped.iter().find(|(path, stamp)| has_changed(path, stamp)).map(|(path, _)| path)
    }

    /// Its mentions and its focus.
    pub fn parse<'a, 'e: 'a>(
        &'e self,
        parser: &mut Parser<'e>,
        record: &'a Record,
    ) -> (Vec<Found<'a>>, Option<PlaceJson<'e>>) {
        let mut mentions = Vec::new();
        let learned = self.learned.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let options = self.search.for_record(learned.as_ref().unwrap_or(&self.options), record);
        let focus = record.parse((&self.engine, parser), &options, Detail::default(), |found| mentions.push(found));
        (mentions, focus)
    }
}
