//! Whole runs: records or decoded frames go in, and their results come out at a destination, in their order.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use super::destination::Destination;
use super::map::Map;
use super::{Output, threads};
use crate::record::endings::{MAX_REVOCABLE, Revision};
use crate::record::frame::Frame;
use crate::record::job::Job;
use crate::record::{PlaceJson, Record};

/// A format and its destination.
pub struct Writer<'e> {
    pub output: Box<dyn Output + 'e>,
    pub out: Destination,
    /// Where the current record's bytes start.
    start: u64,
    /// Where those of the alerts that may yet be withdrawn lie.
    revocable: BTreeMap<u64, Range<u64>>,
}

impl<'e> Writer<'e> {
    pub fn new(output: Box<dyn Output + 'e>, out: Destination) -> Self {
        Writer { output, out, start: 0, revocable: BTreeMap::new() }
    }

    pub fn run(mut self, job: &Job, records: impl Iterator<Item = Record>, threads: usize) -> io::Result<()> {
        self.output.header(&mut self.out)?;
        self.publish()?;
        match threads {
            1 => self.run_on_this_thread(job, records)?,
            _ => threads::run(job, records, &mut self, threads)?,
        }
        self.output.footer(&mut self.out)?;
        self.out.finish()
    }

    fn run_on_this_thread(&mut self, job: &Job, records: impl Iterator<Item = Record>) -> io::Result<()> {
        let mut parser = job.engine.parser();
        for record in records {
            let mut written = self.begin(&record);
            let focus = job.parse(&mut parser, &record, |mention| {
                if written.is_ok() {
                    written = self.output.mention(&record, &mention, &mut self.out);
                }
            });
            written?;
            self.end(&record, focus)?;
            self.publish()?;
        }
        Ok(())
    }

    pub(super) fn begin(&mut self, record: &Record) -> io::Result<()> {
        if matches!(record.revision, Revision::Withdrawal(_)) {
            self.publish()?;
        }
        self.start = self.out.position();
        self.output.begin(record, &mut self.out)
    }

    /// In a file, a withdrawn alert takes the place of its live self. Elsewhere it can only follow that.
    pub(super) fn end(&mut self, record: &Record, focus: Option<PlaceJson>) -> io::Result<()> {
        self.output.end(record, focus, &mut self.out)?;
        match record.revision {
            Revision::Final => {}
            Revision::Revocable(number) => {
                self.revocable.insert(number, self.start..self.out.position());
                if self.revocable.len() > 2 * MAX_REVOCABLE {
                    self.revocable.pop_first();
                }
            }
            Revision::Withdrawal(number) => {
                let Some(old) = self.revocable.remove(&number).filter(|old| !old.is_empty()) else { return Ok(()) };
                let growth = self.out.move_back(self.start, old, |old, new| self.output.in_place_of(old, new))?;
                for (_, later) in self.revocable.range_mut(number..) {
                    *later = later.start.saturating_add_signed(growth)..later.end.saturating_add_signed(growth);
                }
            }
        }
        Ok(())
    }

    pub(super) fn publish(&mut self) -> io::Result<()> {
        self.out.publish(self.output.closing())
    }
}

/// The first error among the frames ends the run.
pub fn write_frames<'e, E: From<io::Error>>(
    frames: impl Iterator<Item = Result<Frame<'e>, E>>,
    mut map: Box<dyn Map>,
    mut out: Destination,
) -> Result<(), E> {
    map.header(&mut out)?;
    for frame in frames {
        map.frame(&frame?, &mut out)?;
        out.publish(map.closing())?;
    }
    map.footer(&mut out)?;
    Ok(out.finish()?)
}
