//! `--learn-home`: records go in, in their order, and the home area that the recent ones show comes out.
//!
//! [`clues`] reads where a record may be about, the [`learner`] weighs that, and a [`Scout`] joins them to an engine.

mod clues;
mod cluster;
mod learner;
mod scout;

pub use clues::Clue;
pub use learner::Learner;
#[cfg(feature = "station")]
pub use scout::change_in_words;
pub use scout::{NamedHome, Scout};

use crate::geo::Point;

/// A learned home area. Its figures are rounded, so that what the user is told is what is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Home {
    pub centre: Point,
    pub radius_km: f64,
}
