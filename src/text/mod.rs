//! Tokens, and the one folding that turns a name into a key.

mod fold;
mod generic;
mod tokens;

pub use fold::{FOLDING, Key, fold_letters, fold_name, fold_token};
pub use generic::{Generic, is_locality, strip_generic};
pub use tokens::{Case, Class, Gap, Token, Tokens};

/// FNV-1a. Packs and models store its values, so it can never change.
pub fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
