//! Takes a place away from a name whose own qualifier says that it is elsewhere.

use super::Batch;
use super::surroundings::Link;
use crate::gazetteer::Kind;
use crate::tagger::{ToponymType, Usage};

/// Borders are disputed, and towns near one are written with either side.
const SLACK_KM: f64 = 500.0;

impl Batch<'_> {
    /// The gazetteer lacks the London of "London, Texas", and England's would be a confident wrong answer.
    pub(super) fn doubt_contradicted(&mut self) {
        for at in 0..self.names.len().saturating_sub(1) {
            if self.reads_as_address(at) && self.is_far_outside_next(at) {
                self.rankings[self.groups.of_name[at]].certainty = None;
            }
        }
    }

    /// Whether the name at `at` and the next one are a place and its area, and not two items of a list.
    fn reads_as_address(&self, at: usize) -> bool {
        let is_pair = self.link_after(at) == Link::Comma
            && (at == 0 || !self.link_after(at - 1).may_list())
            && !self.link_after(at + 1).may_list();
        let name = &self.names[at];
        // A name that came before has its meaning already.
        let is_first_use = self.groups.groups[self.groups.of_name[at]].spelled == name.spelled;
        // "In Paris, Germany signed" starts a new clause.
        let are_literal = name.reading.toponym_type.usage() == Usage::Literal
            && self.names[at + 1].reading.toponym_type == ToponymType::Literal;
        is_pair && is_first_use && are_literal
    }

    /// Whether the name at `at` has a small place, and the next one a country or a state that is far from it.
    fn is_far_outside_next(&self, at: usize) -> bool {
        let Some((winner, area)) = self.ranking_of(at).winner().zip(self.ranking_of(at + 1).entry()) else {
            return false;
        };
        let entry = winner.entry();
        matches!(entry.feature.kind, Kind::Town | Kind::Quarter | Kind::Admin2)
            && matches!(area.feature.kind, Kind::Country | Kind::Admin1)
            && !winner.is_own
            && !winner.is_in_qualifier
            && !area.contains(entry)
            && area.distance_km(entry) > 2.0 * f64::from(self.gazetteer.place(area).radius_km) + SLACK_KM
    }
}
