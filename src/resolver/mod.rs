//! Gives each name its place.
//!
//! Names are resolved in batches, in three rounds: each name's likeliest places become anchors; every candidate is
//! scored against those, and the best few become better anchors; the ranker weighs those few.

mod anchors;
mod area;
mod doubts;
mod features;
mod focus;
mod groups;
mod lookup;
mod options;
mod point_focus;
mod points;
mod ranker;
mod ranking;
mod shortlist;
mod surroundings;

use anchors::{Anchors, MAX_ANCHORS, Presence, Support};
pub use area::Area;
#[cfg(feature = "internals")]
pub use features::FEATURES;
use features::{Contest, Features};
pub use focus::Focus;
use groups::{BATCH, Group, Groups};
pub use lookup::{Lookup, Variant};
pub use options::{Options, Resolver};
pub use point_focus::PointFocus;
pub use points::NearestCoordinate;
pub use ranker::Ranker;
#[cfg(feature = "internals")]
pub use ranker::{RANKER_SECTION, StoredRanker};
pub use ranking::{Ranking, Reason};
pub use shortlist::prior;
use shortlist::{Best, Candidate, MOST_GUESSES, SHORTLIST};
use surroundings::Link;

use crate::gazetteer::{Entry, Gazetteer, Hit, Kind};
use crate::tagger::Name;

/// The places of earlier batches that still serve as anchors: the latest ones.
const REMEMBERED: usize = 32;
/// The ranker learned from the world pack how often a name's place is missing. Where a pack that the user chose has the
/// name, that is much less likely.
const ADDED_PACK_LOG_ODDS: f32 = 2.5;
/// An own place gives way only to a namesake that the text puts further from it than this.
const OWN_PLACE_REACH_KM: f64 = 300.0;

/// One thread's resolver, with all of its scratch.
pub struct Batch<'e> {
    gazetteer: &'e Gazetteer,
    ranker: &'e Ranker,
    names: heapless::Vec<Name, BATCH>,
    groups: Box<Groups>,
    anchors: Box<Anchors>,
    /// One for each group.
    shortlists: Box<[Best<SHORTLIST>]>,
    rankings: Box<[Ranking]>,
    remembered: heapless::HistoryBuf<(u32, Entry, f32), REMEMBERED>,
}

impl<'e> Batch<'e> {
    pub fn new(gazetteer: &'e Gazetteer, ranker: &'e Ranker) -> Self {
        Batch {
            gazetteer,
            ranker,
            names: heapless::Vec::new(),
            groups: Box::new(Groups::new()),
            anchors: Box::new(Anchors::new()),
            shortlists: vec![Best::default(); BATCH].into(),
            rankings: vec![Ranking::default(); BATCH].into(),
            remembered: heapless::HistoryBuf::new(),
        }
    }

    /// Forgets the last text.
    pub fn clear(&mut self) {
        self.names.clear();
        self.remembered.clear();
    }

    /// Adds a name. If the batch is full, its names are first resolved and visited.
    pub fn push(&mut self, text: &str, name: Name, options: &Options, visit: impl FnMut(&Name, &Ranking)) {
        if self.names.is_full() {
            // "Paris" stays for the batch that has its "Texas".
            let following = [&name].into_iter().chain(self.names.iter().rev());
            let is_linked =
                |(first, second): &(&Name, &Name)| Link::between(text, &first.span, &second.span) != Link::Apart;
            let kept = self.names.iter().rev().zip(following).take(8).take_while(is_linked).count();
            self.resolve(text, BATCH - kept, options, visit);
        }
        let _room_was_made = self.names.push(name);
    }

    /// Resolves and visits the names that are left.
    pub fn finish(&mut self, text: &str, options: &Options, visit: impl FnMut(&Name, &Ranking)) {
        self.resolve(text, self.names.len(), options, visit);
    }

