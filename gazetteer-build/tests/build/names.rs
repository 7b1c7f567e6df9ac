//! How names relate to their places.

use crate::support::*;

const PREFERRED: &str = "English, preferred or short";
const FORMER: &str = "former or colloquial";
const ALTERNATE: &str = "other alternates";
const ABBREVIATION: &str = "abbreviations";
const CODE: &str = "airport and other codes";
const BARE: &str = "without the common noun";
const NOT_A_NAME: &str = "links, postcodes, pronunciations and the like";

#[test]
fn each_alternate_name_gets_its_kind_whatever_column_4_repeats() {
    // The language, the name, and the flags: preferred, short, colloquial, historic.
    let cases = [
        ("P.PPL", "en", "Farhaven", "\t\t\t", PREFERRED),
        ("P.PPL", "en-GB", "Farhaven", "\t\t\t", PREFERRED),
        ("P.PPL", "", "Farhaven", "\t1\t\t", PREFERRED),
        ("P.PPL", "", "Farhaven", "\t\t\t", ALTERNATE),
        ("P.PPL", "de", "Fernhafen", "1\t\t\t", ALTERNATE),
        ("P.PPL", "en", "Farhaven", "1\t\t\t1", FORMER),
        ("P.PPL", "", "The Smoke", "\t\t1\t", FORMER),
        ("P.PPL", "abbr", "Fhvn.", "\t\t\t", ABBREVIATION),
        ("P.PPL", "", "FHV", "\t\t\t", CODE),
        ("P.PPL", "unlc", "GBFHV", "\t\t\t", CODE),
        ("A.ADM1", "iata", "FHV", "\t\t\t", CODE),
        ("A.ADM1", "", "FHV", "\t\t\t", ABBREVIATION),
        ("A.PCLI", "en", "U.F.", "\t\t\t", ABBREVIATION),
        ("A.PCLI", "nl", "VF", "\t\t\t", CODE),
        ("P.PPL", "post", "FH1 2AB", "\t\t\t", NOT_A_NAME),
        ("P.PPL", "piny", "Yuǎngǎng", "\t\t\t", NOT_A_NAME),
        ("P.PPL", "wkdt", "Q42", "\t\t\t", NOT_A_NAME),
        ("P.PPL", "fr_1793", "Port-Libre", "\t\t\t", NOT_A_NAME),
        ("P.PPL", "", "12345", "\t\t\t", "numbers and signs"),
    ];
    for (number, (feature, language, name, flags, expected)) in cases.into_iter().enumerate() {
        let period = if number % 2 == 0 { "\t1900\t1950" } else { "" };
        let folder = Folder::new()
            .with("places", row(&format!("7;Mainton;{name};1;1;{feature};GB.01;500")))
            .with("names", format!("1\t7\t{language}\t{name}\t{flags}{period}\n"));
        let outcome = folder.build("places names");
        let is_kept = ![NOT_A_NAME, "numbers and signs"].contains(&expected);
        assert_eq!(outcome.count(expected), 1, "{language} {name}: {}", outcome.report);
        assert!(outcome.report.contains(&format!("Names kept: {}\n", 1 + usize::from(is_kept))), "{name}");
    }
}

#[test]
fn column_4_alone_gives_alternates_and_codes_but_no_romanisations() {
    let folder = Folder::new().with("places", row("7;Yarara;Jarara,ya la la,YRR,ヤララ,4711;1;1;P.PPL;AU;500"));
    let outcome = folder.build("places");
    assert_eq!([ALTERNATE, CODE, "machine romanisations"].map(|label| outcome.count(label)), [2, 1, 1]);
    let engine = folder.engine();
    assert_eq!(["Jarara", "ヤララ", "ya la la"].map(|name| ids_named(&engine, name).len()), [1, 1, 0]);
}

#[test]
fn a_weaker_relation_ranks_lower_among_equals() {
    let places = ["Ashby", "Bexley", "Corby", "Derry", "Target"].iter().zip(1..);
    let folder = Folder::new()
        .with("places", places.map(|(name, id)| row(&format!("{id};{name};;1;1;P.PPL;GB;90000"))).collect::<String>())
        .with(
            "names",
            "1\t1\tiata\tTARGET\n2\t2\tfr\tTarget\n3\t3\ten\tTarget\t\t\t\t1\n4\t4\ten\tTarget\n5\t9\ten\tLost\n",
        );
    assert_eq!(folder.build("places names").count("of places that no file has"), 1);
    assert_eq!(ids_named(&folder.engine(), "Target"), [5, 4, 3, 2, 1]);
}

