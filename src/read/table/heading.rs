//! Finds a table's header among its first rows, with its HXL tags, and says what it saw if there is none.

use super::{MAX_TITLE_LINES, TableFault, filled};
use crate::read::Cause;
use crate::record::header::{Header, plain_name};

const MAX_GAP_ABOVE_TAGS: usize = 2;
/// A tag row has one of these, which tells it from a message that is only a hashtag.
const HXL_TAGS: &str = "#activity #adm1 #adm2 #adm3 #adm4 #adm5 #affected #contact #country #date #description \
                        #event #geo #indicator #inneed #loc #meta #org #population #region #sector #status";

fn is_tag_row(cells: &[String]) -> bool {
    let is_known = |cell: &String| {
        let cell = plain_name(cell);
        HXL_TAGS.split(' ').any(|tag| cell.split('+').next() == Some(tag))
    };
    cells.iter().all(|cell| cell.is_empty() || cell.starts_with('#')) && cells.iter().any(is_known)
}

/// The next row as a header, with the tag row below it if there is one, and how many lines they take.
///
/// `row` gives the cells of the row so many lines ahead, and how many lines that takes. It has at least `least_width` columns.
pub fn header(
    mut row: impl FnMut(usize) -> Result<(Vec<String>, usize), Cause>,
    least_width: usize,
) -> Result<Option<(Header, usize)>, Cause> {
    let (mut names, mut used) = row(0)?;
    let mut tags = Vec::new();
    let mut below = used;
    if is_tag_row(&names) {
        tags = names.clone();
    }
    while tags.is_empty()
        && below <= used + MAX_GAP_ABOVE_TAGS
        && let Ok((cells, more)) = row(below)
    {
        below += more;
        if is_tag_row(&cells) {
            (tags, used) = (cells, below);
        } else if filled(&cells) > 0 {
            break;
        }
    }
    // A last column with no name is still a column, unless tags tell that it is only a trailing separator.
    let width = least_width.max(if tags.is_empty() { names.len() } else { filled(&names).max(filled(&tags)) });
    let is_empty = filled(&names) == 0;
    names.resize(width, String::new());
    tags.resize(if tags.is_empty() { 0 } else { width }, String::new());
    Ok((!is_empty).then_some((Header { names, tags }, used)))
}

/// The row that looked most like a header.
#[derive(Default)]
pub struct Likeliest {
    score: (bool, usize),
    columns: Vec<String>,
    /// The search has ended at its limit, and not at the table's end.
    pub has_more_rows: bool,
}

impl Likeliest {
    pub fn consider(&mut self, header: &Header) {
        let names: Vec<_> = header.names.iter().filter(|name| !name.is_empty()).collect();
        let score = (!header.tags.is_empty() && header.tags != header.names, names.len());
        if score > self.score {
            (self.score, self.columns) = (score, names.iter().take(40).map(|name| format!("{name:.40}")).collect());
        }
    }

    pub(super) fn fault(self, wanted: &str) -> TableFault {
        let limit = format!(" in its first {MAX_TITLE_LINES} lines, which is the limit for titles above a header");
        let wanted = if self.has_more_rows { format!("{wanted}{limit}") } else { wanted.into() };
        match self.columns {
            columns if columns.is_empty() && !self.has_more_rows => TableFault::Empty { wanted },
            columns => TableFault::NoHeader { wanted, columns },
        }
    }
}
