//! Holds many own places in little memory: places go in, and the same places come out, in order.

use std::vec;

use super::{Description, OwnPlace};
use crate::geo::Point;

/// As places are taken out, memory is given back whenever one part in this many has been read.
const RELEASED_SHARE: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct OwnPlaces {
    points: Vec<Point>,
    /// Each place's description, in postcard's encoding. It is one block, since an allocator gives the end of a large
    /// block back to the system, and keeps small blocks that are freed.
    descriptions: Vec<u8>,
}

impl OwnPlaces {
    pub fn push(&mut self, place: OwnPlace) {
        postcard::to_io(&place.description, &mut self.descriptions).expect("a vector takes any strings and numbers");
        self.points.push(place.point);
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// How much memory their names and codes take.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn text_bytes(&self) -> usize {
        self.descriptions.len()
    }
}

impl Extend<OwnPlace> for OwnPlaces {
    fn extend<I: IntoIterator<Item = OwnPlace>>(&mut self, places: I) {
        places.into_iter().for_each(|place| self.push(place));
    }
}

impl IntoIterator for OwnPlaces {
    type Item = OwnPlace;
    type IntoIter = IntoIter;

    fn into_iter(self) -> IntoIter {
        IntoIter { points: self.points.into_iter(), descriptions: self.descriptions, taken: 0 }
    }
}

pub struct IntoIter {
    points: vec::IntoIter<Point>,
    descriptions: Vec<u8>,
    /// The bytes of `descriptions` that have been read.
    taken: usize,
}

impl Iterator for IntoIter {
    type Item = OwnPlace;

    fn next(&mut self) -> Option<OwnPlace> {
        let point = self.points.next()?;
        let (description, rest) =
            postcard::take_from_bytes::<Description>(&self.descriptions[self.taken..]).expect("`push` encoded it");
        self.taken = self.descriptions.len() - rest.len();
        if self.taken >= self.descriptions.len() / RELEASED_SHARE {
            self.descriptions.drain(..std::mem::take(&mut self.taken));
            self.descriptions.shrink_to_fit();
        }
        Some(OwnPlace { point, description })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_come_back_as_they_went_in_and_free_their_memory_on_the_way() {
        let place = |number: u8| {
            let point = Point { lat: f64::from(number) / 7.0, lon: -1.0 / 3.0 };
            OwnPlace::new(&format!("Camp {number}"), point).unwrap().alias("Río").unwrap().code("C")
        };
        let mut places = OwnPlaces::default();
        places.extend((0..200).map(place));
        let (bytes, mut taken) = (places.text_bytes(), places.into_iter());
        let shown = |place: OwnPlace| format!("{place:?}");
        assert!(taken.by_ref().take(120).map(shown).eq((0..120).map(place).map(shown)));
        assert!(taken.descriptions.capacity() < bytes / 2);
        assert!(taken.map(shown).eq((120..200).map(place).map(shown)));
    }
}
