//! The small word lists that the rules and the phrase grammars read, as data. A word goes in, and what it is comes out.
//!
//! A list is its words in lower case, with one space between them. Models were trained with these lists, so a change to
//! one can change their answers.

pub mod english;
mod generic;
pub mod hemispheres;
pub mod inflection;
pub mod nouns;
pub mod romance;
pub mod states;
mod street_names;
pub mod streets;

pub use generic::{Generic, is_locality, strip_generic};
pub use street_names::{InStreet, ends_a_street, in_street, is_street_word};

/// Whether `word` is one of `list`, in any case.
#[inline]
pub fn is_any(word: impl AsRef<[u8]>, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word.as_ref()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_in_a_list() {
        assert_eq!(
            ["At", "NEAR", "ne", "at near", ""].map(|word| is_any(word, "at near")),
            [true, true, false, false, false]
        );
    }
}
