//! Local text: a home area, its unknown places, addresses, streets and the focus.

use toposift::internals::{Region, Row};
use toposift::{Area, Engine, NameMatch, Options, Usage};

use crate::support::{ENGINE, parse_with, point, town, write_pack};

fn around(engine: &Engine, lat: f64, lon: f64, km: f64) -> Options {
    Options::default().near(engine.survey(Area::circle(point(lat, lon), km).unwrap()))
}

/// The literal mentions that have a place, each as its text and that place's country.
fn placed(engine: &Engine, text: &str, options: &Options) -> Vec<String> {
    let mentions = parse_with(engine, text, options).into_iter().filter(|mention| mention.usage() == Usage::Literal);
    mentions.filter_map(|mention| Some(format!("{} {}", mention.text(), mention.place()?.country?))).collect()
}

#[test]
fn a_small_far_namesake_gives_way_to_an_unknown_local_place() {
    let kisumu = around(&ENGINE, -0.1, 34.76, 40.0);
    for text in ["The well in Cheadle has run dry.", "WATER TRUCK; BRAINTREE; 14:10", "Two roofs are gone in Ashby."] {
        assert_eq!(placed(&ENGINE, text, &kisumu), [""; 0], "{text}");
    }
    assert_eq!(placed(&ENGINE, "The well in Cheadle has run dry.", &Options::default()), ["Cheadle GB"]);
}

#[test]
fn a_far_place_stands_if_it_is_famous_qualified_or_where_help_comes_from() {
    let kisumu = around(&ENGINE, -0.1, 34.76, 40.0);
    for (text, wanted) in [
        ("Tents are coming from Norway.", "Norway NO"),
        ("The samples were sent to London.", "London GB"),
        ("A nurse is on her way from Nakuru.", "Nakuru KE"),
        ("The pump was made in Cheadle, England.", "Cheadle GB"),
    ] {
        assert_eq!(placed(&ENGINE, text, &kisumu).first().map(String::as_str), Some(wanted), "{text}");
    }
}

#[test]
fn a_local_name_is_found_in_any_language_case_or_spelling() {
    let home = around(&ENGINE, 18.4, -72.6, 80.0);
    for (text, name, fit) in [
        ("nou bezwen dlo nan jacmel souple", "Jacmel", NameMatch::Exact),
        ("Le pont est tombé près de Kenscoff pendant la nuit", "Kenscoff", NameMatch::Exact),
        ("no doctor in Kenskof", "Kenscoff", NameMatch::Fuzzy),
        ("Tomazo", "Thomazeau", NameMatch::Fuzzy),
        ("Clinic 4, Port au Prin", "Port-au-Prince", NameMatch::Fuzzy),
    ] {
        let found = parse_with(&ENGINE, text, &home)
            .into_iter()
            .find_map(|mention| Some((mention.place()?.name, mention.name_match()?)));
        assert!(
            found.is_some_and(|(found, how)| found == name && (how == fit || how == NameMatch::Exact)),
            "{text}: {found:?}"
        );
    }
}

#[test]
fn people_and_everyday_words_stay_out_at_home() {
    let home = around(&ENGINE, 39.73, -121.84, 60.0);
    for text in
        ["It was paradise before the fire.", "Mr Durham said that the pump works.", "Ask Maria Gridley for the keys."]
    {
        assert_eq!(placed(&ENGINE, text, &home), [""; 0], "{text}");
    }
    assert_eq!(placed(&ENGINE, "Paradise remains without power.", &home), ["Paradise US"]);
}

#[test]
fn a_street_is_not_the_town_that_it_is_named_after() {
    for options in [Options::default(), around(&ENGINE, 38.72, -9.14, 30.0)] {
        for text in [
            "Fire at 12 Rue de Lyon",
            "BATIDA: 300 AV MADRID",
            "Flooding on Calle Valencia",
            "CRASH; N OXFORD PIKE; 14:10",
        ] {
            assert_eq!(placed(&ENGINE, text, &options), [""; 0], "{text}");
        }
    }
}

#[test]
fn a_village_lies_by_the_town_that_it_is_written_with_or_is_unknown() {
    let (folder, region) = (tempfile::tempdir().unwrap(), Region::new("KE", "", ""));
    let hamlet = |id, name, lat, lon| -> Row { town(id, name, point(lat, lon), region, 0) };
    let hamlets = [
        hamlet(20_000_001, "Kanyaburo", 0.9, 34.9),
        hamlet(20_000_002, "Kanyaburo", -0.12, 34.8),
        hamlet(20_000_003, "Ombewa", 0.8, 34.2),
    ];
    write_pack(&folder.path().join("hamlets.pack"), &hamlets);
    let engine = Engine::builder().gazetteer(folder.path().join("hamlets.pack")).build().unwrap();
    let home = around(&engine, 0.2, 34.6, 150.0);
    let first = |text| parse_with(&engine, text, &home)[0].place().and_then(|place| place.geonameid);
    assert_eq!(first("Kanyaburo 3, Kisumu"), Some(20_000_002));
    assert_eq!([first("Ombewa"), first("Ombewa, Kisumu")], [Some(20_000_003), None]);

    let sure = |text| parse_with(&engine, text, &home)[0].local_confidence();
    assert!(sure("Kanyaburo") < sure("Ombewa") && sure("Ombewa") < sure("Kisumu"));
    assert_eq!(sure("Ombewa, Kisumu"), None);
}

