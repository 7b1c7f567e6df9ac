//! The outcome for one name. Its candidates' log-odds go in, and probabilities, a winner and the reasons for it come out.

use super::candidate::Candidate;
use super::features::Features;
use super::lookup::Variant;
use super::ranker::Ranker;
use super::shortlist::SHORTLIST;
use crate::gazetteer::{Entry, Kind, NameKind, size_of_population};

/// A place this close to the right one counts as right, as in the literature.
const RIGHT_WITHIN_KM: f64 = 161.0;
const LARGE_TOWN_POPULATION: f32 = 22_000.0;
/// The same for an inflected, former or foreign name, of which the ranker has seen few.
const CITY_POPULATION: f32 = 200_000.0;
/// A candidate that is less likely than this adds nothing to the winner's certainty.
const NEGLIGIBLE: f32 = 1e-3;

/// A kind of evidence for a place. See [`Mention::reasons`](crate::Mention::reasons).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// How closely its names fit the text.
    Name,
    /// How large and well known it is.
    Population,
    /// What kind of place it is: a country, a capital, a county.
    Kind,
    /// The words around the name, such as "county".
    Wording,
    /// The name that directly follows or precedes it: "Paris, Texas".
    Qualifier,
    /// The countries and divisions that it shares with the text's other places.
    Containment,
    /// Its distance from the text's other places.
    Proximity,
    /// The home area.
    Home,
    /// It is one of your own places.
    OwnPlace,
}

impl Reason {
    pub(crate) const ALL: [Reason; 9] = {
        use Reason::*;
        [Name, Population, Kind, Wording, Qualifier, Containment, Proximity, Home, OwnPlace]
    };

    /// Its name in toposift's output.
    pub fn as_str(self) -> &'static str {
        ["name", "population", "kind", "wording", "qualifier", "containment", "proximity", "home", "own_place"]
            [self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    pub candidate: Candidate,
    pub features: Features,
    pub probability: f32,
}

/// A name's candidates, likeliest first.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    pub ranked: heapless::Vec<Ranked, SHORTLIST>,
    /// That the first is right. `None` where the name stays unresolved.
    pub certainty: Option<f32>,
    /// Whether the trees had a say.
    pub is_learned: bool,
    /// The trees gave no place, and the home area or an address did.
    pub is_from_home: bool,
    /// What was weighed if the first is outside the home area.
    #[cfg(feature = "internals")]
    pub far_case: Option<super::far::Case>,
}

impl Ranking {
    /// Turns scores into probabilities, against a score of zero for "none of these".
    pub fn new(candidates: &[Candidate], rows: &[Features], scores: &[f32]) -> Ranking {
        let top = scores.iter().fold(0.0, |top: f32, &score| top.max(score));
        let total: f32 = scores.iter().chain([&0.0]).map(|score| (score - top).exp()).sum();
        let mut order: heapless::Vec<usize, SHORTLIST> = (0..candidates.len()).collect();
        order.sort_unstable_by(|&a, &b| scores[b].total_cmp(&scores[a]).then(a.cmp(&b)));
        let ranked = |at: usize| Ranked {
            candidate: candidates[at],
            features: rows[at],
            probability: (scores[at] - top).exp() / total,
        };
        let ranked: heapless::Vec<Ranked, SHORTLIST> = order.into_iter().map(ranked).collect();
        let certainty = ranked.split_first().map(|(first, rest)| {
            let is_as_good = |other: &&Ranked| {
                other.probability > NEGLIGIBLE
                    && other.candidate.entry().is_within(RIGHT_WITHIN_KM, first.candidate.entry())
            };
            first.probability + rest.iter().filter(is_as_good).map(|other| other.probability).sum::<f32>()
        });
        Ranking { ranked, certainty, ..Ranking::default() }
    }

