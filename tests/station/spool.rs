//! Names that come again, and files that do not stay long.

use std::fs;
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::folder::Folder;
use crate::running::wait_until;

#[test]
fn a_file_that_is_removed_and_made_again_is_a_new_message_with_or_without_a_restart() {
    let texts = ["Need water in Jacmel", "Need water in Jacmel", "Need water in Jacmel and Leogane"];
    for restarts in [false, true] {
        let folder = Folder::new();
        let mut station = folder.write("in/.keep", "").watch("in");
        for (count, text) in (1..).zip(texts) {
            if restarts {
                station.stop();
                let _ = fs::remove_file(folder.path("in/sms.txt"));
                station = folder.write("in/sms.txt", text).watch("in");
            } else {
                let _ = fs::remove_file(folder.path("in/sms.txt"));
                folder.write("in/sms.txt", text);
            }
            station.assert_holds(&texts[..count]);
        }
    }
}

#[test]
fn a_new_log_in_a_deleted_ones_inode_keeps_its_first_line() {
    let folder = Folder::new();
    folder.write("pager.log", "test\n").watch("pager.log").assert_holds(&["test"]);
    folder.remove("pager.log").write("pager.log", "test\nfire\n");
    let station = folder.watch("pager.log");
    station.assert_holds(&["test", "test", "fire"]);
    assert!(station.log().contains("may be stored twice"));
    folder.remove("pager.log").write("pager.log", "test\nfire\nflood\n");
    station.assert_holds(&["test", "test", "fire", "test", "fire", "flood"]);
}

#[test]
fn an_id_belongs_to_its_source() {
    let (folder, table) = (Folder::new(), "id,text\n1,Need water\n");
    let object = r#"[{"id":1,"text":"Need food"}]"#;
    folder.write("in/a.csv", table).write("in/b.csv", table).write("in/a.json", object).write("in/b.json", object);
    let station = folder.watch("in");
    let mut wanted = vec!["Need water", "Need water", "Need food", "Need food"];
    station.assert_holds(&wanted);
    folder.write("in/a.csv", "id,text\n2,Need tents\n1,Need water\n").replace("in/a.json", object);
    wanted.push("Need tents");
    station.assert_holds(&wanted);
    folder.remove("in/b.csv").replace("in/b.csv", table);
    wanted.push("Need water");
    station.assert_holds(&wanted);
    assert_eq!(station.get("/health")["records"]["repeats"], 2);
}

#[test]
fn an_edit_in_the_middle_of_a_long_table_is_seen() {
    let folder = Folder::new();
    let table = (0..600).fold("id,text\n".to_owned(), |table, id| table + &format!("{id},all is well at post {id}\n"));
    let station = folder.write("in/posts.csv", &table).watch("in");
    station.wait_for(600);
    folder.write("in/posts.csv", table.replace("all is well at post 300", "send a boat at post 300") + "600,new\n");
    station.wait_for(602);
    station.settle();
    assert_eq!(station.field("after=600", "id"), ["300", "600"]);
}

#[test]
fn only_the_write_waits_for_the_interval() {
    let folder = Folder::new();
    let station =
        folder.write("in/first.txt", "first").spawn("watch in --commit-every 1h --listen 127.0.0.1:0").ready();
    let read = || station.get("/health")["records"]["read"].as_u64().unwrap();
    station.wait_for(1);
    for (count, text) in (2..).zip(["one", "two", "three"]) {
        folder.write("in/sms.txt", text);
        wait_until(|| read() == count, || station.log());
    }
    let health = station.get("/health");
    assert_eq!((&health["messages"], &health["records"]["waiting"]), (&json!(1), &json!(3)));
    folder.remove("in/sms.txt");
    station.stop();
    assert_eq!(folder.column::<String>("SELECT text FROM messages"), ["first", "one", "two", "three"]);
}

#[test]
fn a_file_that_is_removed_at_once_is_stored_or_reported() {
    let folder = Folder::new();
    let station = folder.write("in/.keep", "").watch("in");
    for number in 0..40 {
        folder.write("in/sms.txt", format!("text {number}"));
        std::thread::sleep(Duration::from_millis(number % 4 * 10));
        folder.remove("in/sms.txt");
    }
    let count = |fate: &str| station.get("/health")["records"][fate].as_u64().unwrap();
    wait_until(|| count("stored") + count("refused") >= 40, || station.get("/health").to_string());
    assert!(count("stored") > 0);
}

