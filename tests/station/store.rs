//! The store, and `export`.

use std::fs;

use serde_json::Value;

use crate::documents::feed;
use crate::folder::Folder;
use crate::running::wait_until;

const SAMPLES: [&str; 6] = ["alert.cap", "events.geojson", "index.atom", "news.rss", "reports.jsonl", "survey.csv"];

#[test]
fn export_gives_what_parse_gives() {
    let folder = Folder::new();
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/feeds/samples/");
    let mut parsed = Vec::new();
    for name in
        SAMPLES.map(|name| (folder.write(&format!("in/{name}"), fs::read(format!("{samples}{name}")).unwrap()), name).1)
    {
        parsed.extend(folder.run(&format!("parse in/{name}")).lines());
    }
    let station = folder.watch("in");
    station.wait_for(parsed.len());
    station.settle();
    let mut exported = folder.run("export").lines();
    for message in &mut exported {
        for added in ["number", "at", "received"] {
            message.as_object_mut().unwrap().remove(added).unwrap();
        }
        message.as_object_mut().unwrap().retain(|name, value| name != "caveat" || !value.is_null());
    }
    parsed.sort_by_key(Value::to_string);
    exported.sort_by_key(Value::to_string);
    assert!(parsed.len() > 8);
    assert_eq!(exported, parsed);
}

#[test]
fn streets_are_exported_as_they_were_parsed_with_no_pack_at_hand() {
    let folder = Folder::new();
    folder.write("town.pack", include_bytes!("../data/v1-streets.pack"));
    folder.write("pager.log", "Crash at Nelson St & Union St, 326 Union Street and Juniper Avenue is next.\n");
    let flags = "--gazetteer town.pack --near=-3.6,39.8,15";
    folder.watch(&format!("pager.log {flags}")).wait_for(1);
    let parse = format!("parse pager.log --input-format lines {flags}");
    for field in ["/mentions", "/focus"] {
        assert_eq!(folder.run("export").field(field), folder.run(&parse).field(field));
    }
    let shapes = |command: &str| {
        let features = folder.json(&format!("{command} --output-format geojson"))["features"].take();
        Vec::from_iter(features.as_array().unwrap().iter().map(|feature| feature["geometry"].clone()))
    };
    assert_eq!((shapes("export"), shapes("export").len()), (shapes(&parse), 4));
    assert!(folder.run("export --output-format html").out.contains("OpenStreetMap contributors"));
}

#[test]
fn local_confidence_filters_stored_messages_as_it_does_parsed_ones() {
    let folder = Folder::new();
    folder.write("pager.log", "Floods in Sylhet, and at 24.9012N 91.8731E.\nFloods in Springfield.\nAll quiet.\n");
    let station = folder.watch("pager.log");
    station.wait_for(3);
    let mentions = |messages: Vec<Value>| {
        let lists = messages.into_iter().map(|message| message["mentions"].as_array().unwrap().clone());
        Vec::from_iter(lists.filter(|mentions| !mentions.is_empty()))
    };
    let stored = folder.column::<f64>("SELECT local_confidence FROM live ORDER BY 1");
    assert_eq!(stored.len(), 3);
    for (least, count) in stored.into_iter().zip([3, 2, 1]) {
        let parsed = mentions(
            folder.run(&format!("parse pager.log --input-format lines --min-local-confidence {least}")).lines(),
        );
        assert_eq!(parsed.concat().len(), count);
        let exported = folder.run(&format!("export --min-local-confidence {least}")).lines();
        assert_eq!(station.messages(&format!("after=0&min_local_confidence={least}")), exported);
        assert_eq!((exported.len(), mentions(exported)), (parsed.len(), parsed));
    }
    assert_eq!(station.request("GET /messages?min_local_confidence=2", &[], b"").status, 400);
}

#[test]
fn export_writes_a_time_range_in_every_format() {
    let folder = Folder::new();
    let report =
        |day, text| format!("{{\"id\":{day},\"time\":\"2025-03-0{day}T05:00:00+05:45\",\"text\":\"{text}\"}}\n");
    let second = report(2, "Fire 12 km NNE of Chico, California. Sylhet's team lost.");
    folder.write("second.jsonl", &second).write("all.jsonl", report(3, "Kisumu") + &second + &report(1, "Nakuru"));
    folder.watch("all.jsonl").wait_for(3);
    for format in ["table", "geojson", "csv", "kml", "postcard", "html", "cot"] {
        for command in
            ["parse second.jsonl -o parsed", "export --since 2025-03-01T23:15 --until 2025-03-02T23:15:00Z -o exported"]
        {
            assert_eq!(folder.run(&format!("{command} --all-mentions --output-format {format}")).status, 0);
        }
        let [parsed, exported] = ["parsed", "exported"].map(|name| {
            let text = String::from_utf8_lossy(&fs::read(folder.path(name)).unwrap()).replace("\"number\":2,", "");
            // The page also has what the station knows of the message.
            let text = match text.split_once("\"stored\":{") {
                Some((before, rest)) => format!("{before}{}", rest.split_once("},").unwrap().1),
                None => text,
            };
            // Cursor-on-Target has the time of writing.
            let is_now = |word: &&str| ["time=", "start=", "stale="].iter().any(|name| word.starts_with(name));
            text.split(' ').filter(|word| !is_now(word)).collect::<String>()
        });
        assert!(parsed == exported && !parsed.is_empty(), "{format}");
    }
    assert_eq!(folder.run("export --text calif*").field("/id"), serde_json::json!(["2"]));
    folder.assert_refuses("export --since 01/03/2025", "expected a time such as");
    folder.assert_refuses("export -o station.gpkg --output-format csv", "writing would destroy it");
    folder.assert_refuses("export --store none.gpkg", "none.gpkg: No such file");
}

