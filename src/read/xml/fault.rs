//! The ways in which XML is broken or refused.

use crate::read::error::Fault;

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
    #[error("it is over the limit of {0} elements")]
    TooManyElements(usize),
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
    #[error("a document is cut short, and the next one starts here")]
    CutShort,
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

/// A tag in a message: short, and harmless on a terminal.
pub fn shown(slash: &str, name: &str) -> String {
    format!("<{slash}{}>", format!("{name:.40}").escape_debug())
}
