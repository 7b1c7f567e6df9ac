//! The part of the tagger that reads every language but English. `routing` says which tokens are its own, and `features`
//! describes them.

pub mod features;
mod routing;

pub use routing::Routing;
#[cfg(feature = "internals")]
pub use routing::{ROUTING_SECTION, StoredRouting};

use super::part::{Part, Sections};
use super::product::Arithmetic;
use crate::pack::{Defect, Pack};

/// Where a model keeps this part.
pub const SECTIONS: Sections =
    Sections { meta: "m-tagger", vocabulary: "m-pieces", rows: "m-rows", gate: "m-gate", network: "m-net" };

pub struct Multilingual {
    pub part: Part<{ features::FEATURES.len() }>,
    pub routing: Routing,
}

impl Multilingual {
    /// `None` for a model that reads only English.
    pub fn load(pack: &Pack, arithmetic: Arithmetic) -> Result<Option<Multilingual>, Defect> {
        if !pack.sections.iter().any(|section| section.name == SECTIONS.meta) {
            return Ok(None);
        }
        let part = Part::load(pack, SECTIONS, &features::FEATURES, arithmetic)?;
        Ok(Some(Multilingual { part, routing: Routing::load(pack)? }))
    }
}
