//! The tagger's half of a model file: a part that reads English and, in later models, one for the other languages.

use super::features::FEATURES;
use super::multilingual::Multilingual;
use super::part::{Part, Sections};
use super::product::Arithmetic;
use crate::pack::{Defect, Pack};

/// Where a model keeps its English part.
pub const ENGLISH_SECTIONS: Sections =
    Sections { meta: "tagger", vocabulary: "pieces", rows: "rows", gate: "gate", network: "network" };

pub struct Weights {
    pub english: Part<{ FEATURES.len() }>,
    pub multilingual: Option<Multilingual>,
}

impl Weights {
    pub fn load(pack: &Pack, arithmetic: Arithmetic) -> Result<Weights, Defect> {
        Ok(Weights {
            english: Part::load(pack, ENGLISH_SECTIONS, &FEATURES, arithmetic)?,
            multilingual: Multilingual::load(pack, arithmetic)?,
        })
    }

    /// Runs each network's fast path beside tract's own plan, and fails where they first differ.
    #[cfg(any(feature = "cli", feature = "internals"))]
    pub fn compare_with_tract(&self, trials: &[super::reference::Trial]) -> tract_data::TractResult<()> {
        let others = self.multilingual.iter().map(|others| (&others.part.network, &others.part.onnx));
        let mut networks = [(&self.english.network, &self.english.onnx)].into_iter().chain(others);
        networks.try_for_each(|(network, onnx)| super::reference::compare(network, onnx, trials))
    }
}