#[test]
fn the_common_noun_is_dropped_only_where_people_drop_it() {
    let cases = [
        ("Polk County", "A.ADM2", 1),
        ("Province of Quebec", "A.ADM1", 1),
        ("Quezon City", "P.PPL", 1),
        ("Pacific Ocean", "H.OCN", 1),
        ("Mayon Volcano", "T.VLC", 1),
        ("Rhode Island", "A.ADM1", 0),
        ("Central Province", "A.ADM1", 0),
        ("United States", "A.PCLI", 0),
        ("Cape Town", "P.PPL", 0),
        ("Black Sea", "H.SEA", 0),
        ("Sea of Japan", "H.SEA", 0),
        ("Mud Lake", "H.LK", 0),
    ];
    for (name, feature, bare_names) in cases {
        let folder = Folder::new().with("places", row(&format!("7;{name};;1;1;{feature};XX;0")));
        assert_eq!(folder.build("places").count(BARE), bare_names, "{name}");
    }
    let folder = Folder::new().with("places", row("7;Tibet Autonomous Region;;1;1;A.ADM1;CN.14;0"));
    folder.build("places");
    assert_eq!(ids_named(&folder.engine(), "Tibet"), [7]);
}

#[test]
fn demonyms_get_the_plurals_that_english_has() {
    let folder = Folder::new()
        .with("places", row("7;Anywhere;;1;1;A.PCLI;XX;9"))
        .with("demonyms", "#demonym\tgeonameid\nTurk\t7\nTurkish\t7\nJapanese\t7\nScotsman\t7\nGerman\t7\n");
    assert_eq!(folder.build("places demonyms").count("demonyms"), 8);
    let engine = folder.engine();
    for plural in ["Turks", "Scotsmen", "Germans"] {
        assert_eq!(ids_named(&engine, plural), [7], "{plural}");
    }
}

#[test]
fn features_without_ids_rank_by_scale_and_give_way_to_countries() {
    let features = "#name\talternate names\tlatitude\tlongitude\n\
        Jordan\tYarden\t32\t35.5\tH\tSTM\t100\t0\n\
        Iceland\t\t65\t-18\tT\tISL\t250\t1\n\
        Sahara\t\t23\t10\tT\tDSRT\t2500\t1\n";
    let places =
        ["1;Jordan;;31;36;A.PCLI;JO;300000", "2;Iceland;;65;-18;A.PCLI;IS;350000", "3;Sahara;;27;77;P.PPL;IN;9000"];
    let folder = Folder::new()
        .with("places", rows(&places))
        .with("features", features)
        .with("more", "#name\tplace\tkind\nSaharan\tSahara\tdemonym\nThe Rock\t2\tformer\n");
    let outcome = folder.build("places features more");
    assert_eq!(outcome.count("features that repeat a country or division"), 1);
    assert_eq!(outcome.count(PREFERRED), 2, "Jordan River and River Jordan");
    let engine = folder.engine();
    let expected: [(_, &[u32]); 6] = [
        ("Jordan", &[1, 0]),
        ("Iceland", &[2]),
        ("Sahara", &[0, 3]),
        ("Saharans", &[0]),
        ("The Rock", &[2]),
        ("Yarden", &[0]),
    ];
    expected.into_iter().for_each(|(name, ids)| assert_eq!(ids_named(&engine, name), ids, "{name}"));
    let river = named(&engine, "River Jordan").into_iter().find(|place| place.geonameid.is_none()).unwrap();
    assert_eq!((river.feature_code, river.radius_km, river.population), ("STM", 100.0, 0));
}

#[test]
fn a_sea_without_people_outranks_a_village() {
    let folder = Folder::new().with("places", rows(&["1;Wadden;;1;1;P.PPL;NL;800", "2;Wadden;;2;2;H.SEA;;0"]));
    folder.build("places");
    assert_eq!(ids_named(&folder.engine(), "Wadden"), [2, 1]);
}
