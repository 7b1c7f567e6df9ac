//! OGC API - Features.

use std::process::Command;

use serde_json::Value;

use crate::documents::alert;
use crate::folder::{Folder, Run};
use crate::running::Station;

/// It has 260 live features, two to a message, with a drill and some messages that have none.
fn station(folder: &Folder) -> Station<'_> {
    let line = |number| format!("Fire at 1.{number:03}N 31.0E and at 2.{number:03}N 32.0E\nquiet\n");
    folder
        .write("in/a.log", String::from_iter((0..130).map(line)))
        .write("in/b.cap", alert("b", "Exercise", "Alert", ""));
    let station = folder.watch("in");
    station.wait_for(261);
    station
}

fn features(station: &Station, path: &str) -> Vec<Value> {
    let (mut next, mut all) = (Some(format!("/ogc/collections/{path}")), Vec::new());
    while let Some(path) = next {
        let page = station.get(&path);
        all.extend(page["features"].as_array().unwrap().iter().cloned());
        let link = page["links"].as_array().unwrap().iter().find(|link| link["rel"] == "next");
        next = link.map(|link| link["href"].as_str().unwrap().split_once(&station.address).unwrap().1.into());
    }
    all
}

#[test]
fn pages_hold_each_feature_once_and_filter_by_place_and_time() {
    let folder = Folder::new();
    let station = station(&folder);
    let all = features(&station, "all/items?limit=100000");
    assert_eq!((features(&station, "all/items?limit=7"), all.len()), (all.clone(), 261));
    for (path, count) in [
        ("live/items", 260),
        ("live/items?bbox=30,1,31.5,1.0495&limit=9", 50),
        ("live/items?datetime=../2001-01-01T00:00:00Z", 0),
        ("live/items?datetime=2001-01-01T00:00:00Z/..", 260),
    ] {
        assert_eq!(features(&station, path).len(), count, "{path}");
    }
    let one = station.get(&format!("/ogc/collections/all/items/{}", all[5]["id"].as_str().unwrap()));
    assert_eq!(one["geometry"], all[5]["geometry"]);
    for (path, status) in
        [("none/items", 404), ("all/items/999-0", 404), ("all/items?limit=0", 400), ("all/items?x=1", 400)]
    {
        assert_eq!(station.request(&format!("GET /ogc/collections/{path}"), &[], b"").status, status, "{path}");
    }
}

#[test]
#[ignore = "needs GDAL's ogrinfo"]
fn gdal_pages_through_them_all() {
    let folder = Folder::new();
    let station = station(&folder);
    for (flags, count) in [(&[][..], 260), (&["-spat", "30", "1", "31.5", "1.5"], 130)] {
        let mut ogrinfo = Command::new("ogrinfo");
        ogrinfo.env("NO_PROXY", "*").env("no_proxy", "*").args(["-oo", "PAGE_SIZE=40"]).args(flags);
        let run = Run::of(ogrinfo.args([&format!("OAPIF:http://{}/ogc", station.address), "live"]).output().unwrap());
        assert_eq!((run.out.matches("  POINT (").count(), run.err.as_str()), (count, ""));
    }
}
