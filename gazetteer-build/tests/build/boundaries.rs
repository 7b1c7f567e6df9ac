//! Files of boundaries, and the areas that their packs give to points.

use serde_json::{Value, json};
use shapefile::dbase::{FieldValue, Record, TableWriterBuilder};
use shapefile::{Polygon, PolygonRing};
use toposift::{Engine, Point};

use crate::extract::{Extract, point};
use crate::support::*;

type Ring = Vec<[f64; 2]>;

fn ring([west, south, east, north]: [f64; 4]) -> Ring {
    vec![[west, south], [east, south], [east, north], [west, north], [west, south]]
}

/// Each district's province and its own name and code, and its polygons.
fn districts() -> [([&'static str; 4], Vec<Vec<Ring>>); 4] {
    let hole = ring([39.65, -3.65, 39.7, -3.6]);
    [
        (["Tamarind", "KE90", "Upper Reach", "KE9001"], vec![vec![ring([39.6, -3.8, 39.8, -3.4]), hole.clone()]]),
        (
            ["Tamarind", "KE90", "Lower Reach", "KE9002"],
            vec![vec![ring([39.8, -3.8, 40.0, -3.4])], vec![ring([40.1, -3.55, 40.15, -3.5])]],
        ),
        (["Tamarind", "KE90", "Écluse", "KE9003"], vec![vec![hole]]),
        (["Dateline", "FJ90", "Meridian", "FJ9001"], vec![vec![ring([179.5, -17.0, -179.5, -16.0])]]),
    ]
}

fn feature(properties: Value, polygons: &[Vec<Ring>]) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": {"type": "MultiPolygon", "coordinates": polygons}})
}

fn collection(features: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "FeatureCollection", "features": Vec::from_iter(features)})
}

fn geojson(fields: [&str; 4]) -> String {
    let properties = |values: [&str; 4]| {
        let country = if values[1] == "KE90" { "KEN" } else { "FJI" };
        Value::from_iter(fields.into_iter().zip(values).chain([("iso3", country)]))
    };
    collection(districts().map(|(values, polygons)| feature(properties(values), &polygons))).to_string()
}

const NEW_FIELDS: [&str; 4] = ["adm1_name", "adm1_pcode", "adm2_name", "adm2_pcode"];
const OLD_FIELDS: [&str; 4] = ["ADM1_EN", "ADM1_PCODE", "ADM2_EN", "ADM2_PCODE"];

fn with_shapefile(folder: Folder) -> Folder {
    let add_field = |table: TableWriterBuilder, name: &str| table.add_character_field(name.try_into().unwrap(), 30);
    let table = OLD_FIELDS.into_iter().fold(TableWriterBuilder::new(), add_field);
    let mut writer = shapefile::Writer::from_path(folder.path("adm2.shp"), table).unwrap();
    for (values, polygons) in districts() {
        let mut record = Record::default();
        for (name, value) in OLD_FIELDS.into_iter().zip(values) {
            record.insert(name.into(), FieldValue::Character(Some(value.into())));
        }
        let rings = polygons.iter().flat_map(|rings| rings.iter().enumerate()).map(|(at, ring)| {
            let points = ring.iter().map(|&[x, y]| shapefile::Point::new(x, y)).collect();
            if at == 0 { PolygonRing::Outer(points) } else { PolygonRing::Inner(points) }
        });
        writer.write_shape_and_record(&Polygon::with_rings(rings.collect()), &record).unwrap();
    }
    drop(writer);
    folder
}

fn areas_at(engine: &Engine, point: Point) -> String {
    Vec::from_iter(engine.areas_at(point).map(|area| format!("{} {} {}", area.level, area.name, area.code))).join(", ")
}

#[track_caller]
fn assert_has_the_districts(engine: &Engine) {
    for (lat, lon, expected) in [
        (-3.5, 39.7, "1 Tamarind KE90, 2 Upper Reach KE9001"),
        (-3.62, 39.67, "1 Tamarind KE90, 2 Écluse KE9003"),
        (-3.5, 39.9, "1 Tamarind KE90, 2 Lower Reach KE9002"),
        (-3.52, 40.12, "1 Tamarind KE90, 2 Lower Reach KE9002"),
        (-3.52, 40.05, ""),
        (-16.5, 179.9, "1 Dateline FJ90, 2 Meridian FJ9001"),
        (-16.5, -179.9, "1 Dateline FJ90, 2 Meridian FJ9001"),
        (-16.5, 179.0, ""),
        (-16.5, 0.0, ""),
    ] {
        assert_eq!(areas_at(engine, Point::new(lat, lon).unwrap()), expected, "{lat}, {lon}");
    }
    assert_eq!(named(engine, "KE9002")[0].name, "Lower Reach");
    assert_eq!(named(engine, "ecluse")[0].feature_code, "ADM2");
}