#[test]
fn the_focus_is_where_it_happened_and_the_finest_place_that_agrees() {
    for (text, focus) in [
        ("GENEVA, June 9 (Agency) - A landslide has buried part of Mocoa.", "Mocoa"),
        ("She told reporters in Geneva that the dam above Sunamganj could fail.", "Sunamganj"),
        ("Divers from Oslo have begun work in Split.", "Split"),
        ("Divers from Oslo have begun work.", "Oslo"),
        ("A crane fell in New York City on Monday, in Tribeca.", "Tribeca"),
    ] {
        let found = ENGINE.parser().parse(text, |_| {}).focus.map(|place| place.geonameid);
        assert_eq!(found, Some(ENGINE.lookup(focus)[0].0.geonameid), "{text}");
    }
}

#[test]
fn lookup_near_a_home_puts_its_places_first_and_hears_their_names() {
    let home = ENGINE.survey(Area::circle(point(33.66, -95.55), 60.0).unwrap());
    assert_eq!(ENGINE.lookup_near("Paris", &home)[0].0.admin1, Some("Texas"));
    let (place, fit) =
        ENGINE.lookup_near("Sulfer Springs", &ENGINE.survey(Area::circle(point(33.1, -95.6), 60.0).unwrap()))[0];
    assert_eq!((place.name, fit), ("Sulphur Springs", NameMatch::Fuzzy));
}

#[test]
fn an_area_that_another_engine_surveyed_does_no_harm() {
    let folder = tempfile::tempdir().unwrap();
    write_pack(
        &folder.path().join("one.pack"),
        &[town(1, "Elsewhere", point(0.0, 0.0), Region::new("GH", "", ""), 9000)],
    );
    let other = Engine::builder().without_world().gazetteer(folder.path().join("one.pack")).build().unwrap();
    assert_eq!(placed(&other, "no doctor in Kenskof", &around(&ENGINE, 18.4, -72.6, 80.0)), [""; 0]);
}

#[test]
fn small_far_namesakes_do_not_stand_on_from_or_on_each_other() {
    let kisumu = around(&ENGINE, -0.1, 34.76, 40.0);
    for text in ["People from Cheadle need water.", "The track is cut between Cheadle and Leek."] {
        assert_eq!(placed(&ENGINE, text, &kisumu), [""; 0], "{text}");
    }
}

#[test]
fn a_list_of_towns_is_no_address() {
    let home = around(&ENGINE, 39.73, -121.84, 70.0);
    for (text, count) in
        [("Flood watch for Orland, Willows, Chico, and Red Bluff.", 4), ("Shelters: Biggs, Oroville, Red Bluff", 3)]
    {
        assert_eq!(placed(&ENGINE, text, &home).len(), count, "{text}");
    }
}

#[test]
fn a_far_quarter_that_is_named_as_a_street_is_not_that_street() {
    for text in ["Fire on London Road", "Crash on Park Avenue"] {
        assert_eq!(placed(&ENGINE, text, &Options::default()), [""; 0], "{text}");
    }
}

#[test]
fn a_country_that_is_the_scene_outweighs_a_dateline_or_a_helpers_town() {
    for (text, scene) in [
        ("OSLO (Wire) - Floods have killed six in Benin, a spokesman told reporters in Oslo.", "Benin"),
        ("LIMA: Drought has hit Bolivia.", "Bolivia"),
        ("Divers from Tampa, Florida flew to Belize.", "Belize"),
    ] {
        assert_eq!(ENGINE.parser().parse(text, |_| {}).focus.map(|place| place.name), Some(scene), "{text}");
    }
}

#[test]
fn an_own_place_is_doubtful_where_it_reads_as_a_word_or_a_person() {
    let places = ["Market", "Jordan"].map(|name| toposift::OwnPlace::new(name, point(-0.1, 34.7)).unwrap());
    let engine = Engine::builder().places(places).build().unwrap();
    let confidence = |text| parse_with(&engine, text, &Options::default())[0].confidence();
    assert!(confidence("The stock market fell again.") < 0.6 && confidence("Mr Jordan gave us a lift.") < 0.6);
    assert!(confidence("We are at the market now.") > 0.9 && confidence("Two tents fell in Jordan.") > 0.9);
}

#[test]
fn local_confidence_is_never_above_confidence() {
    let mentions = parse_with(&ENGINE, "Flood in College Park. Incendio en Valencia.", &Options::default());
    assert!(mentions.iter().any(|mention| mention.place().is_some()));
    assert!(
        mentions.iter().all(|mention| mention.local_confidence().is_none_or(|local| local <= mention.confidence()))
    );
}
