//! Streams the alerts and items out of XML, one small tree at a time. A broken one does not cost the rest.

use std::io::{self, BufRead, Read};

use encoding_rs::Encoding;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::element::Element;
use super::error::{Fault, Position};
use super::lines::{Decoded, MAX_RECORD_BYTES};
use super::{Cause, Error, MAX_DEPTH, html};

const FEED_ROOTS: [&str; 3] = ["rss", "feed", "rdf"];
const ALERT_ROOTS: [&str; 2] = ["alert", "alerts"];
const MAX_ELEMENTS: usize = 200_000;

/// Tags are as [`shown`].
#[derive(Debug, thiserror::Error)]
pub enum XmlFault {
    #[error("it declares the unknown encoding {0:?}; name another with --encoding")]
    UnknownEncoding(String),
    #[error("the root is {0}, not that of CAP, RSS or Atom")]
    ForeignRoot(String),
    #[error("there is no XML element in it")]
    NoElement,
    #[error("a \"<\" in its text is not written as &lt;")]
    StrayBracket,
    #[error("it defines entities of its own, which are refused")]
    Entities,
    #[error("{0}")]
    Syntax(quick_xml::Error),
    #[error("it is over the limit of {MAX_ELEMENTS} elements")]
    TooManyElements,
    #[error("{0} is not closed")]
    NotClosed(String),
    #[error("{open} is closed by {close}")]
    Mismatched { open: String, close: String },
    #[error("the file ends inside {0}")]
    EndsInside(String),
    /// The name is that of a record.
    #[error("</{0}> closes nothing")]
    ClosesNothing(String),
    /// The name is that of a root.
    #[error("the file ends before </{0}>")]
    EndsBefore(String),
}

impl Fault for XmlFault {
    fn without_input(&self) -> String {
        match self {
            XmlFault::UnknownEncoding(_) => "it declares an unknown encoding; name another with --encoding".into(),
            XmlFault::ForeignRoot(_) => "the root is not that of CAP, RSS or Atom".into(),
            XmlFault::Syntax(_) => "it is not well-formed XML".into(),
            XmlFault::NotClosed(_) => "an element is not closed".into(),
            XmlFault::Mismatched { .. } => "an element is closed by another's tag".into(),
            XmlFault::EndsInside(_) => "the file ends inside an element".into(),
            _ => self.to_string(),
        }
    }
}

/// Whether a file that opens so is XML.
pub fn is_opening(opening: &str) -> bool {
    let (mut reader, mut is_in_root) = (Reader::from_str(opening), false);
    loop {
        match reader.read_event() {
            Ok(Event::Decl(_)) => return true,
            Ok(Event::Start(_)) if is_in_root => return true,
            Ok(Event::Start(tag)) if is_root(&element(&tag, 0)) => match tag.attributes().next() {
                Some(_) => return true,
                // A log's "<alert> Fire in Chico" is a line of text.
                None => is_in_root = true,
            },
            Ok(Event::Comment(_)) => {}
            Ok(Event::Text(text)) if text.trim().is_empty() => {}
            _ => return false,
        }
    }
}

pub fn declared_encoding(opening: &str) -> Result<Option<&'static Encoding>, XmlFault> {
    let Ok(Event::Decl(declaration)) = Reader::from_str(opening).read_event() else { return Ok(None) };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(None) };
    let encoding = super::encoding(&label).ok();
    // UTF-16 has a byte-order mark, or else this declaration could not have been read.
    let encoding = encoding.map(|encoding| Some(encoding.output_encoding()));
    encoding.ok_or_else(|| XmlFault::UnknownEncoding(label.to_string()))
}

/// A tag in a message: short, and harmless on a terminal.
fn shown(slash: &str, name: &str) -> String {
    format!("<{slash}{}>", format!("{name:.40}").escape_debug())
}

fn is_root(element: &Element) -> bool {
    FEED_ROOTS.iter().chain(&ALERT_ROOTS).any(|root| element.is(root))
}

