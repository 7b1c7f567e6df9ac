//! Each record's clues go in, and a home comes out once enough of the recent ones agree. It knows no engine.

use std::collections::VecDeque;

use super::Home;
use super::clues::Clue;
use super::cluster::{Evidence, REACH_KM};

const LEAST_RECORDS: usize = 6;
/// Three that are fairly sure.
const LEAST_PLACES: f64 = 2.4;
/// Of all the evidence. The densest cluster of world or national news has under a third.
const SHARE_TO_CHOOSE: f64 = 0.4;
/// Less, so that a home does not come and go.
const SHARE_TO_KEEP: f64 = 0.2;

#[derive(Default)]
pub struct Learner {
    /// The clues of each recent record that had any, oldest first.
    window: VecDeque<Vec<Clue>>,
    unreviewed: usize,
    home: Option<Home>,
}

impl Learner {
    /// So many records are remembered.
    const WINDOW: usize = 96;

    /// Goes on from a home, with the clues of earlier records, newest first. It takes no more than it remembers.
    #[cfg(any(feature = "station", test))]
    pub fn resume(home: Option<Home>, earlier: impl Iterator<Item = Vec<Clue>>) -> Learner {
        let mut learner = Learner { home, ..Learner::default() };
        for clues in earlier.filter(|clues| !clues.is_empty()).take(Learner::WINDOW) {
            learner.window.push_front(clues);
        }
        learner.review();
        learner
    }

    pub fn home(&self) -> Option<Home> {
        self.home
    }

    /// Takes the clues of the next record.
    pub fn observe(&mut self, clues: Vec<Clue>) {
        if clues.is_empty() {
            return;
        }
        if self.window.len() == Learner::WINDOW {
            self.window.pop_front();
        }
        self.window.push_back(clues);
        self.unreviewed += 1;
        // A review costs more than a parse, and one record changes little among many.
        if self.unreviewed >= self.window.len() / 8 {
            self.review();
        }
    }

    fn review(&mut self) {
        self.unreviewed = 0;
        if self.window.len() < LEAST_RECORDS {
            return;
        }
        let evidence = Evidence::of(self.window.iter());
        let found = evidence.densest().filter(|found| {
            let support = evidence.support(found.centre, REACH_KM);
            support.places >= LEAST_PLACES && support.records >= LEAST_RECORDS && support.has_share(SHARE_TO_CHOOSE)
        });
        let holds = |home: &Home| evidence.support(home.centre, home.radius_km.max(REACH_KM)).has_share(SHARE_TO_KEEP);
        self.home = match (self.home, found) {
            (Some(home), Some(found)) if still_serves(home, found) => Some(home),
            (home, found) => found.or(home.filter(holds)),
        };
    }
}

