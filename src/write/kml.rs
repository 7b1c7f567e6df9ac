//! KML 2.2, a placemark a line.

use std::fmt;
use std::io::{self, Write};

use super::map::{DrawnPoints, Map, PROPERTIES, spelt, xml};
use crate::geo::Point;
use crate::record::geometry::Shape;
use crate::record::marker::Marker;
use crate::record::time;
use crate::record::{PlaceJson, Record};

/// Colours are alpha, blue, green, red. What is not live is grey.
const HEADER: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2">
<Document>
<name>toposift</name>
<Style id="live"><LineStyle><color>ff2020d0</color><width>2</width></LineStyle><PolyStyle><color>402020d0</color></PolyStyle></Style>
<Style id="not-live"><IconStyle><color>ff808080</color></IconStyle><LineStyle><color>ff808080</color></LineStyle><PolyStyle><color>40808080</color></PolyStyle></Style>
"#;

#[derive(Default)]
pub struct Kml {
    drawn: DrawnPoints,
}

fn coordinates(points: &[Point]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        f.write_str("<coordinates>")?;
        for (index, point) in points.iter().enumerate() {
            write!(f, "{}{},{}", &" "[..index.min(1)], point.lon(), point.lat())?;
        }
        f.write_str("</coordinates>")
    })
}

fn write_shape(shape: &Shape, out: &mut dyn Write) -> io::Result<()> {
    match shape {
        Shape::Point(point) | Shape::Circle(point, _) => write!(out, "<Point>{}</Point>", coordinates(&[*point])),
        Shape::Line(points) => write!(out, "<LineString>{}</LineString>", coordinates(points)),
        Shape::Polygon(rings) => {
            out.write_all(b"<Polygon>")?;
            for (index, ring) in rings.iter().enumerate() {
                let side = if index == 0 { "outerBoundaryIs" } else { "innerBoundaryIs" };
                write!(out, "<{side}><LinearRing>{}</LinearRing></{side}>", coordinates(ring))?;
            }
            out.write_all(b"</Polygon>")
        }
    }
}

impl Map for Kml {
    fn header(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(HEADER.as_bytes())
    }

    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        if !self.drawn.is_new(marker) {
            return Ok(());
        }
        // Viewers render a description as HTML, so it is escaped twice, and put the name in the same balloon.
        let name = xml(&marker.label(record).replace('<', "‹").replace('>', "›"));
        let description = format!("{} [{}, ±{} km]", marker.description(record), record.id, marker.place.radius_km);
        let description = xml(&html_escape::encode_text(&description));
        write!(out, "<Placemark><name>{name}</name><description>{description}</description>")?;
        if let Some(time) = record.time.as_deref().filter(|time| time::instant(time).is_some()) {
            write!(out, "<TimeStamp><when>{}</when></TimeStamp>", xml(time))?;
        }
        write!(
            out,
            "<styleUrl>#{}</styleUrl><ExtendedData>",
            record.alert.caveat_now().map_or("live", |_| "not-live")
        )?;
        // GDAL would let a "name" here replace the placemark's, and so hide a drill's label.
        let is_shown = |name: &str| matches!(name, "label" | "name" | "excerpt" | "lat" | "lon");
        for (name, value) in PROPERTIES.into_iter().zip(marker.properties(record)) {
            if !value.is_null() && !is_shown(name) {
                write!(out, r#"<Data name="{name}"><value>{}</value></Data>"#, xml(&spelt(value)))?;
            }
        }
        out.write_all(b"</ExtendedData>")?;
        let pin_and_lines: Vec<_> = marker.point().map(Shape::Point).into_iter().chain(marker.lines()).collect();
        match record
            .geometry
            .as_ref()
            .filter(|_| marker.kind == Marker::GEOMETRY)
            .map_or(&pin_and_lines[..], |own| own.shapes())
        {
            [] => {}
            [shape] => write_shape(shape, out)?,
            shapes => {
                out.write_all(b"<MultiGeometry>")?;
                shapes.iter().try_for_each(|shape| write_shape(shape, out))?;
                out.write_all(b"</MultiGeometry>")?;
            }
        }
        out.write_all(b"</Placemark>\n")
    }

    fn end(&mut self, _: &Record, _: Option<PlaceJson>, _: &mut dyn Write) -> io::Result<()> {
        self.drawn = DrawnPoints::default();
        Ok(())
    }

    fn closing(&self) -> &'static str {
        "</Document>\n</kml>\n"
    }
}
