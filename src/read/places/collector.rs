//! Gathers one list's places, whatever its format: each place or fault goes in, and the usable places come out.

use super::fault::ListFault;
use crate::gazetteer::{OwnPlace, OwnPlaces};
use crate::geo::Point;
use crate::read::Error;
use crate::read::error::Position;

/// A row this far from the middle of the others looks swapped, if swapping brings it ten times nearer.
const STRAY_KM: f64 = 1000.0;

/// How much more the lists of a run may hold.
#[derive(Clone, Copy)]
pub struct Room {
    pub places: usize,
    pub text_bytes: usize,
}

impl Room {
    /// What can be compiled at start-up on a board with 256 MB of memory.
    pub const AT_START: Room = Room { places: 500_000, text_bytes: 64 << 20 };
}

pub struct Collector<'a> {
    file: &'a str,
    room: &'a mut Room,
    skip: &'a mut dyn FnMut(Error),
    places: OwnPlaces,
    /// The line of each place.
    lines: Vec<u64>,
}

impl<'a> Collector<'a> {
    pub fn new(file: &'a str, room: &'a mut Room, skip: &'a mut dyn FnMut(Error)) -> Self {
        Collector { file, room, skip, places: OwnPlaces::default(), lines: Vec::new() }
    }

    /// Keeps a place, or reports why there is none. The error ends the list.
    pub fn add(&mut self, line: u64, place: Result<OwnPlace, ListFault>) -> Result<(), Error> {
        match place {
            Ok(place) => {
                self.places.push(place);
                self.lines.push(line);
            }
            Err(fault) => self.report(line, fault),
        }
        if self.lines.len() > self.room.places || self.places.text_bytes() > self.room.text_bytes {
            return Err(Error::in_file(self.file, ListFault::TooManyPlaces { file: self.file.into() }));
        }
        Ok(())
    }

    pub fn position(&self, line: u64) -> Position<'a> {
        Position { file: self.file, line }
    }

    pub fn report(&mut self, line: u64, fault: ListFault) {
        self.skip(self.position(line).error(fault));
    }

    pub fn skip(&mut self, error: Error) {
        (self.skip)(error);
    }

    /// Reports the places that look swapped, and gives the others.
    pub fn finish(self) -> Result<impl Iterator<Item = OwnPlace> + use<>, Error> {
        let Collector { file, room, skip, places, lines } = self;
        if places.is_empty() {
            return Err(Error::in_file(file, ListFault::NoPlaces));
        }
        room.places -= lines.len();
        room.text_bytes -= places.text_bytes();
        let middle = middle(places.points());
        let is_stray = move |point: Point| middle.is_some_and(|middle| looks_swapped(point, middle));
        for (&point, line) in places.points().iter().zip(lines).filter(|&(&point, _)| is_stray(point)) {
            skip(Position { file, line }.error(ListFault::LooksSwapped(point)));
        }
        Ok(places.into_iter().filter(move |place| !is_stray(place.point())))
    }
}

/// Absent where there are too few to tell which is the stray.
fn middle(points: &[Point]) -> Option<Point> {
    let median = |of: fn(Point) -> f64| {
        let mut values: Vec<_> = points.iter().map(|&point| of(point)).collect();
        (values.len() > 2).then(|| *values.select_nth_unstable_by(points.len() / 2, f64::total_cmp).1)
    };
    let middle = Point::new(median(Point::lat)?, median(Point::lon)?).ok()?;
    // Places all over the world have no middle to stray from.
    let near = points.iter().filter(|&&point| middle.distance_km(point) <= STRAY_KM).count();
    (2 * near > points.len()).then_some(middle)
}

fn looks_swapped(point: Point, middle: Point) -> bool {
    let swapped = Point::new(point.lon(), point.lat());
    swapped.is_ok_and(|swapped| middle.distance_km(point) > STRAY_KM.max(10.0 * middle.distance_km(swapped)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a list of this many places, each with a code of this length, fits.
    fn fill(room: &mut Room, count: u64, code_len: usize) -> Result<usize, String> {
        let place = OwnPlace::new("Camp", Point::new(1.0, 2.0).unwrap()).unwrap().code(&"c".repeat(code_len));
        let mut skip = |error| panic!("{error}");
        let mut collector = Collector::new("camps.csv", room, &mut skip);
        (0..count).try_for_each(|line| collector.add(line, Ok(place.clone()))).map_err(|error| error.to_string())?;
        Ok(collector.finish().unwrap().count())
    }

    #[test]
    fn lists_share_their_room_and_the_refusal_names_the_way_out() {
        let small = Room { places: 5, text_bytes: 1000 };
        let mut room = small;
        assert_eq!([fill(&mut room, 3, 1), fill(&mut room, 2, 1)], [Ok(3), Ok(2)]);
        for refusal in [fill(&mut room, 1, 1), fill(&mut { small }, 2, 600)] {
            assert!(refusal.unwrap_err().contains("`toposift-gazetteer build camps.csv -o places.pack`"));
        }
    }
}