#[test]
fn holes_islands_the_antimeridian_and_parents_in_columns_hold_in_each_form_of_file() {
    let line = json!({"type": "LineString", "coordinates": [[39.8, -3.8], [39.8, -3.4]]});
    let lines = collection([json!({"type": "Feature", "properties": {"adm2_pcode": "KE9001"}, "geometry": line})]);
    let archive = zip(&[("lines.geojson", &lines.to_string()), ("ken/adm2.geojson", &geojson(NEW_FIELDS))]);
    let folder = with_shapefile(Folder::new())
        .with("new.geojson", geojson(NEW_FIELDS))
        .with("old.json", format!("\u{feff}{}", geojson(OLD_FIELDS)))
        .with("cod.zip", archive)
        .with("other.geojson", geojson(["Region", "rid", "District", "did"]));
    let flags = "--name-field region --code-field rid --level 1 --name-field District --code-field did --level 2";
    for arguments in [
        "new.geojson",
        "old.json",
        "cod.zip",
        "adm2.shp",
        "adm2.dbf adm2.shp adm2.shx",
        &format!("other.geojson {flags}"),
    ] {
        folder.build(arguments);
        assert_has_the_districts(&folder.engine());
    }
}

#[test]
fn the_kept_pack_of_version_1_has_the_same_areas() {
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/v1-areas.pack");
    assert_has_the_districts(&Engine::builder().without_world().gazetteer(pack).build().unwrap());
}

#[test]
fn geoboundaries_gives_its_level_and_its_iso_codes() {
    let properties = json!({"shapeName": "Galle", "shapeISO": "LK-31", "shapeGroup": "LKA", "shapeType": "ADM2"});
    let features = collection([feature(properties, &[vec![ring([80.0, 6.0, 80.5, 6.5])]])]);
    let folder = Folder::new().with("lka.geojson", features.to_string());
    folder.build("lka.geojson");
    assert_eq!(areas_at(&folder.engine(), Point::new(6.2, 80.2).unwrap()), "2 Galle LK-31");
    assert_eq!(named(&folder.engine(), "Galle")[0].country, Some("LK"));
}

#[test]
fn seeded_points_lie_where_a_plain_count_of_crossings_puts_them() {
    let mut random = fastrand::Rng::with_seed(3);
    let corner = |step: i32| {
        let (angle, degrees) = (f64::from(step).to_radians() / 2.0, 0.2 + random.f64());
        [10.0 + degrees * angle.cos(), 50.0 + degrees * angle.sin()]
    };
    let mut star: Ring = (0..720).map(corner).collect();
    star.push(star[0]);
    let features = collection([feature(json!({"name": "Star"}), &[vec![star.clone()]])]);
    let folder = Folder::new().with("star.geojson", features.to_string());
    folder.build("star.geojson --name-field name");
    let holds = |lon: f64, lat: f64| {
        let is_crossed = |edge: &&[[f64; 2]]| {
            let ([x0, y0], [x1, y1]) = (edge[0], edge[1]);
            (y0 > lat) != (y1 > lat) && lon < x0 + (lat - y0) / (y1 - y0) * (x1 - x0)
        };
        star.windows(2).filter(is_crossed).count() % 2 == 1
    };
    let (engine, mut inside) = (folder.engine(), 0);
    for _ in 0..2000 {
        let (lon, lat) = (8.7 + 2.6 * random.f64(), 48.7 + 2.6 * random.f64());
        let found = engine.areas_at(Point::new(lat, lon).unwrap()).count() == 1;
        // The border may move by a few metres.
        let nearby = [(0.0, 0.0), (1e-4, 0.0), (-1e-4, 0.0), (0.0, 1e-4), (0.0, -1e-4)];
        assert!(nearby.iter().any(|(east, north)| holds(lon + east, lat + north) == found), "{lat}, {lon}");
        inside += usize::from(found);
    }
    assert!(inside > 300, "{inside}");
}

#[test]
fn other_coordinates_are_refused_with_the_line_that_mends_them() {
    let in_metres = [vec![ring([500_000.0, 9_600_000.0, 510_000.0, 9_610_000.0])]];
    let unstated = collection([feature(json!({"adm1_name": "A", "adm1_pcode": "KE01"}), &in_metres)]);
    let mut stated = unstated.clone();
    stated["crs"] = json!({"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32737"}});
    let folder = with_shapefile(Folder::new())
        .with("adm2.prj", r#"PROJCS["WGS_1984_UTM_Zone_37S",GEOGCS["GCS_WGS_1984"]]"#)
        .with("stated.geojson", stated.to_string())
        .with("unstated.geojson", unstated.to_string());
    folder.refuses("adm2.shp", "WGS_1984_UTM_Zone_37S, and not in WGS 84 degrees");
    folder.refuses("stated.geojson", "`ogr2ogr -t_srs EPSG:4326 wgs84.geojson 'stated.geojson'`");
    folder.refuses("unstated.geojson", "`ogr2ogr -s_srs EPSG:NNNN -t_srs EPSG:4326");
    assert!(!folder.path("out.pack").exists());
}

