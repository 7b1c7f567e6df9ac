//! Reads on in a file of lines, JSON Lines or CSV, some whole records at a time.

use std::time::{Duration, Instant};

use super::content::{Content, WINDOW, advanced, line_checksums};
use super::intake::Intake;
use super::parts::Parts;
use super::sighting::{Fault, Outcome, PATIENCE, Sighting};
use crate::read::lines::MAX_RECORD_BYTES;
use crate::read::{self, Cause, InputFormat, Item};
use crate::record::Record;
use crate::station::batch::{Repeats, Row, fingerprint};
use crate::station::reading::{Gap, Mark, Position, Reading};

const PART_BYTES: usize = 16 << 10;
const PART_LINES: usize = 128;
const PARTS_A_TURN: usize = 8;
/// More than this unread is a backlog. In a file that is being written, it is set aside so that the newest lines go first.
const BACKLOG_BYTES: u64 = 64 << 10;
const NEWEST_BYTES: u64 = 1 << 10;
const MAX_GAPS: usize = 64;
const SKIPPED_AT_A_TIME: u64 = 256 << 10;
const SKIPPING_TIME: Duration = Duration::from_millis(100);
/// A file that need not grow may lack the end of its last line. That line is taken after this long.
pub const LAST_LINE_WAIT: Duration = Duration::from_secs(5);

/// How the reading of one part has ended.
enum Step {
    Advanced,
    /// Only these bytes are left, which are no whole record.
    End(Vec<u8>),
    /// The file no longer has what came before.
    Changed,
}

/// The record at the front that has not all come.
#[derive(Default)]
pub struct Unfinished {
    /// With the window before it, in case the file is emptied before it is taken.
    bytes: Vec<u8>,
    /// Where it starts, and since when it has been waited for.
    waited_for: Option<(u64, Instant)>,
}

impl Unfinished {
    /// Whether it is a first line, and the file that opens with `head` still has it.
    pub fn opens(&self, front: Mark, head: &[u8]) -> bool {
        front.bytes == 0 && head.starts_with(&self.bytes[..self.bytes.len().min(WINDOW)])
    }
}

/// One turn in a stream.
pub struct Stream<'a, 'i> {
    pub file: &'a Sighting<'a>,
    pub parts: &'a Parts,
    pub reading: &'a Reading,
    pub position: &'a mut Position,
    pub intake: &'a mut Intake<'i>,
    pub unfinished: &'a mut Unfinished,
}

fn window(mark: Mark) -> usize {
    mark.bytes.min(WINDOW as u64) as usize
}

impl Stream<'_, '_> {
    /// A first turn is for what is new, and leaves the gaps for later ones. `None` if the file has changed under it.
    pub fn read_on(&mut self, content: &mut Content, is_first_turn: bool) -> Result<Option<Outcome>, Fault> {
        self.unfinished.bytes.clear();
        self.position.remember_front();
        self.reopen_last_line(content)?;
        let mut outcome = None;
        for part in 0..PARTS_A_TURN {
            let is_skipping = self.position.gaps.last().is_some_and(|gap| gap.to == self.position.front.bytes);
            let has_skipped = (part > 0 || is_skipping) && self.has_backlog(content);
            if has_skipped && !self.set_backlog_aside(content)? {
                return Ok(Some(Outcome::Seeking));
            }
            let step = match outcome {
                None => self.read_front(content)?,
                Some(_) => self.read_gap(content)?,
            };
            match step {
                Step::Changed => return Ok(None),
                Step::Advanced => {}
                Step::End(rest) => outcome = Some(self.at_end(rest, content.is_cut_short)),
            }
            match outcome {
                Some(outcome) if self.position.gaps.is_empty() => return Ok(Some(outcome)),
                Some(_) if is_first_turn => break,
                // The newest lines are worth a batch that is a little too full.
                None if is_first_turn && (self.has_backlog(content) || self.is_near_end()) => {}
                _ if self.intake.is_full() => break,
                _ => {}
            }
        }
        Ok(Some(Outcome::More(self.position.unread(self.file.stamp.size))))
    }

    /// A line that was taken without its end is read again, whole, if it has gone on since.
    fn reopen_last_line(&mut self, content: &mut Content) -> Result<(), Fault> {
        let front = self.position.front;
        // Version 1 of the store did not note such a line.
        if front.checksum.is_none()
            && !front.is_in_long_line
            && self.parts.format != InputFormat::Jsonl
            && !content.is_compressed
        {
            self.position.open_line = content.start_of_line(front)?;
        }
        let Some(start) = self.position.open_line else { return Ok(()) };
        let bytes = content.read_around(front, 2)?.unwrap_or_default();
        let Some(next) = bytes.get(window(front)..).filter(|next| !next.is_empty()) else { return Ok(()) };
        self.position.open_line = None;
        if !self.parts.ends.begins(next) {
            let (name, line) = (&self.reading.name, start.lines + 1);
            self.intake
                .health
                .log
                .say(format_args!("{name}:{line}: it has grown since it was stored, and is stored again whole"));
            self.position.rewind(start);
        }
        Ok(())
    }

