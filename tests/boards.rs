//! Profiles, `bench`, and the kernels that `info` names. `firmware-profiles/check` tests the builds for ARM.

mod folder;

use folder::{Folder, assert_near};
use serde_json::{Value, json};

const PROFILE: &str = include_str!("data/v1-profile.toml");
const QUICK_BENCH: &str = "bench --seconds 0 --json";

/// Whatever the exit status, since an unoptimised build on another CPU need not fit a board's budget.
fn report(folder: &Folder, arguments: &str) -> Value {
    let run = folder.run(arguments);
    serde_json::from_str(&run.out).expect(&run.err)
}

#[test]
fn each_built_in_profile_is_the_file_of_its_name() {
    let folder = Folder::new();
    for name in ["pi-zero", "pi-2", "pi-zero-2w", "pi-4", "pi-5"] {
        let file = format!("{}/firmware-profiles/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        folder.write("copy.toml", std::fs::read(file).unwrap());
        let [by_name, by_file] =
            [name, "copy.toml"].map(|profile| report(&folder, &format!("--profile {profile} {QUICK_BENCH}")));
        assert_eq!((&by_name["profile"], &by_file["profile"]), (&json!(name), &json!("copy.toml")));
        assert_eq!(by_name["threads"], if name == "pi-zero" { 1 } else { 4 });
        assert_eq!(by_name["budgets"][0]["budget_bytes"], by_file["budgets"][0]["budget_bytes"]);
    }
}

#[test]
fn a_profile_may_stand_before_or_after_the_command_and_a_flag_wins_over_it() {
    let folder = Folder::new();
    folder.write("board.toml", PROFILE);
    let threads = |arguments: &str| report(&folder, &arguments.replace("BENCH", QUICK_BENCH))["threads"].clone();
    assert_eq!(threads("BENCH"), 1);
    assert_eq!(threads("--profile board.toml BENCH"), 3);
    assert_eq!(threads("BENCH --profile board.toml"), 3);
    assert_eq!(threads("--profile board.toml BENCH --threads 2"), 2);
}

#[test]
fn capacities_reach_the_engine() {
    let folder = Folder::new();
    folder.write("board.toml", PROFILE);
    let count = |profile: &str| {
        folder.json(&format!("{profile}lookup Springfield --json --count 1000")).as_array().unwrap().len()
    };
    assert!(count("") > 20);
    assert_eq!(count("--profile board.toml "), 16);
}

#[test]
fn a_faulty_profile_is_refused_with_its_cause() {
    let folder = Folder::new();
    for (right, wrong, cause) in [
        ("threads =", "thread =", "line 3: unknown field `thread`"),
        ("namesakes", "namesake", "unknown field `namesake`"),
        ("emulator_cpu", "emulator", "unknown field `emulator`"),
        ("[capacities]", "[capacity]", "unknown field `capacity`"),
        ("threads = 3", "", "missing field `threads`"),
        ("threads = 3", "threads = 5000", "threads is 5000"),
        ("threads = 3", "threads = -1", "line 3"),
        ("format_version = 1", "format_version = 2\nnew = 1", "format_version is 2"),
        ("\"1GB\"", "\"lots\"", "line 4: expected a size"),
        ("\"1GB\"", "1000", "line 4: expected a size in quotes"),
        ("block_tokens = 256", "block_tokens = 5", "block_tokens from 256"),
        ("# ", &"#".repeat(70_000), "over the limit"),
    ] {
        folder.write("board.toml", PROFILE.replace(right, wrong));
        folder.assert_refuses("--profile board.toml info", cause);
        folder.assert_refuses("parse --profile board.toml", "board.toml");
    }
    folder.assert_refuses("--profile pi-9 info", "neither a file nor one of pi-zero, pi-2");
    folder.write("board.toml", b"\xff\xfe#\0");
    folder.assert_refuses("--profile board.toml info", "not in UTF-8");
    folder.write("board.toml", format!("\u{feff}{}", PROFILE.replace('\n', "\r\n")));
    assert_eq!(folder.run("--profile board.toml info").status, 0);
}

#[test]
fn bench_reports_on_a_file() {
    let folder = Folder::new();
    let lines = [json!({"text": "Fire in Lisbon"}), json!({"text": " "}), json!({"text": "é".repeat(500)})];
    folder.write("in.jsonl", lines.map(|line| format!("{line}\n")).concat());
    let report = folder.json("bench in.jsonl --seconds 0.05 --json");
    assert_eq!([&report["records"], &report["words"], &report["budgets"]], [&json!(2), &json!(4), &json!([])]);
    let number = |pointer: &str| report.pointer(pointer).and_then(Value::as_f64).expect(pointer);
    let latencies = ["p50", "p90", "p99", "max"].map(|rank| number(&format!("/latency/{rank}_ms")));
    assert!(latencies[0] > 0.0 && latencies.is_sorted(), "{latencies:?}");
    assert!(number("/start_up_ms") > 0.0 && number("/words_per_second") > 0.0);
    let shares = report["stages"].as_array().unwrap().iter().map(|stage| stage["share"].as_f64().unwrap());
    assert_near(&json!(shares.sum::<f64>()), 1.0, 0.01);
    assert_eq!(report["kernels"], folder.json("info --json")[1]["kernels"]);

    let table = folder.run("bench --seconds 0").out;
    assert!(["words a second", "median", "network", "Start-up"].iter().all(|part| table.contains(part)), "{table}");
    folder.write("blank.txt", " \n").assert_refuses("bench blank.txt", "blank.txt: has no text");
    folder.assert_refuses("bench absent.txt", "absent.txt");
    folder.assert_refuses("bench --seconds NaN", "from 0 to 3600");
}

#[test]
#[cfg(target_os = "linux")]
fn bench_fails_where_a_budget_is_broken() {
    let folder = Folder::new();
    let pack = include_bytes!("data/v1.pack");
    folder.write("a.pack", pack);
    for (memory, gazetteer, holds) in [("1GB", 0, [true, true]), ("1kB", 0, [false, true]), ("1GB", 1, [true, false])] {
        let room = format!("{}B", pack.len() - gazetteer);
        folder.write("board.toml", PROFILE.replace("1GB", memory).replace("20MB", &room));
        let run = folder.run(&format!("{QUICK_BENCH} --profile board.toml --gazetteer a.pack"));
        let report: Value = serde_json::from_str(&run.out).unwrap();
        assert_eq!([0, 1].map(|at| report["budgets"][at]["holds"] == true), holds);
        assert_eq!(report["budgets"][0]["used_bytes"], report["memory"]["anonymous_bytes"]);
        assert_eq!(run.status, if holds == [true; 2] { 0 } else { 2 });
        assert_eq!([run.err.contains("memory"), run.err.contains("gazetteer")], holds.map(|holds| !holds));
    }
}

#[test]
fn info_names_the_kernels_of_a_model() {
    let folder = Folder::new();
    let files = folder.json("info --json");
    assert_eq!(files[0]["kernels"], Value::Null);
    let table = folder.run("info").out;
    for job in ["network", "haversine"] {
        assert!(table.contains(&format!("{job}: {}", files[1]["kernels"][job].as_str().unwrap())), "{table}");
    }
}
