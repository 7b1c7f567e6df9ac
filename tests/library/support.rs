use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use toposift::internals::{About, NameKind, Posting, Region, Row, Tokens, Writer, fold_name};
use toposift::{Engine, Mention, Options, Place, Point, PointSource};

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new().unwrap());

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

pub fn point(lat: f64, lon: f64) -> Point {
    Point::new(lat, lon).unwrap()
}

pub fn parse_with<'a>(engine: &'a Engine, text: &'a str, options: &Options) -> Vec<Mention<'a>> {
    let mut mentions = Vec::new();
    engine.parser().parse_with(text, options, |mention| mentions.push(mention.clone()));
    mentions
}

pub fn parse(text: &str) -> Vec<Mention<'_>> {
    parse_with(&ENGINE, text, &Options::default())
}

pub fn texts<'a>(mentions: &[Mention<'a>]) -> Vec<&'a str> {
    mentions.iter().map(Mention::text).collect()
}

/// "Paris/Texas/US", or "-" for no place.
pub fn label(place: Option<Place>) -> String {
    place.map_or("-".into(), |place| {
        [Some(place.name), place.admin1, place.country].map(Option::unwrap_or_default).join("/")
    })
}

pub fn labels(mentions: &[Mention]) -> Vec<String> {
    mentions.iter().map(|mention| label(mention.place())).collect()
}

pub fn town<'a>(geonameid: u32, name: &'a str, at: Point, region: Region, population: u64) -> Row<'a> {
    Row {
        geonameid,
        name,
        point: at,
        point_source: PointSource::Own,
        feature_class: 'P',
        feature_code: "PPL",
        region,
        population,
        prominence: population,
        alternate_names: 0,
        radius_km: 0.0,
        code: "",
    }
}

/// Writes a pack of these places, which are in order of id, under their main names.
pub fn write_pack(path: &Path, rows: &[Row]) {
    let mut writer = Writer::default();
    let mut keys: BTreeMap<_, Vec<Posting>> = BTreeMap::new();
    for row in rows {
        let place = writer.push_place(row).unwrap();
        let posting = Posting { place, kind: NameKind::Main, several_words: Tokens::new(row.name).count() > 1 };
        keys.entry(fold_name(row.name).unwrap()).or_default().push(posting);
    }
    keys.into_iter().for_each(|(key, mut postings)| writer.push_key(&key, &mut postings).unwrap());
    writer.finish(About::default(), std::fs::File::create(path).unwrap()).unwrap();
}

/// Text that is mostly not prose: names, scripts, signs and spaces in any order.
pub fn jumble(rng: &mut fastrand::Rng, parts: usize) -> String {
    const PARTS: [&str; 44] = [
        "Paris",
        "Texas",
        "New York",
        "St.",
        "Springfield",
        "county",
        "counties",
        "of",
        "in",
        "and",
        "the",
        "(",
        ")",
        "PNG",
        "Papua New Guinea (PNG)",
        "Western",
        "#",
        "#nepalquake",
        "@",
        "https://",
        "a.com",
        ",",
        ".",
        "...",
        "'s",
        "-",
        "|",
        "12",
        "km",
        "NNE",
        "Оренбурге",
        "東京",
        "ঢাকা",
        "İ",
        "ß",
        "e\u{301}",
        "\u{301}",
        "\u{feff}",
        "🌊",
        "\0",
        "ﷺ",
        "Albuqerque",
        "U.S.",
        "&",
    ];
    const GAPS: [&str; 9] = [" ", " ", " ", " ", "", "", "\n", "\r\n\r\n", "\t"];
    (0..parts).flat_map(|_| [PARTS[rng.usize(..PARTS.len())], GAPS[rng.usize(..GAPS.len())]]).collect()
}
