//! Reads the languages' word files into one table: a folded word goes in, and all that it can mean comes out.

use std::sync::LazyLock;

use crate::text::{Key, fold_letters, hash};

const FILES: [&str; 5] = [
    include_str!("en.txt"),
    include_str!("fr.txt"),
    include_str!("es.txt"),
    include_str!("pt.txt"),
    include_str!("ht.txt"),
];

/// A bit for each of the files.
pub type Languages = u16;
const _: () = assert!(FILES.len() <= Languages::BITS as usize);

/// A listed word, folded. A longer one is passed over.
type Spelling = heapless::Vec<u8, 15, u8>;

/// What a word can do in a street's name, or beside one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    KindAfter,
    KindBefore,
    /// A weak kind is an everyday word too: "way", "place".
    WeakKindAfter,
    WeakKindBefore,
    Direction,
    Title,
    Particle,
    ShortForm,
    Number,
    Ordinal,
    OrdinalEnding,
    And,
    Joint,
    Corner,
    Between,
    Until,
    Block,
    NumberSign,
    At,
    On,
    BeforeOnAPerson,
    /// "with", after which a bare name is a person's.
    BeforeAPerson,
    SaidOfStreets,
    Determiner,
    CountedThing,
    BeforeYear,
    AfterList,
    FunctionWord,
}

impl Role {
    fn may_be_shortened(self) -> bool {
        use Role::*;
        matches!(
            self,
            KindAfter
                | KindBefore
                | WeakKindAfter
                | WeakKindBefore
                | Direction
                | Title
                | ShortForm
                | Corner
                | Block
                | NumberSign
        )
    }
}

/// In the order of the roles.
const HEADINGS: [(&str, Role); 28] = [
    ("kinds after", Role::KindAfter),
    ("kinds before", Role::KindBefore),
    ("weak kinds after", Role::WeakKindAfter),
    ("weak kinds before", Role::WeakKindBefore),
    ("directions", Role::Direction),
    ("titles", Role::Title),
    ("particles", Role::Particle),
    ("short forms", Role::ShortForm),
    ("numbers", Role::Number),
    ("ordinals", Role::Ordinal),
    ("ordinal endings", Role::OrdinalEnding),
    ("and", Role::And),
    ("joints", Role::Joint),
    ("corners", Role::Corner),
    ("between", Role::Between),
    ("until", Role::Until),
    ("blocks", Role::Block),
    ("number signs", Role::NumberSign),
    ("at", Role::At),
    ("on", Role::On),
    ("before on a person", Role::BeforeOnAPerson),
    ("before a person", Role::BeforeAPerson),
    ("said of streets", Role::SaidOfStreets),
    ("determiners", Role::Determiner),
    ("counted things", Role::CountedThing),
    ("before years", Role::BeforeYear),
    ("after a list", Role::AfterList),
    ("function words", Role::FunctionWord),
];

/// All that one spelling can mean. A value is zero where it has no such role.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Senses {
    /// For each role, the languages in which it has it.
    languages: [Languages; HEADINGS.len()],
    /// A bit for each role.
    roles: u32,
    /// Packs store this hash of the kind's meaning, and likewise the title's.
    pub kind: u16,
    pub title: u8,
    /// A bit each for north, south, east and west, from the lowest.
    pub direction: u8,
    pub number: u32,
    /// What a short form stands for, folded.
    pub in_full: Spelling,
    /// Whether a full stop may follow it inside a name.
    pub is_abbreviation: bool,
}

static NO_SENSES: Senses = Senses {
    languages: [0; HEADINGS.len()],
    roles: 0,
    kind: 0,
    title: 0,
    direction: 0,
    number: 0,
    in_full: Spelling::new(),
    is_abbreviation: false,
};

impl Senses {
    pub fn has(&self, role: Role) -> bool {
        self.roles & 1 << role as u32 != 0
    }

    pub fn has_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.has(role))
    }

    /// Whether no file lists it.
    pub fn is_plain(&self) -> bool {
        self.roles == 0
    }

    pub fn languages_with(&self, role: Role) -> Languages {
        self.languages[role as usize]
    }

    /// Where two languages give one role different meanings, the earlier file's stands.
    fn add(&mut self, role: Role, language: Languages, meaning: &[u8]) {
        let has_bit = |name: &[u8]| u8::from(meaning.windows(name.len()).any(|part| part == name));
        match role {
            Role::KindAfter | Role::KindBefore | Role::WeakKindAfter | Role::WeakKindBefore if self.kind == 0 => {
                self.kind = (hash(meaning) as u16).max(1);
            }
            Role::Title if self.title == 0 => self.title = (hash(meaning) as u8).max(1),
            Role::Direction if self.direction == 0 => {
                self.direction =
                    has_bit(b"north") | has_bit(b"south") << 1 | has_bit(b"east") << 2 | has_bit(b"west") << 3;
            }
            Role::Number | Role::Ordinal if self.number == 0 => {
                self.number = String::from_utf8_lossy(meaning).parse().unwrap_or_default();
            }
            Role::ShortForm if self.in_full.is_empty() => self.in_full = meaning.try_into().unwrap_or_default(),
            _ => {}
        }
        self.languages[role as usize] |= language;
        self.roles |= 1 << role as u32;
    }
}

