//! Shapes as CAP, GeoRSS (simple and GML) and W3C Geo write them. All put the latitude first.

use super::element::Element;
use crate::geo::Point;
use crate::read::geometry::GeometryError;
use crate::record::geometry::Shape;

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

fn points(text: &str) -> Result<Vec<Point>, GeometryError> {
    let numbers = numbers(text)?;
    let (pairs, []) = numbers.as_chunks() else { return Err(GeorssError::LoneLatitude.into()) };
    pairs.iter().map(|&[lat, lon]| Ok(Point::new(lat, lon)?)).collect()
}

fn point(text: &str) -> Result<Point, GeometryError> {
    let [lat, lon] = numbers(text)?[..] else {
        return Err(GeorssError::NumberCount { shape: "point", count: "two" }.into());
    };
    Ok(Point::new(lat, lon)?)
}

fn circle(text: &str) -> Result<Shape, GeometryError> {
    let [lat, lon, radius] = numbers(text)?[..] else {
        return Err(GeorssError::NumberCount { shape: "circle", count: "three" }.into());
    };
    // CAP writes "lat,lon kilometres" and GeoRSS "lat lon metres".
    let radius_km = if text.contains(',') { radius } else { radius / 1000.0 };
    Ok(Shape::circle(Point::new(lat, lon)?, radius_km)?)
}

fn rectangle(corners: &str) -> Result<Shape, GeometryError> {
    let [south, west, north, east] = numbers(corners)?[..] else {
        return Err(GeorssError::NumberCount { shape: "box", count: "four" }.into());
    };
    let corners = [(south, west), (south, east), (north, east), (north, west)];
    let ring = corners.into_iter().map(|(lat, lon)| Point::new(lat, lon)).collect::<Result<_, _>>()?;
    Ok(Shape::polygon(vec![ring])?)
}

/// Adds the shapes among the children of a CAP area or a feed item.
pub fn add_shapes(parent: &Element, shapes: &mut Vec<Shape>) -> Result<(), GeometryError> {
    let radius_m = parent.value("radius").and_then(|metres| metres.parse::<f64>().ok()).unwrap_or_default();
    if let (Some(lat), Some(lon)) = (parent.value("lat"), parent.value("long").or(parent.value("lon"))) {
        shapes.push(Shape::Point(point(&format!("{lat} {lon}"))?));
    }
    for child in parent.elements() {
        let text = child.text.trim();
        let lists = || child.descendants("posList").into_iter().map(|list| points(&list.text));
        match (child.local_name().to_ascii_lowercase().as_str(), text.is_empty()) {
            ("point" | "where", true) => add_shapes(child, shapes)?,
            ("point" | "pos", false) => shapes.push(Shape::circle(point(text)?, radius_m / 1000.0)?),
            ("line", false) => shapes.push(Shape::line(points(text)?)?),
            ("polygon", false) => shapes.push(Shape::polygon(vec![points(text)?])?),
            ("box", false) => shapes.push(rectangle(text)?),
            ("circle", false) => shapes.push(circle(text)?),
            ("linestring", true) => shapes.push(Shape::line(lists().next().ok_or(GeorssError::NoPositions)??)?),
            ("polygon", true) if !child.children.is_empty() => {
                shapes.push(Shape::polygon(lists().collect::<Result<_, _>>()?)?);
            }
            ("envelope", true) => {
                let corners = ["lowerCorner", "upperCorner"].map(|name| child.value(name).unwrap_or_default());
                shapes.push(rectangle(&corners.join(" "))?);
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circles_radius_is_in_kilometres_in_cap_and_metres_in_georss() {
        let expected = Shape::Circle(Point::new(43.0, -81.0).unwrap(), 5.0);
        assert!(circle("43,-81 5").unwrap() == expected && circle("43 -81 5000").unwrap() == expected);
        assert!(circle("43,-81").is_err() && points("1 2 3").is_err());
    }
}
