//! The words of streets' names and of addresses, with one file of them for each language. A text goes in, and its
//! [`Words`] come out, each with the roles that it can have.

mod house_number;
mod lexicon;
mod name;
mod numbers;
mod words;

pub use house_number::{HouseNumber, WrittenNumber};
#[allow(unused_imports, reason = "toposift-gazetteer uses it")]
pub use lexicon::{Role, Senses, load, senses, senses_of};
#[allow(unused_imports, reason = "toposift-gazetteer uses it")]
pub use name::{Affixes, StreetName};
pub use numbers::{Number, number_at};
pub use words::{Mark, Word, Words};
