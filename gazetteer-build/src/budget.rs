//! A compiler and a size go in, and a pack of the most useful places that fit comes out.

use anyhow::{Context, Result};
use toposift_packs::Row;
use toposift_packs::plane::GridPoint;

use crate::areas::scramble;
use crate::compile::{Compiler, Draft};
use crate::names::Names;
use crate::report::grouped;

/// Equally useful places are taken in an order that scatters them over the map, in this many bits.
const TIE_BITS: u32 = 12;
const RANKS: usize = 256 << TIE_BITS;
/// A pack that fills this share of the budget is not worth another pass.
const FULL_ENOUGH: f64 = 0.97;
const MAX_PASSES: usize = 8;
/// Bounds the correction, for when two passes give nearly the same size.
const MAX_SLOPE: f64 = 10.0;
/// In tenfolds of population: a city of a million loses its foreign names about when villages start to go.
const FOREIGN_NAME_PENALTY: f64 = 5.0;

/// Writes the largest pack found within `budget` bytes.
///
/// Keys share their bytes, so only writing a pack tells its size. Each pass corrects an estimate by the last two results.
pub fn write(compiler: &Compiler, budget: u64) -> Result<Draft> {
    // The estimated size of all places up to each rank.
    let mut estimates = vec![0u64; RANKS + 1];
    compiler.dump.places("Weighing places", |row, names| {
        let (place, foreign_names) = ranks(row);
        estimates[place + 1] += (20 + row.name.len()) as u64;
        for name in names.kept() {
            estimates[if names.is_foreign(name) { foreign_names } else { place } + 1] += 6 + name.key.len() as u64 / 2;
        }
        Ok(true)
    })?;
    for street in &compiler.dump.extract.streets {
        let parts =
            3 * street.lines.iter().map(Vec::len).sum::<usize>() + 6 * street.junctions.len() + 4 * street.houses.len();
        estimates[line_rank(street.length_metres, street.point) + 1] += (50 + 2 * street.name.len() + parts) as u64;
    }
    for line in &compiler.dump.extract.map_lines {
        estimates[line_rank(line.worth_in_metres(), line.points[0]) + 1] += 40 + 3 * line.points.len() as u64;
    }
    (1..=RANKS).for_each(|rank| estimates[rank] += estimates[rank - 1]);
    if estimates[RANKS] == 0 {
        return compiler.write_all();
    }
    let last_within = |estimate: u64| estimates.partition_point(|&sum| sum <= estimate) - 1;
    let write = |cut: usize| {
        let keeps = |row: &Row, names: &mut Names| {
            let (place, foreign_names) = ranks(row);
            if foreign_names >= cut {
                names.drop_foreign();
            }
            place < cut
        };
        compiler.write(keeps, |metres, point| line_rank(metres, point) < cut)
    };

    // The search narrows between a cut that fits, and an estimate that does not.
    let (mut fits, mut too_much) = (last_within(0), u64::MAX);
    let (mut allowance, mut best) = (budget, None);
    let mut previous = (0.0, 0.0);
    for _ in 0..MAX_PASSES {
        let next_step = estimates.get(fits + 1).copied().unwrap_or(u64::MAX);
        if next_step >= too_much {
            break;
        }
        let cut = last_within(allowance.clamp(next_step, too_much - 1));
        let draft = write(cut)?;
        let size = draft.size;
        if size > budget {
            too_much = estimates[cut];
        } else if cut == RANKS || size as f64 >= budget as f64 * FULL_ENOUGH {
            return Ok(draft);
        } else {
            (fits, best) = (cut, Some(draft));
        }
        let latest = (estimates[cut] as f64, size as f64);
        let slope = ((latest.0 - previous.0) / (latest.1 - previous.1)).abs().min(MAX_SLOPE);
        allowance = (latest.0 + (budget as f64 * (1.0 + FULL_ENOUGH) / 2.0 - latest.1) * slope) as u64;
        previous = latest;
    }
    best.with_context(|| format!("no place fits in --max-size of {} bytes", grouped(budget)))
}

/// The ranks of a place and of its names in foreign scripts, from 0 for the most useful.
fn ranks(row: &Row) -> (usize, usize) {
    // In tenfolds of population.
    let by_kind = match (row.feature_class, row.feature_code) {
        (_, "PPLQ" | "PPLW") => 0.0,
        ('A' | 'P', code) if code.ends_with('H') => 0.0,
        ('A', code) if code.starts_with("PCL") => 9.0,
        (_, "ADM1" | "PPLC") => 6.0,
        (_, "PPLA") => 5.0,
        (_, "ADM2" | "PPLA2") => 4.0,
        (_, "ADM3" | "PPLA3" | "AIRP" | "VLC") => 3.0,
        ('A' | 'P', _) | (_, "HSP" | "CMPRF" | "PRT" | "DAM" | "ISL") => 2.0,
        ('H' | 'L' | 'T', _) => 1.0,
        _ => 0.5,
    };
    let by_size = (row.prominence as f64 + 1.0).log10();
    let tenfolds = by_size.max(by_kind) + by_size.min(by_kind) / 10.0 + f64::from(row.alternate_names).ln_1p() / 4.0;
    let identity = if row.geonameid == 0 { (row.point.lat() * 1e5).abs() as u32 } else { row.geonameid };
    (rank(tenfolds + FOREIGN_NAME_PENALTY, identity), rank(tenfolds, identity))
}

/// A street of a kilometre is as useful as a village.
fn line_rank(metres: f64, point: GridPoint) -> usize {
    rank((metres + 10.0).log10() - 1.0 + FOREIGN_NAME_PENALTY, point.lat as u32)
}

/// `identity` is any number that differs between places, and breaks ties.
fn rank(tenfolds: f64, identity: u32) -> usize {
    usize::from(255 - (tenfolds * 15.0) as u8) << TIE_BITS | (scramble(identity) >> (32 - TIE_BITS)) as usize
}
