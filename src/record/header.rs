//! The header of the table that a record came from: a name or an HXL tag goes in, and its column comes out.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Debug, PartialEq)]
pub struct Header {
    pub names: Vec<String>,
    /// The HXL tag of each column, or none at all.
    pub tags: Vec<String>,
}

/// What a spreadsheet's cell holds. In a text file all cells are text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(not(feature = "office"), allow(dead_code))]
pub enum CellKind {
    #[default]
    Text,
    Number,
    /// Spelt as in ISO 8601, with or without a time of day.
    Date,
}

/// The cells of a row.
#[derive(Clone, Default)]
pub struct Cells {
    pub texts: Vec<String>,
    /// Those beyond its end are text.
    pub kinds: Vec<CellKind>,
}

/// A column's name, without the case, accents, spaces and underscores that people vary.
pub fn plain_name(name: &str) -> String {
    let matters = |&c: &char| !(c.is_whitespace() || is_combining_mark(c) || matches!(c, '_' | '-' | '\u{feff}'));
    name.nfkd().filter(matters).flat_map(char::to_lowercase).collect()
}

impl Header {
    /// The column of that name, or with that HXL tag and at least its attributes: `#adm1` finds `#adm1+name`.
    pub fn column(&self, wanted: &str) -> Option<usize> {
        let plain = plain_name(wanted);
        let has_attributes = |tag: &str| {
            let tag = plain_name(tag);
            plain.split('+').all(|part| tag.split('+').any(|own| own == part))
        };
        let tag = |fits: &dyn Fn(&str) -> bool| self.tags.iter().position(|tag| fits(tag));
        if plain.is_empty() {
            return None;
        }
        (self.names.iter().position(|name| name == wanted))
            .or_else(|| self.names.iter().position(|name| plain_name(name) == plain))
            .or_else(|| plain.starts_with('#').then_some(()).and(tag(&|tag| plain_name(tag) == plain)))
            .or_else(|| plain.starts_with('#').then_some(()).and(tag(&|tag| has_attributes(tag) && !is_code(tag))))
    }

    /// The column of the first of these names that it has.
    pub fn any_column(&self, wanted: &[&str]) -> Option<usize> {
        wanted.iter().find_map(|name| self.column(name))
    }
}

fn is_code(tag: &str) -> bool {
    plain_name(tag).split('+').any(|attribute| attribute == "code")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_goes_by_its_name_however_typed_or_by_its_tag() {
        let row = |cells: [&str; 3]| cells.map(String::from).into();
        let header =
            Header { names: row(["P-code", "Région_Name", ""]), tags: row(["#adm1+code", "#adm1 +name+fr", ""]) };
        let wanted = ["region name", "#adm1", "#adm1+fr", "#adm1+code", "#adm2", ""];
        assert_eq!(wanted.map(|name| header.column(name)), [Some(1), Some(1), Some(1), Some(0), None, None]);
    }
}
