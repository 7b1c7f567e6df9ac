use toposift::{Mention, MentionKind, Options, ToponymType, Usage};

use crate::support::{ENGINE, jumble, labels, parse, texts};

fn literal(text: &str) -> Vec<&str> {
    parse(text).iter().filter(|mention| mention.usage() == Usage::Literal).map(Mention::text).collect()
}

#[test]
fn usage_follows_the_context() {
    let found = parse("Floods in Sylhet worsened. Two Kenyans joined the Turkish army. Mexico signed the treaty.");
    let types: Vec<_> = found.iter().map(|mention| (mention.text(), mention.usage())).collect();
    use Usage::*;
    assert_eq!(
        types,
        [("Sylhet", Literal), ("Kenyans", Associative), ("Turkish", Associative), ("Mexico", Associative)]
    );
    assert_eq!(
        [0, 1, 3].map(|at| found[at].toponym_type()),
        [ToponymType::Literal, ToponymType::Demonym, ToponymType::Metonymy]
    );
}

#[test]
fn a_possessive_is_associative_before_people() {
    let usage = |text: &str| parse(text)[0].usage();
    for text in ["Sylhet's team won.", "Kisumu’s cricket players came.", "SYLHET'S MAYOR SAID THE ROADS ARE OPEN"] {
        assert_eq!(usage(text), Usage::Associative, "{text}");
    }
    for text in ["Sylhet's streets are under water.", "Water reached Sylhet's police station."] {
        assert_eq!(usage(text), Usage::Literal, "{text}");
    }
}

#[test]
fn letter_case_and_wrapping_do_not_matter() {
    let text = "The road from Port of Spain to San Fernando is under water near Chaguanas.";
    for text in [text.into(), text.to_lowercase(), text.to_uppercase(), text.replace("San ", "San\r\n")] {
        assert_eq!(labels(&parse(&text)).iter().filter(|label| label.ends_with("/TT")).count(), 3, "{text}");
    }
}

#[test]
fn links_and_user_names_hold_no_places() {
    let text =
        "@Nairobi see https://news.example/Kenya/Mombasa-floods, www.lagos.example or lima@peru.example about Kisumu";
    assert_eq!(texts(&parse(text)), ["Kisumu"]);
    let text = "See aid.int/report/Nepal, https://a.example/Paris,_Texas/São_Paulo and @relief.Haiti about Kisumu";
    assert_eq!(texts(&parse(text)), ["Kisumu"]);
}

#[test]
fn hashtags_are_read() {
    assert_eq!(
        texts(&parse("Roads are gone #KeralaFloods #nepalquake #prayforhaiti #staysafe")),
        ["Kerala", "nepal", "haiti"]
    );
}

#[test]
fn table_cells_are_read_against_the_gazetteer() {
    let rows = [
        ["District", "Cases", "Status"],
        ["Kailahun", "12", "Open"],
        ["Pujehun", "3", "Normal"],
        ["Port Loko", "40", "Open"],
        ["Total", "55", "Open"],
    ];
    for separator in ["\t", " | ", "    ", ",", " "] {
        let table = rows.map(|row| row.join(separator)).join("\n");
        assert_eq!(texts(&parse(&table)), ["Kailahun", "Pujehun", "Port Loko"], "{table}");
    }
}

#[test]
fn a_wide_table_loses_no_row_between_blocks() {
    let table =
        ["Bo", "Kailahun", "Pujehun"].map(|name| name.to_owned() + &"\t12".repeat(20) + "\n").concat().repeat(60);
    assert_eq!(texts(&parse(&table)).iter().filter(|name| **name != "Bo").count(), 120);
}

#[test]
fn a_defined_abbreviation_holds_for_the_rest_of_its_text() {
    let mut parser = ENGINE.parser();
    let mut found = Vec::new();
    for text in ["Clinics in Dar es Salaam (DS) are full. DS has 40 cases.", "DS has 40 cases."] {
        parser.parse(text, |mention| found.push((mention.text(), mention.place().and_then(|place| place.country))));
    }
    assert_eq!(found[..3], [("Dar es Salaam", Some("TZ")), ("DS", Some("TZ")), ("DS", Some("TZ"))]);
    assert!(found[3..].iter().all(|&(_, country)| country != Some("TZ")));
}

