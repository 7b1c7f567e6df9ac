//! A small table for people, with columns as wide as their cells.

use std::fmt;

use crate::record::words::printable;

pub struct Column {
    pub heading: &'static str,
    pub is_number: bool,
}

pub struct Grid {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    /// A heading that starts with ">" is of numbers, which are set to the right.
    pub fn new(headings: &[&'static str]) -> Grid {
        let column =
            |&name: &&'static str| Column { heading: name.trim_start_matches('>'), is_number: name.starts_with('>') };
        Grid { columns: headings.iter().map(column).collect(), rows: Vec::new() }
    }

    /// One cell for each column.
    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell)).collect());
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        /// A longer cell runs over, and does not widen every row.
        const MAX_WIDTH: usize = 200;
        let headings = self.columns.iter().map(|column| column.heading.to_owned()).collect();
        let rows = || [&headings].into_iter().chain(&self.rows);
        let width = |at: usize| rows().map(|row| row[at].chars().count().min(MAX_WIDTH)).max().unwrap_or(0);
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        for row in rows() {
            let cells =
                row.iter().zip(&self.columns).zip(&widths).map(|((cell, column), &width)| match column.is_number {
                    true => format!("{cell:>width$}  "),
                    false => format!("{cell:width$}  "),
                });
            writeln!(f, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}

/// Labels, each beside its lines. A label with none is left out.
pub struct Facts<'a>(pub &'a [(&'a str, Vec<String>)]);

impl fmt::Display for Facts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines =
            self.0.iter().flat_map(|(label, values)| [*label].into_iter().chain(std::iter::repeat("")).zip(values));
        lines.try_for_each(|(label, value)| writeln!(f, "{label:10} {}", printable(value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_fit_their_cells_with_numbers_to_the_right() {
        let mut grid = Grid::new(&["A", ">KM", "B"]);
        grid.push(["Bogotá\u{1b}", "7", ""].map(String::from));
        assert_eq!(grid.to_string(), "A       KM  B\nBogotá   7\n");
    }
}
