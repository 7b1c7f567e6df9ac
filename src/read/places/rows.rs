//! Lists that are tables: each row's cells go in, and its place goes to the collector.

use std::path::Path;

use super::collector::Collector;
use super::columns::{Columns, NAME, candidates, is_blank, only_column};
use super::fault::ListFault;
use crate::gazetteer::OwnPlace;
use crate::read::Error;
use crate::read::degrees::{Axis, degrees, point};
use crate::read::lines::Lines;
use crate::read::table::{Row, Table};
use crate::record::header::Header;

const NEEDED: &str = "name, latitude and longitude";
/// The headings and HXL tags of each column, best first.
const LATITUDE: &str = "latitude, #geo+lat, lat, latitud, gps latitude, lat dd, point y, y";
const LONGITUDE: &str = "longitude, #geo+lon, lon, long, lng, longitud, gps longitude, lon dd, long dd, point x, x";

struct RowColumns {
    described: Columns,
    latitude: usize,
    longitude: usize,
}

fn has_all(header: &Header) -> Option<()> {
    [NAME, LATITUDE, LONGITUDE].iter().all(|wanted| candidates(header, wanted).next().is_some()).then_some(())
}

/// The table from its header on.
pub fn open(path: &Path) -> Result<Table, Error> {
    Table::new(Lines::open(path)?, NEEDED, has_all).map(|(table, ())| table)
}

/// A further sheet of places is reported as skipped.
#[cfg(feature = "office")]
pub fn open_sheet(path: &Path, wanted: &[String], collector: &mut Collector) -> Result<Table, Error> {
    let file = path.display().to_string();
    let sheets = std::fs::File::open(path)
        .map_err(Into::into)
        .and_then(|bytes| crate::read::office::sheets_of_list(bytes, wanted))
        .map_err(|cause| Error::in_file(&file, cause))?;
    let (table, (), notice) = Table::of_sheets(&file, sheets, NEEDED, has_all)?;
    if let Some(notice) = notice {
        collector.report(notice.line, ListFault::OtherSheets(notice.cause));
    }
    Ok(table)
}

#[cfg(not(feature = "office"))]
pub fn open_sheet(path: &Path, _: &[String], _: &mut Collector) -> Result<Table, Error> {
    Err(Error::in_file(path.display(), ListFault::Spreadsheet))
}

pub fn read(table: Table, collector: &mut Collector) -> Result<(), Error> {
    let columns = RowColumns::of(&table.header).map_err(|fault| Error::in_file(table.name(), fault))?;
    for row in table {
        match row {
            Ok(Row { line, cells }) => {
                let place = columns.place(&cells.texts, |fault| collector.report(line, fault));
                collector.add(line, place)?;
            }
            Err(error) => collector.skip(error),
        }
    }
    Ok(())
}

impl RowColumns {
    fn of(header: &Header) -> Result<RowColumns, ListFault> {
        match (Columns::of(header)?, only_column(header, LATITUDE)?, only_column(header, LONGITUDE)?) {
            (Some(described), Some(latitude), Some(longitude)) => Ok(RowColumns { described, latitude, longitude }),
            _ => Err(ListFault::MissingColumn),
        }
    }

    fn place(&self, cells: &[String], warn: impl FnOnce(ListFault)) -> Result<OwnPlace, ListFault> {
        let name = self.described.name(cells)?;
        // Unquoted, "-12,5,-70,125" can fit under the header and pass for -12, 5.
        let split = cells[self.latitude.min(self.longitude)..].get(..4).filter(|four| {
            four.iter().all(|cell| cell.parse::<i64>().is_ok())
                && !four[1].starts_with('-')
                && !four[3].starts_with('-')
        });
        if split.is_some() {
            return Err(ListFault::SplitCoordinates);
        }
        let coordinate = |at: usize, axis: Axis| match cells[at].as_str() {
            cell if is_blank(cell) => Err(ListFault::NoCoordinate { name: name.clone(), axis }),
            cell => Ok(degrees(cell, axis)?),
        };
        let (lat, lon) = (coordinate(self.latitude, Axis::Latitude)?, coordinate(self.longitude, Axis::Longitude)?);
        self.described.place(name, point(lat, lon)?, cells, warn)
    }
}
