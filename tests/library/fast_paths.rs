//! Each fast path against a plain one.

use std::collections::BTreeMap;

use toposift::internals::{self, Arithmetic, BLOCK, Kernel, Keys, Language, Region, TRIALS, Tokens, Trial};
use toposift::{Engine, NameMatch, Parser, Point, PointSource};

use crate::support::{ENGINE, jumble, point, town, write_pack};

#[test]
fn the_network_equals_tracts_own_plan_bit_for_bit() {
    let engines = [Arithmetic::Int8, Arithmetic::Widened];
    let engines = engines.map(|arithmetic| internals::with_arithmetic(Engine::builder(), arithmetic).build().unwrap());
    assert_ne!(format!("{:?}", engines[0]), format!("{:?}", engines[1]), "both have the same kernel");

    let whole_block = Trial { tokens: BLOCK, largest_input: 40, wanted_one_in: 12 };
    for engine in &engines {
        assert_eq!(internals::compare_with_tract(engine, &[&TRIALS[..], &[whole_block]].concat()), Ok(()));
    }
}

#[test]
fn the_short_cuts_for_plain_words_and_signs_give_the_same_tokens() {
    const PARTS: [&str; 22] = [
        " ", " ", " ", "a", "I", "Mc", "www", "com", "Paris", ".", ",", "\n", "#", "@", "é", "://", "_", "'", ":", "(",
        "7", "-",
    ];
    let mut rng = fastrand::Rng::with_seed(13);
    for round in 0..400 {
        let text = match round % 4 {
            0 => jumble(&mut rng, 40),
            _ => (0..60).map(|_| PARTS[rng.usize(..PARTS.len())]).collect(),
        };
        let mut plain = Tokens::new(&text);
        assert!(Tokens::new(&text).eq(std::iter::from_fn(|| plain.any_token())), "{text:?}");
    }
}

#[test]
fn walking_keys_equals_the_fst_crate() {
    let mut rng = fastrand::Rng::with_seed(17);
    // From no key to nodes with all 256 transitions, and from no output to eight bytes of it.
    for (count, letters, bits) in [(0, 1, 1), (1, 256, 0), (40, 256, 64), (3000, 256, 33), (3000, 40, 9), (900, 9, 20)]
    {
        let word = |rng: &mut fastrand::Rng| -> Vec<u8> {
            (0..rng.usize(..6)).map(|_| (rng.u16(..letters) as u8).wrapping_add(b'a')).collect()
        };
        let value = |rng: &mut fastrand::Rng| rng.u64(..).unbounded_shr(64 - bits);
        let entries: BTreeMap<_, _> = (0..count).map(|_| (word(&mut rng), value(&mut rng))).collect();
        let map = fst::Map::from_iter(entries.clone()).unwrap();
        let keys = Keys::new(map.as_fst().to_vec().into()).unwrap();
        assert_eq!(keys.count(), map.len());
        for key in entries.into_keys().chain((0..2000).map(|_| word(&mut rng))) {
            assert_eq!(keys.get(&key), map.get(&key), "{key:?}");
            let fst = map.as_fst();
            let step = |node: fst::raw::Node, byte| Some(fst.node(node.transition_addr(node.find_input(byte)?)));
            let node = key.iter().try_fold(fst.root(), |node, &byte| step(node, byte));
            let expected = node.map(|node| node.transitions().map(|transition| transition.inp).collect::<Vec<_>>());
            assert_eq!(keys.root().walk(&key).map(|at| at.branches().map(|(byte, _)| byte).collect()), expected);
        }
    }
    let every_byte = fst::Map::from_iter((0..=255).map(|byte| ([byte, byte, byte], byte.into()))).unwrap();
    let keys = Keys::new(every_byte.as_fst().to_vec().into()).unwrap();
    assert!((0..=255).all(|byte| keys.get(&[byte; 3]) == Some(byte.into())));
}

