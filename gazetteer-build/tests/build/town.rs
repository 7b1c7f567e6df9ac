//! A made-up town, and a village 8 km east of it. `tests/data/v1-streets.pack` was built from it.

use crate::extract::Extract;

pub fn town() -> Extract {
    let mut map = Extract::default();
    grid(&mut map);
    quarters_in_other_languages(&mut map);
    landmarks(&mut map);

    map.node((8000, 0), "place=village|name=Kalamawe");
    map.street(&[(7800, 0), (8200, 0)], "Main Street");
    map.street(&[(8100, -200), (8100, 200)], "Quarry Road");
    map.way(&[(1500, -900), (1500, 2000), (5000, 2000)], "highway=trunk|ref=B 8");
    map.way(&[(5000, 2000), (6000, 2000)], "highway=trunk|ref=B 8A");
    map.street(&[(-3000, -500), (-3000, 500)], "South Street Viaduct");
    map
}

/// Avenues run north every 200 m, and streets east every 150 m. A street's numbers rise by 100 a block.
fn grid(map: &mut Extract) {
    for (east, name) in [(0, "1st Avenue"), (200, "2nd Avenue"), (600, "Broadway"), (800, "Nelson Street")] {
        map.street(&[(east, -50), (east, 400), (east, 950)], name);
    }
    // A dual carriageway.
    for east in [390, 410] {
        map.way(
            &[(east, -50), (east, 950)],
            "highway=primary|name=Juniper Avenue|alt_name=Founders Way|name:sw=Barabara ya Mreteni",
        );
    }
    for (north, name) in [(0, "Main Street"), (150, "Union Street"), (300, "Water Street"), (450, "King Edward Street")]
    {
        map.street(&[(-50, north), (500, north)], name);
        map.street(&[(500, north), (1450, north)], name);
        // King Edward Street has none of its own.
        for east in (0..1400).step_by(100).filter(|_| north < 450) {
            map.house((east, north + 15), 100 + east / 2, name);
        }
    }
    for (north, number) in [(600, "22nd"), (750, "23rd")] {
        map.street(&[(-50, north), (400, north)], &format!("West {number} Street"));
        map.street(&[(400, north), (850, north)], &format!("East {number} Street"));
    }
    map.street(&[(-50, 900), (180, 900)], "23rd Place");
    map.house((420, 700), "120", "Juniper Avenue");
    map.way(
        &[(20, 610), (40, 610), (40, 630), (20, 630), (20, 610)],
        "building=yes|addr:housenumber=17A|addr:street=W 22nd St",
    );

    map.street(&[(-900, 0), (-900, 900)], "212th Street");
    [(100, "88-02"), (400, "90-41"), (700, "92-10")]
        .into_iter()
        .for_each(|(north, number)| map.house((-890, north), number, "212th Street"));
    map.house((1100, 800), "1", "Harbour Plaza");
}

fn quarters_in_other_languages(map: &mut Extract) {
    for (line, name) in [
        ([(0, -1000), (800, -1000)], "Avenida General Câmara"),
        ([(300, -1300), (300, -700)], "Rua Vinte e Quatro de Maio"),
        ([(600, -1300), (600, -700)], "Rua Maria Clara de Souza"),
        ([(0, -2000), (800, -2000)], "Rue des Flamboyants"),
        ([(300, -2300), (300, -1700)], "Ruelle Saint-Gérard"),
        ([(0, -3000), (800, -3000)], "Calle Bolívar"),
        ([(300, -3300), (300, -2700)], "Carrera 7"),
    ] {
        map.street(&line, name);
    }
    // These houses have their street only from a relation, and from an interpolation line.
    let houses = [(100, 10), (700, 70)]
        .map(|(east, number)| (0, map.node((east, -1990), &format!("addr:housenumber={number}")), "house"));
    map.relation(&houses, "type=associatedStreet|name=Rue des Flamboyants");
    let ends =
        [(100, 2100), (700, 2700)].map(|(east, number)| map.node((east, -990), &format!("addr:housenumber={number}")));
    map.way_of(&ends, "addr:interpolation=even|addr:street=Avenida General Câmara");
}

fn landmarks(map: &mut Extract) {
    map.node((300, 500), "place=neighbourhood|name=Tannery District");
    map.node((700, 200), "amenity=hospital|name=Tamsa Adventist Hospital|name:fr=Hôpital Adventiste de Tamsa");
    map.node((100, 80), "amenity=school|name=Primary School");
    map.node((210, 10), "railway=station|name=Main Street");
    let outline = map.way(&[(820, 610), (1000, 610), (1000, 740), (820, 740), (820, 610)], "");
    map.relation(&[(1, outline, "outer")], "type=multipolygon|leisure=park|name=Ember Park");
    map.node((900, 680), "leisure=park|name=Ember Park");
    map.way(&[(-400, -500), (-300, 300)], "waterway=river|name=Mbogolo River");
    map.way(&[(-300, 300), (-400, 1200)], "waterway=river|name=Mbogolo River");
    map.way(&[(-340, 0), (-320, 0)], "highway=service|bridge=yes|bridge:name=Kestrel Bridge");
}
