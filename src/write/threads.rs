//! Parses on several threads and writes in the input's order.
//!
//! There is one writer: each batch gets it from the batch before and hands it to the one after. A thread whose turn
//! has not come holds its results and parses on. A thread that fails drops the writer, which stops all the others.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex};
use std::thread;

use super::writer::Writer;
use crate::record::job::Job;
use crate::record::{Found, PlaceJson, Record};

/// Some milliseconds of work, beside which taking a batch and waking the reader cost little.
const BATCH_BYTES: usize = 16 * 1024;
const QUEUED_BYTES_A_THREAD: usize = 4 * BATCH_BYTES;
/// A thread that holds this many batches, bytes of input or steps of output waits for its turn.
const MAX_HELD_BATCHES: usize = 8;
const MAX_HELD_BYTES: usize = 1 << 20;
const MAX_HELD_STEPS: usize = 2048;

type LentWriter<'w, 'e> = &'w mut Writer<'e>;

fn bytes_of(record: &Record) -> usize {
    size_of::<Record>() + record.size()
}

pub fn run(job: &Job, records: impl Iterator<Item = Record>, writer: &mut Writer, threads: usize) -> io::Result<()> {
    thread::scope(|scope| {
        let ((feed, queued), (report_taken, taken), (first_turn, next_turn)) = (channel(), channel(), channel());
        let _ = first_turn.send(writer);
        let queue = Arc::new(Mutex::new(Queue { records: queued, report_taken, next_turn }));
        let spawn = |queue: Arc<_>| thread::Builder::new().spawn_scoped(scope, move || work(job, &queue));
        let workers = std::iter::repeat_n(queue, threads).map(spawn).collect::<io::Result<Vec<_>>>()?;
        read(records, feed, &taken, threads * QUEUED_BYTES_A_THREAD);
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Keeps about `most` bytes queued. A bounded channel would wake this thread for each record, not for each batch.
///
/// It ends early only when every worker has stopped, and then one of them has the reason.
fn read(
    records: impl Iterator<Item = Record>,
    feed: Sender<Record>,
    taken: &Receiver<usize>,
    most: usize,
) -> Option<()> {
    let mut queued = 0;
    for record in records {
        queued += bytes_of(&record);
        feed.send(record).ok()?;
        while queued > most {
            queued -= taken.recv().ok()?;
        }
    }
    Some(())
}

struct Queue<'w, 'e> {
    records: Receiver<Record>,
    report_taken: Sender<usize>,
    next_turn: Receiver<LentWriter<'w, 'e>>,
}

struct Batch<'w, 'e> {
    records: Vec<Record>,
    bytes: usize,
    before: Receiver<LentWriter<'w, 'e>>,
    after: Sender<LentWriter<'w, 'e>>,
}

impl<'w, 'e> Queue<'w, 'e> {
    /// Takes only what has already come, so that a stream's record never waits for the next.
    fn take(queue: &Mutex<Self>, waits_for_one: bool) -> Option<Batch<'w, 'e>> {
        let mut queue = if waits_for_one { queue.lock().ok()? } else { queue.try_lock().ok()? };
        let first = if waits_for_one { queue.records.recv().ok()? } else { queue.records.try_recv().ok()? };
        let (mut bytes, mut records) = (bytes_of(&first), vec![first]);
        while bytes < BATCH_BYTES
            && let Ok(record) = queue.records.try_recv()
        {
            bytes += bytes_of(&record);
            records.push(record);
        }
        let (after, next_turn) = channel();
        let _ = queue.report_taken.send(bytes);
        Some(Batch { records, bytes, before: std::mem::replace(&mut queue.next_turn, next_turn), after })
    }
}

fn work(job: &Job, queue: &Mutex<Queue>) -> io::Result<()> {
    let mut parser = job.engine.parser();
    while let Some(first) = Queue::take(queue, true) {
        // Held results borrow their records, so those stay here until all is written.
        let kept: [OnceCell<Vec<Record>>; MAX_HELD_BATCHES] = Default::default();
        let (mut backlog, mut held_bytes) = (Backlog::default(), 0);
        let batches = std::iter::once(first).chain(std::iter::from_fn(|| Queue::take(queue, false)));
        for (cell, Batch { records, bytes, before, after }) in kept.iter().zip(batches) {
            backlog.add(Step::TakeTurn(before));
            for record in cell.get_or_init(|| records) {
                backlog.add(Step::Begin(record));
                let focus = job.parse(&mut parser, record, |found| backlog.add(Step::Mention(record, found.into())));
                backlog.add(Step::End(record, focus.into()));
            }
            backlog.add(Step::HandOn(after));
            held_bytes += bytes;
            if backlog.steps.is_empty() || held_bytes >= MAX_HELD_BYTES {
                break;
            }
        }
        backlog.write(true);
        match backlog.stop {
            Some(Stop::Failed(error)) => return Err(error),
            Some(Stop::AnotherFailed) => break,
            None => {}
        }
    }
    Ok(())
}

enum Step<'a, 'w, 'e> {
    TakeTurn(Receiver<LentWriter<'w, 'e>>),
    Begin(&'a Record),
    Mention(&'a Record, Box<Found<'a>>),
    End(&'a Record, Box<Option<PlaceJson<'a>>>),
    HandOn(Sender<LentWriter<'w, 'e>>),
}

enum Stop {
    Failed(io::Error),
    AnotherFailed,
}

/// What a thread has yet to write.
#[derive(Default)]
struct Backlog<'a, 'w, 'e> {
    steps: VecDeque<Step<'a, 'w, 'e>>,
    writer: Option<LentWriter<'w, 'e>>,
    stop: Option<Stop>,
}

impl<'a, 'w, 'e> Backlog<'a, 'w, 'e> {
    fn add(&mut self, step: Step<'a, 'w, 'e>) {
        if self.stop.is_none() {
            self.steps.push_back(step);
            self.write(self.steps.len() >= MAX_HELD_STEPS);
        }
    }

    fn write(&mut self, waits_for_turns: bool) {
        if let Err(stop) = self.try_write(waits_for_turns) {
            *self = Backlog { stop: Some(stop), ..Backlog::default() };
        }
    }

    fn try_write(&mut self, waits_for_turns: bool) -> Result<(), Stop> {
        while let Some(step) = self.steps.front() {
            if let Step::TakeTurn(before) = step {
                match if waits_for_turns { before.recv().map_err(TryRecvError::from) } else { before.try_recv() } {
                    Ok(writer) => self.writer = Some(writer),
                    Err(TryRecvError::Empty) => return Ok(()),
                    Err(TryRecvError::Disconnected) => return Err(Stop::AnotherFailed),
                }
            }
            let writer = self.writer.take().expect("a batch's first step takes its turn");
            match step {
                Step::TakeTurn(_) => Ok(()),
                Step::Begin(record) => writer.begin(record),
                Step::Mention(record, found) => writer.output.mention(record, found, &mut writer.out),
                Step::End(record, focus) => writer.end(record, **focus),
                Step::HandOn(_) => writer.publish(),
            }
            .map_err(Stop::Failed)?;
            match self.steps.pop_front() {
                Some(Step::HandOn(after)) => after.send(writer).map_err(|_| Stop::AnotherFailed)?,
                _ => self.writer = Some(writer),
            }
        }
        Ok(())
    }
}
