//! What the ranker is told of each candidate. Training reads the same values.
//!
//! Each is a byte, so that CPUs whose floats differ in the last bit still take the same branches.
//! Models name the features that they read. A feature's meaning never changes; a new meaning is a new feature.

use std::array::from_fn;

use super::anchors::{KINDS_OF_EVIDENCE, Support};
use super::groups::Group;
use super::shortlist::Candidate;
use super::{Reason, Reason::*};
use crate::gazetteer::Gazetteer;
use crate::text::{Key, Tokens, fold_name};

const OWN_FEATURES: usize = 37;
pub const COUNT: usize = OWN_FEATURES + 2 * KINDS_OF_EVIDENCE;
pub type Features = [u8; COUNT];

/// Each feature's name, and the reason that it counts toward.
pub const FEATURES: [(&str, Reason); COUNT] = [
    ("name_kind", Name),
    ("variant", Name),
    ("spelling", Name),
    ("likeness", Name),
    ("key_length", Name),
    ("letter_case", Name),
    ("spacing", Name),
    ("size", Population),
    ("prior_gap", Population),
    ("prior_rank", Population),
    ("fame", Population),
    ("fame_gap", Population),
    ("anglophone", Population),
    ("kind", Kind),
    ("standing", Kind),
    ("point_source", Kind),
    ("likeliest_kind", Kind),
    ("twin", Kind),
    ("cue", Wording),
    ("cue_fit", Wording),
    ("kind_fit", Wording),
    ("literal", Wording),
    ("tag_probability", Wording),
    ("repeats", Wording),
    ("qualifier_link", Qualifier),
    ("qualifier_in_list", Qualifier),
    ("in_qualifier", Qualifier),
    ("holds_qualified", Qualifier),
    ("home_inside", Home),
    ("home_km", Home),
    ("home_radius", Home),
    ("home_lead", Home),
    ("witnesses", Proximity),
    ("nearest_km", Proximity),
    ("hope", Proximity),
    ("hope_lead", Proximity),
    ("score_lead", Proximity),
    ("within_50_km", Proximity),
    ("within_150_km", Proximity),
    ("within_500_km", Proximity),
    ("same_country", Containment),
    ("same_admin1", Containment),
    ("same_admin2", Containment),
    ("in_named_country", Containment),
    ("in_named_admin1", Containment),
    ("in_named_admin2", Containment),
    ("contains", Containment),
    ("same_kind", Kind),
    ("in_document", Proximity),
    ("in_paragraph", Proximity),
    ("in_sentence", Proximity),
    ("within_50_km_lead", Proximity),
    ("within_150_km_lead", Proximity),
    ("within_500_km_lead", Proximity),
    ("same_country_lead", Containment),
    ("same_admin1_lead", Containment),
    ("same_admin2_lead", Containment),
    ("in_named_country_lead", Containment),
    ("in_named_admin1_lead", Containment),
    ("in_named_admin2_lead", Containment),
    ("contains_lead", Containment),
    ("same_kind_lead", Kind),
    ("in_document_lead", Proximity),
    ("in_paragraph_lead", Proximity),
    ("in_sentence_lead", Proximity),
];

/// A name's shortlist, with all that is known of it.
pub struct Contest<'a> {
    pub gazetteer: &'a Gazetteer,
    pub spelling: &'a str,
    pub key: &'a Key,
    pub group: &'a Group,
    pub candidates: &'a [Candidate],
    pub supports: &'a [Support],
}

/// Finer near zero, where it matters.
fn amount(value: f32) -> u8 {
    (value.sqrt() * 24.0) as u8
}

/// Quicker than `f32::max`, as no value here is NaN.
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn signed(steps: f32) -> u8 {
    (128.5 + steps) as u8
}

fn distance(km: Option<f32>) -> u8 {
    km.map_or(u8::MAX, |km| (km.ln_1p() * 8.0) as u8)
}

/// The share of letter pairs that two keys have in common.
fn likeness(a: &[u8], b: &[u8]) -> u8 {
    let shared = a.windows(2).filter(|&pair| b.windows(2).any(|other| other == pair)).count();
    (shared * 20 / (a.len().max(b.len()).max(2) - 1)) as u8
}

