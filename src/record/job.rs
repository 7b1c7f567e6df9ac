//! How each record of a run is parsed: a record goes in, and the mentions that the user wants come out.

use super::search::SearchSettings;
use super::{Detail, Found, PlaceJson, Record};
use crate::engine::{Engine, Parser};
use crate::resolver::Options;
use crate::tagger::Usage;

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

impl Job<'_> {
    /// Visits the mentions that the user wants, and gives the focus.
    pub fn parse<'a, 'e: 'a>(
        &self,
        parser: &mut Parser<'e>,
        record: &'a Record,
        mut visit: impl FnMut(Found<'a>),
    ) -> Option<PlaceJson<'e>> {
        let options = self.search.for_record(record.options.as_deref().unwrap_or(&self.options), record);
        let summary = parser.parse_with(&record.text, &options, |mention| {
            let is_sure = self.min_confidence == 0.0 || mention.confidence() >= self.min_confidence;
            if is_sure && (!self.literal_only || mention.usage() == Usage::Literal) {
                let found = Found::new(mention, self.detail);
                if found.reaches_local_confidence(self.min_local_confidence) {
                    visit(found);
                }
            }
        });
        summary.focus.map(PlaceJson::from)
    }
}
