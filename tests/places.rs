//! Own places, ignore lists, and the commands that look into gazetteers.
#![cfg(feature = "cli")]

mod folder;

use folder::{Folder, assert_near};
use serde_json::{Value, json};

const CAMPS: &str = "name,latitude,longitude,aliases,kind,code\n\
                     Río Azul Shelter,-12.5,-70.125,the blue school;RAS 2,shelter,PE0017\n";
const ONLY_OWN: &str = "--no-world --places camps.csv --json";

#[test]
fn own_places_are_found_win_ties_and_carry_their_codes() {
    let folder = Folder::new();
    folder.write("camps.csv", format!("{CAMPS}Paris,-12.6,-70.2,,camp,PE0018\n"));
    folder.write("note.txt", "water is low at the blue school and in Paris today");
    let parsed = folder.json("parse note.txt --places camps.csv --output-format jsonl");
    let codes: Vec<_> = parsed["mentions"].as_array().unwrap().iter().map(|each| &each["place"]["code"]).collect();
    assert_eq!(codes, ["PE0017", "PE0018"]);
}

#[test]
fn a_places_file_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let expected = folder.write("camps.csv", CAMPS).json(&format!("lookup RAS 2 {ONLY_OWN}"));
    let place = &expected[0]["place"];
    let fields = ["name", "lat", "lon", "feature_code", "code"].map(|field| &place[field]);
    assert_eq!(json!(fields), json!(["Río Azul Shelter", -12.5, -70.125, "shelter", "PE0017"]));
    let utf16 = format!("\u{feff}{}", CAMPS.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        "\u{feff}Shelters, May\r\n;;\r\nP-Code;Site Name;LONG;Lat (WGS 84);Type;Alias\r\n\r\n\
         PE0017;Río Azul Shelter;-70,125;\u{2212}12,5;shelter;the blue school, RAS 2\r\n;;;;;\r\n",
        "Clase,Sitio,Norte,Este,Otro,Clave\n#loc+type,#loc,#geo+lat,#geo+lon,#loc+name+alt,#loc+code\n\
         shelter,Río Azul Shelter,\"-12,5\",\"-70,125\",RAS 2,PE0017\n",
        "name\ty\tx\taka\tkind\tid\nRío Azul Shelter\t12°30' S\tW 70° 7′ 30″\tRAS 2|n/a\tshelter\tPE0017",
    ];
    for variant in variants.map(Vec::from).into_iter().chain([utf16]) {
        assert_eq!(folder.write("camps.csv", variant).json(&format!("lookup RAS 2 {ONLY_OWN}")), expected);
    }
}

#[test]
fn a_bad_row_is_reported_with_its_line_and_costs_no_other() {
    let faults = [
        ("Swapped,120.9,14.6", "are they swapped?"),
        ("Lettered,70.1 W,12.5 S", "other axis's letter"),
        ("Metres,8617000,377000", "not a position"),
        ("Grouped,\"1,234.5\",3", "not a number of degrees"),
        ("Signed twice,-12 S,3", "not a number of degrees"),
        ("Unknown,n/a,3", "has no latitude"),
        ("No fix,0,0", "0, 0"),
        (",1,2", "no name"),
        ("Split,-12,5,-70,125,a,b,c", "cells"),
        ("Half split,-12,5,-70,125", "decimal commas"),
    ];
    let folder = Folder::new();
    folder
        .write("camps.csv", faults.iter().fold(CAMPS.to_owned(), |file, (row, _)| file + row + "\n") + "Last,-12,-70");
    let run = folder.run(&format!("near -12.5 -70 {ONLY_OWN}"));
    assert_eq!((run.status, run.err.lines().count()), (1, faults.len()), "{}", run.err);
    assert_eq!(serde_json::from_str::<Vec<Value>>(&run.out).unwrap().len(), 2);
    for ((line, message), (_, cause)) in (3..).zip(run.err.lines()).zip(faults) {
        assert!(message.contains(&format!("camps.csv:{line}: ")) && message.contains(cause), "{message}");
    }
    assert_eq!(folder.write("note.txt", "Last").run("parse note.txt --places camps.csv").status, 1);

    let run =
        folder.write("camps.csv", format!("{CAMPS}B,-12.4,-70\nC,-70.1,-12.3")).run(&format!("lookup C {ONLY_OWN}"));
    assert!(run.status == 1 && run.err.contains("camps.csv:4") && run.err.contains("swapped"), "{}", run.err);
}