impl Contest<'_> {
    /// By how much the candidate `at` is ahead of its best rival.
    fn lead(&self, at: usize, value: impl Fn(usize) -> f32) -> Option<f32> {
        let rivals = (0..self.candidates.len()).filter(|&rival| rival != at);
        rivals.map(&value).reduce(larger).map(|best| value(at) - best)
    }

    /// 1 if a rival is the area around it, 2 if a rival lies in it: a town and its district often share a name.
    fn twin(&self, candidate: &Candidate) -> u8 {
        let mut rivals = self.candidates.iter().map(|rival| &rival.hit.entry);
        let entry = &candidate.hit.entry;
        u8::from(rivals.clone().any(|rival| rival.contains(entry)))
            + 2 * u8::from(rivals.any(|rival| entry.contains(rival)))
    }

    pub fn describe(&self, at: usize, holds_qualified: bool) -> Features {
        let (group, all, candidate, support) = (self.group, self.candidates, &self.candidates[at], &self.supports[at]);
        let (entry, posting) = (&candidate.hit.entry, candidate.hit.posting);
        let main_name = self.gazetteer.name(entry);
        let is_same = main_name == self.spelling;
        let main_key = if is_same { self.key.clone() } else { fold_name(main_name).unwrap_or_default() };
        let likeliest = all.iter().fold(candidate, |best, other| if other.prior > best.prior { other } else { best });
        let has = |test: fn(char) -> bool| u8::from(self.spelling.contains(test));
        let share = |sum: f32| (sum / group.count as f32 * 16.0) as u8;
        let lead = |value: &dyn Fn(&Candidate) -> f32, steps: f32| {
            signed(self.lead(at, |which| value(&all[which])).unwrap_or(f32::INFINITY) * steps)
        };
        let home_km = candidate.home.and_then(|home| home.km);
        let own: [u8; OWN_FEATURES] = [
            posting.kind as u8,
            candidate.variant as u8,
            u8::from(main_name.eq_ignore_ascii_case(self.spelling)) + u8::from(main_key == *self.key),
            likeness(self.key, &main_key),
            self.key.len() as u8,
            has(char::is_uppercase) * (2 - has(char::is_lowercase)),
            u8::from(posting.several_words == Tokens::new(self.spelling).nth(1).is_some()),
            entry.record.size() / 4,
            lead(&|of| of.prior, 6.0),
            all.iter().filter(|rival| rival.prior > candidate.prior).count() as u8,
            entry.record.fame(),
            lead(&|of| of.hit.entry.record.fame().into(), 1.0),
            // English text names the small places of these countries more often than their size foretells.
            match &entry.region.country {
                b"US" => 2,
                b"GB" | b"IE" | b"CA" | b"AU" | b"NZ" => 1,
                _ => 0,
            },
            entry.feature.kind as u8,
            entry.feature.standing,
            entry.record.point_source() as u8,
            likeliest.hit.entry.feature.kind as u8,
            self.twin(candidate),
            group.sense.cue.map_or(0, |cue| cue as u8 + 1),
            (candidate.fit + 1) as u8,
            share(group.kinds[entry.feature.kind as usize]),
            share(group.literal),
            share(group.probability),
            group.count.min(8) as u8,
            group.link_to_qualifier as u8,
            group.is_in_list.into(),
            if group.has_qualifier() { 2 * u8::from(candidate.is_in_qualifier) } else { 1 },
            if group.qualifies.is_some() { 2 * u8::from(holds_qualified) } else { 1 },
            candidate.home.map_or(1, |home| 2 * u8::from(home.is_inside)),
            distance(home_km.map(|(km, _)| km)),
            distance(home_km.map(|(_, radius)| radius)),
            signed(self.lead(at, |which| all[which].home.map_or(0.0, |home| home.closeness())).unwrap_or(0.0) * 16.0),
            amount(support.witnesses as f32),
            distance(support.nearest_km),
            amount(candidate.hope),
            lead(&|of| of.hope.sqrt(), 16.0),
            lead(&|of| of.score, 6.0),
        ];
        let mut features = [0; COUNT];
        features[..OWN_FEATURES].copy_from_slice(&own);
        let (amounts, leads) = features[OWN_FEATURES..].split_at_mut(KINDS_OF_EVIDENCE);
        let mut best_of_rivals = [0.0f32; KINDS_OF_EVIDENCE];
        for rival in self.supports[..at].iter().chain(&self.supports[at + 1..]) {
            best_of_rivals = from_fn(|kind| larger(rival.evidence[kind], best_of_rivals[kind]));
        }
        for (((own, lead), evidence), rival) in amounts.iter_mut().zip(leads).zip(support.evidence).zip(best_of_rivals)
        {
            *own = amount(evidence);
            *lead = signed((f32::from(*own) - f32::from(amount(rival))) / 2.0);
        }
        features
    }
}
