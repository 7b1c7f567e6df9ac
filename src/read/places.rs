//! A CSV file of the user's own places, or a list of names to ignore, goes in, and what an engine takes of it comes out.

use std::path::Path;

use super::Error;
use super::degrees::{Axis, DegreesError, degrees, point};
use super::error::{Fault, Position};
use super::lines::Lines;
use super::radius::{RadiusColumn, RadiusFault};
use super::table::{Row, Table};
use crate::gazetteer::OwnPlace;
use crate::geo::Point;
use crate::record::header::{Header, plain_name};
use crate::record::words::printable;

const MAX_ROWS: usize = 1_000_000;
/// A row this far from the middle of the others looks swapped, if swapping brings it ten times nearer.
const STRAY_KM: f64 = 1000.0;

/// The headings and HXL tags of each column, best first.
const NAME: &str = "name, #loc+name, #loc, place name, site name, camp name, location name, facility name, \
                    shelter name, village name, settlement name, name en, place, site, camp, shelter, facility, \
                    village, settlement, location, nom, nombre, nome";
const LATITUDE: &str = "latitude, #geo+lat, lat, latitud, gps latitude, lat dd, point y, y";
const LONGITUDE: &str = "longitude, #geo+lon, lon, long, lng, longitud, gps longitude, lon dd, long dd, point x, x";
const ALIASES: &str = "aliases, alias, #loc+alt, #loc+alias, alternate names, alternate name, alternative names, \
                       alternative name, alt names, alt name, other names, aka, also known as";
const KIND: &str = "kind, #loc+type, type, site type, place type, facility type, category";
const CODE: &str = "code, #loc+code, pcode, site code, place code, site id, id";

