//! Gathers the facts that [`identity`](super::identity) decides on: a file goes in, and the reading to go on with comes out.

use std::cmp::Reverse;
use std::fs;
use std::rc::Rc;
use std::time::Duration;

use super::content::{CHECKED_WHEN_GROWN, CHECKED_WHEN_REWRITTEN, Content, WINDOW};
use super::identity::{self, Activity, Evidence, Identity, Kinship, Likeness, Original, identify};
use super::intake::Intake;
use super::queue::Queue;
use super::sighting::{Fault, Outcome, PATIENCE, SETTLING, Sighting};
use crate::station::reading::{Edition, Mark, Progress, Reading, Stamp, Standing};
use crate::station::store::{self, Lookup};
use crate::station::system::{self, path_key, path_of_key};

/// A write changes a file's time a moment before its size.
const WRITING_TIME: Duration = Duration::from_millis(20);
const RETRY: Duration = Duration::from_millis(100);

pub enum Ancestry {
    /// It carries on this reading, which has been saved.
    Continues(i64),
    New(Box<Predecessor>),
    Undecided(Outcome),
}

/// What came before a new reading.
#[derive(Default)]
pub struct Predecessor {
    /// The same file with its earlier content.
    pub own: Option<Reading>,
    /// The last other file under its path.
    other: Option<Reading>,
    /// It begins as a file that has been read did, without being shown to be that.
    is_in_doubt: bool,
}

/// `standing` is the file's own. One that is at its path is not the file that was seen to be removed, though it be a link to that.
pub fn own_reading(
    path: &str,
    stamp: Stamp,
    standing: Standing,
    intake: &Intake,
) -> Result<Option<Reading>, store::Error> {
    let is_own = |reading: &Reading| match reading.standing {
        Standing::Emptied => false,
        Standing::Removed | Standing::Replaced if standing != Standing::AtItsPath => reading.stamp.file == stamp.file,
        _ => identity::is_same_file(reading, path, stamp),
    };
    match intake.readings(Lookup::Inode(stamp.file.inode))?.into_iter().find(is_own) {
        None => Ok(intake.readings(Lookup::Path(path))?.into_iter().find(is_own)),
        own => Ok(own),
    }
}

fn evidence(bytes: u64) -> Evidence {
    if bytes < WINDOW as u64 { Evidence::Short } else { Evidence::Long }
}

fn has_different_lines(head: &[u8], mark: Mark) -> bool {
    let mut lines = head[..head.len().min(mark.bytes as usize)].split_inclusive(|&byte| byte == b'\n');
    lines.next().is_some_and(|first| lines.any(|line| line != first))
}

fn busy_if(is_busy: bool) -> Activity {
    if is_busy { Activity::Busy } else { Activity::Settled }
}

pub struct Search<'a, 'i> {
    pub file: &'a Sighting<'a>,
    pub content: &'a mut Content,
    /// The other files that are being followed.
    pub queue: &'a Queue,
    pub intake: &'a mut Intake<'i>,
}

impl Search<'_, '_> {
    pub fn run(mut self, own: Option<Reading>) -> Result<Ancestry, Fault> {
        let mut predecessor = Predecessor { own, ..Predecessor::default() };
        if predecessor.own.is_none() {
            predecessor.other = self.intake.readings(Lookup::Path(&self.file.key()))?.into_iter().next();
        }
        if let Some(ancestry) = self.under_its_name(&mut predecessor)? {
            return Ok(ancestry);
        }
        let is_first_content = predecessor.own.as_ref().is_none_or(|own| own.progress == Progress::Empty);
        if is_first_content && let Some(ancestry) = self.as_a_copy(&mut predecessor)? {
            return Ok(ancestry);
        }
        Ok(Ancestry::New(Box::new(predecessor)))
    }

    fn undecided(&self, wait: Duration) -> Option<Ancestry> {
        Some(Ancestry::Undecided(Outcome::Wait(self.file.stamp.size, wait)))
    }

