//! The file or pipe that results are written to.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::Error;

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

#[cfg(unix)]
fn is_same_file(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path| fs::metadata(path).map(|metadata| (metadata.dev(), metadata.ino())).ok();
    identity(a) == identity(b)
}

#[cfg(not(unix))]
fn is_same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).ok() == fs::canonicalize(b).ok()
}

enum Sink {
    Standard(io::Stdout),
    File { file: File, is_regular: bool, name: String },
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (written, name) = match self {
            Sink::Standard(stdout) => (stdout.write(bytes), "standard output"),
            Sink::File { file, name, .. } => (file.write(bytes), name.as_str()),
        };
        written.map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Sink::Standard(stdout) => stdout.flush(),
            Sink::File { .. } => Ok(()),
        }
    }
}

pub struct Destination {
    sink: BufWriter<Sink>,
    pace: Pace,
}

impl Destination {
    pub fn standard_output(pace: Pace) -> Destination {
        Destination { sink: BufWriter::new(Sink::Standard(io::stdout())), pace }
    }

    /// Leaves what the file holds until [`Destination::truncate`], so that a run that cannot start destroys nothing.
    pub fn file(path: &Path, protected: &[PathBuf], pace: Pace) -> Result<Destination, Error> {
        let name = path.display().to_string();
        if path.is_file() && protected.iter().any(|input| is_same_file(input, path)) {
            return Err(Error::IsInput { file: name });
        }
        match File::options().write(true).create(true).truncate(false).open(path) {
            Ok(file) => {
                Ok(Destination { sink: BufWriter::new(Sink::File { file, is_regular: path.is_file(), name }), pace })
            }
            Err(cause) => Err(Error::Io { file: name, cause }),
        }
    }

    fn regular_file(&self) -> Option<&File> {
        match self.sink.get_ref() {
            Sink::File { file, is_regular: true, .. } => Some(file),
            _ => None,
        }
    }

    pub fn is_file(&self) -> bool {
        self.regular_file().is_some()
            || matches!(self.sink.get_ref(), Sink::Standard(_)) && Path::new("/dev/stdout").is_file()
    }

    pub fn truncate(&mut self) -> io::Result<()> {
        self.regular_file().map_or(Ok(()), |file| file.set_len(0))
    }

    /// Sends on a stream's results so far. A file also gets the `closing` that makes it whole, to be written over by
    /// the next record, so that a map can read it while it grows and after the run is killed.
    pub fn publish(&mut self, closing: &str) -> io::Result<()> {
        if self.pace == Pace::Batch {
            return Ok(());
        }
        let closing = if self.regular_file().is_some() { closing } else { "" };
        self.sink.write_all(closing.as_bytes())?;
        self.sink.flush()?;
        match self.regular_file().filter(|_| !closing.is_empty()) {
            Some(mut file) => file.seek_relative(-(closing.len() as i64)),
            None => Ok(()),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.sink.write_all(bytes)
    }

    /// Only [`publish`](Self::publish) and [`finish`](Self::finish) know when a record is whole.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
