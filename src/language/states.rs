//! The words of countries' formal names, and the ways in which tables shorten them.

/// Tables keep or drop these at will.
pub const LINKS: &str = "of the and";
/// What kind of state a country is.
const NOUNS: &[&str] = &[
    "republic",
    "kingdom",
    "state",
    "states",
    "federation",
    "union",
    "commonwealth",
    "principality",
    "sultanate",
    "territory",
    "territories",
    "region",
];
const ADJECTIVES: &[&str] = &[
    "democratic",
    "peoples",
    "federal",
    "federated",
    "federative",
    "united",
    "islamic",
    "arab",
    "socialist",
    "plurinational",
    "bolivarian",
    "oriental",
    "former",
    "yugoslav",
    "special",
    "administrative",
    "independent",
    "occupied",
];
/// What tells two countries of one name apart, and other words that many names have.
const OTHERS: &[&str] = &[
    "islands",
    "island",
    "central",
    "equatorial",
    "french",
    "british",
    "american",
    "african",
    "dominican",
    "netherlands",
];
/// The words that one letter may stand for.
const DIRECTIONS_AND_NEW: &[&str] =
    &["new", "north", "northern", "south", "southern", "east", "eastern", "west", "western"];
const LISTS: [&[&str]; 4] = [NOUNS, ADJECTIVES, OTHERS, DIRECTIONS_AND_NEW];
/// For each first letter of those words, a bit for each second one. It turns most other words away.
const SECOND_LETTERS: [u32; 32] = {
    let (mut seconds, mut lists) = ([0; 32], LISTS.as_slice());
    while let [list, later_lists @ ..] = lists {
        let mut words = *list;
        while let [word, later @ ..] = words {
            seconds[word.as_bytes()[0] as usize % 32] |= 1 << (word.as_bytes()[1] % 32);
            words = later;
        }
        lists = later_lists;
    }
    seconds
};
/// Short forms that are not the start of their word.
const CONTRACTIONS: [(&str, &str); 7] = [
    ("people", "peoples"),
    ("sts", "states"),
    ("isls", "islands"),
    ("isds", "islands"),
    ("utd", "united"),
    ("kgdm", "kingdom"),
    ("fmr", "former"),
];
/// The words that initials such as "DPR" stand for. "United" is not among them: "Mexico, US" is a list.
const IN_INITIALS: &[&str] = &[
    "republic",
    "democratic",
    "peoples",
    "federal",
    "federated",
    "states",
    "islamic",
    "arab",
    "socialist",
    "bolivarian",
    "former",
    "yugoslav",
    "special",
    "administrative",
    "region",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Full,
    Short,
}

fn starts(word: &str, full: &str) -> bool {
    full.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

/// Each of these words that `word` is, or is short for.
pub fn spellings_out(word: &str) -> impl Iterator<Item = &'static str> {
    let lists: &[&[&str]] = match *word.as_bytes() {
        [_] => &[DIRECTIONS_AND_NEW],
        [first, second, ..] if SECOND_LETTERS[usize::from(first % 32)] & 1 << (second % 32) != 0 => &LISTS,
        _ => &[],
    };
    let is_cut_to = move |full: &&str| starts(word, full);
    let contracted = CONTRACTIONS.iter().filter(|(short, _)| short.eq_ignore_ascii_case(word));
    lists.iter().copied().flatten().copied().filter(is_cut_to).chain(contracted.map(|(_, full)| *full))
}

/// `None` if `word` is none of these words.
pub fn spelling(word: &str) -> Option<Spelling> {
    let shortest = spellings_out(word).map(str::len).min()?;
    Some(if shortest == word.len() { Spelling::Full } else { Spelling::Short })
}

/// Whether `word` says what kind of state a country is, in full or not.
pub fn is_noun(word: &str) -> bool {
    spellings_out(word).any(|full| NOUNS.contains(&full))
}

/// The words that this letter may stand for among initials.
pub fn with_initial(letter: u8) -> impl Iterator<Item = &'static str> {
    IN_INITIALS.iter().copied().filter(move |full| full.as_bytes()[0] == letter.to_ascii_lowercase())
}

/// Whether `word` could be the initials of a kind of state, as "DPR" and "FS" are.
pub fn are_initials(word: &str) -> bool {
    // "Egypt, AR" is in Arkansas.
    (2..=3).contains(&word.len())
        && !word.eq_ignore_ascii_case("ar")
        && (word.contains(['R', 'r']) || word.eq_ignore_ascii_case("fs"))
        && word.bytes().all(|letter| with_initial(letter).next().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_cut_or_contracted_and_a_letter_is_only_a_direction() {
        let spelled_out = |word| Vec::from_iter(spellings_out(word));
        assert_eq!(spelled_out("Fed"), ["federation", "federal", "federated", "federative"]);
        assert_eq!(spelled_out("STS"), ["states"]);
        assert_eq!(spelled_out("S"), ["south", "southern"]);
        assert!(["K", "", "Repo", "Ré"].iter().all(|word| spelled_out(word).is_empty()));
        assert_eq!(["Rep", "island", "Paris"].map(spelling), [Some(Spelling::Short), Some(Spelling::Full), None]);
    }

    #[test]
    fn initials_name_a_republic_a_region_or_federated_states() {
        assert_eq!(
            ["DPR", "FS", "SAR", "US", "PA", "AR", "R"].map(are_initials),
            [true, true, true, false, false, false, false]
        );
    }
}
