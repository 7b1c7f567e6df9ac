//! Checks the rankings of anchors, the names that offsets start from: the Chico of "12 km NNE of Chico".
//!
//! An offset pins a point on the map, so its anchor is held to more than other names are.

use super::candidate::Candidate;
use super::{Batch, Ranking, Variant};
use crate::gazetteer::{Entry, Kind, Region};

const WELL_KNOWN_POPULATION: u64 = 20_000;
const FAMOUS_POPULATION: u64 = 250_000;
/// A name may be a qualifier if one of this many of its likeliest places is a country or a state.
const QUALIFIER_MEANINGS: usize = 3;
/// A qualifier no longer than this is a code, which may stand for another area.
const LONGEST_CODE_BYTES: usize = 4;
/// The `standing` of a second-level division's seat.
const SEAT: u8 = 3;

impl Batch<'_> {
    pub(super) fn check_anchors(&mut self) {
        for at in (0..self.names.len()).filter(|&at| self.names[at].is_anchor) {
            let is_doubtful = self.ranking_of(at).winner().is_some_and(|winner| {
                self.is_guess(winner) || !winner.is_own && self.is_outside_qualifier(at, winner.entry())
            });
            let ranking = &mut self.rankings[self.groups.of_name[at]];
            if is_doubtful {
                ranking.certainty = None;
            }
            prefer_town(ranking);
        }
    }

    /// Whether the name was bent to find the place, and the home area does not speak for it.
    fn is_guess(&self, winner: &Candidate) -> bool {
        let is_loose = match winner.variant {
            // "Willow Creek" need be nowhere near Willow.
            Variant::Part => true,
            // One letter from a village's name is likelier to be another village.
            Variant::Fuzzy => self.gazetteer.place(winner.entry()).population < WELL_KNOWN_POPULATION,
            _ => false,
        };
        is_loose && !winner.home.is_some_and(|home| home.is_inside)
    }

    /// If the gazetteer lacks the Wisdom of "Wisdom, Montana", a namesake elsewhere would be a confident wrong point.
    fn is_outside_qualifier(&self, at: usize, entry: &Entry) -> bool {
        if !self.link_after(at).may_qualify() {
            return false;
        }
        let qualifier = &self.names[at + 1].span;
        let meanings = || self.shortlists[self.groups.of_name[at + 1]].iter().map(Candidate::entry);
        let is_area = |area: &Entry| matches!(area.feature.kind, Kind::Country | Kind::Admin1);
        let could_be_area = meanings().take(QUALIFIER_MEANINGS).any(is_area);

        let place = self.gazetteer.place(entry);
        // Rivers and seas have no region to go by.
        let touches = |area: &Entry| {
            let reach_km = f64::from(self.gazetteer.place(area).radius_km + place.radius_km);
            entry.region == Region::default() && area.distance_km(entry) <= reach_km
        };
        let agrees = meanings().any(|area| area.contains(entry) || entry.contains(area) || touches(area));

        // In "north of Kabul, Pakistan said" the country is no qualifier.
        let after = self.text[qualifier.end..].strip_prefix(' ');
        let starts_clause = after.is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        let is_famous = place.population >= FAMOUS_POPULATION && entry.feature.kind == Kind::Town;
        let stands_alone = is_famous && (starts_clause || qualifier.len() <= LONGEST_CODE_BYTES);

        could_be_area && !agrees && !stands_alone
    }
}

/// Distances are taken from a town, not from the province or district that is named for it.
fn prefer_town(ranking: &mut Ranking) {
    let Some(&area) = ranking.entry().filter(|entry| entry.feature.kind != Kind::Country) else { return };
    let is_its_town = |candidate: &Candidate| {
        let entry = candidate.entry();
        entry.feature.kind == Kind::Town
            && candidate.variant == Variant::Exact
            && (area.feature.kind != Kind::Admin1 || entry.feature.standing >= SEAT)
            && area.contains(entry)
            && !candidate.is_walled_out
    };
    if let Some(town) = ranking.ranked.iter().position(|ranked| is_its_town(&ranked.candidate)) {
        ranking.ranked[..=town].rotate_right(1);
    }
}
