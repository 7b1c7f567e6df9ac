//! A document and its toponyms, as every corpus format gives them and every score reads them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::error::{Cause, Error, SpanFault};
use crate::{Point, ToponymType, Usage};

/// The eleven types, each with GeoWebNews's name for it.
pub const TYPES: [(ToponymType, &str); 11] = [
    (ToponymType::Literal, "Literal"),
    (ToponymType::Mixed, "Mixed"),
    (ToponymType::Coercion, "Coercion"),
    (ToponymType::EmbeddedLiteral, "Embedded_Literal"),
    (ToponymType::LiteralModifier, "Literal_Modifier"),
    (ToponymType::Metonymy, "Metonymic"),
    (ToponymType::EmbeddedAssociative, "Embedded_Non_Lit"),
    (ToponymType::AssociativeModifier, "Non_Literal_Modifier"),
    (ToponymType::Demonym, "Demonym"),
    (ToponymType::Language, "Language"),
    (ToponymType::Homonym, "Homonym"),
];

/// GeoWebNews marks these beside its toponyms, to augment training data.
pub fn is_other_annotation(label: &str) -> bool {
    matches!(label, "Non_Toponym" | "Literal_Expression" | "Non_Lit_Expression")
}

#[derive(Clone, Debug, Default)]
pub struct Toponym {
    /// In UTF-8 bytes, once the corpus is read.
    pub span: Range<usize>,
    /// What the file says stands there.
    pub words: Option<String>,
    pub point: Option<Point>,
    pub geonameid: Option<u32>,
    pub place_name: Option<String>,
    pub usage: Option<Usage>,
    pub toponym_type: Option<ToponymType>,
    pub confidence: Option<f64>,
    pub feature_code: Option<String>,
    /// It has a known place, though only by an id that the gazetteer gives no point for.
    pub is_off_gazetteer: bool,
}

impl Toponym {
    /// With the type and usage that `label` names, in GeoWebNews's spelling or ours.
    pub fn labelled(label: &str) -> Toponym {
        let is_named = |(toponym_type, name): &(ToponymType, &str)| {
            label.eq_ignore_ascii_case(name) || label.eq_ignore_ascii_case(toponym_type.as_str())
        };
        let toponym_type = TYPES.into_iter().find(is_named).map(|(toponym_type, _)| toponym_type);
        Toponym { toponym_type, usage: toponym_type.map(ToponymType::usage), ..Toponym::default() }
    }

    pub fn has_place(&self) -> bool {
        self.point.is_some() || self.is_off_gazetteer
    }
}

#[derive(Debug, Default)]
pub struct Document {
    pub id: String,
    /// Predictions may leave it out.
    pub text: Option<String>,
    /// In order, and one for each span.
    pub toponyms: Vec<Toponym>,
    /// Predictions that their system gave no offsets for. Each is a false positive.
    pub unplaced: Vec<String>,
    /// Its other plain fields, such as `domain`.
    pub fields: BTreeMap<String, String>,
    /// Its file and line, for messages.
    pub origin: String,
}

impl Document {
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// Fails unless each toponym stands in `text` where it says.
    pub fn check_spans(&self, text: &str) -> Result<(), Error> {
        for Toponym { span, words, .. } in &self.toponyms {
            let fault = match (text.get(span.clone()), words) {
                (None, _) => SpanFault::NotInText,
                (Some(found), Some(words)) if found != words => {
                    SpanFault::OtherWords { found: found.into(), expected: words.clone() }
                }
                _ => continue,
            };
            return Err(Cause::Span { id: self.id.clone(), span: span.clone(), fault }.at(&self.origin));
        }
        Ok(())
    }

    /// Of two toponyms with one span, the later stands.
    pub(super) fn sort_toponyms(&mut self) {
        self.toponyms.reverse();
        self.toponyms.sort_by_key(|toponym| (toponym.span.start, toponym.span.end));
        self.toponyms.dedup_by_key(|toponym| toponym.span.clone());
    }
}

#[cfg(test)]
impl Document {
    /// A text with toponyms that have nothing but their spans.
    pub fn with_spans(text: &str, spans: &[(usize, usize)]) -> Document {
        let toponyms = spans.iter().map(|&(start, end)| Toponym { span: start..end, ..Toponym::default() }).collect();
        Document { text: Some(text.into()), toponyms, ..Document::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_gives_type_and_usage_in_either_spelling() {
        for label in ["Metonymic", "metonymy", "METONYMY"] {
            let toponym = Toponym::labelled(label);
            assert_eq!((toponym.toponym_type, toponym.usage), (Some(ToponymType::Metonymy), Some(Usage::Associative)));
        }
        assert_eq!(Toponym::labelled("Town").usage, None);
    }

    #[test]
    fn a_span_must_hold_its_words() {
        let fault = |span, words: &str| {
            let mut document = Document::with_spans("Café Lima", &[span]);
            document.toponyms[0].words = Some(words.into());
            document.check_spans(document.text()).err().map(|error| match error.cause {
                Cause::Span { fault, .. } => fault,
                other => panic!("{other}"),
            })
        };
        assert_eq!(fault((6, 10), "Lima"), None);
        assert_eq!(
            fault((5, 9), "Lima"),
            Some(SpanFault::OtherWords { found: " Lim".into(), expected: "Lima".into() })
        );
        for span in [(0, 4), (6, 11), (10, 6)] {
            assert_eq!(fault(span, "Lima"), Some(SpanFault::NotInText), "{span:?}");
        }
    }

    #[test]
    fn of_two_toponyms_with_one_span_the_later_stands() {
        let mut document = Document::with_spans("Lima Quito", &[(5, 10), (0, 4), (5, 10)]);
        document.toponyms[2].geonameid = Some(7);
        document.sort_toponyms();
        let kept: Vec<_> = document.toponyms.iter().map(|toponym| (toponym.span.start, toponym.geonameid)).collect();
        assert_eq!(kept, [(0, None), (5, Some(7))]);
    }
}
