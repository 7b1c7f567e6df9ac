//! A group of names goes in, and the places that it could mean come out, each with a first score.
//!
//! Every round takes its candidates from `Candidates::of`, so a new kind of candidate is added there. The score is a
//! plain sum of `Candidate::terms`, which decides who reaches the ranker.

use super::area::Proximity;
use super::coordinates::proximity_to_home;
use super::groups::{Group, Groups};
use super::lookup::{Variant, noun_fit};
use super::{Options, Reason};
use crate::gazetteer::{Entry, Gazetteer, Hit, Kind, SIZE_STEPS_A_TENFOLD};

// Scores count in tenfolds of population.
/// A place of unknown population counts as a hamlet of 50.
const LEAST_SIZE: f32 = 1.7;
const INEXACT_NAME: f32 = 1.5;
const OWN_PLACE: f32 = 6.0;
const IN_QUALIFIER: f32 = 5.0;
const AT_HOME: f32 = 4.0;
const FITTING_NOUN: f32 = 1.5;
/// The most that other names can add. One that is close by adds half of it, and further ones ever less.
const MOST_FROM_COHERENCE: f32 = 6.0;

/// A place that a name could mean.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub hit: Hit,
    pub variant: Variant,
    /// How well it suits the common noun by the name, from -1 to 1.
    pub noun_fit: i8,
    /// Whether it is the user's own place of just this name, or the area of just this P-code.
    pub is_own: bool,
    pub is_in_qualifier: bool,
    /// Whether it lies outside `Options::within`.
    pub is_walled_out: bool,
    pub home: Option<Proximity>,
    /// From its size, kind and relation to the name.
    pub prior: f32,
    /// How well it goes with the text's other names, at best: about 1 for each that could be close by.
    pub coherence: f32,
    /// The sum of its `terms`.
    pub score: f32,
}

/// Where candidates come from.
pub struct Candidates<'a> {
    pub gazetteer: &'a Gazetteer,
    pub groups: &'a Groups,
    pub options: &'a Options,
}

impl Candidates<'_> {
    /// The candidates of `group` before any other name has had its say: at most `per_key` under each of its keys.
    ///
    /// A place may come more than once.
    pub fn of(&self, group: &Group, per_key: usize) -> impl Iterator<Item = Candidate> {
        let hits = self.groups.spelling_of(group).lookup.likeliest(self.gazetteer, per_key);
        hits.filter_map(move |(hit, variant)| self.candidate(group, hit, variant))
    }

    pub fn all_of(&self, group: &Group) -> impl Iterator<Item = Candidate> {
        self.of(group, usize::MAX)
    }

    /// `None` if the wall rules it out.
    pub fn candidate(&self, group: &Group, hit: Hit, variant: Variant) -> Option<Candidate> {
        let entry = &hit.entry;
        #[cfg(feature = "internals")]
        if self.options.hidden.contains(&entry.record.geonameid()) {
            return None;
        }
        let is_own = self.gazetteer.is_own(entry);
        let is_in_qualifier = self.groups.is_in_qualifier(group, entry, self.gazetteer);
        let wall = self.options.within.as_ref();
        let is_walled_out = !is_own && wall.is_some_and(|wall| !wall.proximity(entry).is_inside);
        // These stay in the running, so that their names go unresolved rather than to a namesake inside.
        let is_plainly_meant = is_in_qualifier || matches!(entry.feature.kind, Kind::Country | Kind::Expanse);
        if is_walled_out && !is_plainly_meant {
            return None;
        }
        let candidate = Candidate {
            hit,
            variant,
            noun_fit: noun_fit(group.sense.noun, entry.feature.kind),
            is_own: (is_own || self.gazetteer.is_area_code(&hit)) && variant == Variant::Exact,
            is_in_qualifier,
            is_walled_out,
            home: proximity_to_home(entry, self.options, group.written_near),
            prior: prior(&hit, variant),
            coherence: 0.0,
            score: 0.0,
        };
        Some(candidate.scored(0.0))
    }
}

/// How likely a name is to mean this place, with no text around it.
pub fn prior(hit: &Hit, variant: Variant) -> f32 {
    let size = f32::from(hit.entry.record.size()) / SIZE_STEPS_A_TENFOLD;
    let relation = hit.prior() as f32 / SIZE_STEPS_A_TENFOLD - size;
    let kind = match hit.entry.feature.kind {
        Kind::Country => 1.0,
        Kind::Admin2 | Kind::Division | Kind::Quarter => -0.5,
        Kind::Spot => -1.0,
        _ => 0.0,
    };
    size.max(LEAST_SIZE) + relation + kind - f32::from(variant != Variant::Exact) * INEXACT_NAME
}

impl Candidate {
    pub fn entry(&self) -> &Entry {
        &self.hit.entry
    }

    /// What its score is the sum of, each with the reason that it counts toward.
    pub fn terms(&self) -> [(Reason, f32); 6] {
        [
            (Reason::Population, self.prior),
            (Reason::OwnPlace, OWN_PLACE * f32::from(self.is_own)),
            (Reason::Qualifier, IN_QUALIFIER * f32::from(self.is_in_qualifier)),
            (Reason::Home, AT_HOME * self.closeness_to_home()),
            (Reason::Wording, FITTING_NOUN * f32::from(self.noun_fit)),
            (Reason::Proximity, MOST_FROM_COHERENCE * self.coherence / (1.0 + self.coherence)),
        ]
    }

    /// With this coherence, and the score that follows.
    pub fn scored(mut self, coherence: f32) -> Candidate {
        self.coherence = coherence;
        self.score = self.terms().iter().map(|(_, term)| term).sum();
        self
    }

    pub fn closeness_to_home(&self) -> f32 {
        self.home.map_or(0.0, Proximity::closeness)
    }

    /// A town at this point, for tests.
    #[cfg(test)]
    pub fn example(index: u32, [lat, lon]: [f64; 2], score: f32) -> Candidate {
        use crate::gazetteer::{NameKind, Posting, Region};

        let entry = Entry::example(index, "PPL", Region::default(), [lat, lon]);
        Candidate {
            hit: Hit { entry, posting: Posting { place: index, kind: NameKind::Main, several_words: false } },
            variant: Variant::Exact,
            noun_fit: 0,
            is_own: false,
            is_in_qualifier: false,
            is_walled_out: false,
            home: None,
            prior: score,
            coherence: 0.0,
            score,
        }
    }
}