    /// Leaves the name unresolved if the winner is beyond the wall, too wide for a partial match, or less likely than `least`.
    ///
    /// A name that several large towns share, such as Springfield, is ambiguous but not unknown, and keeps its best guess.
    pub fn abstaining(mut self, least: f32) -> Ranking {
        let unlisted = 1.0 - self.ranked.iter().map(|ranked| ranked.probability).sum::<f32>();
        let stands = self.winner().zip(self.certainty).is_some_and(|(winner, certainty)| {
            let is_main_name = winner.variant == Variant::Exact && winner.hit.posting.kind == NameKind::Main;
            let is_other_name = matches!(winner.variant, Variant::Exact | Variant::Trimmed)
                && matches!(
                    winner.hit.posting.kind,
                    NameKind::Main | NameKind::Preferred | NameKind::Former | NameKind::Alternate
                );
            let has = |population| winner.hit.entry.record.size() >= size_of_population(population);
            let is_large = is_main_name && has(LARGE_TOWN_POPULATION) || is_other_name && has(CITY_POPULATION);
            // The Nepal Embassy is not in Nepal, and the University of California is not at the state's centre.
            let is_only_named_for = winner.variant == Variant::Part
                && matches!(winner.hit.entry.feature.kind, Kind::Country | Kind::Admin1 | Kind::Water);
            !winner.is_walled_out
                && !is_only_named_for
                && (certainty >= least || is_large && certainty > 2.0 * unlisted)
        });
        self.certainty = self.certainty.filter(|_| stands);
        self
    }

    pub fn winner(&self) -> Option<&Candidate> {
        self.certainty.and(self.ranked.first()).map(|first| &first.candidate)
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.winner().map(Candidate::entry)
    }

    /// The log-odds by which each reason puts the winner ahead of the runner-up, or ahead of having no place.
    pub fn reasons(&self, ranker: &Ranker) -> [(Reason, f32); Reason::ALL.len()] {
        let mut weights = Reason::ALL.map(|reason| (reason, 0.0));
        for (ranked, sign) in self.ranked.iter().zip([1.0, -1.0]).filter(|_| self.certainty.is_some()) {
            let mut credit = |reason: Reason, weight: f32| weights[reason as usize].1 += sign * weight;
            if self.is_from_home {
                ranked.candidate.terms().into_iter().for_each(|(reason, term)| credit(reason, term));
                continue;
            }
            if !self.is_learned {
                credit(Reason::Population, ranked.candidate.score);
                continue;
            }
            // That there is no home area shifts every score, but is no reason for any place.
            let has_home = ranked.candidate.home.is_some();
            ranker.attribute(&ranked.features, |reason, weight| {
                credit(if reason == Reason::Home && !has_home { Reason::Population } else { reason }, weight);
            });
            if self.ranked.len() == 1 {
                credit(Reason::Name, ranker.intercept);
            } else {
                for (reason, term) in ranked.candidate.terms() {
                    credit(reason, ranker.slope * term);
                }
            }
        }
        weights.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then((a.0 as u8).cmp(&(b.0 as u8))));
        weights
    }
}

#[cfg(test)]
mod tests {
    use super::super::features::COUNT;
    use super::*;

    /// Each candidate is given as its longitude and its odds against "none of these".
    fn ranking(candidates: &[(f64, f32)]) -> Ranking {
        let scores: Vec<f32> = candidates.iter().map(|(_, odds)| odds.ln()).collect();
        let candidates: Vec<_> =
            (0..).zip(candidates).map(|(index, &(lon, _))| Candidate::example(index, [0.0, lon], 0.0)).collect();
        Ranking::new(&candidates, &[[0; COUNT]; SHORTLIST], &scores)
    }

    #[test]
    fn a_rival_close_to_the_winner_adds_to_its_certainty() {
        let ranking = ranking(&[(40.0, 3.0), (0.0, 4.0), (1.0, 2.0)]);
        assert_eq!(ranking.entry().map(|entry| entry.index), Some(1));
        assert!((ranking.ranked[0].probability - 0.4).abs() < 1e-6);
        assert!((ranking.certainty.unwrap() - 0.6).abs() < 1e-6);
    }

    #[test]
    fn an_unlikely_or_walled_out_winner_is_no_answer_but_stays_an_alternative() {
        let even = || ranking(&[(0.0, 1.0)]);
        assert!(even().abstaining(0.4).winner().is_some());
        let unlikely = even().abstaining(0.6);
        assert!(unlikely.winner().is_none() && unlikely.ranked.len() == 1);

        let mut outside = even();
        outside.ranked[0].candidate.is_walled_out = true;
        assert!(outside.abstaining(0.4).winner().is_none());
    }
}
