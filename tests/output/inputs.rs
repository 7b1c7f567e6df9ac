//! No output goes into a file that the run reads.

use std::fs;

use crate::folder::Folder;
use crate::{REPORT, names, shell};

const GOLD: &str = r#"{"id": "a", "text": "Lima", "toponyms": [{"start": 0, "end": 4, "lat": -12, "lon": -77}]}"#;

/// Each flag that reads a file, with a good file for it.
const FLAGS: [(&str, &[u8]); 5] = [
    ("--places", b"name,lat,lon\nCamp Four,24.9,91.8\n"),
    ("--ignore", b"Sylhet\n"),
    ("--profile", include_bytes!("../data/v1-profile.toml")),
    ("--gazetteer", include_bytes!("../data/v1.pack")),
    ("--model", include_bytes!("../data/v1.model")),
];

#[track_caller]
fn assert_spared(folder: &Folder, line: &str, file: &str) {
    let before = (fs::read(folder.path(file)).unwrap(), names(folder));
    // The limit ends a run that reads its own output.
    let run = shell(folder, &format!("ulimit -f 20000; {line}"));
    assert!((fs::read(folder.path(file)).unwrap(), names(folder)) == before, "{line}");
    let causes = ["is an input too", "is both an input and standard output", "would overwrite another file"];
    assert!(run.status == 2 && causes.iter().any(|cause| run.err.contains(cause)), "{line}: {}", run.err);
}

#[test]
fn the_file_of_any_flag_is_safe_from_any_command() {
    for (flag, content) in FLAGS {
        let folder = Folder::new();
        folder.write("given", content).write("a.jsonl", REPORT).write("gold.jsonl", GOLD).write("a.postcard", "");
        std::os::unix::fs::symlink("given", folder.path("soft")).unwrap();
        fs::hard_link(folder.path("given"), folder.path("hard")).unwrap();
        let commands = [
            "parse a.jsonl -o",
            "parse a.jsonl >>",
            "decode a.postcard -o",
            "eval gold.jsonl --errors",
            "eval gold.jsonl --report",
            "eval gold.jsonl --save-predictions",
            "eval gold.jsonl >>",
            "compare gold.jsonl gold.jsonl gold.jsonl >>",
            "bench --seconds 0 >>",
            "lookup Lima >>",
            #[cfg(feature = "station")]
            "export -o",
        ];
        for (command, name) in commands.iter().flat_map(|command| ["given", "soft", "hard"].map(|name| (command, name)))
        {
            assert_spared(&folder, &format!("toposift {command} {name} {flag} given"), "given");
        }
        assert_spared(&folder, &format!("toposift parse a.jsonl {flag} soft -o given"), "given");
    }
}

#[test]
fn a_profile_before_the_command_is_safe_and_a_built_in_one_is_no_file() {
    let folder = Folder::new();
    folder.write("board", FLAGS[2].1).write("pi-4", "old").write("a.jsonl", REPORT);
    assert_spared(&folder, "toposift --profile board parse a.jsonl -o board", "board");
    assert_eq!(folder.run("parse a.jsonl --profile pi-4 -o pi-4").status, 0);
    assert!(folder.read("pi-4").contains("Lisbon"));
}

#[test]
fn a_redirection_does_not_hide_an_input() {
    let folder = Folder::new();
    folder.write("a", REPORT.repeat(100)).write("b", REPORT).write("pack", FLAGS[3].1);
    for line in [
        "toposift parse a >> a",
        "toposift parse b a >> a",
        "toposift parse < a >> a",
        "toposift parse b - < a >> a",
        "toposift parse < a -o a",
        "toposift parse a -o /dev/stdout >> a",
        "toposift parse a 1<> a",
        "toposift decode < a >> a",
        "toposift bench - < a >> a",
        "toposift parse b new -o new",
    ] {
        assert_spared(&folder, line, "a");
    }
    assert_spared(&folder, "toposift verify pack >> pack", "pack");

    // Each report of a bad line would be the next bad line.
    let run = shell(folder.write("bad.jsonl", "?\n"), "ulimit -f 20000; toposift parse bad.jsonl 2>> bad.jsonl");
    let message = "toposift: bad.jsonl: is both an input and standard error; redirect to another file";
    assert_eq!((run.status, folder.read("bad.jsonl")), (2, format!("?\n{message}\n")));
    assert_eq!(shell(&folder, "toposift parse < /dev/null > /dev/null").status, 0);
}

#[test]
fn a_corpus_folder_and_a_runs_other_reports_are_safe() {
    let folder = Folder::new();
    folder.write("brat/a.txt", "Lima").write("brat/a.ann", "T1\tLiteral 0 4\tLima\n").write("gold.jsonl", GOLD);
    assert_spared(&folder, "toposift eval brat --errors brat/a.ann", "brat/a.ann");
    assert_spared(&folder, "toposift eval brat --report brat/a.txt", "brat/a.txt");
    assert_spared(&folder, "toposift eval gold.jsonl --errors new --report brat/../new", "gold.jsonl");
    assert_eq!(shell(&folder, "toposift eval brat --report brat/report.html > brat/scores.txt").status, 0);
}

#[cfg(feature = "station")]
#[test]
fn a_store_and_its_log_are_safe_from_their_export() {
    let folder = Folder::new();
    folder.write("station.gpkg", "store").write("station.gpkg-wal", "log");
    assert_spared(&folder, "toposift export >> station.gpkg", "station.gpkg");
    assert_spared(&folder, "toposift export --output-format csv -o station.gpkg-wal", "station.gpkg-wal");
}