#[derive(Debug, thiserror::Error)]
enum ListFault {
    #[error("is a directory")]
    Directory,
    #[error("it is over the limit of {MAX_ROWS} {0}")]
    TooMany(&'static str),
    #[error("it has no usable places")]
    NoPlaces,
    #[error("its header lacks a name, a latitude or a longitude")]
    MissingColumn,
    #[error("the columns {0:?} and {1:?} mean the same; rename or remove one")]
    DoubledColumn(String, String),
    #[error("the place has no name")]
    NoName,
    #[error("decimal commas seem to have split its coordinates; write them with decimal points")]
    SplitCoordinates,
    #[error("{name:?} has no {axis}")]
    NoCoordinate { name: String, axis: Axis },
    #[error("{0:?} is at 0, 0, which is what a device gives when it has no position")]
    AtZero(String),
    #[error(
        "{}, {} is far from the other places, and among them if latitude and longitude are swapped; correct it or, if \
         it is right, put it in a file of its own",
        .0.lat(),
        .0.lon()
    )]
    LooksSwapped(Point),
    #[error(transparent)]
    Degrees(#[from] DegreesError),
    #[error(transparent)]
    Radius(#[from] RadiusFault),
    #[error(transparent)]
    Refused(#[from] crate::pack::Error),
}

impl Fault for ListFault {
    fn without_input(&self) -> String {
        match self {
            ListFault::DoubledColumn(..) => "two columns mean the same; rename or remove one".into(),
            ListFault::NoCoordinate { .. }
            | ListFault::AtZero(_)
            | ListFault::LooksSwapped(_)
            | ListFault::Degrees(_) => "the place has no usable position".into(),
            ListFault::Refused(_) => "the place has a name that cannot be used".into(),
            ListFault::Radius(_) => "the place has no usable radius, so it gets an estimated one".into(),
            _ => self.to_string(),
        }
    }
}

struct Columns {
    name: usize,
    latitude: usize,
    longitude: usize,
    aliases: Vec<usize>,
    kind: Option<usize>,
    code: Option<usize>,
    radius: Option<RadiusColumn>,
}

/// The columns under each of `wanted` in turn. A heading may end in a remark: "Latitude (WGS 84)".
fn candidates<'h>(header: &'h Header, wanted: &'h str) -> impl Iterator<Item = Vec<usize>> {
    let columns = move |name: &str| match name.starts_with('#') {
        true => Vec::from_iter(header.column(name)),
        false => {
            let heading = |at: usize| header.names[at].split(['(', '[']).next().unwrap_or_default();
            let fits = |&at: &usize| plain_name(heading(at).trim_end_matches(['*', ':', '.'])) == plain_name(name);
            (0..header.names.len()).filter(fits).collect()
        }
    };
    wanted.split(", ").map(columns).filter(|columns| !columns.is_empty())
}

impl Columns {
    fn of(header: &Header) -> Result<Columns, ListFault> {
        let mut aliases: Vec<_> = candidates(header, ALIASES).flatten().collect();
        let one = |wanted: &str, taken: &[usize]| {
            let found = candidates(header, wanted).find(|columns| !taken.contains(&columns[0]));
            match found.as_deref() {
                Some(&[first, second, ..]) => {
                    Err(ListFault::DoubledColumn(header.names[first].clone(), header.names[second].clone()))
                }
                _ => Ok(found.map(|columns| columns[0])),
            }
        };
        let (kind, code) = (one(KIND, &[])?, one(CODE, &[])?);
        // "#loc" alone also finds "#loc+type".
        let taken: Vec<_> = aliases.iter().copied().chain(kind).chain(code).collect();
        let needed = |wanted| one(wanted, &taken)?.ok_or(ListFault::MissingColumn);
        let (name, latitude, longitude) = (needed(NAME)?, needed(LATITUDE)?, needed(LONGITUDE)?);
        aliases.sort_unstable();
        aliases.dedup();
        Ok(Columns { name, latitude, longitude, aliases, kind, code, radius: RadiusColumn::of(header) })
    }

    /// A radius that cannot be used goes to `warn`, and does not cost the row.
    fn place(&self, cells: &[String], warn: impl FnOnce(ListFault)) -> Result<(OwnPlace, Point), ListFault> {
        let filled = |at: usize| Some(cells[at].as_str()).filter(|cell| !is_blank(cell));
        let name = printable(&cells[self.name]);
        if name.is_empty() {
            return Err(ListFault::NoName);
        }
        // Unquoted, "-12,5,-70,125" can fit under the header and pass for -12, 5.
        let split = cells[self.latitude.min(self.longitude)..].get(..4).filter(|four| {
            four.iter().all(|cell| cell.parse::<i64>().is_ok())
                && !four[1].starts_with('-')
                && !four[3].starts_with('-')
        });
        if split.is_some() {
            return Err(ListFault::SplitCoordinates);
        }
        let coordinate = |at, axis: Axis| match filled(at) {
            Some(cell) => Ok(degrees(cell, axis)?),
            None => Err(ListFault::NoCoordinate { name: name.clone(), axis }),
        };
        let (lat, lon) = (coordinate(self.latitude, Axis::Latitude)?, coordinate(self.longitude, Axis::Longitude)?);
        let point = point(lat, lon)?;
        if lat == 0.0 && lon == 0.0 {
            return Err(ListFault::AtZero(name));
        }
        let optional = |column: Option<usize>| column.and_then(filled).unwrap_or_default();
        let mut place = OwnPlace::new(&name, point)?.kind(optional(self.kind)).code(optional(self.code));
        match self.radius.and_then(|column| column.km(filled(column.at)?).transpose()) {
            Some(Ok(km)) => place = place.radius_km(km)?,
            Some(Err(fault)) => warn(fault.into()),
            None => {}
        }
        let aliases = self.aliases.iter().filter_map(|&at| filled(at)).flat_map(|list| {
            // Commas part aliases only where nothing else does, so "Camp 4, Block B; C4B" is two.
            let has_marks = list.contains([';', '|', '\n']);
            list.split(move |c| if has_marks { matches!(c, ';' | '|' | '\n') } else { c == ',' })
        });
        Ok((aliases.map(str::trim).filter(|alias| !is_blank(alias)).try_fold(place, OwnPlace::alias)?, point))
    }
}

fn is_blank(cell: &str) -> bool {
    ["", "-", "–", "—", "?", "n/a", "#n/a", "null", "none"].iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// A bad row goes to `skip`. A file without a good one is an error.
pub fn read(path: &Path, skip: &mut dyn FnMut(Error)) -> Result<Vec<OwnPlace>, Error> {
    let find_columns = |header: &Header| {
        let has_all = [NAME, LATITUDE, LONGITUDE].iter().all(|wanted| candidates(header, wanted).next().is_some());
        has_all.then(|| Columns::of(header))
    };
    let (table, columns) = Table::new(Lines::open(path)?, "name, latitude and longitude", find_columns)?;
    let file = &table.name().to_owned();
    let columns = columns.map_err(|fault| Error::in_file(file, fault))?;
    let (mut places, mut points) = (Vec::new(), Vec::new());
    for row in table {
        if places.len() >= MAX_ROWS {
            return Err(Error::in_file(file, ListFault::TooMany("places")));
        }
        let on_line = |line, fault| Position { file, line }.error(fault);
        match row.map(|Row { line, cells }| (line, columns.place(&cells.texts, |fault| skip(on_line(line, fault))))) {
            Ok((line, Ok((place, point)))) => {
                places.push(place);
                points.push((line, point));
            }
            Ok((line, Err(fault))) => skip(on_line(line, fault)),
            Err(error) => skip(error),
        }
    }
    if places.is_empty() {
        return Err(Error::in_file(file, ListFault::NoPlaces));
    }
    let middle = middle(&points);
    let usable = places.into_iter().zip(points).filter_map(|(place, (line, point))| {
        if !middle.is_some_and(|middle| looks_swapped(point, middle)) {
            return Some(place);
        }
        skip(Position { file, line }.error(ListFault::LooksSwapped(point)));
        None
    });
    Ok(usable.collect())
}

/// Absent where there are too few to tell which is the stray.
fn middle(points: &[(u64, Point)]) -> Option<Point> {
    let median = |of: fn(Point) -> f64| {
        let mut values: Vec<_> = points.iter().map(|&(_, point)| of(point)).collect();
        (values.len() > 2).then(|| *values.select_nth_unstable_by(points.len() / 2, f64::total_cmp).1)
    };
    let middle = Point::new(median(Point::lat)?, median(Point::lon)?).ok()?;
    // Places all over the world have no middle to stray from.
    let near = points.iter().filter(|&&(_, point)| middle.distance_km(point) <= STRAY_KM).count();
    (2 * near > points.len()).then_some(middle)
}

fn looks_swapped(point: Point, middle: Point) -> bool {
    let swapped = Point::new(point.lon(), point.lat());
    swapped.is_ok_and(|swapped| middle.distance_km(point) > STRAY_KM.max(10.0 * middle.distance_km(swapped)))
}

/// One name a line. A line that starts with "# " is a remark.
pub fn read_ignored(path: &Path, skip: &mut dyn FnMut(Error)) -> Result<Vec<String>, Error> {
    let file = &path.display().to_string();
    if path.is_dir() {
        return Err(Error::in_file(file, ListFault::Directory));
    }
    let mut names = Vec::new();
    for line in Lines::open(path)? {
        if names.len() >= MAX_ROWS {
            return Err(Error::in_file(file, ListFault::TooMany("names")));
        }
        match line.text {
            Ok(text) if text.trim_start().starts_with("# ") => {}
            Ok(text) => names.push(text),
            Err(cause) => skip(Position { file, line: line.number }.error(cause)),
        }
    }
    Ok(names)
}
