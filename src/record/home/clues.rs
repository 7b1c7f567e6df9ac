//! A record goes in, and the places that it may be about come out.

use crate::engine::{Mention, MentionKind, NameMatch, Parser};
use crate::geo::Point;
use crate::record::geometry::Geometry;
use crate::resolver::Options;
use crate::tagger::Usage;

/// The middle of a place that reaches further than this says little of where a feed is.
const WIDE_KM: f64 = 60.0;
/// So that one long list of places does not settle the matter.
const MAX_CLUES: usize = 6;
const MAX_NAMESAKES: usize = 4;
/// With no home a name goes to its most famous namesake, which in a local feed is often the wrong one.
const LEAST_WEIGHT: f64 = 0.3;

/// What one name, written position or geometry says.
#[derive(Clone, Debug)]
pub enum Clue {
    /// A town, a district or a point: one of these namesakes, likeliest first. There is at least one.
    Local(Vec<Namesake>),
    /// A country, a state or a sea. It speaks only against a home that it is far from.
    Wide { centre: Point, radius_km: f64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Namesake {
    pub point: Point,
    /// From 0 to 1.
    pub weight: f64,
}

impl Clue {
    /// Only so much of a record's text is read for clues.
    pub const TEXT_BYTES: usize = 2000;

    /// Equal for clues whose likeliest points are the same to about a kilometre.
    pub fn key(&self) -> [i32; 2] {
        let point = match self {
            Clue::Local(namesakes) => namesakes[0].point,
            Clue::Wide { centre, .. } => *centre,
        };
        [point.lat(), point.lon()].map(|degrees| (degrees * 100.0).round() as i32)
    }

    pub fn of_geometry(geometry: &Geometry) -> Clue {
        match geometry.extent() {
            (centre, radius_km) if radius_km > WIDE_KM => Clue::Wide { centre, radius_km },
            (point, _) => Clue::Local(vec![Namesake { point, weight: 1.0 }]),
        }
    }

    /// The first few that differ.
    pub fn all_in(text: &str, parser: &mut Parser, options: &Options) -> Vec<Clue> {
        let mut clues: Vec<Clue> = Vec::new();
        parser.parse_with(&text[..text.floor_char_boundary(Clue::TEXT_BYTES)], options, |mention| {
            if clues.len() < MAX_CLUES
                && let Some(clue) = Clue::of_mention(mention)
                && clues.iter().all(|known| known.key() != clue.key())
            {
                clues.push(clue);
            }
        });
        clues
    }

    fn of_mention(mention: &Mention) -> Option<Clue> {
        let is_loose = mention.name_match().is_some_and(|fit| fit != NameMatch::Exact);
        // An offset's anchor follows it as a name.
        if is_loose || mention.usage() != Usage::Literal || mention.kind() == MentionKind::Offset {
            return None;
        }
        let chosen = mention.place().map(|place| (place, mention.confidence()));
        let mut places = chosen.into_iter().chain(mention.alternatives()).peekable();
        let (likeliest, _) = places.peek()?;
        if f64::from(likeliest.radius_km) > WIDE_KM {
            return Some(Clue::Wide { centre: likeliest.point, radius_km: likeliest.radius_km.into() });
        }
        let local = places.filter(|(place, _)| f64::from(place.radius_km) <= WIDE_KM).take(MAX_NAMESAKES);
        let namesakes = local
            .map(|(place, probability)| Namesake { point: place.point, weight: LEAST_WEIGHT.max(probability.into()) });
        Some(Clue::Local(namesakes.collect()))
    }
}
