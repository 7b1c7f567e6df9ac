//! The units and bearings of offsets in French, Spanish and Portuguese: "12 kilómetros al suroeste de".

use super::cursor::Cursor;
use crate::language::{is_any, romance};

/// A bearing's English initials, such as "NNE".
type Initials = heapless::Vec<u8, 3>;

/// The kilometres in a unit that English does not spell so.
pub fn unit_km(cursor: &mut Cursor) -> Option<f64> {
    let is_accented = cursor.word().is_empty();
    let word = cursor.take_folded_word()?;
    let mut units = romance::UNITS.iter().chain(romance::ACCENTED_UNITS.iter().filter(|_| is_accented));
    units.find(|(spellings, _)| is_any(&word, *spellings)).map(|&(_, km)| km)
}

/// Takes all from the preposition before a bearing to the one after it: "au nord-est d'".
pub fn bearing(cursor: &mut Cursor) -> Option<Initials> {
    const MOST_LEADING_WORDS: usize = 4;
    for _ in 0..MOST_LEADING_WORDS {
        if let Some(initials) = cursor.attempt(bare_bearing) {
            return Some(initials);
        }
        take_small_word(cursor, romance::TOWARD)?;
    }
    None
}

fn bare_bearing(cursor: &mut Cursor) -> Option<Initials> {
    let initials = cursor.attempt(in_capitals).or_else(|| in_words(cursor))?;
    take_small_word(cursor, romance::OF).map(|()| initials)
}

/// Takes one of `words`, with the apostrophe that may end it.
fn take_small_word(cursor: &mut Cursor, words: &str) -> Option<()> {
    cursor.take_folded_word().filter(|word| is_any(word, words))?;
    cursor.eat(&["'", "’"]);
    Some(())
}

/// West is "O" here, and east may be "L".
fn in_capitals(cursor: &mut Cursor) -> Option<Initials> {
    cursor.space();
    let english = |letter: &u8| b"NSEWOL".iter().position(|known| known == letter).map(|at| b"NSEWWE"[at]);
    Some(cursor.take_word()).filter(|word| (1..=3).contains(&word.len()))?.iter().map(english).collect()
}

fn in_words(cursor: &mut Cursor) -> Option<Initials> {
    let mut initials = Initials::new();
    let mut take_word = |ahead: &mut Cursor| {
        ahead.eat(&["-"]);
        let (word, mut more) = (ahead.take_folded_word()?, initials.clone());
        let mut rest = &word[..];
        while !rest.is_empty() {
            let spellings =
                romance::BEARINGS.iter().flat_map(|&(all, initial)| all.split(' ').map(move |it| (it, initial)));
            let (after, initial) = spellings
                .into_iter()
                .find_map(|(spelling, initial)| Some((rest.strip_prefix(spelling.as_bytes())?, initial)))?;
            more.push(initial).ok()?;
            rest = after;
        }
        initials = more;
        Some(())
    };
    while cursor.attempt(&mut take_word).is_some() {}
    Some(initials).filter(|initials| !initials.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bearing_gives_its_english_initials() {
        for (text, expected) in [
            ("al norte de", Some("N")),
            ("à l'ouest d'", Some("W")),
            ("au nord-nord-est du", Some("NNE")),
            ("hacia el suroeste del", Some("SW")),
            ("ao noroeste da", Some("NW")),
            ("a leste de", Some("E")),
            ("al sureste de", Some("SE")),
            ("al SO de", Some("SW")),
            ("al norte", None),
            ("a su casa de", None),
        ] {
            let found = bearing(&mut Cursor::new(text, 0, 0));
            assert_eq!(found.as_deref(), expected.map(str::as_bytes), "{text}");
        }
    }
}
