//! Whether a word is in a list. A list is its words in lower case, with one space between them.

/// A list to look a word up in: a `&str`, or a [`WordList`].
pub trait List: Copy {
    /// Whether `word` is one of it, in any case.
    fn holds(self, word: &[u8]) -> bool;
}

impl List for &str {
    #[inline]
    fn holds(self, word: &[u8]) -> bool {
        let (list, Some(initial)) = (self.as_bytes(), word.first().map(u8::to_ascii_lowercase)) else { return false };
        let is_border = |at: usize| list.get(at).is_none_or(|&byte| byte == b' ');
        // A stop at each initial is rarer than one at each space, and so quicker.
        list.windows(word.len()).enumerate().any(|(at, part)| {
            part[0] == initial
                && is_border(at.wrapping_sub(1))
                && is_border(at + word.len())
                && part.eq_ignore_ascii_case(word)
                && !word.contains(&b' ')
        })
    }
}

/// A list that many words are tried against. It turns most of them away by their length and their outer letters.
pub struct WordList {
    pub words: &'static str,
    /// A bit for the `signature` of each word.
    signatures: [u32; 32],
}

/// An index and a bit, which are the same in any case.
const fn signature(first: u8, last: u8, len: usize) -> (usize, u32) {
    (first as usize % 32, 1 << ((last as usize + 7 * len) % 32))
}

impl WordList {
    pub const fn new(words: &'static str) -> WordList {
        let (bytes, mut signatures) = (words.as_bytes(), [0; 32]);
        let (mut start, mut end) = (0, 0);
        while end < bytes.len() {
            end += 1;
            if end == bytes.len() || bytes[end] == b' ' {
                let (index, bit) = signature(bytes[start], bytes[end - 1], end - start);
                signatures[index] |= bit;
                start = end + 1;
            }
        }
        WordList { words, signatures }
    }
}

impl List for &WordList {
    #[inline]
    fn holds(self, word: &[u8]) -> bool {
        let Some((&first, &last)) = word.first().zip(word.last()) else { return false };
        let (index, bit) = signature(first, last, word.len());
        self.signatures[index] & bit != 0 && self.words.holds(word)
    }
}

/// Whether `word` is one of `list`, in any case.
#[inline]
pub fn is_any(word: impl AsRef<[u8]>, list: impl List) -> bool {
    list.holds(word.as_ref())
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

    #[test]
    fn a_word_list_answers_as_its_plain_words_do() {
        let list = WordList::new("a ab près bab à bba");
        let mut random = fastrand::Rng::with_seed(5);
        let mut word = || (0..random.usize(..4)).map(|_| ['a', 'B', 'b', 'à'][random.usize(..4)]).collect::<String>();
        for word in std::iter::repeat_with(&mut word).take(500).chain(["PRèS".into()]) {
            assert_eq!(is_any(&word, &list), is_any(&word, list.words), "{word}");
        }
    }
}
