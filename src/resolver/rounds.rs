//! The rounds that take a batch's groups from candidates to rankings, in the order in which they run.

use super::batch::{Batch, REMEMBERED};
use super::candidate::{Candidate, Candidates};
use super::context::{MAX_CONTEXT_PLACES, Presence, Support};
use super::features::{self, Contest, Features};
use super::shortlist::{SHORTLIST, Shortlist};
use super::{Ranking, Variant};

/// The candidates of a name that may serve as context before any context is known.
const MOST_GUESSES: usize = 12;
/// A guess a thousand times smaller than the best keeps a quarter of its weight, so small towns can vouch for each other.
const GUESS_SHARPNESS: f32 = 0.46;
/// Turns a shortlist's scores into log-odds.
const SHORTLIST_SHARPNESS: f32 = 1.4;
/// A place that is less likely than this is left out of the refined context.
const LEAST_CONTEXT_WEIGHT: f32 = 0.03;
/// The ranker learned from the world pack how often a name's place is missing. Where a pack that the user chose has the
/// name, that is much less likely.
const ADDED_PACK_LOG_ODDS: f32 = 2.5;
/// Enough to put an own place ahead of any other, or behind.
const OWN_PLACE_LOG_ODDS: f32 = 30.0;
/// An own place gives way only to a namesake that the text puts further from it than this.
const OWN_PLACE_REACH_KM: f64 = 300.0;
/// Added to every population in the baseline, as many are unknown.
const HAMLET_POPULATION: f32 = 50.0;

/// One item for each candidate of a shortlist.
type PerCandidate<T> = heapless::Vec<T, SHORTLIST>;

