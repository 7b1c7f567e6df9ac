//! Offsets and written coordinates, through the public API.

use std::sync::LazyLock;

use toposift::{Area, Engine, Mention, MentionKind, Options, OwnPlace, Point, Usage};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new().unwrap());

fn mentions(text: &str) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    ENGINE.parser().parse(text, |mention| found.push(mention.clone()));
    found
}

fn of_kind(kind: MentionKind, text: &str) -> Vec<Mention<'_>> {
    mentions(text).into_iter().filter(|mention| mention.kind() == kind).collect()
}

fn point(lat: f64, lon: f64) -> Point {
    Point::new(lat, lon).unwrap()
}

/// A sentence with its phrase in braces, as the plain sentence and the phrase.
fn unbrace(marked: &str) -> (String, &str) {
    (marked.replace(['{', '}'], ""), marked.split(['{', '}']).nth(1).unwrap())
}

/// Fails with every fault, not only the first.
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn assert_coordinates(within_km: f64, cases: &[(&str, f64, f64)]) {
    assert_none(cases.iter().filter_map(|&(marked, lat, lon)| {
        let (text, phrase) = unbrace(marked);
        let found = of_kind(MentionKind::Coordinate, &text);
        let found: Vec<_> = found.iter().map(|mention| (mention.text(), mention.place().unwrap().point)).collect();
        let is_right =
            matches!(found[..], [(text, at)] if text == phrase && at.distance_km(point(lat, lon)) < within_km);
        (!is_right).then(|| format!("{marked}: {found:?}"))
    }));
}

#[test]
fn degrees_in_every_notation() {
    assert_coordinates(
        0.001,
        &[
            ("Land at {27°42'36\"N 85°19'12\"E}, by the panels.", 27.71, 85.32),
            ("{27º 42′ 36″ N, 85º 19′ 12″ E}", 27.71, 85.32),
            ("{27˚42’36”S 85˚19’12”W}", -27.71, -85.32),
            ("{27o42'36''N 85o19'12''E}", 27.71, 85.32),
            ("{27d42m36sS 85d19m12sE}", -27.71, 85.32),
            ("{27:42:36N 85:19:12E}", 27.71, 85.32),
            ("{27 42 36 N 85 19 12 E}", 27.71, 85.32),
            ("{27 degrees 42.6 minutes north, 85 degrees 19.2 minutes east}", 27.71, 85.32),
            ("{N27°42.6' E085°19.2'}", 27.71, 85.32),
            ("{N 27 42.600 E 085 19.200}", 27.71, 85.32),
            ("{-27°42'36\", 85°19'12\"}", -27.71, 85.32),
            ("{-0°30'00\", 85°19'12\"}", -0.5, 85.32),
            ("Vessel adrift {29-18.6N 094-47.4W} since noon", 29.31, -94.79),
            ("{30.48N 86.03W}", 30.48, -86.03),
            ("{30.48n/86.03w}", 30.48, -86.03),
            ("{86.03W 30.48N}", 30.48, -86.03),
            ("{30,48 N 86,03 W}", 30.48, -86.03),
            ("{30.48N,86.03W}", 30.48, -86.03),
            ("low near {15N 45W} moving west", 15.0, -45.0),
            ("LOCATION...{21.5N 71.2W}", 21.5, -71.2),
            ("NEAR {LATITUDE 21.5 NORTH...\r\n  LONGITUDE 71.2 WEST}. MOVING", 21.5, -71.2),
            ("{lat=-8.5 lon=115.2}", -8.5, 115.2),
            ("{Long: 115.2, Lat: −8.5}", -8.5, 115.2),
            ("\"{lat\": -8.5, \"lng\": 115.2}", -8.5, 115.2),
            ("lat/lon {-8.5, 115.2}", -8.5, 115.2),
            ("lon,lat: {115.2, -8.5}", -8.5, 115.2),
            ("POINT({115.2 -8.5})", -8.5, 115.2),
            ("{2742N08519E}", 27.7, 85.316_667),
            ("{274236N 0851912E}", 27.71, 85.32),
            ("!{4903.60N/07201.80W}-", 49.06, -72.03),
            ("$GPGLL,{4903.60,N,07201.80,W},225444,A", 49.06, -72.03),
            ("Two trapped {35.5951, -82.5515} send boat", 35.5951, -82.5515),
            ("Two trapped ({35.5951,82.5515}).", 35.5951, 82.5515),
            ("Quake: {27.62,-18.0859}", 27.62, -18.0859),
            ("GPS: {35.59 82.55}", 35.59, 82.55),
            ("geo:{35.59,-82.55};u=35", 35.59, -82.55),
            ("https://maps.example.com/?q={35.5951,-82.5515}&z=9", 35.5951, -82.5515),
            ("DAMAGE BEGAN AT {34.12 -87.45} AT 952 AM", 34.12, -87.45),
            ("{90°S 180°W}", -90.0, -180.0),
        ],
    );
}

