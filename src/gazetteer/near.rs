//! A point goes in, and the nearest places come out. The pack's circles spare it a look at most records.

use super::layout::{CIRCLE_LEN, PLACES_A_CIRCLE, Record};
use super::{Entry, Gazetteer};
use crate::geo::{Kernel, Point};
use crate::pack::field;

/// The kernels' distances may be this much too long.
const KERNEL_SLACK: f32 = 1.002;

impl Gazetteer {
    /// The `count` nearest places that `wanted` accepts, nearest first.
    pub fn near(&self, point: Point, count: usize, wanted: impl FnMut(&Entry) -> bool) -> Vec<Entry> {
        self.near_among(point, count, f32::INFINITY, |_| true, wanted)
    }

    /// The same, of those within about `reach_km` whose records `may_be_wanted`, which is much quicker to ask.
    pub(super) fn near_among(
        &self,
        point: Point,
        count: usize,
        reach_km: f32,
        may_be_wanted: impl Fn(Record) -> bool,
        mut wanted: impl FnMut(&Entry) -> bool,
    ) -> Vec<Entry> {
        let kernel = Kernel::detect();
        let mut nearest: Vec<(f32, Entry)> = Vec::new();
        let mut reach = if count == 0 { f32::NEG_INFINITY } else { reach_km * KERNEL_SLACK };
        let (mut lats, mut lons, mut km) = ([0.0; PLACES_A_CIRCLE], [0.0; PLACES_A_CIRCLE], [0.0; PLACES_A_CIRCLE]);
        for (gap, layer, first) in self.circles_by_gap(point, reach) {
            if gap > reach * KERNEL_SLACK {
                break;
            }
            let records = self.layers[layer].records().iter().skip(first).take(PLACES_A_CIRCLE);
            for (lane, &record) in records.clone().enumerate() {
                [lats[lane], lons[lane]] = Record(record).point().to_f32();
            }
            kernel.distances(point.to_f32(), &lats, &lons, &mut km);
            for (index, (&record, km)) in (first..).zip(records.zip(km)) {
                if km <= reach && may_be_wanted(Record(record)) {
                    nearest.extend(self.newest(layer, index as u32).filter(&mut wanted).map(|entry| (km, entry)));
                }
            }
            // Trimming only when half as many again have gathered keeps a large `count` cheap.
            if nearest.len() > count.saturating_add(count / 2) {
                keep_nearest(&mut nearest, count);
                reach = nearest.last().map_or(reach, |&(km, _)| km);
            }
        }
        keep_nearest(&mut nearest, count);
        nearest.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Every place within `km` of `point`.
    pub fn within(&self, point: Point, km: f32) -> Vec<Entry> {
        let runs = self.circles_by_gap(point, km).into_iter();
        let places =
            runs.flat_map(|(_, layer, first)| (first..first + PLACES_A_CIRCLE).map(move |index| (layer, index as u32)));
        let is_near = |&(layer, index): &(usize, u32)| {
            self.layers[layer].record(index).is_some_and(|record| record.point().distance_km(point) <= km.into())
        };
        places.filter(is_near).filter_map(|(layer, index)| self.newest(layer, index)).collect()
    }

    /// Every place that `wanted` accepts.
    pub fn all_where(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let layers = self.layers.iter().enumerate();
        let places = layers.flat_map(|(layer, pack)| (0..pack.records().len() as u32).map(move |index| (layer, index)));
        let is_wanted =
            |&(layer, index): &(usize, u32)| self.stored_entry(layer, index).is_some_and(|entry| wanted(&entry));
        places.filter(is_wanted).filter_map(|(layer, index)| self.newest(layer, index)).collect()
    }

    /// `None` if a later layer replaces it.
    fn newest(&self, layer: usize, index: u32) -> Option<Entry> {
        self.entry(layer, index).filter(|entry| usize::from(entry.layer) == layer)
    }

    /// For each run of places that may come within `reach_km`: the least distance that any of them can have, its layer
    /// and its first index.
    pub(super) fn circles_by_gap(&self, point: Point, reach_km: f32) -> Vec<(f32, usize, usize)> {
        let mut runs = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            let circles = layer.circles.as_chunks::<CIRCLE_LEN>().0;
            let degrees = |at| -> Vec<f32> {
                circles.iter().map(|circle| f32::from(i16::from_le_bytes(field(circle, at))) / 100.0).collect()
            };
            let mut km = vec![0.0; circles.len()];
            Kernel::detect().distances(point.to_f32(), &degrees(0), &degrees(2), &mut km);
            let gaps = circles.iter().zip(km).enumerate().map(|(run, (circle, km))| {
                let radius = f32::from(u16::from_le_bytes(field(circle, 4)));
                (km / KERNEL_SLACK - radius - 0.01, index, run * PLACES_A_CIRCLE)
            });
            runs.extend(gaps.filter(|&(gap, ..)| gap <= reach_km));
        }
        runs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        runs
    }
}

fn keep_nearest(nearest: &mut Vec<(f32, Entry)>, count: usize) {
    nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.identity().cmp(&b.1.identity())));
    nearest.truncate(count);
}
