//! Walks the packs' street keys along a text: a word goes in, and each way to read a street's name from there comes out.
//!
//! A word is tried as it stands, spelt out, and left out, so a pack's keys are reached whatever word lists it was built with.

use std::ops::Range;

use crate::gazetteer::streets::{KeyKind, StreetPosting, StreetPostings, Streets};
use crate::gazetteer::{Cursor, Gazetteer, cursors_one_edit_away};
use crate::language::streets::{Affixes, Mark, Role, Word, number_at};

const MAX_SPELLINGS: usize = 24;
const MOST_WORDS: usize = 9;
/// A shorter word is one edit from too many.
const LEAST_MISSPELT_BYTES: usize = 4;
const MOST_SLIPS: u8 = 2;
/// How far ahead a kind makes it worth seeking a misspelt name.
const WORDS_TO_KIND: usize = 4;

/// The word that says what kind of street it is.
#[derive(Clone, Copy, PartialEq)]
pub struct KindWord {
    pub at: usize,
    pub is_weak: bool,
    pub is_before: bool,
}

/// A run of words that spells a key.
#[derive(Clone)]
pub struct Spelling<'p> {
    pub layer: u16,
    pub pack: &'p Streets,
    pub postings: StreetPostings<'p>,
    pub words: Range<usize>,
    /// Without the kind and the direction.
    pub core: Range<usize>,
    pub affixes: Affixes,
    pub kind: Option<KindWord>,
    /// If the core is only a number: whether that is an ordinal.
    pub number: Option<bool>,
    /// How many words are misspelt.
    pub slips: u8,
}

pub type Spellings<'p> = heapless::Vec<Spelling<'p>, MAX_SPELLINGS>;

impl Spelling<'_> {
    /// East 50th is not West 50th, though the pack may have only that.
    pub fn has_other_direction(&self, posting: StreetPosting) -> bool {
        contradict(self.affixes.direction, posting.affixes.direction)
    }

    /// How much less likely it is to mean this street than one whose name it spells in full, in log-odds.
    pub fn cost(&self, posting: StreetPosting) -> f32 {
        let differ = |written: u16, stored: u16, [left_out, added, changed]: [f32; 3]| match (written, stored) {
            _ if written == stored => 0.0,
            (0, _) => left_out,
            (_, 0) => added,
            _ => changed,
        };
        let (written, stored) = (self.affixes, posting.affixes);
        let of_key = match posting.kind {
            KeyKind::Main | KeyKind::RoadNumber => 0.0,
            KeyKind::Alternate => 0.5,
            KeyKind::Part => 3.0,
        };
        // 5th Street and 5th Avenue have nothing to do with each other.
        differ(written.kind, stored.kind, [0.5, 0.5, if self.number.is_some() { 6.0 } else { 2.5 }])
            + differ(written.direction.into(), stored.direction.into(), [0.7, 0.9, 4.0])
            + differ(written.title.into(), stored.title.into(), [0.8, 0.8, 2.5])
            + 3.0 * f32::from(self.slips)
            + of_key
    }
}

pub fn contradict(direction: u8, other: u8) -> bool {
    direction != other && direction != 0 && other != 0
}

/// What has been read so far.
#[derive(Clone, Copy, Default)]
struct Walk {
    core_start: usize,
    /// How many words or numbers have been walked.
    steps: u8,
    affixes: Affixes,
    kind: Option<KindWord>,
    number: Option<bool>,
    slips: u8,
}

struct Reader<'r, 'p> {
    words: &'r [Word],
    start: usize,
    layer: u16,
    pack: &'p Streets,
    most_slips: u8,
    found: &'r mut Spellings<'p>,
}

/// Those that start at `words[start]`. `is_expected` where another street has been joined to it.
pub fn read<'p>(words: &[Word], start: usize, gazetteer: &'p Gazetteer, is_expected: bool, found: &mut Spellings<'p>) {
    found.clear();
    let Some(first) = words.get(start) else { return };
    for (layer, pack) in gazetteer.street_layers() {
        Reader { words, start, layer, pack, most_slips: 0, found }.read();
    }
    let is_whole = |spelling: &Spelling| {
        let has_whole_name = spelling.postings.iter().any(|posting| posting.kind != KeyKind::Part);
        let goes_on = words.get(spelling.words.end).is_some_and(|next| next.goes_on() && next.senses.is_plain());
        has_whole_name && (spelling.kind.is_some_and(|kind| !kind.is_before) || !goes_on)
    };
    let run = || words[start + 1..].iter().take(WORDS_TO_KIND).take_while(|word| word.goes_on());
    let has_kind = first.senses.has_any(&[Role::KindBefore, Role::WeakKindBefore])
        || run().any(|word| word.senses.has_any(&[Role::KindAfter, Role::WeakKindAfter]));
    if (has_kind || is_expected) && !found.iter().any(is_whole) {
        for (layer, pack) in gazetteer.street_layers() {
            Reader { words, start, layer, pack, most_slips: MOST_SLIPS, found }.read();
        }
    }
}

impl Reader<'_, '_> {
    fn read(&mut self) {
        let (root, start) = (self.pack.keys.root(), self.start);
        let first = &self.words[start];
        self.step(root, start, Walk { core_start: start, ..Walk::default() });
        let after_first = Walk { core_start: start + 1, ..Walk::default() };
        if first.has(Role::Direction) {
            let affixes = Affixes { direction: first.senses.direction, ..Affixes::default() };
            self.step(root, start + 1, Walk { affixes, ..after_first });
        }
        // "C4" and "R-Ohio" are no streets.
        let stands_apart = self.words.get(start + 1).is_some_and(|next| next.before >= Mark::Space);
        if first.has(Role::KindBefore) || first.has(Role::WeakKindBefore) && stands_apart {
            let kind = Some(KindWord { at: start, is_weak: !first.has(Role::KindBefore), is_before: true });
            self.step(
                root,
                start + 1,
                Walk { kind, affixes: Affixes { kind: first.senses.kind, ..Affixes::default() }, ..after_first },
            );
        }
    }

