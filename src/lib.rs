//! An offline geoparser: it finds the place names in text, says whether each is meant literally, and gives
//! each its [GeoNames](https://www.geonames.org) entry and coordinates.
//!
//! A world gazetteer and a model are built in, so there is nothing to download. Once a [`Parser`] is made, parsing
//! allocates nothing, does no I/O and cannot fail. The price is that mentions come to a visitor, not in a list.
//! [`Parser::parse_record`] gathers them into one owned value, which serialises as the command line's JSON.
//!
//! ```
//! let engine = toposift::Engine::new()?;
//! let mut parser = engine.parser();
//!
//! let mut found = Vec::new();
//! parser.parse("Floods cut the road from Sylhet to Sunamganj.", |mention| {
//!     if let Some(place) = mention.place() {
//!         found.push((mention.text(), place.country, place.point.lat().round()));
//!     }
//! });
//! assert_eq!(found, [("Sylhet", Some("BD"), 25.0), ("Sunamganj", Some("BD"), 25.0)]);
//! # Ok::<(), toposift::Error>(())
//! ```
//!
//! Threads share one [`Engine`], and each makes its own parser. An [`OwnedParser`] can be kept in a struct and sent
//! between threads. [`EngineBuilder`] adds gazetteer packs and places of your own, and [`Options`] gives a text a home
//! area.
//!
//! Depend on the crate with `default-features = false` to leave out the command line's crates.

mod engine;
mod gazetteer;
mod geo;
mod language;
mod pack;
mod phrases;
mod resolver;
mod tagger;
mod text;

#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod eval;
#[cfg(feature = "cli")]
mod read;
#[cfg(feature = "cli")]
mod record;
/// The library alone has only the owned result of it.
#[cfg(not(feature = "cli"))]
mod record {
    pub mod parsed;
}
#[cfg(feature = "station")]
mod station;
#[cfg(feature = "cli")]
mod write;

// Not stable interfaces: any release may change them.
#[cfg(feature = "bindings")]
#[doc(hidden)]
pub mod bindings;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "profiles")]
#[doc(hidden)]
pub use engine::profile;

pub use engine::{
    Capacities, Engine, EngineBuilder, FileInfo, GazetteerInfo, Mention, MentionKind, NameMatch, OwnedParser, Parser,
    Summary,
};
pub use gazetteer::streets::Line;
pub use gazetteer::{AdminArea, OsmId, OwnPlace, Place, PointSource};
pub use geo::Point;
pub use language::streets::HouseNumber;
pub use pack::{Defect, Error};
pub use record::parsed::{Alternative, Evidence, Extras, ParsedArea, ParsedMention, ParsedPlace, ParsedRecord};
pub use resolver::{Area, Options, Reason, Resolver};
pub use tagger::{ToponymType, Usage};
