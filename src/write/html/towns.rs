//! Chooses the towns that a page shows for orientation: villages close to each point, and cities further out.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::engine::Engine;
use crate::gazetteer::Place;
use crate::geo::Point;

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
    /// Those of each cell that has been searched, and how many more may be.
    villages: HashMap<[i32; 2], Vec<Town<'e>>>,
    searches_left: usize,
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
        let (villages, village_cells, city_cells, known) = Default::default();
        Towns {
            engine,
            cities: None,
            villages,
            searches_left: MOST_VILLAGE_CELLS,
            village_cells,
            city_cells,
            known,
            new: Vec::new(),
        }
    }

    /// Villages say nothing of where the centre of a wide area is.
    pub fn gather(&mut self, point: Point, is_wide: bool) {
        let mut found: Vec<Town> = Vec::new();
        let own_cell = cell(point, VILLAGE_CELL_DEGREES);
        if !is_wide && self.searches_left > 0 && !self.villages.contains_key(&own_cell) {
            self.searches_left -= 1;
            self.villages.insert(
                own_cell,
                self.engine.places_near(point, VILLAGES_A_CELL, is_town).into_iter().map(town).collect(),
            );
        }
        found.extend(
            self.villages
                .get(&own_cell)
                .filter(|_| !is_wide && self.village_cells.insert(own_cell))
                .into_iter()
                .flatten(),
        );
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

    /// Starts again for one answer of a station, which must be quick. What has been searched for is kept.
    #[cfg(feature = "station")]
    pub fn forget(&mut self) {
        const SEARCHES_AN_ANSWER: usize = 20;
        const MOST_KEPT_CELLS: usize = 2000;
        // Found now, so that the first message does not wait for them.
        let cities = self.cities.take().or_else(|| Some(cities(self.engine)));
        let villages = Some(std::mem::take(&mut self.villages)).filter(|kept| kept.len() < MOST_KEPT_CELLS);
        let villages = villages.unwrap_or_default();
        *self = Towns { cities, villages, searches_left: SEARCHES_AN_ANSWER, ..Towns::new(self.engine) };
    }

    /// The towns gathered since the last call. None comes twice.
    pub fn take(&mut self) -> Vec<Town<'e>> {
        std::mem::take(&mut self.new)
    }
}
