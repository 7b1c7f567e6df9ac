//! The choice among namesakes: a home area and a wall as people spell them go in, and the engine's options come out.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use super::choices::choices;
use super::words::describe;
use super::{Record, countries};
use crate::engine::{Engine, NameMatch};
use crate::gazetteer::Place;
use crate::geo::Point;
use crate::pack::Error;
use crate::resolver::{Area, Options, Resolver};

pub struct ResolverRow {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub help: &'static str,
    resolver: Resolver,
}

choices! {
    pub enum ResolverName: ResolverRow {
        Context => ResolverRow {
            name: "context",
            aliases: &[],
            help: "Population, moved by the wording, the text's other names and the home area",
            resolver: Resolver::Context,
        },
        Population => ResolverRow {
            name: "population",
            aliases: &[],
            help: "The most populous namesake: the plain baseline",
            resolver: Resolver::Population,
        },
    }
}

#[derive(Clone, Debug)]
pub struct SearchSettings {
    pub resolver: ResolverName,
    /// The home area, as `LAT,LON[,KM]` or a name.
    pub near: Option<String>,
    /// The home area as countries' codes or names, cut at each comma, in place of `near`.
    pub countries: Vec<String>,
    /// Whether a [learned](super::home) home area takes the place of these.
    pub learns_home: bool,
    pub within: Option<Wall>,
}

impl Default for SearchSettings {
    fn default() -> Self {
        SearchSettings {
            resolver: ResolverName::Context,
            near: None,
            countries: Vec::new(),
            learns_home: false,
            within: None,
        }
    }
}

/// The area outside which no place is given.
#[derive(Clone, Debug)]
pub enum Wall {
    /// The home area.
    Home,
    /// `LAT,LON[,KM]`, a name, or a list of countries.
    Area(String),
}

#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error("--near {spelling:?}: {cause}")]
    Near { spelling: String, cause: AreaError },
    #[error("--country: {0}")]
    Countries(AreaError),
    #[error("--within {spelling:?}: {cause}")]
    Within { spelling: String, cause: AreaError },
    #[error("--within needs a value, or else --near or --country")]
    WallWithoutHome,
    #[error("--near cannot be used with --country")]
    TwoHomes,
}

impl SearchError {
    /// For a home that a client has named, who is not to learn which files there are.
    #[cfg(feature = "station")]
    pub fn without_files(&self) -> String {
        match self {
            SearchError::Near { cause: AreaError::File, .. } => format!("near: {}", AreaError::UnknownPlace),
            SearchError::Near { cause, .. } => format!("near: {cause}"),
            other => other.to_string(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum AreaError {
    #[error(transparent)]
    Refused(#[from] Error),
    #[error("expected LAT,LON or LAT,LON,KM, with decimal points")]
    NumberCount,
    #[error("no country has the ISO code {0}")]
    UnknownCode(String),
    #[error("no country is called {name:?}; {hint}")]
    UnknownCountry { name: String, hint: String },
    #[error("{name:?} may be {}; give its ISO code", countries.join(" or "))]
    SeveralCountries { name: String, countries: Vec<String> },
    #[error("this is a file, not a place; put files before the flag")]
    File,
    #[error("the gazetteer has no such place; the closest name is {closest:?}")]
    Misspelt { closest: String },
    #[error("the gazetteer has no such place; give its coordinates as LAT,LON in signed decimal degrees")]
    UnknownPlace,
    #[error("the gazetteer has no borders for it; list country codes, or use --near")]
    NoBorders,
}

/// The place that an area's name was taken for, which tells the user which Georgia it is.
pub struct NameTaken<'a> {
    pub spelling: &'a str,
    pub place: String,
}

impl fmt::Display for NameTaken<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "taking {:?} for {}", self.spelling, self.place)
    }
}

impl SearchSettings {
    pub fn in_words(&self) -> String {
        let mut words = format!("resolving by {}", self.resolver.row().name);
        if self.has_home() {
            words += &format!(", near {}", self.near.clone().unwrap_or_else(|| self.countries.join(",")));
        }
        match &self.within {
            Some(Wall::Home) => words += ", within it",
            Some(Wall::Area(spelling)) => words += &format!(", within {spelling}"),
            None => {}
        }
        if self.learns_home { words + ", learning the home area" } else { words }
    }

    pub fn has_home(&self) -> bool {
        self.near.is_some() || !self.countries.is_empty()
    }

    /// Advice for a run that stacks a regional pack and has no home area. `packs` are the engine's stacked ones.
    pub fn hint(&self, engine: &Engine, packs: &[PathBuf]) -> Option<String> {
        /// A pack of more countries than this is not for one region.
        const MAX_COUNTRIES: usize = 20;
        if self.has_home() || self.learns_home || self.within.is_some() || !engine.gazetteer.has_world {
            return None;
        }
        let stacked = packs
            .iter()
            .zip(&engine.gazetteer.layers[1..])
            .filter(|(_, layer)| !layer.is_own && !layer.records().is_empty());
        let (pack, countries) =
            stacked.map(|(pack, layer)| (pack, layer.countries())).find(|(_, codes)| codes.len() <= MAX_COUNTRIES)?;
        let country = if countries.is_empty() { String::new() } else { format!(", --country {}", countries.join(",")) };
        Some(format!(
            "hint: with no home area, the small places of {} lose to famous namesakes; give --near{country} or --learn-home",
            pack.display()
        ))
    }

