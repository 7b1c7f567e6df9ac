//! How the station parses every message, stored or pasted.

use anyhow::Result;
use toposift::{Engine, Options, Parser};

use crate::cli::input::Record;
use crate::cli::output::jsonl::PlaceJson;
use crate::cli::output::{Detail, Found};
use crate::cli::search::SearchArguments;

pub struct Parsing {
    pub engine: Engine,
    search: SearchArguments,
    options: Options,
}

impl Parsing {
    pub fn new(engine: Engine, search: SearchArguments) -> Result<Parsing> {
        Ok(Parsing { options: search.options(&engine)?, engine, search })
    }

    /// Its mentions and its focus.
    pub fn parse<'a, 'e: 'a>(
        &self,
        parser: &mut Parser<'e>,
        record: &'a Record,
    ) -> (Vec<Found<'a>>, Option<PlaceJson<'e>>) {
        let mut mentions = Vec::new();
        let summary = parser.parse_with(&record.text, &self.search.for_record(&self.options, record), |mention| {
            mentions.push(Found::new(mention, Detail::default()));
        });
        (mentions, summary.focus.map(PlaceJson::from))
    }
}
