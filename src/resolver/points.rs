//! What written coordinates and offsets mean for the places of names.

use std::ops::Range;

use super::area::Standing;
use super::groups::Group;
use super::surroundings::Link;
use super::{Area, Batch, Options, Ranking, Variant};
use crate::Point;
use crate::gazetteer::{Entry, Kind};
use crate::phrases::{Meaning, Phrases};

/// A coordinate speaks for the names within this many bytes of it: about a page.
const REACH_BYTES: usize = 2000;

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
        for (at, name) in self.names.iter().enumerate().filter(|(_, name)| name.is_anchor) {
            let next = self.names.get(at + 1);
            let is_qualified = next.is_some_and(|next| Link::between(text, &name.span, &next.span).may_qualify());
            let area = is_qualified.then(|| self.rankings[self.groups.of_name[at + 1]].entry().copied()).flatten();
            let area = area.filter(|area| matches!(area.feature.kind, Kind::Country | Kind::Admin1));
            let ranking = &mut self.rankings[self.groups.of_name[at]];
            prefer_town(ranking);
            // The gazetteer lacks this "Wisdom, Montana", and a namesake elsewhere would be a confident wrong point.
            if let Some((winner, area)) = ranking.winner().zip(area) {
                let entry = &winner.hit.entry;
                let is_area = entry.feature.kind.area_levels().is_some_and(|levels| levels <= 2);
                let km = entry.record.point().distance_km(area.record.point());
                let is_close = km <= f64::from(self.gazetteer.place(&area).radius_km);
                let is_inside = winner.is_in_qualifier || area.contains(entry);
                if !(is_inside || is_area || winner.is_own || is_close && winner.variant == Variant::Exact) {
                    ranking.certainty = None;
                }
            }
        }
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
