//! The base map: the packs' lines, and the user's own tiles.

use serde_json::json;

use crate::folder::Folder;

/// Only its start tells its kind.
const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n north-east";

/// It has the north-eastern tile of zoom 1. MBTiles counts rows from the south.
pub fn write_mbtiles(folder: &Folder) {
    let file = rusqlite::Connection::open(folder.path("map.mbtiles")).unwrap();
    file.execute_batch(
        "CREATE TABLE metadata (name, value); CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data);
         INSERT INTO metadata VALUES ('attribution', '© Mappers')",
    )
    .unwrap();
    file.execute("INSERT INTO tiles VALUES (1, 1, 1, ?)", [PICTURE]).unwrap();
}

/// The same, as https://github.com/protomaps/PMTiles/blob/main/spec/v3/spec.md gives it.
fn pmtiles() -> Vec<u8> {
    // One entry: its tile's id, its run, its length, and its offset plus one.
    let (directory, metadata) = ([1, 4, 1, PICTURE.len() as u8, 1], r#"{"attribution":"© Mappers"}"#.as_bytes());
    let tiles_at = 132 + metadata.len();
    let numbers = [127, 5, 132, metadata.len(), tiles_at, 0, tiles_at, PICTURE.len(), 1, 1, 1];
    let numbers = numbers.map(|number| (number as u64).to_le_bytes()).concat();
    // Clustered, with no compression, of PNG, at zoom 1 alone.
    let kinds = [1, 1, 1, 2, 1, 1];
    [b"PMTiles\x03", &numbers[..], &kinds, &[0; 25], &directory, metadata, PICTURE].concat()
}

#[test]
fn both_formats_give_their_tiles_and_their_credit() {
    let folder = Folder::new();
    write_mbtiles(folder.write("map.pmtiles", pmtiles()));
    for file in ["map.mbtiles", "map.pmtiles"] {
        let station = folder.watch(&format!("--tiles {file}"));
        let tiles = station.get("/map/about")["tiles"].take();
        assert_eq!(
            [&tiles["attribution"], &tiles["is_vector"], &tiles["max_zoom"]],
            [&json!("© Mappers"), &json!(false), &json!(1)]
        );
        let tile = station.request("GET /tiles/1/1/0", &[], b"");
        assert!(tile.body.ends_with("north-east") && tile.head.contains("image/png"), "{file}: {}", tile.head);
        for (tile, status) in [("1/1/1", 204), ("1/9/0", 204), ("99/0/0", 204), ("1/-1/0", 404)] {
            assert_eq!(station.request(&format!("GET /tiles/{tile}"), &[], b"").status, status, "{file} {tile}");
        }
    }
}

#[test]
fn a_file_that_has_no_tiles_is_refused_by_its_name() {
    let folder = Folder::new();
    folder.write("notes.pmtiles", "notes").write("cut.pmtiles", &pmtiles()[..170]);
    rusqlite::Connection::open(folder.path("other.mbtiles")).unwrap().execute("CREATE TABLE roads (name)", []).unwrap();
    for file in ["notes.pmtiles", "cut.pmtiles", "other.mbtiles", "gone.mbtiles"] {
        folder.assert_refuses(&format!("watch --listen 127.0.0.1:0 --tiles {file}"), &format!("{file}: "));
    }
}

#[test]
fn a_view_has_the_packs_streets_borders_and_towns_and_only_its_own() {
    let folder = Folder::new();
    folder.write("town.pack", include_bytes!("../data/v1-streets.pack"));
    folder.write("areas.pack", include_bytes!("../data/v1-areas.pack"));
    let station = folder.watch("--gazetteer town.pack --gazetteer areas.pack");
    for (view, expected) in [
        ("39.79,-3.61,39.82,-3.58&zoom=15", [true, true, false]),
        ("39.5,-3.9,40.2,-3.3&zoom=9", [false, true, true]),
        ("10,10,10.1,10.1&zoom=15", [false; 3]),
    ] {
        let map = station.get(&format!("/map?bbox={view}")).to_string();
        assert_eq!(["Union Street", "Lower Reach", "Kilifi"].map(|name| map.contains(name)), expected, "{view}");
    }
}
