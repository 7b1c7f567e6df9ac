//! Corrections, what they teach, and the queue of what needs a look.

use serde_json::{Value, json};

use crate::folder::Folder;

fn point() -> Value {
    json!({"lat": -3.5, "lon": 39.7})
}

#[test]
fn a_correction_is_in_every_export_and_layer_beside_the_machines_answer_until_it_is_undone() {
    let folder = Folder::new();
    folder.write("areas.pack", include_bytes!("../data/v1-areas.pack"));
    let station = folder.watch("--gazetteer areas.pack");
    let before = station.keep("😀 Floods in London");
    let choices = station.get("/messages/1/choices?char_start=12&char_end=18");
    assert!(choices["explanation"][0]["reason"].is_string() && choices["choices"][0]["place"]["country"] == "GB");
    let canadian = choices["choices"].as_array().unwrap().iter().find(|choice| choice["place"]["country"] == "CA");
    let picked = station.correct(1, "London", canadian.unwrap()["place"].clone(), false);
    assert_eq!(
        (&picked["focus"]["country"], &picked["mentions"][0]["place"]["geonameid"]),
        (&json!("CA"), &json!(6058560))
    );

    let mention = station.correct(1, "London", point(), false)["mentions"][0].take();
    assert_eq!((&mention["set_by"], &mention["place"]["areas"][1]["code"]), (&json!("person"), &json!("KE9001")));
    assert_eq!(mention["machine"][0]["place"], before["mentions"][0]["place"]);
    for format in ["jsonl", "geojson", "csv", "kml", "cot", "table", "html"] {
        let out = folder.run(&format!("export --output-format {format}")).out;
        let sign = if format == "html" { "\"machine\":[" } else { "person" };
        assert!(out.contains("39.7") && out.contains(sign), "{format}: {out}");
    }
    assert_eq!(folder.column::<String>("SELECT set_by || ' ' || name FROM live"), ["person London"]);
    assert_eq!([station.messages("near=-3.5,39.7,1").len(), station.messages("near=London").len()], [1, 0]);
    assert!(folder.run("export --count-by 2 --output-format csv").out.contains("Upper Reach,KE9001,1\n"));

    assert_eq!(station.post("/messages/1/undo", json!({})).json(), picked);
    assert_eq!(station.post("/messages/1/undo", json!({})).json(), before);
    assert_eq!(station.post("/messages/1/undo", json!({})).status, 409);
    assert_eq!(station.get("/health")["mentions"], 1);
}

#[test]
fn a_bad_correction_is_refused_and_changes_nothing() {
    let folder = Folder::new();
    let station = folder.watch("--store station.gpkg");
    let before = station.keep("Floods in Kisumu");
    let of = |start: i32, end: i32, place: Value| json!({"char_start": start, "char_end": end, "place": place});
    for (path, body, status) in [
        ("1/corrections", of(10, 17, point()), 400),
        ("1/corrections", of(16, 10, point()), 400),
        ("1/corrections", of(9, 10, point()), 400),
        ("1/corrections", of(-1, 3, point()), 400),
        ("1/corrections", of(10, 16, json!({"lat": 91, "lon": 0})), 400),
        ("1/corrections", of(10, 16, json!({"name": "Kisumu"})), 400),
        ("1/corrections", json!({"char_start": 10, "char_end": 16}), 400),
        ("1/corrections?received=2001-01-01T00:00:00.000Z", of(10, 16, point()), 409),
        ("2/corrections", of(10, 16, point()), 404),
        ("1/checked", json!({"checked": "yes"}), 400),
    ] {
        let reply = station.post(&format!("/messages/{path}"), body.clone());
        assert!(reply.status == status && reply.json()["error"].is_string(), "{path} {body}: {}", reply.body);
    }
    assert_eq!(station.get("/messages/1"), before);
}

