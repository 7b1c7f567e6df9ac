//! What the Python package shares with the command line, so that both take the same settings and give the same answers.

use std::io;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use crate::engine::{Engine, Mention, Parser};
use crate::gazetteer::OwnPlace;
use crate::geo::Point;
use crate::pack::Error;
use crate::read::engine::{BuildError, EngineSettings};
use crate::read::{self, Cause};
use crate::record::parsed::{Extras, ParsedMention, ParsedPlace, ParsedRecord};
use crate::record::search::{SearchSettings, Wall};
use crate::resolver::Options;
use crate::write::listing::{ListingSettings, namesakes, neighbours};

/// The values of the flags with these names.
pub struct Setup {
    pub gazetteers: Vec<PathBuf>,
    pub no_world: bool,
    pub places: Vec<PathBuf>,
    /// Beside those in the files of `places`.
    pub own_places: Vec<OwnPlace>,
    pub ignore: Vec<PathBuf>,
    pub names: Option<String>,
    pub model: Option<PathBuf>,
    pub near: Option<String>,
    pub countries: Vec<String>,
    /// With no value inside, it is the home area.
    pub within: Option<Option<String>>,
}

pub enum SetupError {
    /// The operating system would not give a file.
    Unreadable { path: PathBuf, cause: io::Error },
    /// In the command line's words.
    Refused(String),
}

impl From<BuildError> for SetupError {
    fn from(error: BuildError) -> SetupError {
        match error {
            BuildError::Engine(Error::Io { path, cause }) => SetupError::Unreadable { path, cause },
            BuildError::List(read::Error { file, cause: Cause::Io(cause), .. })
                if let Some(number) = cause.raw_os_error() =>
            {
                SetupError::Unreadable { path: file.into(), cause: io::Error::from_raw_os_error(number) }
            }
            other => SetupError::Refused(other.to_string()),
        }
    }
}

impl Setup {
    /// `warn` hears of each row that is skipped, and of a language that no pack has.
    pub fn build(self, mut warn: impl FnMut(String)) -> Result<(Engine, Options), SetupError> {
        let Setup { gazetteers, no_world, places, own_places, ignore, names, model, near, countries, within } = self;
        let settings = EngineSettings { gazetteers, no_world, places, ignore, names, model, ..Default::default() };
        let engine = settings.build_on(Engine::builder().places(own_places), &mut |row| warn(row.to_string()))?;
        settings.missing_language(&engine).into_iter().for_each(warn);

        let within = within.map(|value| value.map_or(Wall::Home, Wall::Area));
        let search = SearchSettings { near, countries, within, ..Default::default() };
        let options = search.options(&engine, &mut |_| {}).map_err(|error| SetupError::Refused(error.to_string()))?;
        Ok((engine, options))
    }
}

/// As [`Parser::parse_record_with`]. It gives up at the first mention after `stop` is set.
pub fn parse_record(
    parser: &mut Parser,
    (id, text): (String, String),
    options: &Options,
    extras: Extras,
    stop: &AtomicBool,
) -> Option<ParsedRecord> {
    let mut mentions = Vec::new();
    let summary = parser.parse_until(&text, options, |mention| {
        mentions.push(ParsedMention::new(mention, extras));
        if stop.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let focus = summary.continue_value()?.focus.map(ParsedPlace::from);
    Some(ParsedRecord { id, text, mentions, focus })
}

/// [`Parser::resolve`] with an owned result.
pub fn resolve_record(
    parser: &mut Parser,
    (id, text): (String, String),
    spans: &[Range<usize>],
    options: &Options,
    extras: Extras,
) -> Result<ParsedRecord, Error> {
    let mut mentions = Vec::new();
    let keep = |mention: &Mention| mentions.push(ParsedMention::new(mention, extras));
    let focus = parser.resolve(&text, spans, options, keep)?.focus.map(ParsedPlace::from);
    Ok(ParsedRecord { id, text, mentions, focus })
}

/// What `toposift lookup --json` prints.
pub fn lookup(engine: &Engine, name: &str, options: &Options, count: usize, towns_only: bool) -> impl Serialize {
    namesakes(engine, name, options.near.as_ref(), ListingSettings { count, towns_only }).0
}

/// What `toposift near --json` prints.
pub fn near(engine: &Engine, point: Point, count: usize, towns_only: bool) -> impl Serialize {
    neighbours(engine, point, ListingSettings { count, towns_only })
}
