//! What the filters and the size budget keep.

use crate::support::*;

#[test]
fn each_filter_keeps_its_places_and_reports_the_rest() {
    let border_peak = row("5;Summit;;28;87;T.MT;CN;0").replace("\tCN\t\t", "\tCN\tIN,NP\t");
    let places = rows(&[
        "1;Town;;27.7;85.3;P.PPL;NP;5000",
        "2;Hamlet;;28;84;P.PPL;NP;0",
        "3;East Reef;;-17;179.5;H.RF;FJ;0",
        "4;West Isle;;-18;-179;T.ISL;FJ;0",
    ]);
    let folder = Folder::new().with("all", places + &border_peak);
    let cases: [(_, &[u32], _); 5] = [
        ("--countries np,HT", &[1, 2, 5], "outside --countries"),
        ("--bbox 179,-20,-178,-10", &[3, 4], "outside --bbox"),
        ("--bbox -179.5,-20,85,28", &[2, 4], "outside --bbox"),
        ("--classes h,T", &[3, 4, 5], "not of the --classes"),
        ("--min-population 5000", &[1, 3, 4, 5], "settlements under --min-population"),
    ];
    for (filter, kept, reason) in cases {
        let outcome = folder.build(&format!("all {filter}"));
        assert_eq!((&folder.ids()[..], outcome.count(reason)), (kept, 5 - kept.len() as u64), "{filter}");
    }
    folder.refuses("all --countries Nepal", "two-letter");
    folder.refuses("all --countries UK", "GB");
    folder.refuses("all --bbox 1,2,3", "four numbers");
    folder.refuses("all --bbox 0,10,5,5", "SOUTH lies north");
    folder.refuses("all --classes X", "one of A, H");
    folder.refuses("all --max-size big", "such as 500kB");
    folder.refuses("all --languages en", "needs alternateNamesV2.zip");
}

#[test]
fn a_language_that_is_left_out_does_not_return_through_column_4() {
    let names = "1\t1\tde\tMailand\n2\t1\tru\tМилан\n3\t1\tzh-CN\t米兰\n4\t1\t\tMediolanum\n5\t1\tiata\tMXP\n";
    let folder = Folder::new()
        .with("places", row("1;Milano;Mailand,Милан,Mylann,米兰,Mediolanum;45;9;P.PPL;IT;900"))
        .with("names", names);
    folder.build("places names --languages en,zh");
    let engine = folder.engine();
    assert_eq!(["米兰", "Mediolanum", "MXP"].map(|name| ids_named(&engine, name).len()), [1; 3]);
    assert_eq!(["Mailand", "Милан", "Mylann"].map(|name| ids_named(&engine, name).len()), [0; 3]);
}

#[test]
fn a_budget_is_nearly_filled_with_the_most_useful_places() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut places = rows(&["1;Realm;;0;0;A.PCLI;FR;0", "2;Province One;;0;0;A.ADM1;FR.01;0"]);
    for id in 3..1500 {
        let name: String = (0..random.usize(5..12)).map(|_| random.lowercase()).collect();
        let foreign: String = (0..8).map(|_| random.char('ァ'..'ヶ')).collect();
        let (feature, population) = [("P.PPL", 20_000), ("P.PPL", 0), ("S.FRM", 0)][id % 3];
        let alternate = if population > 0 { foreign } else { String::new() };
        places += &row(&format!("{id};X{name};{alternate};0;0;{feature};FR.01;{population}"));
    }
    let folder =
        Folder::new().with("FR.txt", places).with("info", country_info("FR", "FRA", "Realm", 9, "fr-FR,br", 1));
    folder.build("FR.txt info");
    let whole = folder.pack().len();
    let build = |share: f64| {
        let budget = (whole as f64 * share) as usize;
        let outcome = folder.build(&format!("FR.txt info --max-size {budget}"));
        let size = folder.pack().len();
        assert!(size <= budget && size as f64 >= budget.min(whole) as f64 * 0.95, "{size} for {budget}");
        let ids = folder.ids();
        assert_eq!(ids[..2], [1, 2]);
        ([0, 1, 2].map(|kind| ids[2..].iter().filter(|&id| id % 3 == kind).count()), outcome.count("other alternates"))
    };
    assert_eq!(build(2.0), ([499, 499, 499], 499));
    assert!(matches!(build(0.9), ([499, 499, 499], 1..499)));
    assert!(matches!(build(0.45), ([499, 1..499, 0], 0)));
    assert!(matches!(build(0.1), ([1..499, 0, 0], 0)));

    let small = folder.pack();
    let profile = include_str!("../../../tests/data/v1-profile.toml");
    let folder = folder.with("board.toml", profile.replace("20MB", &(whole / 10).to_string()));
    folder.build(&format!("FR.txt info --profile board.toml --max-size {}", whole * 2));
    assert_eq!(folder.ids().len(), 1499);
    folder.build("FR.txt info --profile board.toml");
    assert_eq!(folder.pack(), small);
    folder.refuses("FR.txt info --profile pi-9", "pi-zero-2w");
}
