//! One input: its bytes go to a format's reader as an [`Input`], and come out of a [`Source`] as [`Item`]s.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::error::{NoticeCause, Position};
use super::geometry::Shapes;
use super::gzip::{self, Members};
use super::lines::{Decoded, Lines, decoded};
use super::{Cause, Error, InputFormat, InputSettings, Notice, html};
use crate::record::Record;
use crate::record::geometry::Geometry;

/// What a reader finds, in the input's order.
#[allow(clippy::large_enum_variant, reason = "nearly every item is a record")]
pub enum Item {
    Record(Record),
    /// A record that cannot be read. The next ones still are.
    Skipped(Error),
    /// An object without the text field that the user named, such as a mesh radio's position report.
    PassedOver,
    /// It comes before the record that it is about.
    Notice(Notice),
}

impl From<Result<Record, Error>> for Item {
    fn from(record: Result<Record, Error>) -> Item {
        record.map_or_else(Item::Skipped, Item::Record)
    }
}

/// What a format's reader is given.
pub struct Input<'a> {
    pub path: PathBuf,
    pub bytes: Box<dyn Read>,
    /// Of text with no byte-order mark.
    pub encoding: Option<&'static Encoding>,
    /// How many lines of the file come before these bytes.
    pub lines_before: u64,
    /// Whether the next bytes may be long in coming.
    pub is_stream: bool,
    /// Whether nothing has told the format, so that it is only the usual one.
    pub is_format_guessed: bool,
    pub settings: &'a InputSettings,
}

impl Input<'_> {
    /// For messages and ids.
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub fn text(self) -> Decoded {
        decoded(self.bytes, self.encoding)
    }

    pub fn lines(self) -> Lines {
        let lines_before = self.lines_before;
        Lines::new(self.name(), self.text()).after(lines_before)
    }
}

/// The items of one input.
pub struct Source {
    items: Box<dyn Iterator<Item = Item>>,
    strips_html: bool,
    /// A feed gives its items again each time that it is fetched.
    pub is_feed: bool,
    /// The line on which a table's header ends.
    #[cfg_attr(not(feature = "station"), allow(dead_code))]
    pub header_lines: u64,
}

impl Source {
    /// `path` only names the input and tells its format. Where nothing tells, the format is `usual`.
    pub fn new(
        path: &Path,
        mut bytes: Box<dyn Read>,
        is_stream: bool,
        usual: InputFormat,
        settings: &InputSettings,
    ) -> Result<Source, Error> {
        let failed = |cause: Cause| Error::in_file(path.display(), cause);
        let mut head = read_head(&mut bytes, settings, is_stream).map_err(|error| failed(error.into()))?;
        let mut name = path.to_owned();
        if head.starts_with(gzip::MAGIC) {
            bytes = Box::new(Members::new(Cursor::new(head).chain(bytes)));
            head = read_head(&mut bytes, settings, is_stream).map_err(|error| failed(error.into()))?;
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
                name.set_extension("");
            }
        }
        let (format, encoding) = settings.recognise(&name, &head).map_err(failed)?;
        let (bytes, is_format_guessed) = (Box::new(Cursor::new(head).chain(bytes)), format.is_none());
        let input =
            Input { path: path.into(), bytes, encoding, lines_before: 0, is_stream, is_format_guessed, settings };
        Source::open(input, format.unwrap_or(usual))
    }

    fn open(input: Input, format: InputFormat) -> Result<Source, Error> {
        Ok(Source { strips_html: input.settings.strip_html, ..(format.row().open)(input)? })
    }

    /// For bytes in a known format and encoding, which may be a later part of their file.
    #[cfg(feature = "station")]
    pub fn of(
        path: &Path,
        bytes: impl Read + 'static,
        format: InputFormat,
        encoding: Option<&'static Encoding>,
        lines_before: u64,
        settings: &InputSettings,
    ) -> Result<Source, Error> {
        let (path, bytes, is_stream, is_format_guessed) = (path.into(), Box::new(bytes), false, false);
        Source::open(Input { path, bytes, encoding, lines_before, is_stream, is_format_guessed, settings }, format)
    }

    /// For a format's reader to return.
    pub(super) fn with(items: impl Iterator<Item = Item> + 'static) -> Source {
        Source { items: Box::new(items), strips_html: false, is_feed: false, header_lines: 0 }
    }
}

/// The bytes that tell an input's format, and no more, since a stream may have no more to give yet.
fn read_head(bytes: &mut impl Read, settings: &InputSettings, is_stream: bool) -> io::Result<Vec<u8>> {
    let (mut head, mut length) = ([0; 1024], 0);
    while length == 0 || length < head.len() && !(is_stream && settings.has_enough_of(&head[..length])) {
        match bytes.read(&mut head[length..]) {
            Ok(0) => break,
            Ok(more) => length += more,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            // A cut archive still gives what it has, and then this fault again.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof && length > 0 => break,
            Err(error) => return Err(error),
        }
    }
    Ok(head[..length].into())
}

impl Iterator for Source {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let mut item = self.items.next()?;
        if let Item::Record(record) = &mut item
            && self.strips_html
        {
            record.text = html::words(&record.text);
        }
        Some(item)
    }
}

/// Gathers the items of one line, row or element, and gives each its position.
pub struct ItemList<'a> {
    position: Position<'a>,
    pub items: Vec<Item>,
}

impl<'a> ItemList<'a> {
    pub fn at(file: &'a str, line: u64) -> ItemList<'a> {
        ItemList { position: Position { file, line }, items: Vec::new() }
    }

    /// A record with nothing but an id, which is the position if it has none of its own.
    pub fn new_record(&self, own_id: Option<&str>) -> Record {
        let id = own_id.map_or_else(|| self.position.to_string(), str::to_owned);
        Record { id, has_own_id: own_id.is_some(), ..Record::default() }
    }

    /// It is skipped if a field is too long.
    pub fn add(&mut self, record: Record) {
        self.items.push(record.checked().map_err(|cause| self.position.error(cause)).into());
    }

    pub fn skip(&mut self, cause: impl Into<Cause>) {
        self.items.push(Item::Skipped(self.position.error(cause)));
    }

    pub fn notice(&mut self, cause: NoticeCause) {
        self.items.push(Item::Notice(self.position.notice(cause)));
    }

    /// Faulty geometry does not cost a record its text.
    pub fn geometry(&mut self, Shapes { list, first_fault }: Shapes) -> Option<Geometry> {
        if let Some(fault) = first_fault {
            self.notice(if list.is_empty() {
                NoticeCause::GeometryLeftOut(fault)
            } else {
                NoticeCause::ShapeLeftOut(fault)
            });
        }
        Geometry::new(list)
    }

    pub fn line(&self) -> u64 {
        self.position.line
    }

    pub fn advance(&mut self, lines: u64) {
        self.position.line += lines;
    }
}
