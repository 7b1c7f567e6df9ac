//! The ways of roads or of rivers, simplified and cut into short pieces, and an index of those by where they lie.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use toposift_packs::plane::GridPoint;

use super::shapes::{Bounds, BoundsIndex, simplified};
use super::streets::Street;
use super::tags::Naming;

/// Keeps a piece's box small, and the comparison of two pieces short.
const SEGMENTS_A_PIECE: usize = 16;

pub struct Piece {
    pub way: u64,
    pub naming: u32,
    points: Range<u32>,
}

#[derive(Default)]
pub struct Pieces {
    pub all: Vec<Piece>,
    points: Vec<GridPoint>,
    /// Each with its number. A street's ways mostly share one.
    namings: HashMap<Naming, u32>,
}

impl Pieces {
    /// Gives its number.
    pub fn naming(&mut self, naming: Naming) -> u32 {
        let next = self.namings.len() as u32;
        *self.namings.entry(naming).or_insert(next)
    }

    /// In order of their numbers.
    pub fn namings(&self) -> Vec<&Naming> {
        let mut numbered: Vec<_> = self.namings.iter().collect();
        numbered.sort_unstable_by_key(|&(_, number)| number);
        numbered.into_iter().map(|(naming, _)| naming).collect()
    }

    /// A way is cut where it lacks nodes, as it does at an extract's edge.
    pub fn add(&mut self, way: u64, naming: u32, points: &[Option<GridPoint>]) {
        for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
            let line = simplified(&Vec::from_iter(run.iter().flatten().copied()));
            let first = self.points.len();
            for start in (0..line.len() - 1).step_by(SEGMENTS_A_PIECE) {
                let end = line.len().min(start + SEGMENTS_A_PIECE + 1);
                self.all.push(Piece { way, naming, points: (first + start) as u32..(first + end) as u32 });
            }
            self.points.extend(line);
        }
    }

    /// It has at least two points.
    pub fn line(&self, piece: usize) -> &[GridPoint] {
        let Range { start, end } = self.all[piece].points;
        &self.points[start as usize..end as usize]
    }

    pub fn bounds(&self, piece: usize) -> Bounds {
        let line = self.line(piece);
        line.iter().fold(Bounds::at(line[0]), |bounds, &point| bounds.with(Bounds::at(point)))
    }
}

pub struct PieceIndex<'p> {
    pub pieces: &'p Pieces,
    pub tree: BoundsIndex,
    /// Sorted pairs of a piece and a street. A piece with a name and a road number is in two streets.
    memberships: Vec<(u32, u32)>,
    /// Where each piece's pairs start.
    starts: Vec<u32>,
}

impl<'p> PieceIndex<'p> {
    pub fn new(pieces: &'p Pieces, streets: &[Street]) -> Result<PieceIndex<'p>> {
        let mut memberships: Vec<(u32, u32)> = (0..)
            .zip(streets)
            .flat_map(|(number, street)| street.pieces.iter().map(move |&piece| (piece, number)))
            .collect();
        memberships.sort_unstable();
        let start_of = |piece| memberships.partition_point(|&(member, _)| member < piece) as u32;
        let starts = (0..=pieces.all.len() as u32).map(start_of).collect();
        let tree = BoundsIndex::new((0..pieces.all.len()).map(|piece| pieces.bounds(piece)))?;
        Ok(PieceIndex { pieces, tree, memberships, starts })
    }

    pub fn streets_of(&self, piece: usize) -> impl Iterator<Item = u32> + Clone {
        self.memberships[self.starts[piece] as usize..self.starts[piece + 1] as usize].iter().map(|&(_, street)| street)
    }
}