#[test]
fn retention_deletes_messages_and_does_not_let_old_feed_items_back_in() {
    let folder = Folder::new();
    folder.write("in/feed.rss", feed(&["<title>Zelda is in Sylhet</title>"])).write("in/a.txt", "help");
    let station = folder.watch("in --retention 1s");
    let counts = || ["latest", "messages", "mentions"].map(|count| station.get("/health")[count].as_u64().unwrap());
    wait_until(|| counts() == [2, 0, 0], || station.log());
    station.stop();
    let bytes = fs::read(folder.path("station.gpkg")).unwrap();
    assert!(!bytes.windows(4).any(|four| four == b"elda"), "its words are gone from the file and its index");
    folder.write("in/feed.rss", feed(&["<title>new</title>", "<title>Zelda is in Sylhet</title>"]));
    folder.watch("in").assert_holds(&["new"]);
}

#[test]
fn a_clock_that_jumps_deletes_nothing() {
    let folder = Folder::new();
    folder.write("pager.log", "one\n");
    folder.watch("pager.log").wait_for(1);
    let long_ago = "UPDATE messages SET received = '1970-01-01T00:00:09.000Z', at = '1970-01-01T00:00:09.000Z'";
    folder.store().execute(long_ago, []).unwrap();
    folder.append("pager.log", "two\n").watch("pager.log --retention 1d").assert_holds(&["one", "two"]);
}

#[test]
fn while_it_cannot_write_it_says_so_and_loses_nothing() {
    let folder = Folder::new();
    folder.write("pager.log", "one\n");
    let station = folder.watch("pager.log");
    station.assert_holds(&["one"]);
    let editor = folder.store();
    editor.execute_batch("BEGIN IMMEDIATE; DELETE FROM messages").unwrap();
    folder.append("pager.log", "two\n");
    station.wait_for_log("another program is changing it");
    let health = station.request("GET /health", &[], b"");
    assert_eq!((health.status, &health.json()["status"]), (503, &"failing".into()));
    folder.rename("pager.log", "pager.log.1").write("pager.log", "three\n");
    editor.execute_batch("COMMIT").unwrap();
    station.assert_holds(&["two", "three"]);
    assert_eq!(station.get("/health")["status"], "ok");
    assert!(station.stop().contains("can be written again"));
    assert!(editor.close().is_ok() && !folder.path("station.gpkg-wal").exists());
}

#[test]
fn refuses_a_second_station_and_what_is_not_its_store() {
    let folder = Folder::new();
    let station = folder.write("pager.log", "one\n").watch("pager.log");
    folder.assert_refuses("watch pager.log", "station.gpkg: another station is writing to it");
    station.stop();
    assert!(!folder.path("station.gpkg-wal").exists());
    folder.store().execute("UPDATE toposift SET version = 99", []).unwrap();
    let other = rusqlite::Connection::open(folder.path("other.gpkg")).unwrap();
    other.execute("CREATE TABLE roads (name)", []).unwrap();
    folder.write(
        "notes.txt",
        "These are notes, and they are long enough to be taken for the head of a database. ".repeat(9),
    );
    let causes =
        [("station.gpkg", "upgrade toposift"), ("other.gpkg", "not the store of"), ("notes.txt", "not a database")];
    for (name, cause) in causes {
        let before = fs::read(folder.path(name)).unwrap();
        folder.assert_refuses(&format!("watch pager.log --store {name}"), cause);
        folder.assert_refuses(&format!("export --store {name}"), cause);
        assert!(fs::read(folder.path(name)).unwrap() == before);
    }
}

