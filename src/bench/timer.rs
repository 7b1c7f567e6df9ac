//! An engine and texts go in, and the times that it takes over them come out: in all, by message and by stage.

use std::hint::black_box;
use std::io;
use std::sync::RwLock;
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use super::texts::{Texts, words};
use crate::{Engine, Parser};

/// Enough for any percentile that is reported.
const MAX_LATENCIES: usize = 100_000;

pub struct Timer<'a> {
    pub engine: &'a Engine,
    pub texts: &'a Texts,
    pub duration: Duration,
}

fn timed(parser: &mut Parser, text: &str) -> Duration {
    let start = Instant::now();
    black_box(parser.parse(text, |mention| _ = black_box((mention.place(), mention.confidence()))));
    start.elapsed()
}

impl<'a> Timer<'a> {
    /// Goes round the texts until the time is up, after one text at least, and returns the last parser.
    ///
    /// Each round has a new parser. One that remembered every word of a short text would flatter the figures.
    fn repeat<I>(&self, texts: impl Fn() -> I, mut step: impl FnMut(&mut Parser<'a>, &'a str)) -> Parser<'a>
    where
        I: Iterator<Item = &'a str>,
    {
        let start = Instant::now();
        loop {
            let mut parser = self.engine.parser();
            for text in texts() {
                step(&mut parser, text);
                if start.elapsed() >= self.duration {
                    return parser;
                }
            }
        }
    }

    /// Words a second, and the parser, which still holds its memory.
    pub fn speed_of_this_thread(&self) -> (f64, Parser<'a>) {
        let (mut count, mut time) = (0, Duration::ZERO);
        let step = |parser: &mut Parser<'a>, text| {
            time += timed(parser, text);
            count += words(text) as u64;
        };
        let parser = self.repeat(|| self.texts.iter(), step);
        (count as f64 / time.as_secs_f64(), parser)
    }

    /// Words a second on all the threads together, and what `inspect` finds while they still have their parsers.
    pub fn speed<T>(&self, threads: usize, inspect: impl FnOnce() -> T) -> io::Result<(f64, T)> {
        if threads == 1 {
            let (speed, _parser) = self.speed_of_this_thread();
            return Ok((speed, inspect()));
        }
        // Each thread waits for this lock before it ends, and so keeps its parser until `inspect` has run.
        let exit = &RwLock::new(());
        thread::scope(|scope| {
            let _held = exit.write();
            let (report, speeds) = channel();
            for report in std::iter::repeat_n(report, threads) {
                thread::Builder::new().spawn_scoped(scope, move || {
                    let (speed, _parser) = self.speed_of_this_thread();
                    let _ = report.send(speed);
                    drop(report);
                    drop(exit.read());
                })?;
            }
            Ok((speeds.iter().sum(), inspect()))
        })
    }

    /// The time of each short message.
    pub fn latencies(&self) -> Vec<Duration> {
        let mut latencies = Vec::new();
        let step = |parser: &mut Parser<'a>, message| {
            let time = timed(parser, message);
            latencies.extend((latencies.len() < MAX_LATENCIES).then_some(time));
        };
        self.repeat(|| self.texts.messages(), step);
        latencies
    }

    /// Each stage with its time, and the words that they were spent on.
    pub fn stages(&self) -> (Vec<(&'static str, Duration)>, u64) {
        let (mut totals, mut count) = (Vec::new(), 0);
        let step = |parser: &mut Parser<'a>, text| {
            for (at, (name, time)) in parser.time_stages(text).enumerate() {
                match totals.get_mut(at) {
                    Some((_, total)) => *total += time,
                    None => totals.push((name, time)),
                }
            }
            count += words(text) as u64;
        };
        self.repeat(|| self.texts.iter(), step);
        (totals, count)
    }
}
