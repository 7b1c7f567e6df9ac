//! A record from an alert in the Common Alerting Protocol.

use std::collections::HashSet;

use super::element::Element;
use super::georss;
use crate::read::source::ItemList;
use crate::record::geometry::Geometry;
use crate::record::{Alert, Record, time};

/// The distinct ones, as paragraphs.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    let mut seen = HashSet::new();
    parts.into_iter().filter(|part| !part.is_empty() && seen.insert(part.clone())).collect::<Vec<_>>().join("\n\n")
}

/// What an alert says of itself. An entry of an index of alerts says the same, with a prefix.
pub fn envelope(alert: &Element) -> Alert {
    // Each is "sender,identifier,sent".
    let references = alert.value("references").unwrap_or_default().split_whitespace();
    Alert {
        status: alert.value("status").map(str::to_owned),
        msg_type: alert.value("msgType").map(str::to_owned),
        expires: alert.value("expires").map(time::normalised),
        references: references.filter_map(|triple| triple.split(',').nth(1)).take(1000).map(str::to_owned).collect(),
    }
}

pub fn record(alert: &Element, found: &mut ItemList) -> Record {
    // An alert repeats itself for each language. CAP's default is English, which is also the one that is parsed best.
    let language = |info: &Element| {
        info.value("language").unwrap_or("en").split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase()
    };
    let languages = alert.all("info").map(language);
    let chosen = languages.clone().find(|language| language == "en").or(languages.clone().next());
    let infos: Vec<_> = alert.all("info").filter(|info| Some(language(info)) == chosen).collect();

    let (mut parts, mut shapes, mut shapes_read) = (Vec::new(), Vec::new(), Ok(()));
    for info in &infos {
        parts.extend(info.value("headline").map(str::to_owned));
        parts.extend(info.all("description").map(Element::words));
        for area in info.all("area") {
            parts.extend(area.value("areaDesc").map(str::to_owned));
            shapes_read = shapes_read.and_then(|()| georss::add_shapes(area, &mut shapes));
        }
    }
    let expiries = infos.iter().filter_map(|info| info.value("expires"));
    Record {
        text: paragraphs(parts),
        time: alert.value("sent").map(time::normalised),
        link: infos.iter().find_map(|info| info.value("web")).map(str::to_owned),
        alert: Alert { expires: expiries.max_by_key(|at| time::instant(at)).map(time::normalised), ..envelope(alert) },
        geometry: found.geometry_or_notice(shapes_read.map(|()| Geometry::new(shapes))),
        ..found.new_record(alert.value("identifier"))
    }
}
