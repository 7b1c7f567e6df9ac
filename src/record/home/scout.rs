//! Joins the learner to an engine: each record goes in, and the options to parse it with come out.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{Clue, Home, Learner};
use crate::engine::{Engine, Parser};
use crate::record::Record;
use crate::record::search::SearchSettings;
use crate::record::words::printable;
use crate::resolver::{Area, Options};

/// It reads each record by itself, before the parse that counts. That one favours the home, and so would never show
/// that the stream has moved.
pub struct Scout<'e> {
    engine: &'e Engine,
    parser: Parser<'e>,
    learner: Learner,
    /// The user's, which hold while there is no learned home.
    given: Arc<Options>,
    for_clues: Options,
    trusts_geometry: bool,
    /// With the learned home.
    options: Arc<Options>,
    named_home: Option<NamedHome>,
}

impl<'e> Scout<'e> {
    /// `None` unless the home is to be learned. `options` are what `search` gave.
    pub fn new(engine: &'e Engine, search: &SearchSettings, options: &Options) -> Option<Scout<'e>> {
        search.learns_home.then(|| {
            let mut for_clues = options.clone();
            // Countries narrow the search for a home, where a first guess at one would only confirm itself.
            for_clues.near.take_if(|_| search.near.is_some());
            let given = Arc::new(options.clone());
            Scout {
                engine,
                parser: engine.parser(),
                learner: Learner::default(),
                options: given.clone(),
                given,
                named_home: None,
                for_clues,
                trusts_geometry: !search.has_home(),
            }
        })
    }

    pub fn clues(&mut self, record: &Record) -> Vec<Clue> {
        match record.geometry.as_ref().filter(|_| self.trusts_geometry) {
            Some(geometry) => vec![Clue::of_geometry(geometry)],
            None => Clue::all_in(record.words(), &mut self.parser, &self.for_clues),
        }
    }

    /// Learns from the next record. Tells whether the home has changed.
    pub fn observe(&mut self, record: &Record) -> bool {
        let clues = self.clues(record);
        self.update(|learner| learner.observe(clues))
    }

    #[cfg(feature = "station")]
    pub fn resume(&mut self, resumed: Learner) {
        self.update(|learner| *learner = resumed);
    }

    /// After a panic, which may have left it in any state.
    #[cfg(feature = "station")]
    pub fn renew_parser(&mut self) {
        self.parser = self.engine.parser();
    }

    fn update(&mut self, change: impl FnOnce(&mut Learner)) -> bool {
        let before = self.home();
        change(&mut self.learner);
        let has_changed = self.home() != before;
        if has_changed {
            let area = self.home().and_then(|home| Area::circle(home.centre, home.radius_km).ok());
            let given = Options::clone(&self.given);
            self.options = Arc::new(area.into_iter().map(|area| self.engine.survey(area)).fold(given, Options::near));
            self.named_home = self.home().map(|home| NamedHome::new(home, self.engine));
        }
        has_changed
    }

    pub fn home(&self) -> Option<Home> {
        self.learner.home()
    }

    pub fn options(&self) -> &Arc<Options> {
        &self.options
    }

    pub fn named_home(&self) -> Option<&NamedHome> {
        self.named_home.as_ref()
    }

    /// Gives each record its options. `say` hears of each change, and of a stream that ends with no home ever found.
    pub fn guide(
        mut self,
        mut records: impl Iterator<Item = Record>,
        mut say: impl FnMut(String),
    ) -> impl Iterator<Item = Record> {
        let (mut told, mut has_spoken) = (None, false);
        std::iter::from_fn(move || {
            let Some(record) = records.next() else {
                if !std::mem::replace(&mut has_spoken, true) {
                    say("learned no home area: too few of the records name places that lie together".into());
                }
                return None;
            };
            if self.observe(&record) {
                let before = std::mem::replace(&mut told, self.named_home().cloned());
                say(format!("{}: {}", printable(&record.id), change_in_words(before.as_ref(), told.as_ref())));
                has_spoken = true;
            }
            Some(Record { options: Some(self.options.clone()), ..record })
        })
    }
}

/// A home as the user is told of it.
#[derive(Clone, PartialEq, Serialize)]
pub struct NamedHome {
    lat: f64,
    lon: f64,
    radius_km: f64,
    nearest_town: Option<String>,
}

impl NamedHome {
    fn new(Home { centre, radius_km }: Home, engine: &Engine) -> NamedHome {
        let towns = engine.places_near(centre, 1, |place| place.feature_code.starts_with("PPL"));
        let nearest_town = towns.first().filter(|town| town.point.distance_km(centre) <= radius_km).map(|town| {
            let names: Vec<_> = [Some(town.name), town.admin1, town.country].into_iter().flatten().collect();
            printable(&names.join(", "))
        });
        NamedHome { lat: centre.lat(), lon: centre.lon(), radius_km, nearest_town }
    }
}

impl fmt::Display for NamedHome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let NamedHome { lat, lon, radius_km, nearest_town } = self;
        let town = nearest_town.as_deref().unwrap_or("a point with no town near");
        write!(f, "{radius_km} km around {town} (--near={lat},{lon},{radius_km})")
    }
}

pub fn change_in_words(before: Option<&NamedHome>, now: Option<&NamedHome>) -> String {
    match (before, now) {
        (None, Some(home)) => format!("the learned home area is {home}"),
        (Some(_), Some(home)) => format!("the learned home area has moved to {home}"),
        (_, None) => "there is no longer a learned home area".into(),
    }
}
