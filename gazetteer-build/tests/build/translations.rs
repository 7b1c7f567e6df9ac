//! The names that `toposift --names` shows.

use toposift::{Engine, FileInfo};

use crate::support::*;

const ALTERNATES: &str = "1\t2\tfr\tProvince du Lac\n2\t3\tfr\tDistrict des Sources\n3\t4\tfr\tPort-Braise\t1\n\
                          4\t4\tsw\tBandari Kaa\n5\t4\tpost\t80100\n6\t4\tfr_1793\tPort-Libre\n7\t4\tde\tAlthafen\t\t\t\t1\n";
const FILES: &str = "places.txt alternates.txt";

fn folder() -> Folder {
    let places = rows(&[
        "2;Lake Province;;1;36;A.ADM1;KE.02;0",
        "3;Springs District;;1;36;A.ADM2;KE.02.11;0",
        "4;Port Ember;;1;36;P.PPL;KE.02.11;900",
    ]);
    Folder::new().with("places.txt", places).with("alternates.txt", ALTERNATES)
}

/// Port Ember's name and its divisions', from a stack of packs.
fn shown(packs: &[Vec<u8>], language: &str) -> String {
    let builder = Engine::builder().without_world().names(language);
    let engine =
        packs.iter().fold(builder, |builder, pack| builder.gazetteer_bytes("pack", pack.clone())).build().unwrap();
    let place = named(&engine, "Port Ember")[0];
    [Some(place.name), place.admin1, place.admin2].map(Option::unwrap_or_default).join("/")
}

fn languages(folder: &Folder) -> Vec<String> {
    FileInfo::read(folder.path("out.pack")).unwrap().gazetteer.unwrap().languages
}

#[test]
fn a_pack_has_every_language_that_it_keeps_unless_told_which() {
    let folder = folder();
    for (flags, expected) in [
        ("", &["fr", "sw"][..]),
        (" --languages sw", &["sw"]),
        (" --names FR,ja", &["fr"]),
        (" --languages sw --names fr", &["fr"]),
        (" --names none", &[]),
    ] {
        folder.build(&format!("{FILES}{flags}"));
        assert_eq!(languages(&folder), expected, "{flags}");
    }
    folder.refuses("places.txt --names fr", "--names needs alternateNamesV2.zip");
    folder.refuses(&format!("{FILES} --names French"), "expected ISO 639 language codes");
}

#[test]
fn divisions_are_translated_even_where_their_rows_are_filtered_out() {
    let folder = folder();
    for flags in ["", " --classes P"] {
        folder.build(&format!("{FILES}{flags}"));
        assert_eq!(shown(&[folder.pack()], "fr"), "Port-Braise/Province du Lac/District des Sources");
        assert_eq!(shown(&[folder.pack()], "sw"), "Bandari Kaa/Lake Province/Springs District");
    }
}

#[test]
fn the_last_pack_that_has_a_name_gives_it() {
    let folder = folder().with("newer.txt", "1\t4\tfr\tPort-Neuf\n");
    let [full, plain, newer] = [FILES, "places.txt", "places.txt newer.txt"].map(|files| {
        folder.build(files);
        folder.pack()
    });
    assert_eq!(shown(&[full.clone(), plain], "fr"), "Port-Braise/Province du Lac/District des Sources");
    assert_eq!(shown(&[full, newer], "fr"), "Port-Neuf/Province du Lac/District des Sources");
}

#[test]
fn a_budget_holds_and_leaves_out_the_names_of_the_smallest_places() {
    let places: String = (1..=300).map(|id| row(&format!("{id};Town {id};;1;36;P.PPL;KE;{}", id * id))).collect();
    let alternates: String = (1..=300).map(|id| format!("{id}\t{id}\tfr\tLa grande ville {id}\n")).collect();
    let folder = Folder::new().with("places.txt", places).with("alternates.txt", alternates);
    let outcome = folder.build(&format!("{FILES} --names fr --max-size 12kB"));
    assert!(folder.pack().len() <= 12_000 && outcome.report.contains("Names to show left out"), "{}", outcome.report);
    let engine = Engine::builder().without_world().gazetteer(folder.path("out.pack")).names("fr").build().unwrap();
    let smallest = folder.ids()[0];
    assert_eq!(named(&engine, "Town 300")[0].name, "La grande ville 300");
    assert_eq!(named(&engine, &format!("Town {smallest}"))[0].name, format!("Town {smallest}"));
}

#[test]
fn a_damaged_section_gives_an_error_or_a_name_and_never_a_panic() {
    let folder = folder();
    folder.build(FILES);
    let pack = folder.pack();
    let (name, len) = FileInfo::read(folder.path("out.pack")).unwrap().sections.pop().unwrap();
    assert_eq!(name, "names");
    let mut refusals = 0;
    for at in pack.len() - len as usize..pack.len() {
        let mut damaged = pack.clone();
        damaged[at] ^= 0x55;
        match Engine::builder().without_world().skip_checksums().gazetteer_bytes("coast", damaged).names("fr").build() {
            Ok(engine) => assert!(!named(&engine, "Port Ember")[0].name.is_empty()),
            Err(error) => refusals += usize::from(error.to_string().contains("coast")),
        }
    }
    assert!(refusals > 0);
}
