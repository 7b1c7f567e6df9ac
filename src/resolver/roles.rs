//! What a name is to its text: its words go in, and how much it counts toward the focus comes out.

use std::ops::Range;

use super::surroundings::{word_after, word_before, words_before};
use crate::language::{english, is_any};

const DATELINE_BYTES: usize = 48;
const SIGNATURE_BYTES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Scene,
    /// Where the report was filed.
    Dateline,
    /// Where something was said of it.
    Venue,
    /// Where help or people came from.
    Origin,
    /// In the name of the paper that signs it.
    Publisher,
}

impl Role {
    pub fn of(text: &str, name: &Range<usize>) -> Role {
        let mut before = words_before(text, name.start).filter(|word| !is_any(word, "the"));
        let (first, second) = (before.next().unwrap_or_default(), before.next().unwrap_or_default());
        let is_venue = is_any(first, "in at from")
            && (is_any(second, english::SPEAKING)
                || before.next().is_some_and(|third| is_any(third, english::SPEAKING))
                || is_any(word_after(text, name.end), "said say says"));
        match () {
            () if is_dateline(text, name) => Role::Dateline,
            () if is_venue => Role::Venue,
            () if first.eq_ignore_ascii_case("from") && !is_any(second, english::FROM_THE_SCENE) => Role::Origin,
            () if is_any(word_after(text, name.end).trim_end_matches('s'), english::AUTHORITIES) => Role::Origin,
            () if is_publisher(text, name) => Role::Publisher,
            () => Role::Scene,
        }
    }

    /// A text that names no scene is still about its dateline.
    pub fn weight(self) -> f32 {
        match self {
            Role::Scene => 1.0,
            Role::Dateline => 0.25,
            Role::Origin | Role::Venue => 0.2,
            Role::Publisher => 0.1,
        }
    }
}

/// "LIMA, May 4 (Wire) - ", which opens a line.
fn is_dateline(text: &str, name: &Range<usize>) -> bool {
    let line_len = text[..name.start].bytes().rev().take(DATELINE_BYTES).take_while(|&byte| byte != b'\n').count();
    let is_plain = |part: &str| !part.split_whitespace().any(|word| word.starts_with(char::is_lowercase));
    if line_len == DATELINE_BYTES || !is_plain(&text[name.start - line_len..name.start]) {
        return false;
    }
    let after = &text[name.end..text.floor_char_boundary(name.end + DATELINE_BYTES)];
    let Some(dash) = [" - ", " -- ", ": ", "—", "–"].iter().filter_map(|dash| after.find(dash)).min() else {
        return false;
    };
    let is_marked = after[..dash].contains('(') || !text[name.clone()].contains(char::is_lowercase);
    let is_sentence =
        text[name.end + dash..].split_whitespace().take(8).any(|word| word.starts_with(char::is_lowercase));
    is_plain(&after[..dash]) && is_marked && is_sentence
}

/// "… - The Lima Herald", which ends the text.
fn is_publisher(text: &str, name: &Range<usize>) -> bool {
    let before = text[..name.start].trim_end();
    let before = if word_before(text, name.start).eq_ignore_ascii_case("the") {
        before[..before.len().saturating_sub(3)].trim_end()
    } else {
        before
    };
    let after = text[name.end..].trim_end();
    before.ends_with(['-', '–', '—', '|'])
        && after.len() < SIGNATURE_BYTES
        && after.split_whitespace().any(|word| is_any(word, english::PAPERS))
}

#[cfg(test)]
mod tests {
    use super::Role::*;
    use super::*;

    #[test]
    fn a_name_has_its_role_from_the_words_around_it() {
        for (marked, role) in [
            ("[LIMA], June 2 (Agency) - A slide buried a road", Dateline),
            ("[Lima] (Agency) — A slide buried a road", Dateline),
            ("[Lima] - two dead in slide", Scene),
            ("FIRE; [LIMA] - UNIT 4", Scene),
            ("she told reporters in [Geneva] that", Venue),
            ("a spokesman in [Bonn] said", Venue),
            ("[QUITO]: Ash has closed the airport", Dateline),
            ("two divers from [Oslo] are there", Origin),
            ("[Oslo] authorities sent pumps", Origin),
            ("the road from [Sylhet] is cut", Scene),
            ("people were evacuated from [Chico]", Scene),
            ("Dam bursts | The [Leeds] Times", Publisher),
            ("Dam bursts - [Leeds]", Scene),
        ] {
            let (start, end) = (marked.find('[').unwrap(), marked.find(']').unwrap() - 1);
            assert_eq!(Role::of(&marked.replace(['[', ']'], ""), &(start..end)), role, "{marked}");
        }
    }
}
