//! A pack's streets, read where they lie: a key goes in, and streets come out, with their junctions and house numbers.
//!
//! `layout` says how they are stored, and `writer` stores them. `houses` finds a number's place on a street. A `Site` is
//! a street, a junction or an address, which `site` turns into what users see, and `near` finds around a point.

mod houses;
pub mod layout;
mod line;
mod near;
mod site;
#[allow(dead_code, reason = "toposift-gazetteer calls it")]
pub mod writer;

use bytes::Bytes;

pub use houses::{House, Placement};
use layout::*;
pub use layout::{KeyKind, StreetPosting, StreetRecord};
pub use line::Line;
pub use site::{NumberFit, Site, SiteKind};

use super::Keys;
use crate::geo::plane::GridPoint;
use crate::pack::{Defect, Pack};

#[derive(Clone)]
pub struct Streets {
    pub keys: Keys,
    pub summary: StreetSummary,
    postings: Bytes,
    records: Bytes,
    details: Bytes,
}

/// The streets under one key, in order of their indexes.
#[derive(Clone, Copy)]
pub struct StreetPostings<'p>(&'p [[u8; StreetPosting::LEN]]);

impl<'p> StreetPostings<'p> {
    pub fn iter(self) -> impl Iterator<Item = StreetPosting> + use<'p> {
        self.0.iter().map(StreetPosting::decode)
    }

    /// Those of one street. It has several if two of its names have this key.
    pub fn of(self, street: u32) -> impl Iterator<Item = StreetPosting> + use<'p> {
        let first = self.0.partition_point(|posting| StreetPosting::decode(posting).street < street);
        StreetPostings(&self.0[first..]).iter().take_while(move |posting| posting.street == street)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Junction {
    /// The index of the other street.
    pub other: u32,
    pub point: GridPoint,
    /// It is wider where carriageways are apart, or the streets only nearly meet.
    pub radius_metres: f64,
}

pub struct Street<'p> {
    pub index: u32,
    pub record: StreetRecord,
    pub details: StreetDetails<'p>,
}

impl Streets {
    /// `None` for a pack without streets.
    pub fn of(pack: &Pack) -> Result<Option<Streets>, Defect> {
        let Ok(records) = pack.section(STREETS) else { return Ok(None) };
        if records.len() % StreetRecord::LEN != 0 {
            return Err(Defect::malformed(STREETS, format!("its length is no multiple of {}", StreetRecord::LEN)));
        }
        Ok(Some(Streets {
            keys: Keys::of_section(pack, STREET_KEYS)?,
            summary: pack.decode(STREET_SUMMARY)?,
            postings: pack.section(STREET_POSTINGS)?,
            records,
            details: pack.section(STREET_DETAILS)?,
        }))
    }

    pub fn count(&self) -> u32 {
        (self.records.len() / StreetRecord::LEN) as u32
    }

    /// The streets under the key with this value.
    pub fn postings(&self, value: u64) -> StreetPostings<'_> {
        let stored = usize::try_from(value).ok().and_then(|at| self.postings.get(at..));
        let list: &[u8] = stored.and_then(|stored| postcard::from_bytes(stored).ok()).unwrap_or_default();
        StreetPostings(list.as_chunks().0)
    }

    pub fn record(&self, index: u32) -> Option<StreetRecord> {
        self.records.as_chunks().0.get(index as usize).map(StreetRecord::decode)
    }

    pub fn street(&self, index: u32) -> Option<Street<'_>> {
        let record = self.record(index)?;
        let details = postcard::from_bytes(self.details.get(record.details_offset as usize..)?).ok()?;
        Some(Street { index, record, details })
    }
}

impl<'p> Street<'p> {
    pub fn line(&self) -> Line<'p> {
        Line(self.details.lines)
    }

    pub fn junctions(&self) -> impl Iterator<Item = Junction> + Clone {
        stored_list(self.details.junctions).map(|stored: StoredJunction| Junction {
            other: self.index.wrapping_add_signed(stored.index_step),
            point: self.record.point.plus(stored.step),
            radius_metres: f64::from(stored.radius_units) * METRES_A_UNIT,
        })
    }

    /// In order of number.
    pub fn houses(&self) -> impl Iterator<Item = House> + Clone {
        let before_all = House { number: 0, point: self.record.point, doubt_metres: 0.0 };
        stored_list(self.details.houses).scan(before_all, |house, stored: StoredHouse| {
            *house = House {
                number: house.number.saturating_add(stored.number_step),
                point: house.point.plus(stored.step),
                doubt_metres: f64::from(stored.doubt_units) * METRES_A_UNIT,
            };
            Some(*house)
        })
    }
}
