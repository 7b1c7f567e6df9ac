//! Finding the made-up town's streets in text. In each text, brackets mark the mentions that are expected on its map.

use std::sync::LazyLock;

use toposift::{
    Area, Engine, EngineBuilder, MentionKind, NameMatch, Options, OwnPlace, ParsedMention, ParsedRecord, PointSource,
};

use crate::extract::{Metres, point};
use crate::support::Folder;
use crate::town::town;

static PACK: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = Folder::new().with("town.osm.pbf", town().pbf());
    folder.build("town.osm.pbf");
    folder.pack()
});
static ENGINE: LazyLock<Engine> = LazyLock::new(|| builder().build().unwrap());
const RELEASED: &[u8] = include_bytes!("../../../tests/data/v1-streets.pack");

fn builder() -> EngineBuilder {
    Engine::builder().gazetteer_bytes("town", PACK.clone())
}

fn at_home(engine: &Engine) -> Options {
    Options::default().near(engine.survey(Area::circle(point((400, 0)), 15.0).unwrap()))
}

fn parse_with(engine: &Engine, marked: &str, options: &Options) -> ParsedRecord {
    engine.parser().parse_record_with("", marked.replace(['[', ']'], ""), options, Default::default())
}

fn parse(marked: &str) -> ParsedRecord {
    parse_with(&ENGINE, marked, &at_home(&ENGINE))
}

fn on_the_map(record: &ParsedRecord) -> Vec<&ParsedMention> {
    let is_mapped = |mention: &&ParsedMention| {
        mention.place.as_ref().is_some_and(|place| place.osm_id.is_some() || place.house_number.is_some())
    };
    record.mentions.iter().filter(is_mapped).collect()
}

fn has_marked_mentions(marked: &str, record: &ParsedRecord) -> bool {
    let expected = marked.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    on_the_map(record).iter().map(|mention| mention.text.as_str()).eq(expected)
}

fn metres_to_focus(record: &ParsedRecord, at: Metres) -> f64 {
    let focus = record.focus.as_ref().map(|focus| toposift::Point::new(focus.lat, focus.lon).unwrap());
    focus.map_or(f64::INFINITY, |focus| focus.distance_km(point(at)) * 1000.0)
}

/// Each text has one marked mention, of this kind, and its focus is within 40 m of its point.
fn assert_found(kind: MentionKind, cases: &[(&str, Metres)]) {
    let failures = cases.iter().filter_map(|&(marked, at)| {
        let record = parse(marked);
        let holds = has_marked_mentions(marked, &record)
            && on_the_map(&record)[0].kind == kind
            && metres_to_focus(&record, at) < 40.0;
        let found = Vec::from_iter(on_the_map(&record).iter().map(|mention| &mention.text));
        (!holds).then(|| format!("{marked}: {found:?}, {:.0} m off\n", metres_to_focus(&record, at)))
    });
    assert_eq!(String::from_iter(failures), "");
}

fn assert_marked(options: &Options, texts: &[&str]) {
    let failures = texts.iter().filter_map(|marked| {
        let record = parse_with(&ENGINE, marked, options);
        let found = Vec::from_iter(on_the_map(&record).iter().map(|mention| &mention.text));
        (!has_marked_mentions(marked, &record)).then(|| format!("{marked}: {found:?}\n"))
    });
    assert_eq!(String::from_iter(failures), "");
}

#[test]
fn a_street_is_found_however_it_is_written() {
    assert_found(
        MentionKind::Name,
        &[
            ("A pole is leaning over [Union Street].", (700, 150)),
            ("wires down on [union st] since noon", (700, 150)),
            ("ALARM: [UNION ST]", (700, 150)),
            ("Glass all over [Union Ave] tonight.", (700, 150)),
            ("Parking is banned along [W 23rd].", (175, 750)),
            ("units to [west twenty third street]", (175, 750)),
            ("A truck is stuck on [E. 23 St]. Avoid it.", (625, 750)),
            ("A leak on [23rd Place] again.", (65, 900)),
            ("A leak on [Second Avenue] again.", (200, 450)),
            ("Crash on [Broadway], two cars.", (600, 450)),
            ("Traffic is heavy on [Nelson] tonight.", (800, 450)),
            ("[Juniper] is closed.", (400, 450)),
            ("A hole has opened in [Junipr Avenue].", (400, 450)),
            ("No buses run on [Founders Way] today.", (400, 450)),
            ("Lorries are queuing on the [B8].", (3250, 2000)),
            ("Lorries are queuing on [Highway 8].", (3250, 2000)),
            ("Lorries are queuing on [Highway 8A].", (5500, 2000)),
            ("Buraco enorme na [R. 24 de Maio].", (300, -1000)),
            ("QUEDA: [R MARIA SOUZA]", (600, -1000)),
            ("Un mur est tombé [ruelle St-Gérard].", (300, -2000)),
            ("Dlo monte nan [riyèl Saint Gerard]", (300, -2000)),
            ("We live on [Flamboyants Street].", (400, -2000)),
        ],
    );
    assert_eq!(parse("A hole has opened in Junipr Avenue.").mentions[0].name_match, Some(NameMatch::Fuzzy));
}

