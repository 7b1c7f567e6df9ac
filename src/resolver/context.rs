//! Where a text's names may be. Each name's weighted places go in, and what they say for a candidate comes out.
//!
//! A name never supports itself: every question comes with the hash of the key that asks.

use std::ops::Range;

use crate::gazetteer::{Entry, Kind};
use crate::geo::Kernel;

/// The places of all names together.
pub const MAX_CONTEXT_PLACES: usize = 512;
/// Two places this far apart have half the affinity of two in one spot.
const HALF_AFFINITY_KM: f32 = 60.0;
/// With room for rounding.
const ABOVE_ANY_AFFINITY: f32 = 1.21;
/// A name probably means a place of at least this weight.
const PROBABLE: f32 = 0.3;

/// Which sentences and paragraphs a name stands in, each hashed to a bit.
#[derive(Clone, Copy, Default)]
pub struct Presence {
    pub sentences: u64,
    pub paragraphs: u64,
}

struct ContextName {
    key_hash: u32,
    presence: Presence,
    /// Its part of `Context::places`.
    places: Range<usize>,
}

pub struct Context {
    kernel: Kernel,
    names: heapless::Vec<ContextName, MAX_CONTEXT_PLACES>,
    /// Each with its weight. The arrays below have an item for each, as the kernel takes them.
    places: heapless::Vec<(Entry, f32), MAX_CONTEXT_PLACES>,
    lats: [f32; MAX_CONTEXT_PLACES],
    lons: [f32; MAX_CONTEXT_PLACES],
    km: [f32; MAX_CONTEXT_PLACES],
}

/// Another name, as one candidate sees it.
struct Neighbour<'c> {
    presence: Presence,
    places: &'c [(Entry, f32)],
    /// From the candidate to each of its places.
    km: &'c [f32],
}

/// The kinds of evidence, each an expected number of other names.
#[derive(Clone, Copy)]
pub enum Evidence {
    Within50Km,
    Within150Km,
    Within500Km,
    SameCountry,
    SameAdmin1,
    SameAdmin2,
    /// The other name is a country that holds the candidate.
    InNamedCountry,
    InNamedAdmin1,
    InNamedAdmin2,
    /// The candidate holds the other name's place.
    Contains,
    SameKind,
    /// Each other name counts by its affinity, as in the next two.
    InDocument,
    InParagraph,
    /// This one stays last, as it gives their number.
    InSentence,
}

pub const KINDS_OF_EVIDENCE: usize = Evidence::InSentence as usize + 1;

/// All that the other names say for one candidate.
#[derive(Clone, Copy, Default)]
pub struct Support {
    /// Indexed by `Evidence`.
    pub evidence: [f32; KINDS_OF_EVIDENCE],
    /// To the nearest place that another name probably means.
    pub nearest_km: Option<f32>,
    pub other_names: usize,
}

/// A country's or an ocean's point says nothing of what is near it.
fn is_local(entry: &Entry) -> bool {
    !matches!(entry.feature.kind, Kind::Expanse | Kind::Country)
}

/// How natural it is for one text to name both places, from 0 to about 1.
fn affinity(candidate: &Entry, other: &Entry, km: f32) -> f32 {
    // For an area that is a country, a first-level division and a second-level one.
    const IN_NAMED_AREA: [f32; 3] = [0.35, 1.0, 1.2];
    const AROUND_NAMED_PLACE: [f32; 3] = [0.3, 0.7, 0.9];
    // For places that share nothing, and then each of those.
    const IN_SAME_AREA: [f32; 4] = [0.0, 0.08, 0.4, 0.9];
    const SAME_KIND: f32 = 0.15;

    let by_level = |area: &Entry, affinities: [f32; 3]| {
        area.feature.kind.area_levels().map_or(0.0, |levels| affinities[usize::from(levels) - 1])
    };
    let shared_levels = candidate.region.shared_levels(other.region);
    if shared_levels > 0 && other.contains(candidate) {
        by_level(other, IN_NAMED_AREA)
    } else if shared_levels > 0 && candidate.contains(other) {
        by_level(candidate, AROUND_NAMED_PLACE)
    } else if is_local(candidate) && is_local(other) {
        let half_squared = HALF_AFFINITY_KM * HALF_AFFINITY_KM;
        (half_squared / (half_squared + km * km)).max(IN_SAME_AREA[usize::from(shared_levels)])
    } else if candidate.feature.kind == other.feature.kind {
        SAME_KIND
    } else {
        0.0
    }
}

