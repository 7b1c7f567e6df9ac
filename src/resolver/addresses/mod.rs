//! Finds streets, junctions and addresses: a text and its resolved names go in, and each [`SitePhrase`] comes out, in order.
//!
//! The network plays no part: "5th" is nothing, but "5th & Main" is a place if those two streets meet. At each word,
//! `spellings` walks the packs' keys, and `grammar` joins what it finds into phrases. `evidence` says how much each looks
//! like a street, and `setting` whether the street lies where the text is. `choice` keeps the best.

mod choice;
mod evidence;
mod grammar;
mod numbers;
mod setting;
mod spellings;

use std::collections::HashSet;
use std::ops::Range;

pub use choice::RankedSites;
use choice::{Choice, Reading};
use grammar::Grammar;
pub use setting::{Names, Setting};

use crate::gazetteer::Gazetteer;
use crate::gazetteer::streets::Site;
use crate::language::streets::{Mark, Word, Words};
use crate::phrases::{Connector, Meaning, Phrases};
use crate::resolver::Options;
use crate::tagger::ToponymType;
use crate::text::{Key, fold_name};

/// The words that are held at a time, those that a phrase may have, and those before it that are read.
const WINDOW: usize = 128;
const LONGEST_PHRASE: usize = 40;
const LOOK_BEHIND: usize = 3;

pub struct SitePhrase {
    pub span: Range<usize>,
    pub sites: RankedSites,
    pub toponym_type: ToponymType,
}

/// All that the whole of `query` may mean, likeliest first, each with whether it is misspelt or a part of a name.
pub fn look_up(query: &str, gazetteer: &Gazetteer) -> Vec<(Site, bool)> {
    if gazetteer.street_layers().next().is_none() {
        return Vec::new();
    }
    let words: Vec<Word> = Words::new(query).take(LONGEST_PHRASE + 1).collect();
    let (options, mut names, mut readings) = (Options::default(), Names::new(), Vec::<Reading>::new());
    if (1..=LONGEST_PHRASE).contains(&words.len()) {
        let setting = Setting::of_query(query, &options, gazetteer, &mut names);
        Grammar { text: query, words: &words, start: 0, gazetteer, setting: &setting }.read(&mut readings);
    }
    let has_exact = readings.iter().any(|reading| reading.end == words.len() && !reading.is_fuzzy);
    readings.retain(|reading| reading.end == words.len() && !(has_exact && reading.is_fuzzy));
    readings.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let mut seen = HashSet::new();
    readings
        .into_iter()
        .filter(|reading| seen.insert(reading.site.point))
        .map(|reading| (reading.site, reading.is_fuzzy))
        .collect()
}

/// What finding writes.
#[derive(Default)]
pub struct Scratch {
    window: heapless::Vec<Word, WINDOW>,
    names: Names,
}

/// The search of one text.
pub struct Finder<'a> {
    text: &'a str,
    gazetteer: &'a Gazetteer,
    /// Sorted.
    ignored: &'a [Key],
    words: Words<'a>,
    window: &'a mut heapless::Vec<Word, WINDOW>,
    /// The next word of `window` at which a phrase may start.
    at: usize,
    /// Their numbers and bearings are no streets.
    phrases: Phrases,
    pub setting: Setting<'a>,
}

impl<'a> Finder<'a> {
    /// `None` if no pack has streets.
    pub fn new(
        text: &'a str,
        options: &'a Options,
        gazetteer: &'a Gazetteer,
        ignored: &'a [Key],
        phrases: Phrases,
        Scratch { window, names }: &'a mut Scratch,
    ) -> Option<Self> {
        gazetteer.street_layers().next()?;
        window.clear();
        let setting = Setting::new(text, options, gazetteer, names);
        Some(Finder { text, gazetteer, ignored, words: Words::new(text), window, at: 0, phrases, setting })
    }

    /// The next phrase that starts before the byte `end`. The setting must have the names around it.
    pub fn next_before(&mut self, end: usize) -> Option<SitePhrase> {
        if !self.setting.may_have_streets() {
            return None;
        }
        loop {
            self.fill_window();
            let word = self.window.get(self.at).filter(|word| word.span.start < end)?;
            // "l'angle", but not "John's"
            let is_elided = word.before == Mark::Apostrophe && word.folded.len() > 2;
            let may_start = (is_elided || !matches!(word.before, Mark::Glued | Mark::Apostrophe | Mark::InFigure))
                && self.setting.covers(word.span.start);
            let (start, at) = (word.span.start, self.at);
            self.at += 1;
            if !may_start || self.is_in_position(start) {
                continue;
            }
            let words = &self.window[..self.window.len().min(at + LONGEST_PHRASE)];
            let grammar =
                Grammar { text: self.text, words, start: at, gazetteer: self.gazetteer, setting: &self.setting };
            let mut choice = Choice::default();
            grammar.read(&mut choice);
            let Some((phrase_end, sites)) = choice.finish() else { continue };
            let span = start..words[phrase_end - 1].span.end;
            let is_ignored =
                fold_name(&self.text[span.clone()]).is_some_and(|key| self.ignored.binary_search(&key).is_ok());
            if is_ignored {
                self.at = phrase_end;
            } else if !self.setting.has_better_name(&span, sites.best(), grammar.follows_on(at)) {
                self.at = phrase_end;
                return Some(SitePhrase { toponym_type: self.setting.type_of(&span, sites.best()), span, sites });
            }
        }
    }

    fn fill_window(&mut self) {
        if self.window.is_full() && self.at + LONGEST_PHRASE > WINDOW {
            self.window.drain(..self.at - LOOK_BEHIND);
            self.at = LOOK_BEHIND;
        }
        let room = WINDOW - self.window.len();
        self.window.extend(self.words.by_ref().take(room));
    }

    /// Whether the byte is in a written coordinate, or in a distance and a bearing. "4 W" may as well open an address.
    fn is_in_position(&mut self, byte: usize) -> bool {
        while self.phrases.next_if(self.text, |phrase| phrase.span.end <= byte).is_some() {}
        self.phrases.peek().is_some_and(|phrase| {
            let may_be_address =
                matches!(phrase.meaning, Meaning::Offset(offset) if offset.connector == Connector::Unitless);
            phrase.span.start <= byte && !may_be_address
        })
    }
}
