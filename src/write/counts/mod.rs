//! `--count-by`: records go in, and the number of live ones in each area comes out.
//!
//! Each record counts once, by its focus. `units` says what a place counts toward, and `formats` writes the rows.

mod formats;
mod units;

use std::collections::{HashMap, HashSet};

pub use formats::Counts;
pub use units::Row;
use units::{Bucket, Units};

use super::OutputSettings;
use crate::engine::Engine;
use crate::gazetteer::areas::LEVELS;
use crate::record::endings::Endings;
use crate::record::marker::Marker;
use crate::record::{Alert, AreaList, Found, PlaceJson, Record};

/// The gazetteer's own divisions go this far down.
pub const DEEPEST_DIVISION: u8 = 2;
/// More distinct places than this in one record are not candidates for its focus.
const MAX_CANDIDATES: usize = 10_000;

/// Reads a level: "2", "adm2" or "admin2".
pub fn level(spelling: &str) -> Result<u8, &'static str> {
    let spelling = spelling.to_lowercase().replace("country", "0");
    let number = spelling.trim_start_matches("admin").trim_start_matches("adm").parse().ok();
    number.filter(|&level| usize::from(level) < LEVELS).ok_or("expected a level, such as 0 for countries, 1 or adm2")
}

pub struct Counter<'e> {
    engine: &'e Engine,
    units: Units<'e>,
    counts: HashMap<Bucket, u64>,
    endings: Endings,
    /// Live alerts, which a later record of a stream may yet end. Each has only what tells that.
    endable: Vec<(Record, Bucket)>,
    /// The points of the current record's literal mentions, as its focus may have been filtered out.
    candidates: HashSet<[u64; 2]>,
    surest: Option<(f32, Bucket)>,
}

impl<'e> Counter<'e> {
    /// `None` unless the settings ask for counts.
    pub fn new(engine: &'e Engine, settings: &OutputSettings) -> Option<Counter<'e>> {
        let level = settings.count_by?;
        let (counts, endings, endable, candidates) = Default::default();
        let units = Units::new(engine, level, settings.area_levels.contains(&level));
        Some(Counter { engine, units, counts, endings, endable, candidates, surest: None })
    }

    pub fn level(&self) -> u8 {
        self.units.level
    }

    pub fn mention(&mut self, mention: &Found) {
        let Some(place) = mention.place.filter(|_| mention.is_literal()) else { return };
        if self.candidates.len() < MAX_CANDIDATES {
            self.candidates.insert(place.key());
        }
        if !mention.is_anchor && self.surest.as_ref().is_none_or(|(best, _)| mention.confidence > *best) {
            self.surest = Some((mention.confidence, self.units.bucket_of(&place)));
        }
    }

    fn bucket_of_geometry(&mut self, record: &Record) -> Option<Bucket> {
        let mut place = Marker::of_geometry(record)?.place;
        place.feature_code = if place.radius_km > 0.0 { "AREA" } else { "" };
        place.areas = self.engine.gazetteer.boundaries().areas_of(place.spot()?).map(AreaList::Found);
        Some(self.units.bucket_of(&place))
    }

    pub fn end(&mut self, record: &Record, focus: Option<PlaceJson>) {
        let (candidates, surest) = (std::mem::take(&mut self.candidates), self.surest.take());
        self.endings.note(record);
        if record.alert.caveat_now().is_some() {
            return;
        }
        let of_focus =
            focus.filter(|focus| candidates.contains(&focus.key())).map(|focus| self.units.bucket_of(&focus));
        let of_text = of_focus.or(surest.map(|(_, bucket)| bucket));
        let bucket = of_text.or_else(|| self.bucket_of_geometry(record)).unwrap_or(Bucket::Unplaced);
        if record.endable_names().is_empty() {
            *self.counts.entry(bucket).or_default() += 1;
        } else {
            let Alert { status, msg_type, subjects, .. } = record.alert.clone();
            let alert = Alert { status, msg_type, subjects, ..Alert::default() };
            let (id, time) = (record.id.clone(), record.time.clone());
            self.endable.push((Record { id, has_own_id: record.has_own_id, time, alert, ..Record::default() }, bucket));
        }
    }

    /// The areas, those with most first, and then the rows for the records that are in none.
    pub fn finish(&mut self) -> Vec<Row<'e>> {
        for (_, bucket) in self.endable.drain(..).filter(|(alert, _)| self.endings.fate_of(alert).is_none()) {
            *self.counts.entry(bucket).or_default() += 1;
        }
        self.units.rows(std::mem::take(&mut self.counts))
    }
}
