//! Turns resolved names into mentions, and puts the streets, offsets and coordinates in their places among them.

use std::ops::{ControlFlow, Range};

use super::{Engine, Mention};
use crate::gazetteer::{Gazetteer, Place};
use crate::language::is_any;
use crate::phrases::{Connector, Meaning, Phrase, Phrases, ShortCode};
use crate::resolver::addresses::{Finder, RankedSites, SitePhrase};
use crate::resolver::short_codes::{ShortCodes, Town};
use crate::resolver::{Focus, Options, PointFocus, Ranking, Resolved, Role};
use crate::tagger::{Name, Reading, ToponymType, Usage};

pub struct Reporter<'a, 'r> {
    engine: &'a Engine,
    text: &'a str,
    /// As the last batch of names said.
    is_label: bool,
    /// Absent where spans were given, as only those are reported.
    phrases: Option<Phrases>,
    /// Absent then too, and where no pack has streets.
    streets: Option<Finder<'r>>,
    /// The end of the last street, junction or address. A name that starts before it was a part of that.
    streets_end: usize,
    /// The end of the last name that counted toward the focus, and its role.
    last_role: (usize, Role),
    short_codes: ShortCodes<'r>,
    focus: &'r mut Focus,
    points: PointFocus,
    visit: &'r mut dyn FnMut(&Mention<'a>) -> ControlFlow<()>,
    bytes_counted: usize,
    chars_counted: usize,
}

