//! How alike two keys are: by their sound, and by the edits between them.

use super::Key;

/// Spellings of one sound in English, French, Spanish, Portuguese and the creoles, longest first.
const SPELLINGS: &[(&[u8], &[u8])] = &[
    (b"eau", b"o"),
    (b"au", b"o"),
    (b"ai", b"e"),
    (b"oi", b"wa"),
    (b"oa", b"wa"),
    (b"ou", b"u"),
    (b"oo", b"u"),
    (b"ph", b"f"),
    (b"ch", b"x"),
    (b"sh", b"x"),
    (b"qu", b"k"),
    (b"ce", b"se"),
    (b"ci", b"si"),
    (b"cy", b"si"),
    (b"ge", b"je"),
    (b"gi", b"ji"),
    (b"c", b"k"),
    (b"q", b"k"),
    (b"z", b"s"),
    (b"y", b"i"),
    (b"h", b""),
];

/// A key as it is heard, roughly: one spelling for each sound, no doubled letter, and no silent ending.
pub fn sound(key: &[u8]) -> Key {
    let (mut heard, mut rest) = (Key::new(), key);
    while let [first, ..] = rest {
        let respelt = SPELLINGS.iter().find(|(spelling, _)| rest.starts_with(spelling));
        let (length, letters) =
            respelt.map_or((1, std::slice::from_ref(first)), |(spelling, letters)| (spelling.len(), letters));
        for &letter in letters {
            if heard.last() != Some(&letter) || !letter.is_ascii_alphabetic() {
                let _never_longer_than_the_key = heard.push(letter);
            }
        }
        rest = &rest[length..];
    }
    for silent in [b's', b'e'] {
        if heard.len() > 3 && heard.last() == Some(&silent) {
            heard.pop();
        }
    }
    heard
}

/// How many bytes must be added, lost, changed or swapped with the next to make one the other, if it is at most `most`.
pub fn edits_within(a: &[u8], b: &[u8], most: usize) -> Option<usize> {
    if a.len().abs_diff(b.len()) > most {
        return None;
    }
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[shared..], &b[shared..]);
    if a.is_empty() || b.is_empty() {
        return Some(a.len().max(b.len()));
    }
    let left = most.checked_sub(1)?;
    let is_swapped = matches!((a, b), ([a0, a1, ..], [b0, b1, ..]) if a0 == b1 && a1 == b0);
    let steps = [(1, 1), (1, 0), (0, 1)].into_iter().chain(is_swapped.then_some((2, 2)));
    steps.filter_map(|(of_a, of_b)| edits_within(&a[of_a..], &b[of_b..], left)).min().map(|edits| edits + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_sound_are_one() {
        for (a, b) in [("thomazeau", "tomazo"), ("jacmel", "jakmel"), ("miragoane", "miragwan"), ("quito", "kito")] {
            assert_eq!(sound(a.as_bytes()), sound(b.as_bytes()), "{a}");
        }
        assert_ne!(sound(b"camp11"), sound(b"camp1"));
    }

    /// The whole table of optimal string alignment.
    fn plain_edits(a: &[u8], b: &[u8]) -> usize {
        let mut table = vec![vec![0; b.len() + 1]; a.len() + 1];
        for (i, j) in (0..=a.len()).flat_map(|i| (0..=b.len()).map(move |j| (i, j))) {
            table[i][j] = i.max(j);
            if i > 0 && j > 0 {
                let changed = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                table[i][j] = changed.min(table[i - 1][j] + 1).min(table[i][j - 1] + 1);
            }
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                table[i][j] = table[i][j].min(table[i - 2][j - 2] + 1);
            }
        }
        table[a.len()][b.len()]
    }

    #[test]
    fn the_bounded_search_agrees_with_the_whole_table() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let [a, b] = [(); 2].map(|()| (0..random.usize(..7)).map(|_| random.u8(b'a'..b'd')).collect::<Vec<_>>());
            assert_eq!(edits_within(&a, &b, 2), Some(plain_edits(&a, &b)).filter(|&edits| edits <= 2), "{a:?} {b:?}");
        }
    }
}
