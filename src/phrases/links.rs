//! Positions in links to maps: a cursor at a number goes in, and OpenStreetMap's marker or view comes out.
//!
//! Other maps write "latitude,longitude", which `degrees` reads, with what this knows of links.

use super::cursor::{Cursor, Number};
use super::{Coordinate, Meaning, Phrase};
use crate::geo::{Point, cell_radius_km};
use crate::language::is_any;

pub const ESCAPED_COMMAS: [&str; 2] = ["%2C", "%2c"];
/// The parameters under which the maps of Google, Apple and OpenStreetMap take a position.
const POSITION_KEYS: &str = "q query ll sll center marker markers viewpoint origin destination saddr daddr";
const VIEW: &str = "#map=";
const MARKER_KEYS: [&str; 2] = ["mlat=", "mlon="];
/// How far past a marker's first half its link is read.
const MAX_LINK_BYTES: usize = 256;
const MAX_ZOOM: f64 = 25.0;

/// The marker or the view whose first digit is at `number`.
pub fn read(number: Cursor) -> Option<Phrase> {
    if number.before().ends_with(VIEW.as_bytes()) {
        return view(number);
    }
    let value = number.moved_back(usize::from(number.before().ends_with(b"-")));
    let key = MARKER_KEYS.into_iter().find(|key| value.before().ends_with(key.as_bytes()))?;
    marker(Some(value.moved_back(key.len())).filter(Cursor::is_at_start)?)
}

/// Whether what starts here is the value of a parameter such as "?q=".
pub fn is_position_value(start: Cursor) -> bool {
    let (key, at_key) = start.word_before(b"=");
    matches!(at_key.before(), [.., b'?' | b'&' | b';']) && start.before().ends_with(b"=") && is_any(key, POSITION_KEYS)
}

pub fn starts_with_escape(bytes: &[u8]) -> bool {
    matches!(bytes, [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit())
}

/// "17/27.7012/85.3204": a zoom level, and the middle of what was on the screen.
fn view(mut cursor: Cursor) -> Option<Phrase> {
    let zoom = cursor.number(b".").filter(|zoom| zoom.value <= MAX_ZOOM && cursor.eat(&["/"]))?;
    let start = cursor.at;
    let lat = signed(&mut cursor).filter(|_| cursor.eat(&["/"]))?;
    let lon = signed(&mut cursor)?;
    let mut coordinate = coordinate(lat, lon)?;
    // What was meant is only somewhere near the middle, so the cell is one tile of the map.
    let tile_width = 360.0 / zoom.value.exp2();
    let tile_height = tile_width * coordinate.point.lat.to_radians().cos();
    coordinate.radius_km = coordinate.radius_km.max(cell_radius_km(coordinate.point, tile_height, tile_width));
    Some(Phrase { span: start..cursor.at, meaning: Meaning::Coordinate(coordinate) })
}

/// "mlat=27.7012&mlon=85.3204", in either order. Its span takes in the link's view, which then is no second position.
fn marker(start: Cursor) -> Option<Phrase> {
    let is_in_link = |byte: &&u8| byte.is_ascii_graphic() && !b"\"<>".contains(byte);
    let link = &start.rest()[..start.rest().iter().take(MAX_LINK_BYTES).take_while(is_in_link).count()];
    let after = |key: &str| {
        let mut value = start;
        value.at += link.windows(key.len()).position(|window| window == key.as_bytes())? + key.len();
        Some(value)
    };
    let [mut at_lat, mut at_lon] = [after(MARKER_KEYS[0])?, after(MARKER_KEYS[1])?];
    let coordinate = coordinate(signed(&mut at_lat)?, signed(&mut at_lon)?)?;
    let view_end = after(VIEW).and_then(view).map_or(0, |view| view.span.end);
    Some(Phrase { span: start.at..at_lat.at.max(at_lon.at).max(view_end), meaning: Meaning::Coordinate(coordinate) })
}

fn signed(cursor: &mut Cursor) -> Option<Number> {
    let sign = if cursor.eat(&["-"]) { -1.0 } else { 1.0 };
    cursor.number(b".").map(|number| Number { value: sign * number.value, ..number })
}

fn coordinate(lat: Number, lon: Number) -> Option<Coordinate> {
    let point = Point::checked(lat.value, lon.value)?.rounded();
    Some(Coordinate { point, radius_km: cell_radius_km(point, lat.step(), lon.step()), is_unmarked: false })
}
