//! What the ranker is told of each candidate: a shortlist goes in, and a row of bytes comes out for each. Training reads
//! the same rows.
//!
//! To add a feature, add a line to `features!`. Models name the features that they read, so released ones ignore it. A
//! feature's name and meaning never change; a new meaning is a new feature. Each is a byte, so that CPUs whose floats
//! differ in the last bit still take the same branches.

use super::Reason;
use super::candidate::Candidate;
use super::context::{Evidence, KINDS_OF_EVIDENCE, Support, larger};
use super::groups::{Group, Groups};
use crate::gazetteer::{Entry, Gazetteer};
use crate::text::{Key, Tokens, fold_name};

/// The value of each of `FEATURES` for one candidate.
pub type Features = [u8; COUNT];

/// Makes the list of features, and the function that computes them, from the same lines.
macro_rules! features {
    ($($name:literal, $reason:ident, $compute:expr;)*) => {
        pub const COUNT: usize = [$($name),*].len();

        /// Each feature's stored name, and the reason that it counts toward.
        pub const FEATURES: [(&str, Reason); COUNT] = [$(($name, Reason::$reason)),*];

        fn compute(subject: &Subject) -> Features {
            [$(subject.feature($compute)),*]
        }
    };
}

// Each line has a feature's stored name, the `Reason` that it counts toward, and its value for a `Subject`.
features! {
    "name_kind", Name, |it| it.candidate.hit.posting.kind as u8;
    "variant", Name, |it| it.candidate.variant as u8;
    "spelling", Name, |it| u8::from(it.main_name.eq_ignore_ascii_case(it.spelled)) + u8::from(it.main_key == *it.key);
    "likeness", Name, |it| likeness(it.key, &it.main_key);
    "key_length", Name, |it| it.key.len() as u8;
    "letter_case", Name, |it| letter_case(it.spelled);
    "spacing", Name, |it| u8::from(it.candidate.hit.posting.several_words == Tokens::new(it.spelled).nth(1).is_some());

    // A "gap" or a "lead" is its value less the best rival's.
    "size", Population, |it| it.entry.record.size() / 4;
    "prior_gap", Population, |it| it.lead_in(6.0, |each| each.prior);
    "prior_rank", Population, |it| it.shortlist.iter().filter(|rival| rival.prior > it.candidate.prior).count() as u8;
    "fame", Population, |it| it.entry.record.fame();
    "fame_gap", Population, |it| it.lead_in(1.0, |each| each.entry().record.fame().into());
    "anglophone", Population, |it| anglophone(it.entry);

    "kind", Kind, |it| it.entry.feature.kind as u8;
    "standing", Kind, |it| it.entry.feature.standing;
    "point_source", Kind, |it| it.entry.record.point_source() as u8;
    "likeliest_kind", Kind, |it| it.with_best_prior().entry().feature.kind as u8;
    "twin", Kind, |it| it.twin();

    // The cue is the common noun by the name, such as "county".
    "cue", Wording, |it| it.group.sense.noun.map_or(0, |noun| noun as u8 + 1);
    "cue_fit", Wording, |it| (it.candidate.noun_fit + 1) as u8;
    "kind_fit", Wording, |it| it.mean_of_names(it.group.kinds[it.entry.feature.kind as usize]);
    "literal", Wording, |it| it.mean_of_names(it.group.literal);
    "tag_probability", Wording, |it| it.mean_of_names(it.group.probability);
    "repeats", Wording, |it| it.group.count.min(8) as u8;

    "qualifier_link", Qualifier, |it| it.group.link_to_qualifier as u8;
    "qualifier_in_list", Qualifier, |it| it.group.is_in_list.into();
    "in_qualifier", Qualifier, |it| yes_or_no(it.group.has_qualifier().then_some(it.candidate.is_in_qualifier));
    "holds_qualified", Qualifier, |it| yes_or_no(it.groups.holds_qualified(it.group, it.entry, it.gazetteer));

    "home_inside", Home, |it| yes_or_no(it.candidate.home.map(|home| home.is_inside));
    "home_km", Home, |it| distance(it.candidate.home.and_then(|home| Some(home.circle?.km_from_centre)));
    "home_radius", Home, |it| distance(it.candidate.home.and_then(|home| Some(home.circle?.radius_km)));
    "home_lead", Home, |it| signed(it.lead(Candidate::closeness_to_home).unwrap_or(0.0) * 16.0);

    // Released models store the names "witnesses", for the number of other names, and "hope", for coherence.
    "witnesses", Proximity, |it| amount(it.support.other_names as f32);
    "nearest_km", Proximity, |it| distance(it.support.nearest_km);
    "hope", Proximity, |it| amount(it.candidate.coherence);
    "hope_lead", Proximity, |it| it.lead_in(16.0, |each| each.coherence.sqrt());
    "score_lead", Proximity, |it| it.lead_in(6.0, |each| each.score);

    "within_50_km", Proximity, |it| it.evidence(Evidence::Within50Km);
    "within_150_km", Proximity, |it| it.evidence(Evidence::Within150Km);
    "within_500_km", Proximity, |it| it.evidence(Evidence::Within500Km);
    "same_country", Containment, |it| it.evidence(Evidence::SameCountry);
    "same_admin1", Containment, |it| it.evidence(Evidence::SameAdmin1);
    "same_admin2", Containment, |it| it.evidence(Evidence::SameAdmin2);
    "in_named_country", Containment, |it| it.evidence(Evidence::InNamedCountry);
    "in_named_admin1", Containment, |it| it.evidence(Evidence::InNamedAdmin1);
    "in_named_admin2", Containment, |it| it.evidence(Evidence::InNamedAdmin2);
    "contains", Containment, |it| it.evidence(Evidence::Contains);
    "same_kind", Kind, |it| it.evidence(Evidence::SameKind);
    "in_document", Proximity, |it| it.evidence(Evidence::InDocument);
    "in_paragraph", Proximity, |it| it.evidence(Evidence::InParagraph);
    "in_sentence", Proximity, |it| it.evidence(Evidence::InSentence);

    "within_50_km_lead", Proximity, |it| it.evidence_lead(Evidence::Within50Km);
    "within_150_km_lead", Proximity, |it| it.evidence_lead(Evidence::Within150Km);
    "within_500_km_lead", Proximity, |it| it.evidence_lead(Evidence::Within500Km);
    "same_country_lead", Containment, |it| it.evidence_lead(Evidence::SameCountry);
    "same_admin1_lead", Containment, |it| it.evidence_lead(Evidence::SameAdmin1);
    "same_admin2_lead", Containment, |it| it.evidence_lead(Evidence::SameAdmin2);
    "in_named_country_lead", Containment, |it| it.evidence_lead(Evidence::InNamedCountry);
    "in_named_admin1_lead", Containment, |it| it.evidence_lead(Evidence::InNamedAdmin1);
    "in_named_admin2_lead", Containment, |it| it.evidence_lead(Evidence::InNamedAdmin2);
    "contains_lead", Containment, |it| it.evidence_lead(Evidence::Contains);
    "same_kind_lead", Kind, |it| it.evidence_lead(Evidence::SameKind);
    "in_document_lead", Proximity, |it| it.evidence_lead(Evidence::InDocument);
    "in_paragraph_lead", Proximity, |it| it.evidence_lead(Evidence::InParagraph);
    "in_sentence_lead", Proximity, |it| it.evidence_lead(Evidence::InSentence);
}

