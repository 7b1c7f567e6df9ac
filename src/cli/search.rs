//! The flags that steer the choice among namesakes.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use anyhow::Result;

use super::warn;
use crate::engine::Engine;
use crate::record::search::{ResolverName, SearchSettings, Wall};
use crate::resolver::Options;

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing among namesakes")]
pub struct SearchArguments {
    /// How a name's place is chosen
    #[arg(long, value_enum, default_value_t = ResolverName::Context)]
    resolver: ResolverName,
    /// Prefer places around here: LAT,LON[,KM] (50 km unless given) or a name such as "Livingston, Alabama"
    #[arg(long, value_name = "WHERE", allow_hyphen_values = true, conflicts_with = "country")]
    near: Option<String>,
    /// Prefer places in these countries, by name or two-letter ISO code: Nepal,IN
    #[arg(long, value_name = "COUNTRY", value_delimiter = ',')]
    country: Vec<String>,
    /// Learn the home area from the places of recent records, and follow it if it moves.
    /// Until there is one, --near or --country holds
    #[arg(long)]
    learn_home: bool,
    /// Give only places inside: LAT,LON[,KM], a name, or countries such as NP,IN.
    /// With no value, inside the area of --near or --country
    #[arg(long, value_name = "WHERE", num_args = 0..=1)]
    within: Option<Option<String>>,
}

impl SearchArguments {
    pub fn settings(&self) -> SearchSettings {
        SearchSettings {
            resolver: self.resolver,
            near: self.near.clone(),
            countries: self.country.clone(),
            learns_home: self.learn_home,
            within: self.within.clone().map(|value| value.map_or(Wall::Home, Wall::Area)),
        }
    }

    /// Tells someone at a terminal which place each name was taken for.
    pub fn options(&self, engine: &Engine) -> Result<Options> {
        Ok(self.settings().options(engine, &mut |taken| {
            if io::stderr().is_terminal() {
                warn(taken);
            }
        })?)
    }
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
