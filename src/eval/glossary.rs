//! The words of the HTML report: what each table's figures mean, and how each list of mistakes adds up to them.

use super::mistakes::Kind;
use super::scores::Scores;

/// By the heading of the table's first column.
pub fn of_table(heading: &str) -> &'static str {
    match heading {
        "Geotagging" => {
            "Whether the names were found. A toponym is a place name in the text, and the gold is the corpus's own answer. \
             Precision is the percentage of predictions that are right, recall that of gold toponyms that were found, and F1 \
             their harmonic mean. For exact spans, one that only overlaps a gold toponym is both spurious and missed; for \
             overlapping spans it is right. Two labels also wants literal or associative usage to be right."
        }
        "Resolution" => {
            "Whether the names were put in the right place. Resolved counts the exact spans that both sides give a point, of \
             all gold toponyms with a place. Acc@161 is the percentage of the resolved that are within 161 km (100 miles), \
             and Placed is the same count as a percentage of all gold toponyms with a place. AUC is the area under the \
             log-error curve: 0 is no error, and 1 the far side of the Earth. The baseline takes the most populous namesake \
             of the same spans."
        }
        "Type" => "Recall of exact spans, by the gold's type: Found as a percentage of Gold.",
        _ => "Each corpus alone. F1 is of exact spans, and the last column is Placed for the population baseline.",
    }
}

/// The heading of a list of `count` mistakes, and where that count stands in the tables.
pub fn of_mistakes(kind: Kind, count: usize, scores: &Scores) -> (&'static str, String) {
    let (exact, resolution) = (&scores.tagging.exact, &scores.resolution);
    let with_boundaries = |column: &str, total: usize| {
        let boundaries = total - count;
        format!("With the {boundaries} wrong boundaries, they are the {total} under {column} for exact spans.")
    };
    match kind {
        Kind::Misplaced => (
            "Worst errors of place",
            format!(
                "{count} of the {} resolved are over 161 km out, and count against Acc@161. A name shows its worst error.",
                resolution.resolved
            ),
        ),
        Kind::Unresolved => (
            "Found but not resolved",
            format!(
                "{count} exact spans got no place. They are among the {} gold toponyms with a place that are not under \
                 Resolved, as are those that were missed or have wrong boundaries.",
                resolution.placeable - resolution.resolved
            ),
        ),
        Kind::Missed => (
            "Missed altogether",
            format!(
                "{count} gold toponyms overlap no prediction. {}",
                with_boundaries("Missed", exact.false_negatives)
            ),
        ),
        Kind::Spurious => (
            "Spurious altogether",
            format!(
                "{count} predictions stand for no gold toponym. {}",
                with_boundaries("Spurious", exact.false_positives)
            ),
        ),
        Kind::Boundary => (
            "Wrong boundaries",
            format!(
                "{count} predictions only overlap their gold toponym. For exact spans, each is both spurious and missed."
            ),
        ),
        Kind::Usage => (
            "Wrong usage",
            format!(
                "{count} of the {} exact spans took literal for associative, or the reverse.",
                exact.true_positives
            ),
        ),
    }
}
