//! Building packs from OpenStreetMap extracts.

use toposift::{Engine, FileInfo, OsmId};

use crate::extract::{Extract, point};
use crate::support::{Folder, named, row};
use crate::town::town;

fn with_town() -> Folder {
    Folder::new().with("town.osm.pbf", town().pbf())
}

fn street_count(folder: &Folder) -> u64 {
    FileInfo::read(folder.path("out.pack")).unwrap().gazetteer.unwrap().streets
}

#[test]
fn an_extract_gives_streets_and_landmarks_with_its_credit() {
    let folder = with_town();
    assert_eq!(folder.build("town.osm.pbf").count("mapped twice"), 1);
    let info = FileInfo::read(folder.path("out.pack")).unwrap();
    assert!(
        matches!(&info.credits[..], [only] if only.contains("OpenStreetMap contributors") && only.contains("ODbL"))
    );
    assert_eq!(info.sources, ["town.osm.pbf"]);

    let engine = folder.engine();
    for (name, code, at) in [
        ("Ember Park", "PRK", (910, 675)),
        ("Tannery", "PPLX", (300, 500)),
        ("Hôpital Adventiste de Tamsa", "HSP", (700, 200)),
        ("Mbogolo River", "STM", (-303, 330)),
        ("Kestrel Bridge", "BDG", (-330, 0)),
        ("Main Street Station", "RSTN", (210, 10)),
        ("Barabara ya Mreteni", "ST", (400, 450)),
    ] {
        let [place] = named(&engine, name)[..] else { panic!("{name}") };
        assert!(
            place.feature_code == code && place.osm_id.is_some() && place.point.distance_km(point(at)) < 0.03,
            "{place:?}"
        );
    }
    assert_eq!(named(&engine, "Primary School"), []);
    assert_eq!(Vec::from_iter(named(&engine, "Main Street").iter().map(|place| place.feature_code)), ["ST", "ST"]);
}

#[test]
fn a_street_has_a_point_on_it_a_radius_that_covers_it_and_its_line() {
    let mut map = Extract::default();
    map.street(&[(0, 0), (1000, 0)], "Hook Road");
    let longest = map.street(&[(1000, 2000), (1000, 1000), (1000, 0)], "Hook Rd");
    let folder = Folder::new().with("a.pbf", map.pbf());
    folder.build("a.pbf");
    let engine = folder.engine();
    let [road] = named(&engine, "Hook Road")[..] else { panic!() };
    assert_eq!((road.name, road.osm_id), ("Hook Rd", Some(OsmId::Way(longest as u64))));
    assert!(road.point.distance_km(point((1000, 1000))) < 0.01);
    let [line] = &road.line.unwrap().parts()[..] else { panic!() };
    assert_eq!(line.len(), 3);
    assert!(line.iter().all(|&vertex| vertex.distance_km(road.point) < road.radius_km.into()) && road.radius_km < 1.7);
}

#[test]
fn a_way_is_cut_where_it_lacks_nodes() {
    let mut map = Extract::default();
    let [a, b, c, d] = [0, 100, 300, 400].map(|east| map.node((east, 0), ""));
    map.way_of(&[9001, a, b, 9002, c, d], "highway=residential|name=Edge Road");
    map.way_of(&[9003, 9004], "highway=residential|name=Gone Road");
    let folder = Folder::new().with("a.pbf", map.pbf());
    assert_eq!(folder.build("a.pbf").count("with no node in the extract"), 1);
    assert_eq!(named(&folder.engine(), "Edge Road")[0].line.unwrap().parts().len(), 2);
}

#[test]
fn overlapping_extracts_and_a_second_build_give_the_same_pack() {
    let folder = with_town();
    folder.build("town.osm.pbf");
    let once = folder.pack();
    folder.build("town.osm.pbf town.osm.pbf");
    assert!(folder.pack() == once);
}

