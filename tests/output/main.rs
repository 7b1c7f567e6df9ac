//! What a run does to the user's files: inputs are never written, and output is the old file or a whole one.

#![cfg(unix)]

mod failures;
#[path = "../folder/mod.rs"]
mod folder;
mod inputs;
mod kinds;
mod signals;

use std::process::Command;
use std::time::{Duration, Instant};

use folder::{Folder, Run};

const REPORT: &str = "{\"text\": \"Fire in Lisbon\"}\n";
const OLD: &str = "yesterday's map";

/// Runs a line of shell, in which `toposift` is the binary.
fn shell(folder: &Folder, line: &str) -> Run {
    let output = shell_command(folder, line).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

fn shell_command(folder: &Folder, line: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", &line.replace("toposift", "\"$0\""), env!("CARGO_BIN_EXE_toposift")])
        .current_dir(folder.path(""));
    command
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = folder.path("").read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it hangs");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Checks that output is whole, and gives the number of its records.
#[track_caller]
fn whole_records(format: &str, output: &str) -> usize {
    let is_json = |line: &str| serde_json::from_str::<serde_json::Value>(line).is_ok();
    match format {
        "geojson" => serde_json::from_str::<serde_json::Value>(output).unwrap()["features"].as_array().unwrap().len(),
        "kml" => {
            assert!(output.ends_with("</Placemark>\n</Document>\n</kml>\n"));
            output.matches("<Placemark>").count()
        }
        "html" => {
            let records = output.split_once("id=\"records\">\n").unwrap().1;
            let records = records.strip_suffix("</script>\n</body>\n</html>\n").unwrap();
            assert!(records.lines().all(is_json));
            records.lines().filter(|line| line.contains("\"mentions\":")).count()
        }
        "csv" => {
            let cells = |row: &str| row.split(',').count();
            assert!(
                output.ends_with('\n') && output.lines().all(|row| cells(row) == cells(output.lines().next().unwrap()))
            );
            output.lines().count() - 1
        }
        _ => {
            assert!(output.ends_with('\n') && output.lines().all(is_json));
            output.lines().count()
        }
    }
}
