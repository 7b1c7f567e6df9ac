//! The flags that steer the choice among namesakes.

use anyhow::{Context, Result, bail, ensure};
use toposift::{Area, Engine, NameMatch, Options, Point, Resolver};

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
    /// Give only places inside: LAT,LON[,KM], a name, or country codes in capitals such as NP,IN.
    /// With no value, inside the area of --near or --country
    #[arg(long, value_name = "WHERE", allow_negative_numbers = true, num_args = 0..=1)]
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

    pub fn options(&self, engine: &Engine) -> Result<Options> {
        let mut options = Options::default().resolver(match self.resolver {
            ResolverName::Context => Resolver::Context,
            ResolverName::Population => Resolver::Population,
        });
        let home = match &self.near {
            Some(near) => Some(area(engine, near).with_context(|| format!("--near {near:?}"))?),
            None if self.country.is_empty() => None,
            None => Some(countries(self.country.iter().map(|code| code.trim())).context("--country")?),
        };
        let wall = match &self.within {
            Some(Some(within)) => Some(area(engine, within).with_context(|| format!("--within {within:?}"))?),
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
    let known = toposift::FileInfo::of_world()?.gazetteer.map(|world| world.countries).unwrap_or_default();
    for code in codes {
        let hint = if code.eq_ignore_ascii_case("UK") { " (the United Kingdom is GB)" } else { "" };
        ensure!(known.iter().any(|known| known.eq_ignore_ascii_case(code)), "no country has the ISO code {code}{hint}");
    }
    Ok(area)
}

fn area(engine: &Engine, spelling: &str) -> Result<Area> {
    let parts = spelling.split(',').map(str::trim);
    if let Ok(numbers) = parts.clone().map(str::parse).collect::<Result<Vec<f64>, _>>() {
        return match numbers[..] {
            [lat, lon] => Ok(Area::circle(Point::new(lat, lon)?, Area::DEFAULT_RADIUS_KM)?),
            [lat, lon, km] => Ok(Area::circle(Point::new(lat, lon)?, km)?),
            _ => bail!("expected LAT,LON or LAT,LON,KM, with decimal points"),
        };
    }
    if spelling != "UK"
        && parts.clone().all(|code| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_uppercase()))
    {
        return countries(parts);
    }
    match engine.lookup(spelling).first() {
        Some((place, NameMatch::Exact)) => Ok(Area::of(place)),
        Some((place, _)) => bail!("the gazetteer has no such place; the closest name is {:?}", place.name),
        None => bail!("the gazetteer has no such place; give its coordinates as LAT,LON"),
    }
}
