//! Output reaches every kind of file, and leaves it the kind that it was.

use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, symlink};

use crate::folder::Folder;
use crate::{OLD, REPORT, names, shell};

/// With the results of its input.
fn folder() -> (Folder, String) {
    let folder = Folder::new();
    let results = folder.write("a.jsonl", REPORT).run("parse a.jsonl").out;
    assert!(results.contains("Lisbon"));
    (folder, results)
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_a_new_one_gets_the_usual() {
    let (folder, results) = folder();
    fs::set_permissions(folder.write("old", OLD).path("old"), PermissionsExt::from_mode(0o604)).unwrap();
    assert_eq!(shell(&folder, "umask 027; toposift parse a.jsonl -o old && toposift parse a.jsonl -o new").status, 0);
    assert_eq!(["old", "new"].map(|name| folder.path(name).metadata().unwrap().mode() & 0o777), [0o604, 0o640]);
    assert_eq!([folder.read("old"), folder.read("new")], [results.as_str(); 2]);
    assert_eq!(names(&folder), ["a.jsonl", "new", "old"]);
}

#[test]
fn links_stay_links() {
    let (folder, results) = folder();
    folder.write("maps/old", OLD);
    for (target, link) in [("maps/old", "soft"), ("maps/new", "dangling")] {
        symlink(target, folder.path(link)).unwrap();
        assert_eq!(folder.run(&format!("parse a.jsonl -o {link}")).status, 0);
        assert!(folder.path(link).is_symlink() && folder.read(target) == results, "{link}");
    }
    fs::hard_link(folder.path("maps/old"), folder.path("hard")).unwrap();
    for old in [OLD.to_owned(), OLD.repeat(1000)] {
        folder.write("hard", &old).run("parse a.jsonl --text-field typo -o hard");
        assert_eq!(folder.read("maps/old"), old);
        assert_eq!((folder.run("parse a.jsonl -o hard").status, &folder.read("maps/old")), (0, &results));
    }
    assert_eq!(names(&folder), ["a.jsonl", "dangling", "hard", "maps", "soft"]);
}

#[test]
fn pipes_and_descriptors_get_the_results() {
    let (folder, results) = folder();
    for line in [
        "toposift parse a.jsonl -o /dev/stdout",
        "mkfifo pipe; toposift parse a.jsonl -o pipe & cat pipe",
        "toposift parse a.jsonl -o /dev/stdout > out; cat out",
        "echo old > held; exec 3<> held; toposift parse a.jsonl -o /dev/fd/3; cat <&3",
    ] {
        assert_eq!(shell(&folder, line).out, results, "{line}");
    }
    assert!(folder.path("pipe").metadata().unwrap().file_type().is_fifo());
    shell(folder.write("log", OLD), "toposift parse a.jsonl -o /dev/stdout >> log");
    assert_eq!(folder.read("log"), format!("{OLD}{results}"));
}
