//! Where a text's other names may be, and how far that speaks for a candidate.

use std::ops::Range;

use crate::gazetteer::{Entry, Kind};
use crate::geo::Kernel;

pub const MAX_ANCHORS: usize = 512;

/// Which sentences and paragraphs a name stands in, each hashed to a bit.
#[derive(Clone, Copy, Default)]
pub struct Presence {
    pub sentences: u64,
    pub paragraphs: u64,
}

/// A name that gives evidence: its key, and its possible places among the anchors.
struct Witness {
    key: u32,
    presence: Presence,
    anchors: Range<usize>,
}

pub struct Anchors {
    kernel: Kernel,
    witnesses: heapless::Vec<Witness, MAX_ANCHORS>,
    weighted: heapless::Vec<(Entry, f32), MAX_ANCHORS>,
    lats: [f32; MAX_ANCHORS],
    lons: [f32; MAX_ANCHORS],
    km: [f32; MAX_ANCHORS],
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
    InNamedCountry,
    InNamedAdmin1,
    InNamedAdmin2,
    Contains,
    SameKind,
    InDocument,
    InParagraph,
    InSentence,
}

pub const KINDS_OF_EVIDENCE: usize = Evidence::InSentence as usize + 1;

#[derive(Clone, Copy, Default)]
pub struct Support {
    pub evidence: [f32; KINDS_OF_EVIDENCE],
    /// To the nearest place that another name probably means.
    pub nearest_km: Option<f32>,
    pub witnesses: usize,
}

/// A country's or an ocean's point says nothing of what is near it.
fn is_local(entry: &Entry) -> bool {
    !matches!(entry.feature.kind, Kind::Expanse | Kind::Country)
}

/// How natural it is for one text to name both places, from 0 to about 1.
fn affinity(candidate: &Entry, anchor: &Entry, km: f32) -> f32 {
    let shared = candidate.region.shared_levels(anchor.region);
    let by_level =
        |area: &Entry, levels: [f32; 3]| area.feature.kind.area_levels().map_or(0.0, |n| levels[usize::from(n) - 1]);
    match shared {
        1.. if anchor.contains(candidate) => by_level(anchor, [0.35, 1.0, 1.2]),
        1.. if candidate.contains(anchor) => by_level(candidate, [0.3, 0.7, 0.9]),
        _ if is_local(candidate) && is_local(anchor) => {
            let near = 3600.0 / (3600.0 + km * km);
            near.max([0.0, 0.08, 0.4, 0.9][usize::from(shared)])
        }
        _ if candidate.feature.kind == anchor.feature.kind => 0.15,
        _ => 0.0,
    }
}

impl Anchors {
    pub fn new() -> Anchors {
        let zeros = [0.0; MAX_ANCHORS];
        let (witnesses, weighted) = (heapless::Vec::new(), heapless::Vec::new());
        Anchors { kernel: Kernel::detect(), witnesses, weighted, lats: zeros, lons: zeros, km: zeros }
    }

    pub fn clear(&mut self) {
        self.witnesses.clear();
        self.weighted.clear();
    }

    /// Adds a name with its possible places. Callers share out `MAX_ANCHORS`.
    pub fn add(&mut self, key: u32, presence: Presence, places: impl Iterator<Item = (Entry, f32)>) {
        let start = self.weighted.len();
        for (at, (entry, weight)) in (start..MAX_ANCHORS).zip(places) {
            [self.lats[at], self.lons[at]] = entry.record.point().to_f32();
            let _fits = self.weighted.push((entry, weight));
        }
        if self.weighted.len() > start {
            let _fits = self.witnesses.push(Witness { key, presence, anchors: start..self.weighted.len() });
        }
    }

    /// Each other name with its places, their weights and their distances. A name never supports itself.
    fn measure(&mut self, key: u32, candidate: &Entry) -> impl Iterator<Item = (Presence, &[(Entry, f32)], &[f32])> {
        // Whole vectors are quicker than a remainder.
        let len = self.weighted.len().next_multiple_of(8);
        self.kernel.distances(candidate.record.point().to_f32(), &self.lats, &self.lons, &mut self.km[..len]);
        let others = self.witnesses.iter().filter(move |witness| witness.key != key);
        others.map(|witness| {
            (witness.presence, &self.weighted[witness.anchors.clone()], &self.km[witness.anchors.clone()])
        })
    }

    /// The sum, over the other names, of the best that any of their places says for `candidate`.
    pub fn hope(&mut self, key: u32, candidate: &Entry) -> f32 {
        let best = |places: &[(Entry, f32)], km: &[f32]| {
            let each = places.iter().zip(km).map(|((anchor, weight), &km)| weight * affinity(candidate, anchor, km));
            each.fold(0.0, |best, this| if this > best { this } else { best })
        };
        self.measure(key, candidate).map(|(_, places, km)| best(places, km)).sum()
    }

    /// The evidence for `candidate`, taking the weights as probabilities.
    pub fn support(&mut self, key: u32, presence: Presence, candidate: &Entry) -> Support {
        let mut support = Support::default();
        for (theirs, places, km) in self.measure(key, candidate) {
            support.witnesses += 1;
            for (&(anchor, weight), &km) in places.iter().zip(km) {
                let mut add = |evidence: Evidence, amount: f32| support.evidence[evidence as usize] += weight * amount;
                let (shared, is_near) =
                    (candidate.region.shared_levels(anchor.region), is_local(candidate) && is_local(&anchor));
                let holder = anchor.feature.kind.area_levels().filter(|_| anchor.contains(candidate));
                for (evidence, holds) in [
                    (Evidence::Within50Km, is_near && km <= 50.0),
                    (Evidence::Within150Km, is_near && km <= 150.0),
                    (Evidence::Within500Km, is_near && km <= 500.0),
                    (Evidence::SameCountry, shared >= 1),
                    (Evidence::SameAdmin1, shared >= 2),
                    (Evidence::SameAdmin2, shared >= 3),
                    (Evidence::InNamedCountry, holder == Some(1)),
                    (Evidence::InNamedAdmin1, holder == Some(2)),
                    (Evidence::InNamedAdmin2, holder == Some(3)),
                    (Evidence::Contains, candidate.contains(&anchor)),
                    (Evidence::SameKind, candidate.feature.kind == anchor.feature.kind),
                ] {
                    add(evidence, holds.into());
                }
                let affinity = affinity(candidate, &anchor, km);
                add(Evidence::InDocument, affinity);
                add(Evidence::InParagraph, affinity * f32::from(presence.paragraphs & theirs.paragraphs != 0));
                add(Evidence::InSentence, affinity * f32::from(presence.sentences & theirs.sentences != 0));
                if weight >= 0.3 && is_local(&anchor) {
                    support.nearest_km = Some(support.nearest_km.map_or(km, |nearest| nearest.min(km)));
                }
            }
        }
        support
    }
}
