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
mod word_list;

pub use generic::{Generic, is_locality, strip_generic};
pub use street_names::{InStreet, ends_a_street, in_street, is_street_word};
pub use word_list::{WordList, is_any};
