//! A run that fails keeps the old file, or leaves a whole one.

use crate::folder::Folder;
use crate::{OLD, REPORT, names, shell, whole_records};

#[test]
fn a_run_that_reads_no_record_keeps_the_old_file() {
    let folder = Folder::new();
    folder
        .write("a.jsonl", REPORT)
        .write("a.csv", "text\nLima\n")
        .write("cut.rss", "<rss><item>")
        .write("old.geojson", OLD);
    let before = names(&folder);
    for (line, status) in [
        ("toposift parse a.jsonl --text-field typo", 1),
        ("cat a.jsonl | toposift parse --text-field typo", 1),
        ("toposift parse a.csv --text-field typo", 2),
        ("toposift parse cut.rss", 1),
        ("toposift parse gone.txt", 2),
        ("toposift decode a.csv", 1),
        ("cat a.csv | toposift decode", 1),
    ] {
        let run = shell(&folder, &format!("{line} -o old.geojson"));
        assert_eq!(
            (run.status, folder.read("old.geojson").as_str(), &names(&folder)),
            (status, OLD, &before),
            "{line}"
        );
        assert_eq!(run.err.contains("old.geojson: left as it was, since no record could be read"), status == 1);
    }
}

#[test]
fn an_input_with_no_records_gives_an_empty_map() {
    let folder = Folder::new();
    folder.write("quiet.rss", "<rss><channel></channel></rss>");
    for line in ["toposift parse quiet.rss", "cat quiet.rss | toposift parse"] {
        assert_eq!(shell(folder.write("map.geojson", OLD), &format!("{line} -o map.geojson")).status, 0);
        assert_eq!(whole_records("geojson", &folder.read("map.geojson")), 0);
    }
}

#[test]
fn a_run_that_cannot_start_makes_no_file() {
    let folder = Folder::new();
    folder.write("a.csv", "text\nLima\n").assert_refuses("parse a.csv --text-field typo -o new.kml", "typo");
    assert_eq!(names(&folder), ["a.csv"]);
}

#[test]
fn a_run_that_fails_midway_keeps_the_old_file_or_leaves_whole_rows() {
    let folder = Folder::new();
    folder.write("a.jsonl", REPORT.repeat(300)).write("b.csv", "text\nLima\n").write("old.csv", OLD);
    for threads in [1, 2] {
        for name in ["old.csv", &format!("new-{threads}.csv")] {
            folder.assert_refuses(&format!("parse a.jsonl b.csv -j {threads} -o {name}"), "has other columns");
        }
    }
    assert_eq!((folder.read("old.csv").as_str(), whole_records("csv", &folder.read("new-1.csv"))), (OLD, 300));
    assert!(whole_records("csv", &folder.read("new-2.csv")) > 0);
    assert_eq!(names(&folder), ["a.jsonl", "b.csv", "new-1.csv", "new-2.csv", "old.csv"]);
}

#[test]
fn a_disk_that_fills_up_leaves_the_old_file_or_a_whole_one() {
    let gold = r#"{"id": "a", "text": "Lima", "toponyms": [{"start": 0, "end": 4, "lat": -12, "lon": -77}]}"#;
    let folder = Folder::new();
    folder
        .write("a.jsonl", REPORT.repeat(1000))
        .write("gold.jsonl", gold)
        .write("old.geojson", OLD)
        .write("old.html", OLD);
    for (blocks, line) in [
        (99, "toposift parse a.jsonl -o old.geojson"),
        (99, "toposift parse a.jsonl -o new.geojson"),
        (99, "cat a.jsonl | toposift parse -o live.geojson"),
        (1, "toposift eval gold.jsonl --report old.html"),
        (1, "toposift eval gold.jsonl --report new.html"),
    ] {
        let run = shell(&folder, &format!("trap '' XFSZ; ulimit -f {blocks}; {line}"));
        assert!(run.status == 2 && run.err.contains("File too large"), "{line}: {}", run.err);
    }
    assert_eq!([folder.read("old.geojson"), folder.read("old.html")], [OLD; 2]);
    assert!(["new.geojson", "live.geojson"].iter().all(|name| whole_records("geojson", &folder.read(name)) > 10));
    assert_eq!(names(&folder), ["a.jsonl", "gold.jsonl", "live.geojson", "new.geojson", "old.geojson", "old.html"]);
}
