//! Annotated text and a system's answers go in, and scores come out, by the method of Gritta, Pilehvar and Collier,
//! *A Pragmatic Guide to Geoparsing Evaluation* (2019).
//!
//! An [`Evaluation`] scores one system, and a [`Comparison`] tests whether two differ. Each reads a [`corpus`] and its
//! [`predictions`], lets [`judge`] pair their toponyms, and works out [`scores`] from the verdicts. A report displays as
//! a table, serialises as JSON, and carries its warnings.
//!
//! A [`FeedEvaluation`] needs no annotation: it measures the engine on records that each have one true point.

mod alignment;
mod baseline;
mod comparison;
mod comparison_report;
mod corpus;
mod error;
mod evaluation;
mod feed;
mod feed_report;
mod feed_scores;
mod glossary;
mod home;
mod html;
mod judge;
mod mistakes;
mod outputs;
mod predictions;
mod preparation;
mod report;
mod scores;
mod statistics;
mod tables;
mod unannotated;
mod warning;

pub use comparison::{Comparison, ComparisonSettings};
pub use evaluation::{Evaluation, EvaluationSettings};
pub use feed::FeedEvaluation;
pub use outputs::Outputs;
pub use preparation::ScoringSettings;
pub use unannotated::Declaration;
pub use warning::Warning;
