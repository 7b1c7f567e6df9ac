//! What the reader of a score should know before trusting it. Each warning serialises as its message.

use serde::{Serialize, Serializer};

use super::corpus::{Dropped, OffGlobe};
use super::judge::{Judged, Verdict};
use super::scores::Tagging;
use super::statistics::McNemar;
use super::unannotated::Unannotated;

const LEAST_FAIR_RECALL: f64 = 50.0;
/// With this many spurious adjectives for each that the gold marks, it probably does not mark them.
const SPURIOUS_ADJECTIVE_RATIO: usize = 10;

#[derive(Debug, thiserror::Error)]
pub enum Warning {
    #[error(transparent)]
    Dropped(Dropped),
    #[error("{0}; only its span is scored")]
    OffGlobe(OffGlobe),
    #[error("{corpus}: {untyped} of {all} toponyms have no known type, so there is no two-label F1")]
    Untyped { corpus: String, untyped: usize, all: usize },
    #[error(
        "{corpus}: {count} toponyms have only an id, which the gazetteer lacks, so only the same id counts as placed; \
         add a fuller pack with --gazetteer, or use a form of the corpus with coordinates"
    )]
    UnknownIds { corpus: String, count: usize },
    #[error(
        "{corpus}: {count} toponyms have only an id, which is a wide area's, whose centre differs between databases; \
         for a system without ids, add --align, or use a form of the corpus with coordinates"
    )]
    WideAreaIds { corpus: String, count: usize },
    #[error("{name}: recall is {recall:.1}%, under {LEAST_FAIR_RECALL}%, so those resolved may not be a fair sample")]
    LowRecall { name: String, recall: f64 },
    #[error("{name}: {spurious} false positives are adjectives, and the gold marks {annotated}; see --unannotated")]
    SpuriousAdjectives { name: String, spurious: usize, annotated: usize },
    #[error(
        "McNemar's test is poorly approximated for counts under {least}, and these are {only_a} and {only_b}; \
         go by the exact p",
        least = McNemar::LEAST_COUNT
    )]
    SmallCounts { only_a: usize, only_b: usize },
    #[error("{feed}: {without_point} records have no true point, and are not scored")]
    NoTruePoint { feed: String, without_point: usize },
    #[error("only {0} errors differ, so Wilcoxon's z and p are rough")]
    FewDifferences(usize),
    #[error("there are only {0} documents, so the t-test has {0} folds")]
    FewDocuments(usize),
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What would make the scores of these documents misleading. `name` is their corpus's or their system's.
pub fn about_scores(name: &str, documents: &[Judged]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if let Some(recall) = Tagging::of(documents).exact.recall.filter(|&recall| recall < LEAST_FAIR_RECALL) {
        warnings.push(Warning::LowRecall { name: name.into(), recall });
    }
    let (mut spurious, mut annotated) = (0, 0);
    for document in documents {
        for &verdict in &document.verdicts {
            let (count, toponym) = match verdict {
                Verdict::Spurious { predicted } => (&mut spurious, predicted),
                Verdict::Exact { gold, .. } | Verdict::Overlap { gold, .. } | Verdict::Missed { gold } => {
                    (&mut annotated, gold)
                }
            };
            *count += usize::from(Unannotated::Adjectives.covers(document.gold.text(), &toponym.span));
        }
    }
    if spurious >= SPURIOUS_ADJECTIVE_RATIO * annotated.max(1) {
        warnings.push(Warning::SpuriousAdjectives { name: name.into(), spurious, annotated });
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::corpus::Document;
    use crate::eval::judge::judge;

    /// For a text of one word repeated, of which the gold and the system each mark the first few.
    fn warnings(word: &str, gold: usize, predicted: usize) -> Vec<Warning> {
        let spans: Vec<_> = (0..30).map(|index| (index * word.len(), (index + 1) * word.len())).collect();
        let [gold, predicted] = [gold, predicted].map(|count| Document::with_spans(&word.repeat(30), &spans[..count]));
        about_scores("news", &[judge(&gold, &predicted, &[])])
    }

    #[test]
    fn recall_under_a_half_is_warned_of() {
        assert!(warnings("Lima", 4, 2).is_empty());
        assert!(matches!(warnings("Lima", 4, 1)[..], [Warning::LowRecall { recall: 25.0, .. }]));
    }

    #[test]
    fn many_spurious_adjectives_are_warned_of() {
        assert!(warnings("Kenyan", 2, 21).is_empty() && warnings("Lima", 2, 22).is_empty());
        let found = warnings("Kenyan", 2, 22);
        assert!(matches!(found[..], [Warning::SpuriousAdjectives { spurious: 20, annotated: 2, .. }]));
    }
}
