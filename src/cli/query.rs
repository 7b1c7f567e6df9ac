//! `toposift lookup` and `toposift near`

use anyhow::Result;

use super::engine::EngineArguments;
use super::{Outcome, print_report, warn};
use crate::read::degrees::{Axis, degrees, point};
use crate::record::search::SearchSettings;
use crate::write::listing::{ListingSettings, namesakes, neighbours};

#[derive(clap::Args)]
pub struct Listing {
    /// List at most this many
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// List only cities, towns and villages that people still live in
    #[arg(long)]
    towns: bool,
    /// Print a JSON array in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

impl Listing {
    fn settings(&self) -> ListingSettings {
        ListingSettings { count: self.count as usize, towns_only: self.towns }
    }
}

#[derive(clap::Args)]
pub struct LookupArguments {
    /// A name, and after a comma what it is in: "Paris, Texas"
    #[arg(value_name = "NAME", required = true)]
    words: Vec<String>,
    /// List the places around here first, also those that only sound alike: LAT,LON[,KM] or a name
    #[arg(long, value_name = "WHERE", allow_hyphen_values = true)]
    near: Option<String>,
    #[command(flatten)]
    listing: Listing,
}

pub fn lookup(LookupArguments { words, near, listing }: &LookupArguments) -> Result<Outcome> {
    let (engine, outcome) = listing.engine.build()?;
    let options = SearchSettings { near: near.clone(), ..SearchSettings::default() }.options(&engine, &mut |_| {})?;
    let (places, total) = namesakes(&engine, &words.join(" "), options.near.as_ref(), listing.settings());
    print_report(&places, listing.json)?;
    if total > listing.count as usize {
        warn(format_args!("these are the first {} of {total}; --count lists more", listing.count));
    }
    Ok(outcome)
}

#[derive(clap::Args)]
pub struct NearArguments {
    /// Degrees north; negative for south
    #[arg(allow_hyphen_values = true)]
    lat: String,
    /// Degrees east; negative for west
    #[arg(allow_hyphen_values = true)]
    lon: String,
    #[command(flatten)]
    listing: Listing,
}

pub fn near(NearArguments { lat, lon, listing }: &NearArguments) -> Result<Outcome> {
    // Maps copy a position as "27.7, 85.3".
    let here = point(degrees(lat.trim_end_matches(','), Axis::Latitude)?, degrees(lon, Axis::Longitude)?)?;
    let (engine, outcome) = listing.engine.build()?;
    print_report(&neighbours(&engine, here, listing.settings()), listing.json)?;
    Ok(outcome)
}