fn element(tag: &BytesStart, line: u64) -> Element {
    let mut attributes = tag.attributes();
    let wanted = attributes.with_checks(false).map_while(Result::ok).filter_map(|attribute| {
        let name = Element::ATTRIBUTES.into_iter().find(|name| name.eq_ignore_ascii_case(attribute.key.0))?;
        Some((name, html_escape::decode_html_entities(&attribute.value).into_owned()))
    });
    let attributes = wanted.take(Element::ATTRIBUTES.len()).collect();
    Element { name: tag.name().0.into(), line, attributes, ..Element::default() }
}

/// Counts lines, and fails once `allowance` bytes are read.
struct Metered {
    text: Decoded,
    line: u64,
    allowance: usize,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Metered {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.allowance == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { self.text.fill_buf() }
    }

    fn consume(&mut self, length: usize) {
        if length > 0
            && let Ok(buffer) = self.text.fill_buf()
        {
            self.line += memchr::memchr_iter(b'\n', &buffer[..length]).count() as u64;
        }
        self.allowance = self.allowance.saturating_sub(length);
        self.text.consume(length);
    }
}

/// An event, reduced to what matters here.
enum Token {
    Open { element: Element, is_empty: bool },
    Close(String),
    Text(String),
    End,
}

/// Each `alert`, `item` or `entry` of a document, or of several that follow each other.
pub struct Elements {
    name: String,
    input: Metered,
    root: Element,
    is_root_open: bool,
    /// The start of the next record, if it has been read.
    opened: Option<Token>,
    /// After a fault, until the next record: what follows from it is not reported again.
    is_lost: bool,
    is_done: bool,
}

impl Elements {
    pub fn new(name: String, text: Decoded) -> Result<Elements, Error> {
        let input = Metered { text, line: 1, allowance: MAX_RECORD_BYTES };
        let (root, is_root_open, opened, is_lost, is_done) = Default::default();
        let mut elements = Elements { name, input, root, is_root_open, opened, is_lost, is_done };
        loop {
            match elements.token().map_err(|cause| elements.error(cause))? {
                Token::Open { element, is_empty } if is_root(&element) => {
                    elements.root.name = element.name.clone();
                    elements.opened = Some(Token::Open { element, is_empty });
                    return Ok(elements);
                }
                Token::Open { element, .. } => {
                    return Err(Error::in_file(&elements.name, XmlFault::ForeignRoot(shown("", &element.name))));
                }
                Token::End => return Err(Error::in_file(&elements.name, XmlFault::NoElement)),
                _ => {}
            }
        }
    }

    fn error(&self, cause: Cause) -> Error {
        Position { file: &self.name, line: self.input.line }.error(cause)
    }

    pub fn is_feed(&self) -> bool {
        FEED_ROOTS.iter().any(|root| self.root.is(root))
    }

    fn is_record(&self, element: &Element) -> bool {
        // Under a root with no prefix, one with a prefix is another vocabulary's.
        let is_foreign = element.name.contains(':') && !self.root.name.contains(':');
        if self.is_feed() { (element.is("item") || element.is("entry")) && !is_foreign } else { element.is("alert") }
    }

