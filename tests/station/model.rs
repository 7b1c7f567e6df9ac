//! Random runs of what people and programs do to files, beside a plain model of what was sent.
//!
//! benches/station.py runs it long, by way of `MODEL_RUNS`, `MODEL_FIRST_SEED` and `MODEL_BINARY`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::folder::Folder;
use crate::running::Station;

const STEPS: usize = 24;
/// They mostly wait.
const RUNS_AT_ONCE: usize = 12;
const LOG: &str = "in/pager.log";
const TABLE: &str = "in/camp.csv";
const TEXTS: [&str; 2] = ["in/sms.txt", "in/note.txt"];

/// The duplicates that docs/station.md names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    /// A log was rotated again, or the station was down, before it had seen the copy.
    UnseenCopy,
    /// A table was replaced while the station was down or starting, or before it had read the one before.
    UnseenReplacement,
}

struct Message {
    text: String,
    /// The station has been seen to catch up since it was sent.
    is_safe: bool,
    /// Its file was destroyed before that, so that no station could promise to have it.
    may_be_missing: bool,
    doubt: Option<Doubt>,
}

struct Run<'f> {
    folder: &'f Folder,
    random: fastrand::Rng,
    watched: &'static str,
    station: Option<Station<'f>>,
    /// People send the same words again and again, which hides duplicates but shows what is taken for a repeat.
    repeats_words: bool,
    sent: Vec<Message>,
    /// The messages that each file holds.
    files: BTreeMap<String, Vec<usize>>,
    serial: usize,
    /// Since the station last caught up: the log has been emptied or removed; lines that were copied; rows replaced.
    has_unseen_end: bool,
    copied: Vec<usize>,
    replaced: Vec<usize>,
    /// It has caught up since it was last started.
    has_settled: bool,
    history: Vec<String>,
}

