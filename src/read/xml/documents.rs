//! Cuts a stream of bytes into XML documents, before any is decoded, so that one which is cut short costs no other.
//!
//! A document starts at a declaration or at a root's tag. A whole one may hold such things too: an alert in an entry, or
//! a sample in a comment or a CDATA section. There the bytes that follow decide: [`Documents::is_enclosed`].

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::fault::XmlFault;
use super::markup::{Markup, Section, ends_with, is_blank, without_zeros};
use super::opening::declared_encoding;
use super::{FEED_RECORDS, is_among};
use crate::read::lines::MAX_RECORD_BYTES;
use crate::read::window::Window;

/// A `<` with each byte-order mark before it. The last is for UTF-16BE that has none.
const LEADS: [&[u8]; 5] = [b"<", b"\xef\xbb\xbf<", b"\xff\xfe<\0", b"\xfe\xff\0<\0", b"\0<\0"];
const MAX_DECLARATION_BYTES: usize = 1024;
/// More unclosed roots than this are documents that were cut. It keeps the time spent on looking ahead linear.
const MAX_OPEN_ROOTS: usize = 8;

#[derive(Clone, Copy, Default, PartialEq)]
enum Inside {
    #[default]
    Text,
    Tag,
    Section(Section),
}

#[derive(Default, PartialEq)]
enum Root {
    /// Nor has there been any other markup.
    #[default]
    NothingYet,
    Awaited,
    Open(String),
    /// It has closed, or it is not that of an alert or a feed. Nothing that follows can be a part of it.
    Past,
}

/// What is known of the current document, up to the bytes that have been scanned.
#[derive(Default)]
struct Scan {
    length: usize,
    utf16: Option<&'static Encoding>,
    inside: Inside,
    root: Root,
    has_unfinished_tag: bool,
    /// The last two bytes that are not zero, and the last that is not blank.
    last_two: [u8; 2],
    last_visible: u8,
    /// Up to this length, all that looks like a document is known to be enclosed in this one.
    enclosed_until: usize,
}

impl Scan {
    fn pass(&mut self, bytes: &[u8]) {
        self.length += bytes.len();
        for byte in without_zeros(bytes) {
            let is_end = match self.inside {
                Inside::Section(section) => byte == b'>' && self.last_two == *section.end(),
                _ => byte == b'>',
            };
            if is_end {
                self.inside = Inside::Text;
            }
            self.last_two = [self.last_two[1], byte];
            self.last_visible = if is_blank(&byte) { self.last_visible } else { byte };
        }
    }

    fn enter(&mut self, markup: Markup) {
        if matches!(self.inside, Inside::Section(_)) {
            return;
        }
        // A DOCTYPE lists its definitions in square brackets.
        self.has_unfinished_tag |= self.inside == Inside::Tag && self.last_visible != b'[';
        self.inside = if let Markup::Start(section) = markup { Inside::Section(section) } else { Inside::Tag };
        self.root = match (std::mem::take(&mut self.root), markup) {
            (Root::NothingYet | Root::Awaited, Markup::Root { name, is_empty: false }) => Root::Open(name),
            (Root::NothingYet | Root::Awaited, Markup::Root { .. } | Markup::Element) => Root::Past,
            (Root::NothingYet, _) => Root::Awaited,
            (Root::Open(root), Markup::Close(name)) if root == name && self.length >= self.enclosed_until => Root::Past,
            (root, _) => root,
        };
    }
}

/// Reads as the current document, and ends where that does.
pub struct Documents<R> {
    window: Window<R>,
    /// The one that the user named.
    encoding: Option<&'static Encoding>,
    scan: Scan,
    /// How many bytes at the start of the window are known to be the current document's.
    ready: usize,
    /// Whether the current document has ended because another starts.
    pub has_next: bool,
}

impl<R: Read> Documents<R> {
    pub fn new(input: R, encoding: Option<&'static Encoding>) -> Self {
        Documents { window: Window::new(input), encoding, scan: Scan::default(), ready: 0, has_next: true }
    }

