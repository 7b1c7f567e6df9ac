//! Stored messages that are parsed again.

use serde_json::json;

use crate::folder::Folder;
use crate::running::{Station, wait_until};

const TEXT: &str = "Floods in Zorbavale\n";

fn wait_for_its_end(station: &Station) {
    wait_until(|| station.get("/health")["reparsing"].is_null(), || station.log());
}

fn latitudes(folder: &Folder) -> Vec<String> {
    folder.column("SELECT ifnull(lat, 'none') || ' x' || count(*) FROM mentions GROUP BY lat ORDER BY min(message)")
}

#[test]
fn a_lesson_is_applied_to_stored_messages_but_not_over_a_person() {
    let folder = Folder::new();
    let station = folder.write("a.log", TEXT.repeat(5)).watch("a.log");
    station.wait_for(5);
    station.correct(1, "Zorbavale", json!({"lat": 1, "lon": 1}), false);
    station.post("/messages/2/checked", json!({"checked": true}));
    station.correct(3, "Zorbavale", json!({"lat": 3, "lon": 3}), true);
    assert_eq!(station.post("/reparse?name=Zorbavale", json!({})).status, 200);
    wait_for_its_end(&station);
    assert_eq!(latitudes(&folder), ["1.0 x1", "none x1", "3.0 x3"]);
    assert_eq!(station.messages("near=3,3,1").len(), 3);
}

#[test]
fn it_reaches_every_spelling_of_a_lesson_and_an_undo_takes_back_only_its_own_change() {
    let folder = Folder::new();
    let station = folder.watch("--store station.gpkg");
    for text in ["Floods in St. Łąkowo", "Floods in Saint Lakowo and Kisumu", "Help #SaintLakowo"] {
        station.keep(text);
    }
    let taught = || station.messages("near=3,3,1").len();
    station.correct(2, "Kisumu", json!({"lat": 1, "lon": 1}), false);
    station.correct(1, "St. Łąkowo", json!({"lat": 3, "lon": 3}), true);
    station.post("/reparse?name=St.+%C5%81%C4%85kowo", json!({}));
    wait_for_its_end(&station);
    station.post("/messages/2/undo", json!({}));
    assert_eq!((taught(), station.messages("near=Kisumu").len()), (3, 1));
    station.post("/messages/1/undo", json!({}));
    wait_until(|| taught() == 0, || station.log());
}

#[test]
fn a_new_list_is_noticed_and_the_work_goes_on_across_a_kill_beside_new_messages() {
    let folder = Folder::new();
    let station = folder.write("a.log", TEXT.repeat(3000)).watch("a.log");
    station.wait_for(3000);
    station.correct(1, "Zorbavale", json!({"lat": 1, "lon": 1}), false);
    assert_eq!(station.get("/health")["is_outdated"], false);
    station.stop();

    let flags = "a.log --places own.csv";
    let station = folder.write("own.csv", "name,lat,lon\nZorbavale,2,2\n").watch(flags);
    wait_until(|| station.get("/health")["is_outdated"] == true, || station.log());
    station.post("/reparse", json!({}));
    wait_until(|| latitudes(&folder).len() > 2, || station.log());
    drop(station);
    assert_eq!(folder.column::<bool>("SELECT below BETWEEN 2 AND 3000 FROM toposift_reparsing"), [true]);

    let station = folder.append("a.log", TEXT).watch(flags);
    station.wait_for(3001);
    wait_for_its_end(&station);
    assert_eq!(latitudes(&folder), ["1.0 x1", "2.0 x3000"]);
    assert_eq!(station.get("/health")["is_outdated"], false);
}

#[test]
fn with_its_flag_it_begins_by_itself() {
    let folder = Folder::new();
    folder.write("a.log", TEXT).watch("a.log").wait_for(1);
    let station = folder.write("own.csv", "name,lat,lon\nZorbavale,2,2\n").watch("a.log --places own.csv --reparse");
    wait_until(|| latitudes(&folder) == ["2.0 x1"], || station.log());
}
