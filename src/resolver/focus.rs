//! Picks the one place that a text is most about.

use crate::gazetteer::{Entry, Kind};

/// The distinct places that are counted. One more takes the place of the lightest.
const MAX_PLACES: usize = 64;

#[derive(Default)]
pub struct Focus {
    weights: heapless::Vec<(Entry, f32), MAX_PLACES>,
    mentions: u32,
}

impl Focus {
    pub fn clear(&mut self) {
        self.weights.clear();
        self.mentions = 0;
    }

    /// Counts a literal mention. Early ones weigh more, as reports lead with where they are from.
    pub fn add(&mut self, entry: &Entry, confidence: f32) {
        self.mentions = self.mentions.saturating_add(1);
        let weight = confidence * (1.0 + 0.5 / self.mentions as f32);
        if let Some((_, sum)) = self.weights.iter_mut().find(|(known, _)| known.identity() == entry.identity()) {
            *sum += weight;
        } else if let Err(left_out) = self.weights.push((*entry, weight))
            && let Some(lightest) = self.weights.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1))
        {
            *lightest = left_out;
        }
    }

    /// "Chico, California" is about Chico; a text on many towns of California, that names it too, is about California.
    pub fn best(&self) -> Option<&Entry> {
        let score = |(entry, weight): &(Entry, f32)| {
            let parts = self.weights.iter().filter(|(other, _)| entry.contains(other)).map(|(_, weight)| *weight);
            let (all, largest) =
                parts.fold((0.0, 0.0), |(all, largest): (f32, f32), part| (all + part, largest.max(part)));
            let wholes = self.weights.iter().filter(|(other, _)| other.contains(entry));
            let setting = wholes.map(|(_, whole)| whole.min(*weight)).fold(0.0, f32::max);
            let precision = match entry.feature.kind {
                Kind::Expanse => 0.4,
                Kind::Country => 0.6,
                Kind::Admin1 => 0.8,
                _ => 1.0,
            };
            precision * (weight + 0.6 * (all - largest) + 0.5 * setting)
        };
        let scored = self.weights.iter().map(|weighted| (score(weighted), &weighted.0));
        scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, entry)| entry)
    }
}
