//! The readings of one phrase go in, each with its score, and the best few come out, with their probabilities.

use crate::gazetteer::streets::{Site, SiteKind};
use crate::geo::plane::Plane;

const MOST_SITES: usize = 4;
/// Each word that a reading accounts for is worth this much, so the longest wins unless it fits badly.
const A_WORD: f32 = 1.5;
/// Beyond this, further evidence of a street does not say which.
const ENOUGH_EVIDENCE: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct Reading {
    pub site: Site,
    /// The word after it.
    pub end: usize,
    /// The log-odds that its words mean a street at all.
    pub evidence: f32,
    /// The log-odds of this site against the others that they may mean.
    pub fit: f32,
    pub is_fuzzy: bool,
}

impl Reading {
    pub fn score(&self) -> f32 {
        self.evidence.min(ENOUGH_EVIDENCE) + self.fit + A_WORD * self.end as f32
    }
}

/// What the grammar hands its readings to.
pub trait Offers {
    fn offer(&mut self, reading: Reading);
}

impl Offers for Vec<Reading> {
    fn offer(&mut self, reading: Reading) {
        self.push(reading);
    }
}

/// The best readings so far, the best first.
#[derive(Default)]
pub struct Choice(heapless::Vec<Reading, MOST_SITES>);

impl Offers for Choice {
    fn offer(&mut self, reading: Reading) {
        // Packs that overlap have the same street, and a street may be reached by two of its names.
        let is_same = |known: &Reading| known.end == reading.end && known.site.point == reading.site.point;
        if reading.evidence <= 0.0 || self.0.iter().any(|known| is_same(known) && known.score() >= reading.score()) {
            return;
        }
        self.0.retain(|known| !is_same(known));
        let place = self.0.partition_point(|known| known.score() >= reading.score());
        if place < MOST_SITES {
            self.0.truncate(MOST_SITES - 1);
            let _room_was_made = self.0.insert(place, reading);
        }
    }
}

impl Choice {
    /// The end of the best reading, and its rivals for the same words.
    pub fn finish(self) -> Option<(usize, RankedSites)> {
        let best = *self.0.first()?;
        let rivals = || self.0.iter().filter(|reading| reading.end == best.end);
        let odds = |reading: &Reading| (reading.score() - best.score()).exp();
        let total: f32 = rivals().map(odds).sum();
        let ranked = rivals().map(|reading| (reading.site, odds(reading) / total)).collect();
        Some((best.end, RankedSites { ranked, evidence: best.evidence, is_fuzzy: best.is_fuzzy }))
    }
}

/// What a phrase may mean. There is at least one site.
#[derive(Clone, Debug)]
pub struct RankedSites {
    /// Likeliest first, each with the probability that it is the one meant.
    pub ranked: heapless::Vec<(Site, f32), MOST_SITES>,
    evidence: f32,
    /// Whether the best is misspelt, or a part of a name.
    pub is_fuzzy: bool,
}

impl RankedSites {
    pub fn best(&self) -> &Site {
        &self.ranked[0].0
    }

    fn share_within(&self, metres: f64) -> f32 {
        let plane = Plane::at(self.best().point);
        self.ranked.iter().filter(|(site, _)| plane.metres_to(site.point) <= metres).map(|(_, share)| share).sum()
    }

    pub fn confidence(&self) -> f32 {
        (self.share_within(161_000.0) / (1.0 + (-0.5 - self.evidence).exp())).min(0.99)
    }

    pub fn local_confidence(&self) -> f32 {
        // How often the true point of a city's log is within the radius, where the street is right.
        let site = self.best();
        let covered = match site.kind {
            SiteKind::Street => 0.8,
            SiteKind::Junction(_) => 0.96,
            SiteKind::Address(_) if site.is_approximate => 0.92,
            SiteKind::Address(_) => 0.96,
        };
        self.confidence() * covered * self.share_within(site.radius_metres.into()) / self.share_within(161_000.0)
    }
}