#[test]
fn unknown_fields_and_damaged_files_are_refused_by_name() {
    let folder = with_shapefile(Folder::new()).with("other.geojson", geojson(["Region", "rid", "District", "did"]));
    folder.refuses("other.geojson --name-field District --code-field pcode", "it has no field pcode; it has did,");
    folder.refuses("other.geojson --name-field Region --name-field District", "one --level for each");
    let mut random = fastrand::Rng::with_seed(5);
    for name in ["adm2.shp", "adm2.dbf", "adm2.shx"] {
        let whole = std::fs::read(folder.path(name)).unwrap();
        for turn in 0..12 {
            let (mut damaged, at) = (whole.clone(), random.usize(..whole.len()));
            if turn % 2 == 0 {
                damaged.truncate(at);
            } else {
                damaged[at] ^= 0xff;
            }
            std::fs::write(folder.path(name), damaged).unwrap();
            let outcome = folder.run("adm2.shp");
            let is_named = outcome.status == 0 || outcome.errors.contains("adm2.shp");
            assert!(outcome.status <= 2 && is_named, "{name} at {at}: {}", outcome.errors);
        }
        std::fs::write(folder.path(name), whole).unwrap();
    }
}

#[test]
fn a_bad_feature_or_a_missing_parents_code_costs_no_other() {
    let mut all: Value = serde_json::from_str(&geojson(NEW_FIELDS)).unwrap();
    all["features"][0]["properties"]["adm1_pcode"] = Value::Null;
    for latitude in [json!(-93.8), Value::Null] {
        let mut bad = feature(json!({"adm2_name": "Bad", "adm2_pcode": "KE9009"}), &[vec![ring([1.0, 1.0, 2.0, 2.0])]]);
        bad["geometry"]["coordinates"][0][0][1][1] = latitude;
        all["features"].as_array_mut().unwrap().push(bad);
    }
    let folder = Folder::new().with("a.geojson", all.to_string());
    let Outcome { status, errors, .. } = folder.run("a.geojson");
    assert!(status == 1 && errors.contains("feature 5: 2, -93.8") && errors.contains("feature 6: "), "{errors}");
    assert_has_the_districts(&folder.engine());
    folder.refuses("a.geojson --name-field adm2_name --level 2 --name-field STAT --level 1", "the field STAT; there");
    assert!(folder.run("a.geojson --name-field adm1_name").errors.contains("named Tamarind are taken for one area"));
}

#[test]
fn a_table_in_gdals_default_code_page_keeps_its_accents() {
    let folder = with_shapefile(Folder::new());
    let mut dbf = std::fs::read(folder.path("adm2.dbf")).unwrap();
    let at = dbf.windows(7).position(|bytes| bytes == "Écluse".as_bytes()).unwrap();
    dbf[at..at + 7].copy_from_slice(b"\xc9cluse ");
    dbf[29] = 0x57;
    let folder = folder.with("adm2.dbf", dbf);
    folder.build("adm2.shp");
    assert_has_the_districts(&folder.engine());
}

#[test]
fn a_division_of_geonames_gets_no_district_where_the_packs_second_level_is_finer() {
    let commune = |number: i32| {
        let (west, south) = (-74.0 + f64::from(number % 10) / 5.0, 18.0 + f64::from(number / 10) / 5.0);
        let name = if number == 17 { "Jacmel".into() } else { format!("Commune {number}") };
        let properties = json!({"iso3": "HTI", "adm2_name": name, "adm2_pcode": format!("HT{number:04}")});
        feature(properties, &[vec![ring([west, south, west + 0.2, south + 0.2])]])
    };
    for (count, expected) in [(20, &["HT0017"][..]), (100, &[])] {
        let folder = Folder::new().with("a.geojson", collection((0..count).map(commune)).to_string());
        folder.build("a.geojson");
        let engine = Engine::builder().gazetteer(folder.path("out.pack")).build().unwrap();
        let division = named(&engine, "Arrondissement de Jacmel")[0];
        assert_eq!(Vec::from_iter(division.areas().map(|area| area.code)), expected);
    }
}

#[test]
fn an_extracts_boundary_is_joined_from_its_ways_and_one_that_is_cut_is_left_out() {
    let mut extract = Extract::default();
    let [a, b, c, d] = [(0, 0), (4000, 0), (4000, 4000), (0, 4000)].map(|at| extract.node(at, ""));
    let [e, f, g] = [(1000, 1000), (2000, 1000), (1500, 2000)].map(|at| extract.node(at, ""));
    let [one, other, hole] = [&[a, b, c][..], &[a, d, c], &[e, f, g, e]].map(|nodes| extract.way_of(nodes, ""));
    let tags = |name: &str| format!("type=boundary|boundary=administrative|admin_level=8|name={name}");
    extract.relation(&[(1, one, "outer"), (1, hole, "inner"), (1, other, "outer")], &tags("Saltmarsh"));
    extract.relation(&[(1, one, "outer"), (1, 9999, "outer")], &tags("Halfway"));
    let folder = Folder::new().with("town.osm.pbf", extract.pbf());
    folder.build("town.osm.pbf");
    let engine = folder.engine();
    let names = |at| Vec::from_iter(engine.areas_at(point(at)).map(|area| (area.level, area.name)));
    assert_eq!([(3000, 500), (1500, 1300), (5000, 500)].map(names), [vec![(8, "Saltmarsh")], vec![], vec![]]);
}
