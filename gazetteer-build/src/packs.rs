//! The parts of toposift that write packs and read lists of places, compiled from the library's own source files.
//!
//! Depending on the library would link tract, which no linker can leave out: it registers itself at start-up. A Cargo
//! feature cannot leave it out either, since a workspace's packages share their features. These modules import nothing
//! from the tagger or above, so they compile alone.
#![allow(dead_code, unused_imports, reason = "the rest of the library, which uses them, is not here")]
#![allow(missing_docs, reason = "only the binary beside it uses these, and the library keeps them private")]
#![allow(unexpected_cfgs, reason = "they name the library's Cargo features")]

#[path = "../../src/engine/capacities.rs"]
mod capacities;
#[path = "../../src/gazetteer/mod.rs"]
mod gazetteer;
#[path = "../../src/geo/mod.rs"]
mod geo;
#[path = "../../src/language/mod.rs"]
mod language;
#[path = "../../src/pack/mod.rs"]
mod pack;
#[path = "../../src/phrases/mod.rs"]
mod phrases;
#[path = "../../src/engine/profile.rs"]
pub mod profile;
#[path = "../../src/text/mod.rs"]
mod text;

/// The reader of `--places`, and what it needs.
#[path = "../../src/read"]
mod read {
    mod degrees;
    mod error;
    mod lines;
    pub mod places;
    mod radius;
    mod table;

    pub use error::{Cause, Error, Notice};

    // `error` also names the faults of messages, which no list can have.
    const MAX_DEPTH: usize = 128;
    mod geometry {
        pub type GeometryError = std::convert::Infallible;
    }
}

#[path = "../../src/record"]
mod record {
    pub mod header;
    pub mod printable;

    // Another fault that only messages have.
    pub type FieldTooLong = std::convert::Infallible;
}

use capacities::Capacities;
pub use gazetteer::areas::{AreaWriter, LEVELS, OwnedOutline, Polygon, StoredArea};
pub use gazetteer::map_lines::{LineKind, MapLineWriter};
pub use gazetteer::streets::writer::{StreetRow, StreetWriter};
pub use gazetteer::streets::{House, Junction, KeyKind, StreetPosting};
pub use gazetteer::translation_writer::TranslationWriter;
pub use gazetteer::translations::{TRANSLATIONS, language_tag, widening};
pub use gazetteer::{
    About, Feature as FeatureKind, Gazetteer, Kind, Layer, NameKind, OsmId, OwnPlaces, PointSource, Posting, Region,
    Row, Writer, are_twins,
};
pub use geo::{Bounds, Point, plane};
pub use language::streets as street_words;
pub use language::{Generic, strip_generic};
pub use pack::{Pack, PackFile, write as write_pack};
pub use read::places as place_lists;
pub use text::{Key, Tokens, fold_name};
