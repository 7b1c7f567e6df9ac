//! Sorts more records than fit in memory: byte strings go in, in any order, and come out sorted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const RUN_BYTES: usize = 64 << 20;
const BUFFER_BYTES: usize = 256 << 10;

/// Takes byte strings in any order, and writes them in sorted runs to files that vanish with the process.
pub struct Sorter {
    folder: PathBuf,
    run_bytes: usize,
    bytes: Vec<u8>,
    /// Each record's first eight bytes, which settle most comparisons, and its range in `bytes`.
    index: Vec<(u64, u32, u32)>,
    runs: Vec<File>,
}

/// Sorted runs, which can be read any number of times.
pub struct Sorted(Vec<File>);

impl Sorter {
    pub fn new(folder: &Path) -> Sorter {
        Sorter { folder: folder.into(), run_bytes: RUN_BYTES, bytes: Vec::new(), index: Vec::new(), runs: Vec::new() }
    }

    /// Adds the record that `parts` make together.
    pub fn push(&mut self, parts: &[&[u8]]) -> Result<()> {
        let start = self.bytes.len();
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        let prefix = std::array::from_fn(|at| self.bytes.get(start + at).copied().unwrap_or(0));
        self.index.push((u64::from_be_bytes(prefix), start as u32, self.bytes.len() as u32));
        if self.bytes.len() + size_of_val(&self.index[..]) >= self.run_bytes { self.spill() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Sorted> {
        self.spill()?;
        Ok(Sorted(self.runs))
    }

    fn spill(&mut self) -> Result<()> {
        self.write_run().with_context(|| format!("cannot write a temporary file in {}", self.folder.display()))
    }

    fn write_run(&mut self) -> io::Result<()> {
        let record = |&(_, start, end): &(u64, u32, u32)| &self.bytes[start as usize..end as usize];
        self.index.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| record(a).cmp(record(b))));
        let mut run = BufWriter::with_capacity(BUFFER_BYTES, tempfile::tempfile_in(&self.folder)?);
        for record in self.index.iter().map(record) {
            run.write_all(&(record.len() as u32).to_le_bytes())?;
            run.write_all(record)?;
        }
        self.runs.push(run.into_inner()?);
        self.bytes.clear();
        self.index.clear();
        Ok(())
    }
}

impl Sorted {
    /// Visits every record in order of its bytes.
    pub fn for_each(&self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut runs: Vec<_> = self.0.iter().map(|run| BufReader::with_capacity(BUFFER_BYTES, run)).collect();
        let mut heads = BinaryHeap::new();
        for (number, run) in runs.iter_mut().enumerate() {
            run.rewind()?;
            let mut record = Vec::new();
            if read_record(run, &mut record)? {
                heads.push(Reverse((record, number)));
            }
        }
        while let Some(mut head) = heads.peek_mut() {
            let Reverse((record, number)) = &mut *head;
            visit(record)?;
            if !read_record(&mut runs[*number], record)? {
                PeekMut::pop(head);
            }
        }
        Ok(())
    }
}

fn read_record(run: &mut BufReader<&File>, record: &mut Vec<u8>) -> io::Result<bool> {
    if run.fill_buf()?.is_empty() {
        return Ok(false);
    }
    let mut len = [0; 4];
    run.read_exact(&mut len)?;
    record.resize(u32::from_le_bytes(len) as usize, 0);
    run.read_exact(record).map(|()| true)
}

#[cfg(test)]
mod tests {
    use super::*;

    // Through the binary, a second run would take 64 MB of input.
    #[test]
    fn many_runs_merge_into_the_order_of_a_plain_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut records: Vec<Vec<u8>> =
            (0..3000).map(|_| (0..random.usize(..14)).map(|_| random.u8(..3)).collect()).collect();
        let mut sorter = Sorter { run_bytes: 2000, ..Sorter::new(&std::env::temp_dir()) };
        records.iter().for_each(|record| sorter.push(&[record]).unwrap());
        let sorted = sorter.finish().unwrap();
        assert!(sorted.0.len() > 20);
        records.sort();
        for _ in 0..2 {
            let mut merged = Vec::new();
            let visit = |record: &[u8]| {
                merged.push(record.to_vec());
                Ok(())
            };
            sorted.for_each(visit).unwrap();
            assert_eq!(merged, records);
        }
    }
}
