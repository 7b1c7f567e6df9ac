//! A run of tokens that is tagged at once. Tokens go in, and words come out, each with its sentence, that sentence's
//! use of capitals, and its other occurrences.

use std::ops::Range;

use super::key_prefix::KeyPrefix;
use super::lexicon::{Lexicon, RUN, WordCache, WordFacts};
use super::vocabulary::Pieces;
use crate::text::{Case, Class, Gap, Token};

/// The most tokens of one block. A longer text takes several blocks, which overlap.
pub const BLOCK: usize = 1024;
/// The tokens that neighbouring blocks share on each side of their border.
const OVERLAP: usize = 32;
/// Stands for "no token" where a token's index is expected.
pub const NOWHERE: u16 = BLOCK as u16;

/// How a sentence or line uses capitals, which says how far to trust them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Prose,
    Lower,
    Title,
    Upper,
}

#[derive(Clone, Copy)]
pub struct Word {
    pub token: Token,
    pub pieces: Pieces,
    pub prefix: KeyPrefix,
    pub hash: u32,
    pub suffix_hash: u16,
    pub foreignness: i8,
    pub starts_sentence: bool,
    /// Counted from the start of the text.
    pub sentence: u32,
    pub paragraph: u32,
    pub style: Style,
    /// Its echo, which the network also reads: where the same word first stands in the block or, for the
    /// first, where it stands next.
    pub echo: u16,
    pub lower_elsewhere: bool,
    /// Whether it stands anywhere with a capital that the sentence does not call for.
    pub proper_elsewhere: bool,
}

pub struct Block {
    pub words: Box<heapless::Vec<Word, BLOCK>>,
    /// The words whose names this block reports. The others are context.
    pub owned: Range<usize>,
    pub is_last: bool,
    capacity: usize,
    facts: [WordFacts; RUN],
    first_occurrences: [u16; 2 * BLOCK],
}

impl Block {
    pub fn new(capacity: usize) -> Block {
        Block {
            words: Box::default(),
            owned: 0..0,
            is_last: true,
            capacity,
            facts: [WordFacts::default(); RUN],
            first_occurrences: [NOWHERE; 2 * BLOCK],
        }
    }

    /// Reads the next block of `text` from `tokens`; after a text's last block, the first of another.
    pub fn refill(
        &mut self,
        text: &str,
        tokens: &mut impl Iterator<Item = Token>,
        lexicon: Lexicon,
        cache: &mut WordCache,
    ) {
        let kept_from = if self.is_last { self.words.len() } else { self.owned.end - OVERLAP };
        self.owned.start = if self.is_last { 0 } else { OVERLAP };
        self.words.drain(..kept_from);
        loop {
            let run: heapless::Vec<Token, RUN> = tokens.take(RUN.min(self.capacity - self.words.len())).collect();
            cache.look_up(lexicon, &run, text, &mut self.facts);
            for (at, &token) in run.iter().enumerate() {
                // `take` leaves room.
                let _ = self.words.push(self.describe(token, text, self.facts[at]));
            }
            if !run.is_full() {
                break;
            }
        }
        self.is_last = self.words.len() < self.capacity;
        self.owned.end = match self.is_last {
            true => self.words.len(),
            // A border between sentences cuts no name, and one between lines no row of a table.
            false => {
                let room = self.capacity * 3 / 4..self.capacity - OVERLAP;
                let last = |starts: fn(&Word) -> bool| room.clone().rfind(|&at| starts(&self.words[at]));
                let border = last(|word| word.starts_sentence).or_else(|| last(|word| word.token.gap == Gap::Line));
                border.unwrap_or(room.end)
            }
        };
        self.mark_styles();
        self.link_repeats();
    }

    /// The bytes of the text that these words span.
    pub fn bytes(&self, words: Range<usize>) -> Range<usize> {
        self.words[words.start].token.start..self.words[words.end - 1].token.end
    }