/// The points are those of GeographicLib's `GeoConvert -p 1`.
#[test]
fn grid_references() {
    assert_coordinates(
        0.001,
        &[
            ("Holding at {17S LV 5949 4013} with 2 stretchers", 35.594_985, -82.551_002),
            ("{17SLV59494013}", 35.594_985, -82.551_002),
            ("{17 S LV 59491 40132}", 35.594_962, -82.551_041),
            ("{17slv59494013}", 35.594_985, -82.551_002),
            ("{17SLV594401} 2 hurt", 35.595_114, -82.551_502),
            ("USNG {17SLV5940}", 35.598_276, -82.551_011),
            ("{4Q FJ 1234 6789}", 21.409_842, -157.916_081),
            ("{56H LH 3436 5089}", -33.869_280, 151.209_251),
            ("{32V KN 9735 0064}", 60.391_271, 5.322_123),
            ("{33X WG 1448 8298}", 78.219_861, 15.635_577),
            ("{60K YF 9100 4200}", -17.689_892, 179.743_276),
            ("{01K AB 9000 4200}", -16.784_557, -179.907_952),
            ("{58C EU 3920 5839}", -77.844_780, 166.668_125),
            ("{36M XE 9600 8800}", -0.108_471, 34.761_171),
        ],
    );
}

#[test]
fn maidenhead_locators() {
    assert_coordinates(
        0.01,
        &[
            ("Portable in {FN31pr} until dusk", 41.729_167, -72.708_333),
            ("my grid is {QF56}", -33.5, 151.0),
            ("Locator: {JO65HA}", 55.020_833, 12.625),
            ("{FN31pr21}", 41.714_583, -72.729_167),
            ("QTH {rr99xx}", 89.979_167, 179.958_333),
        ],
    );
}

#[test]
fn the_radius_is_the_precision() {
    let cases = [
        ("0°N 30°E", 78.7),
        ("0.0N 30.0E", 7.9),
        ("60.0N 30.0E", 6.3),
        ("0°10'N 30°10'E", 1.4),
        ("0°10'10\"N 30°10'10\"E", 0.022),
        ("17S LV 59 40", 0.708),
        ("17S LV 5949 4013", 0.008),
        ("grid JJ00", 124.4),
    ];
    for (text, radius_km) in cases {
        assert_eq!(of_kind(MentionKind::Coordinate, text)[0].place().unwrap().radius_km, radius_km, "{text}");
    }
}

