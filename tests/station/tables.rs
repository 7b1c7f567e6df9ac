//! CSV and JSON Lines, which grow or are fetched again.

use crate::folder::Folder;

const TABLE: &str = "Flood survey\r\n\r\nwho;text\r\n#contact;#description\r\nAna;\"Boat needed\r\nin Léogâne; \"\"now\"\"\"\r\n\
                     Bo;上 Chico\r\nBo;上 Chico\r\n\r\nCy;\"a\r\n\r\nb\"\r\n";

/// However a file is cut into appends, with restarts between them, it gives what `parse` gives.
#[test]
fn resumes_at_any_byte_in_any_encoding() {
    let wide = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
    };
    let lines = "{\"text\":\"上 Chico\"}\n{\"text\":\"上 Chico\"}\n\n{\"id\":7,\"text\":\"Sylhet\"}\n";
    let files = [
        ("in/plain.csv", format!("\u{feff}{TABLE}").into_bytes()),
        ("in/little.csv", wide(TABLE, u16::to_le_bytes)),
        ("in/big.csv", wide(TABLE, u16::to_be_bytes)),
        ("in/objects.jsonl", lines.into()),
        ("in/wide.jsonl", wide(&lines.replace('7', "8"), u16::to_le_bytes)),
    ];
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(9));
    folder.write("in/.keep", "");
    let mut rests: Vec<_> = files.iter().map(|(name, bytes)| (name, &bytes[..])).collect();
    while rests.iter().any(|(_, rest)| !rest.is_empty()) {
        for (name, rest) in &mut rests {
            let length = random.usize(1..60).min(rest.len());
            folder.append(name, rest.split_off(..length).unwrap());
        }
        // Not for so long that a last line with no end would be taken as it is.
        let station = folder.watch("in");
        std::thread::sleep(std::time::Duration::from_millis(150));
        drop(station);
    }
    let parsed = folder.run(&format!("parse {}", files.each_ref().map(|(name, _)| *name).join(" "))).lines();
    let station = folder.watch("in");
    station.assert_holds(&parsed.iter().map(|record| record["text"].as_str().unwrap()).collect::<Vec<_>>());
    let ids = station.field("", "id");
    assert!(parsed.len() == 18 && parsed.iter().all(|record| ids.iter().any(|id| record["id"] == **id)), "{ids:?}");
}

#[test]
fn a_quoted_cell_may_straddle_the_parts_in_which_a_table_is_read() {
    let folder = Folder::new();
    let texts: Vec<_> =
        (0..40).map(|row| format!("{row}{}", format!("\n{:200}.", "").repeat(20 + row * row / 3))).collect();
    folder
        .write("long.csv", texts.iter().fold("n,text\n".to_owned(), |table, text| table + &format!("1,\"{text}\"\n")));
    folder.watch("long.csv").assert_holds(&texts);
}

#[test]
fn takes_a_last_record_that_has_no_line_end() {
    let folder = Folder::new();
    folder.write("in/a.jsonl", r#"{"text":"one"}"#).write("in/b.csv", b"text\ncaf\xe9");
    let station = folder.watch("in --encoding windows-1252");
    station.assert_holds(&["one", "café"]);
    folder.append("in/a.jsonl", "\n{\"text\":\"two\"}\n").append("in/b.csv", "\nthree\n");
    station.assert_holds(&["one", "café", "two", "three"]);
    assert_eq!(station.get("/health")["errors"], 0);
}

#[test]
fn rows_that_come_again_in_a_new_version_are_stored_once() {
    let folder = Folder::new();
    let objects = |numbers: &[u8]| -> String {
        numbers
            .iter()
            .map(|n| format!("{{\"id\":{n},\"text\":\"id {n}\"}}\n{{\"time\":\"200{n}\",\"text\":\"time {n}\"}}\n"))
            .collect()
    };
    folder.write("in/a.jsonl", objects(&[1])).write("in/b.csv", "text\nhelp\nhelp\n");
    let station = folder.watch("in");
    station.assert_holds(&["id 1", "time 1", "help", "help"]);
    folder.replace("in/a.jsonl", objects(&[2, 1])).write("in/b.csv", "text\nfire\nhelp\nhelp\n");
    station.assert_holds(&["id 1", "time 1", "help", "help", "id 2", "time 2", "fire"]);
}

#[test]
fn a_named_json_file_with_an_object_on_each_line_is_followed_as_a_log() {
    let folder = Folder::new();
    let station = folder.write("mesh.json", r#"{"text":"help"}"#).watch("mesh.json");
    station.assert_holds(&["help"]);
    folder
        .append("mesh.json", "\n{\"text\":\"help\"}\n")
        .rename("mesh.json", "mesh.json.1")
        .write("mesh.json", "{\"text\":\"help\"}\n");
    station.assert_holds(&["help"; 3]);
}

#[test]
fn objects_of_other_kinds_are_passed_over_with_one_notice() {
    let folder = Folder::new();
    folder.write("mesh.log", "{\"payload\":{\"latitude_i\":1}}\n");
    let station = folder.watch("mesh.log --text-field payload.text");
    station.wait_for_log("passed over");
    folder.append("mesh.log", "{\"payload\":{\"latitude_i\":2}}\n{\"payload\":{\"text\":\"one\"}}\n");
    station.assert_holds(&["one"]);
    assert_eq!((station.log().matches("passed over").count(), &station.get("/health")["errors"]), (1, &0.into()));
}
