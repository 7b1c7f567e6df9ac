//! Streets, junctions and addresses in each output. The pack is of the made-up town in the gazetteer builder's tests.

mod folder;

use folder::{Folder, assert_near};
use serde_json::{Value, json};

const TEXTS: &str =
    "Crash at Nelson St & Union St.\nPlease look in on 326 Union Street.\nA pole is leaning over Juniper Avenue.\n";

fn with_town() -> Folder {
    let folder = Folder::new();
    folder.write("town.pack", include_bytes!("data/v1-streets.pack")).write("a.log", TEXTS);
    folder
}

fn parse(flags: &str) -> String {
    let run =
        with_town().run(&format!("parse a.log --input-format lines --gazetteer town.pack --near=-3.6,39.8,15 {flags}"));
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    run.out
}

#[test]
fn json_lines_has_the_new_kinds_and_fields_only_with_a_pack_of_streets() {
    let records: Vec<Value> =
        parse("--output-format jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let facts = records.iter().map(|record| {
        let (mention, focus) = (&record["mentions"][0], &record["focus"]);
        assert!(mention["place"] == *focus && focus["osm_id"].as_str().unwrap().starts_with("way/"));
        json!([mention["kind"], focus["feature_code"], focus["name"], focus["cross_street"], focus["house_number"]])
    });
    let expected = json!([
        ["junction", "RDJCT", "Nelson Street", "Union Street", null],
        ["address", "HSE", "Union Street", null, "326"],
        ["name", "ST", "Juniper Avenue", null, null]
    ]);
    assert_eq!(Value::from_iter(facts), expected);

    let engine = toposift::Engine::builder().gazetteer("tests/data/v1-streets.pack").build().unwrap();
    let owned = engine.parser().parse_record("", TEXTS.lines().next().unwrap());
    assert_eq!(serde_json::to_value(&owned).unwrap()["focus"], records[0]["focus"]);

    let without = with_town().run("parse a.log --input-format lines").out;
    assert!(["junction", "address", "osm_id"].iter().all(|word| !without.contains(word)));
}

#[test]
fn maps_label_each_and_draw_a_streets_line() {
    let geojson: Value = serde_json::from_str(&parse("--output-format geojson")).unwrap();
    let describe = |feature: &Value| {
        json!([feature["geometry"]["type"], feature["properties"]["kind"], feature["properties"]["label"]])
    };
    let expected = json!([
        ["Point", "junction", "Nelson Street & Union Street"],
        ["Point", "address", "326 Union Street"],
        ["Point", "name", "Juniper Avenue"],
        ["MultiLineString", "line", "Juniper Avenue"]
    ]);
    assert_eq!(Value::from_iter(geojson["features"].as_array().unwrap().iter().map(describe)), expected);

    assert_eq!(parse("--output-format kml").matches("<LineString>").count(), 2);
    assert!(parse("--output-format cot").contains(r#"callsign="Nelson Street &amp; Union Street""#));
    assert!(parse("--output-format table").contains("326 Union Street, "));
    assert!(parse("--output-format csv").lines().skip(1).all(|row| row.contains(",way/")));

    let page = parse("--output-format html");
    assert!(
        page.contains(r#""credit":"© OpenStreetMap contributors"#) && page.contains(r#""lines":[{"type":"LineString""#)
    );
    assert!(!with_town().run("parse a.log --output-format html").out.contains(r#""credit":"#));
}

#[test]
fn radio_frames_keep_the_kinds() {
    let folder = with_town();
    assert_eq!(folder.run("parse a.log --input-format lines --gazetteer town.pack --near=-3.6,39.8,15 --output-format postcard -o frames").status, 0);
    let decoded = folder.json("decode frames --output-format geojson");
    let features = decoded["features"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(features.iter().map(|feature| &feature["properties"]["kind"])),
        ["junction", "address", "name"]
    );
    let named = folder.json("decode frames --gazetteer town.pack --output-format geojson");
    assert_eq!(named["features"][2]["properties"]["label"], "Juniper Avenue");
    assert!(named["features"][0]["properties"]["label"].as_str().unwrap().contains("Nelson Street"));
    assert_near(&features[0]["properties"]["lon"], 39.8072, 0.0001);
}

#[test]
fn info_lookup_and_near_show_streets() {
    let folder = with_town();
    let info = &folder.json("info town.pack --json")[0];
    assert!(["streets", "junctions", "house_numbers"].iter().all(|count| info[count].as_u64() > Some(20)), "{info}");
    assert!(folder.run("info town.pack").out.contains("OpenStreetMap contributors"));
    assert_eq!(folder.json("lookup 300 Union St --gazetteer town.pack --json")[0]["place"]["house_number"], "300");
    assert!(folder.run("near -3.59865 39.8072 --gazetteer town.pack").out.contains("Street & "));
}

#[test]
fn the_readmes_examples_print_what_it_shows() {
    let session = include_str!("../README.md").split("```").nth(1).unwrap();
    let examples: Vec<&str> = session.split("$ echo \"").skip(1).collect();
    assert_eq!(examples.len(), 2);
    let folder = Folder::new();
    folder.write("examples/midtown.pack", include_bytes!("../examples/midtown.pack"));
    for example in examples {
        let (text, rest) = example.split_once("\" | toposift ").unwrap();
        let (arguments, shown) = rest.split_once('\n').unwrap();
        let run = folder.write("stdin", text).run(&format!("{arguments} stdin --output-format table"));
        assert_eq!(run.out, shown);
    }
}
