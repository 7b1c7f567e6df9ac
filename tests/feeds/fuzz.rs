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

/// Runs `command` on many mutations at once, and checks that the output is well formed whatever they hold.
fn survive(command: &str, name: &str, sample: &[u8]) {
    let rounds = std::env::var("TOPOSIFT_FUZZ_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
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
fn frames() {
    let folder = with_samples();
    folder.run("parse reports.jsonl alert.cap -o a.postcard");
    survive("decode", "a.postcard", &std::fs::read(folder.path("a.postcard")).unwrap());
}