#[test]
#[ignore = "needs GDAL's ogrinfo"]
fn gdal_reads_every_layer_while_the_station_runs() {
    let folder = Folder::new();
    let ring = "[[20,10],[22,10],[22,12],[20,10]]";
    let feature = |geometry: &str| format!("{{\"text\":\"Fire at 1.5N 31.0E\",\"geometry\":{geometry}}}\n");
    let polygon = format!(r#"{{"type":"Polygon","coordinates":[{ring}]}}"#);
    let lines = format!(r#"{{"type":"MultiLineString","coordinates":[{ring},[[0,1],[2,3]]]}}"#);
    let both =
        format!(r#"{{"type":"GeometryCollection","geometries":[{polygon},{{"type":"Point","coordinates":[-5,6]}}]}}"#);
    let station =
        folder.write("in.jsonl", [&polygon, &lines, &both].map(|each| feature(each)).concat()).watch("in.jsonl");
    station.wait_for(3);
    let output = std::process::Command::new("ogrinfo").arg("-al").arg(folder.path("station.gpkg")).output().unwrap();
    let (listing, warnings) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert_eq!(
        (warnings.as_str(), listing.matches("Layer name").count(), listing.matches("POINT (31.0 1.5)").count()),
        ("", 4, 6)
    );
    for part in [
        "Extent: (-5.000000, 1.000000) - (22.000000, 12.000000)",
        "MULTILINESTRING ((20 10,22 10,22 12,20 10),(0 1,2 3))",
        "GEOMETRYCOLLECTION (POLYGON ((20 10,22 10,22 12,20 10)),POINT (-5 6))",
    ] {
        assert!(listing.contains(part), "{part} in {listing}");
    }
    folder.append("in.jsonl", feature("null"));
    station.wait_for(4);
}

#[test]
#[ignore = "needs GDAL's validator"]
fn a_store_of_version_1_migrates_whole_and_is_a_valid_geopackage() {
    let folder = Folder::new();
    folder.unpack_store(include_bytes!("version-1.gpkg.gz"));
    let before = folder.run("export").lines();
    let station = folder.watch("--store station.gpkg");
    assert_eq!((station.messages("after=0"), before.len()), (before, 3));
    assert_eq!(station.field("near=Kisumu", "id"), ["quake-1"]);
    assert_eq!(station.field("bbox=-122,39,-121,40&text=pager.log", "id"), ["pager.log:1"]);
    station.correct(1, "Chico", serde_json::json!({"lat": 1.5, "lon": 31.0}), true);
    station.stop();
    // Debian's own Python is the one that has GDAL.
    let mut validator = std::process::Command::new("/usr/bin/python3");
    validator.args(["-m", "osgeo_utils.samples.validate_gpkg", "--extra", "--warning-as-error"]);
    let run = crate::folder::Run::of(validator.arg(folder.path("station.gpkg")).output().unwrap());
    assert_eq!((run.status, run.out + &run.err), (0, String::new()));
    assert_eq!(folder.column::<String>("SELECT rtreecheck('rtree_mentions_geom')"), ["ok"]);
}

/// The store was made of the three files that are written here.
#[test]
fn a_store_of_version_1_is_read_and_carried_on() {
    let folder = Folder::new();
    folder.unpack_store(include_bytes!("version-1.gpkg.gz"));
    let exported = folder.run("export");
    assert_eq!(exported.field("/id"), serde_json::json!(["pager.log:1", "quake-1", "old"]));
    assert_eq!(exported.lines()[0]["mentions"][0]["place"]["geonameid"], 5336269);
    assert_eq!(exported.lines()[0]["mentions"][0].get("local_confidence"), Some(&Value::Null));
    assert_eq!(folder.run("export --min-local-confidence 0.01").field("/id"), serde_json::json!(["quake-1"]));
    assert_eq!(exported.lines()[1]["geometry"]["coordinates"], serde_json::json!([34.76, -0.1]));

    folder.write(
        "in/feed.rss",
        feed(&["<guid>quake-1</guid><title>Tremor in Kisumu</title><georss:point>-0.1 34.76</georss:point>"]),
    );
    folder.write("in/update.cap", crate::documents::alert("update", "Actual", "Update", "old"));
    // A position is kept under the whole path of its log.
    let log = fs::canonicalize(folder.path("")).unwrap().join("pager.log");
    folder.store().execute("UPDATE toposift_streams SET family = ?1, path = ?1", [log.to_str()]).unwrap();
    let station = folder.write("pager.log", "Shelters in Chico are full.\nnew\n").watch("pager.log in");
    station.assert_holds(&[
        "Shelters in Chico are full.",
        "Tremor in Kisumu",
        "Flooding in Sylhet",
        "Flooding in Sylhet",
        "new",
    ]);
    assert_eq!(station.field("text=sylhet", "caveat"), ["-", "Superseded"]);
    let is_known = |message: &Value| message["mentions"][0]["local_confidence"].is_number();
    assert_eq!(Vec::from_iter(station.messages("text=sylhet").iter().map(is_known)), [true, false]);
    assert_eq!(station.field("text=sylhet&min_local_confidence=0.01", "id"), ["update"]);
}
