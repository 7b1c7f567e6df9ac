//! Walks an FST a byte at a time, so that a key can be extended token by token.
//!
//! The `fst` crate decodes all of each node that it passes, and panics on damaged bytes. This reads only the one
//! transition that it takes, from the same bytes, and checks every read.
//!
//! Nodes lie backwards from their address, and only lead to earlier ones.

use bytes::Bytes;

use crate::geo::prefetch;
use crate::pack::{Defect, Pack};

/// The inputs that a node with one transition can name in its first byte, from 1 on.
const COMMON_INPUTS: &[u8; 63] = b"te/oasripcnw.hlm-du012g=:bf3y5&_4v9678k%?xCDASFIBEjPTzRNM+LOqHG";
const VERSION: u64 = 3;
const HAS_ONE_TRANSITION: u8 = 0x80;
/// With one transition: it leads to the node that lies next. With any other number: a key ends here.
const FLAG: u8 = 0x40;
/// A node with more transitions has an index of them by byte.
const MOST_UNINDEXED: usize = 32;
/// The address of the node where a key ends and none goes on.
const LEAF: usize = 0;

/// A map from keys to numbers.
#[derive(Clone)]
pub struct Keys {
    bytes: Bytes,
    root: usize,
    count: usize,
}

impl Keys {
    /// The FST ends with its number of keys, the root's address and a checksum.
    pub fn new(bytes: Bytes) -> Option<Keys> {
        let numbers = bytes.last_chunk::<20>().filter(|_| bytes.starts_with(&VERSION.to_le_bytes()))?.as_chunks().0;
        let [count, root] = [0, 1].map(|at| usize::try_from(u64::from_le_bytes(numbers[at])).ok());
        Some(Keys { count: count?, root: root.filter(|&root| root < bytes.len())?, bytes })
    }

    pub(crate) fn of_section(pack: &Pack, name: &'static str) -> Result<Keys, Defect> {
        Keys::new(pack.section(name)?).ok_or_else(|| Defect::malformed(name, "it is no FST of version 3"))
    }

    /// How many keys there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Before the first byte of any key.
    pub fn root(&self) -> Cursor<'_> {
        Cursor { bytes: &self.bytes, position: Position { address: self.root, output: 0 } }
    }

    /// The value of `key`.
    pub fn get(&self, key: &[u8]) -> Option<u64> {
        self.root().walk(key)?.value()
    }
}

/// A cursor without its keys, to be compared.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    address: usize,
    output: u64,
}

/// A position among keys. Damaged bytes give wrong answers or none, and never a panic.
#[derive(Clone, Copy)]
pub struct Cursor<'k> {
    bytes: &'k [u8],
    /// Where it is.
    pub position: Position,
}

/// Where the parts of a node lie. Each list has the last transition first.
struct Node<'k> {
    inputs: &'k [u8],
    /// The offset just past `inputs`, where a wide node's index is.
    index: usize,
    targets: usize,
    target_len: usize,
    outputs: usize,
    output_len: usize,
    /// Its lowest offset, where a final output is, and from which targets count back.
    end: usize,
}

impl<'k> Cursor<'k> {
    /// Eight bytes can always be read, since the FST's trailer is longer.
    #[inline(always)]
    fn number(&self, at: usize, len: usize) -> Option<u64> {
        let bits = u64::from_le_bytes(*self.bytes.get(at..)?.first_chunk()?);
        Some(bits & u64::MAX.unbounded_shr(64u32.saturating_sub(8 * len as u32)))
    }

    #[inline(always)]
    fn state(&self) -> Option<u8> {
        self.bytes.get(self.position.address).copied().filter(|_| self.position.address != LEAF)
    }

    /// The input of a node with one transition, and the offset of the byte after it.
    #[inline(always)]
    fn only_input(&self, state: u8) -> Option<(&'k u8, usize)> {
        let at = self.position.address - 1;
        match usize::from(state % FLAG).checked_sub(1) {
            Some(common) => Some((&COMMON_INPUTS[common], at)),
            None => Some((self.bytes.get(at)?, at.checked_sub(1)?)),
        }
    }

    #[inline(always)]
    fn follow_only(&self, state: u8, at: usize) -> Option<Self> {
        if state & FLAG != 0 {
            return Some(Cursor { position: Position { address: at, ..self.position }, ..*self });
        }
        self.follow(&self.lists(&[0], at, *self.bytes.get(at)?, at, false)?, 0)
    }