/// Anywhere, or at a pole, the antimeridian, or all but the same or the opposite spot as `other`.
fn awkward_point(rng: &mut fastrand::Rng, other: Point) -> Point {
    let mut spread = |reach: f64| (rng.f64() * 2.0 - 1.0) * reach;
    let (anywhere, scale) = ((spread(90.0), spread(180.0)), 10f64.powf(spread(3.5) - 3.0));
    let nudge = (spread(scale), spread(scale));
    let (lat, lon) = match rng.u8(..7) {
        0 => (90f64.copysign(anywhere.0) + nudge.0, anywhere.1),
        1 => (anywhere.0, 180.0 + nudge.1),
        2 => (other.lat(), -other.lon() + nudge.1),
        3 => (other.lat() + nudge.0, other.lon() + nudge.1),
        4 => (-other.lat() + nudge.0, other.lon() + 180.0 + nudge.1),
        5 => (-other.lat(), other.lon() + 180.0),
        _ => anywhere,
    };
    point(lat.clamp(-90.0, 90.0), (lon + 540.0) % 360.0 - 180.0)
}

#[test]
fn haversine_kernels_stay_within_a_thousandth_or_ten_metres() {
    let fastest = Kernel::detect();
    if cfg!(target_arch = "aarch64") {
        assert_eq!(fastest.name(), "neon");
    }
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..3000 {
        let from = awkward_point(&mut rng, point(0.0, 0.0));
        let points: Vec<Point> = (0..round % 70).map(|_| awkward_point(&mut rng, from)).collect();
        let (lats, lons): (Vec<f32>, Vec<f32>) = points.iter().map(|to| (to.lat() as f32, to.lon() as f32)).unzip();
        let [fast, plain] = [fastest, Kernel::PORTABLE].map(|kernel| {
            let mut km = vec![f32::NAN; points.len()];
            kernel.distances([from.lat() as f32, from.lon() as f32], &lats, &lons, &mut km);
            km
        });
        assert_eq!(fast, plain);
        for (to, km) in points.iter().zip(fast) {
            let expected = from.distance_km(*to);
            assert!(
                (f64::from(km) - expected).abs() <= (expected / 1000.0).max(0.01),
                "{from:?} {to:?}: {km}, not {expected}"
            );
        }
    }
}

#[test]
fn the_reference_distance_and_bearing_are_right() {
    let quarter = 6371.0088 * std::f64::consts::FRAC_PI_2;
    assert!((point(0.0, 10.0).distance_km(point(90.0, -70.0)) - quarter).abs() < 1e-6);
    assert!((point(0.0, 135.0).distance_km(point(0.0, -135.0)) - quarter).abs() < 1e-6);
    assert!((point(0.0, 179.0).bearing_to(point(0.0, -179.0)) - 90.0).abs() < 1e-9);
    assert!((point(0.0, 0.0).bearing_to(point(45.0, -90.0)) - 315.0).abs() < 1e-9);
}

#[test]
fn near_equals_a_search_of_every_place() {
    let mut everything = Vec::new();
    ENGINE.near(point(0.0, 0.0), 1, |place| {
        everything.push(place.point);
        false
    });
    assert!(everything.len() > 250_000);
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..8 {
        let town = everything[rng.usize(..everything.len())];
        let from = awkward_point(&mut rng, town);
        let mut expected: Vec<f64> = everything.iter().map(|&to| from.distance_km(to)).collect();
        let expected = expected.select_nth_unstable_by(20, f64::total_cmp).0;
        expected.sort_by(f64::total_cmp);
        let found = ENGINE.near(from, 20, |_| true);
        assert_eq!(found.len(), 20);
        for (place, &mut km) in found.iter().zip(expected) {
            assert_ne!(place.point_source, PointSource::Parent);
            assert!((from.distance_km(place.point) - km).abs() <= (km / 1000.0).max(0.01), "{from:?}: {place:?}");
        }
    }
}

fn is_one_edit(a: &[char], b: &[char]) -> bool {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[same..], &b[same..]);
    let is_swap = a.len() > 1 && b.len() > 1 && (a[0], a[1]) == (b[1], b[0]) && a[2..] == b[2..];
    same > 0 && (a.get(1..) == Some(b) || b.get(1..) == Some(a) || a.get(1..) == b.get(1..) || is_swap)
}

