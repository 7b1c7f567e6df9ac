//! The forms that English makes of a name: plurals of peoples, and names without their common noun.

use toposift_packs::{Generic, strip_generic};

/// Words that name no area or town on their own: "Central Province", "Free State", "Old Town".
const VAGUE: &[&str] = &[
    "north",
    "south",
    "east",
    "west",
    "northern",
    "southern",
    "eastern",
    "western",
    "northeast",
    "northwest",
    "southeast",
    "southwest",
    "northeastern",
    "northwestern",
    "southeastern",
    "southwestern",
    "central",
    "centre",
    "center",
    "middle",
    "upper",
    "lower",
    "inner",
    "outer",
    "new",
    "old",
    "free",
    "federal",
    "capital",
    "national",
    "nationalcapital",
    "coast",
    "coastal",
    "cape",
    "lake",
    "the",
    "special",
    "metropolitan",
    "autonomous",
];

/// Words that describe water or land, and never stand for it: "Black Sea", "Long Island".
const DESCRIPTIVE: &[&str] = &[
    "black",
    "white",
    "red",
    "yellow",
    "green",
    "blue",
    "brown",
    "grey",
    "gray",
    "orange",
    "golden",
    "silver",
    "great",
    "grand",
    "big",
    "little",
    "long",
    "high",
    "low",
    "flat",
    "round",
    "deep",
    "dead",
    "coral",
    "rocky",
    "snowy",
    "sandy",
    "stony",
    "salt",
    "inland",
    "line",
    "society",
    "channel",
    "christmas",
    "easter",
    "table",
    "superior",
    "king",
    "queen",
    "prince",
    "bear",
    "snake",
    "peace",
    "pearl",
    "cedar",
    "mainland",
    "banks",
    "cook",
    "hood",
    "arabian",
    "siberian",
    "iberian",
    "malay",
    "nubian",
    "celtic",
    "crimean",
    "virgin",
    "wake",
    "resolution",
];

/// What stands between a name and its common noun: "Tibet Autonomous Region".
const QUALIFIERS: &[&str] = &[
    " Autonomous",
    " Special",
    " Administrative",
    " Metropolitan",
    " Municipal",
    " Regional",
    " Rural",
    " Urban",
    " Census",
    " Charter",
    " Local Government",
    " Local",
    " Federal",
    " District",
    " County",
    " City and",
];

/// "Turks" for "Turk", and nothing for "Turkish" or "Japanese".
pub fn plural(demonym: &str) -> Option<String> {
    let ends = |endings: &[&str]| endings.iter().any(|ending| demonym.ends_with(ending));
    if ends(&["sman", "hman", "eman"]) {
        return demonym.strip_suffix("an").map(|stem| format!("{stem}en"));
    }
    let has_none = ends(&["se", "sh", "s", "ic", "x", "y", "tch", "nch", "ern"]);
    (!has_none).then(|| format!("{demonym}s"))
}

/// A name without its common noun, where people say it so of a place of this feature class.
pub fn bare(name: &str, class: char) -> Option<&str> {
    let (mut bare, generic) = strip_generic(name)?;
    let is_natural = matches!(generic, Generic::Water | Generic::Land);
    let fits = match class {
        'A' => !is_natural,
        'P' => generic == Generic::Town,
        // The Sea of Japan is not "Japan".
        _ => is_natural && !name.contains(" of "),
    };
    if !fits {
        return None;
    }
    while let Some(shorter) = QUALIFIERS.iter().find_map(|word| bare.strip_suffix(word)).filter(|_| class == 'A') {
        bare = shorter;
    }
    let letters = bare.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let is_vague = VAGUE.contains(&&*letters) || is_natural && DESCRIPTIVE.contains(&&*letters);
    (letters.len() >= 3 && !is_vague).then_some(bare)
}

/// Whether a name in an unknown language shows itself to be English by a noun such as "River".
pub fn has_english_noun(name: &str) -> bool {
    const NOUNS: &[&str] = &[
        "River",
        "Lake",
        "Sea",
        "Ocean",
        "Gulf",
        "Bay",
        "Strait",
        "Channel",
        "Island",
        "Islands",
        "Mountains",
        "Range",
        "Desert",
        "Peninsula",
        "Cape",
        "Falls",
        "Valley",
        "Reservoir",
    ];
    name.split(' ').any(|word| NOUNS.contains(&word))
}

/// "Nile River" and "River Nile" for a river that is listed as "Nile", and likewise for a lake.
pub fn with_noun(name: &str, code: &str) -> Vec<String> {
    const RIVER: &[&str] = &["Río ", "Rio ", "Rivière ", "Fleuve "];
    const LAKE: &[&str] = &["Lago de ", "Lago ", "Lac ", "Laguna ", "Lagoa ", "Ozero "];
    let stem = |nouns: &[&str]| nouns.iter().find_map(|noun| name.strip_prefix(noun)).unwrap_or(name);
    match code {
        _ if has_english_noun(name) => Vec::new(),
        "STM" | "STMI" => vec![format!("{} River", stem(RIVER)), format!("River {}", stem(RIVER))],
        "LK" | "LKN" | "RSV" => vec![format!("Lake {}", stem(LAKE))],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_countable_peoples_have_a_plural() {
        let plurals = ["Turk", "Frenchman", "German", "Turkish", "Japanese"].map(plural);
        assert_eq!(
            plurals.each_ref().map(Option::as_deref),
            [Some("Turks"), Some("Frenchmen"), Some("Germans"), None, None]
        );
    }

    #[test]
    fn a_noun_is_dropped_only_where_the_rest_names_the_place() {
        for (name, class, expected) in [
            ("Polk County", 'A', Some("Polk")),
            ("Tibet Autonomous Region", 'A', Some("Tibet")),
            ("Lake Tahoe", 'H', Some("Tahoe")),
            ("Lake Charles", 'P', None),
            ("Central Province", 'A', None),
            ("Black Sea", 'H', None),
            ("Sea of Japan", 'H', None),
        ] {
            assert_eq!(bare(name, class), expected, "{name}");
        }
    }

    #[test]
    fn a_river_without_an_english_noun_gets_one() {
        assert_eq!(with_noun("Río Negro", "STM"), ["Negro River", "River Negro"]);
        assert!(with_noun("Snake River", "STM").is_empty());
    }
}
