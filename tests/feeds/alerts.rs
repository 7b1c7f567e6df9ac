//! An alert that is over never looks live.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::folder::Folder;
use crate::maps::{in_xml, properties, rows};

fn info(town: &str, more: &str) -> String {
    format!("<info>{more}<expires>2099-01-01T00:00:00Z</expires><headline>Floods in {town}</headline></info>")
}

fn alert(id: &str, infos: &str) -> String {
    format!(
        "<alert xmlns='cap'><identifier>{id}</identifier><status>Actual</status><msgType>Alert</msgType>{infos}</alert>\n"
    )
}

fn cancel(id: &str) -> String {
    alert(&format!("end-{id}"), &format!("<references>a@example.org,{id},2024-03-05T09:00:00Z</references>"))
        .replace(">Alert<", ">Cancel<")
}

fn labels(format: &str, output: &str) -> Vec<String> {
    match format {
        "geojson" => serde_json::from_value(properties(&serde_json::from_str(output).unwrap(), "label")).unwrap(),
        "kml" => {
            in_xml(output, "name").split_off(1).into_iter().filter(|name| name.contains(char::is_uppercase)).collect()
        }
        _ => rows(output)[1..].iter().map(|row| row[1].clone()).filter(|label| !label.is_empty()).collect(),
    }
}

#[test]
fn a_cancel_with_no_info_marks_its_alert_in_every_map_in_either_order() {
    let folder = Folder::new();
    folder
        .write("a.cap", alert("a", &info("Sylhet", "")))
        .write("b.cap", alert("b", &info("Lisbon", "")))
        .write("c.cap", cancel("a"));
    for files in ["a.cap b.cap c.cap", "c.cap a.cap b.cap"] {
        for format in ["geojson", "kml", "csv"] {
            let run = folder.run(&format!("parse {files} --output-format {format}"));
            assert_eq!(labels(format, &run.out), ["[Cancelled] Sylhet", "Lisbon"], "{format}");
        }
        folder.run(&format!("parse {files} -o a.postcard"));
        assert_eq!(
            labels("kml", &folder.run("decode a.postcard --output-format kml").out),
            ["[Cancelled] Sylhet", "Lisbon"]
        );
    }
    assert_eq!(folder.run("parse a.cap b.cap c.cap").field("/caveat"), json!(["Cancelled", null, "Cancel"]));
    folder.write("drill.cap", cancel("a").replace("Actual", "Exercise"));
    assert_eq!(folder.run("parse a.cap drill.cap").field("/caveat"), json!([null, "Exercise"]));
}

#[test]
fn a_stream_withdraws_an_alert_in_its_file_and_after_it_on_a_pipe() {
    let folder = Folder::new();
    let live = ["Sylhet", "Lisbon", "Nairobi"].map(|town| alert(town, &info(town, ""))).concat();
    let stream = [live, cancel("Sylhet"), cancel("Nairobi"), alert("later", &info("Quito", ""))].concat();
    for format in ["geojson", "kml", "csv"] {
        for threads in [1, 2] {
            assert_eq!(folder.pipe(&stream, &format!("parse --threads {threads} -o live.{format}")).status, 0);
            let expected = ["[Cancelled] Sylhet", "Lisbon", "[Cancelled] Nairobi", "Quito"];
            assert_eq!(labels(format, &folder.read(&format!("live.{format}"))), expected, "{format}");
        }
        let piped = labels(format, &folder.pipe(&stream, &format!("parse --output-format {format}")).out);
        assert_eq!(piped[3..], ["[Cancelled] Sylhet", "[Cancelled] Nairobi", "Quito"]);
    }
    assert_eq!(folder.pipe(&stream, "parse").lines().len(), 6);
}

