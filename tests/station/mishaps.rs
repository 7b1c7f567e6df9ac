//! What can happen to a store: it is deleted, replaced, damaged, or killed in a migration.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use serde_json::Value;

use crate::folder::Folder;
use crate::running::wait_until;

const PAGE: u64 = 4096;

#[test]
fn a_store_that_is_deleted_or_moved_is_made_again() {
    let displacements: [fn(&Folder); 3] = [
        |folder| _ = folder.remove("station.gpkg"),
        |folder| _ = folder.remove("station.gpkg").remove("station.gpkg-lock"),
        |folder| _ = folder.rename("station.gpkg", "old.gpkg"),
    ];
    for (index, displace) in displacements.into_iter().enumerate() {
        let folder = Folder::new();
        let station = folder.write("in/a.txt", "taken away").write("in/b.txt", "kept").watch("in");
        station.assert_holds(&["taken away", "kept"]);
        displace(folder.remove("in/a.txt"));
        station.wait_for_log("station.gpkg: it was deleted or moved away");
        folder.write("in/c.txt", "new");
        wait_until(|| station.get("/health")["records"]["stored"] == 4, || station.log());
        station.assert_holds(&["kept", "new"]);
        folder.assert_refuses("watch in", "another station is writing to it");
        if index == 2 {
            assert_eq!(folder.run("export --store old.gpkg").lines().len(), 2);
        }
    }
}

#[test]
fn deleting_the_write_ahead_log_loses_nothing() {
    let folder = Folder::new();
    let station = folder.write("pager.log", "one\n").watch("pager.log");
    station.assert_holds(&["one"]);
    folder.remove("station.gpkg-wal").append("pager.log", "two\n");
    station.wait_for_log("its write-ahead log was deleted");
    station.wait_for(2);
    drop(station);
    assert_eq!(folder.column::<String>("SELECT text FROM messages"), ["one", "two"]);
}

#[test]
fn a_store_that_is_put_in_its_place_is_carried_on_unharmed() {
    for is_renamed in [true, false] {
        let folder = Folder::new();
        let station = folder.write("pager.log", "one\n").watch("pager.log");
        station.assert_holds(&["one"]);
        station.stop();
        let backup = fs::read(folder.path("station.gpkg")).unwrap();
        let station = folder.append("pager.log", "two\n").watch("pager.log");
        station.assert_holds(&["one", "two"]);
        let _ = if is_renamed { folder.replace("station.gpkg", backup) } else { folder.write("station.gpkg", backup) };
        station.wait_for_log("it was replaced by another file");
        folder.append("pager.log", "three\n");
        station.assert_holds(&["one", "two", "three"]);
        station.stop();
        assert_eq!(folder.column::<String>("PRAGMA integrity_check"), ["ok"]);
    }
}

#[test]
fn what_is_no_store_is_left_alone_and_messages_wait() {
    let folder = Folder::new();
    let station = folder.write("pager.log", "one\n").watch("pager.log");
    station.assert_holds(&["one"]);
    let notes = "These are notes, long enough to be taken for the head of a database. ".repeat(9);
    folder.replace("station.gpkg", &notes).append("pager.log", "two\n");
    station.wait_for_log("not a database");
    assert_eq!((station.request("GET /health", &[], b"").status, folder.read("station.gpkg")), (503, notes));
    folder.remove("station.gpkg");
    station.wait_for_log("can be written again");
    wait_until(|| station.field("", "text").contains(&"one".into()), || station.log());
    assert!(station.field("", "text").contains(&"two".into()));
}

#[test]
fn no_file_of_a_running_store_holds_a_deleted_message() {
    let holds_it = |folder: &Folder| {
        let bytes = ["", "-wal", "-shm"].map(|end| fs::read(folder.path(&format!("station.gpkg{end}"))).unwrap());
        bytes.concat().windows(4).any(|four| four == b"elda")
    };
    for by_hand in [false, true] {
        let folder = Folder::new();
        folder.write("pager.log", "Zelda is in Sylhet\n");
        let station = folder.watch(if by_hand { "pager.log" } else { "pager.log --retention 1s" });
        wait_until(|| station.get("/health")["latest"] == 1, || station.log());
        if by_hand {
            assert!(holds_it(&folder));
            folder.store().execute_batch("PRAGMA secure_delete = ON; DELETE FROM messages").unwrap();
        }
        wait_until(|| station.get("/health")["messages"] == 0 && !holds_it(&folder), || station.log());
    }
}

/// A stopped station's store of 600 messages, whose log has gone.
fn filled() -> Folder {
    let folder = Folder::new();
    folder
        .write("in/old.log", (1..=600).map(|number| format!("{number}: 27.7N 85.3E{:900}.\n", "")).collect::<String>());
    let station = folder.watch("in");
    station.wait_for(600);
    station.stop();
    folder.remove("in/old.log");
    folder
}