impl Run<'_> {
    fn send(&mut self, file: &str, must_be_unique: bool) -> String {
        let number = self.sent.len();
        let text = match self.random.u8(..12) {
            _ if self.repeats_words && !must_be_unique => "help".into(),
            0 if file == LOG => format!("message {number} {}", "=".repeat(4200)),
            _ => format!("message {number}"),
        };
        self.sent.push(Message { text: text.clone(), is_safe: false, may_be_missing: false, doubt: None });
        self.files.entry(file.into()).or_default().push(number);
        text
    }

    fn start(&mut self) {
        if self.station.is_none() {
            let interval = self.random.choice(["0s", "0.2s"]).unwrap();
            let arguments = format!("watch {} --commit-every {interval} --listen 127.0.0.1:0", self.watched);
            self.station = Some(self.folder.spawn_binary(env::var_os("MODEL_BINARY"), &arguments).ready());
            self.history.push("start".into());
        }
    }

    fn stored(&self) -> Vec<String> {
        self.station.as_ref().unwrap().field("after=0&limit=1000", "text")
    }

    /// The texts of which the store has fewer than it must.
    fn lost(&self) -> Vec<String> {
        let mut stored = self.stored();
        let mut take = |text: &String| stored.iter().position(|other| other == text).map(|at| stored.swap_remove(at));
        let promised = self.sent.iter().filter(|message| !message.may_be_missing);
        promised.filter(|message| take(&message.text).is_none()).map(|message| message.text.clone()).collect()
    }

    fn catch_up(&mut self) -> Result<(), String> {
        self.start();
        self.history.push("catch up".into());
        let began = Instant::now();
        loop {
            self.station.as_ref().unwrap().settle();
            match self.lost() {
                lost if lost.is_empty() => break,
                // The limit only ends a run that has failed.
                lost if began.elapsed() > Duration::from_secs(30) => return Err(format!("lost {lost:.40?}")),
                _ => {}
            }
        }
        // A copy brings no message by which its commit could be seen, so that is given the longest interval.
        if !self.copied.is_empty() {
            self.station.as_ref().unwrap().settle();
        }
        self.sent.iter_mut().for_each(|message| message.is_safe = true);
        self.has_settled = true;
        (self.has_unseen_end, self.copied, self.replaced) = Default::default();
        Ok(())
    }

    /// Before a file's content goes. Most often the station is given the time to read it.
    fn give_up(&mut self, file: &str) -> Result<(), String> {
        let held = self.files.remove(file).unwrap_or_default();
        if held.iter().any(|&number| !self.sent[number].is_safe) && (self.repeats_words || self.random.u8(..4) > 0) {
            self.catch_up()?;
        }
        held.into_iter().for_each(|number| self.sent[number].may_be_missing |= !self.sent[number].is_safe);
        Ok(())
    }

    fn doubt(&mut self, messages: Vec<usize>, doubt: Doubt) {
        messages.into_iter().for_each(|number| self.sent[number].doubt = Some(doubt));
    }

    fn new_name(&mut self, start: &str) -> String {
        self.serial += 1;
        format!("{start}.{}", self.serial)
    }

    fn rename(&mut self, from: &str, to: String) {
        self.folder.rename(from, &to);
        let held = self.files.remove(from).unwrap();
        self.files.insert(to, held);
    }

    /// What no station can tell from an append is left out: the same lines again in a log that was emptied unseen.
    fn append(&mut self) {
        for _ in 0..self.random.usize(1..4) {
            let is_first = self.files.get(LOG).is_some_and(Vec::is_empty);
            let line = self.send(LOG, is_first && self.has_unseen_end) + "\n";
            let (start, end) = line.split_at(self.random.usize(..line.len()));
            self.folder.append(LOG, start).append(LOG, end);
        }
    }

    fn change_log(&mut self) -> Result<&'static str, String> {
        let plain: Vec<_> = self
            .files
            .keys()
            .filter(|name| name.starts_with("in/pager.log.") && !name.ends_with("gz"))
            .cloned()
            .collect();
        let step = if self.files.contains_key(LOG) { self.random.u8(..11) } else { 0 };
        if step > 4 {
            self.doubt(self.copied.clone(), Doubt::UnseenCopy);
        }
        Ok(match step {
            5 | 6 => {
                let rotated = self.new_name(LOG);
                self.rename(LOG, rotated);
                "rename the log"
            }
            7 => {
                let (copy, held) = (self.new_name(LOG), self.files.insert(LOG.into(), Vec::new()).unwrap());
                self.folder.write(&copy, fs::read(self.folder.path(LOG)).unwrap()).write(LOG, "");
                self.copied.extend(&held);
                self.files.insert(copy, held);
                self.has_unseen_end = true;
                "copy and truncate the log"
            }
            8 => {
                self.give_up(LOG)?;
                self.folder.write(LOG, "");
                self.files.insert(LOG.into(), Vec::new());
                self.has_unseen_end = true;
                "truncate the log"
            }
            9 => {
                self.give_up(LOG)?;
                fs::remove_file(self.folder.path(LOG)).unwrap();
                self.has_unseen_end = true;
                self.append();
                "remove the log and make it again"
            }
            10 if !plain.is_empty() => {
                // Nor can one tell the copy of a log that went unseen from a later log with the same lines.
                if self.has_unseen_end && self.repeats_words {
                    self.catch_up()?;
                }
                let name = self.random.choice(plain).unwrap();
                self.folder.compress(&name);
                let held = self.files.remove(&name).unwrap();
                self.copied.extend(&held);
                self.files.insert(format!("{name}.gz"), held);
                "gzip a rotated log"
            }
            _ => {
                self.append();
                "append to the log"
            }
        })
    }

    fn change_text(&mut self) -> Result<&'static str, String> {
        let name = self.random.choice(TEXTS).unwrap();
        let step = if self.files.contains_key(name) { self.random.u8(1..6) } else { 0 };
        if step == 1 {
            let done = self.new_name("in/done") + ".txt";
            self.rename(name, done);
            return Ok("rename a text");
        }
        self.give_up(name)?;
        if matches!(step, 2 | 3) {
            fs::remove_file(self.folder.path(name)).unwrap();
        }
        // The same words written into the same file are a repeat.
        let text = self.send(name, step == 4) + ".";
        self.sent.last_mut().unwrap().text = text.clone();
        match step {
            5 => self.folder.replace(name, text),
            _ => self.folder.write(name, text),
        };
        Ok(["create a text", "", "recreate a text", "recreate a text", "rewrite a text", "replace a text"]
            [usize::from(step)])
    }

    fn change_table(&mut self) -> Result<&'static str, String> {
        let step = if self.files.contains_key(TABLE) { self.random.u8(1..4) } else { 0 };
        if step == 1 {
            self.give_up(TABLE)?;
            fs::remove_file(self.folder.path(TABLE)).unwrap();
        }
        let before = self.files.get(TABLE).cloned().unwrap_or_default();
        let row = format!("{},{}\n", before.len() + 1, self.send(TABLE, false));
        let table = fs::read_to_string(self.folder.path(TABLE)).unwrap_or("id,text\n".into()) + &row;
        match step {
            2 => self.folder.append(TABLE, row),
            3 => {
                if !self.has_settled || before.iter().any(|&number| !self.sent[number].is_safe) {
                    self.doubt(before.clone(), Doubt::UnseenReplacement);
                }
                self.replaced.extend(before);
                self.folder.replace(TABLE, table)
            }
            _ => self.folder.write(TABLE, table),
        };
        Ok(["create the table", "recreate the table", "append a row", "replace the table"][usize::from(step)])
    }

    fn step(&mut self) -> Result<(), String> {
        let what = match self.random.u8(..16) {
            0..=6 => self.change_log()?,
            7..=11 if self.watched != "in" => self.change_log()?,
            7..=9 => self.change_text()?,
            10 | 11 => self.change_table()?,
            12 | 13 if self.station.is_some() => {
                (self.station, self.has_settled) = (None, false);
                self.doubt(self.replaced.clone(), Doubt::UnseenReplacement);
                "kill"
            }
            12..=14 => {
                self.start();
                return Ok(());
            }
            _ => return self.catch_up(),
        };
        let pause = self.random.choice([0, 0, 3, 20, 120]).unwrap();
        self.history.push(format!("{what}, {pause} ms"));
        thread::sleep(Duration::from_millis(pause));
        Ok(())
    }

    /// The doubts that have led to a duplicate.
    fn play(&mut self) -> Result<Vec<Doubt>, String> {
        self.start();
        (0..STEPS).try_for_each(|_| self.step())?;
        self.catch_up()?;
        let records = self.station.as_ref().unwrap().get("/health")["records"].clone();
        let fates: u64 =
            ["stored", "repeats", "refused", "without_text"].iter().map(|fate| records[fate].as_u64().unwrap()).sum();
        if records["read"] != fates {
            return Err(format!("the records do not add up: {records}"));
        }
        let (mut extra, mut doubts) = (self.stored(), Vec::new());
        for message in &self.sent {
            extra.iter().position(|text| *text == message.text).map(|at| extra.swap_remove(at));
        }
        for text in extra {
            let doubt = self.sent.iter().filter(|message| message.text == text).find_map(|message| message.doubt);
            doubts.push(doubt.ok_or(format!("a duplicate that the docs do not name: {text:.40}"))?);
        }
        Ok(doubts)
    }
}