#[test]
fn atak_gets_a_marker_that_goes_stale_and_a_deletion_when_it_is_cancelled() {
    let folder = Folder::new();
    let warning = alert("a", &info("Sylhet", "<area><circle>24.9,91.9 5</circle></area>"));
    let drawn = folder.write("a.cap", &warning).write("c.cap", cancel("a")).run("parse a.cap --output-format cot").out;
    assert_eq!(
        (in_xml(&drawn, "type"), in_xml(&drawn, "stale")),
        (vec!["a-u-G".into(); 2], vec!["2099-01-01T00:00:00.000Z".into(); 2])
    );
    let deleted = |events: &str| {
        let deletions = events.lines().filter(|event| event.contains("t-x-d-d") && event.contains("<__forcedelete/>"));
        in_xml(&drawn, "uid")
            .iter()
            .map(|uid| deletions.clone().any(|event| in_xml(event, "uid")[1] == *uid))
            .collect::<Vec<_>>()
    };
    let batch = folder.run("parse a.cap c.cap --output-format cot").out;
    assert!(deleted(&batch) == [true, true] && !batch.contains("callsign"));
    assert_eq!(deleted(&folder.pipe(warning + &cancel("a"), "parse --output-format cot").out), [true, true]);
    // Another run knows only the marker of the alert's own area.
    assert_eq!(deleted(&folder.run("parse c.cap --output-format cot").out), [true, false]);
}

#[test]
fn each_area_keeps_its_own_expiry_and_all_clear() {
    let infos = [
        info("Sylhet", ""),
        info("Lisbon", "").replace("2099", "2020"),
        info("Nairobi", "<responseType>Monitor</responseType><responseType>AllClear</responseType>"),
        info("Quito", "").replace("00:00:00Z", "01:00:00+01:00"),
    ];
    let folder = Folder::new();
    let map = folder.write("a.cap", alert("a", &infos.concat())).json("parse a.cap --output-format geojson");
    assert_eq!(properties(&map, "label"), json!(["Sylhet", "Quito", "[Expired] Lisbon", "[All clear] Nairobi"]));
    assert_eq!(properties(&map, "expires")[2], "2020-01-01T00:00:00Z");
    assert_eq!(folder.run("parse a.cap").field("/id"), json!(["a", "a", "a"]));
}

#[test]
fn the_status_and_id_are_found_where_indexes_keep_them() {
    let entry = |fields: &str| {
        format!("<entry><id>https://example.org/{}</id><title>Floods</title>{fields}</entry>", fields.len())
    };
    let entries = [
        entry(
            "<cap:identifier>a</cap:identifier><cap:status>Actual</cap:status><cap:message_type>Alert</cap:message_type>",
        ),
        entry("<cap:status>Actual</cap:status><cap:message_type>Cancel</cap:message_type>"),
        entry("<category term='status=Test'/><category term='msgType=Alert'/><category term='severity=Minor'/>"),
        entry("<category term='status=Exercise'/>"),
        entry("<category term='status=open'/><dc:identifier>x</dc:identifier>"),
    ];
    let folder = Folder::new();
    let run = folder
        .write("a.atom", format!("<feed>{}</feed>", entries.concat()))
        .write("c.cap", cancel("a"))
        .run("parse a.atom c.cap");
    assert_eq!(run.field("/caveat"), json!(["Cancelled", "Cancel", "Test", "Exercise", null, "Cancel"]));
    assert_eq!((&run.field("/id")[0], &run.field("/severity")[2]), (&json!("a"), &json!("Minor")));
}

fn api_answer(alerts: &[Value]) -> String {
    let feature = |alert: &Value| json!({"id": format!("https://example.org/{}", alert["id"]), "type": "Feature", "geometry": null, "properties": alert});
    serde_json::to_string_pretty(&json!({"type": "FeatureCollection", "@context": ["geojson-ld"], "features": Vec::from_iter(alerts.iter().map(feature))})).unwrap()
}

fn api_alert(id: &str) -> Value {
    json!({"id": id, "areaDesc": "Chico", "status": "Actual", "messageType": "Alert", "expires": "2020-01-01T00:00:00Z", "ends": "2099-01-01T00:00:00Z"})
}

#[test]
fn json_alerts_have_their_own_id_their_end_and_their_references() {
    let ending =
        |references: Value| json!({"id": "z", "areaDesc": "", "messageType": "Cancel", "references": references});
    for references in
        [json!([{"@id": "https://example.org/a", "identifier": "a"}]), json!(["a"]), json!("x@example.org,a,2024")]
    {
        let folder = Folder::new();
        let run = folder
            .write("a.json", api_answer(&[api_alert("a"), api_alert("b"), ending(references)]))
            .run("parse a.json");
        assert_eq!(
            (run.field("/id"), run.field("/caveat")),
            (json!(["a", "b", "z"]), json!(["Cancelled", null, "Cancel"]))
        );
        assert_eq!(
            (&run.field("/expires")[1], &run.field("/text")[1]),
            (&json!("2099-01-01T00:00:00Z"), &json!("Chico"))
        );
    }
}

