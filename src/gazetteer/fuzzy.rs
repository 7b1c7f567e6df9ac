//! Walks the FST for near misses: a misspelt key goes in, and the values of the keys one edit away come out.

use super::keys::{Cursor, Walks, walk_together};

/// Visits the value of each key that differs from `key` by one letter added, lost, changed or swapped with the next.
///
/// The first `fixed` bytes are taken as right. A value may be visited more than once.
pub fn one_edit_away(root: Cursor, key: &[u8], fixed: usize, mut visit: impl FnMut(u64)) {
    cursors_one_edit_away(root, key, fixed, |cursor| cursor.value().into_iter().for_each(&mut visit));
}

/// The same for a part of a key, which starts at `root`: visits the position after each such part.
pub fn cursors_one_edit_away<'k>(root: Cursor<'k>, key: &[u8], fixed: usize, mut visit: impl FnMut(Cursor<'k>)) {
    let Ok(key) = str::from_utf8(key) else { return };
    let mut finish = |walks: &mut Walks<'k, '_>| {
        walk_together(walks);
        walks.drain(..).filter_map(|(cursor, _)| cursor).for_each(&mut visit);
    };
    let mut walks = Walks::new();
    each_edit(root, key, fixed, |cursor, rest| {
        walks.extend([(cursor, rest)]);
        if walks.is_full() {
            finish(&mut walks);
        }
    });
    finish(&mut walks);
}

/// Visits the position after each edit, with the rest of the key.
fn each_edit<'k, 'b>(
    root: Cursor<'k>,
    key: &'b str,
    fixed: usize,
    mut visit: impl FnMut(Option<Cursor<'k>>, &'b [u8]),
) {
    let mut cursor = root;
    for (at, letter) in key.char_indices() {
        let (this, after) = key.as_bytes()[at..].split_at(letter.len_utf8());
        if at >= fixed {
            visit(Some(cursor), after);
            if let Some(next) = key[at + this.len()..].chars().next().filter(|&next| next != letter) {
                let (next, rest) = after.split_at(next.len_utf8());
                visit(cursor.walk(next).and_then(|cursor| cursor.walk(this)), rest);
            }
            each_letter(cursor, |branch| {
                visit(Some(branch), after);
                visit(Some(branch), &key.as_bytes()[at..]);
            });
        }
        let Some(next) = cursor.walk(this) else { return };
        cursor = next;
    }
    each_letter(cursor, |branch| visit(Some(branch), &[]));
}

/// Visits the position after each whole character that can come next.
fn each_letter<'f>(cursor: Cursor<'f>, mut visit: impl FnMut(Cursor<'f>)) {
    fn complete<'f>(cursor: Cursor<'f>, missing_bytes: u32, visit: &mut impl FnMut(Cursor<'f>)) {
        match missing_bytes {
            0 => visit(cursor),
            _ => cursor.branches().for_each(|(_, next)| complete(next, missing_bytes - 1, visit)),
        }
    }
    for (byte, next) in cursor.branches() {
        complete(next, byte.leading_ones().saturating_sub(1), &mut visit);
    }
}
