//! Tells the kinds of table apart: a line goes in, and its table's format comes out.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// allCountries, a country's file or a cities file.
    Places,
    /// alternateNamesV2, or its older form without the last two columns.
    AlternateNames,
    Countries,
    AdminCodes,
    Hierarchy,
    // The rest are not GeoNames' own.
    Demonyms,
    ExtraNames,
    Features,
    /// Flags that say which values of a row were derived.
    Derived,
}

impl Format {
    /// The format of the table that has this header or row, if the line shows it.
    pub fn of_line(line: &str) -> Option<Format> {
        let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let letters = |text: &str, len| text.len() == len && text.bytes().all(|byte| byte.is_ascii_alphabetic());
        let line = line.trim_end().to_ascii_lowercase();
        let columns: Vec<_> = line.split('\t').map(str::trim).collect();
        Some(match columns[..] {
            ["#demonym", "geonameid", ..] => Format::Demonyms,
            ["#name", "place", "kind", ..] => Format::ExtraNames,
            ["#name", _, "latitude", "longitude", ..] => Format::Features,
            [iso, iso3, ..] if columns.len() >= 17 && letters(iso, 2) && letters(iso3, 3) => Format::Countries,
            [id, _, _, _, _, _, class, ..] if columns.len() >= 15 && digits(id) && letters(class, 1) => Format::Places,
            [parent, child] | [parent, child, _] if digits(parent) && digits(child) => Format::Hierarchy,
            [serial, id, _, _, ..] if columns.len() <= 10 && digits(serial) && digits(id) => Format::AlternateNames,
            [code, _, _, id] if code.find('.') == Some(2) && digits(id) => Format::AdminCodes,
            [id, flags] if digits(id) && flags.contains('=') => Format::Derived,
            _ => return None,
        })
    }
}

/// Whether a line is a comment, or the header that people add to a dump.
pub fn is_comment(line: &str) -> bool {
    let starts = |header: &str| line.get(..header.len()).is_some_and(|start| start.eq_ignore_ascii_case(header));
    line.starts_with('#') || ["geonameid\t", "alternatenameid\t", "iso\t"].into_iter().any(starts)
}

/// Whether this is one of the files that GeoNames publishes beside, or zips with, those that a pack needs.
pub fn is_unneeded(file_name: &str) -> bool {
    let name = file_name.to_ascii_lowercase();
    ["readme", "iso-languagecodes", "timezones", "featurecodes", "usertags", "admincode5", "shapes_", ".ds_store"]
        .iter()
        .any(|start| name.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_shows_its_table() {
        for (line, expected) in [
            ("7|Kalama|Kalama||-3.6|39.8|P|PPL|KE||02||||480", Some(Format::Places)),
            ("1|7|en|Kalama", Some(Format::AlternateNames)),
            ("1|7|ADM", Some(Format::Hierarchy)),
            ("KE.02|Coast|Coast|1", Some(Format::AdminCodes)),
            ("7|point=parent", Some(Format::Derived)),
            ("#Demonym|geonameid", Some(Format::Demonyms)),
            ("7,Kalama,Kalama", None),
        ] {
            assert_eq!(Format::of_line(&line.replace('|', "\t")), expected, "{line}");
        }
    }
}