#[test]
fn a_place_that_geonames_has_too_counts_once() {
    let village = point((8300, 200));
    let rows = row(&format!("7;Kalamawe;;{:.5};{:.5};P.PPL;KE.02;900", village.lat(), village.lon()))
        + &row("8;Kalamawe;;1;35;P.PPL;KE.07;0");
    let folder = with_town().with("KE.txt", rows);
    let kalamawes = |engine: &Engine| {
        Vec::from_iter(named(engine, "Kalamawe").iter().map(|place| (place.geonameid, place.osm_id.is_some())))
    };

    folder.build("KE.txt town.osm.pbf");
    assert_eq!(kalamawes(&folder.engine()), [(Some(7), true), (Some(8), false)]);
    assert_eq!(FileInfo::read(folder.path("out.pack")).unwrap().credits.len(), 2);

    folder.build("KE.txt");
    let geonames = folder.pack();
    folder.build("town.osm.pbf");
    let stacked = Engine::builder()
        .without_world()
        .gazetteer_bytes("KE", geonames)
        .gazetteer(folder.path("out.pack"))
        .build()
        .unwrap();
    assert_eq!(kalamawes(&stacked), [(Some(7), false), (Some(8), false)]);
    assert_eq!(stacked.near(village, 50, |place| place.name == "Kalamawe").len(), 2);
    assert_eq!(named(&stacked, "Union Street")[0].country, Some("KE"));
}

#[test]
fn filters_and_budgets_cut_streets_too() {
    let folder = with_town();
    folder.build("town.osm.pbf");
    let (all, size) = (street_count(&folder), folder.pack().len());

    folder.build("town.osm.pbf --bbox 39.86,-3.7,39.9,-3.5");
    assert_eq!((street_count(&folder), named(&folder.engine(), "Ember Park").len()), (2, 0));
    folder.build("town.osm.pbf --classes P");
    assert_eq!((street_count(&folder), named(&folder.engine(), "Kalamawe").len()), (0, 1));
    folder.build("town.osm.pbf --languages en");
    assert_eq!(named(&folder.engine(), "Barabara ya Mreteni"), []);
    assert!(folder.build("town.osm.pbf --countries KE").errors.contains("--bbox"));

    let budget = size * 3 / 4;
    assert!(folder.build(&format!("town.osm.pbf --max-size {budget}")).report.contains("Streets left out"));
    assert!(folder.pack().len() <= budget && (1..all).contains(&street_count(&folder)));
    assert_eq!(named(&folder.engine(), "Juniper Avenue & Main Street")[0].cross_street, Some("Main Street"));
}

#[test]
fn other_forms_of_extract_are_refused_with_the_way_out() {
    let folder = Folder::new()
        .with("city.osm", "<?xml version=\"1.0\"?>\n<osm version=\"0.6\"></osm>")
        .with("page.osm.pbf", "<html>Not found</html>")
        .with("history.osh.pbf", town().encode("HistoricalInformation", true));
    folder.refuses("city.osm", "city.osm: extracts are read only as plain PBF");
    folder.refuses("page.osm.pbf", "download it again");
    folder.refuses("history.osh.pbf", "with no history");
}

#[test]
fn a_damaged_extract_is_an_error_that_leaves_the_old_pack() {
    let whole = town().pbf();
    let mut folder = Folder::new().with("out.pack", "old");
    for length in (1..whole.len()).step_by(whole.len() / 40).chain([whole.len() - 1]) {
        folder = folder.with("cut.pbf", &whole[..length]);
        folder.refuses("cut.pbf", "damaged or cut short");
    }
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 0x10;
    let mut with_odd_member = town();
    with_odd_member.relation(&[(7, 1, "outer")], "leisure=park|name=Odd Park");
    for (damaged, message) in [
        (flipped, "bad.pbf: byte "),
        ([&whole[..], &[0, 0]].concat(), "cut short"),
        (with_odd_member.pbf(), "no known type"),
    ] {
        folder = folder.with("bad.pbf", damaged);
        let outcome = folder.run("bad.pbf");
        assert!(
            outcome.status == 2 && outcome.errors.contains(message) && !outcome.errors.contains("panicked"),
            "{}",
            outcome.errors
        );
    }
    assert_eq!(folder.pack(), b"old");
}

#[test]
fn no_changed_byte_of_an_uncompressed_extract_causes_a_panic() {
    let (whole, mut random) = (town().encode("OsmSchema-V0.6", false), fastrand::Rng::with_seed(15));
    let mut folder = Folder::new();
    for _ in 0..60 {
        let mut damaged = whole.clone();
        (0..3).for_each(|_| damaged[random.usize(..whole.len())] = random.u8(..));
        folder = folder.with("bad.pbf", damaged);
        let outcome = folder.run("bad.pbf");
        assert!(matches!(outcome.status, 0 | 2) && !outcome.errors.contains("panicked"), "{}", outcome.errors);
    }
}