fn zero(folder: &Folder, pages: impl IntoIterator<Item = u64>) {
    let store = File::options().write(true).open(folder.path("station.gpkg")).unwrap();
    pages.into_iter().for_each(|page| store.write_all_at(&[0; PAGE as usize], (page - 1) * PAGE).unwrap());
}

#[test]
fn a_store_that_is_damaged_in_the_middle_is_reported_written_to_and_exported() {
    let folder = filled();
    let middle = fs::metadata(folder.path("station.gpkg")).unwrap().len() / PAGE / 2;
    zero(&folder, middle - 30..middle + 30);
    let exported = folder.run("export --output-format geojson");
    assert!(exported.status == 1 && exported.err.contains("station.gpkg: it is damaged: up to"), "{}", exported.err);
    let features = serde_json::from_str::<Value>(&exported.out).unwrap()["features"].as_array().unwrap().len();
    let saved = folder.run("export").lines();
    let intact = |number: &i64| {
        folder.store().query_row("SELECT text FROM messages WHERE fid = ?", [number], |_| Ok(())).is_ok()
    };
    assert!(features > 200 && saved.len() < 600, "{features}");
    assert_eq!(
        saved.iter().map(|message| message["number"].as_i64().unwrap()).collect::<Vec<_>>(),
        (1..=600).filter(intact).collect::<Vec<_>>()
    );

    let station = folder.watch("in");
    station.wait_for_log("it is damaged");
    folder.write("in/new.txt", "new");
    wait_until(|| station.get("/health")["latest"] == 601, || station.log());
    assert_eq!(station.messages("limit=1000").len(), saved.len() + 1);
    let health = station.get("/health");
    assert!(health["status"] == "damaged" || health["refusals"].to_string().contains("made anew"), "{health}");
}

#[test]
fn an_export_that_can_read_nothing_leaves_the_old_one() {
    let folder = filled();
    zero(&folder, folder.column::<u64>("SELECT pageno FROM dbstat WHERE name = 'messages' AND pagetype = 'leaf'"));
    let exported = folder.write("old.jsonl", "yesterday's\n").run("export -o old.jsonl");
    assert!(exported.status != 0 && exported.err.contains("it is damaged"), "{}", exported.err);
    assert_eq!(fs::read_to_string(folder.path("old.jsonl")).unwrap(), "yesterday's\n");
}

#[test]
fn a_store_that_is_too_damaged_to_write_to_is_made_anew_with_what_can_be_read() {
    let folder = filled();
    let whole = fs::read(folder.path("station.gpkg")).unwrap();
    for table in ["mentions_by_message", "toposift_words_data", "toposift_readings", "toposift"] {
        folder.write("station.gpkg", &whole);
        zero(&folder, folder.column::<u64>(&format!("SELECT rootpage FROM sqlite_schema WHERE name = '{table}'")));
        let station = folder.write("in/new.txt", "Floods in Sylhet").watch("in");
        station.wait_for_log("has been made anew with the 600 messages");
        station.wait_for(601);
        assert_eq!(
            (
                station.field("text=sylhet", "text").len(),
                station.messages("text=123")[0]["mentions"][0]["start"].as_u64()
            ),
            (1, Some(5))
        );
        station.stop();
        assert_eq!(folder.column::<String>("PRAGMA integrity_check"), ["ok"]);
        folder.remove("station.damaged-1.gpkg");
    }
}

#[test]
fn a_kill_in_the_middle_of_a_migration_leaves_the_old_store_whole() {
    let folder = Folder::new();
    folder.unpack_store(include_bytes!("version-1.gpkg.gz"));
    // So many that the migration writes into the store before it commits.
    let files = "WITH RECURSIVE numbers (number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM numbers LIMIT 40000)
        INSERT INTO toposift_files SELECT '/gone/' || number, number, 1, 1, 0, 1, number, 1 FROM numbers";
    folder.store().execute(files, []).unwrap();
    let (size, exported) = (|| fs::metadata(folder.path("station.gpkg")).unwrap().len(), folder.run("export").out);
    let before = size();
    let station = folder.spawn("watch pager.log");
    while size() == before {
        std::thread::yield_now();
    }
    drop(station);
    assert!(folder.path("station.gpkg-journal").exists(), "it was killed inside the transaction");
    assert_eq!(folder.run("export").out, exported);
    assert_eq!(
        folder.column::<i64>("SELECT version + (SELECT count(*) FROM toposift_files WHERE size = 1) FROM toposift"),
        [40_001]
    );

    folder.watch("pager.log").stop();
    assert_eq!(
        folder.column::<i64>("SELECT version + (SELECT count(*) FROM toposift_readings WHERE size = 1) FROM toposift"),
        [40_002]
    );
    assert_eq!(
        (folder.run("export").out, folder.column::<String>("PRAGMA integrity_check")),
        (exported, vec!["ok".into()])
    );
}
