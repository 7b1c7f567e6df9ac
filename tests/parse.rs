//! `toposift parse` as a pipe: its contract, its streams and its exit status.

mod folder;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use folder::{Folder, assert_near};
use serde_json::{Value, json};

/// Only a bound on a hang.
const PATIENCE: Duration = Duration::from_secs(120);

fn start(folder: &Folder, arguments: &str) -> Child {
    folder.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn keeps_the_output_contract() {
    let folder = Folder::new();
    let text = "¡Alerta! Shelters in Chico, California are full.";
    folder.write(
        "in.jsonl",
        format!("{}\n{}\n{}\n", json!({"id": 7, "text": text}), json!({"text": ""}), json!({"id": "x", "text": null})),
    );
    let lines = folder.run("parse in.jsonl").lines();
    assert_eq!((&lines[0]["id"], &lines[0]["text"]), (&json!("7"), &json!(text)));
    let chico = &lines[0]["mentions"][0];
    let fixed = json!({"kind": "name", "text": "Chico", "start": 22, "end": 27, "char_start": 21, "char_end": 26, "usage": "literal"});
    let place =
        json!({"geonameid": 5336269, "name": "Chico", "feature_code": "PPL", "country": "US", "admin1": "California"});
    for (found, expected) in [(chico, fixed), (&chico["place"], place)] {
        expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&found[key], value, "{key}"));
    }
    assert_near(&chico["confidence"], 0.75, 0.25);
    assert_near(&chico["place"]["lat"], 39.728, 0.01);
    assert_near(&chico["place"]["lon"], -121.837, 0.01);
    assert!(chico["place"]["population"].as_u64().unwrap() > 50_000);
    assert_eq!(lines[0]["focus"], chico["place"]);
    assert_eq!(lines[1], json!({"id": "in.jsonl:2", "text": "", "mentions": [], "focus": null}));
    assert_eq!((lines.len(), &lines[2]["id"]), (3, &json!("x")));
}

#[test]
fn local_confidence_is_in_each_format_that_has_room_and_filters_them() {
    let folder = Folder::new();
    let text = "Floods in Sylhet and in the village of Qwertzville.";
    folder.write("in.txt", text).write("in.csv", format!("text\n{text}\n"));
    let mentions = &folder.json("parse in.txt")["mentions"];
    let local = &mentions[0]["local_confidence"];
    assert!((0.01..0.999).contains(&local.as_f64().unwrap()), "{local}");
    assert_eq!(mentions[1].get("local_confidence"), Some(&Value::Null));
    let geojson = folder.json("parse in.txt --output-format geojson");
    assert_eq!(&geojson["features"][0]["properties"]["local_confidence"], local);
    for input in ["in.txt", "in.csv"] {
        let csv = folder.run(&format!("parse {input} --output-format csv")).out;
        let from_end = csv.lines().next().unwrap().rsplit(',').position(|name| name == "local_confidence").unwrap();
        let column: Vec<_> = csv.lines().map(|row| row.rsplit(',').nth(from_end).unwrap()).collect();
        assert_eq!(column, ["local_confidence", &local.to_string()]);
    }

    let kept = |least: f64| folder.json(&format!("parse in.txt --min-local-confidence {least}"))["mentions"].clone();
    let local = local.as_f64().unwrap();
    assert_eq!([0.0, local, local + 0.001].map(kept), [mentions.clone(), json!([mentions[0]]), json!([])]);
    folder.assert_refuses("parse in.txt --min-local-confidence 80", "expected a number from 0 to 1");
}