#[test]
fn a_junction_spans_its_whole_phrase() {
    assert_found(
        MentionKind::Junction,
        &[
            ("COLLISION: [NELSON ST / UNION ST]", (800, 150)),
            ("[2nd & Main]", (200, 0)),
            ("Smoke is showing at [Nelson and Water].", (800, 300)),
            ("engine four to [nelson and union] for a fall", (800, 150)),
            ("The lights are out on [Water Street at Broadway].", (600, 300)),
            ("A van burned at the [corner of Juniper Ave. and King Edward], police say.", (400, 450)),
            ("It is on [Union St at the corner of 1st Ave].", (0, 150)),
            ("go to [first avenue and west twenty second street]", (0, 600)),
            ("[Union Street is closed from Broadway to Nelson].", (700, 150)),
            ("[Juniper Ave northbound at Water], one lane", (400, 300)),
            ("[23rd St & Broadway]", (600, 750)),
            ("[W 23rd St & Broadway]", (600, 750)),
            ("[23 Pl/2 Av]", (200, 900)),
            ("[Main St & Quarry Rd]", (8100, 0)),
            ("Digging on [Union St between 1st and 2nd Aves] all week.", (100, 150)),
            ("Paving on [23rd St between 2nd Ave and Broadway] today.", (400, 750)),
            ("Árvore caída na [Av. Gen. Câmara esquina com a Rua Maria Clara de Souza].", (600, -1000)),
            ("BATIDA: [AV GAL CAMARA & R VINTE E QUATRO DE MAIO]", (300, -1000)),
            ("Accident à l'[angle de la rue des Flamboyants et de la ruelle Saint-Gérard].", (300, -2000)),
            ("Choque en la [calle Bolívar con carrera séptima].", (300, -3000)),
            ("dife nan [kwen ri Flamboyants ak riyèl St Gerard]", (300, -2000)),
        ],
    );
}

#[test]
fn an_address_is_mapped_interpolated_or_inferred() {
    assert_found(
        MentionKind::Address,
        &[
            ("Please look in on [300 Union St], she is alone.", (400, 165)),
            ("[326 Union Street]", (452, 165)),
            ("THEFT: [3XX WATER ST]", (500, 315)),
            ("Shots were heard in the [300 block of Water Street] on Monday.", (500, 315)),
            ("[17A W 22nd]", (30, 620)),
            ("Gas smell at [120 Juniper].", (420, 700)),
            ("[90-41 212th St]", (-890, 400)),
            ("[500 King Edward St]", (800, 450)),
            ("[1 Harbour Plaza]", (1100, 800)),
            ("Un blessé au [40, rue des Flamboyants].", (400, -2000)),
            ("Fio caído na [Avenida General Câmara, 2250].", (250, -1000)),
            ("[Flamboyants Street #70], near the well", (700, -1990)),
        ],
    );
    let [mapped, between, inferred, unknown] =
        ["300 Union St", "326 Union St", "500 King Edward St", "9 Calle Bolívar"]
            .map(|text| parse(text).focus.unwrap());
    assert!(
        mapped.radius_km < between.radius_km
            && between.radius_km < inferred.radius_km
            && inferred.radius_km < unknown.radius_km
    );
    assert_eq!([mapped.point_source, between.point_source], [PointSource::Own, PointSource::Approximate]);
    assert_eq!(
        (between.name.as_str(), between.house_number.as_deref(), between.country.as_deref()),
        ("Union Street", Some("326"), Some("KE"))
    );
}

#[test]
fn a_landmark_is_a_name() {
    assert_found(
        MentionKind::Name,
        &[
            ("People are camping in [Ember Park].", (910, 675)),
            ("We are behind the [Adventist hospital].", (700, 200)),
            ("The water has reached [Kestrel Bridge].", (-330, 0)),
        ],
    );
}

