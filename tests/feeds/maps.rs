use std::collections::HashSet;

use quick_xml::events::Event;
use serde_json::{Value, json};

use crate::folder::{Folder, assert_near};
use crate::with_samples;

pub fn properties(map: &Value, name: &str) -> Value {
    map["features"].as_array().unwrap().iter().map(|feature| feature["properties"][name].clone()).collect()
}

/// The texts of the elements, or the values of the attributes, of that name. The XML must be well formed.
pub fn in_xml(xml: &str, name: &str) -> Vec<String> {
    assert!(!xml.contains(|c: char| c.is_control() && c != '\n'));
    let (mut reader, mut found) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().0 == name => found.push(reader.read_text(tag.name()).unwrap().to_string()),
            Event::Start(tag) | Event::Empty(tag) => {
                found.extend(tag.try_get_attribute(name).unwrap().map(|attribute| attribute.value.to_string()));
            }
            Event::Eof => return found.iter().map(|text| quick_xml::escape::unescape(text).unwrap().into()).collect(),
            _ => {}
        }
    }
}

pub fn rows(table: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(table.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

#[test]
fn geojson_draws_literal_mentions_and_an_offset_in_place_of_its_anchor() {
    let folder = with_samples();
    let map = folder.json("parse reports.jsonl --output-format geojson");
    let drawn = json!(["Sylhet", "Sunamganj", "Sylhet", "12 km NNE of Chico", "California", "18.5392N 72.3350W"]);
    assert_eq!(properties(&map, "mention"), drawn);
    assert_eq!(properties(&map, "time")[0], "2024-03-05T10:00:00+06:00");
    assert_near(&map["features"][3]["geometry"]["coordinates"][1], 39.828, 0.01);
    assert_eq!(map["features"][5]["geometry"], json!({"type": "Point", "coordinates": [-72.335, 18.5392]}));
    let all = properties(&folder.json("parse reports.jsonl --output-format geojson --all-mentions"), "mention");
    assert!(["Chico", "French"].iter().all(|name| all.as_array().unwrap().contains(&json!(name))), "{all}");
    assert_eq!(
        properties(&folder.json("parse reports.jsonl --output-format geojson --min-confidence 1"), "id"),
        json!([])
    );
}

#[test]
fn a_records_own_geometry_is_drawn_even_across_the_antimeridian() {
    let map = with_samples().json("parse events.geojson --output-format geojson");
    let own = &map["features"][2];
    assert_eq!((&own["properties"]["kind"], &own["geometry"]["type"]), (&json!("geometry"), &json!("MultiPolygon")));
    assert_eq!(own["properties"]["lon"].as_f64().unwrap().abs(), 180.0);
    assert_near(&own["properties"]["radius_km"], 120.0, 5.0);
}

#[test]
fn geojson_has_no_collection_of_geometries() {
    let shapes =
        "<polygon>1,1 1,2 2,2</polygon><circle>1,1 5</circle><polygon>3,3 3,4 4,4</polygon><circle>2,2 7</circle>";
    let folder = Folder::new();
    folder.write("a.cap", format!("<alert><info><area>{shapes}</area></info></alert>"));
    let map = folder.json("parse a.cap --output-format geojson");
    let shape = |feature: &Value| json!([feature["geometry"]["type"], feature["geometry"]["radius_km"]]);
    let shapes: Value = map["features"].as_array().unwrap().iter().map(shape).collect();
    assert_eq!(shapes, json!([["MultiPolygon", null], ["Point", 5.0], ["Point", 7.0]]));
    assert_eq!(map["features"][0]["geometry"]["coordinates"][1][0][1], json!([4.0, 3.0]));
}

#[test]
fn a_drill_stays_a_drill_in_a_table_or_an_object() {
    let folder = Folder::new();
    let rows = "text,status,msgType\nFire in Lisbon,Exercise,\nFire in Lisbon,Actual,Cancel\nFire in Lisbon,open,\n";
    folder.write("a.csv", rows).write("a.log", r#"{"text": "Fire in Lisbon", "status": "test"}"#);
    let labels = properties(&folder.json("parse a.csv a.log --output-format geojson"), "label");
    assert_eq!(labels, json!(["[Exercise] Lisbon", "[Cancel] Lisbon", "Lisbon", "[Test] Lisbon"]));
}

#[test]
fn no_format_shows_a_drill_or_a_cancellation_as_live() {
    let folder = with_samples();
    folder.run("parse alert.cap index.atom -o frames.postcard");
    for command in ["parse alert.cap index.atom", "decode frames.postcard"] {
        let out = |format| folder.run(&format!("{command} --output-format {format}")).out;
        let table = rows(&out("csv"));
        for labels in [
            serde_json::from_value(properties(&serde_json::from_str(&out("geojson")).unwrap(), "label")).unwrap(),
            table[1..].iter().map(|row| row[1].clone()).collect(),
            in_xml(&out("kml"), "name").into_iter().filter(|name| name.contains(' ')).collect(),
            in_xml(&out("cot"), "callsign"),
        ] {
            let labels: Vec<String> = labels;
            let caveats: HashSet<_> = labels.iter().map(|label| label.split(' ').next().unwrap()).collect();
            assert_eq!(caveats, HashSet::from(["[Exercise]", "[Test]", "[Cancel]"]), "{command}");
        }
    }
    let events = folder.run("parse index.atom --output-format cot").out;
    let (drill, cancellation) = (events.lines().next().unwrap(), events.lines().last().unwrap());
    assert_eq!(in_xml(drill, "opex"), ["e"]);
    assert_eq!(in_xml(cancellation, "stale"), in_xml(cancellation, "time"));
}

#[test]
fn kml_has_one_pin_for_each_place_of_a_record() {
    let folder = with_samples();
    folder.run("parse reports.jsonl news.rss -o map.KML");
    let points = in_xml(&folder.read("map.KML"), "coordinates");
    assert!(points[0].starts_with("91.8") && points[1] != points[0] && points[2].starts_with("-121.7"), "{points:?}");
    assert!(points.contains(&"-10,38 -9,38 -9,39 -10,39 -10,38".into()));
}

#[test]
fn cot_has_stable_uids_and_the_radius_in_ce() {
    let folder = with_samples();
    let events = folder.run("parse reports.jsonl --output-format cot").out;
    let uids = in_xml(&events, "uid");
    assert_eq!((uids.len(), uids.iter().collect::<HashSet<_>>().len()), (5, 5));
    // FNV-1a of the id and the point, worked out apart from toposift.
    assert_eq!(uids[4], "toposift-94bed555dcfc8245");
    let radius_km = folder.run("parse reports.jsonl").field("/mentions/0/place/radius_km")[0].as_f64().unwrap();
    assert_near(&json!(in_xml(&events, "ce")[0].parse::<f64>().unwrap()), radius_km * 1000.0, 1.0);
    assert_eq!(in_xml(&events, "start"), in_xml(&events, "time"));
}

#[test]
fn csv_keeps_a_tables_columns_and_adds_the_main_place() {
    let folder = with_samples();
    let table = rows(&folder.run("parse survey.csv --text-field town,pais --output-format csv").out);
    assert_eq!(table[0][..8], ["Code", "Town", "País", "Note", "Seen", "place_name", "lat", "lon"]);
    assert_eq!(table[0][16..], ["place_code", "local_confidence", "osm_id"]);
    assert_eq!(table[1][1], "#loc+name");
    assert_eq!(table[2][..6], ["r1", "Medellín", "Colombia", "two\nlines; one cell", "2024-03-05", "Medellín"]);
    assert!(table[2][6].starts_with("6.2") && table[2][7].starts_with("-75.5"));
    assert_eq!(table[3][..6], ["r2", "Sylhet", "n/a", "'=1+1", "05/03/2024", "Sylhet"]);
    assert_eq!((table.len(), table[4].concat()), (5, "r3-4.5".into()));

    folder.run("parse survey.csv --text-field town --csv-bom -o out.tsv");
    assert!(folder.read("out.tsv").starts_with("\u{feff}Code\tTown\t"));
    let half = folder.write("half.csv", "text,lat\nLisbon,1\n").run("parse half.csv --output-format csv");
    assert!(half.out.starts_with("text,lat,place_name,place_lat,place_lon,"), "{}", half.out);
    folder.write("other.csv", "town\nLisbon\n");
    let mixed = folder.run("parse survey.csv other.csv --text-field town --output-format csv");
    assert!(mixed.status == 2 && mixed.err.contains("other columns"));
}

#[test]
fn csv_keeps_a_message_with_no_place() {
    let table = rows(&with_samples().run("parse reports.jsonl --output-format csv").out);
    assert_eq!((table.len(), table[7].concat()), (8, "4Send water.".into()));
}

#[test]
fn text_stays_text() {
    let folder = Folder::new();
    let markup = "</script>]]><b>&amp;\"'";
    let records =
        ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "\0\u{feff}=1", markup, "\u{1b}[2J\0"].map(|lead| {
            json!({"id": lead, "link": lead, "time": lead, "text": format!("{lead} There is a fire in Lisbon.")})
                .to_string()
        });
    folder.write("a.jsonl", records.join("\n"));
    let out = |format| folder.run(&format!("parse a.jsonl --output-format {format}")).out;
    let is_formula = |cell: &String| {
        cell.trim_start_matches([' ', '\t', '\0', '\u{feff}']).starts_with(['=', '+', '-', '@'])
            && cell.parse::<f64>().is_err()
    };
    let table = rows(&out("csv"));
    assert!(table.len() > records.len() && !table.concat().iter().any(is_formula));
    assert!(
        properties(&serde_json::from_str(&out("geojson")).unwrap(), "id").as_array().unwrap().contains(&json!(markup))
    );
    assert!(in_xml(&out("cot"), "remarks").iter().any(|remarks| remarks.starts_with(markup)));
    assert!(
        in_xml(&out("kml"), "description")
            .iter()
            .any(|html| html.starts_with("&lt;/script&gt;]]&gt;&lt;b&gt;&amp;amp;"))
    );
    assert!(!out("table").contains(['\u{1b}', '\0']));
}
