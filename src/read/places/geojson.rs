//! Lists in GeoJSON: a FeatureCollection, or features one after another, go in, and each point goes to the collector.
//!
//! A collection is read a feature at a time, so a long one takes no more memory than a table.

use std::cell::Cell;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::collector::Collector;
use super::fault::ListFault;
use super::features::{Features, Properties, position};
use super::text::Text;
use crate::geo::Point;
use crate::read::{Cause, Error};

#[derive(Default, Deserialize)]
struct Feature {
    geometry: Option<Box<RawValue>>,
    #[serde(default)]
    properties: Value,
}

/// Its coordinates stay as text until they are known to be a point's, as a polygon may have millions.
#[derive(Deserialize)]
struct Geometry<'j> {
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    coordinates: Option<&'j RawValue>,
}

pub fn read(text: Text, collector: &mut Collector) -> Result<(), Error> {
    let line = text.line.clone();
    let mut list = List { features: Features::new(collector), line: &line, refusal: None };
    let mut json = serde_json::Deserializer::from_reader(text);
    while json.end().is_err() {
        if let Err(error) = json.deserialize_map(Document(&mut list)) {
            let cause: Cause = if error.is_io() { std::io::Error::from(error).into() } else { syntax(&error).into() };
            return Err(list.refusal.unwrap_or_else(|| list.features.collector.position(line.get()).error(cause)));
        }
    }
    Ok(())
}

/// Without serde's own line and column, which for one feature count from its start.
fn syntax(error: &serde_json::Error) -> ListFault {
    let words = error.to_string();
    let cause = words.rsplit_once(" at line").map_or(&words[..], |(cause, _)| cause).into();
    ListFault::Syntax { format: "GeoJSON", cause }
}

struct List<'l, 'c, 'a> {
    features: Features<'c, 'a>,
    line: &'l Cell<u64>,
    /// Why the collector ended the list. Only serde's own errors can pass through its visitors.
    refusal: Option<Error>,
}

impl List<'_, '_, '_> {
    fn add<E: de::Error>(&mut self, line: u64, feature: Result<Feature, ListFault>) -> Result<(), E> {
        let added = match feature {
            Ok(Feature { geometry, properties }) => {
                let properties = properties.as_object().map(properties_of).unwrap_or_default();
                self.features.add(line, point_of(geometry.as_deref()), properties)
            }
            Err(fault) => self.features.collector.add(line, Err(fault)),
        };
        added.map_err(|refusal| E::custom(self.refusal.insert(refusal)))
    }
}

fn point_of(geometry: Option<&RawValue>) -> Result<Point, ListFault> {
    let Geometry { kind, coordinates } =
        serde_json::from_str(geometry.ok_or(ListFault::NoGeometry)?.get()).map_err(|error| syntax(&error))?;
    let coordinates = coordinates.map_or("", RawValue::get);
    let numbers: Vec<Value> = match kind.as_str() {
        "Point" => serde_json::from_str(coordinates).map_err(|_| ListFault::NotAPosition)?,
        // A GIS may write a whole layer of points so.
        "MultiPoint" if let Ok([only]) = serde_json::from_str::<[Vec<Value>; 1]>(coordinates) => only,
        _ => return Err(ListFault::NotAPoint(kind)),
    };
    match &numbers[..] {
        [] => Err(ListFault::NoGeometry),
        [lon, lat] | [lon, lat, _] => position(&cell(lat), &cell(lon)),
        _ => Err(ListFault::NotAPosition),
    }
}

fn properties_of(members: &Map<String, Value>) -> Properties {
    let mut properties = Properties::default();
    members.iter().for_each(|(name, value)| properties.add(name, &cell(value)));
    properties
}

/// A value as a table would hold it.
fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        // Each item ends in a mark, so that no comma parts even a single one.
        Value::Array(items) => items.iter().map(|item| cell(item) + ";").collect(),
        Value::Null | Value::Bool(_) | Value::Object(_) => String::new(),
    }
}

/// An outermost object: a collection, or one feature.
struct Document<'d, 'l, 'c, 'a>(&'d mut List<'l, 'c, 'a>);

impl<'de> Visitor<'de> for Document<'_, '_, '_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a FeatureCollection or a Feature")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut members: M) -> Result<(), M::Error> {
        let (line, mut feature, mut is_collection) = (self.0.line.get(), Feature::default(), false);
        while let Some(key) = members.next_key::<String>()? {
            match key.as_str() {
                "features" => {
                    members.next_value_seed(Collection(self.0))?;
                    is_collection = true;
                }
                "geometry" => feature.geometry = members.next_value()?,
                "properties" => feature.properties = members.next_value()?,
                _ => drop(members.next_value::<de::IgnoredAny>()?),
            }
        }
        if is_collection { Ok(()) } else { self.0.add(line, Ok(feature)) }
    }
}

/// The array of a collection's features.
struct Collection<'d, 'l, 'c, 'a>(&'d mut List<'l, 'c, 'a>);

impl<'de> DeserializeSeed<'de> for Collection<'_, '_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Collection<'_, '_, '_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of features")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<(), S::Error> {
        while let Some((line, item)) = items.next_element_seed(Item(self.0.line))? {
            // Each is parsed apart, so that one of the wrong shape costs no other.
            self.0.add(line, serde_json::from_str(item.get()).map_err(|error| syntax(&error)))?;
        }
        Ok(())
    }
}

/// Any value, with the line on which it starts.
struct Item<'l>(&'l Cell<u64>);

impl<'de> DeserializeSeed<'de> for Item<'_> {
    type Value = (u64, Box<RawValue>);

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Self::Value, D::Error> {
        Ok((self.0.get(), Box::deserialize(json)?))
    }
}
