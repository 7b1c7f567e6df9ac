//! What written coordinates and offsets mean for the places of names.

use std::ops::Range;

use super::area::Standing;
use super::groups::Group;
use super::surroundings::Link;
use super::{Area, Batch, Options, Ranking, Variant};
use crate::gazetteer::{Entry, Kind, Region};
use crate::geo::Point;
use crate::phrases::{Meaning, Phrases};

/// A coordinate speaks for the names within this many bytes of it: about a page.
const REACH_BYTES: usize = 2000;
const WELL_KNOWN_POPULATION: u64 = 20_000;
const FAMOUS_POPULATION: u64 = 250_000;
/// A name may be a qualifier if one of this many of its likeliest places is a country or a state.
const QUALIFIER_MEANINGS: usize = 3;

/// Finds the written coordinate that is nearest in the text to each of its names, taken in order.
pub struct NearestCoordinate {
    phrases: Phrases,
    before: Option<(Range<usize>, Point)>,
    after: Option<(Range<usize>, Point)>,
}

impl NearestCoordinate {
    pub fn new(text: &str, phrases: Phrases) -> Self {
        let mut nearest = NearestCoordinate { phrases, before: None, after: None };
        nearest.advance(text);
        nearest
    }

    fn advance(&mut self, text: &str) {
        let mut phrases = std::iter::from_fn(|| self.phrases.next_if(text, |_| true));
        let next = phrases.find_map(|phrase| match phrase.meaning {
            Meaning::Coordinate(coordinate) => Some((phrase.span, coordinate.point)),
            Meaning::Offset(_) => None,
        });
        self.before = std::mem::replace(&mut self.after, next);
    }

    /// One on the name's own line comes first, as each row of a table has its own.
    pub fn to(&mut self, text: &str, name: &Range<usize>) -> Option<Point> {
        while self.after.as_ref().is_some_and(|(span, _)| span.start < name.start) {
            self.advance(text);
        }
        let before = self.before.as_ref().map(|(span, point)| (span.end..name.start, *point));
        let after = self.after.as_ref().map(|(span, point)| (name.end..span.start, *point));
        let in_reach = [before, after].into_iter().flatten().filter(|(gap, _)| gap.len() <= REACH_BYTES);
        let is_on_other_line = |gap: &Range<usize>| text.get(gap.clone()).is_some_and(|gap| gap.contains('\n'));
        in_reach.min_by_key(|(gap, _)| (is_on_other_line(gap), gap.len())).map(|(_, point)| point)
    }
}

/// Where a place stands to the home area or to the coordinate written near its name, whichever favours it more.
pub fn standing(group: &Group, entry: &Entry, options: &Options) -> Option<Standing> {
    let home = options.near.as_ref().or(options.within.as_ref()).map(|home| home.standing(entry));
    let Some(point) = group.written_near else { return home };
    let (km, radius) = (point.distance_km(entry.record.point()) as f32, Area::DEFAULT_RADIUS_KM as f32);
    let written = Standing { is_inside: km <= radius, km: Some((km, radius)) };
    home.filter(|home| home.closeness() > written.closeness()).or(Some(written))
}

impl Batch<'_> {
    /// An offset pins a point on the map, so its anchor is held to more than other names are.
    pub(super) fn settle_anchors(&mut self, text: &str) {
        for at in (0..self.names.len()).filter(|&at| self.names[at].is_anchor) {
            let is_doubtful = self.rankings[self.groups.of_name[at]].winner().is_some_and(|winner| {
                let is_guess = match winner.variant {
                    // "Willow Creek" need be nowhere near Willow.
                    Variant::Part => true,
                    // One letter from a village's name is likelier to be another village.
                    Variant::Fuzzy => self.gazetteer.place(&winner.hit.entry).population < WELL_KNOWN_POPULATION,
                    _ => false,
                };
                is_guess && !winner.home.is_some_and(|home| home.is_inside)
                    || !winner.is_own && self.is_outside_qualifier(text, at, &winner.hit.entry)
            });
            let ranking = &mut self.rankings[self.groups.of_name[at]];
            ranking.certainty = ranking.certainty.filter(|_| !is_doubtful);
            prefer_town(ranking);
        }
    }

    /// If the gazetteer lacks the Wisdom of "Wisdom, Montana", a namesake elsewhere would be a confident wrong point.
    fn is_outside_qualifier(&self, text: &str, at: usize, entry: &Entry) -> bool {
        let name = &self.names[at];
        let next = self.names.get(at + 1).filter(|next| Link::between(text, &name.span, &next.span).may_qualify());
        let Some(next) = next else { return false };
        let meanings = || self.shortlists[self.groups.of_name[at + 1]].0.iter().map(|meaning| &meaning.hit.entry);
        let is_area = |area: &Entry| matches!(area.feature.kind, Kind::Country | Kind::Admin1);
        // In "north of Kabul, Pakistan said" the country is no qualifier, and a short code may stand for another area.
        let goes_on = text[next.span.end..].strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        let place = self.gazetteer.place(entry);
        let is_famous = place.population >= FAMOUS_POPULATION && entry.feature.kind == Kind::Town;
        // Rivers and seas have no region to go by.
        let touches = |area: &Entry| {
            let reach_km = f64::from(self.gazetteer.place(area).radius_km + place.radius_km);
            entry.region == Region::default() && area.record.point().distance_km(place.point) <= reach_km
        };
        meanings().take(QUALIFIER_MEANINGS).any(is_area)
            && !meanings().any(|area| area.contains(entry) || entry.contains(area) || touches(area))
            && !(is_famous && (goes_on || next.span.len() <= 4))
    }
}

/// Distances are taken from a town, not from the province or district that is named for it.
fn prefer_town(ranking: &mut Ranking) {
    let Some(&area) = ranking.entry().filter(|entry| entry.feature.kind != Kind::Country) else { return };
    let town = ranking.ranked.iter().position(|ranked| {
        let (entry, is_exact) = (&ranked.candidate.hit.entry, ranked.candidate.variant == Variant::Exact);
        let is_seat = area.feature.kind != Kind::Admin1 || entry.feature.standing >= 3;
        entry.feature.kind == Kind::Town
            && is_exact
            && is_seat
            && area.contains(entry)
            && !ranked.candidate.is_walled_out
    });
    if let Some(town) = town {
        ranking.ranked[..=town].rotate_right(1);
    }
}
