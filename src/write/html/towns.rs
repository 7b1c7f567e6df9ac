//! Chooses the towns that a page shows for orientation: villages close to each point, and cities further out.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::engine::Engine;
use crate::gazetteer::Place;
use crate::geo::Point;
#[cfg(feature = "station")]
use crate::geo::{Bounds, plane::GridPoint};

/// Points in one cell of this many degrees share their villages.
const VILLAGE_CELL_DEGREES: f64 = 0.125;
const VILLAGES_A_CELL: usize = 16;
/// Each search is slow on a small board, so later cells get only cities.
const MOST_VILLAGE_CELLS: usize = 300;
/// A cell of each size gets the largest cities in it and its eight neighbours.
const CITY_CELL_DEGREES: [f64; 2] = [1.0, 6.0];
const CITIES_A_CELL: usize = 20;
const CITY_POPULATION: u64 = 10_000;

/// Name, latitude, longitude and population.
pub type Town<'e> = (&'e str, f64, f64, u64);

pub struct Towns<'e> {
    engine: &'e Engine,
    /// The world's, largest first, once any is needed. One pass for all is far quicker than a search for each cell.
    cities: Option<Vec<Town<'e>>>,
    village_cells: HashSet<[i32; 2]>,
    city_cells: [HashSet<[i32; 2]>; CITY_CELL_DEGREES.len()],
    known: HashSet<[u64; 2]>,
    new: Vec<Town<'e>>,
}

/// Not a part of a town, nor one that is gone.
fn is_town(place: &Place) -> bool {
    !matches!(place.feature_code.strip_prefix("PPL"), None | Some("X" | "H" | "Q" | "W"))
}

fn town<'e>(place: Place<'e>) -> Town<'e> {
    (place.name, place.point.lat(), place.point.lon(), place.population)
}

fn cell(point: Point, degrees: f64) -> [i32; 2] {
    [point.lat(), point.lon()].map(|position| (position / degrees).floor() as i32)
}

fn cities(engine: &Engine) -> Vec<Town<'_>> {
    let is_city = |place: &Place| place.population >= CITY_POPULATION && is_town(place);
    let all =
        Point::new(0.0, 0.0).map(|anywhere| engine.places_near(anywhere, usize::MAX, is_city)).unwrap_or_default();
    let mut cities: Vec<_> = all.into_iter().map(town).collect();
    cities.shrink_to_fit();
    cities.sort_by_key(|&(.., population)| Reverse(population));
    cities
}

impl<'e> Towns<'e> {
    pub fn new(engine: &'e Engine) -> Self {
        let (village_cells, city_cells, known) = Default::default();
        Towns { engine, cities: None, village_cells, city_cells, known, new: Vec::new() }
    }

    /// Villages say nothing of where the centre of a wide area is.
    pub fn gather(&mut self, point: Point, is_wide: bool) {
        let mut found: Vec<Town> = Vec::new();
        let own_cell = cell(point, VILLAGE_CELL_DEGREES);
        if !is_wide && self.village_cells.len() < MOST_VILLAGE_CELLS && self.village_cells.insert(own_cell) {
            found.extend(self.engine.places_near(point, VILLAGES_A_CELL, is_town).into_iter().map(town));
        }
        let cities = self.cities.get_or_insert_with(|| cities(self.engine));
        for (degrees, cells) in CITY_CELL_DEGREES.into_iter().zip(&mut self.city_cells) {
            let cell = cell(point, degrees);
            if cells.insert(cell) {
                let [middle_lat, middle_lon] = cell.map(|index| (f64::from(index) + 0.5) * degrees);
                let is_near = |apart: f64| apart.abs() <= 1.5 * degrees || apart.abs() >= 360.0 - 1.5 * degrees;
                let near =
                    cities.iter().filter(|(_, lat, lon, _)| is_near(lat - middle_lat) && is_near(lon - middle_lon));
                found.extend(near.take(CITIES_A_CELL));
            }
        }
        found.retain(|&(_, lat, lon, _)| self.known.insert([lat.to_bits(), lon.to_bits()]));
        self.new.append(&mut found);
    }

    /// The largest cities in a view and, if that is small, the villages around its middle.
    #[cfg(feature = "station")]
    pub fn in_view(&mut self, bounds: Bounds) -> Vec<Town<'e>> {
        const OF_EACH: usize = 250;
        const WIDEST_WITH_VILLAGES_METRES: f64 = 250_000.0;
        let is_in_view = |&(_, lat, lon, _): &Town| bounds.meets(Bounds::at(GridPoint::of(Point { lat, lon })));
        let cities =
            self.cities.get_or_insert_with(|| cities(self.engine)).iter().copied().filter(is_in_view).take(OF_EACH);
        let count = if bounds.radius_metres() <= WIDEST_WITH_VILLAGES_METRES { OF_EACH } else { 0 };
        let is_village = |place: &Place| is_town(place) && place.population < CITY_POPULATION;
        let villages = self.engine.places_near(bounds.centre().point(), count, is_village).into_iter().map(town);
        cities.chain(villages.filter(is_in_view)).collect()
    }

    /// The towns gathered since the last call. None comes twice.
    pub fn take(&mut self) -> Vec<Town<'e>> {
        std::mem::take(&mut self.new)
    }
}