    #[inline(always)]
    fn describe(&self, token: Token, text: &str, facts: WordFacts) -> Word {
        let WordFacts { pieces, hash, suffix_hash, prefix, foreignness } = facts;
        let starts_sentence = token.gap == Gap::Paragraph
            || (token.gap >= Gap::Space || token.class == Class::Unspaced && token.gap == Gap::None)
                && self.ends_in_full_stop(text, token.gap);
        let (sentence, paragraph) = self.words.last().map_or((0, 0), |last| (last.sentence, last.paragraph));
        Word {
            token,
            pieces,
            prefix,
            hash,
            suffix_hash,
            foreignness,
            starts_sentence,
            sentence: sentence.wrapping_add(starts_sentence.into()),
            paragraph: paragraph.wrapping_add((token.gap == Gap::Paragraph).into()),
            style: Style::Prose,
            echo: NOWHERE,
            lower_elsewhere: false,
            proper_elsewhere: false,
        }
    }

    fn ends_in_full_stop(&self, text: &str, gap: Gap) -> bool {
        if self.words.last().is_some_and(|last| last.token.class != Class::Symbol) {
            return false;
        }
        let spellings = self.words.iter().rev().take(3).map(|word| (&text[word.token.range()], word.token));
        let mut before = spellings.skip_while(|(spelling, _)| matches!(*spelling, "\"" | "”" | "’" | "'" | ")"));
        match before.next() {
            Some(("。" | "！" | "？", _)) => true,
            _ if gap < Gap::Space => false,
            Some(("!" | "?" | "।" | "؟", _)) => true,
            // "St. Louis", "U.S. troops" and "Mr. Jordan" go on.
            Some((".", _)) => before.next().is_none_or(|(spelling, token)| !token.is_word() || spelling.len() > 2),
            _ => false,
        }
    }

    fn mark_styles(&mut self) {
        for run in self.words.chunk_by_mut(|_, next| !next.starts_sentence && next.token.gap < Gap::Line) {
            let mut counts = [0usize; 4];
            run.iter().for_each(|word| counts[word.token.case as usize] += usize::from(!word.token.in_hashtag));
            let [lower, title, upper] = [Case::Lower, Case::Title, Case::Upper].map(|case| counts[case as usize]);
            let style = match lower + title + upper {
                all if all == lower => Style::Lower,
                all if all > 1 && upper * 10 >= all * 7 => Style::Upper,
                all if all > 2 && lower * 10 <= all * 3 => Style::Title,
                _ => Style::Prose,
            };
            run.iter_mut().for_each(|word| word.style = style);
        }
    }

    fn link_repeats(&mut self) {
        let slots = &mut self.first_occurrences[..(2 * self.words.len()).next_power_of_two()];
        slots.fill(NOWHERE);
        for at in 0..self.words.len() {
            let word = &mut self.words[at];
            (word.echo, word.lower_elsewhere, word.proper_elsewhere) = (NOWHERE, false, false);
            if !word.token.is_word() {
                continue;
            }
            let (hash, is_common, is_proper) = (word.hash, word.is_common(), word.is_proper());
            let mut slot = hash as usize & (slots.len() - 1);
            while self.words.get(usize::from(slots[slot])).is_some_and(|other| other.hash != hash) {
                slot = (slot + 1) & (slots.len() - 1);
            }
            let Some(first) = self.words.get_mut(usize::from(slots[slot])) else {
                slots[slot] = at as u16;
                continue;
            };
            first.echo = first.echo.min(at as u16);
            first.lower_elsewhere |= is_common;
            first.proper_elsewhere |= is_proper;
            self.words[at].echo = slots[slot];
        }
        for at in 0..self.words.len() {
            if let Some(&first) = self.words[..at].get(usize::from(self.words[at].echo)) {
                self.words[at].lower_elsewhere = first.lower_elsewhere || first.is_common();
                self.words[at].proper_elsewhere = first.proper_elsewhere || first.is_proper();
            }
        }
    }
}

impl Word {
    fn is_common(&self) -> bool {
        self.style == Style::Prose && self.token.case == Case::Lower
    }

    fn is_proper(&self) -> bool {
        self.style == Style::Prose && self.token.is_capitalised() && !self.starts_sentence
    }
}
