//! One file that is being followed, and what it does with its turn.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use super::ancestry::{self, Ancestry, Predecessor, Search};
use super::content::Content;
use super::document::Document;
use super::inputs::Input;
use super::intake::Intake;
use super::parts::Parts;
use super::queue::Queue;
use super::sighting::{Fault, Outcome, SETTLING, Sighting};
use super::stream::{Stream, Unfinished};
use super::text::{Draft, Text};
use crate::read::InputFormat;
use crate::station::reading::{Position, Progress, Reading, Stamp, Standing};
use crate::station::system;

/// What is known of a file's writer. Only Linux tells, and only of a local disk.
#[derive(Clone, Copy, PartialEq)]
pub enum Writer {
    Unknown,
    HasItOpen,
    HasClosedIt,
}

enum Reader {
    Stream(Parts),
    Document(Document),
}

/// What a file keeps from one turn to the next.
#[derive(Default)]
struct Work {
    /// `None` once the file has changed.
    content: Option<Content>,
    /// With the id of its reading.
    reader: Option<(i64, Reader)>,
    /// The file has been identified since it last changed.
    is_identified: bool,
    unfinished: Unfinished,
    draft: Option<Box<Draft>>,
}

pub struct FollowedFile {
    pub input: usize,
    /// Where it was last seen.
    pub path: PathBuf,
    pub stamp: Stamp,
    pub standing: Standing,
    pub writer: Writer,
    /// While it is held, it can be finished wherever it goes.
    pub handle: Option<Rc<File>>,
    pub is_last_chance: bool,
    noticed: Instant,
    pub changed: Instant,
    was_shorter: bool,
    work: Option<Box<Work>>,
}

impl FollowedFile {
    pub fn new(input: usize, path: PathBuf, stamp: Stamp) -> FollowedFile {
        let (now, standing, writer) = (Instant::now(), Standing::AtItsPath, Writer::Unknown);
        FollowedFile {
            input,
            path,
            stamp,
            standing,
            writer,
            handle: None,
            is_last_chance: false,
            noticed: now,
            changed: now,
            was_shorter: false,
            work: None,
        }
    }

    /// Tells whether it has changed.
    pub fn note(&mut self, stamp: Stamp) -> bool {
        if stamp == self.stamp {
            return false;
        }
        self.was_shorter |= stamp.size < self.stamp.size;
        (self.stamp, self.changed) = (stamp, Instant::now());
        if let Some(work) = &mut self.work {
            (work.content, work.is_identified) = (None, false);
        }
        true
    }

    /// Asks the open file.
    pub fn refresh(&mut self) -> bool {
        let stamp = self.handle.as_deref().and_then(|file| system::stamp_of_open(file).ok()?);
        stamp.is_some_and(|stamp| self.note(stamp))
    }

    pub fn has_draft(&self) -> bool {
        self.work.as_ref().is_some_and(|work| work.draft.is_some())
    }

    /// Whether it keeps more between turns than a place in a file.
    pub fn is_costly(&self) -> bool {
        self.work.as_ref().is_some_and(|work| {
            matches!(work.reader, Some((_, Reader::Document(_))))
                || work.content.as_ref().is_some_and(|content| content.is_compressed)
        })
    }

    /// Its next turn then begins from what has been saved.
    pub fn put_down(&mut self) {
        self.work.take_if(|work| work.draft.is_none());
        if let Some(work) = &mut self.work {
            **work = Work { draft: work.draft.take(), ..Work::default() };
        }
    }

    /// After a rename, which may tell another format.
    pub fn move_to(&mut self, path: PathBuf) {
        self.path = path;
        if let Some(work) = &mut self.work {
            work.is_identified &= !matches!(work.reader, Some((_, Reader::Stream(_))));
            work.draft = None;
        }
    }

