//! Joins a text message's parts. Each part's file gives the whole message, and the store keeps that once.
//!
//! So nothing is held in memory alone, and a part that comes late has the message stored again, whole.

use std::path::Path;
use std::time::{Duration, SystemTime};

use encoding_rs::Encoding;

use super::sighting::{Outcome, Sighting};
use super::text;
use crate::read::sms::{self, Part};
use crate::record::Record;
use crate::station::batch::Repeats;
use crate::station::reading::{Standing, hash};
use crate::station::system;

/// How long after its newest part a message is taken: if a part seems to be missing, and if none does.
const WAIT_FOR_MISSING: Duration = Duration::from_secs(8);
const WAIT_FOR_MORE: Duration = Duration::from_millis(1200);
const RETRY: Duration = Duration::from_millis(400);

/// The parts in the folder that belong with the file whose turn it is.
pub struct Multipart(Vec<Part>);

impl Multipart {
    pub fn of(file: &Sighting) -> Option<Multipart> {
        let size = |path: &Path| {
            if path == file.path { Some(file.stamp.size) } else { system::stamp_at(path).map(|stamp| stamp.size) }
        };
        Some(Multipart(Part::of(file.path)?.message(&size)))
    }

    pub fn wait(&self, file: &Sighting) -> Option<Outcome> {
        let last = self.0.last()?;
        let stamps = self.0.iter().filter_map(|part| system::stamp_at(&part.path));
        let newest = stamps.map(|stamp| stamp.modified).max()?;
        let is_full = last.is_full(&|path| system::stamp_at(path).map(|stamp| stamp.size));
        let wanted = if is_full || usize::from(last.number) >= self.0.len() { WAIT_FOR_MISSING } else { WAIT_FOR_MORE };
        // The clock may have been set back since.
        let age =
            u64::try_from(system::nanoseconds(SystemTime::now()) - newest).map_or(file.quiet, Duration::from_nanos);
        let can_wait = file.standing == Standing::AtItsPath && !file.is_last_chance;
        (can_wait && age < wanted).then(|| Outcome::Wait(file.stamp.size, RETRY.min(wanted - age)))
    }

    /// A part that cannot be read is left out, and is reported in its own turn.
    pub fn join(&self, file: &Sighting, own: Record, encoding: Option<&'static Encoding>) -> (Record, Repeats) {
        let mut files = String::new();
        let read = |part: &Part| {
            let (record, stamp) = if part.path == file.path {
                (own.clone(), file.stamp)
            } else {
                let (bytes, stamp) = system::open_ordinary(&part.path).ok()??;
                (text::records(file, &part.path, bytes, encoding).ok()?.0.pop()?, stamp)
            };
            files +=
                &format!("{} {} {:?} {}\n", part.path.display(), stamp.file.inode, stamp.file.born, stamp.modified);
            Some((part.number, record))
        };
        let whole = sms::joined(self.0.iter().filter_map(read)).unwrap_or(own);
        let key = hash((files + &whole.text).as_bytes());
        (whole, if self.0.len() > 1 { Repeats::Anywhere { key } } else { Repeats::Never })
    }
}
