//! The US weather service's text products, and the headers of its broadcasts.

use serde_json::json;

use crate::folder::Folder;

const WARNING: &str = include_str!("samples/warning.txt");
const STATEMENT: &str = include_str!("samples/statement.txt");

#[test]
fn a_product_has_its_issue_time_its_end_and_its_polygon() {
    let record = Folder::new().write("a.txt", WARNING).json("parse a.txt");
    let fields = ["id", "time", "expires", "event", "text"].map(|name| record[name].as_str().unwrap());
    assert_eq!(
        fields,
        ["a.txt:1", "2068-03-05T22:50:00Z", "2068-03-05T23:45:00Z", "Severe Thunderstorm Warning", WARNING]
    );
    assert_eq!(record["geometry"]["coordinates"][0][0], json!([-94.9, 38.8]));
    let guam = Folder::new().write("a.txt", WARNING.replace("KEAX", "PGUM")).json("parse a.txt");
    assert_eq!(guam["geometry"]["coordinates"][0][0], json!([94.9, 38.8]));
}

#[test]
fn each_segment_has_its_own_action_however_lines_end() {
    for end in ["\n", "\r\n", "\r\r\n"] {
        let run = Folder::new().write("a.txt", STATEMENT.replace('\n', end)).run("parse a.txt");
        assert_eq!(run.field("/id"), json!(["a.txt:1", "a.txt:20", "a.txt:33", "a.txt:40"]));
        assert_eq!(run.field("/caveat"), json!(["Cancel", null, "Expired", null]));
        assert_eq!(run.field("/time"), json!(vec!["2068-03-05T23:12:00Z"; 4]));
        assert_eq!(
            (&run.field("/expires")[3], &run.field("/event")[3]),
            (&json!("2068-03-06T18:00:00Z"), &json!("Blizzard Warning"))
        );
    }
}

#[test]
fn a_later_product_ends_a_warning_only_if_it_speaks_of_all_its_counties() {
    let folder = Folder::new();
    folder
        .write("warning.txt", WARNING)
        .write("all.txt", STATEMENT)
        .write("one.txt", STATEMENT.split("$$").next().unwrap());
    let caveat = |later: &str| folder.run(&format!("parse warning.txt {later}")).field("/caveat")[0].clone();
    assert_eq!([caveat("all.txt"), caveat("one.txt")], [json!("Superseded"), json!(null)]);
}

#[test]
fn a_broadcast_header_names_its_counties_once_however_often_it_is_sent() {
    let header = "EAS: ZCZC-WXR-TOR-020091-029000-029998-072127+0045-0642250-KEAX/NWS-\n";
    let folder = Folder::new();
    let run = folder.pipe(format!("{header}{header}EAS: NNNN\n{}", header.replace("TOR", "RWT")), "parse");
    assert_eq!(run.field("/status"), json!(["Actual", "Test"]));
    let record = &run.lines()[0];
    let place = |mention: &serde_json::Value| json!([mention["text"], mention["place"]["name"], mention["match"]]);
    let expected = json!([
        ["020091", "Johnson County", "exact"],
        ["029000", "Missouri", "exact"],
        ["029998", "Missouri", "partial"],
        ["072127", "San Juan", "exact"]
    ]);
    assert_eq!(record["mentions"].as_array().unwrap().iter().map(place).collect::<serde_json::Value>(), expected);
    assert_eq!((&record["event"], &record["focus"]["admin1"]), (&json!("Tornado Warning"), &json!("Kansas")));
    assert!(
        record["time"].as_str().unwrap().ends_with("T22:50:00Z")
            && record["expires"].as_str().unwrap().ends_with("T23:35:00Z")
    );
    let file = folder.write("a.txt", format!("NNNN\n{header}{header}")).json("parse a.txt");
    assert_eq!((&file["event"], &file["mentions"][0]["place"]["name"]), (&record["event"], &json!("Johnson County")));
}

#[test]
fn products_on_a_pipe_are_read_whole_and_their_keywords_are_no_places() {
    let folder = Folder::new();
    let both = format!("{WARNING}{STATEMENT}");
    let of_alerts = |run: crate::folder::Run| {
        let alerts = run.lines().into_iter().filter(|record| record["event"].is_string());
        Vec::from_iter(
            alerts.map(|record| ["time", "expires", "msg_type", "geometry"].map(|name| record[name].clone())),
        )
    };
    let expected = of_alerts(folder.write("a.txt", &both).run("parse a.txt"));
    assert_eq!(expected.len(), 5);
    for stream in [both.clone(), both.replace('\n', "\r\r\n")] {
        assert_eq!(of_alerts(folder.pipe(&stream, "parse")), expected);
        let map = folder.pipe(&stream, "parse --output-format geojson").out;
        assert!(map.contains("[Superseded] Olathe") && !map.contains(r#""mention":"LON""#), "{map}");
    }
    assert_eq!(folder.pipe("UNIT12 FIRE 121530\nFire in Ede\n", "parse").lines().len(), 2);
}