#[test]
fn look_alikes_are_neither_coordinates_nor_offsets() {
    let texts = [
        "Opened 14 JAN 2024, closed 14JAN2024, due 01MAR2025, seen 30 SEP 2019 1430, at 06 GMT 1200 1800.",
        "Sent 12.05.2024, 13.05.2024 and 2024-05-12 14:30:15, 10:45:00 - 11:15:30.",
        "Pressure 12.5, 14.75; level 3.25, 4.10; the ratio was 0.1234, 0.5678.",
        "Net on 14.3000, 7.2680 MHz. Freq: 14.3000, 21.3600. Repeater 146.5200, 147.0600.",
        "Readings 12.3456, 23.4567, 34.5678 and 1.2345 2.3456.",
        "Highs of 30°C, 86°F, then 12.5°, 14.5°.",
        "Won 3-1, 6-4 6-2, 21-19. Record 10 W 5 L. Transmit 5 W 10 s. Pull 5 N 10 W.",
        "Update 10.1234.5, 11.2345.6, v2.1050, 3.2010, from 192.168.1.10, 10.0.0.1.",
        "GB70RS de DL50AB, W1AW, KD4ABC. Post to BN11AA or EH12AB. A CH47 and an MH17 report. The 7E7s.",
        "Out of range: 95.5N 20.5E, 45.5N 190.5E, 27°61'N 85°19'E, 27°42'61\"N 85°19'12\"E, 30.5N 40.5S, -30.5N 40.5E.",
        "Malformed: 17S LV 5949 401, 17SLV594940133, 17S LV 594 4013, 17S LV 59 49 40 13, 17S LV 594911 401311.",
        "No such square: 61S LV 5949 4013, 17I LV 5949 4013, 17S AV 5949 4013, 17S LW 5949 4013, 17S LL 5949 4013.",
        "Which is first? [85.3212, 27.7123]. Locator SS31pr, grid FN31zz.",
        "Fire at 12 N Madison, 40 W MAIN ST and 4 W Washington Avenue. Take I-35 N Dallas or HIGHWAY 81 N BRUCE.",
        "Wind 50 km/h NE of Chico, 30 MPH SW OF CHICO. A 60 W bulb. 3 S Korean ships. 2 W Virginia crews.",
        "It is 5 km north of here, a few miles south of Chico, and 9,000 km west of Lima.",
        "It is 30 miles south of the Kentucky border, 2 miles east of Highway 90, and 3 miles west of I-80.",
        "It is 900 km south of the Arctic Circle.",
        "STORM 5 MILES NORTH OF TOWN. WARNED LINE FROM 30 WSW PUB 25 E VTP 10 N RTN.",
        "Walk two thirds of a mile north of Chico, or 5 km north-south of Chico.",
    ];
    let found = texts.into_iter().flat_map(mentions).filter(|mention| mention.kind() != MentionKind::Name);
    assert_none(found.map(|mention| mention.text().to_owned()));
}

