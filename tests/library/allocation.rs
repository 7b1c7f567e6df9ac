use std::hint::black_box;

use toposift::{Area, Engine, Options, OwnPlace, Resolver};

use crate::support::{jumble, point};

#[test]
fn finding_streets_allocates_nothing() {
    let engine = Engine::builder().gazetteer("tests/data/v1-streets.pack").build().unwrap();
    let home = Options::default().near(engine.survey(Area::circle(point(-3.6, 39.8), 10.0).unwrap()));
    let text =
        "Smoke at 2nd Ave & Main, 120 Junipr Avenue, 50 m north of Union St between 1st and 2nd, and Ember Park. "
            .repeat(300);
    let (mut parser, mut on_streets) = (engine.parser(), 0);
    let counted = allocation_counter::measure(|| {
        black_box(parser.parse_with(&text, &home, |mention| {
            on_streets += usize::from(mention.place().is_some_and(|place| place.osm_id.is_some()));
            black_box((mention.local_confidence(), mention.alternatives().count()));
        }));
    });
    assert_eq!((counted.count_total, on_streets), (0, 4 * 300));
}

#[test]
fn finding_areas_allocates_nothing() {
    let camp = OwnPlace::new("Camp Alpha", point(-3.5, 39.7)).unwrap();
    let engine = Engine::builder().gazetteer("tests/data/v1-areas.pack").places([camp]).build().unwrap();
    let text = "Floods in Kilifi, at 3.62S 39.67E, in KE9001 and at Camp Alpha. ".repeat(100);
    let (mut parser, mut districts) = (engine.parser(), 0);
    let counted = allocation_counter::measure(|| {
        black_box(parser.parse_with(&text, &Options::default(), |mention| {
            districts += mention.place().map_or(0, |place| place.areas().filter(|area| area.level == 2).count());
        }));
    });
    assert_eq!((counted.count_total, districts), (0, 4 * 100));
}

#[test]
fn parsing_allocates_nothing() {
    let camp = OwnPlace::new("Camp Alpha", point(21.2, 92.1)).unwrap();
    let engine = Engine::builder().places([camp]).ignore(["Mobile"]).names("fr").build().unwrap();
    let towns = engine.near(point(48.0, 8.0), 3000, |place| place.feature_code == "PPL");
    let texts = [
        String::new(),
        "Floods cut the road from Sylhet to Sunamganj, and Camp Alpha in Mobile.".into(),
        "The river rose through the night, and by morning Paris, Texas was cut off. ".repeat(400),
        "В Оренбурге поднимается вода. 東京で地震。 ঢাকায় বন্যা। فيضانات في الخرطوم".into(),
        "Нижнем Новгороде; 熊本県益城町; Hatay ilinde; น้ำท่วมที่จ.น่าน; a 12 km al norte de Tarija; २७.७१७२, ८५.३२४०. "
            .repeat(40),
        towns.iter().map(|town| format!("Rain fell in {}. ", town.name)).collect(),
        "District\tCases\nKailahun\t12\nKenema\t40\nBo\t7\n12 km NNE of Chico, at 39.83N 121.80W".into(),
        "Congo, Dem. Rep.; Bosnia and Herz.; Korea (DPR); and from CAR to Chad".into(),
        "Rue de Lyon 4, Sulfer Springs; UPPER SALFORD; pumps from Japan to Texarkanna".into(),
        "8FVC9G8F+6W, 9G8F+6W Zurich, at 9G8F+6W; 33U 391776 5820073; osm.org/#map=9/1.5/2.5; en 40°N 3°O".into(),
        "x".repeat(100_000),
        jumble(&mut fastrand::Rng::with_seed(1), 3000),
    ];
    let area = engine.survey(Area::circle(point(33.0, -95.0), 300.0).unwrap());
    let steered = Options::default().near(area.clone()).within(area);
    let settings = [Options::default(), steered, Options::default().resolver(Resolver::Population)];

    let mut parser = engine.parser();
    let mut most_mentions = 0;
    let counted = allocation_counter::measure(|| {
        for (number, text) in texts.iter().enumerate() {
            for options in settings.iter().take(if number == 5 { 1 } else { 3 }) {
                let mut mentions = 0;
                black_box(parser.parse_with(text, options, |mention| {
                    mentions += 1;
                    black_box((
                        mention.place(),
                        mention.confidence(),
                        mention.local_confidence(),
                        mention.alternatives().count(),
                        mention.reasons().count(),
                    ));
                }));
                most_mentions = most_mentions.max(mentions);
            }
        }
        parser.resolve(&texts[1], &[25..31, 35..44], &settings[0], |_| {}).unwrap();
    });
    assert_eq!(counted.count_total, 0);
    assert!(most_mentions > 2500, "{most_mentions}");
    assert!(allocation_counter::measure(|| drop(black_box(engine.parser()))).count_total > 0, "the counter is blind");
}
