//! The committed world pack.

use std::path::Path;

use toposift::{Engine, FileInfo, PointSource};

use crate::support::*;

fn table(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../models/world").join(name)).unwrap()
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

#[test]
fn each_kind_of_name_leads_to_its_place() {
    let engine = Engine::new().unwrap();
    let expected = [
        ("Sunamganj", "Sunāmganj"),
        ("U.S.", "United States"),
        ("W.Va.", "West Virginia"),
        ("NSW", "New South Wales"),
        ("Burma", "Myanmar"),
        ("Bombay", "Mumbai"),
        ("Turks", "Turkey"),
        ("Pacific", "Pacific Ocean"),
        ("Nile River", "Nile"),
        ("Everest", "Mount Everest"),
        ("Mideast", "Middle East"),
        ("Balkan", "Balkans"),
        ("Iceland", "Iceland"),
        ("Москва", "Moscow"),
    ];
    for (name, place) in expected {
        assert_eq!(named(&engine, name).first().map(|place| place.name), Some(place), "{name}");
    }
    assert_eq!(named(&engine, "Mississippi")[0].feature_code, "ADM1");
}

#[test]
fn it_holds_all_that_its_tables_and_credits_list() {
    let engine = Engine::new().unwrap();
    for row in rows(&(table("regions.tsv") + &table("peaks.tsv"))) {
        let is_it = |place: &toposift::Place| {
            place.point_source == PointSource::Approximate && place.point.lat() == row[2].parse::<f64>().unwrap()
        };
        assert!(named(&engine, row[0]).iter().any(is_it), "{row:?}");
    }
    for row in rows(&table("names.tsv")) {
        let (name, wanted) = if row[2] == "id" { (row[1], row[0]) } else { (row[0], row[1]) };
        let is_it = |place: &toposift::Place| match wanted.parse() {
            Ok(id) => place.geonameid == Some(id),
            Err(_) => place.name == wanted,
        };
        assert!(named(&engine, name).iter().any(is_it), "{row:?}");
    }
    let credits = table("CREDITS.md");
    let listed: Vec<_> = credits.lines().filter_map(|line| line.strip_prefix("- ")).collect();
    assert_eq!(FileInfo::of_world().unwrap().credits[1..], listed);
}
