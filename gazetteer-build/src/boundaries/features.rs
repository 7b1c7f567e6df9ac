//! Reads GeoJSON: a file's bytes go in, and features come out.

use anyhow::{Context, Result, ensure};
use geojson::{Geometry, GeometryValue, JsonValue, Position};
use serde_json::value::RawValue;

use super::files::{Convertible, Feature, Flaw};
use super::rings;

/// WGS 84, and NAD83, ETRS89 and SIRGAS 2000, which are within a few metres of it.
const NEAR_ENOUGH: [&str; 5] = ["CRS84", ":4326", ":4269", ":4258", ":4674"];

/// Its features are read one by one, so that a bad one costs no other. Without any, the file is one feature.
#[derive(serde::Deserialize)]
struct Collection<'j> {
    #[serde(default)]
    crs: JsonValue,
    #[serde(borrow)]
    features: Option<Vec<&'j RawValue>>,
}

/// Before RFC 7946, a file could name another system.
fn check_system(crs: &JsonValue) -> Result<()> {
    let name = crs["properties"]["name"].as_str();
    let is_in_degrees = name.is_none_or(|name| NEAR_ENOUGH.iter().any(|ending| name.ends_with(ending)));
    ensure!(is_in_degrees, Convertible::OtherSystem(name.unwrap_or_default().into()));
    Ok(())
}

fn polygons_of(geometry: Geometry) -> Vec<Vec<Vec<Position>>> {
    match geometry.value {
        GeometryValue::Polygon { coordinates } => vec![coordinates],
        GeometryValue::MultiPolygon { coordinates } => coordinates,
        GeometryValue::GeometryCollection { geometries } => geometries.into_iter().flat_map(polygons_of).collect(),
        _ => Vec::new(),
    }
}

fn feature(json: &RawValue) -> Feature {
    let feature: geojson::Feature = match serde_json::from_str(json.get()) {
        Ok(feature) => feature,
        Err(cause) => return Feature { fields: Vec::new(), polygons: Err(Flaw::Malformed(cause)) },
    };
    let text = |value| match value {
        JsonValue::String(text) => Some(text),
        JsonValue::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let properties = feature.properties.into_iter().flatten();
    let fields = properties.filter_map(|(name, value)| Some((name.to_lowercase(), text(value)?))).collect();
    let (mut outers, mut holes) = (Vec::new(), Vec::new());
    for (at, ring) in feature.geometry.into_iter().flat_map(polygons_of).flat_map(|rings| rings.into_iter().enumerate())
    {
        let positions = ring.iter().filter_map(|position| position.as_slice().first_chunk().copied());
        if at == 0 { &mut outers } else { &mut holes }.push(positions.collect());
    }
    Feature { fields, polygons: rings::of_positions(&outers, &holes) }
}

pub fn read(bytes: &[u8]) -> Result<Vec<Feature>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    ensure!(
        !text.contains('\u{fffd}'),
        "it has characters that are not UTF-8; convert it with `iconv -f WINDOWS-1252`"
    );
    ensure!(!text.contains("\"Topology\""), Convertible::Other("it is TopoJSON".into()));
    let whole: &RawValue = serde_json::from_str(&text).context("it is not whole GeoJSON")?;
    let Collection { crs, features } = serde_json::from_str(whole.get()).context("it is not GeoJSON")?;
    check_system(&crs)?;
    Ok(features.unwrap_or(vec![whole]).into_iter().map(feature).collect())
}
