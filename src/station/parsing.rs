//! How the station parses every message, stored or pasted, and what else it has read from its settings' files.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::reading::{Stamp, hash};
use super::settings::Settings;
use super::store::{Annotation, Findings, Lesson, Replayed};
use super::tiles::Tiles;
use super::watch_areas::{WatchArea, WatchAreaError};
use super::{Error, lessons, system};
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
    /// With the store's lessons.
    pub engine: Engine,
    /// Without them. The two share their packs and their model.
    untaught: Arc<Engine>,
    pub search: SearchSettings,
    options: Arc<Options>,
    /// In place of those, where the home is learned.
    learned: Mutex<Option<Arc<Options>>>,
    /// The larger packs, which are searched where they lie.
    mapped: Vec<(PathBuf, Stamp)>,
    pub watch_areas: Arc<[WatchArea]>,
    pub tiles: Option<Arc<Tiles>>,
    /// It changes with whatever in the settings and their files may change a message's places or its flags.
    pub fingerprint: i64,
}

fn fingerprint(Settings { engine, search, watch_areas, .. }: &Settings) -> i64 {
    let files = engine.gazetteers.iter().chain(&engine.model).chain(&engine.places).chain(&engine.ignore);
    let stamps: Vec<_> = files.map(|path| system::stamp_at(path).map(|stamp| (stamp.size, stamp.modified))).collect();
    let all = (
        env!("CARGO_PKG_VERSION"),
        Engine::built_in_checksums(),
        stamps,
        engine.no_world,
        &engine.names,
        &engine.sheets,
        search.in_words(),
        watch_areas,
    );
    hash(&serde_json::to_vec(&all).unwrap_or_default())
}

fn watch_areas(settings: &Settings, engine: &Engine) -> Result<Arc<[WatchArea]>, Error> {
    let all = &settings.watch_areas;
    let area = |at: usize| {
        let is_named_twice = all[..at].iter().any(|other| other.name == all[at].name);
        let area = if is_named_twice { Err(WatchAreaError::SameName) } else { WatchArea::new(&all[at], engine) };
        area.map_err(|cause| Error::WatchArea {
            file: settings.configuration.clone().unwrap_or_default(),
            name: all[at].name.clone(),
            cause,
        })
    };
    (0..all.len()).map(area).collect()
}

impl Parsing {
    /// Each row of a place list that cannot be used goes to `skip`.
    pub fn new(settings: &Settings, skip: &mut dyn FnMut(read::Error)) -> Result<Parsing, Error> {
        let files = settings.engine.gazetteers.iter().chain(&settings.engine.model);
        let stamped = files.filter_map(|path| {
            let path = path.canonicalize().ok()?;
            system::stamp_at(&path).filter(|stamp| stamp.size > MAX_HELD_BYTES).map(|stamp| (path, stamp))
        });
        let (mapped, fingerprint) = (stamped.collect(), fingerprint(settings));
        let untaught =
            Arc::new(EngineSettings { max_held_bytes: MAX_HELD_BYTES, ..settings.engine.clone() }.build(skip)?);
        let open_tiles = |file: &PathBuf| {
            Tiles::open(file).map(Arc::new).map_err(|cause| Error::Tiles { file: file.clone(), cause })
        };
        Ok(Parsing {
            engine: lessons::taught(&untaught, &[])?,
            search: settings.search.clone(),
            options: Arc::new(settings.search.options(&untaught, &mut |_| {})?),
            learned: Mutex::default(),
            mapped,
            watch_areas: watch_areas(settings, &untaught)?,
            tiles: settings.server.tiles.as_ref().map(open_tiles).transpose()?,
            fingerprint,
            untaught,
        })
    }

    /// The same, with these lessons in place of any that it has. Own places are found without a survey of the home.
    pub fn taught(&self, lessons: &[Lesson]) -> std::io::Result<Parsing> {
        Ok(Parsing {
            engine: lessons::taught(&self.untaught, lessons)?,
            untaught: self.untaught.clone(),
            search: self.search.clone(),
            options: self.options.clone(),
            learned: Mutex::default(),
            mapped: self.mapped.clone(),
            watch_areas: self.watch_areas.clone(),
            tiles: self.tiles.clone(),
            fingerprint: self.fingerprint,
        })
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

    /// With the home that holds now.
    pub fn options(&self) -> Arc<Options> {
        self.learned.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_else(|| self.options.clone())
    }

    /// Its mentions and its focus.
    pub fn parse<'a, 'e: 'a>(
        &'e self,
        parser: &mut Parser<'e>,
        record: &'a Record,
    ) -> (Vec<Found<'a>>, Option<PlaceJson<'e>>) {
        self.parse_in(parser, record, Detail::default())
    }

    /// A record with options of its own has their home.
    pub fn parse_in<'a, 'e: 'a>(
        &'e self,
        parser: &mut Parser<'e>,
        record: &'a Record,
        detail: Detail,
    ) -> (Vec<Found<'a>>, Option<PlaceJson<'e>>) {
        let (mut mentions, options) = (Vec::new(), record.options.clone().unwrap_or_else(|| self.options()));
        let options = self.search.for_record(&options, record);
        let focus = record.parse((&self.engine, parser), &options, detail, |found| mentions.push(found));
        (mentions, focus)
    }

    /// Only a live message lies in a watch area.
    pub fn findings<'a>(
        &'a self,
        record: &Record,
        mentions: Vec<Found<'a>>,
        focus: Option<PlaceJson<'a>>,
    ) -> Findings<'a> {
        let countries =
            mentions.iter().filter_map(|mention| self.engine.gazetteer.country_name(mention.place?.country?)).collect();
        let areas = self
            .watch_areas
            .iter()
            .filter(|area| area.holds(record, &mentions, &self.engine) && record.alert.caveat_now().is_none());
        Findings { watch_areas: areas.map(|area| area.name.as_str()).collect(), countries, mentions, focus }
    }

    /// Whether storing `annotation` would leave the message as it is.
    pub fn is_stored_as(&self, stored: &Replayed, annotation: &Annotation) -> bool {
        let mentions = annotation.mentions.iter().map(|mention| mention.lent(Default::default())).collect();
        let watch_areas = self.findings(&stored.record, mentions, None).watch_areas;
        // The focus is stored without a street's course.
        let point = |annotation: &Annotation| annotation.focus.as_ref().map(|focus| (focus.lat, focus.lon));
        (&annotation.mentions, point(annotation)) == (&stored.annotation.mentions, point(&stored.annotation))
            && stored.record.receipt.as_ref().is_some_and(|receipt| receipt.watch_areas == watch_areas)
    }
}