    /// Goes on to the next document, once the last has been read to its end, and gives its encoding.
    pub fn start_next(&mut self) -> io::Result<Result<Option<&'static Encoding>, XmlFault>> {
        (self.scan, self.has_next) = (Scan::default(), false);
        let has_first_tag = |bytes: &[u8]| bytes.len() >= MAX_DECLARATION_BYTES || bytes.contains(&b'>');
        self.window.find(0, |bytes| has_first_tag(bytes).then_some(()))?;
        let head = &self.window.bytes()[..self.window.bytes().len().min(MAX_DECLARATION_BYTES)];
        let is_utf16 = |encoding: &&Encoding| [UTF_16BE, UTF_16LE].contains(encoding);
        let encoding = match (Encoding::for_bom(head), head) {
            (Some((marked, _)), _) => Ok(Some(marked)),
            (None, [0, 1..=0x7f, ..]) => Ok(Some(UTF_16BE)),
            (None, [1..=0x7f, 0, ..]) => Ok(Some(UTF_16LE)),
            _ if self.encoding.is_some_and(|named| !is_utf16(&named)) => Ok(self.encoding),
            _ => declared_encoding(&String::from_utf8_lossy(head)),
        };
        self.scan.utf16 = encoding.as_ref().ok().copied().flatten().filter(is_utf16);
        Ok(encoding)
    }

    /// Whether the current document has ended in the middle of a tag or a section, where the next starts.
    pub fn is_cut_in_markup(&self) -> bool {
        self.has_next && self.scan.inside != Inside::Text
    }

    /// Takes in the start of one tag, or the bytes up to the next. False at the end of the document.
    fn advance(&mut self) -> io::Result<bool> {
        if self.has_next || self.window.find(0, |bytes| bytes.first().copied())?.is_none() {
            return Ok(false);
        }
        let is_big_endian = self.scan.utf16 == Some(UTF_16BE) || self.encoding == Some(UTF_16BE);
        let leads = &LEADS[..LEADS.len() - usize::from(!is_big_endian)];
        let lead = self.window.find(0, |bytes| match leads.iter().find(|lead| bytes.starts_with(lead)) {
            Some(lead) => Some(memchr::memchr(b'<', lead)),
            None => (!leads.iter().any(|lead| lead.starts_with(bytes))).then_some(None),
        })?;
        let mut length = 1;
        if let Some(bracket) = lead.flatten() {
            let markup = self.window.find(bracket, Markup::of)?.unwrap_or(Markup::Other);
            if self.starts_document(&markup, bracket)? {
                self.has_next = true;
                return Ok(false);
            }
            self.scan.enter(markup);
            length += bracket;
        }
        let bytes = self.window.bytes();
        let may_lead = |byte: &u8| matches!(byte, b'<' | 0xef | 0xfe | 0xff) || is_big_endian && *byte == 0;
        self.ready = length + bytes[length..].iter().take_while(|byte| !may_lead(byte)).count();
        self.scan.pass(&bytes[..self.ready]);
        Ok(true)
    }

    /// The markup's `<` is so many bytes into the window.
    fn starts_document(&mut self, markup: &Markup, bracket: usize) -> io::Result<bool> {
        let scan = &self.scan;
        if !markup.may_start_a_document() || scan.length == 0 || scan.length < scan.enclosed_until {
            return Ok(false);
        }
        let is_alert = matches!(markup, Markup::Root { name, .. } if is_among(name, &["alert"]));
        let is_wide = self.window.bytes().get(bracket + 1) == Some(&0);
        let has_other_encoding = bracket > 1 || is_wide != scan.utf16.is_some() || is_wide && scan.length % 2 == 1;
        Ok(match (scan.inside, &scan.root) {
            (Inside::Tag, _) | (Inside::Text, Root::NothingYet | Root::Past) => true,
            _ if is_wide != scan.utf16.is_some() => true,
            (Inside::Text, Root::Awaited) => {
                *markup == Markup::Declaration || has_other_encoding || scan.has_unfinished_tag
            }
            (Inside::Text, Root::Open(root)) if is_among(root, &["alerts"]) && is_alert => has_other_encoding,
            _ => !self.is_enclosed(bracket)?,
        })
    }

    /// Whether what looks like a document, from the `<` at `first` on, is a part of the current one.
    ///
    /// It is if the element or section that it stands in ends after it. If that never does, the current one was cut.
    fn is_enclosed(&mut self, first: usize) -> io::Result<bool> {
        let (mut ahead, mut at) = (Ahead::default(), first);
        while at < MAX_RECORD_BYTES {
            let Some(length) = memchr::memchr2(b'<', b'>', &self.window.bytes()[at..]) else {
                at = self.window.bytes().len();
                if self.window.extend()? { continue } else { break }
            };
            at += length;
            let verdict = if self.window.bytes()[at] == b'<' {
                let markup = self.window.find(at, Markup::of)?.unwrap_or(Markup::Other);
                ahead.judge_markup(markup, at == first, &self.scan)
            } else {
                let (before, after) = (&self.window.bytes()[..at], &self.window.bytes()[at + 1..]);
                ahead.judge_bracket(before, self.window.has_caught_up && after.iter().all(is_blank), &self.scan)
            };
            match verdict {
                Some(Verdict::Enclosed) => {
                    self.scan.enclosed_until = self.scan.length + at - 1;
                    return Ok(true);
                }
                Some(Verdict::Cut) => break,
                None => at += 1,
            }
        }
        Ok(false)
    }
}

enum Verdict {
    Enclosed,
    Cut,
}

/// What has been seen since something that looks like a document began inside the current one.
#[derive(Default)]
struct Ahead {
    open_roots: Vec<String>,
    roots_seen: usize,
    /// Whether one of them has the name of the current document's, as in a feed that is fetched again.
    has_same_root: bool,
    has_elements: bool,
    /// Whether a section has started of the kind that the current document is in. Such sections do not nest.
    has_section: bool,
    /// Whether the last tag closes one of its roots or records.
    is_at_an_end: bool,
}

