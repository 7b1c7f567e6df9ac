//! Weighs a place outside the home area against "a local place that the gazetteer lacks".
//!
//! A name's winner goes in, and the probability that it is the one meant comes out. The weights are those of a logistic
//! model, which `models/training/fit-local` fits on texts with homes and with local places hidden.

use super::Variant;
use super::candidate::Candidate;
use super::groups::Group;
use crate::gazetteer::{Kind, NameKind, SIZE_STEPS_A_TENFOLD};

/// The features of one winner.
pub type Case = [f32; FAR_FEATURES.len()];

/// What is known of a winner outside the home area.
pub struct Outsider<'a> {
    pub candidate: &'a Candidate,
    pub group: &'a Group,
    /// Beyond the area's edge, in its radii.
    pub radii_outside: f32,
    /// The places of that name in the whole gazetteer. A common name is likely to be a local one too.
    pub namesakes: usize,
    /// The ranker's probability, which does not know that local places are often missing.
    pub certainty: f32,
    /// A word such as "from" comes before it.
    pub has_origin_cue: bool,
    /// Another name of the text is a place near it, or the area that holds it.
    pub is_vouched_for: bool,
    /// It is written as the first part of a local address.
    pub leads_local_address: bool,
    /// From 0 for a message of a few words to 1 for an article.
    pub length: f32,
    /// The text has no small words of a sentence, as a log's field or an address has none.
    pub is_label: bool,
}

macro_rules! far_features {
    ($($name:literal, $compute:expr;)*) => {
        /// The name of each value of a case.
        pub const FAR_FEATURES: [&str; [$($name),*].len()] = [$($name),*];

        impl Outsider<'_> {
            pub fn case(&self) -> Case {
                [$(self.feature($compute)),*]
            }
        }
    };
}

far_features! {
    "constant", |_| 1.0;
    "size", |it| it.size();
    "size_over_a_million", |it| (it.size() - 6.0).max(0.0);
    "fame", |it| f32::from(it.candidate.entry().record.fame()) / 4.0;
    "country", |it| it.is_kind(&[Kind::Country, Kind::Expanse]);
    "state", |it| it.is_kind(&[Kind::Admin1]);
    "nature", |it| it.is_kind(&[Kind::Water, Kind::Land]);
    "distance", |it| it.radii_outside.min(20.0).ln_1p();
    "namesakes", |it| (it.namesakes as f32).ln();
    "namesakes_of_a_city", |it| (it.namesakes as f32).ln() * (it.size() - 5.0).clamp(0.0, 1.0);
    "other_name", |it| (it.candidate.hit.posting.kind >= NameKind::Former).into();
    "short_form", |it| matches!(it.candidate.hit.posting.kind, NameKind::Abbreviation | NameKind::Code).into();
    "bent_name", |it| (!matches!(it.candidate.variant, Variant::Exact | Variant::Bare)).into();
    "qualified", |it| (it.candidate.is_in_qualifier || it.group.qualifies.is_some()).into();
    "vouched_for", |it| it.is_vouched_for.into();
    "origin_cue", |it| it.has_origin_cue.into();
    "origin_cue_of_a_city", |it| f32::from(it.has_origin_cue) * (it.size() - 5.0).clamp(0.0, 1.0);
    "local_address", |it| it.leads_local_address.into();
    "literal", |it| it.group.literal / it.group.count as f32;
    "certainty", |it| it.certainty;
    "length", |it| it.length;
    "label", |it| it.is_label.into();
    "town_in_label", |it| f32::from(it.is_label) * it.is_kind(&[Kind::Town, Kind::Quarter, Kind::Admin2]);
}

/// One for each of [`FAR_FEATURES`].
const WEIGHTS: Case = include!("far_weights.in");

impl Outsider<'_> {
    /// Gives the closures of `far_features!` their type.
    fn feature(&self, compute: impl FnOnce(&Self) -> f32) -> f32 {
        compute(self)
    }

    fn size(&self) -> f32 {
        f32::from(self.candidate.entry().record.size()) / SIZE_STEPS_A_TENFOLD
    }

    fn is_kind(&self, kinds: &[Kind]) -> f32 {
        kinds.contains(&self.candidate.entry().feature.kind).into()
    }
}

/// A message goes on the map by its one name, so there a wrong pin costs more than in an article.
pub fn least_probability(length: f32) -> f32 {
    const IN_A_MESSAGE: f32 = 0.8;
    const IN_AN_ARTICLE: f32 = 0.3;
    IN_A_MESSAGE + (IN_AN_ARTICLE - IN_A_MESSAGE) * length
}

/// That the outsider is meant, and not a local place.
pub fn probability(case: &Case) -> f32 {
    let log_odds: f32 = case.iter().zip(WEIGHTS).map(|(value, weight)| value * weight).sum();
    1.0 / (1.0 + (-log_odds).exp())
}
