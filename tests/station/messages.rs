//! Radio lines, text messages in parts, chats and spreadsheets.

use serde_json::json;

use crate::folder::Folder;

fn part(second: u32, number: u32) -> String {
    format!("in/IN20240305_1015{second:02}_00_+15550100_{number:02}.txt")
}

#[test]
fn parts_are_joined_in_whatever_order_they_come() {
    let folder = Folder::new();
    let station = folder.write("in/.keep", "").watch("in");
    folder.write(&part(2, 2), " today").write(&part(1, 1), "het");
    std::thread::sleep(std::time::Duration::from_millis(1500));
    folder.write(&part(0, 0), "Floods in Syl");
    station.assert_holds(&["Floods in Sylhet today"]);
    station.stop();
    folder.watch("in").assert_holds(&["Floods in Sylhet today"]);
}

#[test]
fn a_part_that_does_not_come_is_not_waited_for_and_a_late_one_gives_the_whole() {
    let folder = Folder::new();
    let station = folder.write(&part(0, 0), "Floods").write(&part(0, 2), "het").watch("in");
    station.assert_holds(&["Floods […] het"]);
    folder.write(&part(0, 1), " in Syl");
    station.assert_holds(&["Floods […] het", "Floods in Sylhet"]);
}

#[test]
fn a_line_keeps_its_envelope_and_a_mesh_packet_counts_once_across_files() {
    let packet = |gateway: u32| {
        json!({"from": 1, "id": 7, "sender": gateway, "timestamp": 1_709_632_800 + gateway, "payload": {"text": "Help"}}).to_string() + "\n"
    };
    let folder = Folder::new();
    folder
        .write("a.jsonl", packet(1))
        .write("b.jsonl", packet(2))
        .watch("a.jsonl b.jsonl --text-field payload.text")
        .assert_holds(&["Help"]);
    let station = folder.write("pager.log", "POCSAG512: Address: 7  Function: 0  Alpha:   Fire\n").watch("pager.log");
    station.assert_holds(&["Help", "Fire"]);
    assert_eq!(folder.run("export").field("/envelope/format"), json!(["meshtastic", "pocsag"]));
}

#[test]
fn a_chat_that_is_exported_again_adds_only_what_is_new() {
    let (folder, first) = (Folder::new(), "25/03/2024, 14:22 - Ana: Help\n");
    let station = folder.write("in/chat.txt", first).watch("in");
    station.assert_holds(&["Help"]);
    folder.write("in/chat (1).txt", format!("{first}25/03/2024, 14:22 - Ben: Help\n"));
    station.assert_holds(&["Help", "Help"]);
}

#[cfg(feature = "office")]
#[test]
fn a_spreadsheet_is_read_and_its_lock_file_is_not() {
    let folder = Folder::new();
    folder.write("in/a.xls", include_bytes!("../feeds/samples/reports.xls")).write("in/~$a.xls", "owner");
    let station = folder.watch("in --text-field village --sheet Reports");
    station.assert_holds(&["Pokhara", "007"]);
    assert_eq!(station.get("/health")["records"]["refused"], 0);
}
