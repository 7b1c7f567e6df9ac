//! The clues of some records go in, and the densest cluster of their distinct places comes out.

use std::collections::{BTreeMap, BTreeSet};

use super::Home;
use super::clues::{Clue, Namesake};
use crate::geo::Point;

/// A place supports a centre up to here.
pub const REACH_KM: f64 = 100.0;
/// A home's radius is half as much again as the distance that holds this share of the places around it.
const INNER_SHARE: f64 = 0.7;
const LEAST_RADIUS_KM: f64 = 20.0;
const MOST_RADIUS_KM: f64 = 200.0;
/// A little under a degree of latitude.
const LEAST_KM_A_DEGREE: f64 = 111.0;

/// One distinct clue.
struct Tally<'c> {
    /// As the newest record gave it.
    clue: &'c Clue,
    /// The positions of the records that gave it.
    records: Vec<usize>,
}

impl Tally<'_> {
    /// Many places say more than one place named many times, which may be the same mistake each time.
    fn weight(&self) -> f64 {
        (self.records.len() as f64).sqrt()
    }

    fn namesakes(&self) -> &[Namesake] {
        match self.clue {
            Clue::Local(namesakes) => namesakes,
            Clue::Wide { .. } => &[],
        }
    }

    fn likeliest_within(&self, centre: Point, km: f64) -> Option<Namesake> {
        // The latitude alone rules out most, and costs no trigonometry.
        let is_within = |point: Point| {
            (point.lat() - centre.lat()).abs() * LEAST_KM_A_DEGREE <= km && point.distance_km(centre) <= km
        };
        self.namesakes().iter().copied().find(|namesake| is_within(namesake.point))
    }

    /// What it weighs against a centre that it does not support.
    fn doubt(&self, of: Point) -> f64 {
        match *self.clue {
            Clue::Local(ref namesakes) => self.weight() * namesakes[0].weight,
            Clue::Wide { centre, radius_km } if centre.distance_km(of) > 2.0 * radius_km => self.weight(),
            Clue::Wide { .. } => 0.0,
        }
    }
}

/// How well the clues bear out a circle.
#[derive(Default)]
pub struct Support {
    /// The distinct places in it, each counted by how sure it is.
    pub places: f64,
    /// The records that name them.
    pub records: usize,
    weight_for: f64,
    weight_against: f64,
}

impl Support {
    /// Whether that much of the evidence is for it. With no evidence either way, it is.
    pub fn has_share(&self, share: f64) -> bool {
        self.weight_for >= share * (self.weight_for + self.weight_against)
    }
}

pub struct Evidence<'c>(Vec<Tally<'c>>);

impl<'c> Evidence<'c> {
    /// Oldest first.
    pub fn of(records: impl Iterator<Item = &'c Vec<Clue>>) -> Evidence<'c> {
        let mut tallies = BTreeMap::new();
        for (position, clues) in records.enumerate() {
            for clue in clues {
                let tally = tallies.entry(clue.key()).or_insert(Tally { clue, records: Vec::new() });
                tally.clue = clue;
                tally.records.push(position);
            }
        }
        Evidence(tallies.into_values().collect())
    }

    pub fn support(&self, centre: Point, km: f64) -> Support {
        let (mut support, mut records) = (Support::default(), BTreeSet::<usize>::new());
        for tally in &self.0 {
            if let Some(namesake) = tally.likeliest_within(centre, km) {
                support.places += namesake.weight;
                support.weight_for += tally.weight() * namesake.weight;
                records.extend(&tally.records);
            } else {
                support.weight_against += tally.doubt(centre);
            }
        }
        Support { records: records.len(), ..support }
    }

    /// A point of each clue that has one in the circle, with its weight.
    fn members(&self, centre: Point, km: f64) -> impl Iterator<Item = (Point, f64)> {
        self.0.iter().filter_map(move |tally| {
            let namesake = tally.likeliest_within(centre, km)?;
            Some((namesake.point, tally.weight() * namesake.weight))
        })
    }

    /// The circle around the cluster of the greatest weight, however little that is.
    pub fn densest(&self) -> Option<Home> {
        let seeds = self.0.iter().filter_map(|tally| Some(tally.namesakes().first()?.point));
        let seed = best(seeds, |seed| self.members(seed, REACH_KM).map(|(_, weight)| weight).sum())?;
        // The seed may lie at the cluster's edge, and a mean would be drawn off by one outlier.
        let members: Vec<_> = self.members(seed, REACH_KM).collect();
        let spread = |from: Point| members.iter().map(|&(to, weight)| weight * from.distance_km(to)).sum::<f64>();
        let middle = best(members.iter().map(|&(point, _)| point), |point| -spread(point))?;
        let [lat, lon] = [middle.lat(), middle.lon()].map(|degrees| (degrees * 100.0).round() / 100.0);
        Some(Home { centre: Point::checked(lat, lon)?, radius_km: self.radius_km(middle) })
    }

    fn radius_km(&self, centre: Point) -> f64 {
        let around = self.members(centre, 1.5 * REACH_KM);
        let mut distances: Vec<_> = around.map(|(point, weight)| (centre.distance_km(point), weight)).collect();
        distances.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut wanted = INNER_SHARE * distances.iter().map(|(_, weight)| weight).sum::<f64>();
        let last_inner = distances.into_iter().find(|(_, weight)| {
            wanted -= weight;
            wanted <= 0.0
        });
        last_inner.map_or(0.0, |(km, _)| (1.5 * km).round()).clamp(LEAST_RADIUS_KM, MOST_RADIUS_KM)
    }
}

fn best(points: impl Iterator<Item = Point>, score: impl Fn(Point) -> f64) -> Option<Point> {
    points.map(|point| (point, score(point))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(point, _)| point)
}