#[test]
fn offsets_in_every_wording() {
    const MILE: f64 = 1.609_344;
    let cases = [
        ("A quake struck {80 km NNE of Antofagasta} at noon.", "Antofagasta", 80.0, 22.5),
        ("M4.1 - {15km W of Ferndale}, CA", "Ferndale", 15.0, 270.0),
        ("M 3.6 - {15km W of Ferndale}, CA", "Ferndale", 15.0, 270.0),
        ("Magnitude(ML) 2 - {5 km NE Norcia}", "Norcia", 5.0, 45.0),
        ("Update 3 - {12 km N of Graz}", "Graz", 12.0, 0.0),
        ("about {1.5 - 2.5 km N of Graz}", "Graz", 2.0, 0.0),
        ("It was {45 miles southwest of Wichita}.", "Wichita", 45.0 * MILE, 225.0),
        ("ENDED {2MI SE OF VALDOSTA} GEORGIA AT NOON.", "VALDOSTA", 2.0 * MILE, 135.0),
        ("ABOUT {95 MI...155 KM WNW OF HALIFAX} NOVA SCOTIA", "HALIFAX", 95.0 * MILE, 292.5),
        ("about {185 miles (298 km) NNE of Darwin}", "Darwin", 185.0 * MILE, 22.5),
        ("0922 AM     HAIL         {4 W TOPEKA}        39.05N 95.75W", "TOPEKA", 4.0 * MILE, 270.0),
        ("Funnel cloud {3 ESE Topeka}", "Topeka", 3.0 * MILE, 112.5),
        ("{4 W TOPEKA}", "TOPEKA", 4.0 * MILE, 270.0),
        ("{1 km NE Norcia} (PG)", "Norcia", 1.0, 45.0),
        ("{1,200 km east-southeast of Hilo}", "Hilo", 1200.0, 112.5),
        ("{4,5 km to the north east of Graz}", "Graz", 4.5, 45.0),
        ("{10-20 nautical miles due south of Key West}", "Key West", 15.0 * 1.852, 180.0),
        ("{1 1/2 mi. N.W. of Topeka}", "Topeka", 1.5 * MILE, 315.0),
        ("{800 m south of Kisumu}", "Kisumu", 0.8, 180.0),
        ("some {twenty-five miles east of Tucson}", "Tucson", 25.0 * MILE, 90.0),
        ("about {half a mile north of Tucson}", "Tucson", 0.5 * MILE, 0.0),
        ("{two and a half km north of Kisumu}", "Kisumu", 2.5, 0.0),
        ("{two hundred and fifty kilometres west of Perth}", "Perth", 250.0, 270.0),
        ("{3 km east and 4 km north of Kisumu}", "Kisumu", 5.0, 36.87),
        ("we are {12 km south of oroville} over", "oroville", 12.0, 180.0),
        ("LOCATED {18 MILES\r\n  SOUTHWEST OF\r\n  TUSCALOOSA}...MOVING EAST", "TUSCALOOSA", 18.0 * MILE, 225.0),
        ("{35 km north of the provincial capital, Lucca}.", "Lucca", 35.0, 0.0),
        ("{35 km north of the town of Chico}.", "Chico", 35.0, 0.0),
        ("{8 km east of downtown Los Angeles}.", "Los Angeles", 8.0, 90.0),
        ("{8 km east of Port of Spain}.", "Port of Spain", 8.0, 90.0),
        ("{8 km east of The Dalles}, Oregon", "The Dalles", 8.0, 90.0),
        ("{8 km east of Chico} Tuesday night", "Chico", 8.0, 90.0),
        ("Shells fell {20 km north of Kabul}, Pakistan said.", "Kabul", 20.0, 0.0),
        ("Fire {18 miles east of #Athens}", "Athens", 18.0 * MILE, 90.0),
        ("{4 km east of central Nairobi}", "Nairobi", 4.0, 90.0),
        ("{300 km E of Suva}, Fiji", "Suva", 300.0, 90.0),
    ];
    assert_none(cases.into_iter().filter_map(|(marked, name, km, bearing)| {
        let (text, phrase) = unbrace(marked);
        let found = mentions(&text);
        let is_right = || {
            let [offset, anchor, ..] = &found[found.iter().position(|one| one.kind() == MentionKind::Offset)?..] else {
                return None;
            };
            let (from, to) = (anchor.place()?.point, offset.place()?.point);
            let turn = (from.bearing_to(to) - bearing + 540.0) % 360.0 - 180.0;
            let is_in_place = (from.distance_km(to) - km).abs() < 0.01 && turn.abs() < 0.1 && to.lon().abs() <= 180.0;
            Some(offset.text() == phrase && anchor.text() == name && anchor.is_anchor() && is_in_place)
        };
        (is_right() != Some(true)).then(|| format!("{marked}: {found:?}"))
    }));
}

#[test]
fn an_offset_is_a_bare_literal_point_and_the_focus() {
    let mut found = Vec::new();
    let summary = ENGINE.parser().parse("M 5.1 — 80 km NNE of Antofagasta, Chile", |one| found.push(one.clone()));
    let outline: Vec<_> = found.iter().map(|one| (one.kind().as_str(), one.char_range(), one.is_anchor())).collect();
    assert_eq!(outline, [("offset", 8..32, false), ("name", 21..32, true), ("name", 34..39, false)]);
    assert!(found.iter().all(|one| one.usage() == Usage::Literal));
    let (place, anchor) = (found[0].place().unwrap(), found[1].place().unwrap());
    assert!(anchor.feature_code.starts_with("PPL"), "the town, not the region: {anchor:?}");
    assert_eq!(place.geonameid, None);
    // 15.7 km sideways and 5 km along.
    assert!((place.radius_km - anchor.radius_km - 16.5).abs() < 0.15, "{place:?}");
    assert_eq!(summary.focus, Some(place));
}