#[test]
fn a_polled_json_feed_is_answered_at_each_download_even_after_a_cut_one() {
    let feed = |ids: &[&str]| {
        json!({"version": "https://jsonfeed.org/version/1.1", "items": Vec::from_iter(ids.iter().map(|id| json!({"id": id, "content_html": "<p>Chico</p>"})))}).to_string()
    };
    let api = |ids: &[&str]| api_answer(&Vec::from_iter(ids.iter().copied().map(api_alert)));
    for download in [&feed as &dyn Fn(&[&str]) -> String, &api] {
        let folder = Folder::new();
        let mut child =
            folder.command("parse").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut pipe, mut answers) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        for (ids, is_after_a_cut) in [(&["a"][..], false), (&["a", "b"], false), (&["b", "c"], true)] {
            let whole = download(ids);
            write!(pipe, "{}{whole}", &whole[..if is_after_a_cut { 25 } else { 0 }]).unwrap();
            let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
            assert_eq!((&answer["id"], &answer["text"]), (&json!(ids[ids.len() - 1]), &json!("Chico")));
        }
        drop(pipe);
        assert!(answers.next().is_none() && child.wait().unwrap().code() == Some(1));
    }
}

#[test]
fn the_hazard_and_what_to_do_reach_every_map() {
    let said = "<event>Flood</event><urgency>Immediate</urgency><severity>Extreme</severity><instruction>Go uphill</instruction>";
    let folder = Folder::new();
    let record = folder.write("a.cap", alert("a", &info("Sylhet", said))).json("parse a.cap");
    assert_eq!(
        ["event", "severity", "urgency", "instruction"].map(|name| &record[name]),
        ["Flood", "Extreme", "Immediate", "Go uphill"]
    );
    for format in ["geojson", "kml", "csv", "cot", "html"] {
        let map = folder.run(&format!("parse a.cap --output-format {format}")).out;
        assert!(["Extreme", "Immediate", "Go uphill"].iter().all(|word| map.contains(word)), "{format}");
    }
}

#[test]
fn an_envelope_gives_its_alerts_and_its_own_status() {
    let envelope = |status: &str, content: &str| {
        format!(
            "<EDXLDistribution xmlns='edxl'><distributionID>d</distributionID><distributionStatus>{status}</distributionStatus><contentObject>{content}</contentObject></EDXLDistribution>\n"
        )
    };
    let embedded = |id: &str| {
        format!("<xmlContent><embeddedXMLContent>{}</embeddedXMLContent></xmlContent>", alert(id, &info("Sylhet", "")))
    };
    let stream = [
        envelope("Actual", &(embedded("a") + &embedded("b"))),
        envelope("Exercise", &embedded("c")),
        envelope("Actual", "<contentDescription>Beds in Lisbon</contentDescription>"),
    ];
    let run = Folder::new().pipe(stream.concat(), "parse");
    assert_eq!((run.status, run.field("/id")), (0, json!(["a", "b", "c", "d"])), "{}", run.err);
    assert_eq!(
        (run.field("/caveat"), &run.field("/text")[3]),
        (json!([null, null, "Exercise", null]), &json!("Beds in Lisbon"))
    );
}

#[test]
fn an_end_is_found_in_a_bare_index_entry_an_event_code_and_an_envelope() {
    let folder = Folder::new();
    let entry = "<entry><id>u1</id><title>Flood in Chico</title><cap:identifier>a</cap:identifier></entry>";
    folder.write("a.atom", format!("<feed>{entry}</feed>")).write("c.cap", cancel("a"));
    assert_eq!(folder.run("parse a.atom c.cap").field("/caveat"), json!(["Cancelled", "Cancel"]));

    let mut expired = api_alert("b");
    expired["parameters"] = json!({"VTEC": ["/O.EXP.KEAX.SV.W.0031.000000T0000Z-680305T2345Z/"]});
    assert_eq!(folder.write("b.json", api_answer(&[expired])).json("parse b.json")["caveat"], "Expired");

    let inner = alert("d", &info("Sylhet", ""));
    folder.write(
        "d.xml",
        format!("<EDXLDistribution><distributionType>Cancel</distributionType>{inner}</EDXLDistribution>"),
    );
    assert_eq!(folder.json("parse d.xml")["caveat"], "Cancelled");
}
