use toposift::internals::Region;
use toposift::{Area, Engine, Error, NameMatch, Options, Reason, Resolver};

use crate::support::{ENGINE, label, labels, parse, parse_with, point, town, write_pack};

fn area_of(name: &str) -> Area {
    Area::of(&ENGINE.lookup(name)[0].0)
}

fn countries(text: &str, options: &Options) -> Vec<String> {
    let mentions = parse_with(&ENGINE, text, options);
    mentions.iter().map(|mention| mention.place().and_then(|place| place.country).unwrap_or("-").into()).collect()
}

#[test]
fn context_moves_the_population_prior() {
    let text = "A tornado struck Paris, Texas on Friday.";
    assert_eq!(countries(text, &Options::default()), ["US", "US"]);
    assert_eq!(countries(text, &Options::default().resolver(Resolver::Population)), ["FR", "US"]);
    assert_eq!(countries("Snow closed roads in London, Kitchener and Sarnia.", &Options::default()), ["CA"; 3]);
    assert_eq!(countries("Snow closed roads in London on Friday.", &Options::default()), ["GB"]);
}

#[test]
fn a_name_keeps_its_sense_until_the_text_changes_it() {
    let found = labels(&parse("Rain fell in Portland, Maine. It flooded in Portland. It is dry in Portland, Oregon."));
    assert_eq!([&found[0], &found[2], &found[3]], ["Portland/Maine/US", "Portland/Maine/US", "Portland/Oregon/US"]);
}

#[test]
fn a_qualifier_that_holds_no_namesake_leaves_the_name_unresolved() {
    assert_eq!(countries("Floods hit Moscow, Scotland.", &Options::default()), ["-", "GB"]);
    assert_eq!(countries("Flights left for Moscow, Scotland and Kenya.", &Options::default()), ["RU", "GB", "KE"]);
}

#[test]
fn only_a_local_place_stands_in_for_what_is_named_after_it() {
    let found = |name: &str| {
        let (text, mut found) = (format!("They were taken to the {name}."), String::new());
        let spans = std::iter::once(23..23 + name.len()).collect::<Vec<_>>();
        ENGINE.parser().resolve(&text, &spans, &Options::default(), |mention| found = label(mention.place())).unwrap();
        found
    };
    assert_eq!(found("Leeds General Infirmary"), "Leeds/England/GB");
    assert_eq!([found("Nepal Embassy"), found("University of California")], ["-", "-"]);
}

#[test]
fn a_lone_division_with_its_noun_is_placed() {
    for (name, country) in [("Kandahar Province", "AF"), ("Sunamganj District", "BD"), ("Kailahun district", "SL")] {
        assert_eq!(countries(&format!("Floods have hit {name}."), &Options::default()), [country], "{name}");
    }
}

#[test]
fn without_a_noun_a_name_means_the_town_and_not_its_district() {
    let found = parse("Floods cut the road from Sylhet to Sunamganj.");
    let codes: Vec<_> = found.iter().map(|mention| mention.place().unwrap().feature_code).collect();
    assert_eq!(codes, ["PPLA", "PPL"]);
}

#[test]
fn a_plural_noun_serves_its_whole_list() {
    let found = labels(&parse("Hail fell in Polk and Story counties."));
    assert_eq!(found, ["Polk County/Iowa/US", "Story County/Iowa/US"]);
}

#[test]
fn a_home_area_is_a_preference() {
    let near_livingston = Options::default().near(area_of("Livingston, Alabama"));
    let found = labels(&parse_with(&ENGINE, "STORMS WILL PASS NEAR YORK...LIVINGSTON...AND BUTLER.", &near_livingston));
    assert_eq!(found, ["York/Alabama/US", "Livingston/Alabama/US", "Butler/Alabama/US"]);
    assert_eq!(countries("We thank the donors for aid from Japan.", &near_livingston), ["JP"]);
    let in_australia = Options::default().near(Area::countries(["au"]).unwrap());
    assert_eq!(countries("Flooding in Newcastle and Ipswich.", &in_australia), ["AU", "AU"]);
    let in_scotland = Options::default().near(Area::circle(point(56.5, -3.0), 80.0).unwrap());
    assert_eq!(countries("Flooding in Perth.", &in_scotland), ["GB"]);
}

#[test]
fn near_home_a_village_can_outweigh_a_country() {
    // Cuba, Alabama is too small for the world pack.
    let file = tempfile::NamedTempFile::new().unwrap();
    write_pack(file.path(), &[town(90_000_001, "Cuba", point(32.43, -88.38), Region::new("US", "AL", "119"), 346)]);
    let engine = Engine::builder().gazetteer(file.path()).build().unwrap();
    let found = |text, options| labels(&parse_with(&engine, text, &options));
    let near_livingston = Options::default().near(area_of("Livingston, Alabama"));
    assert_eq!(
        found("CUBA...YORK...LIVINGSTON", near_livingston),
        ["Cuba/Alabama/US", "York/Alabama/US", "Livingston/Alabama/US"]
    );
    assert_eq!(found("The storm passed over Cuba.", Options::default()), ["Cuba//CU"]);
}