    fn is_near_end(&self) -> bool {
        !self.position.gaps.is_empty()
            && self.file.stamp.size.saturating_sub(self.position.front.bytes) <= 2 * NEWEST_BYTES
    }

    fn has_backlog(&self, content: &Content) -> bool {
        let front = self.position.front;
        let can_skip = !content.is_compressed && !front.is_in_long_line && self.position.gaps.len() < MAX_GAPS;
        let is_past_header = front.bytes >= self.parts.header.len().max(1) as u64;
        self.file.is_live
            && can_skip
            && is_past_header
            && self.file.stamp.size.saturating_sub(front.bytes) > BACKLOG_BYTES
    }

    /// Moves the front to the last part, leaving a gap. Tells whether it has gone as far as it can.
    fn set_backlog_aside(&mut self, content: &mut Content) -> Result<bool, Fault> {
        let (began, target) = (Instant::now(), self.file.stamp.size - NEWEST_BYTES);
        while began.elapsed() < SKIPPING_TIME {
            let from = self.position.front;
            let length = target.saturating_sub(from.bytes).min(SKIPPED_AT_A_TIME) as usize;
            let Some(bytes) = content.read_around(from, length)? else { return Ok(true) };
            let fresh = &bytes[window(from)..];
            let used = self.parts.whole_records(fresh);
            let lines = self.parts.ends.of(&fresh[..used]).count() as u64;
            if used == 0 {
                return Ok(true);
            }
            self.move_front(advanced(from, &bytes, used, lines), &bytes);
            let to = self.position.front.bytes;
            match self.position.gaps.last_mut().filter(|gap| gap.to == from.bytes) {
                Some(gap) => gap.to = to,
                None => self.position.gaps.push(Gap { from, to }),
            }
        }
        Ok(false)
    }

    /// `bytes` begins with the window before the old front.
    fn move_front(&mut self, to: Mark, bytes: &[u8]) {
        if window(self.position.front) < WINDOW {
            self.position.head = line_checksums(&bytes[..window(to)]);
        }
        self.position.front = to;
    }

    fn read_front(&mut self, content: &mut Content) -> Result<Step, Fault> {
        let Some((mark, bytes)) = self.read_part(content, self.position.front, None)? else { return Ok(Step::Changed) };
        let has_advanced = mark.bytes > self.position.front.bytes;
        self.move_front(mark, &bytes);
        Ok(if has_advanced { Step::Advanced } else { Step::End(bytes) })
    }

    fn read_gap(&mut self, content: &mut Content) -> Result<Step, Fault> {
        let Gap { from, to } = self.position.gaps[0];
        match self.read_part(content, from, Some(to))? {
            Some((mark, _)) if mark.bytes >= to => drop(self.position.gaps.remove(0)),
            Some((mark, _)) if mark.bytes > from.bytes => self.position.gaps[0].from = mark,
            _ => return Ok(Step::Changed),
        }
        Ok(Step::Advanced)
    }

    /// Takes the next whole records, up to `end`. Gives the mark after them, and all the bytes that it has looked at.
    fn read_part(
        &mut self,
        content: &mut Content,
        mark: Mark,
        end: Option<u64>,
    ) -> Result<Option<(Mark, Vec<u8>)>, Fault> {
        let left = end.map_or(usize::MAX, |end| usize::try_from(end - mark.bytes).unwrap_or(usize::MAX));
        let (mut wanted, mut most_lines) = (PART_BYTES, self.intake.records_a_batch().min(PART_LINES));
        loop {
            let Some(bytes) = content.read_around(mark, wanted.min(left))? else { return Ok(None) };
            let (before, fresh) = bytes.split_at(window(mark));
            let is_at_end = fresh.len() < wanted;
            let is_too_long = wanted > MAX_RECORD_BYTES && !is_at_end;
            let filler = if mark.is_in_long_line { 0 } else { self.parts.ends.filler(before, fresh, is_at_end) };
            if filler > 0 {
                return Ok(Some((advanced(mark, &bytes, filler, 0), bytes)));
            }
            // A part is all backlog or all news, unless a row's quotes are open where the backlog ends.
            let backlog = self.intake.batch.backlog.bytes_of(self.file.stamp).saturating_sub(mark.bytes);
            let ends = || self.parts.ends.of(fresh).take(most_lines);
            let of_backlog = ends().take_while(|&end| end as u64 <= backlog && most_lines < usize::MAX).last();
            let lines = of_backlog.or_else(|| ends().last()).unwrap_or(0);
            let is_last_part = is_at_end && self.parts.ends.of(&fresh[lines..]).next().is_none();
            let mut is_in_long_line = false;
            let used = if mark.is_in_long_line || is_too_long && lines == 0 {
                if !mark.is_in_long_line {
                    self.intake.refuse(self.parts.error(mark.lines + 1, Cause::TooLarge).without_input());
                }
                is_in_long_line = lines == 0;
                self.parts.ends.of(fresh).next().unwrap_or(fresh.len() & !1)
            } else if mark.bytes < self.parts.header.len() as u64 {
                fresh.len().min(self.parts.header.len() - mark.bytes as usize)
            } else {
                let ends_gap = is_last_part && end.is_some();
                self.take(if ends_gap { fresh } else { &fresh[..lines] }, mark, is_too_long || ends_gap)
            };
            if used > 0 || is_last_part {
                let lines = self.parts.ends.of(&fresh[..used]).count() as u64;
                return Ok(Some((Mark { is_in_long_line, ..advanced(mark, &bytes, used, lines) }, bytes)));
            }
            (wanted, most_lines) = ((4 * wanted).min(MAX_RECORD_BYTES + 4), usize::MAX);
        }
    }

