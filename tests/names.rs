//! `--names`: places in the reader's language.
#![cfg(feature = "cli")]

mod folder;

use folder::Folder;
use serde_json::{Value, json};

fn names(place: &Value) -> Value {
    json!([place["name"], place["admin1"]])
}

#[test]
fn each_command_shows_places_and_divisions_in_the_language() {
    let folder = Folder::new();
    folder.write("note.txt", "Floods in Munich");
    let expected = json!(["München", "Bayern"]);
    let parsed = folder.json("parse note.txt --output-format jsonl --names de");
    assert_eq!([&parsed["mentions"][0]["place"], &parsed["focus"]].map(names), [expected.clone(), expected.clone()]);
    assert_eq!(names(&folder.json("lookup Munich --json --names DE-at")[0]["place"]), expected);
    assert_eq!(names(&folder.json("near 48.13743 11.57549 --towns --json --names de")[0]["place"]), expected);
    assert_eq!(names(&folder.json("lookup Munich --json")[0]["place"]), json!(["Munich", "Bavaria"]));
}

#[test]
fn english_readers_get_the_spelling_that_english_uses() {
    let folder = Folder::new();
    for (asked, shown) in [
        ("Tigwav", "Petit-Goâve"),
        ("Köln", "Cologne"),
        ("Delmas,Haiti", "Delmas"),
        ("Odesa", "Odesa"),
        ("Seoul", "Seoul"),
    ] {
        assert_eq!(folder.json(&format!("lookup {asked} --json --names en"))[0]["place"]["name"], shown);
    }
}

#[test]
fn only_the_names_change() {
    let folder = Folder::new();
    folder.write("note.txt", "Aid from Japan reached Petit Goave, 12 km W of Leogane, and Paris, Texas.");
    let without_names = |flags: &str| {
        let mut parsed = folder.json(&format!("parse note.txt --output-format jsonl{flags}"));
        let mut mentions = parsed["mentions"].take();
        for place in mentions.as_array_mut().unwrap().iter_mut().filter_map(|mention| mention["place"].as_object_mut())
        {
            place.retain(|field, _| !["name", "admin1", "admin2"].contains(&field.as_str()));
        }
        mentions
    };
    assert!(without_names("").as_array().unwrap().len() >= 5);
    assert_eq!(without_names(" --names ru"), without_names(""));
}

#[test]
fn a_language_that_no_pack_has_is_a_warning_and_a_malformed_one_an_error() {
    let folder = Folder::new();
    folder.write("old.pack", include_bytes!("data/v1.pack"));
    for (arguments, name) in [
        ("lookup Munich --names tlh", "Munich"),
        ("lookup Port Ember --no-world --gazetteer old.pack --names en", "Port Ember"),
    ] {
        let run = folder.run(arguments);
        assert!(run.status == 0 && run.out.contains(name) && run.err.contains("no pack has names in"), "{}", run.err);
    }
    folder.assert_refuses("lookup Munich --names German", "ISO 639 language code");
    assert_eq!(folder.json("info --json")[0]["languages"], json!(["ar", "de", "en", "es", "fr", "pt", "ru", "zh"]));
}
