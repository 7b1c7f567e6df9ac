//! A file as it is at one turn: what its name says of it, and what is known of its writer.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use encoding_rs::Encoding;
use serde::de::IgnoredAny;

use super::inputs::Input;
use super::intake::set_standing;
use super::names;
use crate::read::{self, InputFormat};
use crate::station::reading::{Reading, Stamp, Standing};
use crate::station::store;
use crate::station::system::path_key;

/// A file that its writer keeps open is taken as it is after this long without a change.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// And any other after this long, since a writer may open it again at once.
pub const SETTLING: Duration = Duration::from_millis(300);

/// How a file's turn has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Done,
    /// So many bytes are left for its next turn.
    More(u64),
    /// It is on its way to its newest bytes, and keeps its place in the queue.
    Seeking,
    /// So many bytes are left, to be looked at again after so long, or when it changes.
    Wait(u64, Duration),
    /// Reported. It is tried again when it changes, and when the station starts or reloads.
    Failed,
}

/// Why a file's turn could not be finished.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Nothing of the file can be read.
    #[error(transparent)]
    Content(#[from] read::Error),
}

pub struct Sighting<'a> {
    pub input: &'a Input,
    /// Where it was last seen, with no links in that.
    pub path: &'a Path,
    /// The same as the user would spell it.
    pub shown: Rc<str>,
    pub stamp: Stamp,
    /// Whether it is still there.
    pub standing: Standing,
    /// How long ago it was first noticed.
    pub age: Duration,
    /// How long it has not changed.
    pub quiet: Duration,
    /// It has been seen to shrink since it was last read, so it has been written anew.
    pub was_shorter: bool,
    /// It has been written to while the station was running.
    pub is_live: bool,
    /// The station is ending, and will not find it again.
    pub is_last_chance: bool,
    /// A writer has it open.
    pub is_open: bool,
}

/// A `.json` file that grows by an object on each line must not be read whole each time.
fn opens_as_json_lines(head: &[u8]) -> bool {
    let line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice::<HashMap<String, IgnoredAny>>(line).is_ok_and(|object| !object.contains_key("features"))
}

impl Sighting<'_> {
    /// `None` once it has been closed and still for `quiet`, or else still for [`PATIENCE`].
    pub fn wait_for(&self, quiet: Duration, bytes: u64) -> Option<Outcome> {
        let quiet = match self.standing {
            _ if self.is_last_chance => Duration::ZERO,
            _ if self.is_open => PATIENCE,
            // No writer can open it again.
            Standing::Removed | Standing::Replaced => Duration::ZERO,
            _ => quiet,
        };
        (self.quiet < quiet).then(|| Outcome::Wait(bytes, quiet - self.quiet))
    }

    pub fn key(&self) -> String {
        path_key(self.path)
    }

    fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Its name before any rotation.
    fn unrotated(&self) -> String {
        self.input.file_name().unwrap_or_else(|| names::unrotated(&self.file_name()).into())
    }

    pub fn is_rotated(&self) -> bool {
        self.file_name() != self.unrotated()
    }

    /// Its path before any rotation.
    pub fn family(&self) -> PathBuf {
        if self.is_rotated() { self.path.with_file_name(self.unrotated()) } else { self.path.into() }
    }

    /// The paths of the logs that its name could make it a copy of.
    pub fn originals(&self) -> impl Iterator<Item = PathBuf> {
        let numbered =
            names::original(&self.unrotated()).filter(|name| self.input.file_name().is_none() && names::is_log(name));
        self.is_rotated().then(|| self.family()).into_iter().chain(numbered.map(|name| self.path.with_file_name(name)))
    }

    /// As the user would spell it, with the name that tells its format.
    pub fn shown_unrotated(&self) -> String {
        match self.input.file_name() {
            Some(_) => names::shown(&self.input.path),
            None if names::tells_format(&self.unrotated()) => names::shown(&self.input.path.join(self.unrotated())),
            None => self.shown.to_string(),
        }
    }

    /// Whether it is taken to grow for ever, and so is never complete.
    pub fn is_log(&self) -> bool {
        self.input.file_name().is_some() || names::is_log(&self.unrotated())
    }

    pub fn error(&self, cause: impl Into<read::Cause>) -> read::Error {
        read::Error::in_file(&self.shown, cause)
    }

    /// Of a file that is new, and opens with `head`.
    pub fn format(&self, head: &[u8]) -> Result<(InputFormat, Option<&'static Encoding>), read::Error> {
        let name = PathBuf::from(self.shown_unrotated());
        let (format, encoding) = self.input.reading.recognise(&name, head).map_err(|cause| self.error(cause))?;
        let format = match format {
            Some(InputFormat::Json) if self.is_log() && opens_as_json_lines(head) => InputFormat::Jsonl,
            Some(format) => format,
            None if self.is_log() => InputFormat::Lines,
            None => InputFormat::Text,
        };
        Ok((format, encoding))
    }

    /// Makes `reading` say where and how its file is now.
    pub fn describe(&self, reading: &mut Reading) {
        (reading.path, reading.stamp) = (self.key(), self.stamp);
        set_standing(reading, self.standing);
    }
}