fn play(seed: u64) -> Result<(usize, Vec<Doubt>), String> {
    let folder = Folder::new();
    folder.write("in/.keep", "");
    let mut run = Run {
        folder: &folder,
        random: fastrand::Rng::with_seed(seed),
        watched: if seed.is_multiple_of(3) { LOG } else { "in" },
        station: None,
        repeats_words: seed.is_multiple_of(2),
        sent: Vec::new(),
        files: BTreeMap::new(),
        serial: 0,
        has_unseen_end: false,
        copied: Vec::new(),
        replaced: Vec::new(),
        has_settled: false,
        history: Vec::new(),
    };
    let doubts = run
        .play()
        .map_err(|fault| format!("seed {seed}: {fault}\n  {}\n{}", run.history.join("; "), folder.read(".stderr")))?;
    Ok((run.sent.iter().filter(|message| !message.may_be_missing).count(), doubts))
}

/// This run rotates an unseen log away, and then copies the next, which opens with the same line.
#[test]
fn an_earlier_log_is_not_taken_for_a_later_ones_copy() {
    play(1966).unwrap();
}

#[test]
fn nothing_is_lost_and_every_duplicate_is_one_that_the_docs_name() {
    let setting = |name, usual: u64| env::var(name).map_or(usual, |value| value.parse().unwrap());
    let (first, runs) = (setting("MODEL_FIRST_SEED", 0), setting("MODEL_RUNS", 24));
    let next = AtomicU64::new(first);
    let seeds =
        || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&seed| seed < first + runs);
    let outcomes: Vec<_> = thread::scope(|scope| {
        let players: Vec<_> =
            (0..RUNS_AT_ONCE).map(|_| scope.spawn(|| seeds().map(play).collect::<Vec<_>>())).collect();
        players.into_iter().flat_map(|player| player.join().unwrap()).collect()
    });
    let faults: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(faults.is_empty(), "{} of {runs} runs failed:\n{}", faults.len(), faults.join("\n"));
    let (mut messages, mut duplicates) = (0, BTreeMap::new());
    for (sent, doubts) in outcomes.into_iter().flatten() {
        messages += sent;
        doubts.into_iter().for_each(|doubt| *duplicates.entry(doubt).or_insert(0) += 1);
    }
    println!("model: {runs} runs, {messages} messages, none lost; duplicates: {duplicates:?}");
}
