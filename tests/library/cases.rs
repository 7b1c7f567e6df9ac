//! Short hard cases, each of a kind that users of other geoparsers have reported.

use serde::Deserialize;
use toposift::{Mention, Usage};

use crate::support::{data, parse, point};

#[derive(Deserialize)]
struct Case {
    id: String,
    kind: String,
    text: String,
    expect: Vec<Expected>,
    forbid: Vec<String>,
}

#[derive(Deserialize)]
struct Expected {
    text: String,
    lat: f64,
    lon: f64,
    within_km: f64,
}

impl Case {
    /// Each expected text overlaps a mention that is placed close enough, and no forbidden one is a literal place.
    fn passes(&self) -> bool {
        let mentions = parse(&self.text);
        let meets = |expected: &Expected| {
            let start = self.text.find(&expected.text).unwrap();
            let overlaps =
                |mention: &&Mention| mention.range().start < start + expected.text.len() && start < mention.range().end;
            let mut places = mentions.iter().filter(overlaps).filter_map(Mention::place);
            places.any(|place| place.point.distance_km(point(expected.lat, expected.lon)) <= expected.within_km)
        };
        let is_forbidden = |mention: &Mention| {
            mention.usage() == Usage::Literal && self.forbid.iter().any(|text| text == mention.text())
        };
        self.expect.iter().all(meets) && !mentions.iter().any(is_forbidden)
    }
}

/// How many cases there are, and those that fail.
fn run(file: &str) -> (usize, Vec<Case>) {
    let lines = std::fs::read_to_string(data(file)).unwrap();
    let cases = lines.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let failed: Vec<Case> = cases.filter(|case| !case.passes()).collect();
    failed.iter().for_each(|case| println!("{}: {}\n  {:?}", case.id, case.text, parse(&case.text)));
    (lines.lines().count(), failed)
}

#[test]
fn reported_cases() {
    let (count, failed) = run("cases.jsonl");
    assert!(failed.iter().all(|case| !["relative-offset", "coordinates", "grid-reference"].contains(&&case.kind[..])));
    assert!(count - failed.len() >= 33, "{} of {count} fail", failed.len());
}

#[test]
fn more_cases_of_each_kind() {
    let (count, failed) = run("more-cases.jsonl");
    assert!(failed.len() * 10 <= count, "{} of {count} fail", failed.len());
}
