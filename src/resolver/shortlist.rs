//! Scored candidates go in, and the best few stay, so that the ranker need only weigh those.

use std::ops::Deref;

use super::candidate::Candidate;

/// The candidates of a name that reach the ranker.
pub const SHORTLIST: usize = 8;

/// The `N` best candidates so far, best first, each place once.
#[derive(Clone, Default)]
pub struct Shortlist<const N: usize = SHORTLIST>(heapless::Vec<Candidate, N>);

impl<const N: usize> Shortlist<N> {
    /// The score that a candidate must beat to get in.
    fn score_to_beat(&self) -> f32 {
        self.0.get(N - 1).map_or(f32::NEG_INFINITY, |last| last.score)
    }

    /// Whether a candidate could get in with the most coherence that other names can give.
    pub fn could_take(&self, unsupported: &Candidate, most_coherence: f32) -> bool {
        unsupported.scored(most_coherence).score > self.score_to_beat()
    }

    /// Of two with the same score, the earlier stays ahead.
    pub fn offer(&mut self, candidate: Candidate) {
        if candidate.score <= self.score_to_beat() {
            return;
        }
        match self.0.iter().position(|other| other.entry().identity() == candidate.entry().identity()) {
            Some(same) if self.0[same].score >= candidate.score => return,
            Some(same) => drop(self.0.remove(same)),
            None => self.0.truncate(N - 1),
        }
        let rank = self.0.partition_point(|other| other.score >= candidate.score);
        let _room_was_made = self.0.insert(rank, candidate);
    }
}

impl<const N: usize> Deref for Shortlist<N> {
    type Target = [Candidate];

    fn deref(&self) -> &[Candidate] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best_three(offers: &[(u32, f32)]) -> Shortlist<3> {
        let mut shortlist = Shortlist::default();
        offers.iter().for_each(|&(place, score)| shortlist.offer(Candidate::example(place, [0.0, 0.0], score)));
        shortlist
    }

    fn places(shortlist: &[Candidate]) -> Vec<(u32, f32)> {
        shortlist.iter().map(|candidate| (candidate.entry().index, candidate.score)).collect()
    }

    #[test]
    fn the_best_stay_and_the_earlier_wins_a_tie() {
        let shortlist = best_three(&[(1, 2.0), (2, 5.0), (3, 1.0), (4, 5.0), (5, 2.0)]);
        assert_eq!(places(&shortlist), [(2, 5.0), (4, 5.0), (1, 2.0)]);
    }

    #[test]
    fn a_place_that_comes_twice_keeps_its_better_score_and_costs_no_other_its_seat() {
        let shortlist = best_three(&[(1, 3.0), (2, 2.0), (3, 1.0), (2, 4.0), (1, 2.5)]);
        assert_eq!(places(&shortlist), [(2, 4.0), (1, 3.0), (3, 1.0)]);
    }

    #[test]
    fn no_coherence_can_lift_a_candidate_that_is_passed_over() {
        let shortlist = best_three(&[(1, 9.0), (2, 9.0), (3, 8.0)]);
        for (prior, could_get_in) in [(1.9, false), (2.1, true)] {
            let candidate = Candidate::example(4, [0.0, 0.0], prior);
            assert_eq!(shortlist.could_take(&candidate, 1000.0), could_get_in);
            assert_eq!(candidate.scored(1000.0).score > 8.0, could_get_in);
        }
    }
}
