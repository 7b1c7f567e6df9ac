//! A JSON or XML file goes in, and its text comes out, with a count of the lines that have been read.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::rc::Rc;

use encoding_rs::Encoding;
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::read::Error;
use crate::read::lines::{Decoded, decoded};

pub struct Text {
    reader: Decoded,
    /// The line that is being read, from 1. It is shared, since a parser owns the text while it reads.
    pub line: Rc<Cell<u64>>,
    follows_cr: bool,
}

pub fn open(path: &Path) -> Result<Text, Error> {
    let unreadable = |cause: io::Error| Error::in_file(path.display(), cause);
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let encoding = declared_encoding(file.fill_buf().map_err(unreadable)?);
    Ok(Text { reader: decoded(file, encoding), line: Rc::new(Cell::new(1)), follows_cr: false })
}

fn declared_encoding(opening: &[u8]) -> Option<&'static Encoding> {
    let opening = String::from_utf8_lossy(opening);
    let Ok(Event::Decl(declaration)) = Reader::from_str(opening.trim_start()).read_event() else { return None };
    // UTF-16 has a byte-order mark, or else this declaration could not have been read.
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        if length > 0
            && let Ok(buffer) = self.reader.fill_buf()
        {
            for &byte in &buffer[..length] {
                let ends_line = byte == b'\r' || byte == b'\n' && !self.follows_cr;
                self.line.set(self.line.get() + u64::from(ends_line));
                self.follows_cr = byte == b'\r';
            }
        }
        self.reader.consume(length);
    }
}
