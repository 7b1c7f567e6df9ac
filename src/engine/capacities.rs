//! The sizes of a parser's scratch that a user or a board's profile can choose, and their bounds.

use std::ops::RangeInclusive;

use crate::gazetteer::Gazetteer;
use crate::pack::Error;

/// How much each [`Parser`](crate::Parser) holds at a time. None of these limits the length of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacities {
    /// The words whose look-ups are remembered, from 1 to 1,048,576. It trades memory for speed, and changes no result.
    pub cached_words: usize,
    /// The tokens that are tagged at once, from 256 to 1,024. Fewer save memory, and shorten the reach of what one use
    /// of a word says about another.
    pub block_tokens: usize,
    /// The places weighed for one name in each pack, from 16 to 8,192. Beyond them, the least populous are left out.
    /// Fewer bound the time that a name such as San Antonio takes.
    pub namesakes: usize,
}

impl Default for Capacities {
    fn default() -> Self {
        Capacities {
            cached_words: 8192,
            block_tokens: Capacities::MAX_BLOCK_TOKENS,
            namesakes: Gazetteer::MAX_NAMESAKES,
        }
    }
}

impl Capacities {
    pub(crate) const MAX_BLOCK_TOKENS: usize = 1024;

    pub(crate) fn check(&self) -> Result<(), Error> {
        let check = |value: usize, range: RangeInclusive<usize>, expected| match range.contains(&value) {
            true => Ok(()),
            false => Err(Error::Argument { value: value.to_string(), expected }),
        };
        check(self.cached_words, 1..=1 << 20, "cached_words from 1 to 1,048,576")?;
        check(self.block_tokens, 256..=Capacities::MAX_BLOCK_TOKENS, "block_tokens from 256 to 1,024")?;
        check(self.namesakes, 16..=Gazetteer::MAX_NAMESAKES, "namesakes from 16 to 8,192")
    }
}
