//! The learned home area: it is told, kept, and shared with pasted messages.

use serde_json::Value;

use crate::district::{ALABAMA, NEPAL, reports};
use crate::folder::Folder;
use crate::running::{Station, wait_until};

fn country_of_oxford(station: &Station) -> Value {
    station.request("POST /parse", &[], b"Flooding in Oxford.").json()["focus"]["country"].clone()
}

fn home(station: &Station) -> Value {
    station.get("/health")["learned_home"].clone()
}

#[test]
fn the_home_outlasts_a_kill_a_reload_and_its_messages_and_then_moves() {
    let folder = Folder::new();
    folder.write("station.toml", "learn-home = true").write("pager.log", "");
    let station = folder.watch("pager.log --config station.toml");
    assert_eq!((home(&station), country_of_oxford(&station)), (Value::Null, "GB".into()));
    folder.append("pager.log", reports(&ALABAMA, 12) + "Flooding in Oxford.\n");
    station.wait_for(13);
    let learned = home(&station);
    assert!(learned["nearest_town"].as_str().unwrap().contains("Alabama"), "{learned}");
    assert_eq!(station.messages("")[0]["focus"]["country"], "US");
    assert_eq!(country_of_oxford(&station), "US");
    drop(station);

    folder.store().execute_batch("DELETE FROM messages").unwrap();
    let station = folder.watch("pager.log --config station.toml");
    assert_eq!((home(&station), country_of_oxford(&station)), (learned.clone(), "US".into()));
    station.signal("HUP");
    station.wait_for_log("reloaded");
    station.settle();
    assert_eq!((home(&station), country_of_oxford(&station)), (learned, "US".into()));

    folder.append("pager.log", reports(&NEPAL, 12));
    station.wait_for_log("the learned home area has moved to");
    assert_ne!(country_of_oxford(&station), "US");
    assert_eq!(station.stop().matches("the learned home area is").count(), 1);
    assert!((27.0..28.0).contains(&folder.column::<f64>("SELECT home_lat FROM toposift")[0]));
}

#[test]
fn learning_goes_on_from_the_stored_messages_and_only_when_asked() {
    let folder = Folder::new();
    folder.write("pager.log", reports(&ALABAMA[..3], 3));
    folder.watch("pager.log").wait_for(3);

    let station = folder.watch("pager.log --learn-home");
    assert_eq!(home(&station), Value::Null);
    folder.append("pager.log", reports(&ALABAMA[3..], 3));
    station.wait_for_log("the learned home area is");
    station.stop();

    let station = folder.watch("pager.log");
    assert_eq!((home(&station), country_of_oxford(&station)), (Value::Null, "GB".into()));
}

#[test]
fn a_record_that_is_tried_again_is_not_counted_again() {
    let folder = Folder::new();
    folder.write("pager.log", "");
    let station = folder.watch("pager.log --learn-home");
    let refuse =
        "CREATE TRIGGER fussy BEFORE INSERT ON messages WHEN new.text = 'no' BEGIN SELECT raise(ABORT, ''); END";
    folder.store().execute_batch(refuse).unwrap();
    folder.append("pager.log", reports(&ALABAMA, 5) + "no\n");
    wait_until(|| station.get("/health")["records"]["refused"] == 1, || station.log());
    assert_eq!(home(&station), Value::Null);
    folder.append("pager.log", reports(&ALABAMA, 1));
    station.wait_for_log("the learned home area is");
}
