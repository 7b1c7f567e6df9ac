//! The records of an alert in the Common Alerting Protocol: one, unless its blocks end at different times.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, FixedOffset};

use super::element::Element;
use super::georss;
use crate::read::geometry::Shapes;
use crate::read::source::ItemList;
use crate::record::alert::all_clear;
use crate::record::{Alert, Record, time};

/// Of one alert. Blocks beyond them join the last, under the latest expiry.
const MAX_PARTS: usize = 100;

fn distinct(parts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    parts.into_iter().filter(|part| !part.is_empty() && seen.insert(part.clone())).collect()
}

/// The distinct ones, as paragraphs.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    distinct(parts).join("\n\n")
}

/// How a block ends.
type Ending = (Option<DateTime<FixedOffset>>, Option<&'static str>);

fn ending(info: &Element) -> Ending {
    (info.value("expires").and_then(time::instant), all_clear(info.all("responseType").map(|kind| &kind.text[..])))
}

/// Blocks that end alike, in one language.
#[derive(Default)]
struct Part<'a> {
    infos: Vec<&'a Element>,
    shapes: Shapes,
}

fn areas(info: &Element) -> impl Iterator<Item = &Element> {
    info.all("area")
}

/// An area's polygons and circles, as written.
fn outlines(area: &Element) -> impl Iterator<Item = String> {
    area.all("polygon").chain(area.all("circle")).map(|shape| shape.text.split_whitespace().collect())
}

fn parts(alert: &Element) -> Vec<Part<'_>> {
    // An alert repeats itself for each language. CAP's default is English, which is also the one that is parsed best.
    let language = |info: &Element| {
        info.value("language").unwrap_or("en").split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase()
    };
    let languages = alert.all("info").map(language);
    let chosen = languages.clone().find(|language| language == "en").or(languages.clone().next());
    let (read, others): (Vec<_>, Vec<_>) = alert.all("info").partition(|info| Some(language(info)) == chosen);

    let (mut parts, mut by_ending, mut drawn) = (Vec::<Part>::new(), HashMap::new(), HashSet::new());
    for (info, is_read) in read.into_iter().map(|info| (info, true)).chain(others.into_iter().map(|info| (info, false)))
    {
        let mut is_new =
            |area: &&Element| outlines(area).fold(is_read, |is_new, outline| drawn.insert(outline) | is_new);
        let areas: Vec<_> = areas(info).filter(&mut is_new).collect();
        if !is_read && areas.is_empty() {
            continue;
        }
        let index = match ending(info) {
            (None, None) if !is_read => 0,
            ending => *by_ending.entry(ending).or_insert(parts.len().min(MAX_PARTS - 1)),
        };
        parts.resize_with(parts.len().max(index + 1), Part::default);
        let part = &mut parts[index];
        if part.infos.first().is_none_or(|first| language(first) == language(info)) {
            part.infos.push(info);
        }
        let mut shapes = Shapes::default();
        areas.into_iter().for_each(|area| georss::add_shapes(area, &mut shapes));
        shapes.list.retain(|shape| is_read || !part.shapes.list.contains(shape));
        part.shapes.add(Ok(shapes.list));
        part.shapes.add(shapes.first_fault.map_or(Ok(Vec::new()), Err));
    }
    parts.resize_with(parts.len().max(1), Part::default);
    parts
}

pub fn records(alert: &Element, found: &mut ItemList) -> Vec<Record> {
    let record = |(index, Part { infos, shapes }): (usize, Part)| {
        let words = infos.iter().flat_map(|info| {
            let described = info
                .value("headline")
                .map(str::to_owned)
                .into_iter()
                .chain(info.all("description").map(Element::words));
            described.chain(areas(info).filter_map(|area| area.value("areaDesc")).map(str::to_owned))
        });
        let all = |name| infos.iter().flat_map(move |info| info.all(name));
        let joined =
            |name, between| Some(distinct(all(name).map(Element::words)).join(between)).filter(|all| !all.is_empty());
        let expiries = infos.iter().filter_map(|info| info.value("expires"));
        let of_alert = Alert {
            expires: expiries.max_by_key(|at| time::instant(at)).map(time::normalised),
            event: joined("event", "; "),
            severity: joined("severity", "; "),
            urgency: joined("urgency", "; "),
            instruction: joined("instruction", "\n\n"),
            fate: infos.iter().map(|info| ending(info).1).min().flatten(),
            part: (index > 0).then(|| index.to_string()),
            ..Alert::of(|names| alert.any_value(names).map(str::to_owned))
        };
        Record {
            text: paragraphs(words),
            time: alert.value("sent").map(time::normalised),
            link: infos.iter().find_map(|info| info.value("web")).map(str::to_owned),
            alert: of_alert,
            geometry: found.geometry(shapes),
            ..found.new_record(alert.value("identifier"))
        }
    };
    parts(alert).into_iter().enumerate().map(record).collect()
}