#[test]
fn localities_and_suffixes_are_confirmed_by_the_gazetteer() {
    assert_eq!(literal("Drought grips the Western Cape and eastern Oregon."), ["Western Cape", "Oregon"]);
    let found = parse("Snow fell in Bamyan Province.");
    assert_eq!((found[0].text(), found[0].place().unwrap().country), ("Bamyan Province", Some("AF")));
}

#[test]
fn other_languages_give_their_places_and_not_their_words() {
    for (text, expected) in [
        ("Les secours attendent encore les camions partis de Marseille pour Toulon.", &["Marseille", "Toulon"][..]),
        ("Banjir merendam ratusan rumah warga di Semarang sejak kemarin malam.", &["Semarang"]),
        ("Сильный снегопад в Новосибирске, дорога на Томск закрыта.", &["Новосибирске", "Томск"]),
        ("今天成都发生了地震", &["成都"]),
        ("وصلت المساعدات إلى الخرطوم صباح اليوم", &["الخرطوم"]),
    ] {
        let found = parse(text);
        assert_eq!(texts(&found), expected);
        assert!(found.iter().all(|mention| mention.place().is_some()), "{found:?}");
    }
}

#[test]
fn no_mention_is_lost_or_cut_at_the_borders_of_blocks_and_batches() {
    for (unit, padding) in [
        ("Rain fell in Paris, Texas and in San Antonio. ", 0),
        ("rain fell in Paris, Texas and in San Antonio and ", 5),
    ] {
        let text = "so ".repeat(padding) + &unit.repeat(330);
        let found = parse(&text);
        assert_eq!(texts(&found), ["Paris", "Texas", "San Antonio"].repeat(330));
        assert!(found.iter().all(|mention| mention.place().unwrap().admin1 == Some("Texas")));
    }
}

#[test]
fn any_text_gives_ordered_spans_whatever_was_parsed_before() {
    let (mut rng, mut parser, mut count) = (fastrand::Rng::with_seed(21), ENGINE.parser(), 0);
    for round in 0..300 {
        let text = jumble(&mut rng, if round % 60 == 0 { 1500 } else { round % 40 });
        let (mut found, mut end) = (Vec::new(), 0);
        parser.parse_with(&text, &Options::default(), |mention| found.push(mention.clone()));
        for mention in found.iter().filter(|mention| mention.kind() == MentionKind::Name) {
            let chars = mention.char_range();
            assert!(end <= mention.range().start && !mention.text().is_empty(), "{text:?}");
            assert_eq!(text.chars().skip(chars.start).take(chars.len()).collect::<String>(), text[mention.range()]);
            assert!((0.0..=1.0).contains(&mention.confidence()), "{mention:?}");
            end = mention.range().end;
        }
        assert_eq!(format!("{found:?}"), format!("{:?}", parse(&text)));
        count += found.len();
    }
    assert!(count > 500);
}

#[test]
fn threads_share_an_engine() {
    let found = |text| labels(&parse(text));
    let text = "Floods cut the road from Sylhet to Sunamganj.";
    std::thread::scope(|scope| {
        for thread in [(); 3].map(|()| scope.spawn(|| found(text))) {
            assert_eq!(thread.join().unwrap(), found(text));
        }
    });
}

#[test]
fn a_storm_is_not_the_town_that_has_its_name() {
    for (text, wanted) in [
        ("Cyclone Darwin has torn off roofs in Beira.", &["Beira"][..]),
        ("TYPHOON REGINA IS MOVING NORTH", &[]),
        ("After the storm Quelimane had no power.", &["Quelimane"]),
        ("The clinic in Storm Lake is open.", &["Storm Lake"]),
    ] {
        assert_eq!(Vec::from_iter(parse(text).iter().map(|mention| mention.text())), wanted, "{text}");
    }
}
