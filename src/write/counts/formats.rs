//! Writes the counts of a run at its end, in place of its records.

use std::io::{self, Write};

use super::{Counter, Row};
use crate::gazetteer::areas::Polygon;
use crate::geo::plane::{GridPoint, STEPS_A_DEGREE};
use crate::record::geometry::Shape;
use crate::record::header::CellKind;
use crate::record::{Found, PlaceJson, Record};
use crate::write::rows::Grid;
use crate::write::{Output, geojson, grid};

pub enum Counts<'e> {
    Table(Counter<'e>),
    JsonLines(Counter<'e>),
    GeoJson(Counter<'e>),
    Cells(Counter<'e>, Box<dyn Grid>),
}

impl<'e> Counts<'e> {
    fn counter(&mut self) -> &mut Counter<'e> {
        let (Counts::Table(counter)
        | Counts::JsonLines(counter)
        | Counts::GeoJson(counter)
        | Counts::Cells(counter, _)) = self;
        counter
    }
}

/// Its polygons, or else its point.
fn shapes(row: &Row) -> Vec<Shape> {
    let Some(outline) = row.outline else { return row.point.map(Shape::Point).into_iter().collect() };
    let position = |vertex: &GridPoint| [vertex.lon, vertex.lat].map(|steps| f64::from(steps) / STEPS_A_DEGREE);
    let rings = |polygon: &Polygon| polygon.iter().map(|ring| ring.iter().map(position).collect()).collect();
    outline.polygons().iter().map(rings).flat_map(Shape::polygons).flatten().collect()
}

fn write_features(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
    for (index, row) in rows.iter().enumerate() {
        write!(out, "{}\n{{\"type\":\"Feature\",\"properties\":", &","[..index.min(1)])?;
        serde_json::to_writer(&mut *out, row)?;
        out.write_all(br#","geometry":"#)?;
        match &shapes(row)[..] {
            [] => out.write_all(b"null")?,
            shapes => geojson::write_shapes(&Vec::from_iter(shapes), out)?,
        }
        out.write_all(b"}")?;
    }
    out.write_all(b"\n]}\n")
}

fn write_cells(rows: Vec<Row>, grid: &mut dyn Grid, out: &mut dyn Write) -> io::Result<()> {
    grid.header(out)?;
    grid.heading(["name", "code", "count"].map(|name| (name.into(), CellKind::Text)).into(), out)?;
    for Row { name, code, count, .. } in rows {
        grid.row(vec![(name, CellKind::Text), (code, CellKind::Text), (count.to_string(), CellKind::Number)], out)?;
    }
    grid.footer(out)
}

impl Output for Counts<'_> {
    fn begin(&mut self, _: &Record, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn mention(&mut self, _: &Record, mention: &Found, _: &mut dyn Write) -> io::Result<()> {
        self.counter().mention(mention);
        Ok(())
    }

    fn end(&mut self, record: &Record, focus: Option<PlaceJson>, _: &mut dyn Write) -> io::Result<()> {
        self.counter().end(record, focus);
        Ok(())
    }

    fn footer(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.counter().finish();
        match self {
            Counts::Table(_) => {
                let mut table = grid::Grid::new(&[">COUNT", "CODE", "NAME"]);
                rows.into_iter()
                    .filter(|row| row.count > 0)
                    .for_each(|row| table.push([row.count.to_string(), row.code, row.name]));
                write!(out, "{table}")
            }
            Counts::JsonLines(_) => rows.iter().try_for_each(|row| writeln!(out, "{}", serde_json::to_string(row)?)),
            Counts::GeoJson(_) => write_features(&rows, out),
            Counts::Cells(_, grid) => write_cells(rows, &mut **grid, out),
        }
    }
}