    /// Takes `words[at]` in each way that it can be taken.
    fn step(&mut self, cursor: Cursor, at: usize, walk: Walk) {
        let words = self.words;
        let Some(word) =
            words.get(at).filter(|word| at == self.start || word.goes_on() && at < self.start + MOST_WORDS)
        else {
            return;
        };
        let onward = Walk { steps: walk.steps + 1, number: None, ..walk };
        if let Some(number) = number_at(words, at)
            && let Some(further) = cursor.walk(&number.key())
        {
            // The "A" of "Highway 1A" is no Portuguese ordinal's ending.
            if word.digits.is_some()
                && number.is_ordinal
                && further.walk(&words[at + 1].folded).is_some_and(|end| end.value().is_some())
                && words[at + 1].folded.len() == 1
                && walk.kind.is_some()
            {
                return self.step(further, at + 1, onward);
            }
            self.arrive(further, number.end, Walk { number: (walk.steps == 0).then_some(number.is_ordinal), ..onward });
            // The ending of "52ST" is a kind.
            if word.digits.is_some()
                && number.is_ordinal
                && words[at + 1].has(Role::KindAfter)
                && !is_ending_of(number.value, &words[at + 1])
            {
                self.arrive(further, at + 1, Walk { number: (walk.steps == 0).then_some(false), ..onward });
            }
        }
        if word.digits.is_some() || word.folded.is_empty() {
            return;
        }
        for spelling in [&word.folded[..], &word.senses.in_full].into_iter().filter(|spelling| !spelling.is_empty()) {
            cursor.walk(spelling).into_iter().for_each(|further| self.arrive(further, at + 1, onward));
        }
        if walk.slips < self.most_slips && word.folded.len() >= LEAST_MISSPELT_BYTES && word.senses.is_plain() {
            // The first letter is seldom wrong, and the root is the widest node.
            let fixed = usize::from(walk.steps == 0 && walk.kind.is_none());
            let mut visited = heapless::Vec::<_, 8>::new();
            cursors_one_edit_away(cursor, &word.folded, fixed, |further| {
                let is_unchanged = cursor.walk(&word.folded).is_some_and(|exact| exact.position == further.position);
                if !is_unchanged && !visited.contains(&further.position) && visited.push(further.position).is_ok() {
                    self.arrive(further, at + 1, Walk { slips: walk.slips + 1, ..onward });
                }
            });
        }
        if word.has(Role::Title) {
            let title = if walk.affixes.title == 0 { word.senses.title } else { walk.affixes.title };
            self.arrive(cursor, at + 1, Walk { affixes: Affixes { title, ..walk.affixes }, ..walk });
        } else if word.has(Role::Particle) && (walk.steps > 0 || walk.kind.is_some() || walk.affixes.title != 0) {
            self.step(cursor, at + 1, walk);
        }
    }

    /// The core may end before `words[next]`, or go on.
    fn arrive(&mut self, cursor: Cursor, next: usize, walk: Walk) {
        if let Some(value) = cursor.value().filter(|_| walk.steps > 0 && (walk.slips > 0) == (self.most_slips > 0)) {
            self.end_core(value, next, walk);
        }
        self.step(cursor, next, walk);
    }

    fn end_core(&mut self, value: u64, next: usize, walk: Walk) {
        let core = walk.core_start..next;
        let kind_word = self.words.get(next).filter(|word| word.goes_on() && walk.kind.is_none());
        if let Some(word) = kind_word.filter(|word| word.senses.has_any(&[Role::KindAfter, Role::WeakKindAfter])) {
            let kind = Some(KindWord { at: next, is_weak: !word.has(Role::KindAfter), is_before: false });
            self.end_name(
                value,
                core.clone(),
                next + 1,
                Walk { kind, affixes: Affixes { kind: word.senses.kind, ..walk.affixes }, ..walk },
            );
            // "5th Street" is never the 5th of 5th Avenue.
            if word.has(Role::KindAfter) {
                return;
            }
        }
        self.end_name(value, core, next, walk);
    }

    fn end_name(&mut self, value: u64, core: Range<usize>, end: usize, walk: Walk) {
        let next = self.words.get(end);
        if next.is_some_and(|next| next.before == Mark::Glued) {
            return;
        }
        let Walk { affixes, kind, number, slips, .. } = walk;
        let (layer, pack, postings) = (self.layer, self.pack, self.pack.postings(value));
        let spelling = Spelling { layer, pack, postings, words: self.start..end, core, affixes, kind, number, slips };
        let is_direction = |word: &&Word| {
            word.has(Role::Direction)
                && (word.before == Mark::Space || word.before == Mark::Dot && word.folded.len() <= 2)
        };
        if let Some(direction) = next.filter(is_direction).map(|word| affixes.direction | word.senses.direction)
            && postings.iter().any(|posting| posting.affixes.direction == direction)
        {
            let _cut = self.found.push(Spelling {
                words: self.start..end + 1,
                affixes: Affixes { direction, ..affixes },
                ..spelling.clone()
            });
        }
        let _cut = self.found.push(spelling);
    }
}

/// Whether `ending` is the English ordinal's own: that of "21st" and "3rd", but not of "52st".
fn is_ending_of(number: u32, ending: &Word) -> bool {
    matches!((number % 10, &ending.folded[..]), (1, b"st") | (3, b"rd")) && number % 100 / 10 != 1
}
