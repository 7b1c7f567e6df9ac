//! Takes the names of storms out of the places: "Cyclone Darwin" blows nowhere near Darwin.

use super::BlockView;
use crate::language::{english, is_any};
use crate::tagger::spans::Spans;
use crate::text::{Case, Gap};

pub fn apply(view: &BlockView, spans: &mut Spans) {
    for (at, pair) in view.block.words.windows(2).enumerate() {
        let (noun, name) = (&pair[0].token, &pair[1].token);
        let Some((words, _)) = spans.around(at + 1).filter(|_| name.gap == Gap::Space) else { continue };
        // In "after the storm Darwin had no power", only the name has a capital. Headlines give every word one.
        if noun.case == Case::Lower && name.case != Case::Lower || !is_any(view.spelling(at), english::STORMS) {
            continue;
        }
        // Storm Lake is a town, and storms have names of one word.
        let is_town = words.start <= at && view.matched(words.clone()).is_some();
        let is_country = view.matched(at + 1..at + 2).is_some_and(|found| found.kind.area_levels() == Some(1));
        if words.end == at + 2 && !is_town && !is_country {
            spans.clear(words);
        }
    }
}
