//! A run that is stopped keeps the old file, or leaves a whole one.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::folder::Folder;
use crate::{OLD, REPORT, names, shell_command, wait_until, whole_records};

const SIGHUP: i32 = 1;
const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;

fn start(folder: &Folder, line: &str) -> Child {
    shell_command(folder, line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn send(child: &Child, signal: i32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

/// Gives the rest of its standard output, and its standard error.
#[track_caller]
fn stop(mut child: Child, signal: i32) -> (Vec<u8>, String) {
    let _kept_open = child.stdin.take();
    send(&child, signal);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(signal));
    (output.stdout, String::from_utf8(output.stderr).unwrap())
}

/// A background job of a shell without job control ignores Ctrl-C, and so do its children.
fn ctrl_c() -> i32 {
    let probe = Command::new("sh").args(["-c", "kill -INT $$"]).status().unwrap();
    if probe.success() { SIGTERM } else { SIGINT }
}

fn length(folder: &Folder, name: &str) -> u64 {
    folder.path(name).metadata().map_or(0, |metadata| metadata.len())
}

/// With far more records than any test waits for.
fn long_batch() -> Folder {
    let folder = Folder::new();
    folder.write("a.jsonl", REPORT.repeat(500_000));
    folder
}

#[test]
fn a_stopped_batch_leaves_whole_output() {
    let folder = long_batch();
    let cases = [
        ("geojson", ctrl_c(), 1),
        ("html", SIGTERM, 1),
        ("kml", SIGTERM, 2),
        ("csv", ctrl_c(), 2),
        ("jsonl", SIGTERM, 1),
    ];
    for (format, signal, threads) in cases {
        let enough = if format == "html" { 600_000 } else { 30_000 };
        for (name, way) in [("named", "-o"), ("redirected", ">")] {
            let name = format!("{name}.{format}");
            let child = start(
                &folder,
                &format!("exec toposift parse a.jsonl -j {threads} --output-format {format} {way} {name}"),
            );
            wait_until(|| length(&folder, &name) > enough);
            stop(child, signal);
            assert!((1..500_000).contains(&whole_records(format, &folder.read(&name))), "{name}");
        }
    }
}

#[test]
fn a_stopped_batch_keeps_the_old_file() {
    let folder = long_batch();
    let child = start(folder.write("old.geojson", OLD), "exec toposift parse a.jsonl -o old.geojson");
    wait_until(|| names(&folder).iter().any(|name| name.starts_with('.') && length(&folder, name) > 0));
    assert_eq!(folder.read("old.geojson"), OLD);
    assert_eq!(stop(child, ctrl_c()).1, "toposift: old.geojson: left as it was, since the run was stopped\n");
    assert_eq!((folder.read("old.geojson").as_str(), names(&folder).len()), (OLD, 2));
}

#[test]
fn a_stream_that_is_stopped_while_it_waits_closes_its_pipe() {
    let folder = Folder::new();
    let mut child = start(&folder, "exec toposift parse --output-format geojson");
    child.stdin.as_ref().unwrap().write_all(REPORT.as_bytes()).unwrap();
    let mut output = Vec::new();
    while !output.ends_with(b"}}") {
        let mut byte = [0];
        child.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
        output.extend(byte);
    }
    output.extend(stop(child, ctrl_c()).0);
    assert_eq!(whole_records("geojson", str::from_utf8(&output).unwrap()), 1);
}

#[test]
fn a_stream_replaces_the_old_file_at_its_first_record_and_outlives_nohup() {
    let folder = Folder::new();
    let child = start(folder.write("live.html", OLD), "trap '' HUP; exec toposift parse -o live.html 2> errors");
    let mut input = child.stdin.as_ref().unwrap();
    input.write_all(b"{\"text\": 7}\n").unwrap();
    wait_until(|| length(&folder, "errors") > 0);
    assert_eq!(folder.read("live.html"), OLD);
    for count in 1..=2 {
        send(&child, SIGHUP);
        input.write_all(REPORT.as_bytes()).unwrap();
        let has_it = |page: String| page.matches("Fire in Lisbon").count() == count && page.ends_with("</html>\n");
        wait_until(|| has_it(String::from_utf8_lossy(&std::fs::read(folder.path("live.html")).unwrap()).into()));
    }
    stop(child, SIGTERM);
    assert_eq!(whole_records("html", &folder.read("live.html")), 2);
}

#[test]
fn a_file_loses_the_part_of_a_record_that_was_too_long_to_hold_back() {
    let folder = Folder::new();
    folder.write("a.txt", "Fire in Lisbon").write("long.txt", "Fire in Lisbon. ".repeat(500_000));
    let child = start(&folder, "exec toposift parse a.txt long.txt -o new.geojson");
    wait_until(|| length(&folder, "new.geojson") > 500_000);
    stop(child, SIGTERM);
    assert_eq!(whole_records("geojson", &folder.read("new.geojson")), 1);
}

#[test]
fn a_pipe_that_no_one_reads_does_not_keep_a_stopped_run_alive() {
    let folder = Folder::new();
    let mut child = start(folder.write("long.txt", "Fire in Lisbon. ".repeat(10_000)), "exec toposift parse long.txt");
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    send(&child, SIGTERM);
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
}
