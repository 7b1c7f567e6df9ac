//! Made-up reports about real towns, from which a home area can be learned, or cannot.

// Each test binary uses its own part of this.
#![allow(dead_code)]

/// Around Oxford, Alabama.
pub const ALABAMA: [&str; 6] = ["Anniston", "Talladega", "Gadsden", "Pell City", "Sylacauga", "Attalla"];
pub const NEPAL: [&str; 6] = ["Kathmandu", "Bhaktapur", "Kirtipur", "Banepa", "Dhulikhel", "Hetauda"];
pub const WORLD_NEWS: [&str; 12] =
    ["London", "Kyiv", "Brazil", "Lagos", "Reading", "Tokyo", "Luton", "Canada", "Lima", "Cairo", "Slough", "Manila"];

/// A line each, going round the places.
pub fn reports(places: &[&str], count: usize) -> String {
    places.iter().cycle().take(count).map(|place| format!("Flooding in {place} has closed roads.\n")).collect()
}