impl Batch<'_> {
    /// Round 1: each name's likeliest places, judged alone, become the context.
    pub(super) fn guess_context(&mut self) {
        let room = self.restart_context();
        let candidates = Candidates { gazetteer: self.gazetteer, groups: self.groups, options: self.options };
        // A name that stands alone has nobody to tell.
        if self.groups.groups.len() == 1 {
            return;
        }
        let has_area = self.options.near.is_some() || self.options.within.is_some();
        for group in self.groups.groups.iter().filter(|group| !group.is_all_homonyms) {
            // A qualifier or a home area can lift any namesake to the top.
            let is_steered = has_area || group.has_qualifier() || group.written_near.is_some();
            let mut guesses = Shortlist::<MOST_GUESSES>::default();
            for candidate in candidates.of(group, if is_steered { usize::MAX } else { MOST_GUESSES }) {
                guesses.offer(candidate);
            }
            let weight = |guess: &Candidate| trust(guess) * (GUESS_SHARPNESS * (guess.score - guesses[0].score)).exp();
            let places = guesses.iter().take(room).map(|guess| (*guess.entry(), weight(guess)));
            self.context.add(self.groups.spelling_of(group).key_hash, group.presence, places);
        }
    }

    /// Round 2: every candidate is scored against the context, and each group keeps its best few.
    pub(super) fn fill_shortlists(&mut self) {
        let candidates = Candidates { gazetteer: self.gazetteer, groups: self.groups, options: self.options };
        for (group, shortlist) in self.groups.groups.iter().zip(&mut *self.shortlists) {
            let key_hash = self.groups.spelling_of(group).key_hash;
            let most_coherence = self.context.most_coherence(key_hash);
            *shortlist = Shortlist::default();
            for candidate in candidates.all_of(group) {
                if shortlist.could_take(&candidate, most_coherence) {
                    shortlist.offer(candidate.scored(self.context.coherence(key_hash, candidate.entry())));
                }
            }
        }
    }

    /// The shortlists become a better context, whose weights are probabilities.
    pub(super) fn refine_context(&mut self) {
        let room = self.restart_context();
        for (group, shortlist) in self.groups.groups.iter().zip(&*self.shortlists) {
            if group.is_all_homonyms {
                continue;
            }
            let odds = |candidate: &Candidate| (SHORTLIST_SHARPNESS * (candidate.score - shortlist[0].score)).exp();
            let total: f32 = shortlist.iter().map(odds).sum();
            let places = shortlist.iter().take(room).map(|each| (*each.entry(), trust(each) * odds(each) / total));
            let likely = places.filter(|&(_, weight)| weight >= LEAST_CONTEXT_WEIGHT);
            self.context.add(self.groups.spelling_of(group).key_hash, group.presence, likely);
        }
    }

    /// Round 3: the ranker weighs each shortlist.
    pub(super) fn rank_shortlists(&mut self) {
        for (index, group) in self.groups.groups.iter().enumerate() {
            let shortlist = &self.shortlists[index];
            let key_hash = self.groups.spelling_of(group).key_hash;
            let support = |candidate: &Candidate| self.context.support(key_hash, group.presence, candidate.entry());
            let supports: PerCandidate<Support> = shortlist.iter().map(support).collect();
            let spelled = &self.text[group.spelled.clone()];
            let contest = Contest {
                gazetteer: self.gazetteer,
                groups: self.groups,
                group,
                spelled,
                shortlist,
                supports: &supports,
            };
            let rows: PerCandidate<Features> = (0..shortlist.len()).map(|at| contest.describe(at)).collect();
            let ranking = Ranking::new(shortlist, &rows, &self.log_odds(shortlist, &rows));
            self.rankings[index] = Ranking { is_learned: true, ..ranking }.abstaining(self.ranker.abstain_below);
        }
    }

    /// The baseline, in place of all the rounds.
    pub(super) fn rank_by_population(&mut self) {
        let candidates = Candidates { gazetteer: self.gazetteer, groups: self.groups, options: self.options };
        for (group, ranking) in self.groups.groups.iter().zip(&mut *self.rankings) {
            let mut shortlist: Shortlist = Shortlist::default();
            for candidate in candidates.all_of(group).filter(|candidate| !candidate.is_walled_out) {
                let population = self.gazetteer.place(candidate.entry()).population as f32;
                let own = if candidate.is_own { OWN_PLACE_LOG_ODDS } else { 0.0 };
                shortlist.offer(Candidate { score: (population + HAMLET_POPULATION).ln() + own, ..candidate });
            }
            let scores: PerCandidate<f32> = shortlist.iter().map(|candidate| candidate.score).collect();
            *ranking = Ranking::new(&shortlist, &[[0; features::COUNT]; SHORTLIST], &scores);
        }
    }

    /// Leaves only the places of earlier batches in the context, and returns how many each group may add.
    fn restart_context(&mut self) -> usize {
        self.context.clear();
        for earlier in self.remembered.iter() {
            // Under another key, so that it also holds a name to what it meant earlier in the text.
            self.context.add(!earlier.key_hash, Presence::default(), [(earlier.entry, earlier.certainty)].into_iter());
        }
        (MAX_CONTEXT_PLACES - REMEMBERED) / self.groups.groups.len().max(1)
    }

    /// Each candidate's log-odds against "none of these". `rows` has its features.
    fn log_odds(&self, shortlist: &[Candidate], rows: &[Features]) -> PerCandidate<f32> {
        let is_in_added_pack = shortlist
            .iter()
            .any(|candidate| candidate.variant == Variant::Exact && !self.gazetteer.is_from_world(candidate.entry()));
        let intercept = self.ranker.intercept + ADDED_PACK_LOG_ODDS * f32::from(is_in_added_pack);
        let before_trees =
            |candidate: &Candidate| intercept + self.ranker.slope * (candidate.score - shortlist[0].score);
        let mut log_odds: PerCandidate<f32> = shortlist.iter().map(before_trees).collect();
        self.ranker.add_scores(rows, &mut log_odds);
        for (log_odds, own) in log_odds.iter_mut().zip(shortlist).filter(|(_, candidate)| candidate.is_own) {
            // The trees never saw an own place, so the shortlist's score orders them.
            *log_odds = if is_overruled(own, shortlist) { -OWN_PLACE_LOG_ODDS } else { OWN_PLACE_LOG_ODDS + own.score };
        }
        log_odds
    }
}

/// How far a candidate may vouch for others: one that needed its name bent may be no place of the text's at all.
fn trust(candidate: &Candidate) -> f32 {
    if matches!(candidate.variant, Variant::Fuzzy | Variant::Part) { 0.4 } else { 1.0 }
}

/// Whether the text's qualifier points to a namesake far from an own place.
fn is_overruled(own: &Candidate, shortlist: &[Candidate]) -> bool {
    let qualified = shortlist.iter().filter(|candidate| candidate.is_in_qualifier);
    let nearest_km = qualified.map(|other| other.entry().distance_km(own.entry())).reduce(f64::min);
    nearest_km.is_some_and(|km| km > OWN_PLACE_REACH_KM)
}
