//! One gold corpus and two systems' predictions go in, and tests of whether their scores differ come out.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use super::comparison_report::{ComparisonReport, FoldTests, System};
use super::corpus::Corpus;
use super::error::Error;
use super::judge::{Judged, judge_all, verdicts};
use super::preparation::ScoringSettings;
use super::scores::{Resolution, Tagging};
use super::statistics::{McNemar, PairedT, Wilcoxon};
use super::warning::{self, Warning};
use super::{predictions, unannotated};
use crate::Engine;
use crate::read::engine::EngineSettings;

/// Under this many differing pairs, the sum of ranks is not yet near normal.
const LEAST_RANKED_PAIRS: usize = 20;

pub struct ComparisonSettings {
    pub gold: PathBuf,
    /// Of system A, and of system B.
    pub predictions: [PathBuf; 2],
    /// For the t-test.
    pub folds: usize,
    pub scoring: ScoringSettings,
    /// What the engine that [`Comparison::run`] gets was made from, for the report to say.
    pub engine: EngineSettings,
}

/// The gold, read and checked. A fault in it is found before any engine is built.
pub struct Comparison<'s> {
    settings: &'s ComparisonSettings,
    gold: Corpus,
}

impl<'s> Comparison<'s> {
    pub fn open(settings: &'s ComparisonSettings) -> Result<Comparison<'s>, Error> {
        let gold = Corpus::read_gold(&settings.gold)?;
        unannotated::check_names(&settings.scoring.unannotated, std::slice::from_ref(&gold))?;
        Ok(Comparison { settings, gold })
    }

    /// The engine only locates ids and aligns points.
    pub fn run(self, engine: &Engine) -> Result<ComparisonReport, Error> {
        let Comparison { settings, mut gold } = self;
        let mut warnings = Vec::new();
        let preparation = settings.scoring.prepare_gold(&mut gold, engine, &mut warnings)?;
        let mut read = |path: &PathBuf| -> Result<_, Error> {
            let mut predicted = predictions::read(path, &gold, settings.scoring.allow_extra, &mut warnings)?;
            let aligned = settings.scoring.prepare_predictions(&mut predicted, &gold, engine);
            Ok((path.display().to_string(), predicted, aligned))
        };
        let answers = [read(&settings.predictions[0])?, read(&settings.predictions[1])?];
        let [(a, system_a), (b, system_b)] = answers.each_ref().map(|(path, predicted, aligned)| {
            let judged = judge_all(&gold.documents, predicted, &preparation.unannotated);
            warnings.extend(warning::about_scores(path, &judged));
            let (tagging, resolution) = (Tagging::of(&judged), Resolution::of(&judged));
            (judged, System { path: path.clone(), aligned: *aligned, tagging, resolution })
        });

        let of_gold = |documents| verdicts(documents).filter(|verdict| verdict.gold().is_some());
        let pairs: Vec<_> = of_gold(&a).zip(of_gold(&b)).collect();
        let found = pairs.iter().map(|(a, b)| (a.is_exact(), b.is_exact()));
        let avoided = a.iter().zip(&b).flat_map(|(a, b)| false_positives_avoided(a, b));
        let errors: Vec<_> = pairs.iter().filter_map(|(a, b)| a.error_km().zip(b.error_km())).collect();
        let (mcnemar, wilcoxon) = (McNemar::test(found.clone()), Wilcoxon::test(&errors));
        let folds = settings.folds.min(a.len());

        if mcnemar.has_small_counts() {
            warnings.push(Warning::SmallCounts { only_a: mcnemar.only_a, only_b: mcnemar.only_b });
        }
        if let differing @ 1..LEAST_RANKED_PAIRS = wilcoxon.a_smaller + wilcoxon.b_smaller {
            warnings.push(Warning::FewDifferences(differing));
        }
        if folds < settings.folds {
            warnings.push(Warning::FewDocuments(folds));
        }
        Ok(ComparisonReport {
            gold: preparation,
            documents: a.len(),
            toponyms: pairs.len(),
            gazetteers: settings.engine.describe_gazetteers()?,
            a: system_a,
            b: system_b,
            mcnemar,
            mcnemar_with_spurious: McNemar::test(found.chain(avoided)),
            wilcoxon,
            t_test: test_folds(&a, &b, folds),
            warnings,
        })
    }
}

#[derive(PartialEq, Eq, Hash)]
enum FalsePositive<'d> {
    Span(&'d Range<usize>),
    /// Its system gave no offsets.
    Words(&'d str),
}

fn false_positives<'d>(document: &Judged<'d>) -> HashSet<FalsePositive<'d>> {
    let wrong =
        document.verdicts.iter().filter(|verdict| !verdict.is_exact()).filter_map(|verdict| verdict.predicted());
    let unplaced = document.predicted.unplaced.iter().map(|words| FalsePositive::Words(words));
    wrong.map(|toponym| FalsePositive::Span(&toponym.span)).chain(unplaced).collect()
}

/// For each false positive of either: whether A avoided it, and whether B did.
fn false_positives_avoided(a: &Judged, b: &Judged) -> Vec<(bool, bool)> {
    let (a, b) = (false_positives(a), false_positives(b));
    a.union(&b).map(|item| (!a.contains(item), !b.contains(item))).collect()
}

/// Runs of whole documents, unshuffled as the paper asks.
fn fold_ranges(documents: usize, folds: usize) -> impl Iterator<Item = Range<usize>> {
    (0..folds).map(move |fold| fold * documents / folds..(fold + 1) * documents / folds)
}

/// A fold that lacks a figure is left out of that figure's test.
fn test_folds(a: &[Judged], b: &[Judged], folds: usize) -> FoldTests {
    let test = |metric: fn(&[Judged]) -> Option<f64>| {
        let pairs = fold_ranges(a.len(), folds).filter_map(|fold| metric(&a[fold.clone()]).zip(metric(&b[fold])));
        PairedT::test(&pairs.collect::<Vec<_>>())
    };
    FoldTests {
        folds,
        f1: test(|fold| Tagging::of(fold).exact.f1),
        placed: test(|fold| {
            let resolution = Resolution::of(fold);
            resolution.placed.or((resolution.placeable > 0).then_some(0.0))
        }),
        acc161: test(|fold| Resolution::of(fold).acc161),
        auc: test(|fold| Resolution::of(fold).auc),
        mean_km: test(|fold| Resolution::of(fold).mean_km),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::corpus::Document;
    use crate::eval::judge::judge;

    #[test]
    fn folds_take_every_document_once_and_in_order() {
        assert_eq!(Vec::from_iter(fold_ranges(7, 3)), [0..2, 2..4, 4..7]);
        assert_eq!(Vec::from_iter(fold_ranges(2, 2)), [0..1, 1..2]);
    }

    #[test]
    fn a_false_positive_that_both_make_counts_once() {
        let document = |spans: &[(usize, usize)]| Document::with_spans("Lima Hope Mark", spans);
        let (gold, a, mut b) = (document(&[(0, 4)]), document(&[(0, 4), (5, 9), (10, 14)]), document(&[(5, 9)]));
        b.unplaced.push("Mark".into());
        let mut avoided = false_positives_avoided(&judge(&gold, &a, &[]), &judge(&gold, &b, &[]));
        avoided.sort();
        assert_eq!(avoided, [(false, false), (false, true), (true, false)]);
    }
}
