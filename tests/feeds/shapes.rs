//! A record's own geometry, where feeds strain it.

use serde_json::{Value, json};

use crate::folder::Folder;

fn drawn(name: &str, content: impl AsRef<[u8]>) -> Value {
    Folder::new().write(name, content).json(&format!("parse {name} --output-format geojson"))["features"][0]["geometry"]
        .clone()
}

fn block(language: &str, polygons: &[&str]) -> String {
    let areas: String = polygons.iter().map(|ring| format!("<area><polygon>{ring}</polygon></area>")).collect();
    format!("<info><language>{language}</language>{areas}</info>")
}

#[test]
fn a_polygon_is_cut_at_the_antimeridian_however_its_longitudes_are_counted() {
    let west = [[180.0, -16.0], [178.0, -16.0], [178.0, -18.0], [180.0, -18.0], [180.0, -16.0]];
    let east = [[-180.0, -18.0], [-179.0, -18.0], [-179.0, -16.0], [-180.0, -16.0], [-180.0, -18.0]];
    let expected = json!({"type": "MultiPolygon", "coordinates": [[west], [east]]});
    for lon in [-179, 181] {
        let ring = format!("-18,178 -18,{lon} -16,{lon} -16,178 -18,178");
        assert_eq!(drawn("a.cap", format!("<alert>{}</alert>", block("en", &[&ring]))), expected);
        let geometry = json!({"type": "Polygon", "coordinates": [[[178, -18], [lon, -18], [lon, -16], [178, -16]]]});
        assert_eq!(drawn("a.json", json!({"text": "", "geometry": geometry}).to_string()), expected);
    }
    assert_eq!(drawn("a.csv", "text,lat,lon\nx,-13.8,188.2\n")["coordinates"], json!([-171.8, -13.8]));
}

#[test]
fn one_bad_polygon_does_not_cost_the_others() {
    let infos = block("en", &["1,1 1,2", "1,1 1,2 2,2", "1,1 x,2 2,2", "3,3 3,4 4,4"]);
    assert_eq!(drawn("a.cap", format!("<alert>{infos}</alert>"))["coordinates"].as_array().unwrap().len(), 2);
    let geometry =
        json!({"type": "MultiPolygon", "coordinates": [[[[1, 99], [2, 1], [2, 2]]], [[[1, 1], [2, 1], [2, 2]]]]});
    assert_eq!(drawn("a.json", json!({"text": "", "geometry": geometry}).to_string())["type"], "Polygon");
}

#[test]
fn a_polygon_that_only_another_language_has_is_kept_and_one_that_both_have_is_not_doubled() {
    let infos = block("fr", &["1,1 1,2 2,2", "3,3 3,4 4,4"]) + &block("en", &["1.0,1 1,2 2,2"]);
    assert_eq!(drawn("a.cap", format!("<alert>{infos}</alert>"))["coordinates"].as_array().unwrap().len(), 2);
}
