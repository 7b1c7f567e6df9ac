//! Records from the items of RSS and the entries of Atom.

use anyhow::{Context, Result};

use super::element::Element;
use super::{Alert, Record, cap, georss, time};
use crate::record::geometry::{Geometry, or_warn};

/// One for an alert or an item, or one for each alert that an item holds.
pub fn records(name: &str, element: &Element) -> Vec<Result<Record>> {
    let position = format!("{name}:{}", element.line);
    let mut alerts = if element.is("alert") { vec![element] } else { element.descendants("alert") };
    alerts.retain(|alert| element.is("alert") || alert.value("identifier").is_some());
    // Checked before each alert gets a copy.
    let link = match (Record { link: link(element).map(str::to_owned), ..Record::default() }).checked() {
        Ok(record) => record.link,
        Err(error) => return vec![Err(error.context(position))],
    };
    let held = alerts.iter().map(|alert| cap::record(alert, &position));
    let held = held.map(|alert| Record { link: alert.link.clone().or_else(|| link.clone()), ..alert });
    let own = alerts.is_empty().then(|| item(element, &position));
    held.chain(own).map(|record| record.checked().context(position.clone())).collect()
}

fn link(item: &Element) -> Option<&str> {
    let pages = item.all("link").filter(|link| link.attribute("rel").is_none_or(|rel| rel == "alternate"));
    pages.map(|link| link.attribute("href").unwrap_or(link.text.trim())).find(|address| !address.is_empty())
}

fn item(item: &Element, position: &str) -> Record {
    // Atom says which texts are HTML, though bodies often fail to.
    let words =
        |part: &Element| match part.attribute("type").or((item.is("entry") && part.is("title")).then_some("text")) {
            Some("text" | "text/plain") if part.children.is_empty() => part.text.trim().to_owned(),
            _ => part.words(),
        };
    let title = item.own("title").or(item.all("title").next()).map(words);
    let summary = item.own("summary").or(item.own("description")).or(item.all("description").next()).map(words);
    let content = item.own("content").or(item.all("encoded").next()).map(words);
    // A summary is often the start of the content.
    let is_repeated = |summary: &String| {
        let start = summary.trim_end_matches(['.', '…', '[', ']', ' ']);
        content.as_ref().is_some_and(|content| content.contains(start))
    };
    let summary = summary.filter(|summary| !is_repeated(summary));
    let areas = item.all("areaDesc").map(|area| area.text.trim().to_owned());

    let mut shapes = Vec::new();
    let geometry = georss::add_shapes(item, &mut shapes).map(|()| Geometry::new(shapes));
    let any = |names: &[&str]| names.iter().find_map(|name| item.value(name));
    // Another vocabulary's "status" could mean anything.
    let is_alert = item.value("msgType").is_some() || item.all("status").any(|status| status.name.starts_with("cap"));
    Record {
        id: any(&["guid", "id"]).or(link(item)).unwrap_or(position).into(),
        text: cap::paragraphs([title, summary, content].into_iter().flatten().chain(areas)),
        time: any(&["sent", "pubDate", "published", "updated", "date"]).map(time::normalised),
        link: link(item).map(str::to_owned),
        alert: if is_alert { cap::envelope(item) } else { Alert::default() },
        geometry: or_warn(geometry, position),
        ..Record::default()
    }
}
