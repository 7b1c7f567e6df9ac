//! The publishers' XML of GeoWebNews, LGL, TR-News, GeoVirus and WikToR, which differ mostly in their tags' names.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::{Document, Repairs, Toponym, is_other_annotation};

const MAX_DEPTH: usize = 64;

#[derive(Default)]
struct Element {
    name: String,
    line: usize,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    fn new(tag: &BytesStart, line: usize) -> Result<Element> {
        let attributes = tag.attributes().map(|pair| {
            let pair = pair?;
            Ok((pair.key.as_ref().to_owned(), quick_xml::escape::unescape(&pair.value)?.into_owned()))
        });
        let attributes = attributes.collect::<Result<_>>()?;
        Ok(Element { name: tag.local_name().as_ref().to_owned(), line, attributes, ..Element::default() })
    }

    fn all<'e>(&'e self, names: &'e [&str]) -> impl Iterator<Item = &'e Element> {
        self.children.iter().filter(|child| names.contains(&child.name.as_str()))
    }

    /// The text of the first child, or else attribute, that has one of these names and is not blank.
    fn value<'e>(&'e self, names: &'e [&str]) -> Option<&'e str> {
        let attributes =
            self.attributes.iter().filter(|(key, _)| names.contains(&key.as_str())).map(|(_, value)| value);
        self.all(names).map(|child| &child.text).chain(attributes).map(|text| text.trim()).find(|text| !text.is_empty())
    }

    fn number<T: FromStr>(&self, names: &[&str]) -> Result<Option<T>> {
        let parse = |text: &str| text.parse().map_err(|_| anyhow!("{text:?} is not a number fit for <{}>", names[0]));
        self.value(names).map(parse).transpose()
    }
}

pub fn read(content: &str, name: &str, repairs: &mut Repairs) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    let mut reader = quick_xml::Reader::from_str(content);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, content.len());
        line += content.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
        counted = position;
        let here = || format!("{name}:{line}");
        let text = match reader.read_event().map_err(|error| anyhow!("{}: {error}", here()))? {
            Event::Start(tag) => {
                ensure!(open.len() < MAX_DEPTH, "{}: elements nest beyond the limit of {MAX_DEPTH}", here());
                open.push(Element::new(&tag, line).with_context(here)?);
                continue;
            }
            Event::End(_) => {
                let element = open.pop().with_context(here)?;
                // GeoVirus has a <page> inside each location.
                if open.len() <= 1 && matches!(element.name.as_str(), "article" | "page") {
                    documents.push(document(&element, name, repairs)?);
                } else if let Some(parent) = open.last_mut() {
                    parent.children.push(element);
                }
                continue;
            }
            Event::Text(text) => text.xml10_content(),
            Event::CData(text) => text.xml10_content(),
            Event::GeneralRef(entity) => match entity.resolve_char_ref().with_context(here)? {
                Some(character) => character.to_string().into(),
                None => {
                    let entity = entity.xml10_content();
                    resolve_xml_entity(&entity)
                        .with_context(|| format!("{}: unknown entity &{entity};", here()))?
                        .into()
                }
            },
            Event::Eof => break,
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text += &text;
        }
    }
    if let Some(element) = open.last() {
        bail!("{name}:{}: the file ends inside this <{}>", element.line, element.name);
    }
    ensure!(!documents.is_empty(), "{name}: it has no <article> or <page> under its root");
    Ok(documents)
}

fn document(article: &Element, name: &str, repairs: &mut Repairs) -> Result<Document> {
    let origin = format!("{name}:{}", article.line);
    let text =
        article.all(&["text"]).next().with_context(|| format!("{origin}: this <{}> has no <text>", article.name))?;
    ensure!(text.children.is_empty(), "{name}:{}: <text> holds other elements; expected plain text", text.line);
    let mut toponyms = Vec::new();
    for list in article.all(&["toponyms", "locations", "toponymIndices"]) {
        // GeoVirus closes one <location> late, so that it holds the next few.
        let entries = list.children.iter().flat_map(|entry| entry.all(&["location"]).chain([entry]));
        for entry in entries.filter(|entry| !entry.value(&["type"]).is_some_and(is_other_annotation)) {
            // WikToR gives the name and the place once, for the whole page.
            let subject = if list.name == "toponymIndices" { article } else { entry };
            let origin = format!("{name}:{}", entry.line);
            toponyms.push(toponym(entry, subject, &origin, repairs).context(origin)?);
        }
    }
    let plain = article.children.iter().filter(|child| child.children.is_empty() && child.name != "text");
    let fields = plain.map(|child| (child.name.clone(), child.text.trim().to_owned()));
    Ok(Document {
        id: article.value(&["docid", "file", "number", "id"]).unwrap_or_default().into(),
        text: Some(text.text.clone()),
        toponyms,
        fields: fields.chain(article.attributes.clone()).collect(),
        origin,
        ..Document::default()
    })
}

fn toponym(entry: &Element, subject: &Element, origin: &str, repairs: &mut Repairs) -> Result<Toponym> {
    let gaztag = subject.all(&["gaztag"]).next();
    let place = gaztag.unwrap_or(subject);
    let words = subject.value(&["phrase", "extractedName", "name", "toponymName"]).context("a toponym has no name")?;
    let place_name = gaztag.map_or(subject.value(&["normalisedName", "pageTitle"]), |gaztag| gaztag.value(&["name"]));
    let offset = |tag| entry.number(&[tag])?.with_context(|| format!("a toponym has no <{tag}>"));
    Ok(Toponym {
        span: offset("start")?..offset("end")?,
        words: Some(words.into()),
        point: repairs.point(place.number(&["lat", "latitude"])?, place.number(&["lon", "longitude"])?, origin)?,
        geonameid: place.number(&["geonameid", "geonamesID"])?,
        place_name: place_name.map(Into::into),
        feature_code: place.value(&["fcode"]).map(Into::into),
        ..Toponym::labelled(entry.value(&["type"]).unwrap_or_default())
    })
}
