//! Whole runs: records or decoded frames go in, and their results come out at a destination, in their order.

use std::io;

use super::destination::Destination;
use super::map::Map;
use super::{Output, threads};
use crate::record::Record;
use crate::record::frame::Frame;
use crate::record::job::Job;

/// A format and its destination.
pub struct Writer<'e> {
    pub output: Box<dyn Output + 'e>,
    pub out: Destination,
}

impl Writer<'_> {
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
            let mut written = self.output.begin(&record, &mut self.out);
            let focus = job.parse(&mut parser, &record, |mention| {
                if written.is_ok() {
                    written = self.output.mention(&record, &mention, &mut self.out);
                }
            });
            written?;
            self.output.end(&record, focus, &mut self.out)?;
            self.publish()?;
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
