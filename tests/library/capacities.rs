use toposift::{Capacities, Engine, Options};

use crate::support::{ENGINE, jumble, labels, parse, parse_with, texts};

fn engine(change: impl FnOnce(&mut Capacities)) -> Result<Engine, toposift::Error> {
    let mut capacities = Capacities::default();
    change(&mut capacities);
    Engine::builder().capacities(capacities).build()
}

#[test]
fn the_number_of_cached_words_changes_no_result() {
    let forgetful = engine(|capacities| capacities.cached_words = 1).unwrap();
    let text = jumble(&mut fastrand::Rng::with_seed(11), 2500) + " PARIS, paris and Paris\0 in Llanfairpwllgwyngyll";
    let (expected, found) = (parse(&text), parse_with(&forgetful, &text, &Options::default()));
    assert!(expected.len() > 100);
    assert_eq!(format!("{found:?}"), format!("{expected:?}"));
}

#[test]
fn small_blocks_lose_no_mention() {
    let small = engine(|capacities| capacities.block_tokens = 256).unwrap();
    let text = "The river rose through the night, and by morning the road to Buenos Aires was cut. ".repeat(90);
    assert_eq!(texts(&parse_with(&small, &text, &Options::default())), ["Buenos Aires"; 90]);
}

#[test]
fn fewer_namesakes_leave_out_the_least_populous() {
    let few = engine(|capacities| capacities.namesakes = 16).unwrap();
    assert!(ENGINE.lookup("San Antonio").len() > 16);
    assert_eq!(few.lookup("San Antonio").len(), 16);
    assert_eq!(labels(&parse_with(&few, "Floods in San Antonio.", &Options::default())), ["San Antonio/Texas/US"]);
}

#[test]
fn a_capacity_out_of_range_is_named() {
    let message = |change: fn(&mut Capacities)| engine(change).unwrap_err().to_string();
    assert!(message(|capacities| capacities.cached_words = 0).contains("cached_words"));
    assert!(message(|capacities| capacities.block_tokens = 1025).contains("block_tokens"));
    assert!(message(|capacities| capacities.namesakes = 15).contains("namesakes"));
}