#[test]
fn an_unknown_anchor_gives_an_offset_without_a_place() {
    for (text, name) in [
        ("9 km N of Zorvathi Wells, Kenya", "Zorvathi Wells"),
        ("9 km N of Kisumu, Montana", "Kisumu"),
        ("9 km N of Kisumu (4.05S 39.66E)", "Kisumu"),
        ("9 km N of Jordan, Washington", "Jordan"),
        ("9 km N of Kisumu Zorvathi, Kenya", "Kisumu Zorvathi"),
    ] {
        let found = mentions(text);
        assert_eq!((found[0].kind(), found[0].place()), (MentionKind::Offset, None), "{text}");
        assert_eq!((found[1].text(), found[1].place()), (name, None));
    }
}

#[test]
fn own_places_anchor_offsets_and_ignored_names_do_not() {
    let camp = OwnPlace::new("Camp Heron", point(0.0, 30.0)).unwrap();
    let engine = Engine::builder().places([camp]).ignore(["Chico"]).build().unwrap();
    let mut found = Vec::new();
    engine.parser().parse("2 km north of camp heron, and 5 km east of Chico", |one| found.push(one.clone()));
    assert_eq!(found.iter().map(Mention::text).collect::<Vec<_>>(), ["2 km north of camp heron", "camp heron"]);
    assert!(found[0].place().unwrap().point.distance_km(point(0.018, 30.0)) < 0.01);
}

#[test]
fn each_coordinate_places_the_names_beside_it() {
    let text = "Hail fell in Paris at 33.66N 95.55W.\nHail fell in London at 42.98N 81.25W.";
    let home = Options::default().near(Area::countries(["KE"]).unwrap());
    for options in [Options::default(), home] {
        let mut countries = Vec::new();
        ENGINE.parser().parse_with(text, &options, |one| countries.extend(one.place().and_then(|place| place.country)));
        assert_eq!(countries, ["US", "CA"]);
    }
}

#[test]
fn the_focus_is_a_point_only_where_the_text_is_about_it() {
    let focus = |text| ENGINE.parser().parse(text, |_| {}).focus.unwrap();
    assert_eq!(focus("Boat needed in Kisumu at 0.1022S 34.7617E").point, point(-0.1022, 34.7617));
    assert_eq!(focus("0.1022S 34.7617E").point, point(-0.1022, 34.7617));
    assert_eq!(focus("Floods hit Kisumu. Roads in Kisumu are shut. Aid waits 5 km east of Nakuru.").name, "Kisumu");
}

#[test]
fn given_spans_are_all_that_is_reported() {
    let (text, mut found) = ("9 km N of Paris (33.74N 95.55W)", Vec::new());
    let visit = |one: &Mention| found.push((one.kind(), one.is_anchor(), one.place().unwrap().admin1 == Some("Texas")));
    ENGINE.parser().resolve(text, std::slice::from_ref(&(10..15)), &Options::default(), visit).unwrap();
    assert_eq!(found, [(MentionKind::Name, false, true)]);
}

#[test]
fn no_phrase_is_lost_between_blocks() {
    // One endless sentence, so that the borders of blocks fall inside phrases.
    let row = |at: usize| format!("{}12 km NNE of Kisumu then 17S LV 5949 4013 ", "and ".repeat(at % 7));
    let text: String = (0..500).map(row).collect();
    let found = mentions(&text);
    let expected = ["12 km NNE of Kisumu", "Kisumu", "17S LV 5949 4013"].repeat(500);
    assert!(found.iter().map(Mention::text).eq(expected));
}