    /// `None` if it is no longer at its path.
    fn open(&mut self) -> io::Result<Option<Rc<File>>> {
        if self.handle.is_none() {
            let opened = match system::open_ordinary(&self.path) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                opened => opened?,
            };
            self.handle = opened.filter(|(_, stamp)| stamp.file == self.stamp.file).map(|(file, _)| Rc::new(file));
        }
        Ok(self.handle.clone())
    }

    pub fn sighting<'a>(&'a self, input: &'a Input) -> Sighting<'a> {
        Sighting {
            input,
            path: &self.path,
            shown: input.shown(&self.path).into(),
            stamp: self.stamp,
            standing: self.standing,
            age: self.noticed.elapsed(),
            quiet: self.changed.elapsed(),
            was_shorter: self.was_shorter,
            is_live: self.writer != Writer::Unknown || self.changed != self.noticed,
            is_last_chance: self.is_last_chance,
            is_open: self.writer == Writer::HasItOpen,
        }
    }

    pub fn take_turn(
        &mut self,
        input: &Input,
        is_first: bool,
        queue: &Queue,
        intake: &mut Intake,
    ) -> Result<Outcome, Fault> {
        let Some(handle) = self.open()? else {
            self.note_loss(input, intake)?;
            return Ok(Outcome::Done);
        };
        self.refresh();
        let mut work = self.work.take().unwrap_or_default();
        let was_closed = self.writer == Writer::HasClosedIt;
        let outcome = Turn { file: &self.sighting(input), handle, is_first, was_closed, queue, intake }.take(&mut work);
        self.was_shorter &= !work.is_identified;
        if !matches!(outcome, Ok(Outcome::Wait(..) | Outcome::More(_) | Outcome::Seeking))
            && !matches!(&outcome, Err(Fault::Io(error)) if error.kind() == ErrorKind::WouldBlock)
        {
            if let Some(draft) = work.draft.take().filter(|_| !matches!(outcome, Err(Fault::Store(_)))) {
                draft.store(intake);
            }
            return outcome;
        }
        if matches!(outcome, Ok(Outcome::Wait(..))) {
            work.content = None;
        }
        self.work = Some(work);
        outcome
    }

    /// For a file that has gone while it was not held.
    fn note_loss(&mut self, input: &Input, intake: &mut Intake) -> Result<(), Fault> {
        if let Some(draft) = self.work.take().and_then(|work| work.draft) {
            draft.store(intake);
            return Ok(());
        }
        let file = self.sighting(input);
        let own = ancestry::own_reading(&file.key(), self.stamp, self.standing, intake)?;
        // What is left of a file that has been begun is reported once it is clear that no copy has it.
        let was_read = own.is_some_and(|own| !own.is_finished || own.stamp.has_content_of(self.stamp));
        let has_bytes = self.stamp.size > 0 || self.writer != Writer::Unknown;
        if !was_read && has_bytes && system::stamp_at(&self.path).is_none_or(|now| now.file != self.stamp.file) {
            intake.refuse(format!("{}: it was taken away before all of it could be read", file.shown));
        }
        Ok(())
    }
}

struct Turn<'a, 'i> {
    file: &'a Sighting<'a>,
    handle: Rc<File>,
    is_first: bool,
    was_closed: bool,
    queue: &'a Queue,
    intake: &'a mut Intake<'i>,
}

impl Turn<'_, '_> {
    fn take(&mut self, work: &mut Work) -> Result<Outcome, Fault> {
        if !work.is_identified
            && let Some(outcome) = self.identify(work)?
        {
            return Ok(outcome);
        }
        let reading = work.reader.as_ref().map(|(id, _)| self.intake.reading(*id)).transpose()?.flatten();
        let outcome = match (reading, &mut work.reader) {
            (Some(mut reading), Some((_, Reader::Document(document)))) => {
                self.file.describe(&mut reading);
                let outcome = document.read_on(self.file, &mut reading, self.intake);
                self.intake.batch.save(reading);
                if !matches!(outcome, Outcome::More(_)) {
                    (work.reader, work.is_identified) = (None, false);
                }
                Some(outcome)
            }
            (Some(reading), Some((_, Reader::Stream(parts)))) => {
                let (content, is_first) = (self.content(&mut work.content)?, self.is_first);
                self.in_stream(reading, parts, &mut work.unfinished, |stream| stream.read_on(content, is_first))?
            }
            _ => None,
        };
        Ok(outcome.unwrap_or_else(|| {
            (work.content, work.is_identified) = (None, false);
            Outcome::Wait(self.file.stamp.size, SETTLING)
        }))
    }