#[test]
fn always_holds_at_once_and_after_a_restart_and_teaches_another_station() {
    let folder = Folder::new();
    folder.write("own.csv", "name,latitude,longitude\nKwa Zumbo,10,10\n");
    let station = folder.watch("--places own.csv");
    let text = "Boats from Kisumu reached Kwa Zumbo and the old ferry";
    let places = |message: Value| {
        let place = |mention: &Value| format!("{} {}", mention["text"].as_str().unwrap(), mention["place"]["lat"]);
        Vec::from_iter(message["mentions"].as_array().unwrap().iter().map(place))
    };
    station.keep(text);
    station.correct(1, "Kisumu", Value::Null, true);
    station.correct(1, "Kwa Zumbo", point(), true);
    station.correct(1, "old ferry", json!({"lat": -3.25, "lon": 39.5}), true);
    let taught = ["Kwa Zumbo -3.5", "old ferry -3.25"];
    assert_eq!(places(station.keep(text)), taught);
    station.stop();
    let station = folder.watch("--store station.gpkg");
    assert_eq!(places(station.post("/parse", json!({ "text": text })).json()), taught);

    for (list, file) in [("places", "places.csv"), ("ignore", "ignore.txt")] {
        let exported = folder.run(&format!("export --lessons {list}")).out;
        assert_eq!(station.request(&format!("GET /lessons/{file}"), &[], b"").body, exported);
        folder.write(file, exported);
    }
    assert_eq!(places(folder.write("a.txt", text).json("parse a.txt --places places.csv --ignore ignore.txt")), taught);

    station.post("/messages/1/undo", json!({}));
    let id = &station.get("/lessons")["lessons"][0]["id"];
    assert_eq!([0; 2].map(|_| station.request(&format!("DELETE /lessons/{id}"), &[], b"").status), [200, 404]);
    assert_eq!(places(station.keep(text)), ["Kisumu -0.10221", "Kwa Zumbo -3.5"]);
}

#[test]
fn a_lesson_wins_over_the_ignore_list_and_one_that_cannot_hold_is_refused() {
    let folder = Folder::new();
    let station = folder.write("ignore.txt", "Hope\n").watch("--ignore ignore.txt");
    let before = station.keep("Fire 5 km N of Chico, and in Hope");
    for place in [point(), Value::Null] {
        let reply = station
            .post("/messages/1/corrections", json!({"char_start": 5, "char_end": 20, "place": place, "always": true}));
        assert!(reply.status == 400 && reply.body.contains("only a whole name"), "{}", reply.body);
    }
    assert_eq!(station.get("/messages/1"), before);
    station.correct(1, "Hope", point(), true);
    assert_eq!(station.keep("Floods in Hope")["focus"]["lat"], -3.5);
}

#[test]
fn the_queue_has_what_is_unplaced_or_doubtful_until_someone_has_seen_to_it() {
    let folder = Folder::new();
    let station = folder.watch("--store station.gpkg");
    let texts =
        ["Fire at 1.5N 31.0E", "All quiet", "Floods in Zorbavale", "Roads shut in Zorbavale", "Floods in Quillhaven"];
    for text in texts {
        station.keep(text);
    }
    let unplaced = || station.get("/unplaced")["names"].take();
    assert_eq!(station.field("only=unsure&after=0", "text"), texts[1..]);
    assert_eq!(unplaced(), json!([{"name": "Zorbavale", "count": 2}, {"name": "Quillhaven", "count": 1}]));
    assert!(station.post("/messages/2/checked", json!({"checked": true})).json()["checked"].is_string());
    station.correct(3, "Zorbavale", point(), false);
    station.correct(5, "Quillhaven", Value::Null, false);
    assert_eq!(station.field("only=unsure&after=0", "text"), texts[3..4]);
    assert_eq!(unplaced(), json!([{"name": "Zorbavale", "count": 1}]));
    assert_eq!(station.get("/count?only=unsure")["count"], 1);
    station.post("/messages/4/checked", json!({"checked": true}));
    assert_eq!(unplaced(), json!([]));
}