#[test]
fn a_name_that_becomes_a_link_or_a_fifo_is_neither_followed_nor_waited_for() {
    let folder = Folder::new();
    let station = folder.write("in/.keep", "").write("private", "secret").watch("in");
    for number in 0..60 {
        if number % 2 == 0 {
            std::os::unix::fs::symlink(folder.path("private"), folder.path("other")).unwrap();
        } else {
            assert!(Command::new("mkfifo").arg(folder.path("other")).status().unwrap().success());
        }
        let name = format!("in/{number}.txt");
        folder.write(&name, "public");
        std::thread::sleep(Duration::from_millis(number % 7));
        folder.rename("other", &name);
    }
    folder.write("in/last.txt", "last");
    wait_until(|| station.field("", "text").contains(&"last".into()), || station.log());
    station.settle();
    station.stop();
    assert_eq!(folder.column::<i64>("SELECT count(*) FROM messages WHERE text = 'secret'"), [0]);
}

#[test]
fn a_last_line_that_grows_after_it_was_taken_is_stored_again_whole() {
    let folder = Folder::new();
    let station = folder.write("in/a.csv", "text\nBoat needed").watch("in");
    station.assert_holds(&["Boat needed"]);
    folder.append("in/a.csv", " in Sylhet\nnext\n");
    station.assert_holds(&["Boat needed", "Boat needed in Sylhet", "next"]);
    assert!(station.log().contains("in/a.csv:2: it has grown"));
}

#[test]
fn health_accounts_for_every_record_and_refusals_outlast_a_restart() {
    let folder = Folder::new();
    let objects = "{\"id\":1,\"body\":\"one\"}\n{\"id\":1,\"body\":\"one\"}\n{\"position\":1}\n{Zelda\n";
    let station = folder.write("mesh.jsonl", objects).watch("mesh.jsonl --text-field body");
    station.assert_holds(&["one"]);
    let wanted = json!({"read": 4, "stored": 1, "repeats": 1, "refused": 1, "without_text": 1, "waiting": 0});
    assert_eq!(station.get("/health")["records"], wanted);
    station.stop();
    let refusals = folder.watch("mesh.jsonl --text-field body").get("/health")["refusals"].to_string();
    assert!(refusals.contains("mesh.jsonl:4: ") && !refusals.contains("Zelda"), "{refusals}");
}

#[test]
fn files_whose_names_look_like_rotations_are_sources_of_their_own() {
    let (folder, table) = (Folder::new(), "id,text\n1,Need water\n");
    folder.write("in/camp.csv.1", table).write("in/camp.csv.2", table);
    let station = folder.watch("in");
    station.assert_holds(&["Need water"; 2]);
    for count in 3..5 {
        folder.write("camp.csv", table).compress("camp.csv").rename("camp.csv.gz", "in/far.csv.gz");
        station.assert_holds(&vec!["Need water"; count]);
        folder.rename("in/far.csv.gz", &format!("done-{count}"));
    }
}

#[test]
fn a_text_that_is_linked_in_again_is_new() {
    let folder = Folder::new();
    let station = folder.write("in/.keep", "").write("help.txt", "help").watch("in");
    for count in 1..3 {
        fs::hard_link(folder.path("help.txt"), folder.path("in/sms.txt")).unwrap();
        station.assert_holds(&vec!["help"; count]);
        folder.remove("in/sms.txt");
        station.settle();
    }
}

#[test]
fn every_file_of_a_burst_that_is_taken_away_is_stored_or_reported() {
    let folder = Folder::new();
    let station = folder.write("in/.keep", "").write("done/.keep", "").watch("in");
    (0..1200).for_each(|number| _ = folder.write(&format!("in/{number}.txt"), "-"));
    (0..1200).for_each(|number| _ = folder.remove(&format!("in/{number}.txt")));
    (0..100).for_each(|number| _ = folder.write("in/sms.txt", "-").rename("in/sms.txt", &format!("done/{number}")));
    let count = |fate: &str| station.get("/health")["records"][fate].as_u64().unwrap();
    wait_until(|| count("stored") + count("refused") >= 1300, || station.get("/health")["records"].to_string());
}

#[test]
fn the_end_takes_what_is_left_of_a_file_that_has_gone() {
    let folder = Folder::new();
    let station = folder.write("in/a.csv", "text\none\ntwo").watch("in");
    station.wait_for(1);
    folder.rename("in/a.csv", "a.csv");
    std::thread::sleep(Duration::from_millis(500));
    station.stop();
    assert_eq!(folder.column::<String>("SELECT text FROM messages"), ["one", "two"]);
}
