//! The tree of a CAP alert, an RSS item or an Atom entry goes in, and its records come out.

use super::element::Element;
use super::elements::Elements;
use super::{cap, georss};
use crate::read::source::{Input, ItemList};
use crate::read::{Error, Item, Source};
use crate::record::geometry::Geometry;
use crate::record::{Alert, Record, time};

pub fn open(input: Input) -> Result<Source, Error> {
    let name = input.name();
    let elements = Elements::new(name.clone(), input.bytes, input.settings.encoding)?;
    let is_feed = elements.is_feed();
    let mut source = Source::with(elements.flat_map(move |element| match element {
        Ok(element) => {
            let mut found = ItemList::at(&name, element.line);
            add_records(&element, &mut found);
            found.items
        }
        Err(error) => vec![Item::Skipped(error)],
    }));
    source.is_feed = is_feed;
    Ok(source)
}

/// One for an alert or an item, or one for each alert that an item holds.
fn add_records(element: &Element, found: &mut ItemList) {
    let mut alerts = if element.is("alert") { vec![element] } else { element.descendants("alert") };
    alerts.retain(|alert| element.is("alert") || alert.value("identifier").is_some());
    // Checked before each alert gets a copy.
    let link = match (Record { link: link(element).map(str::to_owned), ..Record::default() }).checked() {
        Ok(record) => record.link,
        Err(cause) => return found.skip(cause),
    };
    if alerts.is_empty() {
        let record = item(element, found);
        return found.add(record);
    }
    let records: Vec<_> = alerts.iter().map(|alert| cap::record(alert, found)).collect();
    for mut record in records {
        record.link = record.link.or_else(|| link.clone());
        found.add(record);
    }
}

fn link(item: &Element) -> Option<&str> {
    let pages = item.all("link").filter(|link| link.attribute("rel").is_none_or(|rel| rel == "alternate"));
    pages.map(|link| link.attribute("href").unwrap_or(link.text.trim())).find(|address| !address.is_empty())
}

fn item(item: &Element, found: &mut ItemList) -> Record {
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
        text: cap::paragraphs([title, summary, content].into_iter().flatten().chain(areas)),
        time: any(&["sent", "pubDate", "published", "updated", "date"]).map(time::normalised),
        link: link(item).map(str::to_owned),
        alert: if is_alert { cap::envelope(item) } else { Alert::default() },
        geometry: found.geometry_or_notice(geometry),
        ..found.new_record(any(&["guid", "id"]).or(link(item)))
    }
}
