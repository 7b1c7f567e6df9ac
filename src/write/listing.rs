//! The answers of `lookup` and `near`: an engine and a name or a point go in, and a list of places comes out.

use std::fmt;

use serde::Serialize;

use super::grid::Grid;
use crate::engine::Engine;
use crate::gazetteer::Place;
use crate::geo::Point;
use crate::record::PlaceJson;
use crate::record::words::describe;
use crate::resolver::Area;

const COMPASS: [&str; 16] =
    ["N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"];

#[derive(Clone, Copy)]
pub struct ListingSettings {
    pub count: usize,
    pub towns_only: bool,
}

impl ListingSettings {
    fn wants(self, place: &Place) -> bool {
        // Without parts of towns, and those that are abandoned, destroyed or historical.
        let is_town = place.feature_code.starts_with("PPL") && !place.feature_code.ends_with(['X', 'Q', 'W', 'H']);
        is_town || !self.towns_only
    }
}

/// It displays as a table, and serialises as an array.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Listing<T> {
    rows: Vec<T>,
    #[serde(skip)]
    grid: Grid,
}

impl<T> fmt::Display for Listing<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.rows.is_empty() { writeln!(f, "no places") } else { self.grid.fmt(f) }
    }
}

fn cells(place: &Place) -> [String; 5] {
    let known = |number: u64| if number == 0 { "-".into() } else { number.to_string() };
    let [lat, lon] = [place.point.lat(), place.point.lon()].map(|degrees| format!("{degrees:.4}"));
    [lat, lon, known(place.population), known(place.geonameid.unwrap_or(0).into()), describe(place)]
}

#[derive(Serialize)]
pub struct Candidate<'e> {
    r#match: &'static str,
    place: PlaceJson<'e>,
}

/// The places that `name` could mean, and how many there are in all.
pub fn namesakes<'e>(
    engine: &'e Engine,
    name: &str,
    home: Option<&Area>,
    settings: ListingSettings,
) -> (Listing<Candidate<'e>>, usize) {
    let mut found = home.map_or_else(|| engine.lookup(name), |home| engine.lookup_near(name, home));
    found.retain(|(place, _)| settings.wants(place));
    let mut grid = Grid::new(&["MATCH", ">LAT", ">LON", ">POPULATION", ">GEONAMEID", "PLACE"]);
    let mut rows = Vec::new();
    for &(place, fit) in found.iter().take(settings.count) {
        grid.push([fit.as_str().into()].into_iter().chain(cells(&place)));
        rows.push(Candidate { r#match: fit.as_str(), place: place.into() });
    }
    (Listing { rows, grid }, found.len())
}

#[derive(Serialize)]
pub struct Neighbour<'e> {
    distance_km: f64,
    /// From the point given to the place. Absent, like `direction`, where they are the same.
    bearing: Option<f64>,
    direction: Option<&'static str>,
    place: PlaceJson<'e>,
}

pub fn neighbours(engine: &Engine, here: Point, settings: ListingSettings) -> Listing<Neighbour<'_>> {
    let mut places = engine.near(here, settings.count, |place| settings.wants(place));
    // The search ranks in single precision.
    places.sort_by(|a, b| here.distance_km(a.point).total_cmp(&here.distance_km(b.point)));
    let mut grid = Grid::new(&[">KM", ">BEARING", ">LAT", ">LON", ">POPULATION", ">GEONAMEID", "PLACE"]);
    let mut rows = Vec::new();
    for place in places {
        let distance_km = (here.distance_km(place.point) * 1000.0).round() / 1000.0;
        let bearing = (distance_km > 0.0).then(|| (here.bearing_to(place.point) * 10.0).round() % 3600.0 / 10.0);
        let direction = bearing.map(|bearing| COMPASS[(bearing / 22.5).round() as usize % COMPASS.len()]);
        let way =
            direction.zip(bearing).map(|(direction, bearing)| format!("{direction} {:03}°", bearing.round() % 360.0));
        grid.push([format!("{distance_km:.1}"), way.unwrap_or("-".into())].into_iter().chain(cells(&place)));
        rows.push(Neighbour { distance_km, bearing, direction, place: place.into() });
    }
    Listing { rows, grid }
}
