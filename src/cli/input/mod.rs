//! Cuts files and streams into records.

pub mod geometry;
mod record;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;

pub use record::Record;

const MAX_RECORD_MIB: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum InputFormat {
    /// The whole file is one record
    Text,
    /// Each line is a record
    Lines,
    /// Each line is a JSON object with "text" and, if you like, "id"
    Jsonl,
}

/// The records of one input. An error is one skipped record.
pub struct Source {
    name: String,
    reader: Option<Box<dyn BufRead>>,
    format: InputFormat,
    line: u64,
    /// Whether the next record may be long in coming.
    pub is_stream: bool,
}

impl Source {
    pub fn open(path: &Path, format: Option<InputFormat>) -> Result<Source> {
        let is_standard_input = path == "-";
        let name = if is_standard_input { "stdin".into() } else { path.display().to_string() };
        let (bytes, is_stream): (Box<dyn Read>, _) = if is_standard_input {
            (Box::new(io::stdin()), true)
        } else {
            let file = File::open(path).context(name.clone())?;
            let metadata = file.metadata().context(name.clone())?;
            ensure!(!metadata.is_dir(), "{name}: is a directory");
            (Box::new(file), !metadata.is_file())
        };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let format = format.unwrap_or(match extension.to_str() {
            Some("jsonl" | "ndjson") => InputFormat::Jsonl,
            _ if is_stream => InputFormat::Lines,
            _ => InputFormat::Text,
        });
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Ok(Source { name, reader: Some(Box::new(BufReader::new(decoded))), format, line: 0, is_stream })
    }

    /// The next record's bytes, cut short if they pass the limit.
    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(mut reader) = self.reader.take() else { return Ok(None) };
        let mut bytes = Vec::new();
        let mut limited = (&mut reader).take((MAX_RECORD_MIB << 20) + 1);
        self.line += 1;
        if self.format == InputFormat::Text {
            return limited.read_to_end(&mut bytes).map(|_| Some(bytes));
        }
        if limited.read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if bytes.pop_if(|last| *last == b'\n').is_none() && limited.limit() == 0 {
            reader.skip_until(b'\n')?;
        }
        bytes.pop_if(|last| *last == b'\r');
        self.reader = Some(reader);
        Ok(Some(bytes))
    }

    fn record(&self, bytes: Vec<u8>) -> Result<Record> {
        let id = format!("{}:{}", self.name, self.line);
        ensure!(
            bytes.len() as u64 <= MAX_RECORD_MIB << 20,
            "{id}: the record is over the limit of {MAX_RECORD_MIB} MiB"
        );
        let text = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = self.line + valid.iter().filter(|&&byte| byte == b'\n').count() as u64;
            anyhow!("{}:{line}: the text is not UTF-8", self.name)
        })?;
        if self.format != InputFormat::Jsonl {
            return Ok(Record { id, text, ..Record::default() });
        }
        #[derive(Deserialize)]
        struct Fields<'a> {
            #[serde(borrow)]
            id: Option<&'a RawValue>,
            text: String,
        }
        ensure!(text.trim_start().starts_with('{'), "{id}: expected a JSON object");
        match serde_json::from_str(&text) {
            Ok(Fields { id: own, text }) => {
                let own = own.map(|raw| serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().into()));
                Ok(Record { id: own.unwrap_or(id), text, ..Record::default() })
            }
            Err(error) => bail!("{id}: {}", error.to_string().replace(" at line 1 column", " at column")),
        }
    }
}

impl Iterator for Source {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        loop {
            return match self.read().transpose()? {
                Ok(bytes) if self.format == InputFormat::Jsonl && bytes.trim_ascii().is_empty() => continue,
                Ok(bytes) => Some(self.record(bytes)),
                Err(error) => Some(Err(anyhow!("{}:{}: {error}", self.name, self.line))),
            };
        }
    }
}
