//! The ranker's part of a model file: gradient-boosted trees, and the calibration of confidence.

use half::f16;
use serde::{Deserialize, Serialize};

use super::Reason;
use super::features::{FEATURES, Features};
use super::shortlist::SHORTLIST;
use crate::Defect;
use crate::pack::Pack;

/// The name of the ranker's section.
pub const RANKER_SECTION: &str = "ranker";
const MAX_DEPTH: u8 = 32;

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

#[derive(Clone, Copy)]
struct Node {
    feature: u8,
    threshold: u8,
    left: u16,
    score: f32,
}

pub struct Ranker {
    trees: Vec<(u16, u8)>,
    nodes: Vec<Node>,
    pub start: [f32; 2],
    pub abstain_below: f32,
    calibration: [[f32; 3]; 2],
}

impl Ranker {
    pub fn load(pack: &Pack) -> Result<Ranker, Defect> {
        let StoredRanker { features, trees, nodes, start, abstain_below, calibration } = pack.decode(RANKER_SECTION)?;
        let index_of = |name: &String| {
            let index = FEATURES.iter().position(|(known, _)| known == name).map(|index| index as u8);
            index.ok_or_else(|| Defect::Unsupported { what: format!("the ranker feature {name:?}") })
        };
        let features: Vec<u8> = features.iter().map(index_of).collect::<Result<_, _>>()?;
        let node = |&(feature, threshold, left, score): &(u8, u8, u16, u16)| {
            let last_child = usize::from(left) + usize::from(threshold < u8::MAX);
            let (feature, score) = (*features.get(usize::from(feature))?, f16::from_bits(score).to_f32());
            (last_child < nodes.len() && score.is_finite()).then_some(Node { feature, threshold, left, score })
        };
        let is_sound = trees.iter().all(|&(root, depth)| usize::from(root) < nodes.len() && depth <= MAX_DEPTH)
            && start.iter().chain(calibration.as_flattened()).all(|number| number.is_finite());
        let nodes = nodes.iter().map(node).collect::<Option<_>>().filter(|_| is_sound);
        let nodes = nodes.ok_or_else(|| Defect::malformed(RANKER_SECTION, "a node or a number is out of range"))?;
        Ok(Ranker { trees, nodes, start, abstain_below, calibration })
    }

    fn child(&self, at: usize, features: &Features) -> usize {
        let node = self.nodes[at];
        usize::from(node.left) + usize::from(features[usize::from(node.feature)] > node.threshold)
    }

    /// Adds the trees' scores. All candidates walk a tree in step and without branching, which CPUs overlap well.
    pub fn add_scores(&self, rows: &[Features], scores: &mut [f32]) {
        for &(root, depth) in &self.trees {
            let mut positions = [usize::from(root); SHORTLIST];
            for _ in 0..depth {
                positions.iter_mut().zip(rows).for_each(|(at, features)| *at = self.child(*at, features));
            }
            scores.iter_mut().zip(positions).for_each(|(score, at)| *score += self.nodes[at].score);
        }
    }

    /// Shares out the trees' score: each step down a tree is credited to the feature that decided it.
    pub fn attribute(&self, features: &Features, mut credit: impl FnMut(Reason, f32)) {
        for &(root, depth) in &self.trees {
            let mut at = usize::from(root);
            for _ in 0..depth {
                let (node, child) = (self.nodes[at], self.child(at, features));
                credit(FEATURES[usize::from(node.feature)].1, self.nodes[child].score - node.score);
                at = child;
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