    /// Compares it with its own earlier content, or with the file that had its path.
    fn under_its_name(&mut self, predecessor: &mut Predecessor) -> Result<Option<Ancestry>, Fault> {
        let file = self.file;
        let (reading, kinship) = match (&predecessor.own, &predecessor.other) {
            (Some(own), _) => (own, identity::own_kinship(own, file.stamp)),
            (None, Some(other)) => (other, identity::successor_kinship(other, file.stamp)),
            (None, None) => return Ok(None),
        };
        let is_own = predecessor.own.is_some();
        // The news of what became of the other file may be on its way.
        let awaits_news = !is_own && reading.standing == Standing::AtItsPath && file.age < SETTLING;
        if awaits_news || is_own && kinship == Kinship::Namesake && file.quiet < WRITING_TIME {
            return Ok(self.undecided(WRITING_TIME));
        }
        let Some(position) = reading.position().filter(|position| position.front.bytes > 0) else { return Ok(None) };
        let has_grown = kinship == Kinship::Itself && !file.was_shorter;
        let (likeness, _) =
            self.content.likeness(position, if has_grown { CHECKED_WHEN_GROWN } else { CHECKED_WHEN_REWRITTEN })?;
        let is_busy = match likeness {
            Likeness::HoldsAll => !is_own && self.queue.is_reading(reading.stamp.file),
            _ if file.stamp.size == 0 => file.wait_for(SETTLING, 0).is_some(),
            _ => file.quiet < SETTLING,
        };
        Ok(match identify(kinship, likeness, evidence(position.front.bytes), busy_if(is_busy)) {
            Identity::Undecided if file.stamp.size == 0 => file.wait_for(SETTLING, 0).map(Ancestry::Undecided),
            Identity::Undecided => self.undecided(RETRY),
            Identity::Grown if is_own => Some(Ancestry::Continues(reading.id)),
            Identity::Grown | Identity::Rotated => Some(self.inherit(reading.clone(), position.front, true)),
            Identity::New => {
                predecessor.is_in_doubt = likeness == Likeness::HoldsAll && kinship != Kinship::Stranger;
                None
            }
        })
    }

    /// Compares it with the logs that its name could make it a copy of.
    fn as_a_copy(&mut self, predecessor: &mut Predecessor) -> Result<Option<Ancestry>, Fault> {
        let (file, is_compressed) = (self.file, self.content.is_compressed);
        let uncompressed = is_compressed.then(|| file.path.with_extension(""));
        if file.originals().chain(uncompressed).any(|path| self.queue.has_unseen_at(&path)) {
            return Ok(self.undecided(RETRY));
        }
        let mut alike = Vec::new();
        for family in file.originals() {
            for reading in self.intake.readings(Lookup::Family(&path_key(&family)))? {
                // Rotation compresses a file under any name, but copies only the current one.
                let may_be_copied = !reading.path.ends_with(".gz") && (is_compressed || reading.path == reading.family);
                let Some(position) = reading.position().filter(|position| may_be_copied && position.front.bytes > 0)
                else {
                    continue;
                };
                match self.content.likeness(position, CHECKED_WHEN_GROWN)? {
                    (Likeness::Differs, _) => {}
                    (likeness, mark) => alike.push((reading, likeness, mark)),
                }
            }
        }
        alike.sort_by_key(|(reading, likeness, mark)| {
            (Reverse(mark.bytes), *likeness != Likeness::HoldsAll, reading.id)
        });
        for (reading, likeness, mark) in alike {
            // A copy that stops inside a line is still being made.
            let stops_inside_a_line = likeness == Likeness::HoldsPart
                && self.content.head.len() < WINDOW
                && mark.bytes < self.content.head.len() as u64;
            let wait = file.wait_for(SETTLING, file.stamp.size);
            let is_busy = wait.is_some() || self.queue.is_reading(reading.stamp.file);
            let original = match original(&reading)? {
                // A later log may well say "help" again, but not all of several different lines.
                Original::Superseded if has_different_lines(&self.content.head, mark) => Original::Emptied,
                original => original,
            };
            let kinship = identity::copy_kinship(&reading, original, file.stamp, is_compressed);
            match identify(kinship, likeness, evidence(mark.bytes), busy_if(is_busy)) {
                Identity::Undecided => return Ok(wait.map(Ancestry::Undecided).or(self.undecided(RETRY))),
                _ if stops_inside_a_line && kinship == Kinship::Copy && file.quiet < PATIENCE => {
                    return Ok(Some(Ancestry::Undecided(Outcome::Wait(0, PATIENCE - file.quiet))));
                }
                Identity::Grown | Identity::Rotated if mark.bytes > 0 => {
                    predecessor.own.iter().for_each(|empty| self.intake.batch.forget(empty.id));
                    return Ok(Some(self.inherit(reading, mark, kinship == Kinship::Heir)));
                }
                _ => predecessor.is_in_doubt |= mark.bytes > 0 && !reading.has_heir,
            }
        }
        Ok(None)
    }