#[test]
fn an_unusable_places_file_stops_the_run() {
    let folder = Folder::new();
    for (content, cause) in [
        ("", "empty"),
        ("name,easting,northing\nA,1,2", "no header with name, latitude and longitude"),
        ("name,lat,lon\n", "no usable places"),
        ("name,Lat (old),Lat (new),lon\nA,1,2,3", "mean the same"),
    ] {
        folder.write("camps.csv", content).assert_refuses("lookup A --places camps.csv", cause);
    }
}

#[test]
fn ignored_names_are_never_places() {
    let folder = Folder::new();
    folder.write("note.txt", "Floods closed roads in Nairobi and in Mombasa.");
    folder.write("ignore.txt", "\u{feff}# Mombasa\r\n\r\n NAIROBI \r\n");
    let parsed = folder.json("parse note.txt --ignore ignore.txt --output-format jsonl");
    assert_eq!(Vec::from_iter(parsed["mentions"].as_array().unwrap().iter().map(|each| &each["text"])), ["Mombasa"]);
}

#[test]
fn lookup_ranks_and_narrows() {
    let folder = Folder::new();
    let found = folder.json("lookup Paris -n 3 --json");
    assert_eq!((found.as_array().unwrap().len(), &found[0]["place"]["country"]), (3, &json!("FR")));
    assert!(folder.run("lookup Paris, Texas").out.lines().nth(1).unwrap().ends_with("Paris, Texas, US (PPLA2)"));
    assert_eq!(folder.json("lookup Kathmandoo --json")[0]["place"]["country"], "NP");
    assert_eq!(folder.json("lookup Qxzvqx --json"), json!([]));
}

#[test]
fn near_gives_distance_and_bearing() {
    let folder = Folder::new();
    folder.write("camps.csv", "name,lat,lon\nWest,0,179\nNorth,0.5,-179\n");
    let found = folder.json(&format!("near {ONLY_OWN} 0 -179"));
    assert_eq!([&found[0]["direction"], &found[1]["direction"]], ["N", "W"]);
    assert_near(&found[1]["distance_km"], 222.39, 0.01);
    assert_near(&found[1]["bearing"], 270.0, 0.0);

    let towns = folder.json("near -33.8679, -70.6 --towns --count 20 --json");
    let is_town = |each: &&Value| each["place"]["feature_code"].as_str().unwrap().starts_with("PPL");
    assert_eq!(towns.as_array().unwrap().iter().filter(is_town).count(), 20);
    assert_eq!(towns[0]["place"]["country"], "CL");
    folder.assert_refuses("near 151.2 -33.9", "swapped");
    folder.assert_refuses("near NaN 0", "not a number");
}

#[test]
fn info_describes_a_pack_and_verify_finds_damage() {
    let mut pack = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/models/world.pack")).unwrap();
    let folder = Folder::new();
    folder.write("good.pack", &pack).write("cut.pack", &pack[..1000]);
    let middle = pack.len() / 2;
    pack[middle] ^= 1;
    folder.write("flipped.pack", pack);

    let (built_in, copy) = (folder.json("info --json"), folder.json("info good.pack --json"));
    assert_eq!([&built_in[0]["kind"], &built_in[1]["kind"]], ["gazetteer", "model"]);
    assert!(copy[0]["places"].as_u64().unwrap() > 100_000 && copy[0]["sections"] == built_in[0]["sections"]);
    assert!(folder.run("info good.pack").out.contains("GeoNames"));
    assert_eq!(folder.run("verify").status, 0);

    let run = folder.run("verify cut.pack good.pack flipped.pack absent.pack --json");
    let checks: Vec<Value> = serde_json::from_str(&run.out).unwrap();
    assert_eq!(Vec::from_iter(checks.iter().map(|check| &check["ok"])), [false, true, false, false]);
    assert!(run.status == 2 && run.err.contains("flipped.pack: damaged"), "{}", run.err);
    folder.assert_refuses("lookup Paris --gazetteer flipped.pack", "checksum");
    folder.assert_refuses("lookup Paris --gazetteer cut.pack --no-verify", "truncated");
    assert_eq!(folder.json("lookup Paris --no-world --gazetteer good.pack --json"), folder.json("lookup Paris --json"));
}

