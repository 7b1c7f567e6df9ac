//! Who may write, how much, and that what is acknowledged is kept.

use std::process::Command;

use serde_json::json;

use crate::folder::Folder;

const WRITES: [&str; 7] = [
    "POST /messages",
    "POST /messages/1/corrections",
    "POST /messages/1/checked",
    "POST /messages/1/undo",
    "DELETE /lessons/1",
    "POST /reparse",
    "DELETE /reparse",
];

#[test]
fn the_token_that_reads_never_writes() {
    let folder = Folder::new();
    let mut station = folder.watch("--token-file read");
    station.token = Some(folder.read("read").trim().into());
    assert_eq!(WRITES.map(|line| station.request(line, &[], b"help").status), [403; 7]);
    station.stop();
    folder.assert_refuses("watch --listen --token-file read --write-token-file read", "must not be the one that reads");

    let mut station = folder.watch("--token-file read --write-token-file write");
    assert_eq!(WRITES.map(|line| station.request(line, &[], b"help").status), [401; 7]);
    station.token = Some(folder.read("read").trim().into());
    assert_eq!(WRITES.map(|line| station.request(line, &[], b"help").status), [403; 7]);
    station.token = Some(folder.read("write").trim().into());
    assert_eq!(station.keep("help")["number"], 1);
    assert_eq!(station.field("", "text"), ["help"]);
}

#[test]
fn other_sites_pages_cannot_write_on_loopback_either() {
    let folder = Folder::new();
    let station = folder.watch("--store station.gpkg");
    for headers in [
        &["Origin: http://elsewhere.example"][..],
        &["Origin: http://127.0.0.1:1"],
        &["Origin: null"],
        &["Host: rebound.example", "Origin: http://rebound.example"],
        &["Sec-Fetch-Site: same-site", "Sec-Fetch-Dest: document"],
    ] {
        assert_eq!(WRITES.map(|line| station.request(line, headers, b"help").status), [403; 7], "{headers:?}");
    }
    assert_eq!(station.request("POST /messages", &["Content-Length: 65537"], b"").status, 413);
    assert_eq!(station.request("POST /messages", &[], b" \n").status, 400);
    assert_eq!(station.post("/messages", json!({"text": "A drill", "status": "Exercise"})).status, 400);
    assert_eq!(station.get("/health")["latest"], 0);
}

#[test]
fn a_flood_of_writes_is_slowed_and_reading_goes_on() {
    let folder = Folder::new();
    let station = folder.watch("--store station.gpkg");
    let mut replies = (0..100_000).map(|_| station.request("POST /messages", &[], b"")).enumerate();
    let (allowed, refusal) = replies.find(|(_, reply)| reply.status == 429).unwrap();
    assert!(allowed >= 200 && refusal.head.contains("retry-after: 1"), "{allowed}");
    assert_eq!(station.request("GET /messages", &[], b"").status, 200);
}

#[test]
fn a_key_stores_its_message_once_even_across_a_kill() {
    let folder = Folder::new();
    let send = |key: &str, text: &str| {
        let station = folder.watch("--store station.gpkg");
        let reply = station.request("POST /messages", &[&format!("Idempotency-Key: {key}")], text.as_bytes());
        (reply.status, reply.json()["number"].as_u64())
    };
    let replies = [send("a", "help"), send("a", "help"), send("b", "help"), send("a", "other")];
    assert_eq!(replies, [(201, Some(1)), (200, Some(1)), (201, Some(2)), (422, None)]);
}

#[test]
fn what_was_acknowledged_outlasts_a_full_disk_and_a_kill() {
    let folder = Folder::new();
    folder.watch("--store station.gpkg").stop();
    // A limit on the size of files fails a write as a full disk does.
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -f 2000; exec \"$0\" watch --listen 127.0.0.1:0", env!("CARGO_BIN_EXE_toposift")]);
    command.current_dir(folder.path(""));
    let station = folder.spawn_command(command).ready();
    let (mut kept, mut corrected) = (0, 0);
    let refusal = loop {
        let reply = station.post("/messages", json!({ "text": format!("{kept}: floods in Kisumu") }));
        if reply.status != 201 {
            break reply;
        }
        kept += 1;
        let correction = json!({"char_start": 0, "char_end": 1, "place": {"lat": 1, "lon": 2}});
        let reply = station.post(&format!("/messages/{kept}/corrections"), correction);
        if reply.status != 200 {
            break reply;
        }
        corrected += 1;
    };
    assert!(corrected > 0 && refusal.status == 503 && refusal.body.contains("cannot be written"), "{}", refusal.body);
    drop(station);
    let messages = folder.watch("--store station.gpkg").messages("");
    let found = messages.iter().filter(|message| message["mentions"][0]["set_by"] == "person").count();
    assert_eq!((messages.len(), found), (kept, corrected));
}