#[test]
fn everyday_words_people_and_counts_stay_out() {
    assert_marked(
        &at_home(&ENGINE),
        &[
            "The main reason is that water and union dues cost more.",
            "Nelson and Juniper went home early.",
            "Mr Nelson said that King Edward was never here.",
            "Please check on Nelson, he is not answering.",
            "We met Anna Nelson at the gate.",
            "The main road is under water.",
            "every main street in the county is full",
            "Fire on the 1st and 2nd floors.",
            "She came in 23rd place.",
            "2 street lights are out, and 23 streets are dark.",
            "The office is open 22/23 March.",
            "It was on 22nd Avenue.",
            "Take vitamin b8 daily.",
            "In 2019 [Union Street] flooded twice.",
            "Engine 300 [Union St]",
            "At 10:30 [Union Street] was cleared.",
            "[Rue des Flamboyants], 3 blessés",
            "[Union Street] and [Nelson Street] are closed.",
            "[Union Street] & [Quarry Road]",
            "[Union Street], [Nelson Street] and the bridge were shut.",
        ],
    );
}

#[test]
fn a_street_must_lie_where_the_text_is() {
    let article = |town: &str| {
        format!(
            "A fire in {town} closed [Union Street] for a day. {}",
            "Nobody was hurt, and the shops have opened again. ".repeat(8)
        )
    };
    let unmarked = |text: String| text.replace(['[', ']'], "");
    assert_marked(
        &at_home(&ENGINE),
        &["Fire at 300 Union Street, Aberdeen, Scotland.", "Fire on Union Street in Seattle."],
    );
    assert_marked(
        &Options::default(),
        &[
            "Fire at [300 Union Street].",
            "Seattle: fire on Union Street.",
            &article("Kilifi"),
            &unmarked(article("Leeds")),
        ],
    );
    let elsewhere = Area::circle(point((90_000, 0)), 20.0).unwrap();
    assert_marked(&Options::default().near(elsewhere.clone()), &["Fire on Union Street."]);
    assert_marked(&Options::default().within(elsewhere), &["Fire on Union Street in Kilifi."]);
}

#[test]
fn a_village_tells_namesakes_apart_and_the_other_stays_an_alternative() {
    assert!(metres_to_focus(&parse("A tree is down on Main Street."), (700, 0)) < 40.0);
    assert!(metres_to_focus(&parse("A tree is down on Main Street, Kalamawe."), (8000, 0)) < 40.0);
    let mut doubts = Vec::new();
    ENGINE.parser().parse_with("Main Street, then Union Street is next.", &at_home(&ENGINE), |mention| {
        doubts.push((mention.alternatives().count(), mention.local_confidence().unwrap()));
    });
    assert!(matches!(doubts[..], [(1, main), (0, union)] if main < union), "{doubts:?}");
}

#[test]
fn the_focus_is_the_finest_and_an_offset_starts_from_any() {
    assert!(
        metres_to_focus(&parse("Broadway is jammed after a crash at Nelson St & Union St in Kilifi."), (800, 150))
            < 40.0
    );
    assert!(metres_to_focus(&parse("From Union Street, people have moved to Ember Park."), (910, 675)) < 40.0);
    for (text, at) in [
        ("A slide 500 m north of Nelson St & Union St.", (800, 650)),
        ("A slide 1 km east of Ember Park.", (1910, 675)),
    ] {
        let record = parse(text);
        assert!(record.mentions[0].kind == MentionKind::Offset && record.mentions[1].is_anchor, "{record:?}");
        assert!(metres_to_focus(&record, at) < 40.0, "{text}");
    }
}

#[test]
fn own_places_and_ignored_names_win_over_streets() {
    let own = OwnPlace::new("Union Street", point((5000, 5000))).unwrap();
    let engine = builder().places([own]).ignore(["Water Street"]).build().unwrap();
    let record = parse_with(&engine, "Water Street is dry, and Union Street is wet.", &at_home(&engine));
    assert!(record.mentions.len() == 1 && metres_to_focus(&record, (5000, 5000)) < 5.0, "{record:?}");
}

