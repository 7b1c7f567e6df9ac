//! Takes a place away from a name whose own qualifier says that it is elsewhere.

use super::Batch;
use super::surroundings::Link;
use crate::gazetteer::{Entry, Kind};
use crate::tagger::{ToponymType, Usage};

/// Borders are disputed, and towns near one are written with either side.
const SLACK_KM: f64 = 500.0;

impl Batch<'_> {
    /// The gazetteer lacks the London of "London, Texas", and England's would be a confident wrong answer.
    pub(super) fn doubt_contradicted(&mut self, text: &str) {
        for at in 0..self.names.len().saturating_sub(1) {
            if self.is_contradicted(text, at) {
                self.rankings[self.groups.of_name[at]].certainty = None;
            }
        }
    }

    fn is_contradicted(&self, text: &str, at: usize) -> bool {
        let link = |first: usize| match self.names.get(first..).and_then(<[_]>::first_chunk) {
            Some([first, second]) => Link::between(text, &first.span, &second.span),
            None => Link::Apart,
        };
        let (name, next) = (&self.names[at], &self.names[at + 1]);
        let is_pair = link(at) == Link::Comma && !link(at.wrapping_sub(1)).may_list() && !link(at + 1).may_list();
        // "In Paris, Germany signed" starts a new clause, and a name that came before has its meaning already.
        let is_address = name.reading.toponym_type.usage() == Usage::Literal
            && next.reading.toponym_type == ToponymType::Literal
            && self.groups.groups[self.groups.of_name[at]].spelled == name.spelled;
        let [inner, outer] = [at, at + 1].map(|at| &self.rankings[self.groups.of_name[at]]);
        let Some((inner, area)) = inner.winner().zip(outer.entry()).filter(|_| is_pair && is_address) else {
            return false;
        };
        let entry = &inner.hit.entry;
        let could_hold = |area: &Entry| {
            let km = area.record.point().distance_km(entry.record.point());
            area.contains(entry) || km <= 2.0 * f64::from(self.gazetteer.place(area).radius_km) + SLACK_KM
        };
        matches!(entry.feature.kind, Kind::Town | Kind::Quarter | Kind::Admin2)
            && matches!(area.feature.kind, Kind::Country | Kind::Admin1)
            && !(inner.is_own || inner.is_in_qualifier || could_hold(area))
    }
}