impl<'a: 'r, 'r> Reporter<'a, 'r> {
    pub fn new(
        engine: &'a Engine,
        text: &'a str,
        options: &'r Options,
        phrases: Option<Phrases>,
        streets: Option<Finder<'r>>,
        focus: &'r mut Focus,
        visit: &'r mut dyn FnMut(&Mention<'a>) -> ControlFlow<()>,
    ) -> Self {
        focus.clear();
        let points = PointFocus::default();
        Reporter {
            engine,
            text,
            is_label: false,
            phrases,
            streets,
            streets_end: 0,
            last_role: (0, Role::Scene),
            short_codes: ShortCodes::new(text, options, &engine.gazetteer),
            focus,
            points,
            visit,
            bytes_counted: 0,
            chars_counted: 0,
        }
    }

    /// Visits a batch of names, each after the phrases that start before it.
    pub fn names(&mut self, resolved: Resolved) -> ControlFlow<()> {
        self.is_label = resolved.is_label;
        if let Some(streets) = &mut self.streets {
            streets.setting.set_names(resolved.iter());
        }
        resolved.iter().filter(|(name, _)| name.is_reported).try_for_each(|(name, ranking)| {
            self.streets_before(name.span.end, resolved)?;
            if name.span.start < self.streets_end {
                ControlFlow::Continue(())
            } else {
                self.name(name, ranking, resolved)
            }
        })
    }

    fn name(&mut self, name: &Name, ranking: &Ranking, batch: Resolved) -> ControlFlow<()> {
        let offset_phrase = self.coordinates_before(name.span.start, batch)?.filter(|_| name.is_anchor);
        let mut is_contradicted = false;
        if let Some(offset_phrase) = &offset_phrase {
            let whole = Name { span: offset_phrase.span.start..name.span.end, is_anchor: false, ..name.clone() };
            let mut offset = self.mention(whole, ranking.clone(), Some(offset_phrase.meaning), None);
            is_contradicted = self.is_contradicted(&offset);
            if is_contradicted {
                offset.ranking.certainty = None;
            }
            if let Some((anchor, place)) = offset.ranking.entry().zip(offset.point()) {
                self.points.add_offset(anchor, place);
            }
            (self.visit)(&offset)?;
        }
        let is_homonym = name.reading.toponym_type == ToponymType::Homonym && self.phrases.is_some();
        let ranking = if is_homonym || name.is_in_street { Ranking::default() } else { ranking.clone() };
        let mut mention =
            self.mention(Name { is_anchor: offset_phrase.is_some(), ..name.clone() }, ranking, None, None);
        if is_contradicted {
            mention.ranking.certainty = None;
        }
        if let Some(winner) = mention.ranking.winner().filter(|_| mention.usage() == Usage::Literal) {
            let radius_km = self.engine.gazetteer.radius_km(winner.entry());
            // In "divers from Miami, Florida", the state is no more the scene than the city is.
            let (last_end, last_role) = self.last_role;
            let qualifies = winner.entry().feature.kind.area_levels().is_some()
                && self.text.get(last_end..name.span.start) == Some(", ");
            let role = if qualifies { last_role } else { Role::of(self.text, &name.span) };
            self.last_role = (name.span.end, role);
            let town = Town { span: name.span.clone(), entry: *winner.entry(), confidence: mention.confidence() };
            self.short_codes.pass(town);
            self.focus.add(winner.entry(), radius_km, mention.confidence() * role.weight());
            self.points.add_name();
        }
        (self.visit)(&mention)
    }

    /// Visits the streets, junctions and addresses that start before `end`, and any offset from each.
    fn streets_before(&mut self, end: usize, batch: Resolved) -> ControlFlow<()> {
        while let Some(SitePhrase { span, sites, toponym_type }) =
            self.streets.as_mut().and_then(|streets| streets.next_before(end))
        {
            let text = self.text;
            let leads_to_it = |phrase: &Phrase| {
                let is_sure =
                    matches!(phrase.meaning, Meaning::Offset(offset) if offset.connector != Connector::Unitless);
                is_sure
                    && text
                        .get(phrase.span.end..span.start)
                        .is_some_and(|gap| gap.trim().is_empty() || is_any(gap.trim(), "the"))
            };
            let offset_phrase = self.coordinates_before(span.start, batch)?.filter(leads_to_it);
            while self
                .phrases
                .as_mut()
                .is_some_and(|phrases| phrases.next_if(text, |phrase| phrase.span.start < span.end).is_some())
            {
            }
            self.streets_end = span.end;

            let name = Name { reading: Reading { toponym_type, ..Reading::PLAIN }, ..plain(span.clone()) };
            let mut displaced = None;
            if let Some(phrase) = &offset_phrase {
                let whole = plain(phrase.span.start..span.end);
                let offset = self.mention(whole, Ranking::default(), Some(phrase.meaning), Some(sites.clone()));
                displaced = offset.point();
                (self.visit)(&offset)?;
            }
            if toponym_type.usage() == Usage::Literal {
                self.points.add_site(
                    *sites.best(),
                    displaced,
                    sites.local_confidence() * Role::of(text, &span).weight(),
                );
            }
            let mention = self.mention(
                Name { is_anchor: offset_phrase.is_some(), ..name },
                Ranking::default(),
                None,
                Some(sites),
            );
            (self.visit)(&mention)?;
        }
        ControlFlow::Continue(())
    }

    /// Whether a coordinate straight after an offset shows that its anchor was taken for a namesake.
    fn is_contradicted(&self, offset: &Mention) -> bool {
        let next = self.phrases.as_ref().and_then(Phrases::peek);
        let Some(Phrase { span, meaning: Meaning::Coordinate(written) }) = next else { return false };
        let gap = self.text.get(offset.range().end..span.start);
        gap.is_some_and(|gap| gap.bytes().all(|byte| b" \t(".contains(&byte)))
            && offset.point().is_some_and(|place| {
                place.point.distance_km(written.point) > 3.0 * (f64::from(place.radius_km) + written.radius_km) + 25.0
            })
    }

    /// Visits the streets and coordinates after the last name.
    pub fn finish(&mut self) -> ControlFlow<()> {
        self.streets_before(usize::MAX, Resolved::default())?;
        self.coordinates_before(usize::MAX, Resolved::default()).map_continue(drop)
    }

    /// The one place that the mentions so far are most about.
    pub fn focus<'e>(&self, gazetteer: &'e Gazetteer) -> Option<Place<'e>> {
        self.points.best(self.focus.best(), gazetteer).map(|place| place.among(gazetteer.boundaries()))
    }

    /// Visits the coordinates that start before `end`. If the last phrase there is an offset's, it is returned.
    fn coordinates_before(&mut self, end: usize, batch: Resolved) -> ControlFlow<(), Option<Phrase>> {
        let mut offset_phrase = None;
        while let Some(phrases) = &mut self.phrases
            && let Some(phrase) = phrases.next_if(self.text, |phrase| phrase.span.start < end)
        {
            offset_phrase = match phrase.meaning {
                Meaning::Offset(_) => Some(phrase),
                Meaning::Coordinate(_) => {
                    self.coordinate(plain(phrase.span), phrase.meaning)?;
                    None
                }
                Meaning::ShortCode(code) => {
                    self.short_code(phrase.span, code, batch)?;
                    None
                }
            };
        }
        ControlFlow::Continue(offset_phrase)
    }

    fn coordinate(&mut self, name: Name, meaning: Meaning) -> ControlFlow<()> {
        let mention = self.mention(name, Ranking::default(), Some(meaning), None);
        if let Some(place) = mention.point() {
            self.points.add_coordinate(place);
        }
        (self.visit)(&mention)
    }

    /// `batch` has the names that follow it.
    fn short_code(&mut self, span: Range<usize>, code: ShortCode, batch: Resolved) -> ControlFlow<()> {
        let ranker = &self.engine.ranker;
        let is_place = |name: &Name| !name.is_in_street && name.reading.toponym_type != ToponymType::Homonym;
        let towns = batch.iter().filter(|(name, _)| is_place(name)).filter_map(|(name, ranking)| {
            let confidence = ranker.confidence(name.probability, ranking.certainty);
            Some(Town { span: name.span.clone(), entry: *ranking.entry()?, confidence })
        });
        match self.short_codes.recover(&span, code, towns) {
            Some((coordinate, probability)) => {
                self.coordinate(Name { probability, ..plain(span) }, Meaning::Coordinate(coordinate))
            }
            None if code.is_introduced => self.coordinate(plain(span), Meaning::ShortCode(code)),
            None => ControlFlow::Continue(()),
        }
    }

    /// Inlined, so that the ranking is copied only once.
    #[inline(always)]
    fn mention(
        &mut self,
        name: Name,
        ranking: Ranking,
        phrase: Option<Meaning>,
        sites: Option<RankedSites>,
    ) -> Mention<'a> {
        self.chars_counted += self.text[self.bytes_counted..name.span.start].chars().count();
        self.bytes_counted = name.span.start;
        let text = &self.text[name.span.clone()];
        let chars = self.chars_counted..self.chars_counted + text.chars().count();
        Mention { engine: self.engine, text, is_in_label: self.is_label, chars, name, ranking, phrase, sites }
    }
}

fn plain(span: Range<usize>) -> Name {
    Name {
        spelled: span.clone(),
        span,
        probability: 1.0,
        reading: Reading::PLAIN,
        sentence: 0,
        paragraph: 0,
        is_reported: true,
        is_anchor: false,
        is_in_street: false,
        written_near: None,
    }
}
