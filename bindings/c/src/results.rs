//! What callbacks get: the library's mention or place goes in, and a struct that borrows from it comes out.
//!
//! A field is only ever added at the end of its struct.

use std::ffi::{c_char, c_void};
use std::marker::PhantomData;

use toposift::OsmId;

use crate::labels::{Kind, Match, OsmType, PointSource, Type, Usage};

/// UTF-8 that does not end in NUL: print it with "%.*s". `data` is never NULL. What is unknown has the length 0.
#[repr(C)]
pub struct Text<'a> {
    data: *const c_char,
    length: usize,
    borrowed: PhantomData<&'a str>,
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        // An empty Rust string may point anywhere, and C's functions want a real address.
        let data = if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() };
        Text { data, length: text.len(), borrowed: PhantomData }
    }
}

impl<'a> From<Option<&'a str>> for Text<'a> {
    fn from(text: Option<&'a str>) -> Self {
        text.unwrap_or_default().into()
    }
}

/// A gazetteer entry, or a bare point that a text spells out.
#[repr(C)]
pub struct Place<'a> {
    /// The size of this struct in the library that is running.
    size: usize,
    /// For the library's own use. Here, it leaves no padding at the end on 32 bits, where a new field could hide.
    pub internal: *const c_void,
    /// 0 for points, your own places and features from other sources.
    geonameid: u32,
    point_source: PointSource,
    /// WGS 84 degrees.
    lat: f64,
    lon: f64,
    /// About how far from the point the thing meant may be.
    radius_km: f32,
    osm_type: OsmType,
    osm_id: u64,
    /// 0 if unknown.
    population: u64,
    /// Empty for an offset or a coordinate.
    name: Text<'a>,
    /// GeoNames' code, or the kind of an own place.
    feature_code: Text<'a>,
    /// ISO 3166-1 alpha-2.
    country: Text<'a>,
    /// The name of its first-level division, such as a state.
    admin1: Text<'a>,
    /// The name of its second-level division, such as a county.
    admin2: Text<'a>,
    /// The code that you gave an own place, or the P-code of an area.
    code: Text<'a>,
    /// For a junction, the street that meets the one in `name`.
    cross_street: Text<'a>,
    /// For an address, its number on the street in `name`.
    house_number: Text<'a>,
}

impl<'a> Place<'a> {
    pub fn new(place: &'a toposift::Place) -> Self {
        let (osm_type, osm_id) = match place.osm_id {
            Some(OsmId::Node(number)) => (OsmType::Node, number),
            Some(OsmId::Way(number)) => (OsmType::Way, number),
            Some(OsmId::Relation(number)) => (OsmType::Relation, number),
            _ => (OsmType::None, 0),
        };
        Place {
            size: size_of::<Place>(),
            geonameid: place.geonameid.unwrap_or(0),
            point_source: place.point_source.into(),
            lat: place.point.lat(),
            lon: place.point.lon(),
            radius_km: place.radius_km,
            osm_type,
            osm_id,
            population: place.population,
            name: place.name.into(),
            feature_code: place.feature_code.into(),
            country: place.country.into(),
            admin1: place.admin1.into(),
            admin2: place.admin2.into(),
            code: place.code.into(),
            cross_street: place.cross_street.into(),
            house_number: place.house_number.as_ref().map(|number| number.as_str()).into(),
            internal: std::ptr::from_ref(place).cast(),
        }
    }
}

/// A place that a text mentions.
#[repr(C)]
pub struct Mention<'a> {
    /// The size of this struct in the library that is running.
    size: usize,
    /// Its words, in the text that you gave.
    text: Text<'a>,
    /// In bytes. The end is exclusive.
    start: usize,
    end: usize,
    /// In Unicode scalar values.
    char_start: usize,
    char_end: usize,
    kind: Kind,
    usage: Usage,
    toponym_type: Type,
    name_match: Match,
    /// The probability that it is a toponym and, if it has a place, that this is within 161 km of the right one.
    confidence: f32,
    /// The probability that what was meant lies within the radius of its place. 0 if it has none.
    local_confidence: f32,
    /// Whether the offset before it starts from it, as from Chico in "12 km NNE of Chico". Nothing need be there.
    is_anchor: bool,
    /// NULL if the gazetteer lacks the name, no candidate is likely enough, or it is a homonym.
    place: Option<&'a Place<'a>>,
}

impl Mention<'_> {
    /// Its place is on this call's stack, so it cannot be returned.
    pub fn lend<T>(mention: &toposift::Mention, visit: impl FnOnce(&Mention) -> T) -> T {
        let found = mention.place();
        let place = found.as_ref().map(Place::new);
        visit(&Mention {
            size: size_of::<Mention>(),
            text: mention.text().into(),
            start: mention.range().start,
            end: mention.range().end,
            char_start: mention.char_range().start,
            char_end: mention.char_range().end,
            kind: mention.kind().into(),
            usage: mention.usage().into(),
            toponym_type: mention.toponym_type().into(),
            name_match: mention.name_match().map_or(Match::None, Match::from),
            confidence: mention.confidence(),
            local_confidence: mention.local_confidence().unwrap_or(0.0),
            is_anchor: mention.is_anchor(),
            place: place.as_ref(),
        })
    }
}
