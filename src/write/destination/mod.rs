//! Where results go: a format's bytes go in, and whole records reach a file or a pipe.
//!
//! However a run ends, its output is the old file or a whole new one. A [`Destination`] holds bytes back until their
//! record is whole, its [`sink`] writes them, and [`abandon_all`] closes the output of a run that is told to stop.

mod file;
mod replacement;
mod sink;

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub(super) use replacement::follow_links;
pub use sink::abandon_all;
use sink::{Progress, Sink};

use super::Error;

/// A batch's records are written once they fill this much.
const BATCH_BYTES: usize = 8 << 10;
/// More than this of one record is written before its end, so that memory does not grow with a record.
const MAX_HELD_BYTES: usize = 1 << 20;

/// When a reader of the results needs them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Once all are written.
    Batch,
    /// As they come, since an input is a stream.
    Live,
}

impl Pace {
    /// Only a stream has no size.
    pub fn for_input_size(size: Option<u64>) -> Pace {
        if size.is_some() { Pace::Batch } else { Pace::Live }
    }
}

/// Write a header or a record, then [`publish`](Self::publish) it, and at the end [`finish`](Self::finish).
///
/// Dropped unfinished, it keeps the old file, or else closes the output after the last record that was published.
pub struct Destination {
    sink: Arc<Sink>,
    pace: Pace,
    held: Vec<u8>,
    /// How many bytes come before those.
    sent: u64,
    /// How many of the held bytes are published, with what closes them.
    published: Option<(usize, &'static str)>,
    is_record_partly_sent: bool,
}

impl Destination {
    fn new(sink: Arc<Sink>, pace: Pace) -> Destination {
        Destination { sink, pace, held: Vec::new(), sent: 0, published: None, is_record_partly_sent: false }
    }

    pub(super) fn standard_output(pace: Pace) -> Destination {
        Destination::new(Sink::standard_output("standard output"), pace)
    }

    pub(super) fn file(path: &Path, pace: Pace) -> Result<Destination, Error> {
        let sink = Sink::open(path, pace).map_err(|cause| Error::Io { file: path.display().to_string(), cause })?;
        Ok(Destination::new(sink, pace))
    }

    /// Whether the results end up in a regular file, by name or by redirection.
    pub fn is_file(&self) -> bool {
        self.sink.is_file
    }

    /// The name of the file that the results will replace, if it holds anything.
    pub fn old_file(&self) -> Option<&str> {
        self.sink.has_old_content.then_some(&self.sink.name)
    }

    /// Says that all so far, followed by `closing`, is whole output. A stream's results are sent on at once.
    pub fn publish(&mut self, closing: &'static str) -> io::Result<()> {
        // A format that is written at the end leaves nothing if the run is stopped.
        if self.position() == 0 && self.pace == Pace::Batch {
            return Ok(());
        }
        self.published = Some((self.held.len(), closing));
        let is_due = self.pace == Pace::Live || self.is_record_partly_sent || self.held.len() >= BATCH_BYTES;
        if is_due { self.send_published() } else { Ok(()) }
    }

    /// How many bytes it has been given.
    pub fn position(&self) -> u64 {
        self.sent + self.held.len() as u64
    }

    /// Puts all since `start` in the place of the `old` bytes, as `fit` makes it of both, if the output is a file that
    /// has all up to `start`. Gives how far the bytes after them have moved.
    pub fn move_back(&mut self, start: u64, old: Range<u64>, fit: impl Fn(&[u8], &[u8]) -> Vec<u8>) -> io::Result<i64> {
        if start != self.sent || self.is_record_partly_sent {
            return Ok(0);
        }
        let Some(growth) = self.sink.splice(old, &|old| fit(old, &self.held))? else { return Ok(0) };
        self.held.clear();
        self.sent = self.sent.saturating_add_signed(growth);
        Ok(growth)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.published = None;
        self.sink.write(&self.held, Progress::Finished)
    }

    fn send_published(&mut self) -> io::Result<()> {
        let Some((length, closing)) = self.published.take() else { return Ok(()) };
        self.is_record_partly_sent = false;
        let sent = self.sink.write(&self.held[..length], Progress::BetweenRecords { closing });
        self.held.drain(..length);
        self.sent += length as u64;
        sent
    }

    #[cold]
    fn send_all(&mut self, and_then: &[u8]) -> io::Result<()> {
        self.send_published()?;
        self.is_record_partly_sent = true;
        self.sink.write(&self.held, Progress::InsideRecord)?;
        self.sent += (self.held.len() + and_then.len()) as u64;
        self.held.clear();
        self.sink.write(and_then, Progress::InsideRecord)
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.held.len() + bytes.len() > MAX_HELD_BYTES {
            return self.send_all(bytes);
        }
        self.held.extend_from_slice(bytes);
        Ok(())
    }

    /// Only [`publish`](Self::publish) and [`finish`](Self::finish) know when a record is whole.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        // The run has failed already, and reports that cause.
        let _ = self.send_published();
        self.sink.abandon();
    }
}

/// Writes a report or the like, which has no records: the file becomes all of it, or stays as it was.
///
/// The error is the bare cause, for the caller to name the file.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = Destination::new(Sink::open(path, Pace::Batch)?, Pace::Batch);
    write(&mut out).and_then(|()| out.finish()).map_err(|error| match error.downcast::<Error>() {
        Ok(Error::Io { cause, .. }) | Err(cause) => cause,
        Ok(other) => io::Error::other(other),
    })
}
