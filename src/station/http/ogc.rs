//! OGC API - Features, part 1 (core and GeoJSON): the features of the GeoJSON export, a page at a time.
//!
//! A feature's id is its message's number and its place among that message's features: `7-0`.

use chrono::TimeDelta;
use hyper::{HeaderMap, header};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Refusal;
use super::answer::{Answer, GEOJSON, JSON, json_answer, respond};
use super::messages::{MAX_PAGE_BYTES, USUAL_LIMIT};
use super::query::Query;
use super::routes::OPENAPI_TYPE;
use super::worker::Responder;
use crate::read::geometry::from_geojson;
use crate::record::time;
use crate::station::clock::{moment, spelt};
use crate::station::store::{Filter, Range, Snapshot};
use crate::write::OutputFormat;

/// Each one's id, and its description.
const COLLECTIONS: [(&str, &str); 2] = [
    ("live", "Where live messages say that something is"),
    ("all", "The same for every message: also drills, and alerts that are over, each with its caveat"),
];

/// The station's address as the client has it, since links must be whole.
pub struct Site(String);

#[derive(serde::Deserialize)]
struct Features<'j> {
    #[serde(borrow)]
    features: Vec<Feature<'j>>,
}

#[derive(serde::Deserialize)]
struct Feature<'j> {
    #[serde(borrow)]
    geometry: &'j RawValue,
    #[serde(borrow)]
    properties: &'j RawValue,
}

impl Site {
    /// The guard has checked the host.
    pub fn of(headers: &HeaderMap) -> Site {
        let scheme =
            if headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https") { "https" } else { "http" };
        Site(format!(
            "{scheme}://{}",
            headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default()
        ))
    }

    fn link(&self, relation: &str, content_type: &str, path: &str) -> Value {
        json!({ "rel": relation, "type": content_type, "href": format!("{}{path}", self.0) })
    }

    pub fn landing(&self) -> Answer {
        let links = [
            self.link("self", JSON, "/ogc"),
            self.link("service-desc", OPENAPI_TYPE, "/openapi.json"),
            self.link("conformance", JSON, "/ogc/conformance"),
            self.link("data", JSON, "/ogc/collections"),
        ];
        json_answer(
            &json!({ "title": "toposift station", "description": "The places of its messages", "links": links }),
        )
    }
}

pub fn conformance() -> Answer {
    let classes =
        ["core", "geojson"].map(|class| format!("http://www.opengis.net/spec/ogcapi-features-1/1.0/conf/{class}"));
    json_answer(&json!({ "conformsTo": classes }))
}

fn is_live(collection: &str) -> Result<bool, Refusal> {
    COLLECTIONS
        .iter()
        .any(|&(id, _)| id == collection)
        .then_some(collection == "live")
        .ok_or(Refusal::missing("collection"))
}

fn position(id: &str) -> Option<(i64, usize)> {
    let (number, index) = id.split_once('-')?;
    Some((number.parse().ok().filter(|&number| number > 0)?, index.parse().ok()?))
}

/// An instant, or an interval whose ends count and may be open.
fn set_times(filter: &mut Filter, datetime: &str) -> Result<(), Refusal> {
    let (since, until) = datetime.split_once('/').unwrap_or((datetime, datetime));
    let end = |end: &str| {
        (!["", ".."].contains(&end))
            .then(|| moment(end))
            .transpose()
            .map_err(|cause| Refusal::bad(format_args!("datetime: {cause}")))
    };
    filter.since = end(since)?;
    filter.until = end(until)?
        .and_then(|until| time::instant(&until))
        .map(|until| spelt(until.to_utc() + TimeDelta::milliseconds(1)));
    Ok(())
}