#[test]
fn written_points_read_back() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut parser = ENGINE.parser();
    for _ in 0..300 {
        let (lat, lon) = (random.i32(-323_999..324_000), random.i32(-647_999..648_000));
        let form = random.u8(..4);
        let write = |seconds: i32, sides: [char; 2], width: usize| {
            let (side, all) = (sides[usize::from(seconds < 0)], seconds.abs());
            let (d, m, s) = (all / 3600, all / 60 % 60, all % 60);
            match form {
                0 => format!("{d}°{m}'{s}\"{side}"),
                1 => format!("{side}{d} {:06.3}", f64::from(all % 3600) / 60.0),
                2 => format!("{d:0width$}{m:02}{s:02}{side}"),
                _ => format!("{:.5}{side}", f64::from(all) / 3600.0),
            }
        };
        let text = format!("{} {}", write(lat, ['N', 'S'], 2), write(lon, ['E', 'W'], 3));
        let found = parser.parse(&text, |_| {}).focus.unwrap_or_else(|| panic!("{text}"));
        assert!(found.point.distance_km(point(f64::from(lat) / 3600.0, f64::from(lon) / 3600.0)) < 0.002, "{text}");
    }
}

/// `TOPOSIFT_FUZZ_ROUNDS` makes it longer.
#[test]
fn mangled_phrases_give_ordered_mentions_and_valid_points() {
    const SEEDS: [&str; 17] = [
        "27°42′36″N 85°19′12″E",
        "lat: -8.5, lon: 115.2",
        "N 27 42.600 E 085 19.200",
        "4903.60,N,07201.80,W",
        "at 35.5951, −82.5515",
        "17S LV 5949 4013",
        "grid FN31pr21",
        "8FVC9G8F+6W",
        "at 9G8F+6W, Zürich",
        "UTM 33U 391776mE 5820073mN",
        "osm.org/?mlat=-6.81&mlon=39.28#map=12/-6.90/39.10",
        "está en 40°30',5N y 3°45'O",
        "1,200 miles (1,930 km) north-east of the town of São Tomé, Chad",
        "  4 W ST. PAUL  ",
        "two and a half km due S of The Dalles",
        "3 km east and ½ mi N.W. of I-80",
        "9 km N of Paris Texas",
    ];
    let signs: Vec<char> = SEEDS.concat().chars().chain("\n\r\t\u{a0}\u{feff}\0é中😀#@/".chars()).collect();
    let rounds = std::env::var("TOPOSIFT_FUZZ_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    let (mut random, mut parser, mut phrases) = (fastrand::Rng::with_seed(11), ENGINE.parser(), 0);
    for _ in 0..rounds {
        let seeds: Vec<_> = (0..random.usize(1..4)).map(|_| SEEDS[random.usize(..SEEDS.len())]).collect();
        let mut chars: Vec<char> = seeds.join(["", " ", "\n"][random.usize(..3)]).chars().collect();
        for _ in 0..random.usize(..5) {
            let start = random.usize(..=chars.len());
            let end = chars.len().min(start + random.usize(..4));
            let sign = signs[random.usize(..signs.len())];
            chars.splice(start..end, vec![sign; [0, 1, 1, 1, 40][random.usize(..5)]]);
        }
        let text: String = chars.into_iter().collect();
        let (mut free_from, mut offset_end) = (0, None);
        parser.parse(&text, |one| {
            assert_eq!(offset_end.take(), one.is_anchor().then_some(one.range().end), "{text:?}");
            assert!(one.range().start >= free_from, "{text:?}");
            assert_eq!(text[..one.range().start].chars().count(), one.char_range().start, "{text:?}");
            match one.kind() {
                MentionKind::Offset => offset_end = Some(one.range().end),
                _ => free_from = one.range().end,
            }
            if let Some(place) = one.place().filter(|_| one.kind() != MentionKind::Name) {
                assert!(Point::new(place.point.lat(), place.point.lon()).is_ok(), "{text:?}");
                assert!(place.radius_km > 0.0 && place.radius_km.is_finite(), "{text:?}");
                phrases += 1;
            }
        });
        assert_eq!(offset_end, None, "{text:?}");
    }
    assert!(phrases > rounds / 4, "the seeds no longer reach the parsers");
}
