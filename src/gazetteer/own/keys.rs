//! Sorts the keys of own places in little memory: keys go in in any order, and reach a pack's writer in theirs.

use std::collections::BTreeSet;
use std::io;

use crate::gazetteer::{Posting, Writer};
use crate::pack::field;

const POSTING_LEN: usize = 4;

#[derive(Default)]
pub struct KeySorter {
    /// For each key: its length, its bytes and its posting.
    entries: Vec<u8>,
    initials: BTreeSet<u8>,
}

impl KeySorter {
    /// `key` is a folded name, so it is not empty, and its length fits in a byte.
    pub fn push(&mut self, key: &[u8], posting: Posting) {
        self.initials.extend(key.first());
        self.entries.push(key.len() as u8);
        self.entries.extend_from_slice(key);
        self.entries.extend(posting.encode().to_le_bytes());
    }

    /// Goes one initial at a time, so that memory is given back as the pack grows.
    pub fn write_to(mut self, writer: &mut Writer) -> io::Result<()> {
        for initial in std::mem::take(&mut self.initials) {
            self.write_initial(initial, writer)?;
            self.remove_initial(initial);
        }
        Ok(())
    }

    fn write_initial(&self, initial: u8, writer: &mut Writer) -> io::Result<()> {
        let next = |&start: &usize| Some(self.end_of(start)).filter(|&next| next < self.entries.len());
        let mut starts: Vec<usize> =
            std::iter::successors(Some(0), next).filter(|&start| self.initial_at(start) == initial).collect();
        starts.sort_unstable_by_key(|&start| self.key_at(start));
        let mut postings = Vec::new();
        for same in starts.chunk_by(|&one, &other| self.key_at(one) == self.key_at(other)) {
            postings.clear();
            postings.extend(same.iter().map(|&start| self.posting_at(start)));
            writer.push_key(self.key_at(same[0]), &mut postings)?;
        }
        Ok(())
    }

    fn remove_initial(&mut self, initial: u8) {
        let (mut start, mut kept_len) = (0, 0);
        while start < self.entries.len() {
            let end = self.end_of(start);
            if self.initial_at(start) != initial {
                self.entries.copy_within(start..end, kept_len);
                kept_len += end - start;
            }
            start = end;
        }
        self.entries.truncate(kept_len);
        self.entries.shrink_to_fit();
    }

    fn initial_at(&self, start: usize) -> u8 {
        self.entries[start + 1]
    }

    fn key_at(&self, start: usize) -> &[u8] {
        &self.entries[start + 1..self.end_of(start) - POSTING_LEN]
    }

    fn posting_at(&self, start: usize) -> Posting {
        Posting::decode(u32::from_le_bytes(field(&self.entries, self.end_of(start) - POSTING_LEN)))
    }

    fn end_of(&self, start: usize) -> usize {
        start + 1 + usize::from(self.entries[start]) + POSTING_LEN
    }
}
