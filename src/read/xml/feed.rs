//! The tree of a CAP alert, an EDXL-DE envelope, an RSS item or an Atom entry goes in, and its records come out.

use super::element::Element;
use super::elements::Elements;
use super::{ENVELOPE, cap, georss};
use crate::read::geometry::Shapes;
use crate::read::source::{Input, ItemList};
use crate::read::{Error, Item, Source};
use crate::record::alert::CANCELLED;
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
    let records: Vec<_> = alerts.iter().flat_map(|alert| cap::records(alert, found)).collect();
    if let Some(envelope) = element.is(ENVELOPE).then_some(element).or(element.descendants(ENVELOPE).first().copied()) {
        return add_enveloped(envelope, records, found);
    } else if alerts.is_empty() {
        let record = item(element, found);
        return found.add(record);
    }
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

    let mut shapes = Shapes::default();
    georss::add_shapes(item, &mut shapes);
    let (alert, own_id) = (alert_in_index(item), item.any_value(&["guid", "id"]).or(link(item)));
    // References give the alert's id, which an index may list several times, once for each area.
    let alert_id = item.value("identifier").filter(|_| alert.is_stated());
    Record {
        text: cap::paragraphs([title, summary, content].into_iter().flatten().chain(areas)),
        time: item.any_value(&["sent", "pubDate", "published", "updated", "date"]).map(time::normalised),
        link: link(item).map(str::to_owned),
        alert: Alert { part: alert_id.and(own_id).map(|id| format!("{id:.200}")), ..alert },
        geometry: found.geometry(shapes),
        ..found.new_record(alert_id.or(own_id))
    }
}

/// What an entry says of the alert that it stands for: in CAP's elements, or as Canada does, in `<category term="status=Test">`.
fn alert_in_index(item: &Element) -> Alert {
    let terms = item
        .all("category")
        .filter_map(|category| category.attribute("term").unwrap_or(category.text.trim()).split_once('='));
    let term = |names: &[&str]| {
        let mut values =
            terms.clone().filter(|(key, _)| names.iter().any(|name| key.trim().eq_ignore_ascii_case(name)));
        values.next().map(|(_, value)| value.trim())
    };
    let field = |names: &[&str]| item.any_value(names).or_else(|| term(names)).map(str::to_owned);
    // Another vocabulary's "status" could mean anything.
    let has = |name| item.all(name).any(|element| element.name.starts_with("cap"));
    match field(Alert::MSG_TYPE_FIELDS) {
        None if has("status") => Alert::of(field),
        None if has("identifier") || has("expires") => {
            Alert { status: term(&["status"]).map(str::to_owned), msg_type: Some("Alert".into()), ..Alert::of(field) }
        }
        None => Alert::from_fields(|names| term(names).map(str::to_owned)),
        Some(_) => Alert::of(field),
    }
}

/// An EDXL-DE envelope's status holds for all that is in it. One with no alert has only its own descriptions.
fn add_enveloped(envelope: &Element, mut records: Vec<Record>, found: &mut ItemList) {
    let first = |name| envelope.descendants(name).first().map(|element| element.text.trim());
    if records.is_empty() {
        let described =
            ["incidentDescription", "contentDescription"].into_iter().flat_map(|name| envelope.descendants(name));
        let mut shapes = Shapes::default();
        envelope.descendants("targetArea").into_iter().for_each(|area| georss::add_shapes(area, &mut shapes));
        records.push(Record {
            text: cap::paragraphs(described.map(Element::words)),
            time: first("dateTimeSent").map(time::normalised),
            geometry: found.geometry(shapes),
            ..found.new_record(first("distributionID"))
        });
    }
    // Version 2 has the word in a child.
    let status = envelope.descendants("distributionStatus").first().and_then(|status| {
        Some(status.descendants("value").first().unwrap_or(status).text.trim())
            .filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("Actual"))
    });
    let is_cancellation = first("distributionType").is_some_and(|kind| kind.eq_ignore_ascii_case("Cancel"));
    for mut record in records {
        if is_cancellation && record.caveat().is_none() {
            record.alert.fate = Some(CANCELLED);
        }
        if !record.alert.is_drill() {
            record.alert.status = status.map(str::to_owned).or(record.alert.status);
        }
        found.add(record);
    }
}