#[test]
fn answers_each_record_of_a_stream_before_the_next_comes() {
    let cap = |n: u32| {
        format!(
            "<alert xmlns='urn:cap'><identifier>{n}</identifier><info><headline>Fire in Lisbon</headline></info></alert>"
        )
    };
    type Record = fn(u32) -> String;
    let cases: [(&str, &str, Record); 5] = [
        ("parse", "", |_| "Fire in Lisbon\n".into()),
        ("parse --threads 3", "", |_| "Fire in Lisbon\r".into()),
        ("parse --text-field a.b", "", |_| "{\"a\": {\"b\": \"Fire in Lisbon\"}}\n".into()),
        ("parse --input-format csv", "id,text\n", |n| format!("{n},Fire in Lisbon\n")),
        ("parse", "", cap),
    ];
    for (arguments, header, record) in cases {
        let folder = Folder::new();
        let mut child = start(&folder, arguments);
        let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let (sender, results) = mpsc::channel();
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        input.write_all(header.as_bytes()).unwrap();
        for number in 0..3 {
            input.write_all(record(number).as_bytes()).unwrap();
            let result: Value = serde_json::from_str(&results.recv_timeout(PATIENCE).expect(arguments)).unwrap();
            assert_eq!(result["focus"]["name"], "Lisbon", "{arguments}");
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_map_file_is_whole_while_its_stream_runs_and_after_a_kill() {
    let folder = Folder::new();
    let mut child = start(&folder, "parse -o live.geojson");
    let count = || {
        let map: Value = serde_json::from_slice(&std::fs::read(folder.path("live.geojson")).ok()?).ok()?;
        Some(map["features"].as_array()?.len())
    };
    for expected in 1..=3 {
        child.stdin.as_ref().unwrap().write_all(b"Fire in Lisbon\n").unwrap();
        let start = std::time::Instant::now();
        while count() != Some(expected) {
            assert!(start.elapsed() < PATIENCE);
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(count(), Some(3));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    for arguments in ["parse", "parse --threads 2", "parse --output-format csv", "parse --output-format geojson"] {
        let mut child = start(&folder, arguments);
        let mut input = child.stdin.take().unwrap();
        let feeder = std::thread::spawn(move || while input.write_all(b"Fire in Lisbon\n").is_ok() {});
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
        feeder.join().unwrap();
    }
}

#[test]
fn reports_each_malformed_record_by_line_and_parses_the_rest() {
    let folder = Folder::new();
    let lines: [&[u8]; 9] = [
        br#"{"id": "first", "text": "Fire in Lisbon"}"#,
        br#"{"text": "cut"#,
        b"",
        br#"{"body": "Fire"}"#,
        br#"{"text": {"en": "Fire"}}"#,
        b"{\"text\": \"M\xe1laga\"}",
        b"17",
        br#"{"text": "Fire", "lat": NaN}"#,
        br#"{"id": "last", "text": "Half an emoji \ud83d in Lisbon"}"#,
    ];
    let run = folder.write("in.jsonl", lines.join(&b'\n')).run("parse in.jsonl");
    assert_eq!((run.status, run.field("/id")), (1, json!(["first", "last"])));
    let causes = [
        "2: EOF",
        "4: no field \"text\"",
        "5: the field \"text\" is not",
        "6: the text is not UTF-8",
        "7: expected a JSON",
        "8: expected value",
    ];
    assert_eq!(run.err.lines().count(), causes.len(), "{}", run.err);
    for (message, cause) in run.err.lines().zip(causes) {
        assert!(message.starts_with(&format!("toposift: in.jsonl:{cause}")), "{message}");
    }
}

#[test]
fn a_missing_file_costs_only_itself() {
    let folder = Folder::new();
    let run = folder.write("a.txt", "Fire in Lisbon").run("parse gone.txt a.txt");
    assert_eq!((run.status, run.field("/id")), (1, json!(["a.txt:1"])));
    assert!(run.err.contains("gone.txt"));
    folder.assert_refuses("parse gone.txt", "gone.txt");
    folder.assert_refuses("parse .", "is a directory");
}

#[test]
fn a_bad_pack_or_model_is_named() {
    let folder = Folder::new();
    let shipped = |name| std::fs::read(format!("{}/models/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let (pack, model) = (shipped("world.pack"), shipped("world.model"));
    folder.write("a.txt", "Fire in Lisbon").write("foreign", [b'x'; 4096]).write("whole.model", &model);
    folder.write("cut.pack", &pack[..100_000]).write("cut.model", &model[..model.len() - 1]);
    for (flag, file, cause) in [
        ("gazetteer", "gone", ""),
        ("gazetteer", "cut.pack", "truncated"),
        ("gazetteer", "foreign", "not a toposift"),
        ("gazetteer", "whole.model", "this is a"),
        ("model", "gone", ""),
        ("model", "cut.model", "truncated"),
        ("model", "foreign", "not a toposift"),
    ] {
        folder.assert_refuses(&format!("parse a.txt --{flag} {file}"), &format!("{file}: {cause}"));
    }
}

#[test]
fn a_run_that_cannot_start_destroys_nothing() {
    let folder = Folder::new();
    folder.write("in.csv", "text\nFire in Lisbon\n").write("old.kml", "kept");
    folder.assert_refuses("parse in.csv -o ./in.csv", "is an input too");
    folder.assert_refuses("parse in.csv --text-field typo -o old.kml", "\"typo\"");
    folder.assert_refuses("parse in.csv -o map.shp", "--output-format");
    folder.assert_refuses("parse in.csv -o gone/map.kml", "gone/map.kml");
    assert_eq!([folder.read("in.csv"), folder.read("old.kml")], ["text\nFire in Lisbon\n", "kept"]);
    if cfg!(target_os = "linux") {
        folder.assert_refuses("parse in.csv -o /dev/full", "/dev/full: No space");
    }
}

#[test]
fn threads_change_nothing() {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(5);
    let towns = ["Lisbon", "Sylhet", "Nairobi", "Quito", "nowhere"];
    // One record has more mentions than a thread holds back.
    let line = |number| {
        let count = if number == 200 { 3000 } else { random.usize(..4) };
        (0..count).map(|_| format!("In {}. ", towns[random.usize(..towns.len())])).collect::<String>() + "\n"
    };
    folder.write("in.txt", (0..600).map(line).collect::<String>());
    for format in ["jsonl", "geojson"] {
        let run =
            |threads| folder.run(&format!("parse in.txt --input-format lines --output-format {format} -j {threads}"));
        let (one, many) = (run(1), run(4));
        assert!(one.out.matches("Lisbon").count() > 500);
        assert!((many.status, &many.out) == (0, &one.out), "{format}");
    }
}

#[test]
fn writes_completions_and_manual_pages() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.run(&format!("completions {shell}")).out.contains("text-field"), "{shell}");
    }
    assert!(folder.run("man").out.contains(".TH toposift 1"));
    assert_eq!(folder.run("man --out-dir man1").status, 0);
    assert!(folder.read("man1/toposift-parse.1").contains(r"\-\-text\-field"));
    folder.assert_refuses("man nothing", "no command");
}

#[test]
fn the_librarys_owned_result_is_the_binarys_line() {
    use toposift::{Area, Engine, Extras, Options, OwnPlace, Point};

    let cases = [include_str!("data/cases.jsonl"), include_str!("data/more-cases.jsonl")].concat();
    let texts = cases.lines().map(|case| serde_json::from_str::<Value>(case).unwrap()["text"].clone());
    let more = ["", "¡Alerta! \"Camp Four\"\n", "At 1.50N 30.50E, 12 km NNE of Chico, and in the Middle East."];
    let texts: Vec<_> = texts.chain(more.map(Value::from)).collect();
    let lines: String =
        texts.iter().enumerate().map(|(id, text)| format!("{}\n", json!({"id": id, "text": text}))).collect();
    let folder = Folder::new();
    folder.write("in.jsonl", lines).write("own.csv", "name,lat,lon,code\nCamp Four,24.9,91.8,C4\n");
    let camp = OwnPlace::new("Camp Four", Point::new(24.9, 91.8).unwrap()).unwrap().code("C4");
    let engine = Engine::builder().places([camp]).build().unwrap();
    let mut parser = engine.parser();

    let (home, extras) = (Options::default().near(engine.survey(Area::countries(["CA"]).unwrap())), Extras::default());
    for flags in ["", " --country CA --alternatives 3 --explain"] {
        let parse = |(id, text): (usize, &Value)| match (id.to_string(), text.as_str().unwrap()) {
            (id, text) if flags.is_empty() => parser.parse_record(id, text),
            (id, text) => parser.parse_record_with(id, text, &home, extras.alternatives(3).explanation(true)),
        };
        let records: Vec<_> = texts.iter().enumerate().map(parse).collect();
        let run = folder.run(&format!("parse in.jsonl --places own.csv{flags}"));
        assert!(
            ["\"code\":\"C4\"", "\"offset\"", "\"coordinate\"", "\"associative\""]
                .iter()
                .all(|part| run.out.contains(part))
        );
        assert_eq!(run.lines().len(), records.len());
        // On another thread, which only an owned value can reach.
        let compare = move || {
            for (record, line) in records.iter().zip(run.out.lines()) {
                assert_eq!(serde_json::to_string(record).unwrap(), line);
                assert_eq!(serde_json::to_value(record).unwrap(), serde_json::from_str::<Value>(line).unwrap());
            }
        };
        std::thread::spawn(compare).join().unwrap();
    }
}
