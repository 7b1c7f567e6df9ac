//! Holds a batch's rankings to the home area: a far namesake must earn its place, a local one is preferred to none, and a
//! village must lie by the town that it is written with.

use super::area::FRINGE_RADII;
use super::candidate::{Candidate, Candidates};
use super::far::{self, Outsider};
use super::groups::Group;
use super::shortlist::{SHORTLIST, Shortlist};
use super::surroundings::{Link, word_after, word_before};
use super::{Area, Batch, Ranking, Variant, features};
use crate::gazetteer::{Entry, Kind, SIZE_STEPS_A_TENFOLD, Slip, size_of_population};
use crate::language::{InStreet, ends_a_street, english, in_street, is_any, is_street_word};
use crate::tagger::Usage;

/// A place smaller than this needs to agree with the town that it is written with.
const VILLAGE_POPULATION: f32 = 2000.0;
/// After a street word and another name, only a place this large is still the town.
const LARGE_TOWN_POPULATION: f32 = 20_000.0;
/// In a message, a far town this large needs no other name to speak for it before it speaks for one.
const CITY_POPULATION: f32 = 500_000.0;
/// How far beyond a town's own radius its addresses reach.
const OUTSKIRTS_KM: f64 = 12.0;
/// Another name this close to a place speaks for it.
const NEIGHBOUR_KM: f64 = 150.0;
/// An event at home may be told by its distance from a town this far away, as earthquakes are.
const ANCHOR_REACH_KM: f32 = 400.0;
/// About half of what one other name close by gives.
const LEAST_COHERENCE: f32 = 0.5;
const LEAST_TOWN_PROBABILITY: f32 = 0.1;
/// The log-odds of a local place against none, for its own name and for a misspelling.
const LOCAL_LOG_ODDS: f32 = 2.0;
const MISSPELT_LOG_ODDS: f32 = 1.2;
/// Turns the shortlist's scores into log-odds.
const SHARPNESS: f32 = 1.4;
/// The bytes from which a text counts as an article.
const ARTICLE_BYTES: f32 = 1000.0;

fn is_smaller_than(entry: &Entry, population: f32) -> bool {
    entry.record.size() < size_of_population(population)
}

fn is_local(candidate: &Candidate) -> bool {
    candidate.is_own || candidate.home.is_some_and(|home| home.is_inside)
}

