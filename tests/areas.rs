//! Areas in the output, as a home or a wall, and counts by them. gazetteer-build's tests make the pack's districts.
#![cfg(feature = "cli")]

mod folder;

use folder::Folder;
use serde_json::{Value, json};

const PARSE: &str = "parse a.txt --input-format lines --gazetteer areas.pack";

fn folder_with(texts: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("areas.pack", include_bytes!("data/v1-areas.pack")).write("a.txt", texts.join("\n"));
    folder
}

#[test]
fn each_kind_of_place_has_its_areas_and_a_wide_one_has_no_district() {
    let cases = [
        ("Floods in Kilifi", "KE90 KE9002"),
        ("Fire at 3.62S 39.67E", "KE90 KE9003"),
        ("Fire 20 km west of Kilifi", "KE90 KE9003"),
        ("Cholera at Camp Alpha", "KE90 KE9001"),
        ("Cholera in KE9001", "KE90 KE9001"),
        ("Roads are shut in Upper Reach", "KE90 KE9001"),
        ("Drought across Tamarind province", "KE90"),
        ("Drought in Kenya", ""),
        ("Floods in Sylhet", ""),
    ];
    let folder = folder_with(&cases.map(|(text, _)| text));
    folder.write("own.csv", "name,lat,lon\nCamp Alpha,-3.5,39.7\n");
    let areas = folder.run(&format!("{PARSE} --places own.csv")).field("/mentions/0/place/areas");
    for ((text, expected), areas) in cases.into_iter().zip(areas.as_array().unwrap()) {
        let codes = areas.as_array().unwrap().iter().map(|area| area["code"].as_str().unwrap());
        assert_eq!(Vec::from_iter(codes).join(" "), expected, "{text}");
    }
    assert_eq!(areas[0][1], json!({"level": 2, "name": "Lower Reach", "code": "KE9002"}));
    assert_eq!(folder.pipe("Floods in Kilifi", "parse").lines()[0]["mentions"][0]["place"].get("areas"), None);
}

#[test]
fn a_table_gains_their_columns_with_hxl_tags_if_it_had_any() {
    let folder = folder_with(&["Floods in Kilifi"]);
    folder.write("hxl.csv", "text,when\n#description,#date\nFloods in Kilifi,2025\n");
    let plain = folder.run(&format!("{PARSE} --output-format csv")).out;
    assert!(plain.contains(",adm1_name,adm1_pcode,adm2_name,adm2_pcode\n"), "{plain}");
    assert!(plain.ends_with(",Tamarind,KE90,Lower Reach,KE9002\n"), "{plain}");
    let tagged = folder.run("parse hxl.csv --gazetteer areas.pack --output-format csv").out;
    assert!(tagged.lines().nth(1).unwrap().ends_with(",#adm2+name+toposift,#adm2+code+toposift"), "{tagged}");
}

#[test]
fn within_an_area_is_within_its_shape() {
    let folder = folder_with(&["Floods in Kilifi"]);
    // The town is 6 km east of the one's border, and well inside the circle around it.
    let placed = |area| folder.run(&format!("{PARSE} --within {area}")).field("/mentions/0/place/name");
    assert_eq!(["KE9001", "KE9002"].map(placed), [json!([null]), json!(["Kilifi"])]);
}

const REPORTS: [&str; 8] = [
    "Floods in Kilifi",
    "Fire at 3.62S 39.67E",
    "Cholera in KE9001",
    "Roads are shut in Upper Reach, all over Upper Reach",
    "Drought across Tamarind province",
    "Drought in Kenya",
    "Floods in Sylhet",
    "All quiet",
];

#[test]
fn each_live_record_counts_once_and_the_rows_add_up() {
    let folder = folder_with(&REPORTS);
    let counts = "name,code,count\nUpper Reach,KE9001,2\nLower Reach,KE9002,1\nÉcluse,KE9003,1\nMeridian,FJ9001,0\n\
                  (outside the areas),,1\n(too coarse),,2\n(no place),,1\n";
    assert_eq!(folder.run(&format!("{PARSE} --count-by adm2 --output-format csv")).out, counts);

    let features = folder.json(&format!("{PARSE} --count-by 2 --output-format geojson"))["features"].take();
    let rings = |at: usize| features[at]["geometry"]["coordinates"].as_array().map(Vec::len);
    assert_eq!([0, 1, 2, 3, 4].map(rings), [Some(2), Some(2), Some(1), Some(2), None]);
    let count = |feature: &Value| feature["properties"]["count"].as_u64().unwrap();
    assert_eq!(features.as_array().unwrap().iter().map(count).sum::<u64>(), 8);
    folder.assert_refuses(&format!("{PARSE} --count-by 3"), "the levels are 0, 1, 2");
}

#[test]
fn drills_and_alerts_that_a_later_one_ends_are_not_counted() {
    let folder = folder_with(&[]);
    for (id, status, kind) in
        [("a", "Actual", "Alert"), ("b", "Actual", "Alert"), ("c", "Exercise", "Alert"), ("d", "Actual", "Cancel")]
    {
        let references = if kind == "Cancel" { "<references>desk,a,2025</references>" } else { "" };
        let head =
            format!("<identifier>{id}</identifier><status>{status}</status><msgType>{kind}</msgType>{references}");
        folder.write(id, format!("<alert>{head}<info><headline>Flooding in Kilifi</headline></info></alert>"));
    }
    let run = folder.run("parse a b c d --input-format cap --gazetteer areas.pack --count-by 1");
    assert_eq!(run.field("/count").as_array().unwrap().iter().filter_map(Value::as_u64).sum::<u64>(), 1, "{}", run.err);
}

#[test]
fn with_no_pack_it_counts_by_the_gazetteers_divisions() {
    let folder = folder_with(&["Floods in Kilifi", "Fire at 3.62S 39.67E", "Drought in Kenya", "All quiet"]);
    let counts = folder.run("parse a.txt --input-format lines --count-by 1 --output-format csv").out;
    assert_eq!(counts, "name,code,count\nKilifi County,192064,2\n(too coarse),,1\n(no place),,1\n");
}
