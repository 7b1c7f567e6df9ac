//! Turns resolved names into mentions, and puts the offsets and coordinates in their places among them.

use std::ops::{ControlFlow, Range};

use super::{Engine, Mention};
use crate::gazetteer::{Gazetteer, Place};
use crate::phrases::{Meaning, Phrase, Phrases};
use crate::resolver::{Focus, PointFocus, Ranking, Role};
use crate::tagger::{Name, Reading, ToponymType, Usage};

pub struct Reporter<'a, 'r> {
    engine: &'a Engine,
    text: &'a str,
    /// Absent where spans were given, as only those are reported.
    phrases: Option<Phrases>,
    focus: &'r mut Focus,
    points: PointFocus,
    visit: &'r mut dyn FnMut(&Mention<'a>) -> ControlFlow<()>,
    bytes_counted: usize,
    chars_counted: usize,
}

impl<'a, 'r> Reporter<'a, 'r> {
    pub fn new(
        engine: &'a Engine,
        text: &'a str,
        phrases: Option<Phrases>,
        focus: &'r mut Focus,
        visit: &'r mut dyn FnMut(&Mention<'a>) -> ControlFlow<()>,
    ) -> Self {
        focus.clear();
        let points = PointFocus::default();
        Reporter { engine, text, phrases, focus, points, visit, bytes_counted: 0, chars_counted: 0 }
    }

    /// Visits a name, after the phrases that start before it.
    pub fn name(&mut self, name: &Name, ranking: &Ranking) -> ControlFlow<()> {
        if !name.is_reported {
            return ControlFlow::Continue(());
        }
        let offset_phrase = self.coordinates_before(name.span.start)?.filter(|_| name.is_anchor);
        let mut ranking = ranking.clone();
        if let Some(offset_phrase) = &offset_phrase {
            let whole = Name { span: offset_phrase.span.start..name.span.end, is_anchor: false, ..name.clone() };
            let mut offset = self.mention(whole, ranking.clone(), Some(offset_phrase.meaning));
            if self.is_contradicted(&offset) {
                offset.ranking.certainty = None;
                ranking.certainty = None;
            }
            if let Some((anchor, place)) = ranking.entry().zip(offset.point()) {
                self.points.add_offset(anchor, place);
            }
            (self.visit)(&offset)?;
        }
        let is_homonym = name.reading.toponym_type == ToponymType::Homonym && self.phrases.is_some();
        let ranking = if is_homonym || name.is_in_street { Ranking::default() } else { ranking };
        let mention = self.mention(Name { is_anchor: offset_phrase.is_some(), ..name.clone() }, ranking, None);
        if let Some(winner) = mention.ranking.winner().filter(|_| mention.usage() == Usage::Literal) {
            let radius_km = self.engine.gazetteer.place(winner.entry()).radius_km;
            self.focus.add(winner.entry(), radius_km, mention.confidence() * Role::of(self.text, &name.span).weight());
            self.points.add_name();
        }
        (self.visit)(&mention)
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

    /// Visits the coordinates after the last name.
    pub fn finish(&mut self) -> ControlFlow<()> {
        self.coordinates_before(usize::MAX).map_continue(drop)
    }

    /// The one place that the mentions so far are most about.
    pub fn focus<'e>(&self, gazetteer: &'e Gazetteer) -> Option<Place<'e>> {
        self.points.best(self.focus.best(), gazetteer)
    }

    /// Visits the coordinates that start before `end`. If the last phrase there is an offset's, it is returned.
    fn coordinates_before(&mut self, end: usize) -> ControlFlow<(), Option<Phrase>> {
        let mut offset_phrase = None;
        while let Some(phrases) = &mut self.phrases
            && let Some(phrase) = phrases.next_if(self.text, |phrase| phrase.span.start < end)
        {
            offset_phrase = match phrase.meaning {
                Meaning::Offset(_) => Some(phrase),
                Meaning::Coordinate(_) => {
                    let mention = self.mention(plain(phrase.span), Ranking::default(), Some(phrase.meaning));
                    if let Some(place) = mention.point() {
                        self.points.add_coordinate(place);
                    }
                    (self.visit)(&mention)?;
                    None
                }
            };
        }
        ControlFlow::Continue(offset_phrase)
    }

    fn mention(&mut self, name: Name, ranking: Ranking, phrase: Option<Meaning>) -> Mention<'a> {
        self.chars_counted += self.text[self.bytes_counted..name.span.start].chars().count();
        self.bytes_counted = name.span.start;
        let text = &self.text[name.span.clone()];
        let chars = self.chars_counted..self.chars_counted + text.chars().count();
        Mention { engine: self.engine, text, whole_text: self.text, chars, name, ranking, phrase }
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