#[test]
fn a_wall_lets_no_place_through() {
    let in_texas = Options::default().within(area_of("Texas"));
    assert_eq!(
        labels(&parse_with(&ENGINE, "Crews went to Paris and Athens.", &in_texas)),
        ["Paris/Texas/US", "Athens/Texas/US"]
    );
    assert_eq!(countries("Aid came from Italy, from Nairobi and from Paris, France.", &in_texas), ["-"; 4]);
    let found = parse_with(&ENGINE, "Aid came from Paris, France.", &in_texas);
    assert!(found[0].alternatives().all(|(place, _)| place.admin1 == Some("Texas")));
}

#[test]
fn areas_refuse_nonsense() {
    assert!(toposift::Point::new(91.0, 0.0).is_err() && toposift::Point::new(0.0, f64::NAN).is_err());
    assert!(
        Area::circle(point(0.0, 0.0), 0.0).is_err()
            && Area::countries(["USA"]).is_err()
            && Area::countries([""; 0]).is_err()
    );
}

#[test]
fn uncertainty_is_stated() {
    let vague = &parse("The shelter in Springfield is full.")[0];
    let sure = &parse("The shelter in Springfield, Illinois is full.")[0];
    assert!(sure.confidence() > 0.8 && (vague.place().is_none() || vague.confidence() < sure.confidence() - 0.2));
    let shares: Vec<f32> = vague.alternatives().map(|(_, share)| share).collect();
    assert!(shares.len() > 3 && shares.is_sorted_by(|a, b| a >= b) && shares.iter().sum::<f32>() <= 1.0);
    assert!(sure.reasons().take(2).any(|(reason, weight)| reason == Reason::Qualifier && weight > 1.0));

    let radii: Vec<f32> =
        parse("Floods hit Sylhet and the rest of Bangladesh.").iter().map(|m| m.place().unwrap().radius_km).collect();
    assert!(radii[0] < 100.0 && radii[1] > 150.0, "{radii:?}");
    assert_eq!(labels(&parse("Landslides buried homes in Qzorvathik on Monday.")), ["-"]);
    let misspelt = &parse("Families in Sacramneto need water.")[0];
    assert_eq!(
        (label(misspelt.place()), misspelt.name_match()),
        ("Sacramento/California/US".into(), Some(NameMatch::Fuzzy))
    );
}

#[test]
fn the_focus_is_the_place_that_the_text_is_about() {
    let focus = |text| label(ENGINE.parser().parse(text, |_| {}).focus);
    assert_eq!(focus("Shelters in Chico, California are full."), "Chico/California/US");
    assert_eq!(
        focus("Turkish teams are digging in Derna. Turkish divers follow."),
        label(parse("Divers are in Derna.")[0].place())
    );
    assert_eq!(
        focus("Fires burn across California: in Chico, in Redding, in Fresno and in Ojai."),
        "California/California/US"
    );
    assert_eq!(focus("Nothing to report."), "-");
}

#[test]
fn given_spans_are_each_resolved_with_the_other_names_as_context() {
    let text = "Señor Ito drove from paris to Dallas, Texas.";
    let mut found = Vec::new();
    let spans = [0..6, 22..27, 22..24, 27..28];
    let visit =
        |mention: &toposift::Mention| found.push((mention.range(), mention.char_range().start, label(mention.place())));
    ENGINE.parser().resolve(text, &spans, &Options::default(), visit).unwrap();
    assert_eq!(found.iter().map(|(range, ..)| range.clone()).collect::<Vec<_>>(), spans);
    assert_eq!((found[1].1, &found[3].2[..]), (21, "-"));
    let mut found = Vec::new();
    let text = "Paris is a city in Lamar County, Texas.";
    ENGINE
        .parser()
        .resolve(text, std::slice::from_ref(&(0..5)), &Options::default(), |m| found.push(label(m.place())))
        .unwrap();
    assert_eq!(found, ["Paris/Texas/US"]);

    for spans in [[0..1, 0..3], [0..1, 5..5], [7..9, 0..1], [0..1, 0..99]] {
        let refused = ENGINE.parser().resolve("Señor Ito", &spans, &Options::default(), |_| panic!("visited"));
        assert!(matches!(refused, Err(Error::Span { .. })), "{spans:?}");
    }
}
