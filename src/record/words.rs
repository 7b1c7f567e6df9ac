//! Texts and places as a line for people to read.

use super::PlaceJson;
pub use super::printable::printable;
use crate::gazetteer::Place;

/// "Chico, California, US (PPL)"
pub fn describe(place: &Place) -> String {
    in_words(&(*place).into())
}

pub fn in_words(place: &PlaceJson) -> String {
    if place.name.is_empty() {
        return format!("the point {:.4}, {:.4}", place.lat, place.lon);
    }
    let admin1 = place.admin1.filter(|&admin1| admin1 != place.name);
    let name = place.full_name();
    let names: Vec<_> = [Some(&*name), admin1, place.country].into_iter().flatten().collect();
    let source = match place.point_source {
        "own" => "",
        "parent" => "its parent's point",
        _ => "approximate",
    };
    let notes: Vec<_> = [place.feature_code, place.code.unwrap_or_default(), source]
        .into_iter()
        .filter(|note| !note.is_empty())
        .collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    printable(&(names.join(", ") + &notes))
}