#[test]
fn lookup_and_near_know_streets() {
    let found = |query: &str| {
        Vec::from_iter(
            ENGINE.lookup(query).iter().filter(|(place, _)| place.osm_id.is_some()).map(|(place, _)| place.name),
        )
    };
    assert_eq!(found("23rd St"), ["East 23rd Street", "West 23rd Street", "23rd Place"]);
    assert_eq!((found("main street").len(), found("Main St, Kalamawe").len()), (2, 1));
    assert_eq!((found("union & nelson"), found("Uniom Street")), (vec!["Union Street"], vec!["Union Street"]));

    let near = ENGINE.near(point((790, 160)), 4, |_| true);
    let described =
        |place: &toposift::Place| (place.feature_code.to_owned(), place.house_number.map(|number| number.to_string()));
    let mut kinds = Vec::from_iter(near.iter().map(described));
    kinds.sort();
    assert_eq!(
        kinds,
        [("HSE".into(), Some("500".into())), ("RDJCT".into(), None), ("ST".into(), None), ("ST".into(), None)]
    );
}

#[test]
fn mentions_come_in_order_from_any_jumble_and_any_length() {
    let words = "Union St & / and between 2nd Ave 300 - , . # corner of the Rua de Maio W twenty third km north 5 Kilifi Ember Park \n é 10XX";
    let (words, mut random) = (Vec::from_iter(words.split(' ')), fastrand::Rng::with_seed(15));
    let home = at_home(&ENGINE);
    for length in [3, 10, 30, 3000].repeat(8) {
        let text = String::from_iter(
            (0..length).flat_map(|_| [words[random.usize(..words.len())], [" ", " ", " ", ""][random.usize(..4)]]),
        );
        let record = parse_with(&ENGINE, &text, &home);
        assert!(
            record.mentions.array_windows().all(|[a, b]| a.end <= b.start || b.is_anchor && a.start < b.start),
            "{text}"
        );
    }
    assert_eq!(on_the_map(&parse(&"Crash at Nelson St & Union St near Kilifi today. ".repeat(400))).len(), 400);
}

#[test]
fn a_released_pack_answers_as_a_new_one_and_a_damaged_one_never_panics() {
    let text =
        "At Nelson & Union, 326 Union St, R. 24 de Maio, Broadway between Main and Water, 23 Pl/2 Av and Ember Park.";
    let answers = |engine: &Engine| {
        let lines = engine
            .near(point((0, 0)), 30, |_| true)
            .iter()
            .filter_map(|place| place.line)
            .map(|line| line.parts().len())
            .sum::<usize>();
        (
            Vec::from_iter(
                parse_with(engine, text, &Options::default()).mentions.into_iter().map(|mention| mention.text),
            ),
            lines,
        )
    };
    let open = |pack: Vec<u8>| Engine::builder().without_world().gazetteer_bytes("town", pack).skip_checksums().build();
    assert_eq!(answers(&open(RELEASED.into()).unwrap()), answers(&open(PACK.clone()).unwrap()));
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..40 {
        let mut damaged = PACK.clone();
        (0..40).for_each(|_| damaged[random.usize(PACK.len() / 4..PACK.len())] = random.u8(..));
        assert!(Engine::builder().gazetteer_bytes("town", damaged.clone()).build().is_err());
        open(damaged).iter().for_each(|engine| drop(answers(engine)));
    }
}

#[test]
fn a_kind_a_count_a_price_or_a_pair_of_people_makes_no_place() {
    assert_marked(
        &at_home(&ENGINE),
        &[
            "Fire on Cobalt Street",
            "About 300 [Union Street] residents were moved.",
            "A $500 [Union St] parking fine",
            "Officers Nelson & Union responded.",
            "We are meeting with Nelson & Union today.",
        ],
    );
}

#[test]
fn an_address_that_ends_in_a_far_city_is_not_here() {
    let texts = [
        "Crash at Nelson St & Union St, Seattle",
        "Rua Maria Clara de Souza, 120, Curitiba",
        "Acidente na Avenida General Câmara em São Paulo",
    ];
    assert_marked(&at_home(&ENGINE), &texts);
}

#[test]
fn a_number_is_kept_though_the_street_has_none_or_none_so_high() {
    assert_found(
        MentionKind::Address,
        &[("Choque en [calle Bolívar, 120]", (40, -3000)), ("[99999 Union St]", (700, 150))],
    );
}

#[test]
fn an_institution_is_found_with_its_noun_in_another_language() {
    assert_found(
        MentionKind::Name,
        &[("We are behind the [Adventist hospital].", (700, 200)), ("nou nan [lopital adventis] la", (700, 200))],
    );
}
