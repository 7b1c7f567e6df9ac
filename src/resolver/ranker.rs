//! The ranker's part of a model file: gradient-boosted trees, and the calibration of confidence.
//!
//! A candidate's features go in, and a correction to its log-odds comes out.

use std::array::from_fn;

use half::f16;
use serde::{Deserialize, Serialize};

use super::Reason;
use super::features::{FEATURES, Features};
use crate::pack::{Defect, Pack};

/// The name of the ranker's section.
pub const RANKER_SECTION: &str = "ranker";
const MAX_NODES: usize = 1 << 16;
const MAX_DEPTH: u8 = 32;
/// The trees that are walked side by side.
const IN_STEP: usize = 8;
/// After each stage of this many trees, the candidates that are far behind drop out.
const TREES_PER_STAGE: usize = 5 * IN_STEP;
const FAR_BEHIND_LOG_ODDS: f32 = 6.5;

/// A ranker as it is stored. Scores are log-odds against "none of these".
#[derive(Serialize, Deserialize)]
pub struct StoredRanker {
    /// The features that its nodes refer to.
    features: Vec<String>,
    /// Each tree's first node and depth.
    trees: Vec<(u16, u8)>,
    /// A feature, a threshold, the node for values up to it (the next is for greater ones), and the bits of an
    /// `f16` score. A leaf leads to itself.
    nodes: Vec<(u8, u8, u16, u16)>,
    /// Before the trees, a candidate has `start[0] + start[1] ×` its shortlist score less the best one's.
    start: [f32; 2],
    /// A name stays unresolved where its likeliest place is less likely than this.
    abstain_below: f32,
    /// Two logistic models, each a constant and two weights. Is it a toponym: the span's log-odds, and having a
    /// place. Is the place right: its log-odds, and the span's.
    calibration: [[f32; 3]; 2],
}

/// Its feature, its threshold and its left child, from the lowest byte.
type Node = u32;
/// Any `u16` is an index of it, which spares a check at each step. Only the pages with nodes take memory.
type ByNode<T> = Box<[T; MAX_NODES]>;
/// The same for any byte.
type PaddedFeatures = [u8; 256];

/// Trees that are walked side by side.
struct Grove {
    roots: [u16; IN_STEP],
    count: usize,
    /// That of the deepest. A leaf leads to itself, so a shallow tree can wait for a deep one.
    depth: u8,
}

pub struct Ranker {
    groves: Vec<Grove>,
    nodes: ByNode<Node>,
    /// Apart from the nodes, so that a walk stays in the CPU's nearest cache.
    scores: ByNode<f32>,
    /// Before the trees, a candidate has `intercept + slope ×` its shortlist score less the best one's.
    pub intercept: f32,
    pub slope: f32,
    pub abstain_below: f32,
    calibration: [[f32; 3]; 2],
}

/// Zeros, which the system gives without touching them.
fn by_node<T: Clone + Default>() -> ByNode<T> {
    vec![T::default(); MAX_NODES].try_into().unwrap_or_else(|_| unreachable!("it has that length"))
}

impl Ranker {
    pub fn load(pack: &Pack) -> Result<Ranker, Defect> {
        let StoredRanker { features, trees, nodes, start, abstain_below, calibration } = pack.decode(RANKER_SECTION)?;
        let index_of = |name: &String| {
            let index = FEATURES.iter().position(|(known, _)| known == name).map(|index| index as u8);
            index.ok_or_else(|| Defect::Unsupported { what: format!("the ranker feature {name:?}") })
        };
        let features: Vec<u8> = features.iter().map(index_of).collect::<Result<_, _>>()?;
        let node_count = nodes.len().min(MAX_NODES);
        let mut is_sound = trees.iter().all(|&(root, depth)| usize::from(root) < node_count && depth <= MAX_DEPTH)
            && start.iter().chain(calibration.as_flattened()).all(|number| number.is_finite());
        let (mut packed, mut scores) = (by_node(), by_node());
        for (at, &(feature, threshold, left, bits)) in nodes[..node_count].iter().enumerate() {
            let feature = features.get(usize::from(feature));
            packed[at] = u32::from(*feature.unwrap_or(&0)) | u32::from(threshold) << 8 | u32::from(left) << 16;
            scores[at] = f16::from_bits(bits).to_f32();
            let last_child = usize::from(left) + usize::from(threshold < u8::MAX);
            is_sound &= feature.is_some() && last_child < node_count && f16::from_bits(bits).is_finite();
        }
        if !is_sound {
            return Err(Defect::malformed(RANKER_SECTION, "a node or a number is out of range"));
        }
        let grove = |trees: &[(u16, u8)]| Grove {
            roots: from_fn(|tree| trees[tree.min(trees.len() - 1)].0),
            count: trees.len(),
            depth: trees.iter().fold(0, |deepest, &(_, depth)| depth.max(deepest)),
        };
        let (groves, [intercept, slope]) = (trees.chunks(IN_STEP).map(grove).collect(), start);
        Ok(Ranker { groves, nodes: packed, scores, intercept, slope, abstain_below, calibration })
    }