/// A home grows more readily than it shrinks. So it does not swing between two sizes, and it errs toward the wider.
fn still_serves(home: Home, found: Home) -> bool {
    home.centre.distance_km(found.centre) <= home.radius_km.max(found.radius_km) / 2.0
        && (home.radius_km / 3.5..1.5 * home.radius_km).contains(&found.radius_km)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Point;
    use crate::record::home::clues::Namesake;

    const VALLEY: Point = Point { lat: 46.0, lon: 8.0 };
    const COAST: Point = Point { lat: -33.0, lon: 151.0 };

    fn sure(point: Point) -> Clue {
        Clue::Local(vec![Namesake { point, weight: 0.9 }])
    }

    /// One of twenty towns, spread evenly within `km`.
    fn town(centre: Point, km: f64, number: usize) -> Point {
        let step = (number * 7 % 20) as f64;
        centre.destination(step * 137.5, km * (step / 19.0).sqrt())
    }

    fn anywhere(random: &mut fastrand::Rng) -> Point {
        Point { lat: random.f64() * 120.0 - 60.0, lon: random.f64() * 360.0 - 180.0 }
    }

    /// Gives the home after each record, each of one clue.
    fn follow(learner: &mut Learner, clues: impl Iterator<Item = Clue>) -> Vec<Option<Home>> {
        let after = |clue| {
            learner.observe(vec![clue]);
            learner.home()
        };
        clues.map(after).collect()
    }

    fn learned(clues: impl Iterator<Item = Clue>) -> Vec<Option<Home>> {
        follow(&mut Learner::default(), clues)
    }

    fn towns(centre: Point, count: usize) -> impl Iterator<Item = Clue> {
        (0..count).map(move |number| sure(town(centre, 30.0, number)))
    }

    fn is_at(home: Option<Home>, centre: Point) -> bool {
        home.is_some_and(|home| home.centre.distance_km(centre) <= home.radius_km)
    }

    #[test]
    fn a_district_is_found_soon_and_then_stays_put() {
        let mut homes = learned(towns(VALLEY, 500));
        assert_eq!(homes.iter().position(Option::is_some), Some(LEAST_RECORDS - 1));
        assert!(is_at(homes[499], VALLEY));
        homes.dedup();
        assert!(homes.len() <= 3, "{homes:?}");
    }

    #[test]
    fn the_radius_follows_the_spread_of_the_places() {
        for (spread_km, radii_km) in [(2.0, 20.0..=20.0), (40.0, 30.0..=80.0), (120.0, 90.0..=200.0)] {
            let home = learned((0..200).map(|number| sure(town(VALLEY, spread_km, number))))[199].unwrap();
            assert!(radii_km.contains(&home.radius_km), "{spread_km}: {home:?}");
        }
    }

    #[test]
    fn one_far_place_named_most_often_is_no_home_and_does_not_hide_one() {
        assert!(learned((0..200).map(|_| sure(COAST))).iter().all(Option::is_none));
        let homes = learned(towns(VALLEY, 60).flat_map(|clue| [sure(COAST), sure(COAST), clue]));
        assert!(is_at(homes[179], VALLEY) && !homes.iter().any(|&home| is_at(home, COAST)));
    }

    #[test]
    fn lesser_namesakes_that_lie_together_outweigh_scattered_famous_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        let famous: Vec<_> = (0..20).map(|_| anywhere(&mut random)).collect();
        let clues = |has_namesakes: bool| {
            let clue = |number: usize| {
                let local = Namesake { point: town(VALLEY, 30.0, number), weight: 0.3 };
                let far = Namesake { point: famous[number % 20], weight: 0.9 };
                match number % 20 {
                    0 => sure(local.point),
                    _ => Clue::Local([far].into_iter().chain(has_namesakes.then_some(local)).collect()),
                }
            };
            (0..40).map(clue).collect::<Vec<_>>().into_iter()
        };
        assert!(is_at(learned(clues(true))[39], VALLEY));
        assert_eq!(learned(clues(false))[39], None);
    }

    #[test]
    fn world_news_has_no_home_though_a_sixth_of_it_is_from_one_district() {
        let mut random = fastrand::Rng::with_seed(2);
        let clue = |n: usize| sure(if n % 6 == 5 { town(VALLEY, 30.0, n / 6) } else { anywhere(&mut random) });
        assert!(learned((0..1000).map(clue)).iter().all(Option::is_none));
    }

    #[test]
    fn a_country_counts_only_against_a_home_that_is_far_from_it() {
        for (centre, has_home) in [(VALLEY, true), (COAST, false)] {
            let country = |number| Clue::Wide { centre: town(centre, 200.0, number), radius_km: 400.0 };
            let clues = towns(VALLEY, 10).zip(0..).flat_map(|(clue, n)| [country(2 * n), country(2 * n + 1), clue]);
            assert_eq!(learned(clues)[29].is_some(), has_home);
        }
    }

    #[test]
    fn one_record_is_not_enough_however_many_places_it_has() {
        let mut learner = Learner::default();
        learner.observe(towns(VALLEY, 20).collect());
        assert!(follow(&mut learner, (0..10).map(|_| sure(COAST))).iter().all(Option::is_none));
    }

    #[test]
    fn a_stream_that_moves_is_followed_and_one_that_scatters_loses_its_home() {
        let (mut learner, mut random) = (Learner::default(), fastrand::Rng::with_seed(3));
        follow(&mut learner, towns(VALLEY, 300));
        let homes = follow(&mut learner, towns(COAST, 100));
        assert!(is_at(homes[20], VALLEY) && homes[65..].iter().all(|&home| is_at(home, COAST)));
        let homes = follow(&mut learner, (0..100).map(|_| sure(anywhere(&mut random))));
        assert!(is_at(homes[40], COAST) && homes[99].is_none());
    }

    #[test]
    fn records_with_no_clue_do_not_push_out_the_others() {
        let mut learner = Learner::default();
        for clue in towns(VALLEY, LEAST_RECORDS) {
            (0..200).for_each(|_| learner.observe(Vec::new()));
            learner.observe(vec![clue]);
        }
        assert!(is_at(learner.home(), VALLEY));
    }

    #[test]
    fn a_district_may_straddle_the_antimeridian() {
        let islands = Point { lat: -17.0, lon: 180.0 };
        let home = learned(towns(islands, 40))[39];
        assert!(is_at(home, islands) && home.unwrap().radius_km < 80.0, "{home:?}");
    }

    #[test]
    fn a_resumed_home_stands_unless_the_earlier_records_speak_against_it() {
        let home = Some(Home { centre: VALLEY, radius_km: 44.0 });
        let resumed = |centre, count| Learner::resume(home, towns(centre, count).map(|clue| vec![clue])).home();
        assert_eq!([resumed(VALLEY, 0), resumed(COAST, 3), resumed(VALLEY, 500)], [home; 3]);
        assert!(is_at(resumed(COAST, 50), COAST));
    }
}
