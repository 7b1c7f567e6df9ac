//! Lists of the user's own places, compiled into packs.

use toposift::{Engine, OwnPlace, Point};

use crate::support::{Folder, named, rows};

const CAMPS: &str = "name;lat;lon;aliases;kind;code;radius (m)\n\
                     Paris;39,7311;-121,8412;the blue school|C4X;camp;US-17;300\n\
                     Market;39,7402;-121,8333;;;;\n";
const TEXT: &str = "water is low at the blue school, in Paris and at market. C4X is 3 km from Chico, not Texas.";

/// Every mention of the text, with its confidence and its whole place.
fn mentions(engine: &Engine) -> Vec<String> {
    let mut found = Vec::new();
    engine.parser().parse(TEXT, |mention| found.push(format!("{mention:?}")));
    found
}

#[test]
fn a_pack_of_a_list_behaves_as_the_list_does_wherever_it_is_stacked() {
    let towns = Folder::new().with("towns.txt", rows(&["7;Paris;;10;10;P.PPL;KE.02;900000"]));
    towns.build("towns.txt");
    let folder = Folder::new().with("camps.csv", CAMPS);
    let world = concat!(env!("CARGO_MANIFEST_DIR"), "/../models/world.pack");
    let folder = folder.with("world.pack", std::fs::read(world).unwrap());
    assert!(folder.build("camps.csv --gazetteer world.pack").report.contains("2 of your own places"));

    let camp = OwnPlace::new("Paris", Point::new(39.7311, -121.8412).unwrap()).unwrap().kind("camp").code("US-17");
    let camp = camp.alias("the blue school").unwrap().alias("C4X").unwrap().radius_km(0.3).unwrap();
    let market = OwnPlace::new("Market", Point::new(39.7402, -121.8333).unwrap()).unwrap();
    let listed = Engine::builder().gazetteer(towns.path("out.pack")).places([camp, market]).build().unwrap();
    let packed =
        Engine::builder().gazetteer(folder.path("out.pack")).gazetteer(towns.path("out.pack")).build().unwrap();
    assert_eq!(mentions(&packed), mentions(&listed));
    assert_eq!(mentions(&packed).iter().filter(|mention| mention.contains("US-17")).count(), 3);
    assert_eq!(named(&packed, "Paris")[0].admin2, Some("Butte County"));
}

#[test]
fn the_longest_own_name_wins_across_a_pack_and_a_list() {
    let folder = Folder::new().with("camps.csv", "name,lat,lon\nHeron Block Nine,1.5,2.5\n");
    folder.build("camps.csv");
    let heron = OwnPlace::new("Heron", Point::new(1.6, 2.6).unwrap()).unwrap();
    let engine = Engine::builder().gazetteer(folder.path("out.pack")).places([heron]).build().unwrap();
    let mut found = Vec::new();
    engine.parser().parse("from heron block nine to heron", |mention| found.push(mention.text()));
    assert_eq!(found, ["heron block nine", "heron"]);
}

#[test]
fn further_packs_lend_their_towns() {
    let towns = Folder::new().with("towns.txt", rows(&["7;Atoll;;-30.5;-130.1;P.PPL;PN.02;40"]));
    towns.build("towns.txt");
    let gpx = "<gpx><wpt lat='-30.51' lon='-130.12'><name>Buoy</name></wpt></gpx>";
    let folder = Folder::new().with("buoy.gpx", gpx).with("towns.pack", towns.pack());
    for (arguments, country) in [("buoy.gpx", None), ("buoy.gpx --gazetteer towns.pack", Some("PN"))] {
        folder.build(arguments);
        assert_eq!(named(&folder.engine(), "Buoy")[0].country, country);
    }
}

#[test]
fn a_bad_row_is_reported_and_what_does_not_go_with_a_list_is_refused() {
    let folder = Folder::new()
        .with("camps.csv", format!("{CAMPS}Lost;;3\n"))
        .with("towns.txt", rows(&["7;Kalama;;10;10;P.PPL;KE.02;900"]));
    let outcome = folder.run("camps.csv");
    assert!(outcome.status == 1 && outcome.errors.contains("camps.csv:4: "), "{}", outcome.errors);
    assert_eq!(named(&folder.engine(), "C4X").len(), 1);
    folder.refuses("camps.csv towns.txt", "by themselves");
    folder.refuses("camps.csv --countries KE", "compiled whole");
    folder.refuses("camps.csv absent.csv", "absent.csv");
    folder.refuses("towns.txt --gazetteer camps.csv", "only lists");
}
