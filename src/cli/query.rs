//! `toposift lookup` and `toposift near`

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use super::engine::EngineArguments;
use super::{Outcome, warn};
use crate::gazetteer::Place;
use crate::read::degrees::{Axis, degrees, point};
use crate::record::PlaceJson;
use crate::record::words::describe;
use crate::write::grid::Grid;

const COMPASS: [&str; 16] =
    ["N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"];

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
    fn wants(&self, place: &Place) -> bool {
        // Without parts of towns, and those that are abandoned, destroyed or historical.
        let is_town = place.feature_code.starts_with("PPL") && !place.feature_code.ends_with(['X', 'Q', 'W', 'H']);
        is_town || !self.towns
    }

    fn print(&self, json: &[impl Serialize], grid: &Grid) -> Result<()> {
        match self.json {
            true => writeln!(io::stdout(), "{}", serde_json::to_string_pretty(json)?)?,
            false if json.is_empty() => writeln!(io::stdout(), "no places")?,
            false => io::stdout().write_all(grid.to_string().as_bytes())?,
        }
        Ok(())
    }
}

fn cells(place: &Place) -> [String; 5] {
    let known = |number: u64| if number == 0 { "-".into() } else { number.to_string() };
    let [lat, lon] = [place.point.lat(), place.point.lon()].map(|degrees| format!("{degrees:.4}"));
    [lat, lon, known(place.population), known(place.geonameid.unwrap_or(0).into()), describe(place)]
}

#[derive(clap::Args)]
pub struct LookupArguments {
    /// A name, and after a comma what it is in: "Paris, Texas"
    #[arg(value_name = "NAME", required = true)]
    words: Vec<String>,
    #[command(flatten)]
    listing: Listing,
}

#[derive(Serialize)]
struct Candidate<'e> {
    r#match: &'static str,
    place: PlaceJson<'e>,
}

pub fn lookup(LookupArguments { words, listing }: &LookupArguments) -> Result<Outcome> {
    let (engine, outcome) = listing.engine.build()?;
    let mut found = engine.lookup(&words.join(" "));
    found.retain(|(place, _)| listing.wants(place));
    let mut grid = Grid::new(&["MATCH", ">LAT", ">LON", ">POPULATION", ">GEONAMEID", "PLACE"]);
    let mut json = Vec::new();
    for &(place, fit) in found.iter().take(listing.count as usize) {
        grid.push([fit.as_str().into()].into_iter().chain(cells(&place)));
        json.push(Candidate { r#match: fit.as_str(), place: place.into() });
    }
    listing.print(&json, &grid)?;
    if found.len() > json.len() {
        warn(format_args!("these are the first {} of {}; --count lists more", json.len(), found.len()));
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

#[derive(Serialize)]
struct Neighbour<'e> {
    distance_km: f64,
    /// From the point given to the place. Absent, like `direction`, where they are the same.
    bearing: Option<f64>,
    direction: Option<&'static str>,
    place: PlaceJson<'e>,
}

pub fn near(NearArguments { lat, lon, listing }: &NearArguments) -> Result<Outcome> {
    // Maps copy a position as "27.7, 85.3".
    let here = point(degrees(lat.trim_end_matches(','), Axis::Latitude)?, degrees(lon, Axis::Longitude)?)?;
    let (engine, outcome) = listing.engine.build()?;
    let mut places = engine.near(here, listing.count as usize, |place| listing.wants(place));
    // The search ranks in single precision.
    places.sort_by(|a, b| here.distance_km(a.point).total_cmp(&here.distance_km(b.point)));
    let mut grid = Grid::new(&[">KM", ">BEARING", ">LAT", ">LON", ">POPULATION", ">GEONAMEID", "PLACE"]);
    let mut json = Vec::new();
    for place in places {
        let distance_km = (here.distance_km(place.point) * 1000.0).round() / 1000.0;
        let bearing = (distance_km > 0.0).then(|| (here.bearing_to(place.point) * 10.0).round() % 3600.0 / 10.0);
        let direction = bearing.map(|bearing| COMPASS[(bearing / 22.5).round() as usize % COMPASS.len()]);
        let way =
            direction.zip(bearing).map(|(direction, bearing)| format!("{direction} {:03}°", bearing.round() % 360.0));
        grid.push([format!("{distance_km:.1}"), way.unwrap_or("-".into())].into_iter().chain(cells(&place)));
        json.push(Neighbour { distance_km, bearing, direction, place: place.into() });
    }
    listing.print(&json, &grid)?;
    Ok(outcome)
}
