//! Lists in KML and GPX: a document goes in, and each placemark and waypoint goes to the collector.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::collector::Collector;
use super::fault::ListFault;
use super::features::{Features, Properties, position};
use super::text::Text;
use crate::geo::Point;
use crate::read::degrees::Axis;
use crate::read::{Cause, Error, MAX_DEPTH};

const ROOTS: [&str; 2] = ["kml", "gpx"];
/// KML's geometries other than a point.
const SHAPES: [&str; 6] = ["linestring", "linearring", "polygon", "model", "track", "multitrack"];

/// An element that is open.
struct Element {
    /// In lower case, without its prefix.
    name: String,
    /// The property that KML's `Data` or `SimpleData` holds.
    property: Option<String>,
}

/// A placemark, a waypoint, a route or a track, as far as it has been read.
struct Feature {
    line: u64,
    /// How many elements it lies in.
    depth: usize,
    position: Result<Point, ListFault>,
    has_point: bool,
    properties: Properties,
}

#[derive(Default)]
struct Document {
    open: Vec<Element>,
    feature: Option<Feature>,
    /// Since the last tag.
    text: String,
}

pub fn read(text: Text, collector: &mut Collector) -> Result<(), Error> {
    let line = text.line.clone();
    let mut reader = Reader::from_reader(text);
    let config = reader.config_mut();
    (config.expand_empty_elements, config.allow_dangling_amp) = (true, true);
    let (mut features, mut document, mut buffer) = (Features::new(collector), Document::default(), Vec::new());
    loop {
        buffer.clear();
        let start_line = line.get();
        let ended = match reader.read_event_into(&mut buffer) {
            Ok(Event::Eof) if document.open.is_empty() => return Ok(()),
            Ok(event) => document.take(event, start_line),
            Err(quick_xml::Error::Encoding(_)) => Err(Cause::NotSavedAsUtf8),
            Err(quick_xml::Error::Io(error)) => Err(Cause::Io(error)),
            Err(error) => Err(syntax(error)),
        };
        if let Some(feature) = ended.map_err(|cause| features.collector.position(line.get()).error(cause))? {
            features.add(feature.line, feature.position, feature.properties)?;
        }
    }
}

fn syntax(cause: impl ToString) -> Cause {
    ListFault::Syntax { format: "KML or GPX", cause: cause.to_string() }.into()
}

/// An unknown entity stays as it is written.
fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.into(), String::from)
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().map_while(Result::ok).find(|attribute| attribute.key.0.eq_ignore_ascii_case(name))?;
    Some(unescaped(&found.value))
}

impl Document {
    /// Gives the feature that `event` ends, if any.
    fn take(&mut self, event: Event, line: u64) -> Result<Option<Feature>, Cause> {
        match event {
            Event::Start(tag) => self.start(&tag, line)?,
            Event::End(_) => return Ok(self.end()),
            Event::Text(text) => self.text += &text.xml10_content(),
            Event::CData(text) => self.text += &text.xml10_content(),
            Event::GeneralRef(name) => self.text += &unescaped(&format!("&{};", &*name)),
            Event::Eof => return Err(syntax("it is cut short")),
            _ => {}
        }
        Ok(None)
    }

    fn start(&mut self, tag: &BytesStart, line: u64) -> Result<(), Cause> {
        let spelling = tag.name().0.rsplit(':').next().unwrap_or_default();
        let name = spelling.to_ascii_lowercase();
        let depth = self.open.len();
        if depth == 0 && !ROOTS.contains(&name.as_str()) {
            return Err(syntax(format!("its root element is {spelling:?}")));
        } else if depth >= MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
        let new =
            |position| Some(Feature { line, depth, position, has_point: false, properties: Properties::default() });
        match (&mut self.feature, name.as_str()) {
            (None, "placemark") => self.feature = new(Err(ListFault::NoGeometry)),
            (None, "wpt") => self.feature = new(waypoint(tag)),
            (None, "rte") => self.feature = new(Err(ListFault::NotAPoint("route".into()))),
            (None, "trk") => self.feature = new(Err(ListFault::NotAPoint("track".into()))),
            // A shape may have a point beside it, for its label.
            (Some(feature), shape)
                if SHAPES.contains(&shape) && matches!(feature.position, Err(ListFault::NoGeometry)) =>
            {
                feature.position = Err(ListFault::NotAPoint(spelling.into()));
            }
            _ => {}
        }
        let property = matches!(name.as_str(), "data" | "simpledata").then(|| attribute(tag, "name")).flatten();
        self.open.push(Element { name, property });
        self.text.clear();
        Ok(())
    }

    fn end(&mut self) -> Option<Feature> {
        let (element, text) = (self.open.pop()?, std::mem::take(&mut self.text));
        let feature = self.feature.as_mut()?;
        let Some(parent) = self.open.get(feature.depth..).and_then(<[Element]>::last) else {
            return self.feature.take();
        };
        let is_child = self.open.len() == feature.depth + 1;
        let is_extension = self.open[feature.depth..].iter().any(|outer| outer.name == "extensions");
        match (element.name.as_str(), &element.property, &parent.property) {
            ("coordinates", ..) if parent.name == "point" => {
                let several = || Err(ListFault::NotAPoint("MultiGeometry".into()));
                feature.position = if feature.has_point { several() } else { kml_point(&text) };
                feature.has_point = true;
            }
            ("simpledata", Some(property), _) | ("value", _, Some(property)) => feature.properties.add(property, &text),
            ("name" | "type", ..) if is_child => feature.properties.add(&element.name, &text),
            (name, ..) if is_extension => feature.properties.add(name, &text),
            _ => {}
        }
        None
    }
}

fn waypoint(tag: &BytesStart) -> Result<Point, ListFault> {
    let degrees = |name: &str, axis: Axis| attribute(tag, name).ok_or(ListFault::NoAttribute(axis));
    position(&degrees("lat", Axis::Latitude)?, &degrees("lon", Axis::Longitude)?)
}

/// "longitude,latitude", and perhaps an altitude.
fn kml_point(coordinates: &str) -> Result<Point, ListFault> {
    match coordinates.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [""] => Err(ListFault::NoGeometry),
        [lon, lat] | [lon, lat, _] => position(lat, lon),
        _ => Err(ListFault::NotAPosition),
    }
}
