//! The main names of the places in one area, for loose matching: a key goes in, and the places that it may misspell come out.
//!
//! Among the world's names, nearly any word is two edits from one. Among a district's, few are.

use super::{Entry, Gazetteer, Hit, Kind, NameKind, Posting};
use crate::text::{Key, Tokens, edits_within, fold_name, sound};

/// A search reads them all. Beyond this, the least populous are left out.
const MAX_NAMES: usize = 20_000;
/// In letters of the sound: the least for any match, for one edit, for two, and for a name that is cut short.
const LEAST_FOR_SOUND: usize = 4;
const LEAST_FOR_ONE_EDIT: usize = 6;
const LEAST_FOR_TWO_EDITS: usize = 9;
const LEAST_FOR_A_START: usize = 7;

/// How a key differs from a name, closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    /// It is spelt otherwise, and sounds the same.
    Sound,
    /// It lacks the name's last word or last few letters.
    CutShort,
    OneEdit,
    TwoEdits,
}

#[derive(Debug)]
struct LocalName {
    /// A bit for each byte of `sound`. One edit changes at most two.
    letters: u32,
    sound: Box<[u8]>,
    /// The length of the sound of all its words but the last.
    without_last_word: usize,
    entry: Entry,
}

#[derive(Debug)]
pub struct Vicinity(Vec<LocalName>);

fn letters(sound: &[u8]) -> u32 {
    sound.iter().fold(0, |bits, byte| bits | 1 << (byte % 32))
}

impl LocalName {
    fn new(name: &str, entry: Entry) -> Option<LocalName> {
        let whole = sound(&fold_name(name)?);
        let last_word = Tokens::new(name).filter(|token| token.is_word()).last()?;
        let without_last_word = fold_name(&name[..last_word.start]).map_or(0, |key| sound(&key).len());
        Some(LocalName { letters: letters(&whole), sound: whole[..].into(), without_last_word, entry })
    }

    fn slip(&self, asked: &[u8], asked_letters: u32) -> Option<Slip> {
        let is_start = asked.len() >= LEAST_FOR_A_START && self.sound.starts_with(asked);
        let edits = match asked.len().min(self.sound.len()) {
            LEAST_FOR_TWO_EDITS.. => 2,
            LEAST_FOR_ONE_EDIT.. => 1,
            _ => 0,
        };
        let may_be_close =
            (self.letters ^ asked_letters).count_ones() as usize <= 2 * edits && self.sound.first() == asked.first();
        match may_be_close.then(|| edits_within(asked, &self.sound, edits)).flatten() {
            Some(0) => Some(Slip::Sound),
            _ if is_start && (asked.len() == self.without_last_word || asked.len() * 4 >= self.sound.len() * 3) => {
                Some(Slip::CutShort)
            }
            Some(1) => Some(Slip::OneEdit),
            Some(_) => Some(Slip::TwoEdits),
            None => None,
        }
    }
}

impl Vicinity {
    pub fn new(gazetteer: &Gazetteer, mut entries: Vec<Entry>) -> Vicinity {
        entries.retain(|entry| !matches!(entry.feature.kind, Kind::Expanse | Kind::Country));
        entries.sort_by_key(|entry| (std::cmp::Reverse(entry.record.size()), entry.identity()));
        Vicinity(
            entries
                .into_iter()
                .filter_map(|entry| LocalName::new(gazetteer.name(&entry), entry))
                .take(MAX_NAMES)
                .collect(),
        )
    }

    /// The places whose names are close to `key`, the most populous first.
    pub fn close_to<'v>(&'v self, key: &Key, gazetteer: &'v Gazetteer) -> impl Iterator<Item = (Hit, Slip)> + use<'v> {
        let asked = sound(key);
        let (asked_letters, names) = (letters(&asked), if asked.len() < LEAST_FOR_SOUND { &[][..] } else { &self.0 });
        names.iter().filter_map(move |name| {
            let (slip, Entry { layer, index, record, .. }) = (name.slip(&asked, asked_letters)?, name.entry);
            // An area may be used with another engine than the one that surveyed it.
            gazetteer.layers.get(usize::from(layer))?.record(index).filter(|found| found.0 == record.0)?;
            let posting = Posting { place: index, kind: NameKind::Main, several_words: name.without_last_word > 0 };
            Some((Hit { entry: name.entry, posting }, slip))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gazetteer::Region;

    #[test]
    fn a_longer_name_may_slip_further() {
        for (name, asked, slip) in [
            ("Kenscoff", "Kenskof", Some(Slip::Sound)),
            ("Mirebalais", "Mirbalais", Some(Slip::OneEdit)),
            ("Conshohocken", "Conshahoken", Some(Slip::OneEdit)),
            ("Montgomeryville", "Mantgomaryville", Some(Slip::TwoEdits)),
            ("Collegeville", "Collegevil", Some(Slip::Sound)),
            ("Huntingdon Valley", "Huntingdon", Some(Slip::CutShort)),
            ("Ambler", "Amber", None),
            ("Norristown", "Morristown", None),
        ] {
            let known = LocalName::new(name, Entry::example(0, "PPL", Region::default(), [0.0, 0.0])).unwrap();
            let asked_sound = sound(&fold_name(asked).unwrap());
            assert_eq!(known.slip(&asked_sound, letters(&asked_sound)), slip, "{asked}");
        }
    }
}
