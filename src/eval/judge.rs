//! A document's gold toponyms and a system's predictions go in, and a [`Verdict`] on each comes out.

use std::collections::HashMap;

use super::corpus::{Document, Toponym};
use super::unannotated::Unannotated;

/// 100 miles.
pub const NEAR_KM: f64 = 161.0;

#[derive(Clone, Copy)]
pub enum Verdict<'d> {
    /// A true positive: the prediction has just the gold span.
    Exact {
        gold: &'d Toponym,
        predicted: &'d Toponym,
    },
    /// The spans overlap, and neither has a better partner.
    Overlap {
        gold: &'d Toponym,
        predicted: &'d Toponym,
    },
    Missed {
        gold: &'d Toponym,
    },
    Spurious {
        predicted: &'d Toponym,
    },
}

impl<'d> Verdict<'d> {
    pub fn gold(self) -> Option<&'d Toponym> {
        match self {
            Verdict::Exact { gold, .. } | Verdict::Overlap { gold, .. } | Verdict::Missed { gold } => Some(gold),
            Verdict::Spurious { .. } => None,
        }
    }

    pub fn predicted(self) -> Option<&'d Toponym> {
        match self {
            Verdict::Exact { predicted, .. } | Verdict::Overlap { predicted, .. } | Verdict::Spurious { predicted } => {
                Some(predicted)
            }
            Verdict::Missed { .. } => None,
        }
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Verdict::Exact { .. })
    }

    /// For a true positive that both sides place.
    pub fn error_km(self) -> Option<f64> {
        let Verdict::Exact { gold, predicted } = self else { return None };
        let point = predicted.point.filter(|_| gold.has_place())?;
        let is_same = gold.geonameid.is_some() && gold.geonameid == predicted.geonameid;
        if is_same { Some(0.0) } else { Some(gold.point?.distance_km(point)) }
    }
}

pub struct Judged<'d> {
    pub gold: &'d Document,
    pub predicted: &'d Document,
    /// One for each gold toponym, in order, and then the spurious predictions.
    pub verdicts: Vec<Verdict<'d>>,
    /// The predictions of a kind that the corpus does not annotate.
    pub excused: usize,
}

pub fn judge<'d>(gold: &'d Document, predicted: &'d Document, unannotated: &[Unannotated]) -> Judged<'d> {
    let mut others: HashMap<_, _> = predicted.toponyms.iter().map(|toponym| (&toponym.span, toponym)).collect();
    let exact: Vec<_> = gold.toponyms.iter().map(|toponym| others.remove(&toponym.span)).collect();
    let mut others: Vec<_> = others.into_values().collect();
    let inexact = others.len();
    others.retain(|toponym| !unannotated.iter().any(|kind| kind.covers(gold.text(), &toponym.span)));
    others.sort_by_key(|toponym| (toponym.span.start, toponym.span.end));
    let excused = inexact - others.len();

    let (mut verdicts, mut spurious) = (Vec::new(), Vec::new());
    let mut others = others.into_iter().peekable();
    for (gold, exact) in gold.toponyms.iter().zip(exact) {
        spurious.extend(std::iter::from_fn(|| others.next_if(|other| other.span.end <= gold.span.start)));
        verdicts.push(match exact {
            Some(predicted) => Verdict::Exact { gold, predicted },
            None => match others.next_if(|other| other.span.start < gold.span.end) {
                Some(predicted) => Verdict::Overlap { gold, predicted },
                None => Verdict::Missed { gold },
            },
        });
    }
    verdicts.extend(spurious.into_iter().chain(others).map(|predicted| Verdict::Spurious { predicted }));
    Judged { gold, predicted, verdicts, excused }
}

pub fn judge_all<'d>(gold: &'d [Document], predicted: &'d [Document], unannotated: &[Unannotated]) -> Vec<Judged<'d>> {
    gold.iter().zip(predicted).map(|(gold, predicted)| judge(gold, predicted, unannotated)).collect()
}

pub fn verdicts<'d>(documents: &[Judged<'d>]) -> impl Iterator<Item = Verdict<'d>> + Clone {
    documents.iter().flat_map(|document| document.verdicts.iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Point;

    const TEXT: &str = "Lima, New York and Kenyan hope";

    /// The starts of the gold and the predicted span of each verdict, and whether it is exact.
    fn pairs(judged: &Judged) -> Vec<(Option<usize>, Option<usize>, bool)> {
        let start = |toponym: &Toponym| toponym.span.start;
        let pair = |verdict: &Verdict| (verdict.gold().map(start), verdict.predicted().map(start), verdict.is_exact());
        judged.verdicts.iter().map(pair).collect()
    }

    #[test]
    fn each_toponym_has_one_partner_at_most() {
        let gold = Document::with_spans(TEXT, &[(0, 4), (6, 14), (19, 25)]);
        let predicted = Document::with_spans(TEXT, &[(0, 3), (0, 4), (6, 9), (10, 14), (25, 30)]);
        let (exact, overlap, missed) = ((Some(0), Some(0), true), (Some(6), Some(6), false), (Some(19), None, false));
        let spurious = [0, 10, 25].map(|start| (None, Some(start), false));
        assert_eq!(pairs(&judge(&gold, &predicted, &[])), [[exact, overlap, missed], spurious].concat());
    }

    #[test]
    fn an_unannotated_kind_is_excused_unless_the_gold_has_it() {
        let adjective = Document::with_spans(TEXT, &[(19, 25)]);
        let unmarked = Document::with_spans(TEXT, &[]);
        for (gold, verdicts, excused) in [(&unmarked, 0, 1), (&adjective, 1, 0)] {
            let judged = judge(gold, &adjective, &[Unannotated::Adjectives]);
            assert_eq!((judged.verdicts.len(), judged.excused), (verdicts, excused));
        }
    }

    #[test]
    fn the_same_id_is_no_error_wherever_its_point_is() {
        let at = |lat, geonameid| Toponym { point: Point::new(lat, 0.0).ok(), geonameid, ..Toponym::default() };
        let error = |gold, predicted| Verdict::Exact { gold: &gold, predicted: &predicted }.error_km().map(f64::round);
        assert_eq!(error(at(0.0, Some(1)), at(1.0, Some(1))), Some(0.0));
        assert_eq!(error(at(0.0, None), at(1.0, None)), Some(111.0));
        assert_eq!(error(Toponym::default(), at(1.0, None)), None);
    }
}
