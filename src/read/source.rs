//! One input: its bytes go to a format's reader as an [`Input`], and come out of a [`Source`] as [`Item`]s.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::error::{NoticeCause, Position};
use super::geometry::GeometryError;
use super::lines::{Decoded, Lines, decoded};
use super::{Error, InputFormat, InputSettings, Notice, html};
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
        mut bytes: impl Read + 'static,
        usual: InputFormat,
        settings: &InputSettings,
    ) -> Result<Source, Error> {
        let head = read_head(&mut bytes, settings).map_err(|cause| Error::in_file(path.display(), cause))?;
        let (format, encoding) =
            settings.recognise(path, &head).map_err(|cause| Error::in_file(path.display(), cause))?;
        Source::of(path, Cursor::new(head).chain(bytes), format.unwrap_or(usual), encoding, 0, settings)
    }

    /// For bytes in a known format and encoding, which may be a later part of their file.
    pub fn of(
        path: &Path,
        bytes: impl Read + 'static,
        format: InputFormat,
        encoding: Option<&'static Encoding>,
        lines_before: u64,
        settings: &InputSettings,
    ) -> Result<Source, Error> {
        let input = Input { path: path.into(), bytes: Box::new(bytes), encoding, lines_before, settings };
        Ok(Source { strips_html: settings.strip_html, ..(format.row().open)(input)? })
    }

    /// For a format's reader to return.
    pub(super) fn with(items: impl Iterator<Item = Item> + 'static) -> Source {
        Source { items: Box::new(items), strips_html: false, is_feed: false, header_lines: 0 }
    }
}

/// The bytes that tell an input's format, and no more, since a stream may have no more to give yet.
fn read_head(bytes: &mut impl Read, settings: &InputSettings) -> io::Result<Vec<u8>> {
    let (mut head, mut length) = ([0; 1024], 0);
    while length == 0 || length < head.len() && !settings.has_enough_of(&head[..length]) {
        match bytes.read(&mut head[length..]) {
            Ok(0) => break,
            Ok(more) => length += more,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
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

    pub fn skip(&mut self, cause: impl Into<super::Cause>) {
        self.items.push(Item::Skipped(self.position.error(cause)));
    }

    pub fn notice(&mut self, cause: NoticeCause) {
        self.items.push(Item::Notice(self.position.notice(cause)));
    }

    /// Faulty geometry does not cost a record its text.
    pub fn geometry_or_notice(&mut self, geometry: Result<Option<Geometry>, GeometryError>) -> Option<Geometry> {
        geometry.unwrap_or_else(|error| {
            self.notice(NoticeCause::GeometryLeftOut(error));
            None
        })
    }
}
