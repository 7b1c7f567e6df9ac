//! Splits a hashtag that has no capitals to split at, such as `#nepalquake`, around a well-known place.

use super::vocabulary::Vocabulary;
use crate::gazetteer::{Gazetteer, NameKind, size_of_population};
use crate::text::{Case, Gap, Key, Token, fold_letters};

const LEAST_POPULATION: f32 = 100_000.0;
const LEAST_LETTERS: usize = 4;
const MOST_LETTERS: usize = 40;

/// The token itself, or its two parts.
pub fn split(token: Token, text: &str, gazetteer: &Gazetteer, vocabulary: &Vocabulary) -> [Option<Token>; 2] {
    let Some(len) = first_part(token, text, gazetteer, vocabulary) else { return [Some(token), None] };
    let case = if token.case == Case::Title { Case::Lower } else { token.case };
    let second = Token { start: token.start + len, case, gap: Gap::Joined, ..token };
    [Some(Token { end: second.start, ..token }), Some(second)]
}

fn first_part(token: Token, text: &str, gazetteer: &Gazetteer, vocabulary: &Vocabulary) -> Option<usize> {
    let len = token.range().len();
    if !token.in_hashtag || !(2 * LEAST_LETTERS..=MOST_LETTERS).contains(&len) || !text[token.range()].is_ascii() {
        return None;
    }
    let mut word = Key::new();
    fold_letters(&text[token.range()], &mut word)?;
    let is_word = |letters: &[u8]| letters.len() > 1 && vocabulary.pieces(letters).is_known_word();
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
        let trails = || is_place(&word[other_len..]) && is_prose(&word[..other_len]);
        leads.then_some(place_len).or_else(|| trails().then_some(other_len))
    })
}
