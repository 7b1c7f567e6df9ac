//! The keys that release 0.1.0 gave. If one of these fails, packs have stopped matching: mend the code, never the key.

use super::fold_name;

/// Each name with its key, or an empty one if it has none.
const VECTORS: &[(&str, &str)] = &[
    // Case, spacing and punctuation.
    ("New York", "newyork"),
    ("  NEW\tyork\n", "newyork"),
    ("Cox's Bazar", "coxsbazar"),
    ("Stratford-upon-Avon", "stratforduponavon"),
    ("Trinidad & Tobago", "trinidadandtobago"),
    ("Hawaiʻi", "hawaii"),
    ("U.S.", "us"),
    ("", ""),
    ("?!", ""),
    // Abbreviations, which count only as whole pieces.
    ("St. Louis", "saintlouis"),
    ("Ste-Foy", "saintfoy"),
    ("Sainte-Marie", "saintmarie"),
    ("Mt Isa", "mountisa"),
    ("Rocky Mts", "rockymountains"),
    ("FT WORTH", "fortworth"),
    ("Main St", "mainsaint"),
    ("Stanley", "stanley"),
    ("StLouis", "saintlouis"),
    ("STLouis", "saintlouis"),
    ("STs", "sts"),
    ("LaSt", "last"),
    ("EastSt", "eastsaint"),
    ("Ｓｔ", "saint"),
    ("St\u{301}", "saint"),
    // Numbers.
    ("Camp 12", "camp12."),
    ("Camp 1, 2", "camp1.2."),
    ("1st Avenue", "1.saintavenue"),
    ("٣ مايو", "٣.مايو"),
    ("Block ²", "block"),
    ("Ⅻ", "xii"),
    // Latin letters.
    ("São Tomé", "saotome"),
    ("Sa\u{303}o", "sao"),
    ("Gießen", "giessen"),
    ("Ærøskøbing", "aeroskobing"),
    ("Łódź", "lodz"),
    ("İzmir", "izmir"),
    ("Diyarbakır", "diyarbakir"),
    ("Þórshöfn", "thorshofn"),
    ("Đà Nẵng", "danang"),
    ("Gəncə", "ganca"),
    ("Ħamrun", "hamrun"),
    ("Œuilly", "oeuilly"),
    ("ﬁeld", "field"),
    ("Ham\u{ad}burg", "hamburg"),
    // Other scripts. Thai loses its tone marks, and a kana a voicing mark that is written apart.
    ("Київ", "киів"),
    ("Йошкар-Ола", "иошкарола"),
    ("Βόλος", "βολοσ"),
    ("دِمَشْق", "دمشق"),
    ("کراچی", "كراچي"),
    ("יְרוּשָׁלַיִם", "ירושלים"),
    ("काठमाडौं", "काठमाडौं"),
    ("ঢাকা", "ঢাকা"),
    ("เชียงใหม่", "เชียงใหม"),
    ("東京都", "東京都"),
    ("ｷﾞﾌ", "キ\u{3099}フ"),
    ("か\u{3099}", "か"),
    ("서울", "\u{1109}\u{1165}\u{110b}\u{116e}\u{11af}"),
    // Links and user names keep their punctuation.
    ("Amazon.com Arena", "amazon.comarena"),
    ("www.st.fr", "www.st.fr"),
    ("http://a.b/St,1).", "http://a.b/st,1"),
    ("bit.ly/1", "bit.ly/1"),
    ("info@st-1.org", "info@st-1.org"),
    ("(a.com)", "acom"),
    ("@St_1.", "@st_1"),
    ("Camp @ 5", "camp5."),
];

/// The checksum of the keys of all these names.
fn fingerprint(names: impl Iterator<Item = String>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for name in names {
        hasher.update(&fold_name(&name).unwrap_or_default());
        hasher.update(b"\n");
    }
    hasher.finalize()
}

/// Each character of the scripts that most names are in: alone, and where it could end or join a piece.
fn characters() -> impl Iterator<Item = String> {
    let blocks = [
        '\0'..='\u{6ff}',
        '\u{900}'..='\u{97f}',
        '\u{e01}'..='\u{e5b}',
        '\u{1e00}'..='\u{1eff}',
        '\u{3041}'..='\u{30ff}',
    ];
    blocks.into_iter().flatten().flat_map(|c| [format!("{c}"), format!("St{c}Mt 1{c}2 a.com/{c}")])
}

/// Every run of four of these parts.
fn combinations() -> impl Iterator<Item = String> {
    const PARTS: [&str; 16] =
        [" ", "\u{200b}", ".", ",", "-", "/", "://", "@", "7", "a", "St", "FT", "Mc", "www", "com", "Я"];
    (0..1 << 16).map(|number: usize| [0, 4, 8, 12].map(|shift| PARTS[number >> shift & 15]).concat())
}

#[test]
fn names_keep_their_keys() {
    for (name, key) in VECTORS {
        assert_eq!(str::from_utf8(&fold_name(name).unwrap_or_default()), Ok(*key), "{name:?}");
    }
}

#[test]
fn a_key_has_at_most_120_bytes() {
    assert_eq!([120, 121].map(|len| fold_name(&"a".repeat(len)).map(|key| key.len())), [Some(120), None]);
}

#[test]
fn characters_and_their_combinations_keep_their_keys() {
    assert_eq!(fingerprint(characters()), 0xc839f86b);
    assert_eq!(fingerprint(combinations()), 0xf6c0212a);
}
