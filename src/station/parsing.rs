//! How the station parses every message, stored or pasted.

use crate::{Engine, Options, Parser};
use anyhow::Result;

use crate::cli::search::SearchArguments;
use crate::record::PlaceJson;
use crate::record::Record;
use crate::record::search::SearchSettings;
use crate::record::{Detail, Found};

pub struct Parsing {
    pub engine: Engine,
    search: SearchSettings,
    options: Options,
}

impl Parsing {
    pub fn new(engine: Engine, search: SearchArguments) -> Result<Parsing> {
        Ok(Parsing { options: search.options(&engine)?, engine, search: search.settings() })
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
