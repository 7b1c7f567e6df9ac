//! Streets and their keys go in, and the sections that hold them come out.

use std::io;

use super::layout::*;
use super::{House, Junction, Line};
use crate::geo::plane::GridPoint;
use crate::pack;

/// A street to be stored.
pub struct StreetRow<'a> {
    pub name: &'a str,
    pub way: u64,
    pub point: GridPoint,
    pub radius_metres: f64,
    pub length_metres: f64,
    pub lines: &'a [Vec<GridPoint>],
    pub junctions: &'a [Junction],
    /// In order of number.
    pub houses: &'a [House],
    pub is_hyphenated: bool,
}

/// Takes every street, and then every key, in order of its bytes.
pub struct StreetWriter {
    records: Vec<u8>,
    details: Vec<u8>,
    keys: fst::MapBuilder<Vec<u8>>,
    postings: Vec<u8>,
    summary: StreetSummary,
}

impl Default for StreetWriter {
    fn default() -> StreetWriter {
        let (records, details, postings, summary) = Default::default();
        StreetWriter { records, details, keys: fst::MapBuilder::memory(), postings, summary }
    }
}

fn units(metres: f64) -> u32 {
    (metres / METRES_A_UNIT).ceil() as u32
}

fn list<T: serde::Serialize>(mut values: impl Iterator<Item = T>) -> io::Result<Vec<u8>> {
    values.try_fold(Vec::new(), |bytes, value| postcard::to_extend(&value, bytes)).map_err(io::Error::other)
}

impl Line<'_> {
    /// The bytes that a `Line` of these parts would have.
    pub(crate) fn encode<'p>(parts: impl IntoIterator<Item = &'p [GridPoint]>) -> io::Result<Vec<u8>> {
        let mut vertex_before = GridPoint::default();
        list(parts.into_iter().flat_map(|part| part.iter().enumerate()).map(|(at, &vertex)| {
            let step = vertex.minus(std::mem::replace(&mut vertex_before, vertex));
            StoredVertex { step: GridPoint { lat: step.lat << 1 | i32::from(at == 0), lon: step.lon } }
        }))
    }
}

impl StreetWriter {
    pub fn push_street(&mut self, row: &StreetRow) -> io::Result<()> {
        let index = self.records.len() / StreetRecord::LEN;
        let details_offset = u32::try_from(self.details.len()).ok().filter(|_| index < MAX_STREETS);
        let details_offset = details_offset.ok_or_else(|| io::Error::other("a pack holds at most 4 GiB of streets"))?;
        let [radius_units, length_units] =
            [row.radius_metres, row.length_metres].map(|metres| units(metres).try_into().unwrap_or(u16::MAX));
        self.records.extend(StreetRecord { point: row.point, radius_units, length_units, details_offset }.encode());

        let junctions = row.junctions.iter().map(|junction| StoredJunction {
            index_step: junction.other as i32 - index as i32,
            step: junction.point.minus(row.point),
            radius_units: units(junction.radius_metres),
        });
        let mut house_before = House { number: 0, point: row.point, doubt_metres: 0.0 };
        let houses = row.houses.iter().map(|&house| {
            let before = std::mem::replace(&mut house_before, house);
            let (number_step, step) = (house.number - before.number, house.point.minus(before.point));
            StoredHouse { number_step, step, doubt_units: units(house.doubt_metres) }
        });
        self.details.extend(pack::encode(&StreetDetails {
            name: row.name,
            way: row.way,
            is_hyphenated: row.is_hyphenated,
            lines: &Line::encode(row.lines.iter().map(Vec::as_slice))?,
            junctions: &list(junctions)?,
            houses: &list(houses)?,
        })?);
        self.summary.junctions +=
            row.junctions.iter().filter(|junction| junction.other as usize > index).count() as u64;
        self.summary.house_numbers += row.houses.iter().filter(|house| house.is_mapped()).count() as u64;
        Ok(())
    }

    /// `postings` are sorted.
    pub fn push_key(&mut self, key: &[u8], postings: impl Iterator<Item = StreetPosting>) -> io::Result<()> {
        self.keys.insert(key, self.postings.len() as u64).map_err(io::Error::other)?;
        self.postings.extend(pack::encode(&postings.flat_map(StreetPosting::encode).collect::<Vec<u8>>())?);
        Ok(())
    }

    pub fn summary(&self) -> StreetSummary {
        self.summary
    }

    /// Each section with its name.
    pub fn finish(mut self) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
        let records = self.records.as_chunks().0;
        if let Some(middle) = records.get(records.len() / 2).map(StreetRecord::decode) {
            let reach_km = |street: StreetRecord| {
                street.point.point().distance_km(middle.point.point()) + street.radius_metres() / 1000.0
            };
            self.summary.centre = middle.point;
            self.summary.radius_km = records.iter().map(StreetRecord::decode).map(reach_km).fold(0.0, f64::max) as f32;
        }
        Ok(vec![
            (STREET_KEYS, self.keys.into_inner().map_err(io::Error::other)?),
            (STREET_POSTINGS, self.postings),
            (STREETS, self.records),
            (STREET_DETAILS, self.details),
            (STREET_SUMMARY, pack::encode(&self.summary)?),
        ])
    }
}
