//! What the evaluation of feeds found, and under which conditions. It serialises as JSON, and displays as a table.

use std::fmt;

use serde::Serialize;

use super::feed_scores::FeedScores;
use super::tables::{Fact, figure, write_facts};
use super::warning::Warning;
use crate::record::home::NamedHome;
use crate::write::grid::Grid;

#[derive(Serialize)]
pub struct FeedConditions {
    pub search: String,
    pub gazetteers: Vec<String>,
}

#[derive(Serialize)]
pub struct ScoredFeed {
    pub path: String,
    /// At its end.
    pub learned_home: Option<NamedHome>,
    #[serde(flatten)]
    pub scores: FeedScores,
}

#[derive(Serialize)]
pub struct FeedReport {
    #[serde(flatten)]
    pub pooled: FeedScores,
    #[serde(rename = "setting")]
    pub conditions: FeedConditions,
    pub feeds: Vec<ScoredFeed>,
    pub warnings: Vec<Warning>,
}

impl FeedReport {
    fn facts(&self) -> Vec<Fact> {
        let FeedConditions { search, gazetteers } = &self.conditions;
        let mut facts = vec![("System", format!("toposift {}, {search}", env!("CARGO_PKG_VERSION")))];
        facts.extend(gazetteers.iter().map(|gazetteer| ("Gazetteer", gazetteer.clone())));
        for ScoredFeed { path, learned_home, .. } in &self.feeds {
            facts.extend(learned_home.as_ref().map(|home| ("Learned home", format!("{path}: {home}"))));
        }
        facts
    }

    fn grid(&self) -> Grid {
        let mut grid =
            Grid::new(&["Feed", ">Records", ">250m", ">1km", ">5km", ">Far", ">None", ">Stray", ">Covered", ">ECE"]);
        let feeds = self.feeds.iter().map(|feed| (&feed.path[..], &feed.scores));
        for (name, scores) in feeds.chain((self.feeds.len() > 1).then_some(("all", &self.pooled))) {
            let FeedScores { records, within_250m, within_1km, within_5km, far, none, stray, covered, .. } = scores;
            let shares =
                [within_250m, within_1km, within_5km, far, none, stray, covered].map(|&share| figure(share, 1));
            let error = figure(scores.local_calibration.ece, 3);
            grid.push([name.into(), records.to_string()].into_iter().chain(shares).chain([error]));
        }
        grid
    }
}

impl fmt::Display for FeedReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_facts(&self.facts(), f)?;
        write!(f, "\n{}", self.grid())
    }
}
