//! A text goes in, and its tokens come out. A hashtag that has no capitals to split at, such as `#nepalquake`, is split
//! around a well-known place.

use super::vocabulary::Vocabulary;
use crate::gazetteer::{Gazetteer, NameKind, size_of_population};
use crate::text::{Case, Gap, Key, Token, Tokens, fold_letters};

const LEAST_POPULATION: f32 = 100_000.0;
const LEAST_LETTERS: usize = 4;
const MOST_LETTERS: usize = 40;

/// The tokens of `text`, with such hashtags in two parts.
pub fn split(text: &str, gazetteer: &Gazetteer, vocabulary: &Vocabulary) -> impl Iterator<Item = Token> {
    let (mut tokens, mut second) = (Tokens::new(text), None);
    std::iter::from_fn(move || {
        if second.is_some() {
            return second.take();
        }
        let token = tokens.next()?;
        let len = token.in_hashtag.then(|| first_part(token, text, gazetteer, vocabulary)).flatten();
        let Some(border) = len.map(|len| token.start + len) else { return Some(token) };
        let case = if token.case == Case::Title { Case::Lower } else { token.case };
        second = Some(Token { start: border, case, gap: Gap::Joined, ..token });
        Some(Token { end: border, ..token })
    })
}

fn first_part(token: Token, text: &str, gazetteer: &Gazetteer, vocabulary: &Vocabulary) -> Option<usize> {
    let len = token.range().len();
    if !(2 * LEAST_LETTERS..=MOST_LETTERS).contains(&len) || !text[token.range()].is_ascii() {
        return None;
    }
    let mut word = Key::new();
    fold_letters(&text[token.range()], &mut word)?;
    let is_word = |letters: &[u8]| letters.len() > 1 && vocabulary.0.get(letters).is_some();
    if is_word(&word) || gazetteer.values(&word).next().is_some() {
        return None;
    }
    let is_prose = |letters: &[u8]| {
        is_word(letters) || (2..letters.len()).any(|at| is_word(&letters[..at]) && is_word(&letters[at..]))
    };
    let is_place = |key: &[u8]| {
        let mut hits = gazetteer.values(key).filter_map(|(layer, value)| gazetteer.likeliest(layer, value));
        hits.any(|hit| {
            hit.posting.kind <= NameKind::Preferred && hit.entry.record.size() >= size_of_population(LEAST_POPULATION)
        })
    };
    (LEAST_LETTERS..=len - LEAST_LETTERS).rev().find_map(|place_len| {
        let leads = is_place(&word[..place_len]) && is_prose(&word[place_len..]);
        let other_len = len - place_len;
        // The vocabulary is asked first, as each ending would lead to another page of the pack.
        let trails = || is_prose(&word[..other_len]) && is_place(&word[other_len..]);
        leads.then_some(place_len).or_else(|| trails().then_some(other_len))
    })
}
