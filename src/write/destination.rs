//! Where results go, and in which format.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::{Output, OutputFormat};
use crate::read::files::Paths;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArguments {
    /// Write to this file in place of standard output. Its extension picks the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: by the extension of --output; else jsonl, or table for `parse` on a terminal]
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true)]
    output_format: Option<OutputFormat>,
    /// The separator in CSV output: one character, or "tab" [default: a comma, or a tab for a .tsv file]
    #[arg(long, value_name = "CHAR", value_parser = separator)]
    csv_delimiter: Option<u8>,
    /// Start CSV output with a byte-order mark, without which Excel garbles accents
    #[arg(long)]
    pub csv_bom: bool,
}

fn separator(spelling: &str) -> Result<u8, &'static str> {
    match spelling.as_bytes() {
        b"tab" | b"\\t" | b"\t" => Ok(b'\t'),
        &[byte @ (b',' | b';' | b'|')] => Ok(byte),
        _ => Err("expected one of , ; | or \"tab\""),
    }
}

impl OutputArguments {
    fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    fn extension(&self) -> Option<String> {
        Some(self.path()?.extension()?.to_string_lossy().to_lowercase())
    }

    pub fn csv_delimiter(&self) -> u8 {
        self.csv_delimiter.unwrap_or(if self.extension().as_deref() == Some("tsv") { b'\t' } else { b',' })
    }

    pub fn format(&self, on_a_terminal: OutputFormat) -> Result<OutputFormat> {
        let by_extension = |extension: &str| match extension {
            "txt" => Some(OutputFormat::Table),
            "ndjson" => Some(OutputFormat::Jsonl),
            "json" => Some(OutputFormat::Geojson),
            "tsv" => Some(OutputFormat::Csv),
            "htm" => Some(OutputFormat::Html),
            _ => OutputFormat::from_str(extension, true).ok(),
        };
        match (self.output_format, self.extension()) {
            (Some(format), _) => Ok(format),
            (None, Some(extension)) => by_extension(&extension)
                .with_context(|| format!("no output format has the extension .{extension}; give --output-format")),
            (None, None) if self.path().is_none() && io::stdout().is_terminal() => Ok(on_a_terminal),
            (None, None) => Ok(OutputFormat::Jsonl),
        }
    }

    /// Leaves what the file holds until [`Destination::truncate`], so that a run that cannot start destroys nothing.
    pub fn open(&self, format: OutputFormat, inputs: &Paths) -> Result<Destination> {
        let is_live = inputs.size().is_none();
        let Some(path) = self.path() else {
            let is_binary = format == OutputFormat::Postcard;
            ensure!(!(is_binary && io::stdout().is_terminal()), "postcard is binary; give --output or use a pipe");
            return Ok(Destination { sink: BufWriter::new(Sink::Standard(io::stdout())), is_live });
        };
        let name = path.display().to_string();
        let is_read = |input| path.is_file() && is_same_file(input, path);
        ensure!(!inputs.real().any(is_read), "{name}: is an input too, and writing would destroy it");
        let file = File::options().write(true).create(true).truncate(false).open(path).context(name.clone())?;
        Ok(Destination { sink: BufWriter::new(Sink::File { file, is_regular: path.is_file(), name }), is_live })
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
    /// Whether an input is a stream.
    is_live: bool,
}

impl Destination {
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
        if !self.is_live {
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

/// A format and its destination.
pub struct Writer<'e> {
    pub output: Box<dyn Output + 'e>,
    pub out: Destination,
}

impl Writer<'_> {
    pub fn publish(&mut self) -> io::Result<()> {
        self.out.publish(self.output.closing())
    }
}
