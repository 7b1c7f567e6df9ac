//! What a parser hands to its visitor: a span with its ranking, from which the place and the rest are worked out on request.

use std::fmt;
use std::ops::Range;

use super::Engine;
use crate::gazetteer::streets::{Site, SiteKind};
use crate::gazetteer::{Entry, Kind, Place, PointSource};
use crate::phrases::Meaning;
use crate::resolver::addresses::RankedSites;
use crate::resolver::{Ranking, Reason, Variant, local_confidence};
use crate::tagger::{Name, ToponymType, Usage};

/// Of a coordinate that only its looks give away, and of any other.
const UNMARKED_CONFIDENCE: f32 = 0.85;
const MARKED_CONFIDENCE: f32 = 0.99;

/// A way of saying where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MentionKind {
    /// A place name, or the name of a street.
    Name,
    /// A distance and a bearing from a named place, with that name: "12 km NNE of Chico". The name follows as a
    /// mention of its own.
    Offset,
    /// A position in degrees, or a grid reference.
    Coordinate,
    /// Where two streets meet, or the stretch of one between two others: "Main St & Union St". Only a pack with streets
    /// gives it.
    Junction,
    /// A house number or a block, with its street: "350 Fifth Ave". Only a pack with streets gives it.
    Address,
}

impl MentionKind {
    /// Its name in toposift's output.
    pub fn as_str(self) -> &'static str {
        match self {
            MentionKind::Name => "name",
            MentionKind::Offset => "offset",
            MentionKind::Coordinate => "coordinate",
            MentionKind::Junction => "junction",
            MentionKind::Address => "address",
        }
    }
}

/// How closely a mention's text fits the name of its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NameMatch {
    /// It is one of the place's names, apart from case, accents, spacing and a word such as "District".
    Exact,
    /// It is one letter away from one of them or, in the home area, sounds like one or is two letters away.
    Fuzzy,
    /// Only a part of it is known, so the place is what encloses it: Leeds for "Leeds General Infirmary".
    Partial,
}

impl NameMatch {
    pub(crate) fn of(variant: Variant) -> NameMatch {
        match variant {
            Variant::Exact | Variant::Trimmed | Variant::Bare => NameMatch::Exact,
            Variant::Fuzzy => NameMatch::Fuzzy,
            Variant::Locality | Variant::Part => NameMatch::Partial,
        }
    }

    /// Its name in toposift's output.
    pub fn as_str(self) -> &'static str {
        match self {
            NameMatch::Exact => "exact",
            NameMatch::Fuzzy => "fuzzy",
            NameMatch::Partial => "partial",
        }
    }
}

/// A place that a text mentions. It borrows from the text and the engine; clone it to keep it past its visit.
#[derive(Clone)]
pub struct Mention<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) text: &'a str,
    /// Whether the text that it stands in is an address, a title or a log's fields.
    pub(crate) is_in_label: bool,
    pub(crate) chars: Range<usize>,
    pub(crate) name: Name,
    /// For an offset, its anchor's.
    pub(crate) ranking: Ranking,
    /// Absent for a name.
    pub(crate) phrase: Option<Meaning>,
    /// In place of the ranking, for a street, a junction or an address, or an offset from one.
    pub(crate) sites: Option<RankedSites>,
}

impl<'a> Mention<'a> {
    /// The way in which it says where.
    pub fn kind(&self) -> MentionKind {
        match self.phrase {
            None => match self.sites.as_ref().map(|sites| sites.best().kind) {
                None | Some(SiteKind::Street) => MentionKind::Name,
                Some(SiteKind::Junction(_)) => MentionKind::Junction,
                Some(SiteKind::Address(_)) => MentionKind::Address,
            },
            Some(Meaning::Offset(_)) => MentionKind::Offset,
            Some(Meaning::Coordinate(_) | Meaning::ShortCode(_)) => MentionKind::Coordinate,
        }
    }

    /// Whether it is the name, junction or address that the [offset](MentionKind::Offset) before it starts from. Nothing need be there.
    pub fn is_anchor(&self) -> bool {
        self.name.is_anchor
    }

    /// Its words, as they stand in the text.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Its place in the text, in UTF-8 bytes.
    pub fn range(&self) -> Range<usize> {
        self.name.span.clone()
    }

    /// Its place in the text, in Unicode scalar values.
    pub fn char_range(&self) -> Range<usize> {
        self.chars.clone()
    }

    /// Whether something is at the place, or only associated with it.
    pub fn usage(&self) -> Usage {
        self.toponym_type().usage()
    }

    /// The finer type behind its [`usage`](Self::usage).
    pub fn toponym_type(&self) -> ToponymType {
        self.name.reading.toponym_type
    }

    /// The probability that it is a toponym and, if it has a place, that the place is within 161 km of the right one.
    ///
    /// An offset has its anchor's. A coordinate's and a street's are set by their form, and are not calibrated.
    pub fn confidence(&self) -> f32 {
        match self.phrase {
            Some(Meaning::Coordinate(coordinate)) => {
                // A short plus code is no surer than the town that it was recovered from.
                self.name.probability.min(if coordinate.is_unmarked { UNMARKED_CONFIDENCE } else { MARKED_CONFIDENCE })
            }
            Some(Meaning::ShortCode(_)) => UNMARKED_CONFIDENCE,
            _ if let Some(sites) = &self.sites => sites.confidence(),
            _ => self.engine.ranker.confidence(self.name.probability, self.ranking.certainty),
        }
    }

