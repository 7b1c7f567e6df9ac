//! The home area on the command line: learning it, naming countries, and measuring a feed against its true points.

mod district;
mod folder;

use std::io::Write;

use district::{ALABAMA, NEPAL, WORLD_NEWS, reports};
use folder::Folder;
use serde_json::{Value, json};

/// In England, unless the home is in Alabama.
const AMBIGUOUS: &str = "Flooding in Oxford.\n";

fn last(list: Value) -> Value {
    list.as_array().unwrap().last().unwrap().clone()
}

/// The country that the last record of `in.txt` is about, and what was said.
fn last_country(folder: &Folder, flags: &str) -> (Value, String) {
    let run = folder.run(format!("parse in.txt --input-format lines {flags}").trim_end());
    assert_eq!(run.status, 0, "{}", run.err);
    (last(run.field("/focus/country")), run.err)
}

#[test]
fn a_local_feed_learns_its_home_and_says_how_to_give_it() {
    let folder = Folder::new();
    folder.write("in.txt", reports(&ALABAMA, 12) + AMBIGUOUS);
    assert_eq!(last_country(&folder, ""), (json!("GB"), String::new()));
    let (country, said) = last_country(&folder, "--learn-home");
    assert_eq!((country, said.lines().count()), (json!("US"), 1), "{said}");
    assert!(said.starts_with("toposift: in.txt:6: the learned home area is ") && said.contains("Alabama"), "{said}");

    let flag = said.split(['(', ')']).nth(1).unwrap();
    let lines = |flag| folder.run(&format!("parse in.txt --input-format lines {flag}")).lines().split_off(5);
    assert_eq!(lines("--learn-home"), lines(flag));
}

#[test]
fn world_news_learns_none_and_is_parsed_as_without_the_flag() {
    let folder = Folder::new();
    folder.write("in.txt", reports(&WORLD_NEWS, 60));
    let run = folder.run("parse in.txt --input-format lines --learn-home");
    assert_eq!(run.out, folder.run("parse in.txt --input-format lines").out);
    assert!(run.err.starts_with("toposift: learned no home area") && run.err.lines().count() == 1, "{}", run.err);
}

#[test]
fn a_stream_that_moves_is_followed_alike_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("in.txt", reports(&NEPAL, 100) + AMBIGUOUS + &reports(&ALABAMA, 100) + AMBIGUOUS);
    let [one, four] =
        [1, 4].map(|n| folder.run(&format!("parse in.txt --input-format lines --learn-home --threads {n}")));
    assert_eq!((&one.out, &one.err), (&four.out, &four.err));
    let countries = one.field("/focus/country");
    assert!(countries[100] != "US" && countries[201] == "US", "{countries}");
    let said: Vec<_> = one.err.lines().collect();
    assert!(said[0].contains(", NP (") && said[said.len() - 1].contains("has moved to"), "{said:?}");
    assert!(said[said.len() - 1].contains("Alabama") && said.len() <= 4, "{said:?}");
}

#[test]
fn a_given_home_holds_until_another_is_learned_and_a_wall_stays() {
    let folder = Folder::new();
    folder.write("in.txt", AMBIGUOUS);
    assert_eq!(last_country(&folder, "--learn-home --near 33.6,-85.8").0, "US");
    folder.write("in.txt", reports(&ALABAMA, 12) + AMBIGUOUS);
    assert_eq!(last_country(&folder, "--learn-home --near 51.7,-1.2").0, "US");
    assert_eq!(last_country(&folder, "--learn-home --country GB").0, "US");
    assert_eq!(last_country(&folder, "--learn-home --country GB --within").0, "GB");
    folder.assert_refuses("parse in.txt --learn-home --within", "--within needs a value");
}

#[test]
fn geometry_teaches_the_home_and_still_wins_for_its_own_record() {
    let folder = Folder::new();
    let radios = (0..8).map(|n| json!({"text": "All well.", "lat": 33.5 + 0.03 * f64::from(n), "lon": -85.8}));
    let texts = [json!({"text": AMBIGUOUS}), json!({"text": AMBIGUOUS, "lat": 51.7, "lon": -1.2})];
    folder.write("in.jsonl", String::from_iter(radios.chain(texts).map(|record| format!("{record}\n"))));
    let countries = |flags| folder.run(&format!("parse in.jsonl {flags}")).field("/focus/country");
    let learned = countries("--learn-home");
    assert_eq!([&learned[8], &learned[9]], ["US", "GB"]);
    // A given home is the way out when a file's coordinates are wrong.
    assert_eq!(countries("--learn-home --country GB")[8], "GB");
}

