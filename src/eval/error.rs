//! Why an evaluation or a comparison gives no score.

use std::io;

use super::corpus;
use super::predictions::Mismatch;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("give one --predictions for each GOLD, not {predictions} for {gold}")]
    PredictionCount { predictions: usize, gold: usize },
    #[error("--save-predictions takes one GOLD at a time")]
    SavesSeveralCorpora,
    #[error("--unannotated: {name:?} is none of {}", known.join(", "))]
    UnknownCorpus { name: String, known: Vec<String> },
    #[error("--home-by: no document of {corpus} has {field:?}; the first has [{}]", known.join(", "))]
    UnknownField { corpus: String, field: String, known: Vec<String> },
    #[error("{feed}: none of its {records} records has a true point; give each a lat and a lon, or a geometry")]
    NoTruePoints { feed: String, records: usize },
    #[error(transparent)]
    Feed(#[from] crate::read::Error),
    #[error(transparent)]
    Corpus(#[from] corpus::Error),
    #[error(transparent)]
    Predictions(#[from] Mismatch),
    #[error(transparent)]
    Engine(#[from] crate::pack::Error),
    /// The cause is kept as the source, by which a closed pipe is told from a failure.
    #[error("{file}")]
    Write { file: String, source: io::Error },
}
