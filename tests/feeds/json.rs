use serde_json::json;

use crate::folder::Folder;
use crate::with_samples;

#[test]
fn passes_over_a_mesh_radios_other_packets() {
    let folder = Folder::new();
    let position = r#"{"id": 1, "payload": {"altitude": 3}, "type": "position"}"#;
    let text = r#"{"id": 18446744073709551615, "payload": {"text": "Fire in Lisbon"}, "timestamp": 1709632800}"#;
    folder.write("mesh.log", [position, position, text, position].join("\n"));
    let run = folder.run("parse mesh.log --text-field payload.text");
    assert_eq!((run.status, run.field("/id")), (0, json!(["18446744073709551615"])));
    assert_eq!((run.field("/time"), run.err.lines().count()), (json!(["2024-03-05T10:00:00Z"]), 1));
    let misspelt = folder.run("parse mesh.log --text-field payload.txt");
    assert!(misspelt.status == 1 && misspelt.err.contains("no record has the field \"payload.txt\""));
}

#[test]
fn follows_paths_and_strips_html_on_request() {
    let folder = Folder::new();
    folder.write(
        "a.jsonl",
        r#"{"a.b": {"list": [0, {"Body": "<p>Fire</p><p>now</p>"}]}, "t": "Help", "k": {"n": 5, "at": "noon"}}"#,
    );
    let arguments = "parse a.jsonl --text-field t,a.b.list.1.body --id-field k.n --time-field k.at";
    let record = folder.json(arguments);
    assert_eq!(
        json!([record["id"], record["time"], record["text"]]),
        json!(["5", "noon", "Help, <p>Fire</p><p>now</p>"])
    );
    assert_eq!(folder.json(&format!("{arguments} --strip-html"))["text"], "Help,\n\nFire\n\nnow");
}

#[test]
fn reads_a_feature_collection_with_its_geometry_as_home() {
    let run = with_samples().run("parse events.geojson");
    assert_eq!((run.field("/id"), run.field("/status")), (json!(["q1", "w1"]), json!([null, "Test"])));
    assert_eq!(run.field("/time"), json!(["2024-03-05T10:00:00Z", null]));
    assert_eq!(run.field("/focus/country"), json!(["VE", "FJ"]));
}

#[test]
fn reads_arrays_and_recovers_from_a_broken_object() {
    let folder = Folder::new();
    folder.write("a.jsonl", "[\n  {\"text\": \"a\"},\n  {\"text\": oops},\n  {\n    \"text\": \"b\"\n  }\n]\n");
    folder.write("b.json", "{\"text\": \"a\"}\n{\"text\": \"cut\n\n{\"text\": \"b\"}");
    for (name, line) in [("a.jsonl", "a.jsonl:3: "), ("b.json", "b.json:")] {
        let run = folder.run(&format!("parse {name}"));
        assert_eq!(
            (run.status, run.field("/id")),
            (1, json!([2 - u8::from(name == "b.json"), 4].map(|line| format!("{name}:{line}"))))
        );
        assert!(run.err.lines().count() == 1 && run.err.contains(line), "{}", run.err);
    }
}

#[test]
fn keeps_a_phone_number_out_of_an_id() {
    let name = "IN20240305_101500_00_+15550100_00.txt";
    let folder = Folder::new();
    let run = folder.write(name, "Fire in Lisbon").run(&format!("parse {name}"));
    assert_eq!(run.field("/time"), json!(["2024-03-05T10:15:00"]));
    assert!(run.out.starts_with(r#"{"id":"sms:2024-03-05T10:15:00:"#) && !run.out.contains("5550100"));
}

#[test]
fn knows_a_weather_services_test_and_cancellation() {
    let product =
        |code| format!("ILC001-031615-\r/{code}.KXYZ.TO.W.0001.240303T1602Z-240303T1615Z/\rTORNADO WARNING\r");
    let folder = Folder::new();
    folder.write("a", product("T.NEW")).write("b", product("O.CAN")).write("c", product("O.CAN") + &product("O.CON"));
    let run = folder.run("parse a b c");
    assert_eq!(
        (run.field("/status"), run.field("/msg_type")),
        (json!(["Test", "Actual", "Actual"]), json!(["Alert", "Cancel", "Update"]))
    );
}
