//! The rows below a header that are no records: units, totals, and the fence of a table that was pasted from a chat.
//!
//! Each test is strict, since a message that is taken for one of these is lost.

use crate::record::header::plain_name;

const UNITS: &str = "- – % $ € £ ¥ # ° deg degree degrees dd decimaldegrees °n °e °s °w m km cm mm mi ft ha m2 m² km2 km² \
                     kg g t l ml m3 m³ s ms min h °c °f usd eur utc yyyymmdd dd/mm/yyyy mm/dd/yyyy hh:mm";
/// These are units only in brackets, or beside one of the others.
const COUNTED: &str = "text name code number count date time people persons households families units n/a";
const TOTALS: &str =
    "total totals grandtotal subtotal sum totaux totalgeneral totalgeral totales jumlah toplam итого всего";

fn is_in(list: &str, cell: &str) -> bool {
    let plain = plain_name(cell);
    list.split(' ').any(|word| word == cell || !plain.is_empty() && plain_name(word) == plain)
}

fn is_figure(cell: &str) -> bool {
    let is_allowed = |c: char| c.is_numeric() || c.is_whitespace() || ".,'%+-–$€£¥".contains(c);
    cell.chars().all(is_allowed) || cell.starts_with('=')
}

pub fn is_aside(cells: &[String]) -> bool {
    let mut filled = cells.iter().map(String::as_str).filter(|cell| !cell.is_empty());
    let all = filled.clone();
    let Some(first) = filled.next() else { return true };
    let is_alone = filled.clone().next().is_none();
    if let Some(language) = first.strip_prefix("```").or(first.strip_prefix("~~~")) {
        return is_alone && matches!(language.trim_start_matches(['`', '~']), "" | "csv" | "tsv" | "text" | "txt");
    }
    let bare = |cell: &'_ str| cell.trim_matches(['(', ')', '[', ']']).to_owned();
    let is_unit = |cell: &str| is_in(UNITS, &bare(cell)) || cell.starts_with(['(', '[']) && is_in(COUNTED, &bare(cell));
    let is_short = all.clone().all(|cell| cell.len() <= 24);
    let mut is_total = || is_in(TOTALS, first.trim_end_matches([':', ' '])) && filled.all(is_figure);
    let are_units = || all.clone().all(|cell| is_unit(cell) || is_in(COUNTED, cell)) && all.clone().any(is_unit);
    cells.len() > 1 && is_short && !first.starts_with(char::is_numeric) && (are_units() || !is_alone && is_total())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_can_be_no_message_is_an_aside() {
        let is_aside = |row: &str| is_aside(&Vec::from_iter(row.split('|').map(String::from)));
        for row in ["Total|| 1,204 |3.5", "|TOTAL:|12", "|(km)|[people]", "text|deg|deg", "||-|%", "```", "```csv|"] {
            assert!(is_aside(row), "{row}");
        }
        for row in ["Total|loss in Ede|4", "Total|", "7|km", "(help)|", "people|", "```fire in Ede```", "km", "Sum|Ede"]
        {
            assert!(!is_aside(row), "{row}");
        }
    }
}
