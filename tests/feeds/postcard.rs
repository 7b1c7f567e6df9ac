use serde_json::json;

use crate::folder::{Folder, assert_near};
use crate::maps::properties;
use crate::with_samples;

#[test]
fn postcard_is_small_and_reads_back() {
    let folder = with_samples();
    folder.run("parse reports.jsonl -o a.postcard");
    let sent = folder.json("parse reports.jsonl --output-format geojson");
    let received = folder.json("decode a.postcard --output-format geojson");
    for name in ["kind", "usage", "name", "geonameid", "point_source"] {
        assert_eq!(properties(&received, name), properties(&sent, name), "{name}");
    }
    for index in 0..6 {
        let sent = |name| properties(&sent, name)[index].as_f64().unwrap();
        let tolerances =
            [("lat", 2e-5), ("lon", 2e-5), ("confidence", 0.035), ("radius_km", sent("radius_km") * 0.15 + 0.001)];
        for (name, tolerance) in tolerances {
            assert_near(&properties(&received, name)[index], sent(name), tolerance);
        }
    }
    let long_id = format!("crc32:{:08x}", crc32fast::hash(b"a-rather-long-identifier"));
    assert_eq!(folder.run("decode a.postcard").field("/id"), json!(["1", "two", long_id]));
}

#[test]
fn no_id_takes_a_record_over_twenty_bytes_a_point() {
    let ids = ["7", "abc", "abcd", "268435455", "268435456", "twelve-bytes", "thirteen-bytes", "stdin:9", "é", "007"];
    let texts = ["There is a fire in Lisbon.", "We are at 18.5392N 72.3350W.", "Roads from Sylhet to Dhaka are cut."];
    let records = texts.map(|text| ids.map(|id| json!({"id": id, "text": text}).to_string())).concat();
    let folder = Folder::new();
    folder.write("a.jsonl", records.join("\n")).run("parse a.jsonl -o a.postcard");
    let (bytes, received) =
        (std::fs::read(folder.path("a.postcard")).unwrap(), folder.run("decode a.postcard").lines());
    assert_eq!(received.len(), records.len());
    let mut hashed = Vec::new();
    for ((frame, record), id) in bytes.split_inclusive(|&byte| byte == 0).zip(received).zip(ids.iter().cycle()) {
        assert!(frame.len() <= 20 * record["mentions"].as_array().unwrap().len(), "{record}");
        if record["id"] != *id {
            assert_eq!(record["id"], format!("crc32:{:08x}", crc32fast::hash(id.as_bytes())));
            hashed.push(*id);
        }
    }
    let too_long = [&["abcd", "268435456", ids[5], ids[6]][..], &ids[5..7], &ids[6..7]];
    assert_eq!(hashed, too_long.concat());
}

#[test]
fn a_long_record_is_sent_in_packets() {
    let folder = Folder::new();
    folder.write("a.txt", "There is a fire in Lisbon. ".repeat(50)).run("parse a.txt -o a.postcard");
    let bytes = std::fs::read(folder.path("a.postcard")).unwrap();
    assert!(bytes.len() <= 50 * 20 && bytes.split_inclusive(|&byte| byte == 0).all(|frame| frame.len() <= 200));
    assert_eq!(
        properties(&folder.json("decode a.postcard --output-format geojson"), "name"),
        json!(vec!["Lisbon"; 50])
    );
}

/// Never write this file again: every release must read it.
#[test]
fn reads_a_kept_file_of_version_1() {
    let folder = Folder::new();
    let run = folder.write("v1.postcard", include_bytes!("../data/v1.postcard")).run("decode v1.postcard");
    assert_eq!((run.status, run.field("/id")), (0, json!(["7", "stdin:2", "drill-2", "crc32:b82722c1"])));
    assert_eq!(run.field("/status"), json!([null, null, "Exercise", null]));
    assert_eq!(run.field("/mentions/0/kind"), json!(["name", "offset", "name", "coordinate"]));
    assert_eq!(run.field("/mentions/0/place/geonameid"), json!([5336269, null, 6058560, null]));
    assert_eq!(run.field("/geometry/type"), json!([null, null, "Point", null]));
    for (index, (lat, lon)) in [(0, (39.72849, -121.83748)), (3, (-18.5392, 172.335))] {
        assert_near(&run.field("/mentions/0/place/lat")[index], lat, 2e-5);
        assert_near(&run.field("/mentions/0/place/lon")[index], lon, 2e-5);
    }
}

#[test]
fn decodes_the_documented_frame_and_reports_bad_ones() {
    let frame = |version: u8| {
        let fields: [(u128, u32); 8] =
            [(0, 2), (0, 2), (15, 4), (0, 1), (63, 7), (6_045_785, 23), (2_710_570, 24), (5_336_269, 25)];
        let point = fields.iter().rfold(0, |above, (field, bits)| above << bits | field);
        let mut payload = [&[version << 6, 7], &point.to_le_bytes()[..11]].concat();
        payload.extend(&crc32fast::hash(&payload).to_le_bytes()[..2]);
        let mut frame = vec![0; payload.len() + 2];
        cobs::encode(&payload, &mut frame);
        frame
    };
    let mut damaged = frame(1);
    damaged[6] ^= 1;
    let folder = Folder::new();
    let run = folder.write("a", [damaged, frame(2), frame(1), frame(1)[..9].into()].concat()).run("decode a");
    assert_eq!(
        (run.status, run.field("/id"), run.field("/mentions/0/place/geonameid")),
        (1, json!(["7"]), json!([5336269]))
    );
    assert_near(&run.field("/mentions/0/place/lat")[0], 39.7285, 0.001);
    assert_near(&run.field("/mentions/0/place/lon")[0], -121.8375, 0.001);
    for (message, cause) in
        run.err.lines().zip(["byte 0: it is damaged", "byte 17: its version, 2,", "byte 51: it is cut short"])
    {
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(run.err.lines().count(), 3);
}