    /// Resolves all the names, and visits and removes the first `count`.
    fn resolve(&mut self, text: &str, count: usize, options: &Options, mut visit: impl FnMut(&Name, &Ranking)) {
        self.groups.sort(text, &self.names, self.gazetteer, options.resolver);
        let groups = 0..self.groups.groups.len();
        match options.resolver {
            Resolver::Population => groups.for_each(|group| self.rankings[group] = self.most_populous(group, options)),
            Resolver::Context => {
                self.anchor_by_prior(options);
                groups.clone().for_each(|group| self.shortlist(group, options));
                self.anchor_by_shortlist();
                groups.clone().for_each(|group| self.rankings[group] = self.rank(text, group));
                self.doubt_contradicted(text);
                self.settle_anchors(text);
                groups.for_each(|group| self.remember(group));
            }
        }
        for (name, &group) in self.names.drain(..count).zip(&self.groups.of_name) {
            visit(&name, &self.rankings[group]);
        }
    }

    /// A candidate before any other name has had its say, or `None` if the wall rules it out.
    fn candidate(&self, group: &Group, (hit, variant): (Hit, Variant), options: &Options) -> Option<Candidate> {
        let (entry, is_own) = (&hit.entry, self.gazetteer.is_own(&hit.entry));
        let is_in_qualifier = self.groups.is_in_qualifier(group, entry);
        let is_walled_out = !is_own && options.within.as_ref().is_some_and(|wall| !wall.standing(entry).is_inside);
        // These stay in the contest, so that their names go unresolved rather than to a namesake inside.
        if is_walled_out && !is_in_qualifier && !matches!(entry.feature.kind, Kind::Country | Kind::Expanse) {
            return None;
        }
        let candidate = Candidate {
            hit,
            variant,
            fit: lookup::fit(group.sense.cue, entry.feature.kind),
            is_own: is_own && variant == Variant::Exact,
            is_in_qualifier,
            is_walled_out,
            home: points::standing(group, entry, options),
            prior: prior(&hit, variant),
            hope: 0.0,
            score: 0.0,
        };
        Some(candidate.with_hope(0.0))
    }

    fn restart_anchors(&mut self) {
        self.anchors.clear();
        for &(key, entry, certainty) in self.remembered.iter() {
            // Under another key, so that it also holds a name to what it meant earlier in the text.
            self.anchors.add(!key, Presence::default(), [(entry, certainty)].into_iter());
        }
    }

    fn anchors_a_name(&self) -> usize {
        (MAX_ANCHORS - REMEMBERED) / self.groups.groups.len().max(1)
    }

    fn anchor_by_prior(&mut self, options: &Options) {
        self.restart_anchors();
        for group in self.groups.groups.iter().filter(|group| !group.is_all_homonyms) {
            let lexeme = &self.groups.lexemes[group.sense.lexeme];
            // A qualifier or a home area can lift any namesake to the top.
            let is_steered = group.has_qualifier()
                || options.near.is_some()
                || options.within.is_some()
                || group.written_near.is_some();
            let hits = lexeme.lookup.likeliest(self.gazetteer, if is_steered { usize::MAX } else { MOST_GUESSES });
            let mut guesses = Best::<MOST_GUESSES>::default();
            hits.filter_map(|hit| self.candidate(group, hit, options)).for_each(|candidate| guesses.offer(candidate));
            let top = guesses.0.first().map_or(0.0, |best| best.score);
            // A place a thousand times smaller keeps a quarter of the weight, so small towns can vouch for each other.
            let weighted =
                guesses.0.iter().map(|guess| (guess.hit.entry, trust(guess) * (0.46 * (guess.score - top)).exp()));
            self.anchors.add(lexeme.key, group.presence, weighted.take(self.anchors_a_name()));
        }
    }

    fn shortlist(&mut self, index: usize, options: &Options) {
        let group = &self.groups.groups[index];
        let lexeme = &self.groups.lexemes[group.sense.lexeme];
        let mut best = Best::default();
        for hit in lexeme.lookup.all(self.gazetteer) {
            if let Some(candidate) = self.candidate(group, hit, options).filter(|candidate| best.could_take(candidate))
            {
                best.offer(candidate.with_hope(self.anchors.hope(lexeme.key, &candidate.hit.entry)));
            }
        }
        self.shortlists[index] = best;
    }

    fn anchor_by_shortlist(&mut self) {
        self.restart_anchors();
        let each = self.anchors_a_name();
        for (group, Best(best)) in
            self.groups.groups.iter().zip(&self.shortlists).filter(|(group, _)| !group.is_all_homonyms)
        {
            let odds = |candidate: &Candidate| (1.4 * (candidate.score - best[0].score)).exp();
            let total: f32 = best.iter().map(odds).sum();
            let weighted =
                best.iter().map(|candidate| (candidate.hit.entry, trust(candidate) * odds(candidate) / total));
            let likely = weighted.take(each).filter(|&(_, weight)| weight >= 0.03);
            self.anchors.add(self.groups.lexemes[group.sense.lexeme].key, group.presence, likely);
        }
    }

