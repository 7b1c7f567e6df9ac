//! The HTTP routes, and who may use them.

use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::folder::Folder;
use crate::running::wait_until;

#[test]
fn pages_and_filters_messages() {
    let folder = Folder::new();
    let texts = ["Floods in Léogâne, Haiti", "all quiet", "Fire in Chico, California", "Flooded at 1.5N 31.0E"];
    let line =
        |(day, text)| format!("{}\n", json!({"id": day, "time": format!("2025-03-0{day}T12:00:00Z"), "text": text}));
    folder.write("in.jsonl", (1..).zip(texts).map(line).collect::<String>() + "{\"id\":5,\"text\":\"now\"}\n");
    let station = folder.watch("in.jsonl");
    station.wait_for(5);
    let page = station.get("/messages?limit=2");
    assert_eq!((&page["next"], &page["latest"]), (&json!("/messages?limit=2&before=4"), &json!(5)));
    for (query, ids) in [
        ("limit=2", "54321"),
        ("limit=1&after=1&before=5", "234"),
        ("since=2025-03-02&until=2025-03-04T12:00:00Z&limit=1", "32"),
        ("since=1h", "5"),
        ("until=2001-01-01", ""),
        ("text=LEOGANE", "1"),
        ("text=flood", ""),
        ("text=flood*&limit=1&after=0", "14"),
        ("text=LÉO*+flo*", "1"),
        ("text=fl*", "41"),
        ("text=31.0*", ""),
        ("text=in-calif*", ""),
        ("text=chico,calif*", "3"),
        ("text=ouest+floods", "1"),
        ("text=%22+OR+quiet+NEAR(%00", ""),
        ("text=*+-", ""),
        ("min_confidence=0.3", "431"),
        ("min_confidence=1", ""),
    ] {
        assert_eq!(station.field(query, "id").concat(), ids, "{query}");
    }
    let reply = station.request("GET /messages?format=geojson&limit=2", &[], b"");
    assert!(reply.head.contains("application/geo+json"));
    assert_eq!(reply.json()["features"][0]["geometry"]["coordinates"], json!([31.0, 1.5]));
    assert_eq!(station.get(reply.json()["next"].as_str().unwrap())["type"], "FeatureCollection");
    for query in
        ["limit=0", "limit=1001", "since=soon", "min_confidence=2", "format=kml", "sinse=1h", "text=a+b+c+d+e+f+g+h+i"]
    {
        let reply = station.request(&format!("GET /messages?{query}"), &[], b"");
        assert!(reply.status == 400 && reply.json()["error"].is_string(), "{query}");
    }
}

#[test]
fn a_page_ends_early_rather_than_take_long_or_grow_large_and_the_next_goes_on() {
    let folder = Folder::new();
    let long = format!("-{}\n", " ".repeat(200_000)).repeat(5);
    folder.write("pager.log", format!("1.5N 31.0E\n{}{long}", "-\n".repeat(10_500)));
    let station = folder.watch("pager.log");
    station.wait_for(10_506);
    assert_eq!(station.get("/messages?min_confidence=0.5")["messages"], json!([]));
    assert_eq!(station.field("min_confidence=0.5", "id"), ["pager.log:1"]);
    assert_eq!(station.get("/messages?after=10501")["next"], "/messages?after=10504");
    assert_eq!(station.messages("after=10501").len(), 5);
    // More words begin so than are listed one by one.
    folder.append("pager.log", (0..150).map(|number| format!("www{number:03}\n")).collect::<String>());
    station.wait_for(10_656);
    assert_eq!([station.messages("text=www*").len(), station.messages("text=www0*").len()], [150, 100]);
}

#[test]
fn a_waiting_request_gets_the_next_message() {
    let folder = Folder::new();
    let station = folder.write("pager.log", "").watch("pager.log");
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| station.get("/messages?after=0&wait=30"));
        station.settle();
        folder.append("pager.log", "one\n");
        assert_eq!(waiting.join().unwrap()["messages"][0]["text"], "one");
    });
}

