//! Finds the coordinate that a text gives nearest to each name. It serves that name as a home area.

use std::ops::Range;

use super::area::{Circle, Proximity};
use super::{Area, Options};
use crate::gazetteer::Entry;
use crate::geo::Point;
use crate::phrases::{Meaning, Phrases};

/// A coordinate speaks for the names within this many bytes of it: about a page.
const REACH_BYTES: usize = 2000;

/// Finds the written coordinate that is nearest in the text to each of its names, taken in order.
pub struct NearestCoordinate {
    phrases: Phrases,
    before: Option<(Range<usize>, Point)>,
    after: Option<(Range<usize>, Point)>,
}

impl NearestCoordinate {
    pub fn new(text: &str, phrases: Phrases) -> Self {
        let mut nearest = NearestCoordinate { phrases, before: None, after: None };
        nearest.advance(text);
        nearest
    }

    fn advance(&mut self, text: &str) {
        let mut phrases = std::iter::from_fn(|| self.phrases.next_if(text, |_| true));
        let next = phrases.find_map(|phrase| match phrase.meaning {
            Meaning::Coordinate(coordinate) => Some((phrase.span, coordinate.point)),
            Meaning::Offset(_) | Meaning::ShortCode(_) => None,
        });
        self.before = std::mem::replace(&mut self.after, next);
    }

    /// One on the name's own line comes first, as each row of a table has its own.
    pub fn to(&mut self, text: &str, name: &Range<usize>) -> Option<Point> {
        while self.after.as_ref().is_some_and(|(span, _)| span.start < name.start) {
            self.advance(text);
        }
        let before = self.before.as_ref().map(|(span, point)| (span.end..name.start, *point));
        let after = self.after.as_ref().map(|(span, point)| (name.end..span.start, *point));
        let in_reach = [before, after].into_iter().flatten().filter(|(gap, _)| gap.len() <= REACH_BYTES);
        let is_on_other_line = |gap: &Range<usize>| text.get(gap.clone()).is_some_and(|gap| gap.contains('\n'));
        in_reach.min_by_key(|(gap, _)| (is_on_other_line(gap), gap.len())).map(|(_, point)| point)
    }
}

/// How near a place is to the home area or to the coordinate written by its name, whichever favours it more.
pub fn proximity_to_home(entry: &Entry, options: &Options, written: Option<Point>) -> Option<Proximity> {
    let to_home = options.near.as_ref().or(options.within.as_ref()).map(|home| home.proximity(entry));
    let Some(written) = written else { return to_home };
    let circle = Circle::measure(written, Area::DEFAULT_RADIUS_KM as f32, entry);
    let to_written = Proximity { is_inside: circle.holds_place(), circle: Some(circle) };
    to_home.filter(|to_home| to_home.closeness() > to_written.closeness()).or(Some(to_written))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coordinate_on_the_names_own_line_wins_over_a_nearer_one() {
        let text =
            format!("Kalama lies at 1.50N 30.50E\nTamsa lies further on at 2.50N 31.50E{}Ember", " ".repeat(2001));
        let mut nearest = NearestCoordinate::new(&text, Phrases::new(&text));
        let latitudes = ["Kalama", "Tamsa", "Ember"].map(|name| {
            let start = text.find(name).unwrap();
            nearest.to(&text, &(start..start + name.len())).map(Point::lat)
        });
        assert_eq!(latitudes, [Some(1.5), Some(2.5), None]);
    }
}