impl Batch<'_> {
    /// A street that is named after a town is not that town.
    pub(super) fn doubt_streets(&mut self) {
        for at in 0..self.names.len() {
            let (name, Some(winner)) = (&self.names[at], self.ranking_of(at).winner()) else { continue };
            let is_surely_the_town =
                !is_smaller_than(winner.entry(), LARGE_TOWN_POPULATION) && (is_local(winner) || winner.is_in_qualifier);
            let is_its_own_road = matches!(winner.entry().feature.kind, Kind::Admin1 | Kind::Admin2)
                && is_any(word_after(self.text, name.span.end), english::ROADS_OF_AREAS);
            let is_street = match in_street(self.text, &name.span) {
                _ if winner.is_own || name.is_anchor => false,
                _ if self.is_street_word(at) => true,
                InStreet::Yes => !is_its_own_road,
                InStreet::Perhaps => {
                    !is_surely_the_town
                        && !is_its_own_road
                        && (self.is_label() || is_smaller_than(winner.entry(), VILLAGE_POPULATION))
                }
                InStreet::No => self.is_named_as_a_street(at, winner),
            };
            self.names[at].is_in_street = is_street;
        }
    }

    /// Somewhere in the world, a quarter is called "Park Avenue". It needs more than its name to be the one meant.
    fn is_named_as_a_street(&self, at: usize, winner: &Candidate) -> bool {
        self.text[self.names[at].span.clone()].rsplit_once(' ').is_some_and(|(_, last)| ends_a_street(last))
            && self.gazetteer.is_from_world(winner.entry())
            && winner.entry().feature.kind != Kind::Country
            && !(is_local(winner) || winner.is_in_qualifier || winner.coherence > LEAST_COHERENCE)
    }

    /// The "CT" of "ELM CT" is no state.
    fn is_street_word(&self, at: usize) -> bool {
        let span = &self.names[at].span;
        let follows_word =
            self.text[..span.start].strip_suffix(' ').is_some_and(|before| before.ends_with(char::is_alphabetic));
        let qualifies = at > 0 && self.ranking_of(at - 1).winner().is_some_and(|before| before.is_in_qualifier);
        self.options.near.is_some()
            && follows_word
            && !qualifies
            && span.len() <= 3
            && is_street_word(&self.text[span.clone()])
    }

    pub(super) fn hold_to_home(&mut self) {
        let Some(home) = &self.options.near else { return };
        for index in 0..self.groups.groups.len() {
            self.doubt_river(index);
            self.weigh_outsider(index, home);
            if self.rankings[index].certainty.is_none() {
                self.look_at_home(index, home);
            }
        }
    }

    fn names_of(&self, group: usize) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(move |&at| self.groups.of_name[at] == group)
    }

    /// That a long river's point lies at home is chance, and no reason to prefer it to the town of its name.
    fn doubt_river(&mut self, index: usize) {
        let ranking = &mut self.rankings[index];
        let Some(river) = ranking.winner().filter(|winner| winner.entry().feature.kind == Kind::Water).copied() else {
            return;
        };
        let reach_km = self.gazetteer.place(river.entry()).radius_km;
        let is_wider_than_home = river.home.and_then(|home| home.circle).is_some_and(|home| reach_km > home.radius_km);
        let is_its_town = |rival: &Candidate| {
            rival.entry().feature.kind == Kind::Town && rival.entry().distance_km(river.entry()) < reach_km.into()
        };
        let town = ranking
            .ranked
            .iter()
            .position(|rival| rival.probability > LEAST_TOWN_PROBABILITY && is_its_town(&rival.candidate));
        if let Some(town) = town.filter(|_| is_wider_than_home && river.noun_fit <= 0) {
            ranking.ranked[..=town].rotate_right(1);
        }
    }

    fn weigh_outsider(&mut self, index: usize, home: &Area) {
        let ranking = &self.rankings[index];
        let Some((candidate, certainty)) =
            ranking.winner().zip(ranking.certainty).filter(|(winner, _)| !is_local(winner))
        else {
            return;
        };
        let (group, entry) = (&self.groups.groups[index], candidate.entry());
        // A country is at home all over it, wherever its point is.
        let reach_km = if entry.feature.kind == Kind::Town { 0.0 } else { self.gazetteer.place(entry).radius_km };
        let is_anchor = self.names_of(index).any(|at| self.names[at].is_anchor);
        let radii_outside = home.radii_outside(entry, if is_anchor { reach_km.max(ANCHOR_REACH_KM) } else { reach_km });
        if radii_outside <= FRINGE_RADII {
            return;
        }
        let others = self.rankings[..self.groups.groups.len()].iter().enumerate().filter(|&(other, _)| other != index);
        let vouches = |other: &Candidate| {
            let is_near = other.entry().contains(entry)
                || entry.contains(other.entry())
                || other.entry().distance_km(entry) < NEIGHBOUR_KM;
            // Two missing local places may have namesakes that are neighbours too, where settlers brought both names.
            let stands_alone = other.entry().feature.kind.area_levels().is_some_and(|levels| levels < 3)
                || other.is_in_qualifier
                || !is_smaller_than(other.entry(), CITY_POPULATION)
                || self.text.len() as f32 >= ARTICLE_BYTES / 2.0;
            is_near
                && stands_alone
                && !is_local(other)
                && other.variant == Variant::Exact
                && home.radii_outside(other.entry(), self.gazetteer.place(other.entry()).radius_km) > 0.0
        };
        let is_local_town =
            |next: &Candidate| is_local(next) && matches!(next.entry().feature.kind, Kind::Town | Kind::Quarter);
        let outsider = Outsider {
            candidate,
            group,
            radii_outside,
            namesakes: self.groups.spelling_of(group).lookup.likeliest(self.gazetteer, 64).count().max(1),
            certainty,
            has_origin_cue: self
                .names_of(index)
                .any(|at| is_any(word_before(self.text, self.names[at].span.start), english::ORIGIN_CUES)),
            is_vouched_for: others.filter_map(|(_, ranking)| ranking.winner()).any(vouches),
            leads_local_address: self
                .names_of(index)
                .any(|at| self.leads_address(at) && self.ranking_of(at + 1).winner().is_some_and(is_local_town)),
            length: (self.text.len() as f32 / ARTICLE_BYTES).min(1.0),
            is_label: self.is_label(),
        };
        let case = outsider.case();
        let is_meant = far::probability(&case);
        let stands = is_meant >= far::least_probability(outsider.length);
        let ranking = &mut self.rankings[index];
        ranking.certainty = stands.then_some(certainty.min(is_meant));
        #[cfg(feature = "internals")]
        {
            ranking.far_case = Some(case);
        }
    }

    /// Whether the name at `at` and the next one read as parts of one address, and not as items of a list.
    fn leads_address(&self, at: usize) -> bool {
        let Some(next) = self.names.get(at + 1) else { return false };
        let link = Link::in_address(self.text, &self.names[at].span, &next.span);
        link.may_qualify() && (link != Link::Comma || self.is_address() || !self.link_after(at + 1).may_list())
    }

    /// Whether the text is a label that names one place, and no list of several: "Biggs, Gridley and Chico".
    fn is_address(&self) -> bool {
        let closes_list = |at: usize| {
            let gap = self.text.get(self.names[at - 1].span.end..self.names[at].span.start).unwrap_or_default();
            self.link_after(at - 2) == Link::Comma && is_any(gap.trim_matches([',', ' ']), "and or")
        };
        let are_apart = |at: usize| {
            let (Some(one), Some(other)) = (self.town_at(at - 1), self.town_at(at)) else { return false };
            let reach_km = [one, other].map(|town| f64::from(self.gazetteer.radius_km(&town))).iter().sum::<f64>();
            self.link_after(at - 1).may_list() && one.distance_km(&other) > reach_km + 2.0 * OUTSKIRTS_KM
        };
        self.is_label() && !(2..self.names.len()).any(|at| closes_list(at) || are_apart(at))
    }

    /// The place of the name at `at`, if that is a town large enough to have others in its address.
    fn town_at(&self, at: usize) -> Option<Entry> {
        let entry = self.ranking_of(at).entry().filter(|_| !self.names[at].is_in_street)?;
        let is_town = matches!(entry.feature.kind, Kind::Town | Kind::Quarter);
        (is_town && !is_smaller_than(entry, 5.0 * VILLAGE_POPULATION)).then_some(*entry)
    }

    /// For a name with no place: a local one of that name or, failing that, of one close to it.
    fn look_at_home(&mut self, index: usize, home: &Area) {
        let group = &self.groups.groups[index];
        let is_meant_elsewhere = self.rankings[index].ranked.first().is_some_and(|first| {
            first.candidate.is_walled_out || first.candidate.is_in_qualifier && !is_local(&first.candidate)
        });
        let is_literal = self.names_of(index).any(|at| self.names[at].reading.toponym_type.usage() == Usage::Literal);
        if !home.is_district() || group.is_all_homonyms || is_meant_elsewhere {
            return;
        }
        let mut locals = self.candidates_where(group, |candidate| {
            is_local(candidate) && matches!(candidate.variant, Variant::Exact | Variant::Trimmed | Variant::Bare)
        });
        let mut log_odds = LOCAL_LOG_ODDS;
        let is_street = self.text[group.spelled.clone()].split(' ').any(|word| word.len() > 2 && is_street_word(word));
        if locals.is_empty() && is_literal && !is_street {
            (locals, log_odds) = (self.misspelt(group, home), MISSPELT_LOG_ODDS);
        }
        if let Some(ranking) = self.ranking_among(&locals, log_odds) {
            self.rankings[index] = ranking;
        }
    }

    fn candidates_where(&self, group: &Group, is_wanted: impl Fn(&Candidate) -> bool) -> Shortlist {
        let candidates = Candidates { gazetteer: self.gazetteer, groups: self.groups, options: self.options };
        let mut shortlist = Shortlist::default();
        candidates
            .all_of(group)
            .filter(|candidate| !candidate.is_walled_out && is_wanted(candidate))
            .for_each(|candidate| shortlist.offer(candidate));
        shortlist
    }

    /// The local places whose names are the closest to the group's.
    fn misspelt(&self, group: &Group, home: &Area) -> Shortlist {
        let candidates = Candidates { gazetteer: self.gazetteer, groups: self.groups, options: self.options };
        let lookup = &self.groups.spelling_of(group).lookup;
        // A name that the world knows is seldom a slip, and nor is one of a hamlet among thousands.
        let is_known = lookup.likeliest(self.gazetteer, 1).any(|(_, variant)| variant == Variant::Exact);
        let is_credible = |entry: &Entry, slip: Slip| match (is_known, is_smaller_than(entry, VILLAGE_POPULATION)) {
            (true, true) => false,
            (true, false) => slip <= Slip::CutShort,
            (false, true) => slip == Slip::Sound && lookup.key.len() > 6,
            (false, false) => true,
        };
        let (mut shortlist, mut closest) = (Shortlist::default(), Slip::TwoEdits);
        for (hit, slip) in
            home.vicinity().into_iter().flat_map(|vicinity| vicinity.close_to(&lookup.key, self.gazetteer))
        {
            if slip <= closest && is_credible(&hit.entry, slip) {
                if slip < closest {
                    (shortlist, closest) = (Shortlist::default(), slip);
                }
                candidates
                    .candidate(group, hit, Variant::Fuzzy)
                    .into_iter()
                    .for_each(|candidate| shortlist.offer(candidate));
            }
        }
        shortlist
    }

    /// `None` if there is no candidate.
    fn ranking_among(&self, shortlist: &[Candidate], log_odds: f32) -> Option<Ranking> {
        let best = shortlist.first()?.score;
        let scores: heapless::Vec<f32, SHORTLIST> =
            shortlist.iter().map(|each| log_odds + SHARPNESS * (each.score - best)).collect();
        Some(Ranking { is_from_home: true, ..Ranking::new(shortlist, &[[0; features::COUNT]; SHORTLIST], &scores) })
    }

    /// An address goes from the smallest to the largest, so each part lies in or beside the next that has a place.
    pub(super) fn read_addresses(&mut self) {
        let is_address = self.is_address();
        for at in (0..self.names.len()).rev() {
            let Some(winner) =
                self.ranking_of(at).winner().filter(|winner| !winner.is_own && !self.names[at].is_anchor)
            else {
                continue;
            };
            let entry = winner.entry();
            if entry.feature.kind.area_levels().is_some() || winner.is_in_qualifier && !is_address {
                continue;
            }
            let is_part_of = |outer: &Entry| {
                let is_dwarfed = is_smaller_than(entry, LARGE_TOWN_POPULATION)
                    && outer.record.size().saturating_sub(entry.record.size()) >= SIZE_STEPS_A_TENFOLD as u8;
                is_smaller_than(entry, VILLAGE_POPULATION) || is_dwarfed && self.leads_address(at)
            };
            let Some(outer) = self.enclosing(at, is_address).filter(is_part_of) else {
                if self.is_doubtful_hamlet(at) {
                    self.rankings[self.groups.of_name[at]].certainty = None;
                }
                continue;
            };
            let reach_km = f64::from(self.gazetteer.place(&outer).radius_km) + OUTSKIRTS_KM;
            let agrees = |entry: &Entry| outer.contains(entry) || outer.distance_km(entry) <= reach_km;
            if !agrees(winner.entry()) {
                let index = self.groups.of_name[at];
                let nearby = self.candidates_where(&self.groups.groups[index], |candidate| {
                    candidate.variant != Variant::Part && agrees(candidate.entry())
                });
                match self.ranking_among(&nearby, LOCAL_LOG_ODDS) {
                    Some(ranking) => self.rankings[index] = ranking,
                    None => self.rankings[index].certainty = None,
                }
            }
        }
    }

    /// A district has thousands of hamlets. With no town to agree with, one is not taken from a misspelling, nor from a
    /// name with a number after it, which is how a street is written.
    fn is_doubtful_hamlet(&self, at: usize) -> bool {
        let is_hamlet =
            |winner: &&Candidate| winner.entry().record.size() == 0 && winner.entry().feature.kind == Kind::Town;
        let Some(winner) = self.ranking_of(at).winner().filter(is_hamlet) else { return false };
        let next = self.text[self.names[at].span.end..].strip_prefix(' ');
        let is_numbered = self.is_label() && next.is_some_and(|next| next.starts_with(|c: char| c.is_ascii_digit()));
        let is_guess = matches!(winner.variant, Variant::Fuzzy | Variant::Part) && !self.ranking_of(at).is_from_home;
        self.options.near.is_some() && (is_numbered || is_guess)
    }

    /// The town that the name at `at` is written as a part of. In an address, any town that it names will do.
    fn enclosing(&self, at: usize, is_address: bool) -> Option<Entry> {
        let town = |other: usize| self.town_at(other);
        if is_address && self.options.near.is_some() {
            return (at + 1..self.names.len()).chain((0..at).rev()).find_map(town);
        }
        // In a sentence, a village with a known population may as well be one of a list.
        let is_unknown = self.ranking_of(at).entry().is_some_and(|entry| entry.record.size() == 0);
        (at..self.names.len()).take_while(|&at| is_unknown && self.leads_address(at)).find_map(|at| town(at + 1))
    }
}
