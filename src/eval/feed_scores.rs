//! Answers to records that each have one true point go in, and the figures that matter at a local scale come out.
//!
//! The answer is the record's focus. Shares are in percent.

use serde::Serialize;

use super::scores::{Calibration, percent};
use crate::record::parsed::widened;
use crate::{Place, Point};

/// An answer beyond this, and beyond its own radius, is of no use to someone who must go there.
const FAR_KM: f64 = 25.0;
const STRAY_KM: f64 = 100.0;

/// How a place lies to the true point.
#[derive(Clone, Copy)]
pub struct Miss {
    km: f64,
    radius_km: f64,
}

impl Miss {
    pub fn of(place: &Place, truth: Point) -> Miss {
        Miss { km: place.point.distance_km(truth), radius_km: widened(place.radius_km) }
    }

    fn is_beyond(self, km: f64) -> bool {
        self.km > km.max(self.radius_km)
    }

    fn is_covered(self) -> bool {
        self.km <= self.radius_km
    }
}

/// What the engine made of one record.
#[derive(Clone, Default)]
pub struct Answer {
    pub focus: Option<Miss>,
    /// That of the surest mention whose place is the focus.
    pub local_confidence: Option<f64>,
    /// Those of its literal mentions that have a place.
    pub mentions: Vec<Miss>,
}

#[derive(Serialize)]
pub struct FeedScores {
    pub records: usize,
    #[serde(rename = "250m")]
    pub within_250m: Option<f64>,
    #[serde(rename = "1km")]
    pub within_1km: Option<f64>,
    #[serde(rename = "5km")]
    pub within_5km: Option<f64>,
    pub far: Option<f64>,
    pub none: Option<f64>,
    pub stray: Option<f64>,
    /// Of the records with a focus, where all the others are of all records.
    pub covered: Option<f64>,
    /// How well the local confidence of the focus foretells that it is covered.
    pub local_calibration: Calibration,
}

impl FeedScores {
    pub fn of(answers: &[Answer]) -> FeedScores {
        let foci: Vec<Miss> = answers.iter().filter_map(|answer| answer.focus).collect();
        let share = |count: usize| percent(count, answers.len());
        let within = |km: f64| share(foci.iter().filter(|focus| focus.km <= km).count());
        let has_stray = |answer: &&Answer| answer.mentions.iter().any(|mention| mention.is_beyond(STRAY_KM));
        let claim = |answer: &Answer| Some((answer.local_confidence?, answer.focus?.is_covered()));
        FeedScores {
            records: answers.len(),
            within_250m: within(0.25),
            within_1km: within(1.0),
            within_5km: within(5.0),
            far: share(foci.iter().filter(|focus| focus.is_beyond(FAR_KM)).count()),
            none: share(answers.len() - foci.len()),
            stray: share(answers.iter().filter(has_stray).count()),
            covered: percent(foci.iter().filter(|focus| focus.is_covered()).count(), foci.len()),
            local_calibration: Calibration::of_claims(answers.iter().filter_map(claim)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A record whose one mention is its focus.
    fn answer(km: f64, radius_km: f64) -> Answer {
        let miss = Miss { km, radius_km };
        Answer { focus: Some(miss), local_confidence: Some(0.75), mentions: vec![miss] }
    }

    #[test]
    fn each_figure_counts_up_to_its_own_limit() {
        let misses = [(0.25, 2.0), (1.0, 0.5), (5.0, 5.0), (25.0, 2.0), (25.1, 2.0), (100.1, 2.0), (300.0, 400.0)];
        let mut answers: Vec<_> = misses.map(|(km, radius_km)| answer(km, radius_km)).into();
        answers.extend([answer(100.0, 2.0), Answer::default(), Answer { focus: None, ..answer(900.0, 2.0) }]);
        let FeedScores { within_250m, within_1km, within_5km, far, none, stray, covered, .. } =
            FeedScores::of(&answers);
        let figures = [within_250m, within_1km, within_5km, far, none, stray, covered];
        assert_eq!(figures, [10.0, 20.0, 30.0, 30.0, 20.0, 20.0, 37.5].map(Some));
    }

    #[test]
    fn local_confidence_is_held_against_coverage() {
        let error = |covered: usize| {
            let answers: Vec<_> = (0..4).map(|index| answer(if index < covered { 2.0 } else { 2.1 }, 2.0)).collect();
            FeedScores::of(&answers).local_calibration.ece
        };
        assert_eq!([0, 3, 4].map(error), [0.75, 0.0, 0.25].map(Some));
    }

    #[test]
    fn with_no_answers_coverage_is_not_defined() {
        let scores = FeedScores::of(&[Answer::default()]);
        assert_eq!((scores.none, scores.covered), (Some(100.0), None));
    }
}
