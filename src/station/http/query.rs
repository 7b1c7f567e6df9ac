//! The parameters of the routes.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::Refusal;
use crate::record::job::probability;
use crate::station::clock::moment;
use crate::station::store::{Filter, Range};
use crate::write::OutputFormat;

const USUAL_LIMIT: usize = 100;
const MAX_LIMIT: i64 = 1000;
const MAX_WAIT_SECONDS: i64 = 30;

pub struct Query {
    /// JSON Lines stands for the contract's objects, and HTML for those of the page.
    pub format: OutputFormat,
    pub filter: Filter,
    pub range: Range,
    pub limit: usize,
    pub wait: Duration,
    /// The parameters that the next page has too.
    kept: Vec<(String, String)>,
}

fn number(spelling: &str, range: RangeInclusive<i64>) -> Result<i64, String> {
    let number = spelling.parse().ok().filter(|number| range.contains(number));
    number.ok_or(format!("expected a whole number from {} to {}", range.start(), range.end()))
}

impl Query {
    pub const OF_MESSAGES: &[&str] = &[
        "format",
        "since",
        "until",
        "text",
        "min_confidence",
        "min_local_confidence",
        "before",
        "after",
        "limit",
        "wait",
    ];
    pub const OF_PARSE: &[&str] = &["format"];

    pub fn parse(query: Option<&str>, known: &[&str]) -> Result<Query, Refusal> {
        let mut parsed = Query {
            format: OutputFormat::Jsonl,
            filter: Filter::default(),
            range: Range { after: 0, before: i64::MAX, is_ascending: false },
            limit: USUAL_LIMIT,
            wait: Duration::ZERO,
            kept: Vec::new(),
        };
        for (name, value) in form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
            if !known.contains(&&*name) {
                return Err(Refusal::bad(format_args!("unknown parameter {name:?}; there are {}", known.join(", "))));
            }
            if !value.is_empty() {
                parsed.set(&name, &value).map_err(|cause| Refusal::bad(format_args!("{name}: {cause}")))?;
            }
        }
        Ok(parsed)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let words = |cause: &dyn Display| cause.to_string();
        match name {
            "format" => {
                self.format = match value {
                    "json" => OutputFormat::Jsonl,
                    "geojson" => OutputFormat::Geojson,
                    "page" => OutputFormat::Html,
                    _ => return Err("expected json or geojson".into()),
                }
            }
            "since" => self.filter.since = Some(moment(value)?),
            "until" => self.filter.until = Some(moment(value)?),
            "text" => self.filter.words = value.parse().map_err(|cause| words(&cause))?,
            "min_confidence" => self.filter.min_confidence = probability(value)?,
            "min_local_confidence" => self.filter.min_local_confidence = probability(value)?,
            "before" => self.range.before = number(value, 0..=i64::MAX)?,
            "after" => (self.range.after, self.range.is_ascending) = (number(value, 0..=i64::MAX)?, true),
            "limit" => self.limit = number(value, 1..=MAX_LIMIT)? as usize,
            "wait" => self.wait = Duration::from_secs(number(value, 0..=MAX_WAIT_SECONDS)? as u64),
            _ => return Err("it is listed, but nothing reads it".into()),
        }
        self.kept.push((name.into(), value.into()));
        Ok(())
    }

    /// The address of the page that has `rest`.
    pub fn next(&self, rest: Range) -> String {
        let (cursor, number) = if rest.is_ascending { ("after", rest.after) } else { ("before", rest.before) };
        let kept = self.kept.iter().filter(|(name, _)| name != cursor);
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(kept)
            .append_pair(cursor, &number.to_string())
            .finish();
        format!("/messages?{query}")
    }
}
