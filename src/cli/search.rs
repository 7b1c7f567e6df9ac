//! The flags that steer the choice among namesakes.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

use crate::{Area, Engine, NameMatch, Options, Point, Resolver};
use anyhow::{Context, Result, bail, ensure};

use super::warn;
use crate::read::Record;
use crate::write::table::describe;

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing among namesakes")]
pub struct SearchArguments {
    /// How a name's place is chosen
    #[arg(long, value_enum, default_value_t = ResolverName::Context)]
    resolver: ResolverName,
    /// Prefer places around here: LAT,LON[,KM] (50 km unless given) or a name such as "Livingston, Alabama"
    #[arg(long, value_name = "WHERE", allow_hyphen_values = true, conflicts_with = "country")]
    near: Option<String>,
    /// Prefer places in these countries, by their two-letter ISO codes
    #[arg(long, value_name = "CC", value_delimiter = ',')]
    country: Vec<String>,
    /// Give only places inside: LAT,LON[,KM], a name, or country codes such as NP,IN.
    /// With no value, inside the area of --near or --country
    #[arg(long, value_name = "WHERE", num_args = 0..=1)]
    within: Option<Option<String>>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ResolverName {
    /// Population, moved by the wording, the text's other names and the home area
    Context,
    /// The most populous namesake: the plain baseline
    Population,
}

impl SearchArguments {
    pub fn in_words(&self) -> String {
        let resolver = if matches!(self.resolver, ResolverName::Context) { "context" } else { "population" };
        let countries = (!self.country.is_empty()).then(|| self.country.join(","));
        let home = self.near.clone().or(countries).map(|home| format!(", near {home}"));
        let wall = self.within.as_ref().map(|wall| format!(", within {}", wall.as_deref().unwrap_or("it")));
        format!("resolving by {resolver}{}{}", home.unwrap_or_default(), wall.unwrap_or_default())
    }

    pub fn has_home(&self) -> bool {
        self.near.is_some() || !self.country.is_empty()
    }

    /// A record's geometry is its home area. The user's wins, which is the way out when a file's coordinates are wrong.
    pub fn for_record<'o>(&self, options: &'o Options, record: &Record) -> Cow<'o, Options> {
        let extent = record.geometry.as_ref().filter(|_| !self.has_home()).map(|geometry| geometry.extent());
        let home = extent.and_then(|(centre, km)| Area::circle(centre, km.max(Area::DEFAULT_RADIUS_KM)).ok());
        home.map_or(Cow::Borrowed(options), |home| Cow::Owned(options.clone().near(home)))
    }

    pub fn options(&self, engine: &Engine) -> Result<Options> {
        let mut options = Options::default().resolver(match self.resolver {
            ResolverName::Context => Resolver::Context,
            ResolverName::Population => Resolver::Population,
        });
        let home = match &self.near {
            Some(near) => Some(area(engine, near, false).with_context(|| format!("--near {near:?}"))?),
            None if self.country.is_empty() => None,
            None => Some(countries(self.country.iter().map(|code| code.trim())).context("--country")?),
        };
        let wall = match &self.within {
            Some(Some(within)) => Some(area(engine, within, true).with_context(|| format!("--within {within:?}"))?),
            Some(None) => Some(home.clone().context("--within needs a value, or else --near or --country")?),
            None => None,
        };
        if let Some(home) = home {
            options = options.near(home);
        }
        if let Some(wall) = wall {
            options = options.within(wall);
        }
        Ok(options)
    }
}

/// A mistyped code would otherwise prefer nowhere, and say nothing.
fn countries<'a>(codes: impl Iterator<Item = &'a str> + Clone) -> Result<Area> {
    let area = Area::countries(codes.clone())?;
    let known = crate::FileInfo::of_world()?.gazetteer.map(|world| world.countries).unwrap_or_default();
    for code in codes {
        let hint = if code.eq_ignore_ascii_case("UK") { " (the United Kingdom is GB)" } else { "" };
        ensure!(known.iter().any(|known| known.eq_ignore_ascii_case(code)), "no country has the ISO code {code}{hint}");
    }
    Ok(area)
}

/// Joins a southern latitude to its `--within`. As the value is optional, clap would take it for a flag.
pub fn with_southern_walls(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut arguments = arguments.peekable();
    std::iter::from_fn(move || {
        let mut argument = arguments.next()?;
        let is_southern = |next: &OsString| matches!(next.as_encoded_bytes(), [b'-', b'0'..=b'9', ..]);
        if let Some(value) = arguments.next_if(|next| argument == "--within" && is_southern(next)) {
            argument.extend(["=".into(), value]);
        }
        Some(argument)
    })
}

fn area(engine: &Engine, spelling: &str, is_wall: bool) -> Result<Area> {
    let parts = spelling.split(',').map(str::trim);
    let number = |part: &str| part.parse().ok().filter(|number: &f64| number.is_finite());
    match parts.clone().map(number).collect::<Option<Vec<f64>>>().as_deref() {
        Some(&[lat, lon]) => return Ok(Area::circle(Point::new(lat, lon)?, Area::DEFAULT_RADIUS_KM)?),
        Some(&[lat, lon, km]) => return Ok(Area::circle(Point::new(lat, lon)?, km)?),
        Some(_) => bail!("expected LAT,LON or LAT,LON,KM, with decimal points"),
        None => {}
    }
    let is_code = |code: &str| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_wall && !spelling.eq_ignore_ascii_case("UK") && parts.clone().all(is_code) {
        return countries(parts);
    }
    let place = match engine.lookup(spelling).first() {
        Some(&(place, NameMatch::Exact)) => place,
        _ if Path::new(spelling).is_file() => bail!("this is a file, not a place; put files before the flag"),
        Some((place, _)) => bail!("the gazetteer has no such place; the closest name is {:?}", place.name),
        None => bail!("the gazetteer has no such place; give its coordinates as LAT,LON in signed decimal degrees"),
    };
    let has_no_borders = matches!(place.feature_code, "CONT" | "RGN");
    ensure!(!(is_wall && has_no_borders), "the gazetteer has no borders for it; list country codes, or use --near");
    // Which Georgia?
    if std::io::stderr().is_terminal() {
        warn(format_args!("taking {spelling:?} for {}", describe(&place)));
    }
    Ok(Area::of(&place))
}
