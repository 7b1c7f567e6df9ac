//! One look at one file.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::de::IgnoredAny;

use super::content::{Content, WINDOW};
use super::inputs::Input;
use super::intake::Intake;
use super::{document, identity, names, stream};
use crate::read::InputFormat;

/// A file that its writer keeps open is taken as it is after this long without a change.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// And any other after this long, since a writer may open it again at once.
pub const SETTLING: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Done,
    /// It has had its turn, and so many bytes are left.
    More(u64),
    /// So many bytes are left, to be looked at again once it has not changed for so long.
    Wait(u64, Duration),
    /// Reported. It is tried again when it changes, and when the station starts.
    Failed,
}

/// What is known of a file's writer.
#[derive(Clone, Copy)]
pub struct Calm {
    pub quiet: Duration,
    pub is_open: bool,
}

impl Calm {
    /// `None` if it has been still for long enough.
    pub fn awaits(self, quiet: Duration, bytes: u64) -> Option<Verdict> {
        let quiet = if self.is_open { PATIENCE } else { quiet };
        (self.quiet < quiet).then_some(Verdict::Wait(bytes, quiet))
    }
}

pub struct Visit<'a> {
    pub input: &'a Input,
    /// With no links in it.
    pub path: &'a Path,
    /// It is no longer at `path`, and was only kept open.
    pub has_left: bool,
    pub calm: Calm,
}

/// A `.json` file that grows by an object on each line must not be read whole each time.
fn opens_as_json_lines(head: &[u8]) -> bool {
    let line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice::<HashMap<String, IgnoredAny>>(line).is_ok_and(|object| !object.contains_key("features"))
}

impl Visit<'_> {
    pub fn key(&self) -> String {
        self.path.to_string_lossy().into()
    }

    fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Its name before any rotation.
    pub fn unrotated(&self) -> String {
        self.input.file_name().unwrap_or_else(|| names::unrotated(&self.file_name()).into())
    }

    pub fn is_rotated(&self) -> bool {
        self.has_left || self.file_name() != self.unrotated()
    }

    pub fn beside(&self, name: &str) -> String {
        self.path.with_file_name(name).to_string_lossy().into()
    }

    /// As the user would spell it.
    pub fn shown(&self) -> String {
        match self.input.file_name() {
            Some(_) if !self.is_rotated() => names::shown(&self.input.path),
            Some(_) => names::shown(&self.input.path.with_file_name(self.file_name())),
            None => names::shown(&self.input.path.join(self.file_name())),
        }
    }

    /// The same, with the name that tells its format.
    pub fn shown_unrotated(&self) -> String {
        match self.input.file_name() {
            Some(_) => names::shown(&self.input.path),
            None if names::tells_format(&self.unrotated()) => names::shown(&self.input.path.join(self.unrotated())),
            None => self.shown(),
        }
    }

    /// Whether it is taken to grow for ever, and so is never complete.
    pub fn is_log(&self) -> bool {
        self.input.file_name().is_some() || names::is_log(&self.unrotated())
    }

    pub fn read(&self, file: File, intake: &mut Intake) -> Result<Verdict> {
        let mut content = Content::new(file)?;
        if content.is_compressed && intake.store.has_read_elsewhere(content.stamp)? {
            intake.store.note_read(&self.key(), content.stamp, None)?;
            return Ok(Verdict::Done);
        }
        let head = content.read(0, WINDOW)?;
        let verdict = match identity::find(self, &mut content, &head, intake)? {
            identity::Found::Verdict(verdict) => verdict,
            identity::Found::Position(mut position) => stream::read(self, &mut content, &head, &mut position, intake)?,
            identity::Found::Nothing if head.is_empty() => Verdict::Done,
            identity::Found::Nothing => {
                let name = PathBuf::from(self.shown_unrotated());
                let (format, encoding) = self.input.reading.recognise(&name, &head)?;
                let is_appended = format == Some(InputFormat::Json) && self.is_log() && opens_as_json_lines(&head);
                let format = if is_appended { Some(InputFormat::Jsonl) } else { format };
                match format.unwrap_or(if self.is_log() { InputFormat::Lines } else { InputFormat::Text }) {
                    InputFormat::Lines | InputFormat::Jsonl | InputFormat::Csv | InputFormat::Tsv => {
                        let mut position = identity::beginning(self, &content);
                        stream::read(self, &mut content, &head, &mut position, intake)?
                    }
                    _ if self.has_left => Verdict::Done,
                    format => document::read(self, &content, format, encoding, intake)?,
                }
            }
        };
        if verdict == Verdict::Done && !self.has_left {
            intake.store.note_read(&self.key(), content.stamp, None)?;
        }
        Ok(verdict)
    }
}
