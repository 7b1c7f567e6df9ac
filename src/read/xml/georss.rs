//! Shapes as CAP, GeoRSS (simple and GML) and W3C Geo write them. All put the latitude first.

use super::element::Element;
use crate::read::geometry::{GeometryError, Shapes};
use crate::record::geometry::{Position, Shape};

/// In one line or ring.
const MAX_POINTS: usize = 500_000;

#[derive(Debug, thiserror::Error)]
pub enum GeorssError {
    #[error("a shape is over the limit of {MAX_POINTS} points")]
    TooManyPoints,
    #[error("{0:?} is not a number")]
    NotANumber(String),
    #[error("a latitude has no longitude")]
    LoneLatitude,
    #[error("a {shape} needs {count} numbers")]
    NumberCount { shape: &'static str, count: &'static str },
    #[error("a line has no posList")]
    NoPositions,
}

fn numbers(text: &str) -> Result<Vec<f64>, GeorssError> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    if words.clone().nth(2 * MAX_POINTS).is_some() {
        return Err(GeorssError::TooManyPoints);
    }
    words.map(|word| word.parse().map_err(|_| GeorssError::NotANumber(format!("{word:.40}")))).collect()
}

fn positions(text: &str) -> Result<Vec<Position>, GeorssError> {
    let numbers = numbers(text)?;
    let (pairs, []) = numbers.as_chunks() else { return Err(GeorssError::LoneLatitude) };
    Ok(pairs.iter().map(|&[lat, lon]| [lon, lat]).collect())
}

fn point(text: &str, radius_km: f64) -> Result<Vec<Shape>, GeometryError> {
    let [lat, lon] = numbers(text)?[..] else {
        return Err(GeorssError::NumberCount { shape: "point", count: "two" }.into());
    };
    Ok(vec![Shape::circle([lon, lat], radius_km)?])
}

fn circle(text: &str) -> Result<Vec<Shape>, GeometryError> {
    let [lat, lon, radius] = numbers(text)?[..] else {
        return Err(GeorssError::NumberCount { shape: "circle", count: "three" }.into());
    };
    // CAP writes "lat,lon kilometres" and GeoRSS "lat lon metres".
    Ok(vec![Shape::circle([lon, lat], if text.contains(',') { radius } else { radius / 1000.0 })?])
}

fn rectangle(corners: &str) -> Result<Vec<Shape>, GeometryError> {
    let [south, west, north, east] = numbers(corners)?[..] else {
        return Err(GeorssError::NumberCount { shape: "box", count: "four" }.into());
    };
    // An edge with no corner between its ends would go the short way round.
    let middle = Vec::from_iter((east - west > 180.0).then_some((west + east) / 2.0));
    let lons = || [west].into_iter().chain(middle.clone()).chain([east]);
    Ok(Shape::polygons(vec![lons().map(|lon| [lon, south]).chain(lons().rev().map(|lon| [lon, north])).collect()])?)
}

fn shapes_of(element: &Element, radius_km: f64) -> Result<Vec<Shape>, GeometryError> {
    let text = element.text.trim();
    let lists = || element.descendants("posList").into_iter().map(|list| positions(&list.text));
    Ok(match (element.local_name().to_ascii_lowercase().as_str(), text.is_empty()) {
        ("point" | "pos", false) => point(text, radius_km)?,
        ("line", false) => Shape::lines(positions(text)?)?,
        ("polygon", false) => Shape::polygons(vec![positions(text)?])?,
        ("box", false) => rectangle(text)?,
        ("circle", false) => circle(text)?,
        ("linestring", true) => Shape::lines(lists().next().ok_or(GeorssError::NoPositions)??)?,
        ("polygon", true) if !element.children.is_empty() => Shape::polygons(lists().collect::<Result<_, _>>()?)?,
        ("envelope", true) => {
            rectangle(&["lowerCorner", "upperCorner"].map(|name| element.value(name).unwrap_or_default()).join(" "))?
        }
        _ => Vec::new(),
    })
}

/// Adds the shapes among the children of a CAP area or a feed item.
pub fn add_shapes(parent: &Element, shapes: &mut Shapes) {
    let radius_m = parent.value("radius").and_then(|metres| metres.parse::<f64>().ok()).unwrap_or_default();
    if let (Some(lat), Some(lon)) = (parent.value("lat"), parent.value("long").or(parent.value("lon"))) {
        shapes.add(point(&format!("{lat} {lon}"), 0.0));
    }
    for child in parent.elements() {
        if (child.is("point") || child.is("where")) && child.text.trim().is_empty() {
            add_shapes(child, shapes);
        } else {
            shapes.add(shapes_of(child, radius_m / 1000.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Point;

    #[test]
    fn a_circles_radius_is_in_kilometres_in_cap_and_metres_in_georss() {
        let expected = [Shape::Circle(Point::new(43.0, -81.0).unwrap(), 5.0)];
        assert!(circle("43,-81 5").unwrap() == expected && circle("43 -81 5000").unwrap() == expected);
        assert!(circle("43,-81").is_err() && positions("1 2 3").is_err());
    }

    #[test]
    fn a_box_runs_east_from_its_first_corner() {
        let pieces = ["-20 170 -10 -170", "-20 -170 -10 170", "-90 -180 90 180"]
            .map(|corners| rectangle(corners).unwrap().len());
        assert_eq!(pieces, [2, 1, 1]);
    }
}
