//! Scores every candidate by population and context, so that the ranker need only weigh the best few.

use super::Reason;
use super::area::Standing;
use super::lookup::Variant;
use crate::gazetteer::{Hit, Kind, SIZE_STEPS_A_TENFOLD};

/// The candidates of a name that reach the ranker.
pub const SHORTLIST: usize = 8;
/// The candidates of a name that may serve as anchors before any context is known.
pub const MOST_GUESSES: usize = 12;

// All in tenfolds of population.
/// A place of unknown population counts as a hamlet of 50.
const LEAST_SIZE: f32 = 1.7;
const OWN_PLACE: f32 = 6.0;
const IN_QUALIFIER: f32 = 5.0;
const AT_HOME: f32 = 4.0;
const FITTING_NOUN: f32 = 1.5;
/// What one other name, close by, adds. Further ones add ever less.
const ONE_NEIGHBOUR: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub hit: Hit,
    pub variant: Variant,
    /// How well it suits the common noun by the name.
    pub fit: i8,
    /// Whether it is the user's own place of just this name.
    pub is_own: bool,
    pub is_in_qualifier: bool,
    pub is_walled_out: bool,
    pub home: Option<Standing>,
    /// From its size, kind and relation to the name.
    pub prior: f32,
    /// What the other names could say for it, at best.
    pub hope: f32,
    /// The prior, moved by the context.
    pub score: f32,
}

pub fn prior(hit: &Hit, variant: Variant) -> f32 {
    let size = f32::from(hit.entry.record.size()) / SIZE_STEPS_A_TENFOLD;
    let relation = hit.prior() as f32 / SIZE_STEPS_A_TENFOLD - size;
    let kind = match hit.entry.feature.kind {
        Kind::Country => 1.0,
        Kind::Admin2 | Kind::Division | Kind::Quarter => -0.5,
        Kind::Spot => -1.0,
        _ => 0.0,
    };
    size.max(LEAST_SIZE) + relation + kind - f32::from(variant != Variant::Exact) * 1.5
}

impl Candidate {
    /// What its score is the sum of.
    pub fn terms(&self) -> [(Reason, f32); 6] {
        [
            (Reason::Population, self.prior),
            (Reason::OwnPlace, OWN_PLACE * f32::from(self.is_own)),
            (Reason::Qualifier, IN_QUALIFIER * f32::from(self.is_in_qualifier)),
            (Reason::Home, AT_HOME * self.home.map_or(0.0, Standing::closeness)),
            (Reason::Wording, FITTING_NOUN * f32::from(self.fit)),
            (Reason::Proximity, ONE_NEIGHBOUR * 2.0 * self.hope / (1.0 + self.hope)),
        ]
    }

    pub fn with_hope(mut self, hope: f32) -> Candidate {
        self.hope = hope;
        self.score = self.terms().iter().map(|(_, term)| term).sum();
        self
    }
}

/// The `N` best candidates so far, best first, each place once.
#[derive(Clone, Default)]
pub struct Best<const N: usize>(pub heapless::Vec<Candidate, N>);

impl<const N: usize> Best<N> {
    /// The score that a candidate must beat to get in.
    pub fn bar(&self) -> f32 {
        self.0.get(N - 1).map_or(f32::NEG_INFINITY, |last| last.score)
    }

    /// Whether a candidate could get in with all the support that other names can give.
    pub fn could_take(&self, unsupported: &Candidate) -> bool {
        unsupported.score + ONE_NEIGHBOUR * 2.0 > self.bar()
    }

    pub fn offer(&mut self, candidate: Candidate) {
        if candidate.score <= self.bar() {
            return;
        }
        let same = self.0.iter().position(|other| other.hit.entry.identity() == candidate.hit.entry.identity());
        match same {
            Some(at) if self.0[at].score >= candidate.score => return,
            Some(at) => drop(self.0.remove(at)),
            None => self.0.truncate(N - 1),
        }
        let _room_was_made = self.0.insert(self.0.partition_point(|other| other.score >= candidate.score), candidate);
    }
}
