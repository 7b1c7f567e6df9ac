//! A mention's place goes in, and the probability that what was meant lies within that place's radius comes out.
//!
//! It is a logistic model. `models/training/fit-local --feed` gives its weights, from short messages and from news.

use std::hint::black_box;

use super::{Ranking, Variant};
use crate::gazetteer::Kind;

pub type LocalCase = [f32; 7];

/// One for each value of [`case`].
const WEIGHTS: LocalCase = include!("local_weights.in");

/// `confidence` is the mention's own. `None` for a name with no place.
pub fn case(ranking: &Ranking, confidence: f32, radius_km: f32, is_label: bool) -> Option<LocalCase> {
    let (winner, certainty) = ranking.winner().zip(ranking.certainty)?;
    let entry = winner.entry();
    // The ranker counts any rival within 161 km as right.
    let share_within = |km: f64| -> f32 {
        let close = ranking.ranked.iter().filter(|rival| rival.candidate.entry().is_within(km, entry));
        close.map(|rival| rival.probability).sum()
    };
    let share = (share_within(radius_km.into()) / share_within(161.0).max(certainty)).min(1.0);
    let sure = (confidence * share).clamp(0.01, 0.99);
    Some([
        1.0,
        (sure / (1.0 - sure)).ln(),
        radius_km.min(100.0).ln(),
        (entry.record.size() == 0 && entry.feature.kind == Kind::Town).into(),
        (!matches!(winner.variant, Variant::Exact | Variant::Bare | Variant::Trimmed)).into(),
        // Left to itself, the optimiser branches on the inside of a `None` too: harmless, but Valgrind reports it.
        winner.home.is_some_and(|home| !black_box(home.is_inside) && entry.feature.kind == Kind::Town).into(),
        is_label.into(),
    ])
}

pub fn probability(case: &LocalCase) -> f32 {
    let log_odds: f32 = case.iter().zip(WEIGHTS).map(|(value, weight)| value * weight).sum();
    1.0 / (1.0 + (-log_odds).exp())
}
