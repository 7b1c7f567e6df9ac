//! The parameters of the routes.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::Refusal;
use crate::engine::Engine;
use crate::record::job::probability;
use crate::station::clock::moment;
use crate::station::store::{Filter, Range};
use crate::station::zone::Zone;
use crate::write::OutputFormat;

const MAX_LIMIT: i64 = 1000;
const MAX_WAIT_SECONDS: i64 = 30;

pub struct Query {
    /// JSON Lines stands for the contract's objects, and HTML for those of the page.
    pub format: OutputFormat,
    /// It lacks its zones until `find_zones` is called.
    pub filter: Filter,
    pub range: Range,
    pub limit: Option<usize>,
    pub wait: Duration,
    /// All that were given, as they were.
    given: Vec<(String, String)>,
}

pub fn number(spelling: &str, range: RangeInclusive<i64>) -> Result<i64, String> {
    let number = spelling.parse().ok().filter(|number| range.contains(number));
    number.ok_or(format!("expected a whole number from {} to {}", range.start(), range.end()))
}

impl Query {
    /// `known` has a space between the names.
    pub fn parse(query: Option<&str>, known: &str) -> Result<Query, Refusal> {
        let (filter, wait, given) = Default::default();
        let mut parsed =
            Query { format: OutputFormat::Jsonl, filter, range: Range::NEWEST_FIRST, limit: None, wait, given };
        for (name, value) in form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
            if !known.split_whitespace().any(|known| known == name) {
                let known = if known.is_empty() { "none".into() } else { known.replace(' ', ", ") };
                return Err(Refusal::bad(format_args!("unknown parameter {name:?}; there are {known}")));
            }
            if !value.is_empty() {
                parsed.set(&name, &value, known).map_err(|cause| Refusal::bad(format_args!("{name}: {cause}")))?;
            }
        }
        Ok(parsed)
    }

    /// The others are read by their routes.
    fn set(&mut self, name: &str, value: &str, known: &str) -> Result<(), String> {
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
            "only" => match value {
                "live" => self.filter.is_live = true,
                "unsure" => self.filter.needs_a_look = true,
                "watched" => self.filter.is_watched = true,
                _ => return Err("expected live, unsure or watched".into()),
            },
            "before" => self.range.before = number(value, 0..=i64::MAX)?,
            "after" => (self.range.after, self.range.is_ascending) = (number(value, 0..=i64::MAX)?, true),
            // OGC API Features wants a larger one to be lowered, and not refused.
            "limit" if known.contains("cursor") => {
                self.limit = Some(number(value, 1..=i64::MAX)?.min(MAX_LIMIT) as usize)
            }
            "limit" => self.limit = Some(number(value, 1..=MAX_LIMIT)? as usize),
            "wait" => self.wait = Duration::from_secs(number(value, 0..=MAX_WAIT_SECONDS)? as u64),
            "f" if !["json", "geojson"].contains(&value) => return Err("expected json".into()),
            _ => {}
        }
        self.given.push((name.into(), value.into()));
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.given.iter().rfind(|(given, _)| given == name).map(|(_, value)| value.as_str())
    }

    pub fn required(&self, name: &str) -> Result<&str, Refusal> {
        self.get(name).ok_or_else(|| Refusal::bad(format_args!("{name} must be given")))
    }

    pub fn required_number(&self, name: &str, range: RangeInclusive<i64>) -> Result<i64, Refusal> {
        number(self.required(name)?, range).map_err(|cause| Refusal::bad(format_args!("{name}: {cause}")))
    }

    /// Reads `near` and `bbox`, which may name a place.
    pub fn find_zones(&mut self, engine: &Engine) -> Result<(), Refusal> {
        self.filter.zones = Zone::all_of(self.get("near"), self.get("bbox"), engine).map_err(Refusal::bad)?;
        Ok(())
    }

    /// The same query, with this value for one parameter.
    pub fn with(&self, name: &str, value: &str) -> String {
        let kept = self.given.iter().filter(|(given, _)| given != name);
        form_urlencoded::Serializer::new(String::new()).extend_pairs(kept).append_pair(name, value).finish()
    }

    /// The address at `path` of the page that has `rest`.
    pub fn next(&self, path: &str, rest: Range) -> String {
        let (cursor, number) = if rest.is_ascending { ("after", rest.after) } else { ("before", rest.before) };
        format!("{path}?{}", self.with(cursor, &number.to_string()))
    }
}
