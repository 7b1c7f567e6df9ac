//! A street's course, read where it lies: its stored bytes go in, and its vertices and segments come out.

use std::fmt;

use super::layout::{StoredVertex, stored_list};
use crate::geo::Point;
use crate::geo::plane::GridPoint;

/// The course of a street: one line or several, true to a few metres. It borrows from the engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Line<'a>(pub(crate) &'a [u8]);

impl<'a> Line<'a> {
    /// Each of its lines, as its points in order.
    pub fn parts(&self) -> Vec<Vec<Point>> {
        let vertices: Vec<_> = self.vertices().collect();
        let parts = vertices.chunk_by(|_, &(_, starts_line)| !starts_line).filter(|part| part.len() > 1);
        parts.map(|part| part.iter().map(|(vertex, _)| vertex.point()).collect()).collect()
    }

    /// Each with whether a new line starts at it.
    pub(crate) fn vertices(self) -> impl Iterator<Item = (GridPoint, bool)> + Clone + use<'a> {
        stored_list(self.0).scan(GridPoint::default(), |vertex, StoredVertex { step }| {
            *vertex = vertex.plus(GridPoint { lat: step.lat >> 1, lon: step.lon });
            Some((*vertex, step.lat & 1 == 1))
        })
    }

    pub(crate) fn segments(self) -> impl Iterator<Item = [GridPoint; 2]> + Clone + use<'a> {
        let pairs = self.vertices().scan(GridPoint::default(), |before, (vertex, starts_line)| {
            Some(([std::mem::replace(before, vertex), vertex], starts_line))
        });
        pairs.filter_map(|(segment, starts_line)| (!starts_line).then_some(segment))
    }
}

impl fmt::Debug for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Line").field(&self.parts()).finish()
    }
}
