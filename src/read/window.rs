//! The part of an input that has been read and not yet used, which grows on request.

use std::io::{self, ErrorKind, Read};

const READ_BYTES: usize = 1 << 15;

pub struct Window<R> {
    input: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    has_ended: bool,
    /// Whether the last read took all that the input had at the time.
    pub has_caught_up: bool,
}

impl<R: Read> Window<R> {
    pub fn new(input: R) -> Self {
        Window { input, buffer: Vec::new(), start: 0, end: 0, has_ended: false, has_caught_up: false }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn consume(&mut self, length: usize) {
        self.start += length;
    }

    /// Waits for more bytes. False at the end of the input.
    pub fn extend(&mut self) -> io::Result<bool> {
        if self.start >= self.end - self.start {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let room = self.end..self.end + READ_BYTES;
        self.buffer.resize(self.buffer.len().max(room.end), 0);
        while !self.has_ended {
            match self.input.read(&mut self.buffer[room.clone()]) {
                Ok(0) => self.has_ended = true,
                Ok(length) => {
                    (self.end, self.has_caught_up) = (self.end + length, length < READ_BYTES);
                    return Ok(true);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    /// Waits until `find` has an answer for the bytes from `offset` on. `None` if the input ends first.
    pub fn find<T>(&mut self, offset: usize, find: impl Fn(&[u8]) -> Option<T>) -> io::Result<Option<T>> {
        loop {
            let found = find(&self.bytes()[offset..]);
            if found.is_some() || !self.extend()? {
                return Ok(found);
            }
        }
    }
}
