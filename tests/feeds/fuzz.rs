//! Seeded mutations of every sample. `TOPOSIFT_FUZZ_ROUNDS=200` makes a long run.

use fastrand::Rng;
use serde_json::Value;

use crate::folder::Folder;
use crate::{SAMPLES, maps, with_samples};

const FILES_A_ROUND: usize = 60;
const PIECES: &str = "< > </ /> <![CDATA[ ]]> <!-- --> <!DOCTYPE <? & &#0; &#x110000; &lt;p &lt;script> <item> </entry> <alert> \" ' \"\" , ; \t \n \
                      \r \0 { } [ ] : \\ \\ud83d null 1e999 NaN - 180 0 é \u{feff} \u{ffff} sep= #geo+lat =";

fn mutated(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let (mut bytes, pieces) = (sample.to_vec(), PIECES.split(' ').collect::<Vec<_>>());
    for _ in 0..random.usize(1..6) {
        let start = random.usize(..=bytes.len());
        let span = start..bytes.len().min(start + random.usize(..40));
        let (span, new) = match random.u8(..12) {
            0 => (start..bytes.len(), Vec::new()),
            1 => (start..start, vec![random.u8(..)]),
            2..5 => (span, Vec::new()),
            5..7 => (start..start, sample[random.usize(..sample.len())..].iter().take(span.len()).copied().collect()),
            7 => (span, pieces[random.usize(..pieces.len())].into()),
            _ => (start..start, pieces[random.usize(..pieces.len())].into()),
        };
        bytes.splice(span, new);
    }
    bytes
}

fn rounds() -> u64 {
    std::env::var("TOPOSIFT_FUZZ_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap())
}

/// Runs `command` on many mutations at once, and checks that the output is well formed whatever they hold.
fn survive(command: &str, name: &str, sample: &[u8]) {
    for round in 0..rounds() {
        let (folder, mut random) = (Folder::new(), Rng::with_seed(round));
        // The sound one first, so that the run can always start.
        let names: Vec<_> = (0..=FILES_A_ROUND).map(|index| format!("{index}-{name}")).collect();
        folder.write(&names[0], sample);
        for name in &names[1..] {
            folder.write(name, mutated(sample, &mut random));
        }
        let format = ["jsonl", "geojson", "kml", "cot"][round as usize % 4];
        let run = folder.run(&format!("{command} --output-format {format} {}", names.join(" ")));
        let case = format!("{name}, round {round}: {}", run.err);
        assert!(run.status <= 1 && !run.out.is_empty(), "{case}");
        let names_its_file = |message: &str| message.split([' ', ':']).nth(2).is_some_and(|file| file.ends_with(name));
        assert!(run.err.lines().all(names_its_file) && !run.err.contains(['\0', '\r']), "{case}");
        match format {
            "jsonl" => assert!(run.lines().iter().all(|record| record["id"].is_string()), "{case}"),
            "geojson" => assert!(serde_json::from_str::<Value>(&run.out).unwrap()["features"].is_array(), "{case}"),
            _ => assert!(!maps::in_xml(&run.out, if format == "kml" { "coordinates" } else { "lat" }).is_empty()),
        }
    }
}

#[test]
fn xml() {
    SAMPLES[..3].iter().for_each(|(name, sample)| survive("parse", name, sample.as_bytes()));
}

#[test]
fn tables() {
    survive("parse --text-field town,note", "survey.csv", SAMPLES[3].1.as_bytes());
    survive("parse", "a.tsv", b"text\tlat\tlon\ttime\n\"Fire in\nLisbon\"\t38,7\t-9.1\t1709632800\nFlood\t1\t2\t\n");
}

#[test]
fn json() {
    SAMPLES[4..].iter().for_each(|(name, sample)| survive("parse --strip-html", name, sample.as_bytes()));
}

#[test]
fn lines() {
    survive("parse --input-format lines", "a.log", "Fire 3 km N of Málaga\r\nAt 18.5392N 72.3350W\n".as_bytes());
}

/// These stop a run at their first fault, so each mutation takes a run.
#[test]
fn corpora_and_own_places() {
    let toponym = r#"{"start": 6, "end": 10, "text": "Lima", "lat": -12, "lon": -77, "type": "Literal"}"#;
    let jsonl = format!(r#"{{"id": 1, "text": "Café Lima", "toponyms": [{toponym}]}}"#);
    let xml = "<a><article docid='1'><text>Café &amp; Lima</text><toponyms><toponym><start>5</start><end>9</end>\
               <phrase>Lima</phrase><lat>-12</lat><lon>-77</lon></toponym></toponyms></article></a>";
    let folder = Folder::new();
    folder.write("brat/a.txt", "Café Lima");
    for (name, sample, command) in [
        ("a.jsonl", jsonl.as_str(), "eval a.jsonl --oracle-spans --report a.html"),
        ("a.xml", xml, "eval a.xml --oracle-spans --report a.html"),
        ("brat/a.ann", "T1\tLiteral 5 7;7 9\tLima\n#1\tAnnotatorNotes T1\t-12, -77\n", "eval brat --oracle-spans"),
        ("a.csv", "name;lat;lon;aliases\nCafé;12°30'S;-77,5;\"C1;C2\"\nMill;1;2;\n", "parse brat/a.txt --places a.csv"),
    ] {
        assert_eq!(folder.write(name, sample).run(command).status, 0, "{name}");
        for seed in 0..5 * rounds() {
            let run = folder.write(name, mutated(sample.as_bytes(), &mut Rng::with_seed(seed))).run(command);
            let names_its_file = run.err.contains(name.split('/').next().unwrap());
            assert!(run.status == 0 || run.status <= 2 && names_its_file, "{name}, seed {seed}: {}", run.err);
        }
    }
}

#[test]
fn frames() {
    let folder = with_samples();
    folder.run("parse reports.jsonl alert.cap -o a.postcard");
    survive("decode", "a.postcard", &std::fs::read(folder.path("a.postcard")).unwrap());
}