impl Ahead {
    fn judge_markup(&mut self, markup: Markup, is_first: bool, scan: &Scan) -> Option<Verdict> {
        let is_outer_root = |name: &str| matches!(&scan.root, Root::Open(root) if root == name);
        let is_in_element = scan.inside == Inside::Text;
        self.is_at_an_end = false;
        match markup {
            Markup::Declaration if is_in_element && !is_first => return Some(Verdict::Cut),
            Markup::Root { .. } if self.open_roots.len() == MAX_OPEN_ROOTS => return Some(Verdict::Cut),
            Markup::Root { name, is_empty } => {
                self.roots_seen += 1;
                self.has_same_root |= is_outer_root(&name);
                self.has_elements = false;
                self.open_roots.extend((!is_empty).then_some(name));
            }
            Markup::Element => self.has_elements = true,
            Markup::Close(name) => {
                let is_record = is_among(&name, &FEED_RECORDS);
                match self.open_roots.iter().rposition(|open| *open == name) {
                    Some(index) => self.open_roots.truncate(index),
                    None if is_record && !self.open_roots.is_empty() => {}
                    None => return (is_in_element && (is_record || is_outer_root(&name))).then_some(Verdict::Enclosed),
                }
                self.is_at_an_end = true;
            }
            Markup::Start(section) if scan.inside == Inside::Section(section) => {
                return std::mem::replace(&mut self.has_section, true).then_some(Verdict::Cut);
            }
            _ => {}
        }
        None
    }

    /// For a `>`, with all the bytes before it. `is_last` if nothing has come after it yet.
    fn judge_bracket(&self, before: &[u8], is_last: bool, scan: &Scan) -> Option<Verdict> {
        if let Inside::Section(section) = scan.inside
            && ends_with(before, section.end())
        {
            let ends_something_else = match section {
                // "]]]]><![CDATA[>" is how a section holds the end of another.
                Section::Cdata => self.has_section && !ends_with(before, b"]]]]"),
                // Any text may hold an arrow.
                Section::Comment => self.has_section || self.has_elements && !self.open_roots.is_empty(),
            };
            return Some(if ends_something_else { Verdict::Cut } else { Verdict::Enclosed });
        }
        // A stream's records must not wait for its next document, unless they look just as an enclosed alert does.
        let may_be_wrapped = matches!(scan.root, Root::Open(_)) && matches!(scan.last_visible, b'>' | b'[');
        let looks_enclosed = may_be_wrapped && self.roots_seen == 1 && !self.has_same_root;
        (self.is_at_an_end && is_last && !looks_enclosed).then_some(Verdict::Cut)
    }
}

impl<R: Read> Read for Documents<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready == 0 && !self.advance()? {
            return Ok(0);
        }
        let length = (&self.window.bytes()[..self.ready]).read(buffer)?;
        self.window.consume(length);
        self.ready -= length;
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(stream: &str) -> Vec<String> {
        let (mut documents, mut found) = (Documents::new(stream.as_bytes(), None), Vec::new());
        while documents.has_next {
            documents.start_next().unwrap().unwrap();
            found.push(io::read_to_string(&mut documents).unwrap());
        }
        found
    }

    #[test]
    fn a_stream_is_cut_at_each_bar_and_nowhere_else() {
        for stream in [
            "<rss></rss>\n|<rss/>|<?xml version='1.0'?><!-- a --><alert></alert>",
            "<?xml vers|<?xml version='1.0'?>\n|<?xml version='1.0'?><rss a='|<rss></rs|<alert>",
            "<rss><item><title>a|<rss><item></item></rss>|<rss></rss>",
            "<rss><item><![CDATA[a|<rss><item><![CDATA[b]]></item></rss>",
            "<rss><!-- a|<rss><title>b --> c</title></rss>",
            "<feed><entry><content>|<alert></alert>|<alert></alert>",
            "<alert><info>|<alert><info></info></alert>",
            "<html><body>502|<alert></alert>",
            // Whole documents that hold what looks like another.
            "<feed><entry><content><alert></alert><alert/></content></entry></feed>|<alert/>",
            "<feed><entry><content><?xml version='1.0'?><alert></alert></content></entry></feed>",
            "<feed><entry><feed><entry></entry></feed></entry><entry><alert/></entry></feed>",
            "<rss><item><![CDATA[<?xml version='1.0'?><rss><item></item></rss>]]></item></rss>",
            "<rss><item><![CDATA[<alert><![CDATA[a]]]]><![CDATA[></alert>]]></item></rss>",
            "<!-- <rss version='0.91'> --><rss><!-- <rdf:RDF><a/></rdf:RDF> --></rss>",
            "<rss><item><title>the <alert> tag</title></item></rss>",
            "<alerts><alert></alert><alert></alert></alerts>",
        ] {
            assert_eq!(split(&stream.replace('|', "")), stream.split('|').collect::<Vec<_>>());
        }
    }
}
