//! Growing files, and the ways in which they are rotated.

use std::fs::{self, File};
use std::io::Write;

use crate::folder::Folder;
use crate::running::wait_until;

#[test]
fn waits_for_the_end_of_a_line_and_counts_lines_across_restarts() {
    let folder = Folder::new();
    folder.write("pager.log", "\u{feff}one\r\n\r\ntwo\rFloods in Sy");
    let station = folder.watch("pager.log");
    station.wait_for(2);
    wait_until(|| station.get("/health")["lag"]["bytes"] == 12, || station.get("/health").to_string());
    station.stop();
    folder.append("pager.log", "lhet\r");
    let station = folder.watch("pager.log");
    station.wait_for(3);
    folder.append("pager.log", b"\n%PDF- is no reason to stop\ncaf\xe9\none\n");
    station.assert_holds(&["one", "two", "Floods in Sylhet", "%PDF- is no reason to stop", "one"]);
    assert_eq!(station.field("after=0", "id"), [1, 3, 4, 5, 7].map(|line| format!("pager.log:{line}")));
    assert!(station.log().contains("pager.log:6: the text is not UTF-8"));
}

#[test]
fn waits_for_the_end_of_a_first_line_too() {
    let folder = Folder::new();
    let station = folder.watch("pager.log");
    let mut length = 0;
    for piece in ["Floods", " in Syl"] {
        folder.append("pager.log", piece);
        length += piece.len();
        wait_until(|| station.get("/health")["lag"]["bytes"] == length, || station.get("/health").to_string());
    }
    folder.append("pager.log", "het\n");
    station.assert_holds(&["Floods in Sylhet"]);
}

#[test]
fn a_later_log_with_the_same_line_is_no_copy_of_an_emptied_one() {
    let folder = Folder::new();
    folder.write("pager.log", "help\n");
    let station = folder.watch("pager.log");
    station.assert_holds(&["help"]);
    folder.write("pager.log", "");
    station.settle();
    station.stop();
    folder.append("pager.log", "help\n").rename("pager.log", "pager.log.1");
    folder.watch("pager.log").assert_holds(&["help", "help"]);
}

#[test]
fn the_copy_of_an_emptied_log_is_known_though_that_log_has_moved_on() {
    let folder = Folder::new();
    folder.write("pager.log", "one\ntwo\n");
    let station = folder.watch("pager.log");
    station.assert_holds(&["one", "two"]);
    station.stop();
    folder.write("pager.log.1", "one\ntwo\n").write("pager.log", "three\n").rename("pager.log", "pager.log.2");
    folder.watch("pager.log").assert_holds(&["one", "two", "three"]);
}

#[test]
fn waits_for_a_path_that_is_not_there_yet() {
    let folder = Folder::new();
    let station = folder.watch("later/pager.log later/spool");
    station.wait_for_log("later/spool: No such file");
    folder.write("later/pager.log", "one\n").write("later/spool/a.txt", "two");
    station.assert_holds(&["one", "two"]);
}

#[test]
fn catches_up_on_rotations_that_happened_while_it_was_down() {
    for watched in ["logs/pager.log", "logs"] {
        let folder = Folder::new();
        folder.write("logs/pager.log", "one\n");
        folder.watch(watched).assert_holds(&["one"]);
        folder
            .append("logs/pager.log", "two\n")
            .rename("logs/pager.log", "logs/pager.log.2")
            .compress("logs/pager.log.2");
        folder.write("logs/pager.log.1", "three\nfour\n").write("logs/pager.log", "five\n");
        let station = folder.watch(watched);
        station.assert_holds(&["one", "two", "three", "four", "five"]);

        folder.rename("logs/pager.log.2.gz", "logs/pager.log.3.gz").rename("logs/pager.log.1", "logs/pager.log.2");
        folder
            .compress("logs/pager.log.2")
            .rename("logs/pager.log", "logs/pager.log.1")
            .write("logs/pager.log", "six\n");
        station.assert_holds(&["one", "two", "three", "four", "five", "six"]);
    }
}