    /// `notify` hears of each name that is looked up.
    pub fn options(&self, engine: &Engine, notify: &mut dyn FnMut(NameTaken)) -> Result<Options, SearchError> {
        let home = match (&self.near, &self.countries[..]) {
            (None, []) => None,
            (None, parts) => {
                let parts: Vec<_> = parts.iter().map(|part| part.trim()).collect();
                Some(listed_countries(engine, &parts, notify).map_err(SearchError::Countries)?)
            }
            (Some(spelling), []) => {
                let area = area(engine, spelling, Purpose::Home, notify);
                Some(area.map_err(|cause| SearchError::Near { spelling: spelling.clone(), cause })?)
            }
            (Some(_), _) => return Err(SearchError::TwoHomes),
        };
        let wall = match &self.within {
            None => None,
            Some(Wall::Home) => Some(home.clone().ok_or(SearchError::WallWithoutHome)?),
            Some(Wall::Area(spelling)) => {
                let area = area(engine, spelling, Purpose::Wall, notify);
                Some(area.map_err(|cause| SearchError::Within { spelling: spelling.clone(), cause })?)
            }
        };
        let mut options = Options::default().resolver(self.resolver.row().resolver);
        if let Some(home) = home {
            options = options.near(engine.survey(home));
        }
        if let Some(wall) = wall {
            options = options.within(wall);
        }
        Ok(options)
    }

    /// A record's geometry is its home area. The user's wins, which is the way out when a file's coordinates are wrong.
    pub fn for_record<'o>(&self, options: &'o Options, record: &Record) -> Cow<'o, Options> {
        let extent = record.geometry.as_ref().filter(|_| !self.has_home()).map(|geometry| geometry.extent());
        let home = extent.and_then(|(centre, km)| Area::circle(centre, km.max(Area::DEFAULT_RADIUS_KM)).ok());
        home.map_or(Cow::Borrowed(options), |home| Cow::Owned(options.clone().near(home)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Home,
    Wall,
}

fn listed_countries(engine: &Engine, parts: &[&str], notify: &mut dyn FnMut(NameTaken)) -> Result<Area, AreaError> {
    Ok(Area::countries(countries::codes(engine, parts, notify)?)?)
}

fn area(
    engine: &Engine,
    spelling: &str,
    purpose: Purpose,
    notify: &mut dyn FnMut(NameTaken),
) -> Result<Area, AreaError> {
    let parts = spelling.split(',').map(str::trim);
    let number = |part: &str| part.parse().ok().filter(|number: &f64| number.is_finite());
    match parts.clone().map(number).collect::<Option<Vec<f64>>>().as_deref() {
        Some(&[lat, lon]) => return Ok(Area::circle(Point::new(lat, lon)?, Area::DEFAULT_RADIUS_KM)?),
        Some(&[lat, lon, km]) => return Ok(Area::circle(Point::new(lat, lon)?, km)?),
        Some(_) => return Err(AreaError::NumberCount),
        None => {}
    }
    let is_code = |code: &str| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    let parts: Vec<_> = parts.collect();
    if purpose == Purpose::Wall && !spelling.eq_ignore_ascii_case("UK") && parts.iter().copied().all(is_code) {
        return listed_countries(engine, &parts, notify);
    }
    let namesakes = engine.lookup(spelling);
    let place = match namesakes.first() {
        Some(&(place, NameMatch::Exact)) => place,
        _ if Path::new(spelling).is_file() => return Err(AreaError::File),
        _ if purpose == Purpose::Wall && countries::codes(engine, &parts, &mut |_| {}).is_ok() => {
            return listed_countries(engine, &parts, notify);
        }
        Some((place, _)) => return Err(AreaError::Misspelt { closest: place.name.into() }),
        None => return Err(AreaError::UnknownPlace),
    };
    if purpose == Purpose::Wall && matches!(place.feature_code, "CONT" | "RGN") {
        return Err(AreaError::NoBorders);
    }
    // A town has no border, but the district of its name has. As a home, the town's surroundings serve better.
    let is_around = |other: &Place| other.code.is_some() && place.areas().any(|area| Some(area.code) == other.code);
    let mut exact = namesakes.iter().filter(|(_, fit)| *fit == NameMatch::Exact).map(|&(other, _)| other);
    let is_town = place.feature_code.starts_with("PPL");
    let place = exact.find(is_around).filter(|_| purpose == Purpose::Wall && is_town).unwrap_or(place);
    notify(NameTaken { spelling, place: describe(&place) });
    Ok(Area::of(&place))
}