fn parse_with_countries(folder: &Folder, flag: &str, countries: &str) -> (Value, String) {
    let output = folder.command("parse in.txt").args([flag, countries]).output().unwrap();
    let record: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (record["focus"]["country"].clone(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn countries_go_by_name_as_well_as_by_code() {
    let folder = Folder::new();
    folder.write("in.txt", "Flooding in Hyderabad.");
    assert_eq!(folder.json("parse in.txt")["focus"]["country"], "IN");
    for countries in ["pk", "Pakistan", "PAKISTAN", "Nepal, Pakistan", "Korea, Republic of,Pakistan,UK", "Georgia,PK"] {
        for flag in ["--country", "--within"] {
            assert_eq!(parse_with_countries(&folder, flag, countries), (json!("PK"), String::new()), "{countries}");
        }
    }
    for (countries, cause) in [
        ("NP,XX", "--country: no country has the ISO code XX"),
        ("Pakisstan", "no country is called \"Pakisstan\"; the closest is \"Pakistan\""),
        ("Scotland", "for Scotland, GB (ADM1), use --near"),
        ("Congo", "\"Congo\" may be "),
        ("NP,", "no country is called \"\""),
    ] {
        let (country, said) = parse_with_countries(&folder, "--country", countries);
        assert!(country.is_null() && said.contains(cause), "{countries}: {said}");
    }
}

#[test]
fn a_regional_pack_with_no_home_gets_a_hint() {
    let folder = Folder::new();
    folder.write("in.txt", AMBIGUOUS).write("region.pack", include_bytes!("data/v1.pack"));
    let said = |flags: &str| last_country(&folder, &format!("--gazetteer region.pack {flags}")).1;
    let hint = said("");
    assert!(
        hint.starts_with("toposift: hint: ") && hint.contains("region.pack") && hint.lines().count() == 1,
        "{hint}"
    );
    for flags in ["--near Oxford", "--country Nepal", "--within NP", "--learn-home", "--no-world --country Nepal"] {
        assert!(!said(flags).contains("hint"), "{flags}");
    }
    folder.write("region.pack", include_bytes!("../models/world.pack"));
    assert_eq!(said(""), "");
}

/// In order: on the spot; 3 km off; 20 km off; far; with no place; on the spot, with a stray; and with no true point.
const FEED: &str = "text,lat,lon
Flooding in Kathmandu.,27.7017,85.3206
Flooding in Kathmandu.,27.7287,85.3206
Flooding in Kathmandu.,27.8817,85.3206
Flooding in Kathmandu.,28.2,85.3206
All is well.,27.7,85.3
\"Flooding in Kathmandu. Roads in Kathmandu are closed, as are those in Lisbon.\",27.7017,85.3206
Flooding in Kathmandu.,,
";

#[test]
fn a_feed_is_measured_against_its_true_points() {
    let folder = Folder::new();
    folder.write("feed.csv", FEED);
    let report = folder.json("eval --feed feed.csv --json");
    let sixths = ["250m", "1km", "5km", "far", "none", "stray"].map(|name| report[name].as_f64().unwrap() * 0.06);
    assert_eq!(sixths.map(f64::round), [2.0, 2.0, 3.0, 1.0, 1.0, 1.0], "{report}");
    assert_eq!((&report["records"], &report["covered"]), (&json!(6), &json!(60.0)));
    let claimed = folder.run("parse feed.csv --country NP").field("/mentions/0/local_confidence");
    let calibration = &folder.json("eval --feed feed.csv --country NP --json")["local_calibration"];
    let bins = calibration["bins"].as_array().unwrap().iter();
    let sum = |name: &str| -> f64 {
        bins.clone().filter_map(|bin| Some(bin[name].as_f64()? * bin["predictions"].as_f64()?)).sum()
    };
    assert_eq!((&calibration["predictions"], sum("accuracy").round()), (&json!(5), 3.0));
    assert!(sum("confidence") >= 4.0 * claimed[0].as_f64().unwrap() && calibration["ece"].is_number());
    assert_eq!(report["warnings"], json!(["feed.csv: 1 records have no true point, and are not scored"]));

    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzipped.write_all(FEED.as_bytes()).unwrap();
    folder.write("feed.csv.gz", gzipped.finish().unwrap());
    let table = folder.run("eval --feed feed.csv feed.csv.gz").out;
    let pooled: Vec<_> = table.lines().last().unwrap().split_whitespace().take(9).collect();
    assert_eq!(pooled, ["all", "12", "33.3", "33.3", "50.0", "16.7", "16.7", "16.7", "60.0"], "{table}");
}

#[test]
fn the_true_point_is_neither_a_home_nor_a_clue() {
    let folder = Folder::new();
    let record = |text: &str, n: u32| json!({"body": text, "lat": 33.61 + 0.01 * f64::from(n), "lon": -85.83});
    let ambiguous = String::from_iter((0..10).map(|n| format!("{}\n", record(AMBIGUOUS, n))));
    folder.write("feed.jsonl", &ambiguous);
    let scored = |flags| folder.json(&format!("eval --feed feed.jsonl --text-field body --json{flags}"));
    assert_eq!(
        ["", " --learn-home", " --near 33.6,-85.8"].map(|flags| scored(flags)["far"].clone()),
        [100.0, 100.0, 0.0]
    );

    // Records with no true point still teach the home.
    let earlier = String::from_iter(reports(&ALABAMA, 12).lines().map(|text| format!("{}\n", json!({"body": text}))));
    folder.write("feed.jsonl", earlier + &ambiguous);
    let report = scored(" --learn-home");
    assert_eq!(report["far"], 0.0);
    assert!(report["feeds"][0]["learned_home"]["nearest_town"].as_str().unwrap().contains("Alabama"));
}

#[test]
fn a_feed_that_cannot_be_scored_says_why() {
    let folder = Folder::new();
    folder.write("bare.jsonl", "{\"text\": \"Fire in Lisbon\"}\n");
    folder.assert_refuses("eval --feed bare.jsonl", "bare.jsonl: none of its 1 records has a true point");
    folder.assert_refuses("eval --feed gone.jsonl", "gone.jsonl: No such file");
    folder.assert_refuses("eval --feed bare.jsonl --oracle-spans", "cannot be used with");
    folder.assert_refuses("eval bare.jsonl --text-field body", "--feed");
    folder.assert_refuses("eval bare.jsonl", "--feed");

    folder.write("cut.jsonl", "{\"text\": \"Fi\n{\"text\": \"Fire in Lisbon\", \"lat\": 38.72, \"lon\": -9.14}\n");
    let run = folder.run("eval --feed cut.jsonl --json");
    assert!(run.status == 1 && run.err.contains("cut.jsonl:1") && run.out.contains("\"5km\": 100.0"), "{}", run.err);
}
