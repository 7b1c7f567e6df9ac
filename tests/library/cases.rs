//! Short hard cases, each of a kind that users of other geoparsers have reported.

use serde::Deserialize;
use toposift::{Mention, Usage};

use crate::support::{data, parse, point};

#[derive(Deserialize)]
struct Case {
    id: String,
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

/// A new failure is an error, and so is a listed one that now passes, so that the list stays true.
#[track_caller]
fn assert_only_these_fail(file: &str, known_failures: &[&str]) {
    let lines = std::fs::read_to_string(data(file)).unwrap();
    let cases = lines.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let failed: Vec<Case> = cases.filter(|case| !case.passes()).collect();
    for case in &failed {
        println!("{}: {}\n  {:?}", case.id, case.text, parse(&case.text));
    }
    assert_eq!(Vec::from_iter(failed.iter().map(|case| &case.id)), known_failures);
}

#[test]
fn reported_cases() {
    assert_only_these_fail("cases.jsonl", &["demonym", "code-as-place", "non-latin-script"]);
}

#[test]
fn more_cases_of_each_kind() {
    assert_only_these_fail(
        "more-cases.jsonl",
        &["document-context-2", "fragment-2", "demonym-2", "city-or-region-1", "misspelling-1"],
    );
}