    /// Takes the records of `part`, which begins at `mark`, and gives their length.
    /// A row whose quotes are still open is left for later, unless `is_final`.
    fn take(&mut self, part: &[u8], mark: Mark, is_final: bool) -> usize {
        if part.is_empty() {
            return 0;
        }
        if mark.bytes == 0 {
            self.intake.batch.backlog.check_start(self.file.stamp, part);
        }
        for item in self.parts.items(part, mark.lines) {
            if let Item::Skipped(read::Error { cause: Cause::UnfinishedRow(_), line: Some(line), .. }) = item
                && !is_final
            {
                return self.parts.ends.length(part, line.saturating_sub(mark.lines + 1));
            }
            if let Some(record) = self.intake.sift(item) {
                let repeats = self.repeats(&record);
                let is_backlog = mark.bytes + part.len() as u64 <= self.intake.batch.backlog.bytes_of(self.file.stamp);
                self.intake.add_line(record, &self.file.shown, self.file.stamp.modified, repeats, is_backlog);
            }
        }
        part.len()
    }

    fn repeats(&self, record: &Record) -> Repeats {
        match self.parts.format {
            InputFormat::Lines => Repeats::Never,
            InputFormat::Jsonl if !record.has_own_id && record.time.is_none() => Repeats::Never,
            _ => {
                Repeats::InSource(Row::of(record, self.reading, || fingerprint(record, None, &self.reading.family, 0)))
            }
        }
    }

    /// `bytes` is the window before the front, and all that follows.
    fn at_end(&mut self, bytes: Vec<u8>, is_cut_short: bool) -> Outcome {
        let rest = &bytes[window(self.position.front)..];
        if rest.is_empty() && !is_cut_short || self.position.front.is_in_long_line {
            return Outcome::Done;
        }
        let (front, has_open_quotes) = (self.position.front, self.parts.has_open_quotes(rest));
        // A quote that is never closed must not hold up the rows that keep coming behind it.
        if let Some(lines) = self.parts.ends.of(rest).last() {
            self.unfinished.waited_for.take_if(|(start, _)| *start != front.bytes);
            if self.unfinished.waited_for.get_or_insert((front.bytes, Instant::now())).1.elapsed() > PATIENCE {
                self.unfinished.bytes = bytes[..window(front) + lines].to_vec();
                self.take_unfinished();
                return Outcome::More((rest.len() - lines) as u64);
            }
        }
        let is_current_log = self.parts.format != InputFormat::Csv && self.file.is_log() && !self.file.is_rotated();
        let quiet = if is_current_log || has_open_quotes || is_cut_short { PATIENCE } else { LAST_LINE_WAIT };
        let wait = self
            .file
            .wait_for(quiet, rest.len().max(1) as u64)
            .filter(|_| is_cut_short || !self.parts.is_whole_object(rest));
        self.unfinished.bytes = bytes;
        if let Some(wait) = wait {
            return wait;
        }
        self.take_unfinished();
        if is_cut_short {
            let line = self.position.front.lines + 1;
            self.intake.refuse(format!("{}:{line}: the compressed file ends too soon", self.file.shown));
            return Outcome::Failed;
        }
        Outcome::Done
    }

    /// Takes the last record as it is.
    pub fn take_unfinished(&mut self) {
        let (bytes, start) = (std::mem::take(&mut self.unfinished.bytes), self.position.front);
        let Some(rest) = bytes.get(window(start)..).filter(|rest| !rest.is_empty()) else { return };
        self.take(rest, start, true);
        self.move_front(advanced(start, &bytes, rest.len(), self.parts.ends.of(rest).count() as u64), &bytes);
        let has_end = self.parts.is_whole_object(rest) || self.parts.ends.of(rest).last() == Some(rest.len());
        self.position.open_line = (!has_end).then_some(start);
    }
}