#[test]
fn parse_stores_nothing_and_limits_its_body() {
    let folder = Folder::new();
    let station = folder.watch("--near 42.98,-81.25 --store station.gpkg");
    let post = |headers: &[&str], body: &[u8]| station.request("POST /parse", headers, body);
    assert_eq!(post(&[], b"Floods in London").json()["mentions"][0]["place"]["country"], "CA");
    let as_json = ["Content-Type: application/json"];
    assert_eq!(
        post(&as_json, br#"{"id":7,"text":"quiet"}"#).json(),
        json!({"id":"7","text":"quiet","mentions":[],"focus":null})
    );
    assert_eq!(
        station.request("POST /parse?format=geojson", &[], b"1.5N 31.0E").json()["features"][0]["properties"]["lat"],
        1.5
    );
    assert_eq!([post(&as_json, b"[]"), post(&as_json, b"{"), post(&[], b"\xff")].map(|reply| reply.status), [400; 3]);
    assert_eq!(post(&["Content-Length: 65537"], b"").status, 413);
    let chunks = format!("10001\r\n{}\r\n", "x".repeat(0x10001));
    assert_eq!(post(&["Transfer-Encoding: chunked"], chunks.as_bytes()).status, 413);
    let statuses =
        ["GET /parse", "DELETE /messages", "GET /station.gpkg"].map(|line| station.request(line, &[], b"").status);
    assert_eq!(statuses, [405, 405, 404]);
    assert_eq!(station.get("/health")["latest"], 0);
    assert!(!station.stop().contains("Floods"));
}

#[test]
fn other_sites_and_host_names_are_refused() {
    let folder = Folder::new();
    let station = folder.watch("--store station.gpkg");
    let own = format!("Origin: http://{}", station.address);
    for (headers, status) in [
        (&[&own[..], "Sec-Fetch-Site: same-origin"][..], 200),
        (&["Host: LOCALHOST:1"], 200),
        (&["Host: [::1]"], 200),
        (&["Host: rebound.example"], 403),
        (&["Host: localhost.rebound.example"], 403),
        (&["Host: rebound.example@localhost"], 403),
        (&["Host: pi.local"], 403),
        (&["Host: localhost", "Host: localhost"], 400),
        (&["Origin: http://elsewhere.example"], 403),
        (&["Origin: http://127.0.0.1:1"], 403),
        (&["Origin: null"], 403),
        (&["Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: script"], 403),
    ] {
        for line in ["GET /messages", "POST /parse", "GET /"] {
            assert_eq!(station.request(line, headers, b"").status, status, "{line} {headers:?}");
        }
    }
}

#[test]
fn a_token_is_needed_beyond_loopback_and_then_by_every_route() {
    let folder = Folder::new();
    folder.assert_refuses("watch --listen 0.0.0.0:0", "needs a token");
    folder.assert_refuses("watch --listen --allow-host pi.example", "needs --token-file");
    folder.write("short", "secret").assert_refuses("watch --listen --token-file short", "16 or more");
    assert!(!folder.path("station.gpkg").exists());

    let mut station = folder.watch("--token-file token --allow-host pi.example");
    let token = folder.read("token").trim().to_owned();
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(["token", "station.gpkg", "station.gpkg-wal"].map(mode), [0o600; 3]);
    let routes = ["GET /", "GET /messages", "GET /health", "POST /parse"];
    for (given, status) in
        [(None, 401), (Some(&token[1..]), 401), (Some(&token.to_uppercase()), 401), (Some(&token), 200)]
    {
        station.token = given.map(String::from);
        assert_eq!(routes.map(|line| station.request(line, &[], b"").status), [status; 4]);
    }
    let hosts = ["Host: pi.example:8080", "Host: pi.local", "Host: 192.0.2.7", "Host: rebound.example"];
    assert_eq!(hosts.map(|host| station.request("GET /health", &[host], b"").status), [200, 200, 200, 403]);
    assert!(!station.stop().contains(&token));
}

#[test]
fn slow_clients_are_limited_and_then_dropped() {
    let folder = Folder::new();
    let station = folder.watch("--store station.gpkg");
    let mut dawdler = station.connect();
    dawdler.write_all(b"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nhalf").unwrap();
    let silent: Vec<_> = (0..70).map(|_| station.connect()).collect();
    let reply = |mut stream: std::net::TcpStream| {
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply
    };
    let replies: Vec<_> = silent.into_iter().map(reply).collect();
    assert!(replies[..63].iter().all(|reply| !reply.contains("503")) && replies[63].contains("503"), "{replies:?}");
    assert!(reply(dawdler).starts_with("HTTP/1.1 408"));
    wait_until(|| station.request("GET /health", &[], b"").status == 200, || station.log());
    assert_ne!(station.request("GET /health", &[&format!("Padding: {}", "x".repeat(20_000))], b"").status, 200);
}
