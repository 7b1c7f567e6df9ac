//! Shapes as CAP, GeoRSS (simple and GML) and W3C Geo write them. All put the latitude first.

use crate::Point;
use anyhow::{Context, Result, bail, ensure};

use super::element::Element;
use crate::record::geometry::Shape;

/// In one line or ring.
const MAX_POINTS: usize = 500_000;

fn numbers(text: &str) -> Result<Vec<f64>> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    ensure!(words.clone().nth(2 * MAX_POINTS).is_none(), "a shape is over the limit of {MAX_POINTS} points");
    words
        .map(|word| word.parse().ok().with_context(|| format!("{:?} is not a number", format!("{word:.40}"))))
        .collect()
}

fn points(text: &str) -> Result<Vec<Point>> {
    let numbers = numbers(text)?;
    let (pairs, odd) = numbers.as_chunks();
    ensure!(odd.is_empty(), "a latitude has no longitude");
    pairs.iter().map(|&[lat, lon]| Ok(Point::new(lat, lon)?)).collect()
}

fn point(text: &str) -> Result<Point> {
    let [lat, lon] = numbers(text)?[..] else { bail!("a point needs two numbers") };
    Ok(Point::new(lat, lon)?)
}

fn rectangle(corners: &str) -> Result<Shape> {
    let [south, west, north, east] = numbers(corners)?[..] else { bail!("a box needs four numbers") };
    let corners = [(south, west), (south, east), (north, east), (north, west)];
    Shape::polygon(vec![corners.into_iter().map(|(lat, lon)| Point::new(lat, lon)).collect::<Result<_, _>>()?])
}

/// Adds the shapes among the children of a CAP area or a feed item.
pub fn add_shapes(parent: &Element, shapes: &mut Vec<Shape>) -> Result<()> {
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
            ("circle", false) => {
                let [lat, lon, radius] = numbers(text)?[..] else { bail!("a circle needs three numbers") };
                // CAP writes "lat,lon kilometres" and GeoRSS "lat lon metres".
                let radius_km = if text.contains(',') { radius } else { radius / 1000.0 };
                shapes.push(Shape::circle(Point::new(lat, lon)?, radius_km)?);
            }
            ("linestring", true) => shapes.push(Shape::line(lists().next().context("a line has no posList")??)?),
            ("polygon", true) if !child.children.is_empty() => {
                shapes.push(Shape::polygon(lists().collect::<Result<_>>()?)?);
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