// A model's nodes number their features in a byte.
const _: () = assert!(COUNT <= 256);

/// One group's shortlist, with all that is known of it.
pub struct Contest<'a> {
    pub gazetteer: &'a Gazetteer,
    pub groups: &'a Groups,
    pub group: &'a Group,
    /// The group's first name, as the text has it.
    pub spelled: &'a str,
    pub shortlist: &'a [Candidate],
    /// One for each candidate.
    pub supports: &'a [Support],
}

impl Contest<'_> {
    /// The features of the candidate at `at`.
    pub fn describe(&self, at: usize) -> Features {
        let Contest { gazetteer, groups, group, spelled, shortlist, supports } = *self;
        let candidate = &shortlist[at];
        let key = &groups.spelling_of(group).lookup.key;
        let main_name = gazetteer.name(candidate.entry());
        let mut rivals_evidence = [0.0; KINDS_OF_EVIDENCE];
        for rival in supports[..at].iter().chain(&supports[at + 1..]) {
            rivals_evidence = std::array::from_fn(|kind| larger(rival.evidence[kind], rivals_evidence[kind]));
        }
        compute(&Subject {
            gazetteer,
            groups,
            group,
            spelled,
            key,
            shortlist,
            at,
            candidate,
            entry: candidate.entry(),
            main_name,
            main_key: if main_name == spelled { key.clone() } else { fold_name(main_name).unwrap_or_default() },
            support: &supports[at],
            evidence: supports[at].evidence.map(amount),
            rivals_evidence: rivals_evidence.map(amount),
        })
    }
}

/// What a feature can read: one candidate, its name and its rivals.
struct Subject<'a> {
    gazetteer: &'a Gazetteer,
    groups: &'a Groups,
    group: &'a Group,
    spelled: &'a str,
    key: &'a Key,
    shortlist: &'a [Candidate],
    /// Its index in `shortlist`.
    at: usize,
    candidate: &'a Candidate,
    entry: &'a Entry,
    /// The place's own main name, which need not be the one that it was found under.
    main_name: &'a str,
    main_key: Key,
    support: &'a Support,
    /// The `amount` of each kind of evidence.
    evidence: [u8; KINDS_OF_EVIDENCE],
    /// The most of each kind that any rival has.
    rivals_evidence: [u8; KINDS_OF_EVIDENCE],
}

