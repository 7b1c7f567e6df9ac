//! Tells what a `<` opens, from bytes whose encoding is not yet known.
//!
//! Markup is ASCII in every encoding that XML comes in, but for the zeros that UTF-16 adds, and those are passed over.

use super::{FEED_RECORDS, is_among, is_root};

/// Enough for any name that matters here, with a prefix and in UTF-16.
const NAME_BYTES: usize = 128;
/// A root's tag that is longer is taken to have content.
const MAX_TAG_BYTES: usize = 8192;

/// A stretch in which `<` opens nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Comment,
    Cdata,
}

impl Section {
    /// What comes before the `>` that ends it.
    pub fn end(self) -> &'static [u8; 2] {
        if self == Section::Comment { b"--" } else { b"]]" }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Markup {
    Declaration,
    /// An element with the name of a root, wherever it stands.
    Root {
        name: String,
        is_empty: bool,
    },
    /// Any other element.
    Element,
    /// The end tag of a root or of a feed's record.
    Close(String),
    Start(Section),
    Other,
}

impl Markup {
    /// `bytes` start at a `<`. `None` until there are enough of them to tell.
    pub fn of(bytes: &[u8]) -> Option<Markup> {
        let end = memchr::memchr2(b'<', b'>', &bytes[1..bytes.len().min(MAX_TAG_BYTES)]).map(|at| at + 1);
        if end.is_none() && bytes.len() < MAX_TAG_BYTES {
            return None;
        }
        let tag = &bytes[1..end.unwrap_or(MAX_TAG_BYTES)];
        let start: String = without_zeros(&tag[..tag.len().min(NAME_BYTES)]).map(char::from).collect();
        let mut words = start.trim_start_matches('/').split(|c: char| c.is_ascii_whitespace() || c == '/');
        let name = words.next().unwrap_or_default();
        let is_whole = end.is_none_or(|end| bytes[end] == b'>');
        Some(match start.as_bytes() {
            [b'!', b'-', b'-', ..] => Markup::Start(Section::Comment),
            _ if start.starts_with("![CDATA[") => Markup::Start(Section::Cdata),
            // Word's HTML has "<?xml namespace", which declares nothing.
            _ if name == "?xml" && words.any(|word| word.starts_with("version") || word.starts_with("encoding")) => {
                Markup::Declaration
            }
            [b'/', ..] if is_whole && (is_root(name) || is_among(name, &FEED_RECORDS)) => Markup::Close(name.into()),
            [first, ..] if !(first.is_ascii_alphabetic() || *first == b'_') => Markup::Other,
            _ if is_root(name) => Markup::Root { name: name.into(), is_empty: is_whole && ends_with(tag, b"/") },
            _ => Markup::Element,
        })
    }

    pub fn may_start_a_document(&self) -> bool {
        matches!(self, Markup::Declaration | Markup::Root { .. })
    }
}

pub fn without_zeros(bytes: &[u8]) -> impl DoubleEndedIterator<Item = u8> {
    bytes.iter().copied().filter(|&byte| byte != 0)
}

pub fn ends_with(bytes: &[u8], end: &[u8]) -> bool {
    without_zeros(bytes).rev().take(end.len()).eq(end.iter().rev().copied())
}

pub fn is_blank(byte: &u8) -> bool {
    *byte == 0 || byte.is_ascii_whitespace()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_markup_in_any_width() {
        let root = |name: &str, is_empty| Some(Markup::Root { name: name.into(), is_empty });
        let cases = [
            ("<?xml version='1.0'?>", Some(Markup::Declaration)),
            ("<?xml-stylesheet version='1'?>", Some(Markup::Other)),
            ("<?xml namespace='o'?>", Some(Markup::Other)),
            ("<rss\nversion='2.0'>", root("rss", false)),
            ("<cap:Alert/>", root("cap:Alert", true)),
            ("<feed href='a/<feed>", root("feed", false)),
            ("<feedback>", Some(Markup::Element)),
            ("</entry >", Some(Markup::Close("entry".into()))),
            ("</rss<rss>", Some(Markup::Other)),
            ("</title>", Some(Markup::Other)),
            ("<![CDATA[<", Some(Markup::Start(Section::Cdata))),
            ("<![CDAT<", Some(Markup::Other)),
            ("<!-- a >", Some(Markup::Start(Section::Comment))),
            ("<rss", None),
        ];
        for (text, expected) in cases {
            let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            assert_eq!([&Markup::of(text.as_bytes()), &Markup::of(&wide)], [&expected; 2], "{text}");
        }
    }
}