    /// The reader is new each time, as it stops for good at a fault, and keeps the name of every unclosed element.
    fn token(&mut self) -> Result<Token, Cause> {
        if let Some(token) = self.opened.take() {
            return Ok(token);
        }
        let (line, mut buffer) = (self.input.line, Vec::new());
        let mut reader = Reader::from_reader(&mut self.input);
        let config = reader.config_mut();
        (config.allow_dangling_amp, config.allow_unmatched_ends) = (true, true);
        let open = |tag: &BytesStart, is_empty| {
            let is_tag = tag.starts_with(|c: char| c.is_alphabetic() || c == '_') && !tag.contains('<');
            if !is_tag {
                return Err(XmlFault::StrayBracket.into());
            }
            Ok(Token::Open { element: element(tag, line), is_empty })
        };
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => open(&tag, false),
            Ok(Event::Empty(tag)) => open(&tag, true),
            Ok(Event::End(tag)) => Ok(Token::Close(tag.name().0.into())),
            Ok(Event::Text(text)) => Ok(Token::Text(text.xml10_content().into())),
            Ok(Event::CData(text)) => Ok(Token::Text(text.xml10_content().into())),
            Ok(Event::GeneralRef(name)) => {
                Ok(Token::Text(html_escape::decode_html_entities(&format!("&{};", &*name)).into()))
            }
            Ok(Event::DocType(definition)) if definition.contains("<!ENTITY") => {
                self.is_done = true;
                Err(XmlFault::Entities.into())
            }
            Ok(Event::Eof) => Ok(Token::End),
            Ok(_) => Ok(Token::Text(String::new())),
            Err(quick_xml::Error::Encoding(_)) => Err(Cause::NotUtf8),
            Err(quick_xml::Error::Io(error)) if error.kind() == io::ErrorKind::FileTooLarge => Err(Cause::TooLarge),
            Err(quick_xml::Error::Io(error)) => {
                self.is_done = true;
                Err(Cause::Io(error))
            }
            Err(error) => Err(XmlFault::Syntax(error).into()),
        }
    }

    /// Reads on to the end of `record`.
    fn complete(&mut self, record: Element) -> Result<Element, Cause> {
        let (mut current, mut parents, mut count) = (record, Vec::<Element>::new(), 0);
        loop {
            match self.token()? {
                Token::Text(text) => current.text += &text,
                Token::Open { element, is_empty } if parents.is_empty() && element.name == current.name => {
                    self.opened = Some(Token::Open { element, is_empty });
                    return Err(XmlFault::NotClosed(shown("", &current.name)).into());
                }
                Token::Open { element, is_empty } => {
                    count += 1;
                    if count > MAX_ELEMENTS {
                        return Err(XmlFault::TooManyElements.into());
                    } else if parents.len() >= MAX_DEPTH {
                        return Err(Cause::TooDeep);
                    } else if is_empty || ["br", "hr", "img"].iter().any(|void| element.is(void)) {
                        current.children.push((current.text.len(), element));
                    } else {
                        parents.push(std::mem::replace(&mut current, element));
                    }
                }
                Token::Close(name) => {
                    let is_open = parents.iter().chain([&current]).any(|element| element.name == name);
                    // HTML that is pasted in unescaped need not be balanced.
                    while is_open || !html::is_element(&name) {
                        let is_match = current.name == name;
                        let is_html = html::is_element(&current.name) && !current.is("title") && !current.is("link");
                        if !(is_match || is_open && is_html) {
                            let (open, close) = (shown("", &current.name), shown("/", &name));
                            return Err(XmlFault::Mismatched { open, close }.into());
                        }
                        let Some(parent) = parents.pop() else { return Ok(current) };
                        let child = std::mem::replace(&mut current, parent);
                        current.children.push((current.text.len(), child));
                        if is_match {
                            break;
                        }
                    }
                }
                Token::End => return Err(XmlFault::EndsInside(shown("", &current.name)).into()),
            }
        }
    }

    /// `None` for anything between records.
    fn step(&mut self) -> Result<Option<Element>, Cause> {
        self.input.allowance = MAX_RECORD_BYTES;
        match self.token()? {
            Token::Open { element, is_empty } => {
                // An alert is a root only where nothing encloses it.
                if is_root(&element) && !(element.is("alert") && self.is_root_open) {
                    (self.root.name, self.is_root_open) = (element.name.clone(), !is_empty && !element.is("alert"));
                }
                if self.is_record(&element) {
                    self.is_lost = false;
                    return if is_empty { Ok(element) } else { self.complete(element) }.map(Some);
                }
            }
            Token::Close(name) if name == self.root.name => self.is_root_open = false,
            Token::Close(name) if !self.is_lost => {
                let element = Element { name, ..Element::default() };
                if self.is_record(&element) {
                    return Err(XmlFault::ClosesNothing(element.local_name().into()).into());
                }
            }
            Token::End => {
                self.is_done = true;
                if self.is_root_open {
                    return Err(XmlFault::EndsBefore(self.root.local_name().into()).into());
                }
            }
            _ => {}
        }
        Ok(None)
    }
}

impl Iterator for Elements {
    type Item = Result<Element, Error>;

    fn next(&mut self) -> Option<Result<Element, Error>> {
        while !self.is_done {
            match self.step() {
                Ok(Some(element)) => return Some(Ok(element)),
                Err(error) if !std::mem::replace(&mut self.is_lost, true) => {
                    return Some(Err(self.error(error)));
                }
                _ => {}
            }
        }
        None
    }
}
