//! Watch areas and their commands.

use serde_json::{Value, json};

use crate::documents::alert;
use crate::folder::Folder;
use crate::running::{Station, wait_until};

fn watch<'f>(folder: &'f Folder, area: &str) -> Station<'f> {
    folder.write("in/.keep", "").write("station.toml", format!("[[watch-area]]\nname = 'Here'\n{area}\n"));
    folder.watch("in --config station.toml")
}

/// The texts that `tee -a heard` has been given.
fn heard(folder: &Folder) -> Vec<String> {
    let lines = std::fs::read_to_string(folder.path("heard")).unwrap_or_default();
    let messages = lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    messages.map(|message| message["text"].as_str().unwrap().into()).collect()
}

fn wait_until_idle(station: &Station, successes: u64) {
    let is_idle = |command: &Value| command["succeeded"] == successes && command["waiting"] == 0;
    wait_until(|| is_idle(&station.get("/health")["commands"]["Here"]), || station.get("/health").to_string());
}

#[test]
fn each_shape_flags_what_lies_in_it_and_has_its_words_and_confidence() {
    let square = json!({"type": "Polygon", "coordinates": [[[34, -1], [35, -1], [35, 1], [34, 1], [34, -1]]]});
    let texts = [
        "Fires in Kisumu",
        "Rain at 0.11S 34.76E",
        "Fire in Nakuru",
        "Fire in Kenya",
        "Ceasefire in Kisumu",
        "Μεγάλη πυρκαγιά 18.65N 74.12W",
        "Πυρκαγιά 18.88N 71.25W",
    ];
    for (area, expected) in [
        ("circle = '-0.1,34.76,5'", &[0, 1, 4][..]),
        ("place = 'Nakuru'\nradius-km = 10", &[2]),
        ("place = 'Kenya'", &[0, 1, 2, 3, 4]),
        ("place = 'Haiti'\nwords = ['ΠΥΡΚΑΓΙΑ']", &[5]),
        ("polygon = '-1,34 -1,35 1,35 1,34'\nwords = ['FIRE*']", &[0]),
        ("polygon = 'square.geojson'\nmin-confidence = 0.985", &[1]),
    ] {
        let folder = Folder::new();
        let station = watch(folder.write("square.geojson", square.to_string()), area);
        let flagged = (0..texts.len()).filter(|&at| station.keep(texts[at])["watch_areas"] == json!(["Here"]));
        assert_eq!(Vec::from_iter(flagged), expected, "{area}");
        assert_eq!(station.messages("only=watched").len(), expected.len());
    }
}

#[test]
fn a_command_gets_live_news_as_json_but_no_backlog_drill_or_expired_alert() {
    let folder = Folder::new();
    folder.write("in/pager.log", "Old floods in Sylhet\n").write("in/old.txt", "Old fire in Sylhet");
    let station = watch(&folder, "place = 'Sylhet'\ncommand = ['tee', '-a', 'heard', '$(touch shell); x']");
    let expired =
        alert("b", "Actual", "Alert", "").replace("<info>", "<info><expires>2001-01-01T00:00:00+00:00</expires>");
    folder.write("in/drill.cap", alert("a", "Exercise", "Alert", "")).write("in/expired.cap", expired);
    station.wait_for(4);
    let news = "Floods in Sylhet; `touch shell`";
    folder.append("in/pager.log", format!("Floods in Kisumu\n{news}\n"));
    wait_until_idle(&station, 1);
    station.stop();

    // What comes while the station is down is news too.
    let station = folder.append("in/pager.log", "More rain in Sylhet\n").watch("in --config station.toml");
    wait_until_idle(&station, 1);
    station.correct(5, "Kisumu", json!({"lat": 24.9, "lon": 91.87}), false);
    wait_until_idle(&station, 2);
    assert_eq!(heard(&folder), [news, "More rain in Sylhet", "Floods in Kisumu"]);
    assert!(!folder.path("shell").exists());
}

#[test]
fn a_log_that_is_emptied_while_another_has_a_backlog_holds_only_news() {
    let folder = Folder::new();
    folder.write("in/a.log", "Old floods in Sylhet\n".repeat(3)).write("in/b.log", "a line that has no end yet");
    let station = watch(&folder, "place = 'Sylhet'\ncommand = ['tee', '-a', 'heard']");
    station.wait_for(3);
    folder.write("in/a.log", "New fire in Sylhet\n");
    wait_until_idle(&station, 1);
    assert_eq!(station.get("/health")["alarms"], json!({"count": 1, "last_message": 4}));
}

#[test]
fn a_slow_command_delays_nothing_and_runs_again_after_a_kill() {
    let folder = Folder::new();
    // It lasts as long as the station that started it.
    let slow = "command = ['sh', '-c', 'while kill -0 $PPID; do sleep 0.2; done']";
    let station = watch(&folder, &format!("place = 'Sylhet'\n{slow}"));
    let texts = Vec::from_iter((0..6).map(|number| format!("{number}: floods in Sylhet")));
    folder.write("in/pager.log", texts.join("\n") + "\n");
    let counts = || ["running", "waiting"].map(|count| station.get("/health")["commands"]["Here"][count].take());
    wait_until(|| counts() == [4, 6], || station.get("/health").to_string());
    station.keep("All quiet");
    drop(station);

    wait_until_idle(&watch(&folder, "place = 'Sylhet'\ncommand = ['tee', '-a', 'heard']"), 6);
    let mut heard = heard(&folder);
    heard.sort();
    assert_eq!(heard, texts);
}

#[test]
fn a_command_that_fails_shows_in_health_and_is_tried_again() {
    let folder = Folder::new();
    let station = watch(&folder, "place = 'Sylhet'\ncommand = ['test', '-e', 'mended']");
    station.keep("Floods in Sylhet");
    let error = || station.get("/health")["commands"]["Here"]["last_error"]["message"].take();
    wait_until(|| error() == "it ended with exit status: 1", || station.log());
    folder.write("mended", "");
    wait_until_idle(&station, 1);
    assert!(error().is_null() && !station.stop().contains("Floods"));
}

#[test]
fn a_bad_watch_area_is_refused_by_its_name() {
    let folder = Folder::new();
    for (area, cause) in [
        ("", "give one of circle, place and polygon"),
        ("circle = '1,2'", "expected LAT,LON,KM"),
        ("place = 'Zorbavale'", "no such place"),
        ("polygon = 'gone.geojson'", "gone.geojson"),
        ("place = 'Sylhet'\nmin-confidence = 80", "from 0 to 1"),
    ] {
        folder.write("station.toml", format!("[[watch-area]]\nname = 'Here'\n{area}\n"));
        folder.assert_refuses("watch in --config station.toml", cause);
        folder.assert_refuses("watch in --config station.toml", "Here");
    }
}
