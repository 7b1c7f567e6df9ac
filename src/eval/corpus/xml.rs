//! The publishers' XML of GeoWebNews, LGL, TR-News, GeoVirus or WikToR goes in, and its documents come out.
//!
//! They differ mostly in their tags' names, so each value is sought under all the names that it goes by.

use std::str::FromStr;

use quick_xml::escape::{EscapeError, resolve_xml_entity, unescape};
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::document::is_other_annotation;
use super::{Cause, Document, Error, Repairs, Toponym};

const MAX_DEPTH: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Syntax(quick_xml::Error),
    #[error(transparent)]
    Attribute(#[from] AttrError),
    #[error(transparent)]
    Escape(#[from] EscapeError),
    #[error(transparent)]
    CharacterReference(quick_xml::Error),
    #[error("unknown entity &{0};")]
    UnknownEntity(String),
    #[error("elements nest beyond the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("an end tag closes no element")]
    StrayEndTag,
    #[error("the file ends inside this <{0}>")]
    Unclosed(String),
    #[error("it has no <article> or <page> under its root")]
    NoDocuments,
    #[error("this <{0}> has no <text>")]
    NoText(String),
    #[error("<text> holds other elements; expected plain text")]
    MarkupInText,
    #[error("a toponym has no name")]
    NoName,
    #[error("a toponym has no <{0}>")]
    NoOffset(&'static str),
    #[error("{text:?} is not a number fit for <{tag}>")]
    NotNumber { text: String, tag: &'static str },
}

impl Fault {
    fn at(self, file: &str, line: usize) -> Error {
        Cause::Xml(self).at(format_args!("{file}:{line}"))
    }
}

#[derive(Default)]
struct Element {
    name: String,
    line: usize,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    fn new(tag: &BytesStart, line: usize) -> Result<Element, Fault> {
        let attributes = tag.attributes().map(|pair| {
            let pair = pair?;
            Ok((pair.key.as_ref().to_owned(), unescape(&pair.value)?.into_owned()))
        });
        let attributes = attributes.collect::<Result<_, Fault>>()?;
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

    fn number<T: FromStr>(&self, names: &[&'static str]) -> Result<Option<T>, Fault> {
        let parse = |text: &str| text.parse().map_err(|_| Fault::NotNumber { text: text.into(), tag: names[0] });
        self.value(names).map(parse).transpose()
    }
}

pub fn read(content: &str, name: &str, repairs: &mut Repairs) -> Result<Vec<Document>, Error> {
    let mut documents = Vec::new();
    let mut reader = quick_xml::Reader::from_str(content);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, content.len());
        line += content.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
        counted = position;
        let here = |fault: Fault| fault.at(name, line);
        let text = match reader.read_event().map_err(|error| here(Fault::Syntax(error)))? {
            Event::Start(_) if open.len() == MAX_DEPTH => return Err(here(Fault::TooDeep)),
            Event::Start(tag) => {
                open.push(Element::new(&tag, line).map_err(here)?);
                continue;
            }
            Event::End(_) => {
                let element = open.pop().ok_or_else(|| here(Fault::StrayEndTag))?;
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
            Event::GeneralRef(reference) => resolve(&reference).map_err(here)?.into(),
            Event::Eof => break,
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text += &text;
        }
    }
    if let Some(element) = open.last() {
        return Err(Fault::Unclosed(element.name.clone()).at(name, element.line));
    }
    if documents.is_empty() {
        return Err(Cause::Xml(Fault::NoDocuments).at(name));
    }
    Ok(documents)
}

/// The text that `&amp;` or `&#252;` stands for.
fn resolve(reference: &BytesRef) -> Result<String, Fault> {
    if let Some(character) = reference.resolve_char_ref().map_err(Fault::CharacterReference)? {
        return Ok(character.into());
    }
    let entity = reference.xml10_content();
    resolve_xml_entity(&entity).map(String::from).ok_or_else(|| Fault::UnknownEntity(entity.into()))
}

fn document(article: &Element, name: &str, repairs: &mut Repairs) -> Result<Document, Error> {
    let Some(text) = article.all(&["text"]).next() else {
        return Err(Fault::NoText(article.name.clone()).at(name, article.line));
    };
    if !text.children.is_empty() {
        return Err(Fault::MarkupInText.at(name, text.line));
    }
    let mut toponyms = Vec::new();
    for list in article.all(&["toponyms", "locations", "toponymIndices"]) {
        // GeoVirus closes one <location> late, so that it holds the next few.
        let entries = list.children.iter().flat_map(|entry| entry.all(&["location"]).chain([entry]));
        for entry in entries.filter(|entry| !entry.value(&["type"]).is_some_and(is_other_annotation)) {
            // WikToR gives the name and the place once, for the whole page.
            let subject = if list.name == "toponymIndices" { article } else { entry };
            let origin = format!("{name}:{}", entry.line);
            toponyms.push(toponym(entry, subject, &origin, repairs).map_err(|cause| cause.at(origin))?);
        }
    }
    let plain = article.children.iter().filter(|child| child.children.is_empty() && child.name != "text");
    let fields = plain.map(|child| (child.name.clone(), child.text.trim().to_owned()));
    Ok(Document {
        id: article.value(&["docid", "file", "number", "id"]).unwrap_or_default().into(),
        text: Some(text.text.clone()),
        toponyms,
        fields: fields.chain(article.attributes.clone()).collect(),
        origin: format!("{name}:{}", article.line),
        ..Document::default()
    })
}

fn toponym(entry: &Element, subject: &Element, origin: &str, repairs: &mut Repairs) -> Result<Toponym, Cause> {
    let gaztag = subject.all(&["gaztag"]).next();
    let place = gaztag.unwrap_or(subject);
    let words = subject.value(&["phrase", "extractedName", "name", "toponymName"]).ok_or(Fault::NoName)?;
    let place_name = gaztag.map_or(subject.value(&["normalisedName", "pageTitle"]), |gaztag| gaztag.value(&["name"]));
    let offset = |tag| entry.number(&[tag])?.ok_or(Fault::NoOffset(tag));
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
