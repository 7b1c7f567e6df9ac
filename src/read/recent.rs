//! Tells a feed's item or a radio's packet that has come before in this run.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use crate::record::Record;
use crate::record::geometry::Geometry;

/// The latest feed items, in bounded memory.
#[derive(Default)]
pub struct RecentItems {
    hasher: RandomState,
    newer: HashSet<u64>,
    older: HashSet<u64>,
}

impl RecentItems {
    const KEPT: usize = 20_000;

    /// An item that comes again with other words, times or geometry is an update, and so is new.
    pub fn is_new(&mut self, record: &Record) -> bool {
        if self.newer.len() == RecentItems::KEPT {
            self.older = std::mem::take(&mut self.newer);
        }
        let extent = record.geometry.as_ref().map(Geometry::extent);
        let extent = extent.map(|(centre, km)| [centre.lat(), centre.lon(), km].map(f64::to_bits));
        let times = (&record.time, &record.alert.expires);
        let hash = match &record.identity {
            Some(identity) => self.hasher.hash_one((identity, record.words().trim())),
            None => self.hasher.hash_one((&record.id, &record.text, times, record.caveat(), extent)),
        };
        self.newer.insert(hash) && !self.older.contains(&hash)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_remembered_while_so_many_others_come_and_then_forgotten() {
        let item = |id: usize| Record { id: id.to_string(), ..Record::default() };
        for (others, is_new) in [(RecentItems::KEPT, false), (2 * RecentItems::KEPT, true)] {
            let mut recent = RecentItems::default();
            assert!((0..=others).all(|id| recent.is_new(&item(id))));
            assert_eq!(recent.is_new(&item(0)), is_new);
        }
    }
}
