use serde_json::json;

use crate::folder::Folder;
use crate::{SAMPLES, latin1, utf16, with_samples};

#[test]
fn reads_an_alert_in_english_with_its_envelope_and_geometry() {
    let mut alert = with_samples().json("parse alert.cap");
    assert_eq!(alert["mentions"][0]["place"]["admin1"], "Ontario");
    alert.as_object_mut().unwrap().retain(|key, _| key != "mentions" && key != "focus");
    let polygon =
        json!({"type": "Polygon", "coordinates": [[[-81.4, 42.9], [-81.1, 42.9], [-81.1, 43.1], [-81.4, 42.9]]]});
    let circle = json!({"type": "Point", "coordinates": [-81.2, 43.0], "radius_km": 5.0});
    let expected = json!({
        "id": "drill-2", "time": "2024-03-05T10:00:00-05:00", "link": "https://example.org/drill?a=1&b=2",
        "status": "Exercise", "msg_type": "Update", "expires": "2024-03-06T10:00:00-05:00", "references": ["drill-1"],
        "caveat": "Exercise",
        "geometry": {"type": "GeometryCollection", "geometries": [polygon, circle]},
        "text": "Flooding in London\n\nDepth <2 m\n\nThe café is shut & dark\n\nLow ground by the river",
    });
    assert_eq!(alert, expected);
}

#[test]
fn the_users_home_area_wins_over_a_records_geometry() {
    assert_eq!(with_samples().json("parse alert.cap --country GB")["focus"]["country"], "GB");
}

#[test]
fn reads_rss_without_its_markup() {
    let run = with_samples().run("parse news.rss");
    assert_eq!((run.status, run.field("/id")), (0, json!(["n1", "https://example.org/2"])));
    let texts = [
        "Floods in Sylhet\n\nBoats are needed now\n\nCall <Base>",
        "Wind & rain in Lisbon\n\nFirst\n\nsecond\n\nthird",
    ];
    assert_eq!(run.field("/text"), json!(texts));
    assert_eq!(run.field("/time"), json!(["2024-03-05T10:00:00Z", null]));
    let corners = json!([[[-10.0, 38.0], [-9.0, 38.0], [-9.0, 39.0], [-10.0, 39.0], [-10.0, 38.0]]]);
    assert_eq!(run.field("/geometry/coordinates"), json!([[91.87, 24.9], corners]));
}

#[test]
fn reads_atom_with_alerts_beside_and_inside_its_entries() {
    let run = with_samples().run("parse index.atom");
    assert_eq!(run.field("/id"), json!(["e1", "ash-9"]));
    let texts =
        ["Storm in Nairobi\n\nRoofs are off\n\n<b> stays\n\nEastern wards", "Ash is no longer falling in Quito"];
    assert_eq!(run.field("/text"), json!(texts));
    assert_eq!(run.field("/link"), json!(["https://example.org/e1", "https://example.org/e2"]));
    assert_eq!((run.field("/status"), run.field("/msg_type")), (json!(["Test", "Actual"]), json!(["Alert", "Cancel"])));
    assert_eq!(run.field("/geometry/coordinates"), json!([[[36.8, -1.2], [36.9, -1.3]], null]));
}

#[test]
fn gives_a_repeated_item_once_unless_it_has_changed() {
    let folder = with_samples();
    folder.write("later.rss", SAMPLES[1].1.replace("Boats", "Pumps"));
    folder.write("moved.rss", SAMPLES[1].1.replace("24.9", "25.1"));
    assert_eq!(
        folder.run("parse news.rss news.rss later.rss moved.rss").field("/id"),
        json!(["n1", "https://example.org/2", "n1", "n1"])
    );
}

#[test]
fn the_root_and_the_declaration_tell_how_to_read_it() {
    let (folder, alert) = (with_samples(), SAMPLES[0].1);
    let expected = folder.run("parse alert.cap").out;
    folder.write("download", alert).write("wrong.RSS", format!("\u{feff}{}", alert.replace('\n', "\r\n")));
    folder.write("latin.xml", latin1(&alert.replace("UTF-8", "ISO-8859-1")));
    folder.write("wide.xml", utf16(&format!("\u{feff}{}", alert.replace("UTF-8", "UTF-16"))));
    folder.write("liar.xml", latin1(alert));
    for arguments in ["download", "wrong.RSS", "latin.xml", "wide.xml", "liar.xml --encoding latin1"] {
        assert_eq!(folder.run(&format!("parse {arguments}")).out, expected, "{arguments}");
    }
    assert!(
        folder
            .run("parse liar.xml")
            .err
            .starts_with("toposift: liar.xml:12: the text is not UTF-8; name its encoding with --encoding")
    );
    folder.write("bare", "<alert>\n<status>Test</status></alert>").write("log", "<alert> Fire <b>now</b>");
    assert_eq!(folder.run("parse bare log").field("/text"), json!(["", "<alert> Fire <b>now</b>"]));
    folder.write("page.xml", "<html><body>404</body></html>").assert_refuses("parse page.xml", "<html>");
}

#[test]
fn a_broken_item_costs_only_itself() {
    let item = |id: &str| format!("<item><guid>{id}</guid></item>\n").into_bytes();
    let faults: [&[u8]; 6] = [
        b"<item><title>wind < 30</title></item>\n",
        b"<item><title>a</titel></item>\n",
        b"<item><guid>a</item>\n",
        b"<item><title>a</title>",
        b"<item><title>M\xe1laga</title></item>\n",
        b"<item><!what></item>\n",
    ];
    for fault in faults {
        let folder = Folder::new();
        folder.write("a.rss", [b"<rss><channel>\n", &item("1")[..], fault, &item("2"), b"</channel></rss>"].concat());
        let run = folder.run("parse a.rss");
        assert_eq!((run.status, run.field("/id"), run.err.lines().count()), (1, json!(["1", "2"]), 1), "{}", run.err);
        assert!(run.err.starts_with("toposift: a.rss:3: "), "{}", run.err);
    }
    let run = Folder::new().write("cut.rss", [b"<rss>", &item("1")[..]].concat()).run("parse cut.rss");
    assert_eq!((run.status, run.err.as_str()), (1, "toposift: cut.rss:2: the file ends before </rss>\n"));
}

#[test]
fn a_bad_shape_costs_only_itself() {
    let run = Folder::new().write("a.cap", SAMPLES[0].1.replace("43.0,-81.2", "143.0,-81.2")).run("parse a.cap");
    assert_eq!(
        (run.status, run.field("/id"), run.field("/geometry/type")),
        (0, json!(["drill-2"]), json!(["Polygon"]))
    );
    assert!(run.err.starts_with("toposift: a.cap:2: a part of its geometry is left out: 143"), "{}", run.err);
}