/// One word of a file, with its other spellings.
struct Listed<'f> {
    role: Role,
    spellings: &'f str,
    /// Its first spelling, unless another word is given after `=`.
    meaning: &'f str,
}

/// Words under a heading that is not known are passed over.
fn entries(file: &str) -> impl Iterator<Item = Listed<'_>> {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    let under_headings = lines.scan(None, |role, line| {
        let Some(heading) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
            return Some(role.zip(Some(line)));
        };
        *role = HEADINGS.iter().find(|(known, _)| *known == heading).map(|&(_, role)| role);
        Some(None)
    });
    under_headings.flatten().flat_map(|(role, line)| {
        line.split(',').filter_map(move |entry| {
            let (spellings, meaning) = entry.split_once('=').unwrap_or((entry, entry));
            Some(Listed { role, spellings, meaning: meaning.split_whitespace().next()? })
        })
    })
}

fn folded(word: &str) -> Key {
    let mut key = Key::new();
    fold_letters(word, &mut key).map(|()| key).unwrap_or_default()
}

/// At least twice as many as there are words.
const SLOTS: usize = 4096;

struct Lexicon {
    words: Vec<(Spelling, Senses)>,
    /// Indexes in `words`, by linear probing. hashbrown points into the middle of its memory, so in a table that is
    /// never freed, Valgrind would report a leak to every C program.
    table: [Option<u16>; SLOTS],
}

impl Lexicon {
    /// The word's slot, or else the empty one that it would get.
    fn slot_of(&self, folded: &[u8]) -> usize {
        let mut slot = hash(folded) as usize % SLOTS;
        while self.table[slot].is_some_and(|index| self.words[usize::from(index)].0 != folded) {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    fn index_of(&self, folded: &[u8]) -> Option<usize> {
        self.table[self.slot_of(folded)].map(usize::from)
    }

    fn senses_mut(&mut self, spelling: Spelling) -> &mut Senses {
        assert!(self.words.len() < SLOTS / 2, "the street words need more slots");
        let index = *self.table[self.slot_of(&spelling)].get_or_insert_with(|| {
            self.words.push((spelling, Senses::default()));
            self.words.len() as u16 - 1
        });
        &mut self.words[usize::from(index)].1
    }
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon { words: Vec::new(), table: [None; SLOTS] };
    for (language, file) in FILES.into_iter().enumerate() {
        for Listed { role, spellings, meaning } in entries(file) {
            let spellings =
                spellings.split_whitespace().filter_map(|spelling| Spelling::from_slice(&folded(spelling)).ok());
            for (position, spelling) in spellings.enumerate() {
                let is_short = spelling.len() <= 2 || position > 0 && spelling.len() <= 4;
                let senses = lexicon.senses_mut(spelling);
                senses.add(role, 1 << language, &folded(meaning));
                senses.is_abbreviation |= is_short && role.may_be_shortened();
            }
        }
    }
    lexicon
});

/// Reads the files now, as that allocates.
pub fn load() {
    LazyLock::force(&LEXICON);
}

/// `folded` is a word as `fold_letters` gives it.
pub fn senses(folded: &[u8]) -> &'static Senses {
    let lexicon = &*LEXICON;
    lexicon.index_of(folded).map_or(&NO_SENSES, |index| &lexicon.words[index].1)
}

/// The same for a word as it is written.
pub fn senses_of(word: &str) -> &'static Senses {
    senses(&folded(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_heading_is_known_and_every_value_is_read() {
        assert!(HEADINGS.iter().enumerate().all(|(at, &(_, role))| role as usize == at));
        for file in FILES {
            for line in file.lines().filter(|line| line.starts_with('[')) {
                assert!(HEADINGS.iter().any(|(heading, _)| line == format!("[{heading}]")), "{line}");
            }
            for Listed { role, spellings, .. } in entries(file) {
                for senses in spellings.split_whitespace().map(|spelling| senses(&folded(spelling))) {
                    assert!(senses.has(role), "{spellings}");
                    assert!(role != Role::Direction || senses.direction != 0, "{spellings}");
                    assert!(!matches!(role, Role::Number | Role::Ordinal) || senses.number != 0, "{spellings}");
                }
            }
        }
    }

    #[test]
    fn a_kind_means_the_same_in_every_language() {
        let kind = |word: &str| senses(word.as_bytes()).kind;
        assert!(["st", "rue", "calle", "r", "ri"].iter().all(|word| kind(word) == kind("street")));
        assert_ne!(kind("street"), kind("avenue"));
        assert!(senses(b"flood").is_plain());
    }

    /// Packs store these.
    #[test]
    fn the_numbers_of_kinds_titles_and_directions_do_not_change() {
        assert_eq!(senses(b"street").kind, hash(b"street") as u16);
        assert_eq!(senses(b"doutor").title, hash(b"doctor") as u8);
        assert_eq!([&b"n"[..], b"sul", b"east", b"ouest", b"sw"].map(|word| senses(word).direction), [1, 2, 4, 8, 10]);
    }
}