impl Responder<'_> {
    /// All of them, or just one.
    pub fn collections(&self, site: &Site, wanted: Option<&str>) -> Result<Answer, Refusal> {
        wanted.map(is_live).transpose()?;
        let extent = self.read(|snapshot| Ok(snapshot.extent()))?.unwrap_or([-180.0, -90.0, 180.0, 90.0]);
        let mut all = COLLECTIONS.iter().filter(|(id, _)| wanted.is_none_or(|wanted| wanted == *id)).map(|(id, description)| {
            let path = format!("/ogc/collections/{id}");
            let links = [site.link("self", JSON, &path), site.link("items", GEOJSON, &format!("{path}/items"))];
            json!({ "id": id, "title": id, "description": description, "itemType": "feature", "extent": { "spatial": { "bbox": [extent] } }, "links": links })
        });
        Ok(json_answer(&match wanted {
            Some(_) => all.next().unwrap_or_default(),
            None => {
                json!({ "links": [site.link("self", JSON, "/ogc/collections")], "collections": Vec::from_iter(all) })
            }
        }))
    }

    /// Those of one message that pass the filter, each with its index and without its closing brace.
    fn features(&self, snapshot: &Snapshot, number: i64, filter: &Filter) -> Result<Vec<(usize, String)>, Refusal> {
        let message = snapshot.load(number, OutputFormat::Geojson)?;
        let Some(message) = message.filter(|message| !filter.is_live || message.record.alert.caveat_now().is_none())
        else {
            return Ok(Vec::new());
        };
        let (mut writer, mut json) = (self.writer(OutputFormat::Geojson, snapshot.totals), Vec::new());
        writer.header(&mut json)?;
        message.write(filter, self.parsing.engine.gazetteer.boundaries(), &mut *writer, &mut json)?;
        writer.footer(&mut json)?;
        let Features { features } = serde_json::from_slice(&json).map_err(Refusal::failed)?;
        let is_inside = |feature: &Feature| {
            let geometry =
                (!filter.zones.is_empty()).then(|| from_geojson(feature.geometry).whole().ok()).flatten().flatten();
            filter
                .zones
                .iter()
                .all(|zone| geometry.iter().flat_map(|geometry| geometry.shapes()).any(|shape| zone.meets(shape)))
        };
        let opened = |(index, Feature { geometry, properties })| {
            (
                index,
                format!(
                    r#"{{"type":"Feature","id":"{number}-{index}","geometry":{geometry},"properties":{properties}"#
                ),
            )
        };
        Ok(features.into_iter().enumerate().filter(|(_, feature)| is_inside(feature)).map(opened).collect())
    }

    /// Oldest first, so that new messages do not shift the pages. Only the last may be empty, as clients stop at one that is.
    pub fn items(&self, site: &Site, collection: &str, mut query: Query) -> Result<Answer, Refusal> {
        query.find_zones(&self.parsing.engine)?;
        query.filter.is_live = is_live(collection)?;
        query
            .get("datetime")
            .map(String::from)
            .into_iter()
            .try_for_each(|datetime| set_times(&mut query.filter, &datetime))?;
        let first = query
            .get("cursor")
            .map_or(Some((1, 0)), position)
            .ok_or(Refusal::bad("cursor: expected the id of a feature"))?;
        let (limit, mut body) =
            (query.limit.unwrap_or(USUAL_LIMIT), String::from(r#"{"type":"FeatureCollection","features":["#));
        let mut count = 0;
        let next = self.read(|snapshot| {
            let mut range = Some(Range { after: first.0 - 1, is_ascending: true, ..Range::NEWEST_FIRST });
            while let Some(part) = range {
                let page = snapshot.select(&query.filter, part, limit + 1)?;
                for number in page.numbers {
                    for (index, feature) in self
                        .features(snapshot, number, &query.filter)?
                        .into_iter()
                        .filter(|&(index, _)| (number, index) >= first)
                    {
                        if count == limit || body.len() > MAX_PAGE_BYTES {
                            return Ok(Some((number, index)));
                        }
                        body += &format!("{}\n{feature}}}", &","[..count.min(1)]);
                        count += 1;
                    }
                }
                range = page.rest;
                if let Some(rest) = range.filter(|_| count > 0) {
                    return Ok(Some((rest.after + 1, 0)));
                }
            }
            Ok(None)
        })?;
        let link = |relation, (number, index)| {
            site.link(
                relation,
                GEOJSON,
                &format!("/ogc/collections/{collection}/items?{}", query.with("cursor", &format!("{number}-{index}"))),
            )
        };
        let links = Value::from_iter([link("self", first)].into_iter().chain(next.map(|next| link("next", next))));
        Ok(respond(GEOJSON, format!("{body}\n],\"numberReturned\":{count},\"links\":{links}}}\n")))
    }

    pub fn item(&self, site: &Site, collection: &str, id: &str) -> Result<Answer, Refusal> {
        let (filter, missing) =
            (Filter { is_live: is_live(collection)?, ..Filter::default() }, || Refusal::missing("feature"));
        let (number, wanted) = position(id).ok_or_else(missing)?;
        let features = self.read(|snapshot| self.features(snapshot, number, &filter))?;
        let (_, feature) = features.into_iter().find(|&(index, _)| index == wanted).ok_or_else(missing)?;
        let path = format!("/ogc/collections/{collection}");
        let links = json!([
            site.link("self", GEOJSON, &format!("{path}/items/{number}-{wanted}")),
            site.link("collection", JSON, &path)
        ]);
        Ok(respond(GEOJSON, format!("{feature},\"links\":{links}}}\n")))
    }
}