    fn rank(&mut self, text: &str, index: usize) -> Ranking {
        let (group, candidates) = (&self.groups.groups[index], &self.shortlists[index].0);
        let lexeme = &self.groups.lexemes[group.sense.lexeme];
        let supports: heapless::Vec<Support, SHORTLIST> = candidates
            .iter()
            .map(|candidate| self.anchors.support(lexeme.key, group.presence, &candidate.hit.entry))
            .collect();
        let (gazetteer, spelling) = (self.gazetteer, &text[group.spelled.clone()]);
        let contest = Contest { gazetteer, spelling, key: &lexeme.lookup.key, group, candidates, supports: &supports };
        let describe =
            |at: usize| contest.describe(at, self.groups.holds_qualified(group, &candidates[at].hit.entry, gazetteer));
        let rows: heapless::Vec<Features, SHORTLIST> = (0..candidates.len()).map(describe).collect();

        let [constant, slope] = self.ranker.start;
        let is_in_added_pack = |of: &Candidate| of.variant == Variant::Exact && !gazetteer.is_from_world(&of.hit.entry);
        let constant = constant + ADDED_PACK_LOG_ODDS * f32::from(candidates.iter().any(is_in_added_pack));
        let mut scores: heapless::Vec<f32, SHORTLIST> =
            candidates.iter().map(|candidate| constant + slope * (candidate.score - candidates[0].score)).collect();
        self.ranker.add_scores(&rows, &mut scores);
        for (score, own) in scores.iter_mut().zip(candidates).filter(|(_, candidate)| candidate.is_own) {
            // The trees never saw an own place, so the shortlist's score orders them.
            *score = if is_overruled(own, candidates) { -30.0 } else { 30.0 + own.score };
        }
        Ranking { is_learned: true, ..Ranking::new(candidates, &rows, &scores) }.abstaining(self.ranker.abstain_below)
    }

    fn remember(&mut self, index: usize) {
        let (ranking, key) = (&self.rankings[index], self.groups.lexemes[self.groups.groups[index].sense.lexeme].key);
        if let Some((&entry, certainty)) = ranking.entry().zip(ranking.certainty)
            && !self.remembered.iter().any(|&(known, ..)| known == key)
        {
            self.remembered.write((key, entry, certainty));
        }
    }

    fn most_populous(&self, index: usize, options: &Options) -> Ranking {
        let group = &self.groups.groups[index];
        let mut best = Best::<SHORTLIST>::default();
        for hit in self.groups.lexemes[group.sense.lexeme].lookup.all(self.gazetteer) {
            if let Some(candidate) = self.candidate(group, hit, options).filter(|candidate| !candidate.is_walled_out) {
                let place = self.gazetteer.place(&candidate.hit.entry);
                let own = if candidate.is_own { 30.0 } else { 0.0 };
                best.offer(Candidate { score: (place.population as f32 + 50.0).ln() + own, ..candidate });
            }
        }
        let scores: heapless::Vec<f32, SHORTLIST> = best.0.iter().map(|candidate| candidate.score).collect();
        Ranking::new(&best.0, &[[0; features::COUNT]; SHORTLIST], &scores)
    }
}

/// How far a candidate may vouch for others: one that needed its name bent may be no place of the text's at all.
fn trust(candidate: &Candidate) -> f32 {
    if matches!(candidate.variant, Variant::Fuzzy | Variant::Part) { 0.4 } else { 1.0 }
}

/// Whether the text's qualifier points to a namesake far from an own place.
fn is_overruled(own: &Candidate, candidates: &[Candidate]) -> bool {
    let point = |candidate: &Candidate| candidate.hit.entry.record.point();
    let qualified = candidates.iter().filter(|candidate| candidate.is_in_qualifier);
    qualified
        .map(|other| point(other).distance_km(point(own)))
        .reduce(f64::min)
        .is_some_and(|km| km > OWN_PLACE_REACH_KM)
}
