use toposift::internals::Region;
use toposift::{Engine, NameMatch, Options, OwnPlace, PointSource, Usage};

use crate::support::{ENGINE, label, labels, parse, parse_with, point, texts, town, write_pack};

const CHICO: u32 = 5_336_269;

fn first(name: &str) -> String {
    label(ENGINE.lookup(name).first().map(|&(place, _)| place))
}

#[test]
fn a_place_keeps_what_geonames_says() {
    let (chico, fit) = ENGINE.lookup("Chico")[0];
    assert_eq!((chico.geonameid, chico.point.lat(), chico.point.lon()), (Some(CHICO), 39.72849, -121.83748));
    assert_eq!(
        (chico.feature_code, chico.population, chico.admin2, fit),
        ("PPL", 121_345, Some("Butte County"), NameMatch::Exact)
    );
}

#[test]
fn names_are_found_however_they_are_spelt() {
    for (spellings, expected) in [
        (&["Saint Albans", "St. Albans", "ST ALBANS", "st-albans"][..], "St Albans/England/GB"),
        (&["Tromsø", "Tromso", "TROMSØ"], "Tromsø/Troms/NO"),
        (&["São Paulo, São Paulo", "Sa\u{303}o Paulo, Sao Paulo"], "São Paulo/São Paulo/BR"),
        (&["Mumbai", "Bombay", "मुंबई"], "Mumbai/Maharashtra/IN"),
        (&["Ala.", "Alabama", "State of Alabama"], "Alabama/Alabama/US"),
        (&["NSW", "N.S.W."], "New South Wales/New South Wales/AU"),
        (&["Kenyan", "Kenyans", "Kenya"], "Kenya//KE"),
        (&["Paris, Texas", "Paris, TX", "Paris, Lamar County, USA"], "Paris/Texas/US"),
        (&["Yancey", "Yancey County", "Yancey Co."], "Yancey County/North Carolina/US"),
    ] {
        spellings.iter().for_each(|spelling| assert_eq!(first(spelling), expected, "{spelling}"));
    }
    assert_eq!(ENGINE.lookup("Sacramneto")[0].1, NameMatch::Fuzzy);
    assert!(["", "...", &"long".repeat(99), "Paris, Japan"].iter().all(|name| ENGINE.lookup(name).is_empty()));
}

#[test]
fn seas_rivers_and_ranges_resolve() {
    for mention in parse("Ships crossed the Black Sea. Floods spread along the Danube, below the Alps.") {
        assert!(mention.place().is_some_and(|place| place.radius_km > 100.0), "{mention:?}");
    }
    assert_eq!(ENGINE.lookup("Middle East")[0].0.point_source, PointSource::Approximate);
    assert_eq!(ENGINE.lookup("Moxico Leste")[0].0.point_source, PointSource::Parent);
}

#[test]
fn a_later_layer_wins_an_id_and_counts_once() {
    let folder = tempfile::tempdir().unwrap();
    let [lower, upper] = ["lower", "upper"].map(|name| folder.path().join(name));
    let california = Region::new("US", "CA", "");
    write_pack(&lower, &[town(CHICO, "Chico", point(39.7, -121.8), california, 100_000)]);
    write_pack(&upper, &[town(CHICO, "Chico Renamed", point(39.75, -121.85), california, 130_000)]);
    let engine = Engine::builder().gazetteer(&lower).gazetteer(&upper).build().unwrap();

    let is_chico = |place: &toposift::Place| place.geonameid == Some(CHICO);
    let by_name: Vec<_> = engine.lookup("Chico").into_iter().map(|(place, _)| place).filter(is_chico).collect();
    assert_eq!(
        by_name.iter().map(|place| (place.name, place.population)).collect::<Vec<_>>(),
        [("Chico Renamed", 130_000)]
    );
    assert_eq!(
        engine.near(point(39.7, -121.8), 50, |_| true).into_iter().filter(is_chico).collect::<Vec<_>>(),
        by_name
    );
    assert_eq!(
        labels(&parse_with(&engine, "Shelters in Chico are full.", &Options::default())),
        ["Chico Renamed/California/US"]
    );
}

#[test]
fn containment_and_area_names_hold_across_layers() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let hamlets = [town(90_000_001, "Madrid", point(44.1, -120.6), Region::new("US", "OR", ""), 0)];
    write_pack(file.path(), &hamlets);
    let engine = Engine::builder().gazetteer(file.path()).build().unwrap();
    let found = |text| labels(&parse_with(&engine, text, &Options::default())).remove(0);
    assert_eq!(found("Fire crews reached Madrid, Oregon at noon."), "Madrid/Oregon/US");
    assert!(found("Fire crews reached Madrid at noon.").ends_with("/ES"));
}

#[test]
fn hamlets_do_not_turn_ordinary_words_into_places() {
    let text = "Water is short. Send Rice, Fuel and Blankets to Sylhet by Boat.";
    let names = ["Water", "Send", "Rice", "Fuel", "Blankets", "Boat"];
    let rows: Vec<_> =
        (90_000_001..).zip(names).map(|(id, name)| town(id, name, point(24.9, 91.9), Region::default(), 0)).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    write_pack(file.path(), &rows);
    let engine = Engine::builder().gazetteer(file.path()).build().unwrap();
    assert_eq!(texts(&parse_with(&engine, text, &Options::default())), texts(&parse(text)));
}

#[test]
fn own_places_are_always_found_and_win_ties() {
    let places = [
        OwnPlace::new("Camp 4 Extension", point(21.21, 92.14))
            .unwrap()
            .alias("blue gate")
            .unwrap()
            .kind("camp")
            .code("CXB-232"),
        OwnPlace::new("Paris", point(21.2, 92.2)).unwrap(),
        OwnPlace::new("Salaam", point(21.3, 92.2)).unwrap(),
    ];
    let engine = Engine::builder().places(places).build().unwrap();
    let parse = |text| parse_with(&engine, text, &Options::default());

    let found = parse("latrines at blue gate and camp 4 extension are full");
    assert_eq!(texts(&found), ["blue gate", "camp 4 extension"]);
    for mention in &found {
        let place = mention.place().unwrap();
        assert_eq!(
            (place.geonameid, place.code, place.feature_code, mention.usage()),
            (None, Some("CXB-232"), "camp", Usage::Literal)
        );
    }
    assert_eq!(labels(&parse("The well in Paris is dry.")), ["Paris//"]);
    assert_eq!(labels(&parse("The well in Paris, Texas is dry."))[0], "Paris/Texas/US");
    assert_eq!(texts(&parse("The ferry left Dar es Salaam today.")), ["Dar es Salaam"]);
    assert!(OwnPlace::new("--", point(0.0, 0.0)).is_err());
}

#[test]
fn own_names_may_hold_numbers_and_punctuation() {
    let names = ["Camp 1", "Camp 12", "Ward 5, Melamchi", "Block A/3", "Shelter #7", "Brgy. Lumbia Uno"];
    let engine =
        Engine::builder().places(names.map(|name| OwnPlace::new(name, point(1.0, 1.0)).unwrap())).build().unwrap();
    for name in names {
        let text = format!("At {name} 2 wells are dry.");
        assert_eq!(labels(&parse_with(&engine, &text, &Options::default())), [format!("{name}//")]);
    }
}

#[test]
fn ignored_names_are_never_places() {
    let engine = Engine::builder().ignore(["york", "SYLHET"]).build().unwrap();
    let found = parse_with(&engine, "Floods hit Sylhet, York, New York and Dhaka.", &Options::default());
    assert_eq!(texts(&found), ["New York", "Dhaka"]);
}
