//! An open output, which the thread that writes shares with the thread that hears of a signal.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::thread;
use std::time::Duration;

use super::Pace;
use super::file::OutputFile;
use super::replacement::follow_links;
use crate::write::Error;
use crate::write::overwrite::FileId;

/// How long a stopped run waits for a pipe's reader, and for the end of a record of which the pipe has a part.
const GRACE: Duration = Duration::from_secs(5);

static OPEN: Mutex<Vec<Weak<Sink>>> = Mutex::new(Vec::new());
static IS_STOPPING: AtomicBool = AtomicBool::new(false);

/// Where the output stands after a write.
#[derive(Clone, Copy)]
pub enum Progress {
    InsideRecord,
    /// With the bytes that would make it whole.
    BetweenRecords {
        closing: &'static str,
    },
    Finished,
}

enum Target {
    /// A pipe, a terminal, a device or standard output, from which nothing can be taken back.
    Stream {
        writer: Box<dyn Write + Send>,
        progress: Progress,
    },
    File(OutputFile),
    Closed,
}

pub struct Sink {
    pub name: String,
    pub is_file: bool,
    pub has_old_content: bool,
    is_stream: bool,
    target: Mutex<Target>,
}

/// A panic elsewhere must not keep an output from being closed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Sink {
    pub fn standard_output(name: &str) -> Arc<Sink> {
        Sink::stream(name.into(), Box::new(io::stdout()), FileId::of_standard_output().is_some())
    }

    pub fn open(path: &Path, pace: Pace) -> io::Result<Arc<Sink>> {
        let name = path.display().to_string();
        let is_standard_output = FileId::of(path).is_some_and(|file| Some(file) == FileId::of_standard_output());
        if is_standard_output && follow_links(path).is_none() {
            // Opening /dev/stdout anew would empty a file that the shell appends to.
            return Ok(Sink::standard_output(&name));
        }
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Sink::stream(name, Box::new(File::options().write(true).open(path)?), false));
        }
        // Held while files are made, so that a signal leaves none of them behind.
        let mut open = lock(&OPEN);
        let file = OutputFile::open(path, pace)?;
        let has_old_content = file.has_old_content();
        let target = Mutex::new(Target::File(file));
        let sink = Arc::new(Sink { name, is_file: true, has_old_content, is_stream: false, target });
        open.push(Arc::downgrade(&sink));
        Ok(sink)
    }

    fn stream(name: String, writer: Box<dyn Write + Send>, is_file: bool) -> Arc<Sink> {
        let target = Mutex::new(Target::Stream { writer, progress: Progress::BetweenRecords { closing: "" } });
        let sink = Arc::new(Sink { name, is_file, has_old_content: false, is_stream: true, target });
        lock(&OPEN).push(Arc::downgrade(&sink));
        sink
    }

    /// Its error names the output. It does not return once the process is being stopped and the output is whole.
    pub fn write(&self, bytes: &[u8], after: Progress) -> io::Result<()> {
        let mut target = lock(&self.target);
        while IS_STOPPING.load(Ordering::Relaxed) && target.can_be_closed() {
            drop(target);
            thread::park();
            target = lock(&self.target);
        }
        target.write(bytes, after).map_err(|cause| self.named(cause))
    }

    fn named(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), Error::Io { file: self.name.clone(), cause })
    }

    /// See [`OutputFile::splice`]. `None` for any other output.
    pub fn splice(&self, old: Range<u64>, new: &dyn Fn(&[u8]) -> Vec<u8>) -> io::Result<Option<i64>> {
        match &mut *lock(&self.target) {
            Target::File(file) => file.splice(old, new).map(Some).map_err(|cause| self.named(cause)),
            _ => Ok(None),
        }
    }

    pub fn abandon(&self) {
        lock(&self.target).abandon();
    }

    /// A stream may be blocked for good, so it is closed by a thread that is waited for only so long.
    fn abandon_stream(self: Arc<Sink>) {
        let (done, awaited) = mpsc::channel::<()>();
        let _ = thread::Builder::new().spawn(move || {
            while !lock(&self.target).can_be_closed() {
                thread::sleep(Duration::from_millis(5));
            }
            self.abandon();
            drop(done);
        });
        let _ = awaited.recv_timeout(GRACE);
    }
}

impl Target {
    fn write(&mut self, bytes: &[u8], after: Progress) -> io::Result<()> {
        match self {
            Target::Stream { writer, progress } => {
                // Where a failed write leaves it.
                *progress = Progress::InsideRecord;
                writer.write_all(bytes)?;
                writer.flush()?;
                *progress = after;
            }
            Target::File(file) => file.write(bytes, after)?,
            Target::Closed => return Err(io::Error::other("it is closed")),
        }
        if matches!(after, Progress::Finished) {
            *self = Target::Closed;
        }
        Ok(())
    }

    fn can_be_closed(&self) -> bool {
        !matches!(self, Target::Stream { progress: Progress::InsideRecord, .. })
    }

    /// Leaves the output as whole as it can. True if that is an old file.
    fn abandon(&mut self) -> bool {
        match std::mem::replace(self, Target::Closed) {
            Target::Stream { mut writer, progress: Progress::BetweenRecords { closing } } => {
                let _ = writer.write_all(closing.as_bytes()).and_then(|()| writer.flush());
                false
            }
            Target::File(file) => {
                let is_old = file.has_old_content();
                let _ = file.abandon();
                is_old
            }
            _ => false,
        }
    }
}

/// Closes every output, for a process that is about to end. Gives the names of the old files that are left as they were.
pub fn abandon_all() -> Vec<String> {
    IS_STOPPING.store(true, Ordering::Relaxed);
    let (open, mut kept) = (lock(&OPEN), Vec::new());
    for sink in open.iter().filter_map(Weak::upgrade) {
        if sink.is_stream {
            sink.abandon_stream();
        } else if lock(&sink.target).abandon() {
            kept.push(sink.name.clone());
        }
    }
    // So that no other output is opened.
    std::mem::forget(open);
    kept
}
