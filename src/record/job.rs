//! How each record of a run is parsed: a record goes in, and the mentions that the user wants come out.

use super::search::SearchSettings;
use super::{Detail, Found, PlaceJson, Record};
use crate::engine::{Engine, Parser};
use crate::resolver::Options;

/// Reads a confidence.
pub fn probability(spelling: &str) -> Result<f32, &'static str> {
    let number = spelling.parse().ok();
    number.filter(|value| (0.0..=1.0).contains(value)).ok_or("expected a number from 0 to 1, such as 0.8")
}

pub struct Job<'e> {
    pub engine: &'e Engine,
    pub search: &'e SearchSettings,
    /// What `search` gave for this engine.
    pub options: Options,
    pub literal_only: bool,
    pub min_confidence: f32,
    pub min_local_confidence: f32,
    pub detail: Detail,
}

impl<'e> Job<'e> {
    /// Visits the mentions that the user wants, and gives the focus.
    pub fn parse<'a>(
        &self,
        parser: &mut Parser<'e>,
        record: &'a Record,
        mut visit: impl FnMut(Found<'a>),
    ) -> Option<PlaceJson<'e>>
    where
        'e: 'a,
    {
        let options = self.search.for_record(record.options.as_deref().unwrap_or(&self.options), record);
        record.parse((self.engine, parser), &options, self.detail, |found| {
            let is_sure =
                found.confidence >= self.min_confidence && found.reaches_local_confidence(self.min_local_confidence);
            if is_sure && (!self.literal_only || found.is_literal()) {
                visit(found);
            }
        })
    }
}