#[test]
fn a_new_log_that_begins_as_the_old_one_did_is_new() {
    let folder = Folder::new();
    folder.write("pager.log", "test\n");
    folder.watch("pager.log").assert_holds(&["test"]);
    folder.append("pager.log", "last\n").rename("pager.log", "yesterday").write("pager.log", "test\nlast\n");
    let station = folder.watch("pager.log");
    station.assert_holds(&["test", "last", "test", "last"]);
    folder.rename("pager.log", "pager.log-20250301").write("pager.log", "test\nlast\n");
    station.assert_holds(&["test", "last", "test", "last", "test", "last"]);
}

#[test]
fn finishes_a_log_that_is_moved_away_under_its_writer() {
    let folder = Folder::new();
    folder.write("logs/pager.log", "one\n").write("archive/.keep", "");
    let mut writer = File::options().append(true).open(folder.path("logs/pager.log")).unwrap();
    let station = folder.watch("logs/pager.log");
    station.assert_holds(&["one"]);
    folder.rename("logs/pager.log", "archive/old").write("logs/pager.log", "two\n");
    station.assert_holds(&["one", "two"]);
    writer.write_all(b"three\n").unwrap();
    station.assert_holds(&["one", "two", "three"]);
}

#[test]
fn follows_copytruncate_and_takes_no_copy_for_new() {
    for copy in ["logs/pager.log.1", "logs/pager.1.log"] {
        let folder = Folder::new();
        folder.write("logs/pager.log", "one\ntwo\n");
        let station = folder.watch("logs");
        station.assert_holds(&["one", "two"]);
        // A copy that is still being made.
        folder.write(copy, "one\nt");
        station.assert_holds(&["one", "two"]);
        station.stop();
        // The log has grown past the old position again, in the same inode.
        folder.write(copy, "one\ntwo\nthree\n").write("logs/pager.log", "one\nand much more\n");
        folder.watch("logs").assert_holds(&["one", "two", "three", "one", "and much more"]);
    }
}

#[test]
fn sees_a_truncation_behind_a_long_banner_and_skips_the_zeros_after_one() {
    let (folder, banner) = (Folder::new(), "=".repeat(5000));
    folder.write("pager.log", format!("{banner}\none\n"));
    folder.watch("pager.log").assert_holds(&[&banner, "one"]);
    folder.write("pager.log", format!("{banner}\ntwo\nthree\n"));
    let station = folder.watch("pager.log");
    station.assert_holds(&[&banner, "one", &banner, "two", "three"]);
    folder.write("pager.log", "\0".repeat(100_000) + "four\n");
    station.assert_holds(&[&banner, "one", &banner, "two", "three", "four"]);
}

#[test]
fn a_longer_version_in_a_new_inode_goes_on_from_the_position() {
    let folder = Folder::new();
    folder.write("pager.log", "one\n");
    let station = folder.watch("pager.log");
    station.assert_holds(&["one"]);
    folder.replace("pager.log", "one\ntwo\n");
    station.assert_holds(&["one", "two"]);
    station.stop();
    fs::remove_file(folder.path("pager.log")).unwrap();
    folder.write("pager.log", "six\nten\nend\n");
    folder.watch("pager.log").assert_holds(&["one", "two", "six", "ten", "end"]);
}

#[test]
fn a_rotation_that_is_named_too_is_still_a_rotation() {
    let folder = Folder::new();
    folder.write("pager.log.1", "one\n").write("pager.log", "two\n");
    let station = folder.watch("pager.log.1 pager.log");
    station.assert_holds(&["one", "two"]);
    folder
        .rename("pager.log.1", "pager.log.2")
        .compress("pager.log.2")
        .write("pager.log.1", "two\n")
        .write("pager.log", "three\n");
    station.assert_holds(&["one", "two", "three"]);
}

#[test]
fn like_files_of_a_spool_are_not_copies_of_each_other() {
    let folder = Folder::new();
    folder.write("spool/msg-001", "help\n").write("spool/msg-002", "help\n").write("spool/radio-1.log", "help\n");
    folder.write("spool/radio-2.log", "help\n");
    folder.watch("spool --input-format lines").assert_holds(&["help"; 4]);
}

#[test]
fn a_line_that_is_too_long_costs_only_itself() {
    let folder = Folder::new();
    folder.write("pager.log", format!("one\n{}\ntwo\n", "x".repeat(17 << 20)));
    let station = folder.watch("pager.log");
    station.assert_holds(&["one", "two"]);
    assert_eq!(station.field("limit=1", "id")[0], "pager.log:3");
    assert!(station.log().contains("pager.log:2: the record is over the limit"));
}
