use std::fmt;
use std::ops::Range;

use crate::resolver::{Ranking, Variant};
use crate::tagger::Name;
use crate::{Engine, Place, Reason, ToponymType, Usage};

/// A way of saying where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MentionKind {
    /// A place name.
    Name,
}

impl MentionKind {
    /// Its name in toposift's output.
    pub fn as_str(self) -> &'static str {
        match self {
            MentionKind::Name => "name",
        }
    }
}

/// How closely a mention's text fits the name of its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NameMatch {
    /// It is one of the place's names, apart from case, accents, spacing and a word such as "District".
    Exact,
    /// It is one letter away from one of them.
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
    pub(crate) chars: Range<usize>,
    pub(crate) name: Name,
    pub(crate) ranking: Ranking,
}

impl<'a> Mention<'a> {
    /// The way in which it says where.
    pub fn kind(&self) -> MentionKind {
        MentionKind::Name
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
    pub fn confidence(&self) -> f32 {
        self.engine.ranker.confidence(self.name.probability, self.ranking.certainty)
    }

    /// The place meant. `None` if the gazetteer lacks the name, no candidate is likely enough, or it is a homonym.
    pub fn place(&self) -> Option<Place<'a>> {
        self.ranking.entry().map(|entry| self.engine.gazetteer.place(entry))
    }

    /// How its text fits the name of its [`place`](Self::place).
    pub fn name_match(&self) -> Option<NameMatch> {
        self.ranking.winner().map(|winner| NameMatch::of(winner.variant))
    }

    /// The few best candidates that were not chosen, likeliest first, each with the probability that it is the one meant.
    pub fn alternatives(&self) -> impl Iterator<Item = (Place<'a>, f32)> {
        let others = self.ranking.ranked.iter().skip(self.ranking.certainty.is_some().into());
        let allowed = others.filter(|ranked| !ranked.candidate.is_walled_out);
        allowed.map(|ranked| (self.engine.gazetteer.place(&ranked.candidate.hit.entry), ranked.probability))
    }

    /// Why its place won: the log-odds that each kind of evidence gave it over the runner-up, strongest first.
    ///
    /// A negative weight spoke for the runner-up. A place with no rival is weighed against having none.
    pub fn reasons(&self) -> impl Iterator<Item = (Reason, f32)> + use<> {
        self.ranking.reasons(&self.engine.ranker).into_iter().filter(|(_, weight)| weight.abs() >= 0.005)
    }
}

impl fmt::Debug for Mention<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mention")
            .field("text", &self.text)
            .field("range", &self.range())
            .field("type", &self.toponym_type())
            .field("confidence", &self.confidence())
            .field("place", &self.place())
            .finish_non_exhaustive()
    }
}
