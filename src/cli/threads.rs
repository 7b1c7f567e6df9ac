//! Parses on several threads and writes in the input's order.
//!
//! The writer is a baton: each batch gets it from the batch before and hands it to the one after. A thread that fails
//! drops the baton, which stops all the others.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use super::input::Record;
use super::output::Found;
use super::output::destination::Writer;
use super::output::jsonl::PlaceJson;
use super::parse::Job;

/// The queue is bounded in bytes: a record takes a slot, and an empty one for each so many bytes that it holds.
const SLOT_BYTES: usize = 1024;
const QUEUE_SLOTS: usize = 1024;
const BATCH_SLOTS: usize = 64;
/// A thread with this many results waits for its turn, and from then on writes as it parses.
const MAX_HELD: usize = 2048;

struct Queue<'w, 'e> {
    slots: Receiver<Option<Record>>,
    next_turn: Receiver<&'w mut Writer<'e>>,
}

pub fn run(job: &Job, records: impl Iterator<Item = Record>, writer: &mut Writer, threads: usize) -> io::Result<()> {
    thread::scope(|scope| {
        let (feed, slots) = sync_channel(QUEUE_SLOTS);
        let (first_turn, next_turn) = channel();
        let _ = first_turn.send(writer);
        let queue = Arc::new(Mutex::new(Queue { slots, next_turn }));
        let spawn = |queue: Arc<_>| thread::Builder::new().spawn_scoped(scope, move || work(job, &queue));
        let workers = std::iter::repeat_n(queue, threads).map(spawn).collect::<io::Result<Vec<_>>>()?;
        let padded = records.flat_map(|record| {
            let padding = (record.size() / SLOT_BYTES).min(QUEUE_SLOTS);
            std::iter::once(Some(record)).chain(std::iter::repeat_with(|| None).take(padding))
        });
        // A send fails only when every worker has stopped, and one of them has the reason.
        let _ = padded.into_iter().try_for_each(|slot| feed.send(slot).map_err(drop));
        drop(feed);
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn work(job: &Job, queue: &Mutex<Queue>) -> io::Result<()> {
    let mut parser = job.engine.parser();
    loop {
        let (hand_on, after) = channel();
        let (batch, before): (Vec<_>, _) = {
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            let Ok(first) = queue.slots.recv() else { return Ok(()) };
            // Only what has already come, so that a stream's record never waits for the next.
            let batch = std::iter::once(first).chain(queue.slots.try_iter().take(BATCH_SLOTS)).flatten().collect();
            (batch, std::mem::replace(&mut queue.next_turn, after))
        };
        let mut turn = Turn { before, writer: None, held: Vec::new(), written: Ok(()) };
        for record in &batch {
            turn.add(record, Step::Begin);
            let focus = job.parse(&mut parser, record, |mention| turn.add(record, Step::Mention(mention.into())));
            turn.add(record, Step::End(focus.into()));
        }
        if !turn.finish(&hand_on)? {
            return Ok(());
        }
    }
}

enum Step<'a> {
    Begin,
    Mention(Box<Found<'a>>),
    End(Box<Option<PlaceJson<'a>>>),
}

struct Turn<'a, 'w, 'e> {
    before: Receiver<&'w mut Writer<'e>>,
    writer: Option<&'w mut Writer<'e>>,
    held: Vec<(&'a Record, Step<'a>)>,
    written: io::Result<()>,
}

impl<'a, 'w, 'e> Turn<'a, 'w, 'e> {
    fn add(&mut self, record: &'a Record, step: Step<'a>) {
        self.held.push((record, step));
        if self.held.len() >= MAX_HELD {
            self.write();
        }
    }

    fn write(&mut self) {
        self.writer = self.writer.take().or_else(|| self.before.recv().ok());
        let mut held = self.held.drain(..);
        if let (Some(Writer { output, out, .. }), Ok(())) = (&mut self.writer, &self.written) {
            self.written = held.try_for_each(|(record, step)| match step {
                Step::Begin => output.begin(record, out),
                Step::Mention(mention) => output.mention(record, &mention, out),
                Step::End(focus) => output.end(record, *focus, out),
            });
        }
    }

    /// False if an earlier batch failed.
    fn finish(mut self, hand_on: &Sender<&'w mut Writer<'e>>) -> io::Result<bool> {
        self.write();
        self.written?;
        let Some(writer) = self.writer else { return Ok(false) };
        writer.publish()?;
        Ok(hand_on.send(writer).is_ok())
    }
}
