//! Plus codes, UTM, links to maps and degrees in other languages, through the public API.

use std::sync::LazyLock;

use toposift::{Area, Engine, Mention, MentionKind, Options, Point};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new().unwrap());

fn coordinates<'t>(text: &'t str, options: &Options) -> Vec<Mention<'t>> {
    let mut found = Vec::new();
    ENGINE.parser().parse_with(text, options, |mention| found.push(mention.clone()));
    found.retain(|mention| mention.kind() == MentionKind::Coordinate);
    found
}

fn point(lat: f64, lon: f64) -> Point {
    Point::new(lat, lon).unwrap()
}

/// Each sentence has its one position in braces. It must be read to within a metre.
fn assert_read(cases: &[(&str, f64, f64)]) {
    let fault = |&(marked, lat, lon): &(&str, f64, f64)| {
        let (text, phrase) = (marked.replace(['{', '}'], ""), marked.split(['{', '}']).nth(1).unwrap());
        let found = coordinates(&text, &Options::default());
        let is_there = |one: &Mention| one.place().is_some_and(|at| at.point.distance_km(point(lat, lon)) < 0.001);
        let is_right = matches!(&found[..], [one] if one.text() == phrase && is_there(one));
        (!is_right).then(|| format!("{marked}: {found:?}"))
    };
    let faults: Vec<_> = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// The first ten digits of a point's plus code, by the specification's steps.
fn plus_code(point: Point) -> String {
    const DIGITS: &[u8] = b"23456789CFGHJMPQRVWX";
    let (mut lat, mut lon) = (((point.lat() + 90.0) * 8000.0) as usize, ((point.lon() + 180.0) * 8000.0) as usize);
    let mut code = String::new();
    for _ in 0..5 {
        code.insert(0, DIGITS[lon % 20].into());
        code.insert(0, DIGITS[lat % 20].into());
        (lat, lon) = (lat / 20, lon / 20);
    }
    code.insert(8, '+');
    code
}

/// The points are those of the specification's own examples.
#[test]
fn full_plus_codes() {
    assert_read(&[
        ("Pump failed at {8FVC9G8F+6W}, send a fitter.", 47.365_562, 8.524_813),
        ("({9C3W9QCJ+2VX})", 51.370_112, -1.217_766),
        ("we are at {8fvc9g8f+6w} now", 47.365_562, 8.524_813),
        ("https://plus.codes/{8FVC9G8F+6W}", 47.365_562, 8.524_813),
        ("https://maps.example.com/?api=1&query={8FVC9G8F%2B6W}&z=3", 47.365_562, 8.524_813),
        ("Search all of {8FVC9G00+} today", 47.375, 8.525),
        ("plus code: {22222222+22}", -89.999_937, -179.999_937),
    ]);
}

#[test]
fn a_short_plus_code_is_recovered_from_the_town_beside_it() {
    assert_read(&[
        ("Beds are free at {9G8F+6W} Zurich, Switzerland.", 47.365_562, 8.524_813),
        ("{9G8F+6W}, Zurich", 47.365_562, 8.524_813),
        ("Meet at {9G8F+6W} in Zurich, then drive to Milan.", 47.365_562, 8.524_813),
        ("{9G8F+6W}, 12 Zorvathi Road, Zurich 8003, Switzerland", 47.365_562, 8.524_813),
        ("The depot in Zurich, Switzerland ({9G8F+6W}) is open.", 47.365_562, 8.524_813),
        ("Go to {VC9G8F+6W} Switzerland", 47.365_562, 8.524_813),
        // The town's own square is the one north of the code's.
        ("The boat is at {XGRF+PM} Schwyz, Switzerland.", 46.991_812, 8.524_188),
    ]);
}

#[test]
fn a_short_plus_code_has_no_place_without_a_reference_that_settles_it() {
    let place = |text, home: Option<Area>| {
        let options = home.map_or_else(Options::default, |home| Options::default().near(home));
        let found = coordinates(text, &options);
        assert_eq!(found.len(), 1, "{text}");
        found[0].place().map(|place| place.point)
    };
    for text in [
        "Meet at 9G8F+6W.",
        "Meet at 9G8F+6W, France.",
        "Meet at 9G8F+6W then drive to Milan.",
        "At 9G8F+6W. Milan is dry.",
    ] {
        assert_eq!(place(text, None), None, "{text}");
    }
    let circle = |lat, lon, km| Area::circle(point(lat, lon), km).ok();
    for home in [circle(47.3, 8.6, 40.0), circle(47.3, 8.6, 2.0)] {
        assert!(place("Meet at 9G8F+6W.", home).unwrap().distance_km(point(47.365_562, 8.524_813)) < 0.001);
    }
    // Too wide; halfway between two cells, with both inside and with neither; and with no centre.
    for home in
        [circle(47.3, 8.6, 200.0), circle(47.4, 9.0, 45.0), circle(47.4, 9.0, 5.0), Area::countries(["CH"]).ok()]
    {
        assert_eq!(place("Meet at 9G8F+6W.", home), None);
    }
}

#[test]
fn plus_codes_read_back() {
    let (mut random, mut parser) = (fastrand::Rng::with_seed(5), ENGINE.parser());
    for _ in 0..300 {
        let truth = point(random.f64() * 140.0 - 70.0, random.f64() * 360.0 - 180.0);
        let code = plus_code(truth);
        let home_lon = (truth.lon() + random.f64() * 0.4 - 0.2 + 180.0).rem_euclid(360.0) - 180.0;
        let home = Area::circle(point(truth.lat() + random.f64() * 0.1 - 0.05, home_lon), 20.0).unwrap();
        let options = Options::default().near(home);
        for text in [format!("plus code {code}"), format!("plus code {}", &code[4..])] {
            let found = parser.parse_with(&text, &options, |_| {}).focus.unwrap_or_else(|| panic!("{text}"));
            assert!(found.point.distance_km(truth) <= f64::from(found.radius_km) + 0.0002, "{text}");
            assert!(found.radius_km <= 0.01, "{text}");
        }
    }
}

/// The points are those of GDAL's `gdaltransform`.
#[test]
fn utm_in_every_notation() {
    assert_read(&[
        ("Dog alerted at {33U 391776 5820073}, 2 went in.", 52.520_007, 13.404_952),
        ("UTM{33U 0391776 5820073}", 52.520_007, 13.404_952),
        ("{33 U 391776mE 5820073mN}", 52.520_007, 13.404_952),
        ("zone {33N, 391776.00 m E, 5820073.00 m N}", 52.520_007, 13.404_952),
        ("{33U E 391776 N 5820073}", 52.520_007, 13.404_952),
        ("{33U N5820073 E391776}", 52.520_007, 13.404_952),
        ("utm {33u 391776,5820073}", 52.520_007, 13.404_952),
        ("{391776mE 5820073mN, UTM zone 33U}", 52.520_007, 13.404_952),
        ("Well at {Easting: 334250 Northing: 3066120 Zone 45R}.", 27.709_195, 85.318_851),
        ("{45R 0334250E 3066120N}", 27.709_195, 85.318_851),
        ("{37M 257634 9857079}", -1.292_109, 36.821_895),
        ("UTM {36N 452300 34500}", 0.312_123, 32.571_330),
        ("{32V 297350 6700640}", 60.391_223, 5.322_037),
        ("{33X 514480 8682980}", 78.219_816, 15.635_355),
        ("{60K 819451 8003120}", -18.036_954, -179.982_906),
    ]);
}

#[test]
fn an_s_is_the_band_where_the_northing_fits_it_and_else_the_hemisphere() {
    assert_read(&[
        ("{54S 386440 3950340}", 35.690_437, 139.744_928),
        ("{19S 345678 6298765}", -33.439_420, -70.660_177),
        ("UTM zone {19 South 372000 4108000}", -53.161_966, -70.914_578),
        ("{19F 372000 4108000}", -53.161_966, -70.914_578),
    ]);
}

/// Easting and northing, by the forward series of Snyder's "Map Projections: A Working Manual".
fn to_utm(lat: f64, degrees_from_meridian: f64) -> (f64, f64) {
    const RADIUS_M: f64 = 6_378_137.0;
    const SCALE: f64 = 0.9996;
    const E2: f64 = 0.006_694_379_990_14;
    let (lat, second_e2) = (lat.to_radians(), E2 / (1.0 - E2));
    let normal = RADIUS_M / (1.0 - E2 * lat.sin().powi(2)).sqrt();
    let (t, c, a) = (lat.tan().powi(2), second_e2 * lat.cos().powi(2), degrees_from_meridian.to_radians() * lat.cos());
    let meridian = RADIUS_M
        * ((1.0 - E2 / 4.0 - 3.0 * E2.powi(2) / 64.0 - 5.0 * E2.powi(3) / 256.0) * lat
            - (3.0 * E2 / 8.0 + 3.0 * E2.powi(2) / 32.0 + 45.0 * E2.powi(3) / 1024.0) * (2.0 * lat).sin()
            + (15.0 * E2.powi(2) / 256.0 + 45.0 * E2.powi(3) / 1024.0) * (4.0 * lat).sin()
            - 35.0 * E2.powi(3) / 3072.0 * (6.0 * lat).sin());
    let east = a + (1.0 - t + c) * a.powi(3) / 6.0 + (5.0 - 18.0 * t + t * t) * a.powi(5) / 120.0;
    let north = a * a / 2.0 + (5.0 - t + 9.0 * c) * a.powi(4) / 24.0;
    let false_northing = if lat < 0.0 { 1e7 } else { 0.0 };
    (500_000.0 + SCALE * normal * east, false_northing + SCALE * (meridian + normal * lat.tan() * north))
}

#[test]
fn utm_reads_back() {
    let (mut random, mut parser) = (fastrand::Rng::with_seed(9), ENGINE.parser());
    for _ in 0..400 {
        let (lat, zone, from_meridian) = (random.f64() * 160.0 - 80.0, random.u8(1..=60), random.f64() * 6.0 - 3.0);
        let band = char::from(b"CDEFGHJKLMNPQRSTUVWX"[((lat + 80.0) / 8.0) as usize]);
        let (easting, northing) = to_utm(lat, from_meridian);
        let text = match random.u8(..3) {
            0 => format!("{zone}{band} {easting:07.0} {northing:07.0}"),
            1 => format!("{zone} {band} {easting:.0}mE {northing:.0}mN"),
            _ => format!("UTM zone {zone} {} {easting:.1}, {northing:.1}", if lat < 0.0 { "south" } else { "north" }),
        };
        let found = parser.parse(&text, |_| {}).focus.unwrap_or_else(|| panic!("{text}"));
        let truth = point(lat, f64::from(zone) * 6.0 - 183.0 + from_meridian);
        assert!(found.point.distance_km(truth) < 0.001, "{text}");
    }
}

#[test]
fn links_to_maps() {
    assert_read(&[
        ("See https://www.openstreetmap.org/#map=16/{-6.8161/39.2803}&layers=H for it", -6.8161, 39.2803),
        ("osm.org/way/4711#map=9.5/{14.60/120.98}.", 14.6, 120.98),
        ("https://www.openstreetmap.org/?{mlat=-6.8161&mlon=39.2803#map=12/-6.9000/39.1000}", -6.8161, 39.2803),
        ("https://www.openstreetmap.org/?{mlon=-71.5&zoom=9&mlat=-16.4} now", -16.4, -71.5),
        ("https://www.openstreetmap.org/?mlat=96.1&mlon=39.2#map=12/{-6.9000/39.1000}", -6.9, 39.1),
        ("https://maps.example.com/?daddr={-16.4090%2c-71.5375}", -16.409, -71.5375),
        ("https://maps.example.com/?ll={14.60%2C%20120.98}&z=4", 14.6, 120.98),
        ("https://maps.example.com/?q={14.5995%2C+120.9842}%20(Depot)", 14.5995, 120.9842),
        ("https://example.com/go?to=maps%3Fq%3D{14.5995%2C120.9842}", 14.5995, 120.9842),
        (
            "https://osm.org/export/embed.html?bbox=39.2701%2C-6.8202%2C39.2903%2C-6.8104&marker={-6.8161%2C39.2803}",
            -6.8161,
            39.2803,
        ),
    ]);
}

#[test]
fn the_letter_o_goes_by_the_language_around_it() {
    assert_read(&[
        ("Incendio en {40°30'N 3°45'O}", 40.5, -3.75),
        ("O barco foi visto em {23°30'S e 46° 45' O}.", -23.5, -46.75),
        ("Le voilier est à la dérive par {47.25N 5.75O}", 47.25, -5.75),
        ("La lancha está en {N 16°30' O 99°45'}", 16.5, -99.75),
        ("Das Boot treibt bei {54°30'N 10°45'O}.", 54.5, 10.75),
        ("Het schip ligt op {53°15'N 4°45'O} en wacht.", 53.25, 4.75),
        ("Die Hütte liegt bei {27,75° N, 86,75° O}, nicht bei La Paz.", 27.75, 86.75),
        ("{40°30' Norte y 3°45' Oeste}", 40.5, -3.75),
        ("{25°45'S 32°30'L}", -25.75, 32.5),
        ("{54,5° Nord, 10,75° Ost}", 54.5, 10.75),
        ("Vimos {-23.5505, -46.6333} O barco afundou.", -23.5505, -46.6333),
    ]);
}

#[test]
fn decimal_commas_in_minutes_and_seconds() {
    assert_read(&[
        ("{45°49'58,5\"N 6°51'54,0\"E}", 45.832_917, 6.865),
        ("{45° 49,95' N, 6° 51,9' E}", 45.8325, 6.865),
        ("{N 45 49,950 E 006 51,900}", 45.8325, 6.865),
        ("{45-49,95N 006-51,90E}", 45.8325, 6.865),
        ("{45°49',95N 6°51',9E}", 45.8325, 6.865),
        ("{45°49'58\",5 N 6°51'54\",0 E}", 45.832_917, 6.865),
        ("{lat: 45,8325 lon: 6,865}", 45.8325, 6.865),
    ]);
}

#[test]
fn the_radius_is_what_the_form_leaves_open() {
    for (text, radius_km) in [
        ("6FG22222+22", 0.01),
        ("6FG22200+", 4.0),
        ("33U 391776 5820073", 0.001),
        ("33U 391000 5820000", 0.708),
        ("osm.org/#map=17/0.00000/30.00000", 0.216),
        ("osm.org/#map=8/0.000/30.000", 110.6),
    ] {
        assert_eq!(coordinates(text, &Options::default())[0].place().unwrap().radius_km, radius_km, "{text}");
    }
}

#[test]
fn look_alikes_are_no_positions_even_in_a_small_home_area() {
    let options = Options::default().near(Area::circle(point(47.3, 8.6), 40.0).unwrap());
    for text in [
        "Call +254 722 345678 or +44 7922 334455 in Nairobi. 23456789+23 is 23456812, and 2345+67 Nairobi.",
        "Blood A+B, AB+ and O+; C++ in Zurich; 4G+5G Zurich; at 3+3, at XXXX+XX, at km 23+456.",
        "Encode as H264+MP3. Key 8FvC9g8F+6W, ids X8FVC9G8F+6W, 8FVC9G8F+6WA, 8FVC9G8F+6 and ORD-9G8F+6W Zurich.",
        "Order 33U 391776 9820073, zone 61U 391776 5820073, 33I 391776 5820073, 33U 091776 5820073.",
        "Part A33U 391776 5820073, 33u 391776 5820073, 33U 881776 5820073, 33U 391776 5820073 5820074.",
        "Ring 555123 5550123 or 391776 5820073 33U. Flat 12B 345678 7654321.",
        "example.com/#map=99/1.5/2.5, example.com/#map=3/95.5/2.5, example.com/?bbox=39.2701%2C6.8202%2C39.2903%2C6.9104",
        "54°30'N 10°45'O",
        "Seen at 54°30'N 10°45'O by a pilot.",
        "Il a eu 12,5 sur 20 est une note. Mix 5.5 N 2.5 L. Up 12.3456, 14.5678% on the year.",
    ] {
        let found = coordinates(text, &options);
        assert!(found.is_empty(), "{text}: {found:?}");
    }
}