#[test]
fn an_own_place_gets_the_areas_that_it_plainly_lies_in() {
    let folder = Folder::new();
    folder.write(
        "camps.csv",
        "name,lat,lon\nInland,39.7311,-121.8412\nBorder,48.5781,7.7912\nBuoy,-30.5123,-130.1234\nOutback,-23.9812,133.6612\n",
    );
    for (name, expected) in [
        ("Inland", json!(["US", "California", "Butte County"])),
        ("Border", json!([null, null, null])),
        ("Buoy", json!([null, null, null])),
        ("Outback", json!(["AU", null, null])),
    ] {
        let place = &folder.json(&format!("lookup {name} --places camps.csv --json"))[0]["place"];
        assert_eq!(json!([place["country"], place["admin1"], place["admin2"]]), expected, "{name}");
    }
    let qualified = folder.json("lookup Inland,California --places camps.csv --json");
    assert_eq!(qualified[0]["place"]["lat"], 39.7311);
}

#[test]
fn a_radius_comes_from_its_column_or_the_kind_and_a_bad_one_costs_no_place() {
    let folder = Folder::new();
    folder.write(
        "camps.csv",
        "name,lat,lon,kind,Radius (m)\nOne,1.001,1,camp,2500\nTwo,1.002,1,camp,\nThree,1.003,1,School,wide\nFour,1.004,1,,7 km\n",
    );
    let run = folder.run(&format!("near 1 1 {ONLY_OWN}"));
    let listed: Vec<Value> = serde_json::from_str(&run.out).unwrap();
    assert_eq!(
        json!(Vec::from_iter(listed.iter().map(|each| &each["place"]["radius_km"]))),
        json!([2.5, 1.0, 0.2, 7.0])
    );
    assert!(
        run.status == 1 && run.err.contains("camps.csv:4") && run.err.contains("\"wide\" is not a radius"),
        "{}",
        run.err
    );

    // Lists had columns of this name before toposift read them.
    folder.write("camps.csv", "name,lat,lon,radius,radius\nOne,1.001,1,wide,\n");
    assert_eq!(folder.json(&format!("lookup One {ONLY_OWN}"))[0]["place"]["radius_km"], 1.5);
}

const KML: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Shelters</name><Folder>
<Placemark><name>R&#237;o Azul <![CDATA[Shelter]]></name><description>&nbsp;Open</description>
  <ExtendedData><Data name="Alias"><displayName>Also</displayName><value>the blue school;RAS 2</value></Data>
  <SchemaData><SimpleData name="type">shelter</SimpleData><SimpleData name="P-code">PE0017</SimpleData>
  <SimpleData name="radius_m">300</SimpleData></SchemaData></ExtendedData>
  <Point><coordinates> -70.125, -12.5,0 </coordinates></Point></Placemark>
</Folder></Document></kml>"#;
const GPX: &str = r#"<gpx version="1.1"><metadata><name>Shelters</name></metadata>
<wpt lat="-12.5" lon="-70.125"><name>Río Azul Shelter</name><link href="a"><type>text/html</type></link><type>shelter</type>
  <extensions><ogr:aliases>RAS 2</ogr:aliases><ogr:code>PE0017</ogr:code><ogr:radius_km>0.3</ogr:radius_km></extensions></wpt>
</gpx>"#;
const FEATURE: &str = r#"{"type": "Feature", "geometry": {"coordinates": [-70.125, -12.5, 210], "type": "Point"},
  "properties": {"Site Name": "Río Azul Shelter", "aka": ["RAS 2"], "kind": "shelter", "id": "PE0017", "radius": 0.3}}"#;

#[test]
fn map_formats_give_the_same_place_as_a_table_by_extension_or_by_opening() {
    let folder = Folder::new();
    folder.write("camps.csv", CAMPS.replace(",code", ",code,radius").replace("PE0017", "PE0017,0.3"));
    let expected = folder.json(&format!("lookup RAS 2 {ONLY_OWN}"));
    assert_eq!(expected[0]["place"]["radius_km"], 0.3);
    let collection = format!("\u{feff}{{\"features\": [{FEATURE}], \"type\": \"FeatureCollection\"}}");
    let declared = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{GPX}");
    let latin1: Vec<u8> = declared.chars().map(|letter| letter as u8).collect();
    for (name, content) in [
        ("camps.geojson", collection.as_bytes()),
        ("camps.json", FEATURE.as_bytes()),
        ("camps.KML", KML.as_bytes()),
        ("camps.gpx", GPX.as_bytes()),
        ("old.gpx", &latin1),
    ] {
        for name in [name, "download"] {
            let found = folder.write(name, content).json(&format!("lookup RAS 2 --no-world --places {name} --json"));
            assert_eq!(found, expected, "{name}");
        }
    }
}