    /// A node with any number of transitions but one, or where a key ends.
    #[inline(always)]
    fn fork(&self, state: u8) -> Option<Node<'k>> {
        let (mut count, mut at) = (usize::from(state % FLAG), self.position.address - 1);
        if count == 0 {
            // One transition is never counted here, so 1 stands for 256.
            count = self.bytes.get(at).map(|&count| if count == 1 { 256 } else { count.into() })?;
            at = at.checked_sub(1)?;
        }
        let index = at.checked_sub(if count > MOST_UNINDEXED { 256 } else { 0 })?;
        let first = index.checked_sub(count)?;
        self.lists(self.bytes.get(first..index)?, index, *self.bytes.get(at)?, first, state & FLAG != 0)
    }

    #[inline(always)]
    fn lists(&self, inputs: &'k [u8], index: usize, sizes: u8, below: usize, is_final: bool) -> Option<Node<'k>> {
        let (target_len, output_len) = (usize::from(sizes >> 4), usize::from(sizes & 15));
        let end = below.checked_sub(inputs.len() * (target_len + output_len) + usize::from(is_final) * output_len)?;
        let targets = below - inputs.len() * target_len;
        Some(Node { inputs, index, targets, target_len, outputs: targets - inputs.len() * output_len, output_len, end })
    }

    #[inline(always)]
    fn find(&self, node: &Node, byte: u8) -> Option<usize> {
        const ONES: u64 = u64::MAX / 255;
        let count = node.inputs.len();
        if count > MOST_UNINDEXED {
            return (count - 1).checked_sub((*self.bytes.get(node.index + usize::from(byte))?).into());
        }
        // Eight inputs at a time: the lowest byte that is zero gets the lowest mark.
        for first in (0..count).step_by(8) {
            let differences = self.number(node.index - count + first, 8)? ^ (ONES * u64::from(byte));
            let marks = differences.wrapping_sub(ONES) & !differences & ONES << 7;
            if marks != 0 {
                return Some(first + marks.trailing_zeros() as usize / 8).filter(|&found| found < count);
            }
        }
        None
    }

    #[inline(always)]
    fn follow(&self, node: &Node, which: usize) -> Option<Self> {
        let back = self.number(node.targets + which * node.target_len, node.target_len)? as usize;
        let output = self.number(node.outputs + which * node.output_len, node.output_len)?;
        let address = if back == 0 { LEAF } else { node.end.checked_sub(back)? };
        Some(Cursor { position: Position { address, output: self.position.output.wrapping_add(output) }, ..*self })
    }

    /// The cursor after `byte`, if any key goes on so.
    #[inline(always)]
    pub fn step(&self, byte: u8) -> Option<Self> {
        let state = self.state()?;
        if state & HAS_ONE_TRANSITION != 0 {
            let (_, at) = self.only_input(state).filter(|(input, _)| **input == byte)?;
            return self.follow_only(state, at);
        }
        let node = self.fork(state)?;
        self.follow(&node, self.find(&node, byte)?)
    }

    /// The cursor after all of `bytes`.
    pub fn walk(mut self, bytes: &[u8]) -> Option<Self> {
        for &byte in bytes {
            self = self.step(byte)?;
        }
        Some(self)
    }

    /// The bytes that can come next, highest first.
    pub fn next_bytes(&self) -> &'k [u8] {
        let inputs = self.state().and_then(|state| match state & HAS_ONE_TRANSITION {
            0 => Some(self.fork(state)?.inputs),
            _ => Some(std::slice::from_ref(self.only_input(state)?.0)),
        });
        inputs.unwrap_or_default()
    }

    /// Each byte that can come next, lowest first, with the cursor after it.
    pub fn branches(self) -> impl Iterator<Item = (u8, Self)> {
        self.next_bytes().iter().rev().filter_map(move |&byte| Some((byte, self.step(byte)?)))
    }

    /// The value of the key that ends here, if one does.
    #[inline]
    pub fn value(&self) -> Option<u64> {
        if self.position.address == LEAF {
            return Some(self.position.output);
        }
        let node = self.fork(self.state().filter(|state| state & (HAS_ONE_TRANSITION | FLAG) == FLAG)?)?;
        Some(self.position.output.wrapping_add(self.number(node.end, node.output_len)?))
    }
}

/// The walks that `walk_together` takes at once.
pub const WALKS: usize = 16;
/// Each is a cursor, and the bytes that it has yet to pass.
pub type Walks<'k, 'b> = heapless::Vec<(Option<Cursor<'k>>, &'b [u8]), WALKS>;

/// Walks each cursor along its bytes. They take turns, so that the wait for one's next node overlaps the others' work.
pub fn walk_together(walks: &mut Walks) {
    let mut going: heapless::Vec<_, WALKS> = walks.iter_mut().collect();
    while !going.is_empty() {
        let mut at = 0;
        while let Some((cursor, rest)) = going.get_mut(at) {
            let (Some(before), Some(&byte)) = (*cursor, rest.split_off_first()) else {
                going.swap_remove(at);
                continue;
            };
            *cursor = before.step(byte);
            cursor.and_then(|cursor| cursor.bytes.get(cursor.position.address)).into_iter().for_each(prefetch);
            at += 1;
        }
    }
}