#[test]
fn fuzzy_search_equals_comparing_every_name() {
    let mut rng = fastrand::Rng::with_seed(9);
    let mut word =
        || -> Vec<char> { (0..rng.usize(6..8)).map(|_| ['ж', 'б', 'г', 'க'][rng.usize(..4)]).collect() };
    let spell = |word: &[char]| String::from_iter(word);
    let words: Vec<Vec<char>> = (0..1500).map(|_| word()).collect();
    let names: Vec<String> = words.iter().map(|word| spell(word)).collect();
    let rows: Vec<_> =
        (1..).zip(&names).map(|(id, name)| town(id, name, point(0.0, 0.0), Region::default(), 0)).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    write_pack(file.path(), &rows);
    let engine = Engine::builder().without_world().gazetteer(file.path()).build().unwrap();

    let mut hits = 0;
    for query in (0..200).map(|_| word()).filter(|query| !words.contains(query)) {
        let found = engine.lookup(&spell(&query));
        assert!(found.iter().all(|(_, fit)| *fit == NameMatch::Fuzzy));
        let mut found: Vec<u32> = found.iter().filter_map(|(place, _)| place.geonameid).collect();
        found.sort();
        let expected: Vec<u32> =
            (1..).zip(&words).filter(|(_, word)| is_one_edit(&query, word)).map(|(id, _)| id).collect();
        assert_eq!(found, expected, "{query:?}");
        hits += found.len();
    }
    assert!(hits > 200);
}

/// Names, phrases and everyday words that run into each other, some of them misspelt.
fn words_and_names(rng: &mut fastrand::Rng, count: usize) -> String {
    const PARTS: &str = "New York|new|york|St. Louis|st|San|Juan|of|the|The Hague|isle|Man|to|go|in|a|Cape|Town|-|.|&|'s|\
                         Rio de|la|Paz|North|Korea|Sylhett|Kathmandoo|Polk County|Texans|Zürich|Fort|Worth|Mount|Ida|2";
    let sample = include_str!("../../src/bench/sample.txt").split_whitespace();
    let lists = [Vec::from_iter(PARTS.split('|')), sample.collect()];
    let word = |_| {
        let list = &lists[rng.usize(..2)];
        [list[rng.usize(..list.len())], if rng.u8(..4) == 0 { "" } else { " " }]
    };
    (0..count).flat_map(word).collect()
}

#[test]
fn the_word_index_changes_nothing_that_the_network_is_told() {
    let plain = internals::without_word_index(Engine::new().unwrap());
    let plain = plain.expect("models/world.index is of another pack or model; examples/word_index.rs writes it anew");
    let text = words_and_names(&mut fastrand::Rng::with_seed(19), 6000);
    let [with, without] = [&*ENGINE, &plain].map(|engine| {
        let mut features = Vec::new();
        internals::describe(engine, Language::English, [(&text[..], None)], |_, block| {
            features.extend(block.map(|token| (&text[token.span], token.features.to_vec())));
        });
        features
    });
    assert!(with.len() > 5000);
    assert_eq!(with.iter().zip(&without).find(|(with, without)| with != without), None);
}

#[test]
fn what_a_parser_remembers_of_earlier_texts_changes_no_result() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let villages = ["Sylhett", "To Go", "Cape", "Paz Worth", "New Ida"];
    let rows = (90_000_001..).zip(villages).map(|(id, name)| town(id, name, point(1.0, 1.0), Region::default(), 900));
    write_pack(file.path(), &Vec::from_iter(rows));
    let engine = Engine::builder().gazetteer(file.path()).build().unwrap();
    let mentions = |parser: &mut Parser, text: &str| {
        let mut all = Vec::new();
        parser.parse(text, |mention| all.push(format!("{mention:?}")));
        all
    };
    let (mut rng, mut parser, mut in_villages) = (fastrand::Rng::with_seed(23), engine.parser(), 0);
    for _ in 0..60 {
        let text = format!("Floods in {} and {}", villages[rng.usize(..5)], words_and_names(&mut rng, 20));
        let found = mentions(&mut parser, &text);
        assert_eq!(found, mentions(&mut engine.parser(), &text), "{text}");
        in_villages += found.iter().filter(|mention| mention.contains("Some(9000000")).count();
    }
    assert!(in_villages > 20);
}