    #[inline(always)]
    fn child(&self, at: u16, features: &PaddedFeatures) -> u16 {
        let node = self.nodes[usize::from(at)];
        ((node >> 16) as u16).wrapping_add((features[usize::from(node as u8)] > (node >> 8) as u8).into())
    }

    /// Adds the trees' scores. Early trees count the most, so a candidate that falls far behind is spared the rest.
    pub fn add_scores(&self, rows: &[Features], scores: &mut [f32]) {
        let (mut cutoff, mut features) = (f32::NEG_INFINITY, [0; _]);
        for groves in self.groves.chunks(TREES_PER_STAGE / IN_STEP) {
            for (row, score) in rows.iter().zip(&mut *scores).filter(|(_, score)| **score >= cutoff) {
                features[..row.len()].copy_from_slice(row);
                *score = groves.iter().fold(*score, |score, grove| self.add_score(grove, &features, score));
            }
            cutoff = scores.iter().fold(cutoff, |cutoff, score| cutoff.max(score - FAR_BEHIND_LOG_ODDS));
        }
    }

    /// The trees are walked in step and without branching, which CPUs overlap well.
    #[inline(always)]
    fn add_score(&self, grove: &Grove, features: &PaddedFeatures, score: f32) -> f32 {
        let mut positions = grove.roots;
        for _ in 0..grove.depth {
            positions = from_fn(|tree| self.child(positions[tree], features));
        }
        let leaves = positions.map(|leaf| self.scores[usize::from(leaf)]);
        leaves.iter().take(grove.count).fold(score, |score, leaf| score + leaf)
    }

    /// Shares out the trees' score: each step down a tree is credited to the feature that decided it.
    pub fn attribute(&self, row: &Features, mut credit: impl FnMut(Reason, f32)) {
        let mut features = [0; _];
        features[..row.len()].copy_from_slice(row);
        for grove in &self.groves {
            for mut at in grove.roots.into_iter().take(grove.count) {
                for _ in 0..grove.depth {
                    let child = self.child(at, &features);
                    let (_, reason) = FEATURES[usize::from(self.nodes[usize::from(at)] as u8)];
                    credit(reason, self.scores[usize::from(child)] - self.scores[usize::from(at)]);
                    at = child;
                }
            }
        }
    }

    /// The probability that a span is a toponym and, if it has a place, that the place is right.
    pub fn confidence(&self, of_span: f32, of_place: Option<f32>) -> f32 {
        let log_odds = |probability: f32| {
            let probability = probability.clamp(0.001, 0.999);
            (probability / (1.0 - probability)).ln()
        };
        let logistic = |log_odds: f32| 1.0 / (1.0 + (-log_odds).exp());
        let [span, place] = self.calibration;
        let is_toponym = logistic(span[0] + span[1] * log_odds(of_span) + span[2] * f32::from(of_place.is_some()));
        let is_right = |of_place| logistic(place[0] + place[1] * log_odds(of_place) + place[2] * log_odds(of_span));
        is_toponym * of_place.map_or(1.0, is_right)
    }
}

#[cfg(test)]
mod tests {
    use super::super::features::COUNT;
    use super::*;
    use crate::pack::{self, Content};

    /// `count` copies of one tree, which gives 0.25 where `feature` is over 10, and -0.5 elsewhere.
    fn stumps(feature: &str, count: usize) -> Result<Ranker, Defect> {
        let leaf = |at: u16, score: f32| (0, u8::MAX, at, f16::from_f32(score).to_bits());
        let stored = StoredRanker {
            features: vec![feature.into()],
            trees: vec![(0, 1); count],
            nodes: vec![(0, 10, 1, 0), leaf(1, -0.5), leaf(2, 0.25)],
            start: [0.0, 1.0],
            abstain_below: 0.0,
            calibration: [[0.0, 1.0, 0.0]; 2],
        };
        let mut file = Vec::new();
        pack::write(Content::Model, &[(RANKER_SECTION, &pack::encode(&stored).unwrap())], &mut file).unwrap();
        Ranker::load(&Pack::open(file.into())?)
    }

    fn with_size(size: u8) -> Features {
        std::array::from_fn::<_, COUNT, _>(|at| if FEATURES[at].0 == "size" { size } else { 0 })
    }

    #[test]
    fn a_model_finds_its_features_by_name_and_the_reasons_add_up_to_the_score() {
        let ranker = stumps("size", 11).unwrap();
        let mut scores = [1.0, 1.0];
        ranker.add_scores(&[with_size(10), with_size(11)], &mut scores);
        assert_eq!(scores, [-4.5, 3.75]);

        let mut for_population = 0.0;
        ranker.attribute(&with_size(11), |reason, weight| {
            for_population += weight * f32::from(reason == Reason::Population)
        });
        assert_eq!(for_population, 2.75);
        assert!(matches!(stumps("of_a_later_release", 1), Err(Defect::Unsupported { .. })));
    }

    #[test]
    fn a_candidate_that_is_far_behind_is_spared_the_later_trees() {
        let mut scores = [0.0, 0.0];
        stumps("size", 2 * TREES_PER_STAGE).unwrap().add_scores(&[with_size(0), with_size(99)], &mut scores);
        assert_eq!(scores, [-20.0, 20.0]);
    }
}