    fn content<'w>(&self, content: &'w mut Option<Content>) -> io::Result<&'w mut Content> {
        match content {
            Some(content) => Ok(content),
            none => Ok(none.insert(Content::new(self.handle.clone())?)),
        }
    }

    /// Saves how far `read` has come even if it fails, since it may have added records first.
    fn in_stream(
        &mut self,
        mut reading: Reading,
        parts: &Parts,
        unfinished: &mut Unfinished,
        read: impl FnOnce(&mut Stream) -> Result<Option<Outcome>, Fault>,
    ) -> Result<Option<Outcome>, Fault> {
        let Some(mut position) = reading.position().cloned() else { return Ok(None) };
        let before = position.front;
        let outcome = read(&mut Stream {
            file: self.file,
            parts,
            reading: &reading,
            position: &mut position,
            intake: self.intake,
            unfinished,
        });
        if position.front != before {
            self.intake.batch.sync_first(&self.handle);
        }
        self.file.describe(&mut reading);
        (reading.progress, reading.is_finished) =
            (Progress::Stream(position), matches!(outcome, Ok(Some(Outcome::Done))));
        reading.is_reported = matches!(outcome, Ok(Some(Outcome::Failed)));
        self.intake.batch.save(reading);
        outcome
    }

    /// Finds the file its reader, or else gives the outcome of its turn.
    fn identify(&mut self, work: &mut Work) -> Result<Option<Outcome>, Fault> {
        let file = self.file;
        let own = ancestry::own_reading(&file.key(), file.stamp, file.standing, self.intake)?;
        if let Some(own) = own.as_ref().filter(|own| own.is_finished && own.stamp.has_content_of(file.stamp)) {
            work.draft = None;
            self.intake.note_whereabouts(own, file);
            return Ok(Some(Outcome::Done));
        }
        if self.queue.has_unseen_before(file) {
            return Ok(Some(Outcome::Wait(file.stamp.size, SETTLING / 10)));
        }
        let content = self.content(&mut work.content)?;
        let reader = match (Search { file, content, queue: self.queue, intake: self.intake }).run(own)? {
            Ancestry::Undecided(outcome) => return Ok(Some(outcome)),
            Ancestry::Continues(id) => {
                let name = self.intake.reading(id)?.map(|reading| reading.name).unwrap_or_default();
                (id, Reader::Stream(Parts::new(&name, file, content)?))
            }
            // Only its reading had brought it here.
            Ancestry::New(_) if file.standing == Standing::AtItsPath && file.input.claim(file.path).is_none() => {
                return Ok(Some(Outcome::Failed));
            }
            Ancestry::New(mut predecessor) => {
                self.rescue(&mut predecessor, work)?;
                match self.begin(*predecessor, work)? {
                    Ok(reader) => reader,
                    Err(outcome) => return Ok(Some(outcome)),
                }
            }
        };
        (work.reader, work.is_identified) = (Some(reader), true);
        Ok(None)
    }

    /// Takes what is still in memory of a file that has been written over, and tells of what is not.
    fn rescue(&mut self, predecessor: &mut Predecessor, work: &mut Work) -> Result<(), Fault> {
        let (Some(own), Some((id, reader))) = (&mut predecessor.own, work.reader.take()) else { return Ok(()) };
        let Reader::Stream(parts) = reader else {
            if self.file.was_shorter || self.file.stamp.size == own.stamp.size || !self.file.is_open {
                self.intake.warn(format!("{}: it was written over before all of it could be read", self.file.shown));
            }
            return Ok(());
        };
        let Some(mut position) = own.position().filter(|_| own.id == id).cloned() else { return Ok(()) };
        // A log with no whole line yet has nothing to be known by, and so seems new each time that it grows.
        if !self.file.was_shorter
            && work.content.as_ref().is_some_and(|content| work.unfinished.opens(position.front, &content.head))
        {
            return Ok(());
        }
        let (file, unfinished) = (self.file, &mut work.unfinished);
        Stream { file, parts: &parts, reading: own, position: &mut position, intake: self.intake, unfinished }
            .take_unfinished();
        let unread = position.unread(own.stamp.size);
        if unread > 0 && !own.has_heir {
            let loss = format!("it was written over with {unread} bytes unread, which are lost unless a copy has them");
            self.intake.warn(format!("{}: {loss}", file.shown));
        }
        (own.progress, own.is_reported) = (Progress::Stream(position), true);
        self.intake.batch.save(own.clone());
        Ok(())
    }

    /// Starts a new reading. A text or an empty file needs no reader, and has an outcome at once.
    fn begin(&mut self, predecessor: Predecessor, work: &mut Work) -> Result<Result<(i64, Reader), Outcome>, Fault> {
        let file = self.file;
        let content = self.content(&mut work.content)?;
        if content.head.is_empty() {
            // A log's end must be noted before its next line can be taken for its first one again.
            let ends_a_log = predecessor.own.as_ref().is_some_and(|own| own.position().is_some());
            if let Some(wait) = file.wait_for(SETTLING, 0).filter(|_| !ends_a_log) {
                return Ok(Err(wait));
            }
            let reading = predecessor.succeed(file, Progress::Empty, self.intake);
            self.intake.batch.save(Reading { is_finished: true, ..reading });
            return Ok(Err(Outcome::Done));
        }
        let (format, encoding) = file.format(&content.head)?;
        let (reader, progress) = match format {
            InputFormat::Text => {
                let text = Text { file, predecessor, draft: &mut work.draft };
                return text.read(content, encoding, self.was_closed, self.intake).map(Err);
            }
            InputFormat::Lines | InputFormat::Jsonl | InputFormat::Csv | InputFormat::Tsv => (
                Reader::Stream(Parts::new(&file.shown_unrotated(), file, content)?),
                Progress::Stream(Position::start()),
            ),
            // An archive has its index at its end, and a chat's last message has no mark of its own end.
            _ if let Some(wait) = file.wait_for(SETTLING, file.stamp.size)
                && (!format.row().is_text || matches!(format, InputFormat::Whatsapp | InputFormat::Telegram)) =>
            {
                return Ok(Err(wait));
            }
            // JSON and XML show where each record ends, so theirs need not wait for the writer to close the file.
            _ if file.is_open && file.quiet < SETTLING => {
                return Ok(Err(Outcome::Wait(file.stamp.size, SETTLING - file.quiet)));
            }
            _ => (Reader::Document(Document::open(file, content, format, encoding)?), Progress::Document),
        };
        let reading = predecessor.succeed(file, progress, self.intake);
        let id = reading.id;
        self.intake.batch.save(reading);
        Ok(Ok((id, reader)))
    }
}