    /// Gives the file a reading of its own that goes on from `mark` of another's.
    fn inherit(&mut self, other: Reading, mark: Mark, is_heir: bool) -> Ancestry {
        let mut reading = Reading {
            id: self.intake.batch.new_reading_id(),
            is_finished: false,
            has_heir: false,
            ended: None,
            ..other.clone()
        };
        self.file.describe(&mut reading);
        if let Progress::Stream(position) = &mut reading.progress {
            position.rewind(mark);
        }
        if is_heir {
            self.intake.batch.save(Reading { has_heir: true, ..other });
        }
        let id = reading.id;
        self.intake.batch.save(reading);
        Ancestry::Continues(id)
    }
}

/// Looks for the file of a stream's reading, at its path and then under any name beside that.
fn original(reading: &Reading) -> Result<Original, Fault> {
    let emptied = || {
        let (current, known) = (system::stamp_at(&path_of_key(&reading.family)), reading.stamp.file);
        let is_current = current.is_some_and(|current| {
            current.file.inode == known.inode && (known.born.is_none() || current.file == known)
        });
        if is_current { Original::Emptied } else { Original::Superseded }
    };
    match reading.standing {
        Standing::Emptied => return Ok(emptied()),
        Standing::Removed | Standing::Replaced => return Ok(Original::Gone),
        Standing::AtItsPath | Standing::Moved => {}
    }
    let path = path_of_key(&reading.path);
    let beside = path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let is_it = |path: &std::path::PathBuf| {
        system::stamp_at(path).is_some_and(|stamp| {
            stamp.file.inode == reading.stamp.file.inode && identity::is_same_file(reading, &path_key(path), stamp)
        })
    };
    let found = std::iter::once(path.clone()).chain(beside.map(|entry| entry.path())).find(is_it);
    let (Some(found), Some(position)) = (found, reading.position()) else { return Ok(Original::Gone) };
    let Ok(Some((file, stamp))) = system::open_ordinary(&found) else { return Ok(Original::Gone) };
    let is_intact = stamp.has_content_of(reading.stamp)
        || Content::new(Rc::new(file))
            .and_then(|mut content| content.likeness(position, 0))
            .map_or(true, |(likeness, _)| likeness == Likeness::HoldsAll);
    Ok(if is_intact { Original::Intact } else { emptied() })
}

impl Predecessor {
    /// The reading that follows it, not yet saved. What it outdates is forgotten, or kept to know its copies by.
    pub fn succeed(self, file: &Sighting, progress: Progress, intake: &mut Intake) -> Reading {
        let id = intake.batch.new_reading_id();
        let same_source = self.own.as_ref().or(self.other.as_ref().filter(|other| identity::was_replaced(other)));
        let since = same_source.map_or(id, |before| match before.is_finished && before.progress != Progress::Empty {
            true => before.edition.number,
            false => before.edition.since,
        });
        let source = same_source.map_or(id, |before| before.edition.source);
        if self.is_in_doubt {
            let doubt = "it begins as an earlier file did, but may be new; lines that both have may be stored twice";
            intake.health.log.say(format_args!("{}: {doubt}", file.shown));
        }
        match self.own {
            Some(own) if own.position().is_some_and(|position| position.front.bytes > 0) => {
                intake.set_standing(own, Standing::Emptied)
            }
            Some(own) => intake.batch.forget(own.id),
            None => {}
        }
        match self.other {
            Some(other) if other.position().is_none() && other.ended.is_some() => intake.batch.forget(other.id),
            Some(other) if other.standing == Standing::AtItsPath && file.standing == Standing::AtItsPath => {
                intake.set_standing(other, Standing::Moved)
            }
            _ => {}
        }
        let (family, name, edition) =
            (path_key(&file.family()), file.shown_unrotated(), Edition { number: id, since, source });
        let mut reading = Reading { id, family, name, edition, progress, ..Reading::default() };
        file.describe(&mut reading);
        reading
    }
}
