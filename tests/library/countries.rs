//! Countries as tables write them.

use toposift::{Engine, NameMatch};

use crate::support::{ENGINE, parse};

/// Each way of writing a country, after its ISO code.
fn forms() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = include_str!("../data/table-countries.tsv").lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| row.split_once('\t').unwrap())
}

/// The mentions of `text` that are taken for countries, with their codes.
fn countries(text: &str) -> Vec<(&str, &str)> {
    let mentions = parse(text);
    let placed = mentions.iter().filter_map(|mention| Some((mention.text(), mention.place()?)));
    placed
        .filter(|(_, place)| place.feature_code.starts_with("PCL"))
        .map(|(text, place)| (text, place.country.unwrap()))
        .collect()
}

#[test]
fn lookup_knows_each_form_in_any_case() {
    for (code, form) in forms() {
        // Without its capitals, "Congo DR" is a drive.
        for name in [form.to_owned()].into_iter().chain(form.contains([',', '.']).then(|| form.to_lowercase())) {
            let first =
                ENGINE.lookup(&name).first().map(|(place, fit)| (place.country, &place.feature_code[..3], *fit));
            assert_eq!(first, Some((Some(code), "PCL", NameMatch::Exact)), "{name}");
        }
    }
}

#[test]
fn a_country_or_a_division_by_the_antimeridian_has_its_point_among_its_own_towns() {
    let names = "Fiji;Russia;United States;New Zealand;Kiribati;Tuvalu;Wallis and Futuna;Tonga;Samoa;Alaska;Chukotka";
    for name in names.split(';') {
        let (place, _) = ENGINE.lookup(name)[0];
        let town = ENGINE.near(place.point, 1, |other| other.feature_code.starts_with("PPL"))[0];
        // The middle of a country of atolls is at sea, but between them.
        let (km, limit) = (town.point.distance_km(place.point), f64::from(place.radius_km / 3.0).clamp(100.0, 400.0));
        assert!(town.country == place.country && km < limit, "{name}: {km} km");
    }
}

#[test]
fn each_form_is_one_mention_in_a_cell() {
    for (code, form) in forms() {
        for text in
            [form.to_owned(), format!("Country: {form}"), format!("2019,\"{form}\",4.5"), format!("7\t{form}\tLow")]
        {
            assert_eq!(countries(&text), [(form, code)], "{text}");
        }
    }
}

#[test]
fn forms_are_found_in_prose_and_in_lists() {
    for (text, expected) in [
        ("Aid to Congo, Dem. Rep. rose last year.", &[("Congo, Dem. Rep.", "CD")][..]),
        ("Aid to Korea, Republic of fell.", &[("Korea, Republic of", "KR")]),
        ("Swells reached the Marshall Is. and Fiji.", &[("Marshall Is.", "MH"), ("Fiji", "FJ")]),
        (
            "They left Iran (Islamic Republic of), Iraq and Korea, Rep. in May.",
            &[("Iran (Islamic Republic of)", "IR"), ("Iraq", "IQ"), ("Korea, Rep.", "KR")],
        ),
        (
            "Congo, Dem. Rep. Congo, Rep. Egypt, Arab Rep.",
            &[("Congo, Dem. Rep.", "CD"), ("Congo, Rep.", "CG"), ("Egypt, Arab Rep.", "EG")],
        ),
        ("Exports rose (Korea, Rep.) in May.", &[("Korea, Rep.", "KR")]),
    ] {
        assert_eq!(countries(text), expected, "{text}");
    }
}

#[test]
fn words_after_a_comma_that_start_something_else_are_left_to_it() {
    for (text, expected) in [
        ("Floods hit Sudan, South Sudan and Chad.", &["SD", "SS", "TD"][..]),
        ("Floods hit Sudan, South Kordofan especially.", &["SD"]),
        ("Envoys of China, Republic of Korea and Japan met.", &["CN", "KR", "JP"]),
        ("Envoys of China, Republic of the Congo and Japan met.", &["CN", "CG", "JP"]),
        ("Envoys of China, Rep. of Korea and Japan met.", &["CN", "KR", "JP"]),
        ("Trade between Canada, Mexico, US.", &["CA", "MX", "US"]),
        ("In Georgia, Rep. John Lewis spoke in Atlanta.", &[]),
        ("Rep. Chad Smith voted against it.", &[]),
        ("Nobody knows where Tim Cook Is.", &[]),
        ("Solomon is here. Cook Is Fired", &[]),
        ("CONGO RD & MAIN ST", &[]),
    ] {
        assert_eq!(Vec::from_iter(countries(text).iter().map(|found| found.1)), expected, "{text}");
    }
}

#[test]
fn initials_that_spell_a_word_need_the_text_to_speak_for_them() {
    let is_found = |text| countries(text).contains(&("CAR", "CF"));
    for text in [
        "Herders are moving from CAR into the north.",
        "Violence in the CAR worsened.",
        "Sudan, CAR and Cameroon signed.",
        "CAR: 12 killed in Bangui",
        "Chad\t12\nCAR\t40\nNiger\t7",
    ] {
        assert!(is_found(text), "{text}");
    }
    for text in [
        "CAR FIRE ON MAIN ST; PERSON TRAPPED IN CAR",
        "SMOKE FROM CAR ON US 422",
        "I left my CAR in Canada",
        "Advances in CAR T-cell therapy in China",
        "The car stalled, and smoke came from CAR and trailer.",
    ] {
        assert!(!is_found(text), "{text}");
    }
    assert_eq!(countries("TROOPS RETURN TO THE USA"), [("USA", "US")]);
}

#[test]
fn other_initials_are_added_only_in_a_list_of_countries() {
    assert!(countries("Kenya\t12\nRSA\t40\nZambia\t7").contains(&("RSA", "ZA")));
    let mentions = parse("In Libya and Niger, IOM counted them, with funds from IOM.");
    assert!(mentions.iter().all(|mention| mention.text() != "IOM"));
}

#[test]
fn the_full_stop_after_a_whole_name_is_the_sentences() {
    let mentions = parse("They flew to Hong Kong. Then they went on to South Sudan.");
    assert_eq!(crate::support::texts(&mentions), ["Hong Kong", "South Sudan"]);
}

#[test]
fn a_form_that_no_pack_spells_out_is_no_country() {
    assert!(ENGINE.lookup("Chad, Dem. People's Rep.").is_empty());
    assert_eq!(ENGINE.lookup("Egypt, AR").iter().find(|(place, _)| place.feature_code == "PCLI"), None);
    let coast = Engine::builder().without_world().gazetteer(crate::support::data("v1.pack")).build().unwrap();
    assert!(coast.lookup("Korea, Rep.").is_empty());
}
