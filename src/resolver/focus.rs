//! Picks the one place that a text is most about. Its literal mentions go in, and one of their places comes out.

use crate::gazetteer::{Entry, Kind};

/// The distinct places that are counted. One more takes the place of the lightest.
const MAX_PLACES: usize = 64;

#[derive(Clone, Copy)]
struct Site {
    entry: Entry,
    radius_km: f32,
}

impl Site {
    /// As an area holds its towns, or a city its quarters and suburbs.
    fn holds(&self, other: &Site) -> bool {
        let is_larger_town = self.entry.feature.kind == Kind::Town
            && other.entry.feature.kind.area_levels().is_none()
            && self.radius_km > 1.5 * other.radius_km;
        self.entry.contains(&other.entry) || is_larger_town && self.entry.is_within(self.radius_km.into(), &other.entry)
    }
}

#[derive(Default)]
pub struct Focus {
    weights: heapless::Vec<(Site, f32), MAX_PLACES>,
    mentions: u32,
}

impl Focus {
    pub fn clear(&mut self) {
        self.weights.clear();
        self.mentions = 0;
    }

    /// Counts a literal mention. Early ones weigh more, as reports lead with where it happened.
    pub fn add(&mut self, entry: &Entry, radius_km: f32, weight: f32) {
        self.mentions = self.mentions.saturating_add(1);
        let weight = weight * (1.0 + 0.5 / self.mentions as f32);
        if let Some((_, sum)) = self.weights.iter_mut().find(|(known, _)| known.entry.identity() == entry.identity()) {
            *sum += weight;
        } else if let Err(left_out) = self.weights.push((Site { entry: *entry, radius_km }, weight))
            && let Some(lightest) = self.weights.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1))
        {
            *lightest = left_out;
        }
    }

    /// "Chico, California" is about Chico; a text on many towns of California, that names it too, is about California.
    pub fn best(&self) -> Option<&Entry> {
        let scored = self.weights.iter().map(|(site, weight)| (&site.entry, self.score(site, *weight)));
        scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(entry, _)| entry)
    }

    fn score(&self, site: &Site, weight: f32) -> f32 {
        let mut all_inside = 0.0;
        let mut heaviest_inside: f32 = 0.0;
        let mut from_area_around: f32 = 0.0;
        for (other, others_weight) in &self.weights {
            if site.holds(other) {
                all_inside += others_weight;
                heaviest_inside = heaviest_inside.max(*others_weight);
            }
            if other.holds(site) {
                from_area_around = from_area_around.max(others_weight.min(weight));
            }
        }
        let precision = match site.entry.feature.kind {
            Kind::Expanse => 0.4,
            Kind::Country => 0.6,
            Kind::Admin1 => 0.8,
            _ => 1.0,
        };
        precision * (weight + 0.6 * (all_inside - heaviest_inside) + 0.5 * from_area_around)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gazetteer::Region;

    const STATE: u32 = 0;

    /// The focus of a text that names these places, all but one of them towns of that state.
    fn focus(places: &[u32]) -> Option<u32> {
        let mut focus = Focus::default();
        for &index in places {
            let code = if index == STATE { "ADM1" } else { "PPL" };
            focus.add(&Entry::example(index, code, Region::new("US", "CA", ""), [39.0, -121.0]), 3.0, 0.9);
        }
        focus.best().map(|entry| entry.index)
    }

    #[test]
    fn a_town_wins_over_its_state_unless_there_are_many() {
        assert_eq!(focus(&[]), None);
        assert_eq!(focus(&[STATE, 1]), Some(1));
        assert_eq!(focus(&[1, 2, 3, 4, 5, STATE]), Some(STATE));
    }

    #[test]
    fn the_earlier_and_the_repeated_weigh_more_even_past_the_capacity() {
        assert_eq!(focus(&[2, 1]), Some(2));
        assert_eq!(focus(&Vec::from_iter((1..200).chain([200, 200]))), Some(200));
    }
}