impl Subject<'_> {
    /// Gives the closures of `features!` their type.
    #[inline(always)]
    fn feature(&self, compute: impl FnOnce(&Self) -> u8) -> u8 {
        compute(self)
    }

    /// By how much it is ahead of its best rival, if it has one.
    fn lead(&self, value: impl Fn(&Candidate) -> f32) -> Option<f32> {
        let rivals = self.shortlist[..self.at].iter().chain(&self.shortlist[self.at + 1..]);
        rivals.map(&value).reduce(larger).map(|best| value(self.candidate) - best)
    }

    /// Its `lead`, at `steps` to the unit. With no rival it is as far ahead as can be.
    fn lead_in(&self, steps: f32, value: impl Fn(&Candidate) -> f32) -> u8 {
        signed(self.lead(value).unwrap_or(f32::INFINITY) * steps)
    }

    fn evidence(&self, kind: Evidence) -> u8 {
        self.evidence[kind as usize]
    }

    fn evidence_lead(&self, kind: Evidence) -> u8 {
        signed((f32::from(self.evidence(kind)) - f32::from(self.rivals_evidence[kind as usize])) / 2.0)
    }

    /// In sixteenths, from a sum of probabilities over the group's names.
    fn mean_of_names(&self, sum: f32) -> u8 {
        (sum / self.group.count as f32 * 16.0) as u8
    }

    /// Itself, unless a rival's prior is higher.
    fn with_best_prior(&self) -> &Candidate {
        self.shortlist.iter().fold(self.candidate, |best, other| if other.prior > best.prior { other } else { best })
    }

    /// 1 if a rival is the area around it, plus 2 if a rival lies in it: a town and its district often share a name.
    fn twin(&self) -> u8 {
        let lies_in_rival = self.shortlist.iter().any(|rival| rival.entry().contains(self.entry));
        let holds_rival = self.shortlist.iter().any(|rival| self.entry.contains(rival.entry()));
        u8::from(lies_in_rival) + 2 * u8::from(holds_rival)
    }
}

/// A count or a sum. It is finer near zero, where it matters.
fn amount(value: f32) -> u8 {
    (value.sqrt() * 24.0) as u8
}

/// A difference, with 128 for none.
fn signed(steps: f32) -> u8 {
    (128.5 + steps) as u8
}

/// On a log scale, with 255 for unknown.
fn distance(km: Option<f32>) -> u8 {
    km.map_or(u8::MAX, |km| (km.ln_1p() * 8.0) as u8)
}

/// "Does not apply" lies between no and yes, so that one split can put it with either.
fn yes_or_no(answer: Option<bool>) -> u8 {
    match answer {
        Some(false) => 0,
        None => 1,
        Some(true) => 2,
    }
}

/// The share of letter pairs that two keys have in common, in twentieths.
fn likeness(a: &[u8], b: &[u8]) -> u8 {
    let is_same = a == b;
    let shared = a.windows(2).filter(|&pair| is_same || b.windows(2).any(|other| other == pair)).count();
    (shared * 20 / (a.len().max(b.len()).max(2) - 1)) as u8
}

/// 0 with no capitals, 1 with some, and 2 with nothing but capitals.
fn letter_case(name: &str) -> u8 {
    match (name.contains(char::is_uppercase), name.contains(char::is_lowercase)) {
        (false, _) => 0,
        (true, true) => 1,
        (true, false) => 2,
    }
}

/// English text names the small places of these countries more often than their size foretells.
fn anglophone(entry: &Entry) -> u8 {
    match &entry.region.country {
        b"US" => 2,
        b"GB" | b"IE" | b"CA" | b"AU" | b"NZ" => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_features_share_a_name() {
        assert_eq!(FEATURES.iter().map(|(name, _)| name).collect::<HashSet<_>>().len(), COUNT);
    }

    /// The thresholds of released models are on these scales.
    #[test]
    fn the_scales_never_change() {
        assert_eq!([0.0, 0.25, 1.0, 4.0, 1000.0].map(amount), [0, 12, 24, 48, 255]);
        assert_eq!([f32::NEG_INFINITY, -1.0, 0.0, 0.4, 0.5, f32::INFINITY].map(signed), [0, 127, 128, 128, 129, 255]);
        assert_eq!([Some(0.0), Some(50.0), Some(20_000.0), None].map(distance), [0, 31, 79, 255]);
        assert_eq!([Some(false), None, Some(true)].map(yes_or_no), [0, 1, 2]);
        assert_eq!(["paris", "Paris", "PARIS", "東京"].map(letter_case), [0, 1, 2, 0]);
    }

    #[test]
    fn likeness_counts_shared_letter_pairs_against_the_longer_key() {
        assert_eq!(likeness(b"paris", b"paris"), 20);
        assert_eq!(likeness(b"roma", b"rome"), 13);
        assert_eq!(likeness(b"york", b"newyork"), 10);
        assert_eq!(likeness(b"y", b""), 0);
    }
}
