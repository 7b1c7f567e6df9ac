//! The routes that read the store: pages of messages, counts, unplaced names and lessons.

use std::collections::BTreeMap;
use std::io::Write;

use serde_json::json;

use super::Refusal;
use super::answer::{Answer, in_format, json_answer, respond};
use super::query::Query;
use super::worker::Responder;
use crate::record::Detail;
use crate::station::lessons::LessonList;
use crate::station::store::{Filter, Totals};
use crate::write::area_columns::AreaColumns;
use crate::write::geojson::GeoJson;
use crate::write::html::PageRecords;
use crate::write::jsonl::JsonLines;
use crate::write::map::Drawn;
use crate::write::{Output, OutputFormat};

pub const USUAL_LIMIT: usize = 100;
/// A page ends with the message that passes this, since a slow client's answer waits in memory.
pub const MAX_PAGE_BYTES: usize = 512 << 10;

impl<'e> Responder<'e> {
    pub fn writer(&self, format: OutputFormat, totals: Totals) -> Box<dyn Output + 'e> {
        let engine = &self.parsing.engine;
        match format {
            OutputFormat::Html => Box::new(PageRecords::without_towns(engine)),
            OutputFormat::Geojson => {
                let areas = AreaColumns::of(&totals.area_levels_with(engine));
                Box::new(Drawn(Box::new(GeoJson::new(areas)), Detail::default()))
            }
            _ => Box::<JsonLines>::default(),
        }
    }

    pub fn messages(&self, mut query: Query) -> Result<Answer, Refusal> {
        query.find_zones(&self.parsing.engine)?;
        self.read(|snapshot| {
            let mut page = snapshot.select(&query.filter, query.range, query.limit.unwrap_or(USUAL_LIMIT))?;
            let (mut writer, is_geojson) =
                (self.writer(query.format, snapshot.totals), query.format == OutputFormat::Geojson);
            let mut body = if is_geojson { Vec::new() } else { br#"{"messages":["#.to_vec() };
            writer.header(&mut body)?;
            let mut is_first = true;
            for (index, &number) in page.numbers.iter().enumerate() {
                let Some(message) = snapshot.load(number, query.format)? else { continue };
                body.extend((!std::mem::take(&mut is_first) && !is_geojson).then_some(b','));
                message.write(&query.filter, self.parsing.engine.gazetteer.boundaries(), &mut *writer, &mut body)?;
                if body.len() > MAX_PAGE_BYTES && index + 1 < page.numbers.len() {
                    page.rest = Some(query.range.beyond(number));
                    break;
                }
            }
            body.push(b']');
            query
                .filter
                .words
                .notice()
                .into_iter()
                .try_for_each(|notice| write!(body, r#","notice":{}"#, json!(notice)))?;
            let next = json!(page.rest.map(|rest| query.next("/messages", rest)));
            writeln!(body, r#","next":{next},"latest":{}}}"#, snapshot.totals.latest)?;
            Ok(in_format(query.format, body))
        })
    }

    pub fn message(&self, number: i64, format: OutputFormat) -> Result<Answer, Refusal> {
        self.read(|snapshot| {
            let message = snapshot.load(number, format)?.ok_or(Refusal::missing("message"))?;
            let (mut writer, mut body) = (self.writer(format, snapshot.totals), Vec::new());
            writer.header(&mut body)?;
            message.write(&Filter::default(), self.parsing.engine.gazetteer.boundaries(), &mut *writer, &mut body)?;
            writer.footer(&mut body)?;
            Ok(in_format(format, body))
        })
    }

    pub fn count(&self, mut query: Query) -> Result<Answer, Refusal> {
        query.find_zones(&self.parsing.engine)?;
        self.read(|snapshot| {
            let (count, rest) = snapshot.count(&query.filter, query.range)?;
            let next = rest.map(|rest| query.next("/count", rest));
            Ok(json_answer(&json!({ "count": count, "next": next, "latest": snapshot.totals.latest })))
        })
    }

    pub fn unplaced(&self, query: &Query) -> Result<Answer, Refusal> {
        self.read(|snapshot| {
            Ok(json_answer(&json!({ "names": snapshot.unplaced_names(query.limit.unwrap_or(USUAL_LIMIT))? })))
        })
    }

    pub fn lessons(&self) -> Result<Answer, Refusal> {
        self.read(|snapshot| Ok(json_answer(&BTreeMap::from([("lessons", snapshot.lessons()?)]))))
    }

    pub fn lesson_list(&self, list: LessonList) -> Result<Answer, Refusal> {
        let mut body = Vec::new();
        list.write(&self.read(|snapshot| Ok(snapshot.lessons()?))?, &mut body)?;
        Ok(respond(
            if list == LessonList::Places { "text/csv; charset=utf-8" } else { "text/plain; charset=utf-8" },
            body,
        ))
    }
}
