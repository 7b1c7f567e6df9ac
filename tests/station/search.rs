//! Asking by place, and by words in any script.

use serde_json::{Value, json};

use crate::folder::Folder;

#[test]
fn near_and_bbox_find_what_a_plain_search_does() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(2));
    let on_globe = |lon: f64| (lon + 180.0).rem_euclid(360.0) - 180.0;
    let points = Vec::from_iter((0..400).map(|_| {
        (f64::from(random.i32(-1900..-1500)) / 100.0, on_globe(f64::from(random.i32(17_800..18_200)) / 100.0))
    }));
    let line =
        |&(lat, lon): &(f64, f64)| format!("{:.2}S {:.2}{}\n", -lat, lon.abs(), if lon < 0.0 { 'W' } else { 'E' });
    let station = folder.write("a.log", String::from_iter(points.iter().map(line))).watch("a.log");
    station.wait_for(points.len());
    let numbers =
        |messages: Vec<Value>| Vec::from_iter(messages.iter().map(|message| message["number"].as_u64().unwrap()));
    let passing = |holds: &dyn Fn(f64, f64) -> bool| {
        Vec::from_iter((1..).zip(&points).filter(|&(_, &(lat, lon))| holds(lat, lon)).map(|(number, _)| number))
    };
    for _ in 0..12 {
        let (south, west, km) = (-19.0 + 3.0 * random.f64(), 178.0 + 3.0 * random.f64(), 40.0 + 100.0 * random.f64());
        let centre = toposift::Point::new(south, on_globe(west)).unwrap();
        let near = format!("near={south},{},{km}", on_globe(west));
        let bbox = format!("bbox={},{south},{},{}", on_globe(west), on_globe(west + 1.0), south + 1.0);
        let in_circle = passing(&|lat, lon| centre.distance_km(toposift::Point::new(lat, lon).unwrap()) <= km);
        let in_box = passing(&|lat, lon| (lon - west).rem_euclid(360.0) <= 1.0 && (south..=south + 1.0).contains(&lat));
        for (query, expected) in [(near, in_circle), (bbox, in_box)] {
            assert!(!expected.is_empty());
            assert_eq!(numbers(station.messages(&format!("{query}&after=0&limit=7"))), expected, "{query}");
            assert_eq!(station.get(&format!("/count?{query}"))["count"], expected.len());
            assert_eq!(numbers(folder.run(&format!("export --{query}")).lines()), expected);
        }
    }
}

#[test]
fn a_name_stands_for_its_shape_and_a_messages_own_area_counts() {
    let folder = Folder::new();
    let warned = json!({"type": "Polygon", "coordinates": [[[10, 10], [14, 10], [14, 14], [10, 10]]]});
    let lines = [
        json!({"id": "inside", "text": "3.5S 39.79E"}),
        json!({"id": "beside", "text": "3.5S 39.81E"}),
        json!({"id": "hole", "text": "3.62S 39.67E"}),
        json!({"id": "warning", "text": "Gales", "geometry": warned}),
        json!({"id": "circle", "text": "Ash", "geometry": {"type": "Point", "coordinates": [20, 20], "radius_km": 100}}),
    ];
    folder.write("areas.pack", include_bytes!("../data/v1-areas.pack"));
    let station =
        folder.write("a.jsonl", lines.map(|line| format!("{line}\n")).concat()).watch("a.jsonl --gazetteer areas.pack");
    station.wait_for(5);
    for (query, ids) in [
        ("near=KE9001", &["inside"][..]),
        ("near=11,13,5", &["warning"]),
        ("near=13.5,10.5,5", &[]),
        ("near=20.8,20,5", &["circle"]),
        ("near=21.2,20,5", &[]),
        ("bbox=13,11,13.1,11.1", &["warning"]),
    ] {
        assert_eq!(station.field(query, "id"), ids, "{query}");
    }
    for query in ["near=Zorbavale", "near=91,0,1", "near=1,2,0", "bbox=1,2,3", "bbox=0,5,1,4", "bbox=a,b,c,d"] {
        let reply = station.request(&format!("GET /messages?{query}"), &[], b"");
        assert!(reply.status == 400 && reply.body.contains(&query[..4]), "{query}: {}", reply.body);
    }
}

#[test]
fn words_are_found_inside_unspaced_text_and_a_search_that_cannot_work_says_why() {
    let folder = Folder::new();
    let texts = [
        "成都市发生洪水灾害",
        "東京で大きな地震がありました",
        "น้ำท่วมหนักที่เชียงใหม่",
        "Help🔥 flames here",
        "f is for quiet",
        "ΜΕΓΑΛΗ πυρκαγιά, всё, حَريق",
    ];
    let line = |(id, text)| format!("{}\n", json!({"id": format!("sms-{id}x"), "text": text}));
    let station = folder.write("a.jsonl", String::from_iter((0..).zip(texts).map(line))).watch("a.jsonl");
    station.wait_for(6);
    let query = |words: &str| form_urlencoded::Serializer::new(String::new()).append_pair("text", words).finish();
    for (words, expected, has_notice) in [
        ("洪水", &[0][..], false),
        ("水洪", &[], false),
        ("地震", &[1], false),
        ("ท่วม", &[2], false),
        ("🔥", &[3], false),
        ("🌊", &[], false),
        ("fl*", &[3], false),
        ("sms-4x", &[4], false),
        ("μεγάλη πυρκαγ* все حريق", &[5], false),
        ("f*", &[4], true),
        ("*", &[], true),
    ] {
        assert_eq!(
            station.field(&query(words), "text"),
            Vec::from_iter(expected.iter().map(|&at| texts[at])),
            "{words}"
        );
        assert_eq!(station.get(&format!("/messages?{}", query(words)))["notice"].is_string(), has_notice, "{words}");
    }
    assert!(folder.run("export --text *").err.contains("no letter"));
}

#[test]
fn parse_takes_a_home_area_for_one_text() {
    let folder = Folder::new();
    let station = folder.watch("--store station.gpkg");
    let country = |path: &str, body: Value| station.post(path, body).json()["focus"]["country"].take();
    let text = "Floods in London";
    assert_eq!(country("/parse?near=42.98,-81.25", json!({ "text": text })), "CA");
    assert_eq!(country("/parse", json!({ "text": text, "near": "Ontario" })), "CA");
    assert_eq!(country("/parse", json!({ "text": text })), "GB");
    assert_eq!(station.post("/parse?near=Zorbavale", json!({ "text": text })).status, 400);
}
