//! Verdicts go in, and the metrics of Gritta, Pilehvar and Collier (2019), section 5, come out, with calibration.
//!
//! Shares are in percent. A figure that is not defined, such as the precision of no predictions, is `None`.

use serde::{Serialize, Serializer};

use super::corpus::TYPES;
use super::judge::{Judged, NEAR_KM, Verdict, verdicts};

/// Half the Earth's circumference: the greatest error.
pub const MAX_ERROR_KM: f64 = 20_039.0;
const BINS: usize = 10;

pub fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

#[derive(Serialize)]
pub struct FScore {
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    pub true_positives: usize,
    pub false_positives: usize,
    pub false_negatives: usize,
}

impl FScore {
    fn new(right: usize, predicted: usize, gold: usize) -> FScore {
        FScore {
            precision: percent(right, predicted),
            recall: percent(right, gold),
            f1: percent(2 * right, predicted + gold),
            true_positives: right,
            false_positives: predicted - right,
            false_negatives: gold - right,
        }
    }
}

#[derive(Serialize)]
pub struct TypeRecall {
    pub gold: usize,
    pub found: usize,
    pub recall: Option<f64>,
}

#[derive(Serialize)]
pub struct Tagging {
    #[serde(flatten)]
    pub exact: FScore,
    pub overlap: FScore,
    /// Exact spans with the right usage. Absent unless every gold toponym has one, and the system gives them.
    pub two_label: Option<FScore>,
    /// Empty unless the corpus has the taxonomy's types.
    #[serde(serialize_with = "as_map")]
    pub types: Vec<(&'static str, TypeRecall)>,
    /// The predictions left out because the corpus does not annotate their kind.
    pub excused: usize,
}

fn as_map<S: Serializer>(pairs: &[(&'static str, TypeRecall)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, recall)| (name, recall)))
}

impl Tagging {
    pub fn of(documents: &[Judged]) -> Tagging {
        let all = verdicts(documents);
        let (golds, predictions) = (all.clone().filter_map(Verdict::gold), all.clone().filter_map(Verdict::predicted));
        let unplaced: usize = documents.iter().map(|document| document.predicted.unplaced.len()).sum();
        let score = |is_right: fn(&Verdict) -> bool| {
            let right = all.clone().filter(is_right).count();
            FScore::new(right, predictions.clone().count() + unplaced, golds.clone().count())
        };
        let has_labels =
            golds.clone().all(|gold| gold.usage.is_some()) && predictions.clone().any(|each| each.usage.is_some());
        let is_labelled_right =
            |verdict: &Verdict| matches!(verdict, Verdict::Exact { gold, predicted } if gold.usage == predicted.usage);
        let types = TYPES.map(|(wanted, _)| {
            let typed =
                all.clone().filter(|verdict| verdict.gold().is_some_and(|gold| gold.toponym_type == Some(wanted)));
            let (gold, found) = (typed.clone().count(), typed.filter(|verdict| verdict.is_exact()).count());
            (wanted.as_str(), TypeRecall { gold, found, recall: percent(found, gold) })
        });
        Tagging {
            exact: score(|verdict| verdict.is_exact()),
            overlap: score(|verdict| verdict.gold().is_some() && verdict.predicted().is_some()),
            two_label: has_labels.then(|| score(is_labelled_right)),
            types: if types.iter().any(|(_, recall)| recall.gold > 0) { types.into() } else { Vec::new() },
            excused: documents.iter().map(|document| document.excused).sum(),
        }
    }
}

#[derive(Serialize)]
pub struct Resolution {
    /// The share of the gold toponyms with a place that were found, and put within 161 km of it.
    pub placed: Option<f64>,
    pub acc161: Option<f64>,
    pub auc: Option<f64>,
    pub mean_km: Option<f64>,
    /// The true positives that both sides place: the sample of `acc161`, `auc` and `mean_km`.
    pub resolved: usize,
    /// The gold toponyms with a place.
    pub placeable: usize,
    /// Ascending.
    #[serde(skip)]
    pub errors_km: Vec<f64>,
}

impl Resolution {
    pub fn of(documents: &[Judged]) -> Resolution {
        let mut errors_km: Vec<f64> = verdicts(documents).filter_map(Verdict::error_km).collect();
        errors_km.sort_by(f64::total_cmp);
        let (resolved, near) = (errors_km.len(), errors_km.partition_point(|&km| km <= NEAR_KM));
        let placeable = verdicts(documents).filter_map(Verdict::gold).filter(|gold| gold.has_place()).count();
        Resolution {
            placed: percent(near, placeable).filter(|_| resolved > 0),
            acc161: percent(near, resolved),
            auc: area_under_curve(&errors_km),
            mean_km: (resolved > 0).then(|| errors_km.iter().sum::<f64>() / resolved as f64),
            resolved,
            placeable,
            errors_km,
        }
    }
}

/// From 0 for no error to 1 for the greatest.
pub fn log_error(km: f64) -> f64 {
    km.ln_1p() / MAX_ERROR_KM.ln()
}

/// By the trapezoid rule, as the paper's own code has it.
fn area_under_curve(ascending_km: &[f64]) -> Option<f64> {
    match ascending_km {
        [] => None,
        &[only] => Some(log_error(only)),
        _ => {
            let area: f64 = ascending_km.windows(2).map(|pair| (log_error(pair[0]) + log_error(pair[1])) / 2.0).sum();
            Some(area / (ascending_km.len() - 1) as f64)
        }
    }
}

/// The predictions with a confidence of at least `from`, and under the next bin's. All from 0 to 1.
#[derive(Serialize)]
pub struct Bin {
    pub from: f64,
    pub predictions: usize,
    pub confidence: Option<f64>,
    pub accuracy: Option<f64>,
}

#[derive(Default, Serialize)]
pub struct Calibration {
    /// The expected calibration error. Absent where predictions have no confidence.
    pub ece: Option<f64>,
    pub predictions: usize,
    pub bins: Vec<Bin>,
}

impl Calibration {
    pub fn of(documents: &[Judged]) -> Calibration {
        Calibration::of_claims(verdicts(documents).filter_map(|verdict| {
            let is_right = verdict.is_exact() && verdict.error_km().is_none_or(|km| km <= NEAR_KM);
            Some((verdict.predicted()?.confidence?, is_right))
        }))
    }

    /// Each claim is a probability, with whether it came true.
    pub fn of_claims(claims: impl Iterator<Item = (f64, bool)>) -> Calibration {
        let mut sums = [(0, 0.0, 0.0); BINS];
        for (confidence, is_right) in claims {
            let (count, claimed, right) = &mut sums[((confidence * BINS as f64) as usize).min(BINS - 1)];
            (*count, *claimed, *right) = (*count + 1, *claimed + confidence, *right + f64::from(is_right));
        }
        let predictions: usize = sums.iter().map(|(count, ..)| count).sum();
        if predictions == 0 {
            return Calibration::default();
        }
        let gap: f64 = sums.iter().map(|(_, claimed, right)| (claimed - right).abs()).sum();
        let bins = sums.into_iter().enumerate().map(|(index, (predictions, claimed, right))| {
            let mean = |sum: f64| (predictions > 0).then(|| sum / predictions as f64);
            Bin { from: index as f64 / BINS as f64, predictions, confidence: mean(claimed), accuracy: mean(right) }
        });
        Calibration { ece: Some(gap / predictions as f64), predictions, bins: bins.collect() }
    }
}

#[derive(Serialize)]
pub struct Scores {
    pub documents: usize,
    pub toponyms: usize,
    pub tagging: Tagging,
    pub resolution: Resolution,
    /// The most populous namesake of each of the same true positives.
    pub population_baseline: Resolution,
    pub calibration: Calibration,
}

impl Scores {
    pub fn of(documents: &[Judged], baseline: &[Judged], has_given_spans: bool) -> Scores {
        Scores {
            documents: documents.len(),
            toponyms: verdicts(documents).filter_map(Verdict::gold).count(),
            tagging: Tagging::of(documents),
            resolution: Resolution::of(documents),
            population_baseline: Resolution::of(baseline),
            // A confidence includes doubt about the span, which a given span does not have.
            calibration: if has_given_spans { Calibration::default() } else { Calibration::of(documents) },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::corpus::Document;
    use crate::eval::judge::judge;

    #[test]
    fn a_share_of_nothing_is_not_defined() {
        let shares = |score: FScore| [score.precision, score.recall, score.f1];
        assert_eq!(shares(FScore::new(1, 1, 4)), [Some(100.0), Some(25.0), Some(40.0)]);
        assert_eq!(shares(FScore::new(0, 0, 4)), [None, Some(0.0), Some(0.0)]);
        assert_eq!(shares(FScore::new(0, 0, 0)), [None; 3]);
    }

    #[test]
    fn the_area_runs_from_nought_to_one() {
        let worst = MAX_ERROR_KM - 1.0;
        for (errors_km, area) in [(&[0.0, 0.0][..], 0.0), (&[worst], 1.0), (&[0.0, 0.0, worst], 0.25)] {
            assert!((area_under_curve(errors_km).unwrap() - area).abs() < 1e-12, "{errors_km:?}");
        }
        assert_eq!(area_under_curve(&[]), None);
    }

    #[test]
    fn a_confidence_of_one_is_in_the_last_bin() {
        let gold = Document::with_spans("abc", &[(0, 1)]);
        let mut predicted = Document::with_spans("abc", &[(0, 1), (1, 2), (2, 3)]);
        predicted.toponyms[0].confidence = Some(1.0);
        predicted.toponyms[1].confidence = Some(0.25);
        let calibration = Calibration::of(&[judge(&gold, &predicted, &[])]);
        let counts: Vec<_> = calibration.bins.iter().map(|bin| bin.predictions).collect();
        assert_eq!((counts, calibration.ece), (vec![0, 0, 1, 0, 0, 0, 0, 0, 0, 1], Some(0.125)));
    }
}