#[test]
fn a_bad_feature_is_reported_with_its_line_and_costs_no_other() {
    let geojson = r#"{"type": "FeatureCollection", "features": [
        {"properties": {"name": "Road"}, "geometry": {"type": "LineString", "coordinates": [[1, 2], [3, 4]]}},
        {"properties": {"name": null}, "geometry": {"type": "Point", "coordinates": [1, 2]}},
        {"properties": {"name": "Lost"}, "geometry": null},
        {"properties": {"name": "Swapped"}, "geometry": {"type": "Point", "coordinates": [14.6, 120.9]}},
        17,
        {"properties": {"name": "Good"}, "geometry": {"type": "MultiPoint", "coordinates": [[1, 2]]}}]}"#;
    let kml = "<kml>\r\n\
        <Placemark><name>Road</name><LineString><coordinates>1,2 3,4</coordinates></LineString></Placemark>\r\n\
        <Placemark><Point><coordinates>1,2</coordinates></Point></Placemark>\r\n\
        <Placemark><name>Lost</name></Placemark>\r\n\
        <Placemark><name>Commas</name><Point><coordinates>1,5,2,5</coordinates></Point></Placemark>\r\n\
        <Placemark><name>Good</name><MultiGeometry><Polygon/><Point><coordinates>1,2</coordinates></Point></MultiGeometry>\
        </Placemark></kml>";
    let gpx = "<gpx>\n<trk><name>Walk</name><trkseg><trkpt lat='1' lon='2'/></trkseg></trk>\n<wpt lat='1' lon='2'/>\n\
               <wpt lon='2'><name>Lost</name></wpt>\n<wpt lat='2' lon='1'><name>Good</name></wpt></gpx>";
    let folder = Folder::new();
    for (name, content, causes) in [
        ("a.geojson", geojson, &["LineString", "no name", "no position", "swapped", "not GeoJSON"][..]),
        ("a.kml", kml, &["LineString", "no name", "no position", "not a longitude and a latitude"]),
        ("a.gpx", gpx, &["track", "no name", "no latitude"]),
    ] {
        let run = folder.write(name, content).run(&format!("near 2 1 --no-world --places {name} --json"));
        assert_eq!((run.status, run.err.lines().count()), (1, causes.len()), "{}", run.err);
        let listed: Vec<Value> = serde_json::from_str(&run.out).unwrap();
        assert_eq!(
            json!([listed.len(), listed[0]["place"]["name"], listed[0]["distance_km"]]),
            json!([1, "Good", 0.0])
        );
        for ((line, message), cause) in (2..).zip(run.err.lines()).zip(causes) {
            assert!(message.contains(&format!("{name}:{line}: ")) && message.contains(cause), "{message}");
        }
    }
}

#[test]
fn a_broken_map_file_stops_the_run() {
    let folder = Folder::new();
    for (name, content, cause) in [
        ("a.geojson", &FEATURE[..FEATURE.len() - 2], "a.geojson:2: it is not GeoJSON"),
        ("a.geojson", r#"{"features": []}"#, "no usable places"),
        ("a.kml", &KML[..KML.len() - 6], "a.kml:8: it is not KML or GPX: it is cut short"),
        ("a.gpx", "<html></html>", "root element is \"html\""),
        ("a.kmz", "PK", "unzip it"),
    ] {
        folder.write(name, content).assert_refuses(&format!("lookup A --places {name}"), cause);
    }
}

#[test]
fn a_column_tagged_as_a_type_is_never_the_name() {
    let folder = Folder::new();
    folder
        .write("camps.csv", "kind,Site,Label,y,x\n,#loc+type,#loc+en,#geo+lat,#geo+lon\ncamp,informal,Heron,1.5,2.5\n");
    assert_eq!(folder.json(&format!("near 1 2 {ONLY_OWN}"))[0]["place"]["name"], "Heron");
    folder.write("camps.csv", "kind,Class,y,x\n,#loc+type,#geo+lat,#geo+lon\ncamp,informal,1.5,2.5\n");
    folder.assert_refuses(&format!("near 1 2 {ONLY_OWN}"), "lacks a name");
}
