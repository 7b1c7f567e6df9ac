//! Gives each name its place: the tagger's names go in, and each comes out with a [`Ranking`] of its candidates.
//!
//! A `batch` of names is sorted into `groups` that each mean one place. `lookup` finds a group's places in the gazetteer,
//! and `candidate` gives them a first score. Three `rounds` weigh them against the `context`, which is where the text's
//! other names may be. In the last, the `ranker` reads the `features` of the `shortlist`. Then `home` holds the winners to
//! the home area, and `doubts` and `anchors` may take a place away again. `focus` picks the place of the whole text.
//! With a pack of streets, `addresses` then finds those, with the batch's places to go by.

pub mod addresses;
mod anchors;
mod area;
mod batch;
mod candidate;
mod context;
mod coordinates;
mod doubts;
mod far;
mod features;
mod focus;
mod groups;
mod home;
pub mod local_confidence;
mod lookup;
mod options;
mod point_focus;
mod ranker;
mod ranking;
mod recent;
mod roles;
mod rounds;
pub mod short_codes;
mod shortlist;
mod surroundings;

pub use area::Area;
pub use batch::{Batch, Resolved, Scratch};
pub use candidate::prior;
pub use coordinates::NearestCoordinate;
#[cfg(feature = "internals")]
pub use far::FAR_FEATURES;
#[cfg(feature = "internals")]
pub use features::FEATURES;
pub use focus::Focus;
pub use lookup::{Lookup, Variant};
pub use options::{Options, Resolver};
pub use point_focus::PointFocus;
pub use ranker::Ranker;
#[cfg(feature = "internals")]
pub use ranker::{RANKER_SECTION, StoredRanker};
pub use ranking::{Ranking, Reason};
pub use roles::Role;