    /// The probability that what was meant lies within the [`radius_km`](Place::radius_km) of its place. `None` if it
    /// has no place. It is never above [`confidence`](Self::confidence).
    ///
    /// An offset has its anchor's. A coordinate has its [`confidence`](Self::confidence).
    pub fn local_confidence(&self) -> Option<f32> {
        match self.phrase {
            Some(Meaning::Coordinate(_)) => Some(self.confidence()),
            _ if let Some(sites) = &self.sites => Some(sites.local_confidence()),
            _ => self.local_case().map(|case| local_confidence::probability(&case).min(self.confidence())),
        }
    }

    pub(crate) fn local_case(&self) -> Option<local_confidence::LocalCase> {
        let radius_km = self.engine.gazetteer.radius_km(self.ranking.entry()?);
        local_confidence::case(&self.ranking, self.confidence(), radius_km, self.is_in_label)
    }

    /// The place meant. `None` if the gazetteer lacks the name, no candidate is likely enough, or it is a homonym.
    ///
    /// An offset or a coordinate has a bare point, with no id, name or country. An offset has none if its anchor has none,
    /// and a short plus code has none without a town beside it or a small home area.
    pub fn place(&self) -> Option<Place<'a>> {
        let gazetteer = &self.engine.gazetteer;
        let of_site = || self.sites.as_ref().map(|sites| gazetteer.place_of_site(sites.best()));
        let written = self.point().map(|point| point.among(gazetteer.boundaries()));
        written.or_else(of_site).or_else(|| self.ranking.entry().map(|entry| gazetteer.place(entry)))
    }

    /// The place of an offset or a coordinate.
    pub(crate) fn point(&self) -> Option<Place<'static>> {
        match self.phrase? {
            Meaning::Coordinate(written) => Some(Place::bare(written.point, written.radius_km, PointSource::Own)),
            Meaning::ShortCode(_) => None,
            Meaning::Offset(_) if let Some(sites) = &self.sites => self.displaced_from_site(sites.best()),
            Meaning::Offset(_) => self.displaced(self.ranking.entry()?),
        }
    }

    fn displaced(&self, anchor: &Entry) -> Option<Place<'static>> {
        let Some(Meaning::Offset(offset)) = self.phrase else { return None };
        let extent_km = f64::from(self.engine.gazetteer.place(anchor).radius_km);
        let edge_km = extent_km / f64::from(anchor.feature.reach_in_stored_radii());
        // "300 km east of Japan" is counted from its edge, and "12 km east of Chico" from its centre.
        let is_wide = matches!(anchor.feature.kind, Kind::Expanse | Kind::Country | Kind::Admin1);
        let (point, margin_km) = offset.displace(anchor.record.point(), if is_wide { edge_km } else { 0.0 });
        Some(Place::bare(point, margin_km + extent_km, PointSource::Approximate))
    }

    fn displaced_from_site(&self, anchor: &Site) -> Option<Place<'static>> {
        let Some(Meaning::Offset(offset)) = self.phrase else { return None };
        let (point, margin_km) = offset.displace(anchor.point.point(), 0.0);
        Some(Place::bare(point, margin_km + f64::from(anchor.radius_metres) / 1000.0, PointSource::Approximate))
    }

    /// How its text fits the name of its [`place`](Self::place).
    pub fn name_match(&self) -> Option<NameMatch> {
        let of_site = self.sites.as_ref().map(|sites| if sites.is_fuzzy { NameMatch::Fuzzy } else { NameMatch::Exact });
        of_site.or_else(|| self.ranking.winner().map(|winner| NameMatch::of(winner.variant)))
    }

    /// The few best candidates that were not chosen, likeliest first, each with the probability that it is the one meant.
    pub fn alternatives(&self) -> impl Iterator<Item = (Place<'a>, f32)> {
        let boundaries = self.engine.gazetteer.boundaries();
        let others = self.ranking.ranked.iter().skip(self.ranking.certainty.is_some().into());
        let allowed = others.filter(|ranked| !ranked.candidate.is_walled_out);
        let place = |entry| self.displaced(entry).unwrap_or_else(|| self.engine.gazetteer.place(entry));
        let place_of_site =
            |site| self.displaced_from_site(site).unwrap_or_else(|| self.engine.gazetteer.place_of_site(site));
        let sites = self
            .sites
            .iter()
            .flat_map(|sites| &sites.ranked[1..])
            .map(move |(site, share)| (place_of_site(site), *share));
        allowed
            .map(move |ranked| (place(&ranked.candidate.hit.entry), ranked.probability))
            .chain(sites)
            .map(move |(place, share)| (place.among(boundaries), share))
    }

    /// Why its place won: the log-odds that each kind of evidence gave it over the runner-up, strongest first.
    ///
    /// A negative weight spoke for the runner-up. A place with no rival is weighed against having none. A street has no reasons.
    pub fn reasons(&self) -> impl Iterator<Item = (Reason, f32)> + use<> {
        self.ranking.reasons(&self.engine.ranker).into_iter().filter(|(_, weight)| weight.abs() >= 0.05)
    }
}

impl fmt::Debug for Mention<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mention")
            .field("kind", &self.kind())
            .field("text", &self.text)
            .field("range", &self.range())
            .field("type", &self.toponym_type())
            .field("confidence", &self.confidence())
            .field("place", &self.place())
            .finish_non_exhaustive()
    }
}
