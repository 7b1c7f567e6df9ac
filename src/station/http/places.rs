//! The routes that ask the engine: parsing a text, the places that some words could mean, and a search by name.

use std::sync::Arc;

use serde::Serialize;

use super::Refusal;
use super::answer::{Answer, in_format, json_answer};
use super::query::Query;
use super::worker::Responder;
use crate::record::found::Weight;
use crate::record::search::{SearchSettings, Wall};
use crate::record::{Detail, PlaceJson, Record};
use crate::resolver::Options;
use crate::write::OutputFormat;

const USUAL_CHOICES: usize = 8;
const MAX_NAME_BYTES: usize = 1024;

#[derive(Serialize)]
struct Choice<'e> {
    /// Null for one that was only looked up by its name.
    probability: Option<f32>,
    place: PlaceJson<'e>,
    country_name: Option<&'e str>,
}

#[derive(Default, Serialize)]
struct Choices<'e> {
    /// Why the first of them wins, if the machine would choose it.
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<Weight>>,
    choices: Vec<Choice<'e>>,
}

impl<'e> Responder<'e> {
    /// In place of the station's own home and wall.
    fn options_near(&mut self, home: String) -> Result<Arc<Options>, Refusal> {
        if let Some((_, options)) = self.home.as_ref().filter(|(known, _)| *known == home) {
            return Ok(options.clone());
        }
        let SearchSettings { resolver, within, .. } = &self.parsing.search;
        let within = within.clone().filter(|wall| matches!(wall, Wall::Home));
        let search =
            SearchSettings { resolver: *resolver, near: Some(home.clone()), within, ..SearchSettings::default() };
        let options =
            search.options(&self.parsing.engine, &mut |_| {}).map_err(|cause| Refusal::bad(cause.without_files()))?;
        Ok(self.home.insert((home, Arc::new(options))).1.clone())
    }

    pub fn parse(&mut self, record: Record, home: Option<String>, format: OutputFormat) -> Result<Answer, Refusal> {
        let record = Record { options: home.map(|home| self.options_near(home)).transpose()?, ..record };
        let (parsing, mut writer, mut body) = (self.parsing, self.writer(format, Default::default()), Vec::new());
        let (mentions, focus) = parsing.parse(self.parser.get_or_insert_with(|| parsing.engine.parser()), &record);
        writer.header(&mut body)?;
        writer.begin(&record, &mut body)?;
        mentions.iter().try_for_each(|mention| writer.mention(&record, mention, &mut body))?;
        writer.end(&record, focus, &mut body)?;
        writer.footer(&mut body)?;
        Ok(in_format(format, body))
    }

    fn choice<'a>(&self, place: PlaceJson<'a>, probability: Option<f32>) -> Choice<'a>
    where
        'e: 'a,
    {
        Choice {
            probability,
            place,
            country_name: place.country.and_then(|code| self.parsing.engine.gazetteer.country_name(code)),
        }
    }

    /// Those at home first.
    fn namesakes(&self, name: &str) -> impl Iterator<Item = Choice<'e>> {
        let (engine, options) = (&self.parsing.engine, self.parsing.options());
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        let found = options.near.as_ref().map_or_else(|| engine.lookup(name), |home| engine.lookup_near(name, home));
        found.into_iter().map(|(place, _)| self.choice(place.into(), None))
    }

    /// As the engine sees it now: its own choice, the runners-up, and other places of the name.
    pub fn choices(&mut self, number: i64, query: &Query) -> Result<Answer, Refusal> {
        let [start, end] = ["char_start", "char_end"].map(|name| query.required_number(name, 0..=u32::MAX.into()));
        let (start, end) = (start? as usize, end? as usize);
        let record = self
            .read(|snapshot| snapshot.load(number, OutputFormat::Jsonl)?.ok_or(Refusal::missing("message")))?
            .record;
        let (parsing, detail) =
            (self.parsing, Detail { alternatives: USUAL_CHOICES, explain: true, ..Detail::default() });
        let (mentions, _) =
            parsing.parse_in(self.parser.get_or_insert_with(|| parsing.engine.parser()), &record, detail);
        let mut all = Choices::default();
        if let Some(mention) =
            mentions.into_iter().find(|mention| (mention.char_start, mention.char_end) == (start, end))
        {
            all.explanation = mention.explanation.filter(|_| mention.place.is_some());
            all.choices.extend(mention.place.map(|place| self.choice(place, mention.local_confidence)));
            all.choices.extend(
                mention
                    .alternatives
                    .into_iter()
                    .flatten()
                    .map(|other| self.choice(other.place, Some(other.probability))),
            );
        }
        for namesake in
            self.namesakes(&String::from_iter(record.text.chars().take(end).skip(start))).take(USUAL_CHOICES)
        {
            if all.choices.len() < USUAL_CHOICES
                && all.choices.iter().all(|known| known.place.key() != namesake.place.key())
            {
                all.choices.push(namesake);
            }
        }
        Ok(json_answer(&all))
    }

    pub fn places(&mut self, query: &Query) -> Result<Answer, Refusal> {
        let (parsing, record) = (self.parsing, Record { text: query.required("name")?.into(), ..Record::default() });
        // A position that was read out over the radio.
        let (mentions, _) = parsing.parse(self.parser.get_or_insert_with(|| parsing.engine.parser()), &record);
        let written = mentions
            .iter()
            .filter(|mention| matches!(mention.kind, "coordinate" | "offset"))
            .filter_map(|mention| mention.place);
        let choices = written.map(|place| self.choice(place, None)).chain(self.namesakes(&record.text));
        Ok(json_answer(&Choices {
            explanation: None,
            choices: choices.take(query.limit.unwrap_or(USUAL_CHOICES)).collect(),
        }))
    }
}
