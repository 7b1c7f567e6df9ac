//! The tags of OpenStreetMap that make a landmark, each with its GeoNames feature code.

use super::tags::Tags;

#[derive(Debug, PartialEq)]
pub struct LandmarkKind {
    key: &'static str,
    /// With a space between them.
    values: &'static str,
    pub class: char,
    pub code: &'static str,
    /// The population that one ranks as, where it has none. From 1,000, a name of everyday words is found.
    pub prominence: u64,
    /// What its name is not whole without, if it is only one word: "Montana" is "Hotel Montana".
    pub noun: &'static str,
}

const fn kind(
    key: &'static str,
    values: &'static str,
    class: char,
    code: &'static str,
    prominence: u64,
    noun: &'static str,
) -> LandmarkKind {
    LandmarkKind { key, values, class, code, prominence, noun }
}

pub static RIVER: LandmarkKind = kind("waterway", "", 'H', "STM", 300, "");
pub static BRIDGE: LandmarkKind = kind("man_made", "bridge", 'S', "BDG", 1000, "Bridge");
/// A building that has an entry in Wikidata.
static KNOWN_BUILDING: LandmarkKind = kind("building", "", 'S', "BLDG", 100, "Building");

/// The first that fits counts.
static KINDS: [LandmarkKind; 34] = [
    kind("place", "city", 'P', "PPL", 50_000, ""),
    kind("place", "town", 'P', "PPL", 5000, ""),
    kind("place", "village", 'P', "PPL", 300, ""),
    kind("place", "hamlet isolated_dwelling locality", 'P', "PPLL", 0, ""),
    kind("place", "borough suburb quarter neighbourhood", 'P', "PPLX", 5000, ""),
    kind("place", "square", 'S', "SQR", 1000, "Square"),
    kind("place", "island islet", 'T', "ISL", 100, "Island"),
    kind("amenity", "hospital", 'S', "HSP", 1000, "Hospital"),
    kind("amenity", "clinic", 'S', "HSPC", 100, "Clinic"),
    kind("amenity", "school kindergarten", 'S', "SCH", 100, "School"),
    kind("amenity", "college university", 'S', "UNIV", 1000, "University"),
    kind("amenity", "place_of_worship", 'S', "CTRR", 100, "Church"),
    kind("amenity", "marketplace", 'S', "MKT", 1000, "Market"),
    kind("amenity", "police", 'S', "PP", 100, "Police Station"),
    kind("amenity", "fire_station", 'S', "FCL", 100, "Fire Station"),
    kind("amenity", "townhall courthouse", 'S', "ADMF", 100, "Hall"),
    kind("amenity", "library", 'S', "LIBR", 100, "Library"),
    kind("amenity", "prison", 'S', "PRN", 100, "Prison"),
    kind("amenity", "community_centre", 'S', "CTRCM", 100, "Centre"),
    kind("amenity", "refugee_site", 'S', "CMPRF", 1000, "Camp"),
    kind("amenity", "bus_station", 'S', "BUSTN", 100, "Bus Station"),
    kind("amenity", "ferry_terminal", 'S', "FYT", 100, "Ferry Terminal"),
    kind("railway", "station halt", 'S', "RSTN", 1000, "Station"),
    kind("aeroway", "aerodrome", 'S', "AIRP", 1000, "Airport"),
    kind("leisure", "park nature_reserve", 'L', "PRK", 100, "Park"),
    kind("leisure", "stadium", 'S', "STDM", 1000, "Stadium"),
    kind("landuse", "cemetery", 'S', "CMTY", 100, "Cemetery"),
    kind("shop", "mall", 'S', "MALL", 100, "Mall"),
    kind("tourism", "museum", 'S', "MUS", 100, "Museum"),
    kind("tourism", "attraction", 'S', "BLDG", 100, "Building"),
    kind("tourism", "hotel", 'S', "HTL", 0, "Hotel"),
    kind("natural", "water bay", 'H', "LK", 100, "Lake"),
    kind("natural", "peak", 'T', "MT", 100, "Mount"),
    kind("natural", "beach", 'T', "BCH", 100, "Beach"),
];

impl LandmarkKind {
    pub fn of(tags: &Tags) -> Option<&'static LandmarkKind> {
        let fits = |kind: &&LandmarkKind| {
            tags.get(kind.key).is_some_and(|value| kind.values.split(' ').any(|known| known == value))
        };
        let is_known_building = tags.get("building").and(tags.get("wikidata")).is_some();
        KINDS.iter().chain([&BRIDGE]).find(fits).or(is_known_building.then_some(&KNOWN_BUILDING))
    }
}