/// Quicker than `f32::max`, for values that are not NaN.
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Context {
    pub fn new() -> Context {
        Context {
            kernel: Kernel::detect(),
            names: heapless::Vec::new(),
            places: heapless::Vec::new(),
            lats: [0.0; MAX_CONTEXT_PLACES],
            lons: [0.0; MAX_CONTEXT_PLACES],
            km: [0.0; MAX_CONTEXT_PLACES],
        }
    }

    pub fn clear(&mut self) {
        self.names.clear();
        self.places.clear();
    }

    /// Adds a name with its possible places and their weights. Callers share out `MAX_CONTEXT_PLACES`.
    pub fn add(&mut self, key_hash: u32, presence: Presence, places: impl Iterator<Item = (Entry, f32)>) {
        let start = self.places.len();
        for (at, (entry, weight)) in (start..MAX_CONTEXT_PLACES).zip(places) {
            let [lat, lon] = entry.record.point().to_f32();
            self.lats[at] = lat;
            self.lons[at] = lon;
            let _fits = self.places.push((entry, weight));
        }
        if self.places.len() > start {
            let _fits = self.names.push(ContextName { key_hash, presence, places: start..self.places.len() });
        }
    }

    fn neighbours(&mut self, key_hash: u32, candidate: &Entry) -> impl Iterator<Item = Neighbour<'_>> {
        // Whole vectors are quicker than a remainder.
        let len = self.places.len().next_multiple_of(8);
        if self.names.iter().any(|name| name.key_hash != key_hash) {
            self.kernel.distances(candidate.record.point().to_f32(), &self.lats, &self.lons, &mut self.km[..len]);
        }
        self.names.iter().filter(move |name| name.key_hash != key_hash).map(|name| Neighbour {
            presence: name.presence,
            places: &self.places[name.places.clone()],
            km: &self.km[name.places.clone()],
        })
    }

    /// The sum, over the other names, of the best that any of their places says for `candidate`.
    pub fn coherence(&mut self, key_hash: u32, candidate: &Entry) -> f32 {
        let best_of = |Neighbour { places, km, .. }: Neighbour| {
            let each = places.iter().zip(km).map(|((other, weight), &km)| weight * affinity(candidate, other, km));
            each.fold(0.0, |best, this| larger(this, best))
        };
        self.neighbours(key_hash, candidate).map(best_of).sum()
    }

    /// No candidate's `coherence` is higher.
    pub fn most_coherence(&self, key_hash: u32) -> f32 {
        let others = self.names.iter().filter(|name| name.key_hash != key_hash);
        let weights = |name: &ContextName| self.places[name.places.clone()].iter().map(|&(_, weight)| weight);
        others.map(|name| weights(name).fold(0.0, larger) * ABOVE_ANY_AFFINITY).sum()
    }

    /// The evidence for `candidate`, whose name stands at `presence`. The weights are taken as probabilities.
    pub fn support(&mut self, key_hash: u32, presence: Presence, candidate: &Entry) -> Support {
        let mut support = Support::default();
        for neighbour in self.neighbours(key_hash, candidate) {
            support.other_names += 1;
            let shares_paragraph = presence.paragraphs & neighbour.presence.paragraphs != 0;
            let shares_sentence = presence.sentences & neighbour.presence.sentences != 0;
            for ((other, weight), &km) in neighbour.places.iter().zip(neighbour.km) {
                let mut add = |evidence: Evidence, amount: f32| support.evidence[evidence as usize] += weight * amount;
                let are_local = is_local(candidate) && is_local(other);
                let shared_levels = candidate.region.shared_levels(other.region);
                let enclosing_level = other.feature.kind.area_levels().filter(|_| other.contains(candidate));
                for (evidence, holds) in [
                    (Evidence::Within50Km, are_local && km <= 50.0),
                    (Evidence::Within150Km, are_local && km <= 150.0),
                    (Evidence::Within500Km, are_local && km <= 500.0),
                    (Evidence::SameCountry, shared_levels >= 1),
                    (Evidence::SameAdmin1, shared_levels >= 2),
                    (Evidence::SameAdmin2, shared_levels >= 3),
                    (Evidence::InNamedCountry, enclosing_level == Some(1)),
                    (Evidence::InNamedAdmin1, enclosing_level == Some(2)),
                    (Evidence::InNamedAdmin2, enclosing_level == Some(3)),
                    (Evidence::Contains, candidate.contains(other)),
                    (Evidence::SameKind, candidate.feature.kind == other.feature.kind),
                ] {
                    add(evidence, holds.into());
                }
                let affinity = affinity(candidate, other, km);
                add(Evidence::InDocument, affinity);
                add(Evidence::InParagraph, affinity * f32::from(shares_paragraph));
                add(Evidence::InSentence, affinity * f32::from(shares_sentence));
                if *weight >= PROBABLE && is_local(other) {
                    support.nearest_km = Some(support.nearest_km.map_or(km, |nearest| nearest.min(km)));
                }
            }
        }
        support
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gazetteer::Region;

    fn texan(code: &str, point: [f64; 2]) -> Entry {
        Entry::example(0, code, Region::new("US", "TX", ""), point)
    }

    fn french_town() -> Entry {
        Entry::example(1, "PPL", Region::new("FR", "11", ""), [48.9, 2.4])
    }

    #[test]
    fn each_other_name_counts_once_by_its_best_place_and_a_name_never_supports_itself() {
        let town = texan("PPL", [33.7, -95.6]);
        let mut context = Context::new();
        context.add(1, Presence::default(), [(town, 1.0)].into_iter());
        assert_eq!(context.coherence(1, &town), 0.0);

        context.add(2, Presence::default(), [(french_town(), 1.0), (town, 0.5), (town, 0.25)].into_iter());
        assert_eq!(context.coherence(1, &town), 0.5);
        assert_eq!(context.coherence(3, &town), 1.5);
    }

    #[test]
    fn the_named_county_around_a_town_is_within_the_most_coherence() {
        let in_county = |code| Entry::example(0, code, Region::new("US", "TX", "277"), [33.7, -95.6]);
        let mut context = Context::new();
        context.add(1, Presence::default(), [(french_town(), 0.25), (in_county("ADM2"), 0.5)].into_iter());
        assert!((0.55..context.most_coherence(2)).contains(&context.coherence(2, &in_county("PPL"))));
        assert_eq!(context.most_coherence(1), 0.0);
    }

    #[test]
    fn evidence_is_weighed_and_tells_a_sentence_from_its_paragraph() {
        let mut context = Context::new();
        let places = [(texan("ADM1", [31.3, -99.3]), 0.75), (french_town(), 0.25)];
        context.add(1, Presence { sentences: 0b10, paragraphs: 1 }, places.into_iter());

        let support = context.support(2, Presence { sentences: 0b01, paragraphs: 1 }, &texan("PPL", [33.7, -95.6]));
        let of = |evidence: Evidence| support.evidence[evidence as usize];
        assert_eq!([of(Evidence::InNamedAdmin1), of(Evidence::SameKind), of(Evidence::Contains)], [0.75, 0.25, 0.0]);
        assert_eq!([of(Evidence::Within150Km), of(Evidence::Within500Km)], [0.0, 0.75]);
        assert!(of(Evidence::InParagraph) >= 0.75 && of(Evidence::InSentence) == 0.0);
        assert!(support.nearest_km.is_some_and(|km| (400.0..500.0).contains(&km)));
    }
}
