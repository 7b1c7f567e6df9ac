//! The forms that input comes in, good and bad.

use std::io::Write;

use toposift::FileInfo;

use crate::support::*;

fn villages() -> String {
    rows(&[
        "30;Okatope;Okatopé;-18.1;16.1;P.PPL;NA.38;0",
        "10;Kraal \"Twee;;-22.56789;17.08361;S.FRM;NA.21;",
        "20;Big Land;;30;90;L.CONT;;4700000000",
        "40;Unsorted Spot;;1;2;.;;-5",
    ])
}

#[test]
fn keeps_the_oddities_of_real_rows() {
    let folder = Folder::new().with("NA.txt", villages());
    assert_eq!(folder.build("NA.txt").errors, "");
    let engine = folder.engine();
    let farm = named(&engine, "Kraal Twee")[0];
    assert_eq!((farm.name, farm.country, farm.admin1, farm.feature_code), ("Kraal \"Twee", Some("NA"), None, "FRM"));
    assert_eq!((farm.point.lat(), farm.point.lon()), (-22.56789, 17.08361));
    assert_eq!(named(&engine, "Big Land")[0].population, 4_700_000_000);
    assert_eq!(folder.ids(), [10, 20, 30, 40]);
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_pack() {
    let text = villages();
    let clean = Folder::new().with("NA.txt", &text);
    clean.build("NA.txt");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    let forms: [Vec<u8>; 8] = [
        zip(&[("readme.txt", "Readme for GeoNames"), ("NA.txt", &text), ("iso-languagecodes.txt", "ISO 639-3")]),
        gzip.finish().unwrap(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("geonameid\tname\tasciiname\n{}", text.replace('\n', "\n\n\t\t\n")).into(),
        text.trim_end_matches('\n').into(),
        text.replace("\t\t\t\t\n", "\n").into(),
        text.lines().rev().flat_map(|line| [line, "\n"]).collect::<String>().into(),
    ];
    for (number, form) in forms.iter().enumerate() {
        let folder = Folder::new().with("NA.txt", form);
        folder.build("NA.txt");
        assert!(folder.pack() == clean.pack(), "form {number}");
    }
}

#[test]
fn the_order_of_files_makes_no_difference() {
    let folder = Folder::new()
        .with("a", villages())
        .with("b", row("5;Namibia Republic;;-22;17;A.PCLI;NA.00;2000000"))
        .with("c", "1\t30\ten\tThorn Pan\t\t\t\t\t\t\n")
        .with("d", "PK.02\tBalochistan\tBalochistan\t9\nNA.38\tOshikoto\tOshikoto\t7\n")
        .with(
            "e",
            format!("# A block of comments\n#ISO\tISO3\n{}", country_info("NA", "NAM", "Namibia", 825_418, "en", 5)),
        )
        .with("f", "5\t30\tADM\n")
        .with("timeZones.txt", "CountryCode\tTimeZoneId\n");
    let mut files = ["a", "b", "c", "d", "e", "f", "timeZones.txt"];
    assert!(folder.build(&files.join(" ")).errors.contains("timeZones.txt: passed over"));
    let (first, mut random) = (folder.pack(), fastrand::Rng::with_seed(1));
    for _ in 0..8 {
        random.shuffle(&mut files);
        folder.build(&files.join(" "));
        assert!(folder.pack() == first, "{files:?}");
    }
    assert_eq!(named(&folder.engine(), "Thorn Pan")[0].admin1, Some("Oshikoto"));
}

#[test]
fn the_later_row_wins_an_id_even_if_a_filter_drops_it() {
    let folder = Folder::new()
        .with("old", rows(&["1;Oldbury;;1;1;P.PPL;GB;900", "2;Stayton;;1;1;P.PPL;GB;900"]))
        .with("new", row("1;Freshford;;1;1;P.PPL;GB;10"));
    assert_eq!(folder.build("old new").count("replaced by a later row with the same id"), 1);
    assert_eq!((ids_named(&folder.engine(), "Freshford"), ids_named(&folder.engine(), "Oldbury")), (vec![1], vec![]));
    folder.build("new old");
    assert_eq!(ids_named(&folder.engine(), "Oldbury"), [1]);
    folder.build("old new --min-population 100");
    assert_eq!(folder.ids(), [2]);
}

#[test]
fn bad_rows_are_reported_and_the_rest_are_kept() {
    let bad = rows(&["2;B;;91;0;P.PPL;NP;0", "3;C;;1,5;0;P.PPL;NP;0", "0;D;;0;0;P.PPL;NP;0", "5;;;0;0;P.PPL;NP;0"]);
    let text =
        format!("Villages\n{}{bad}6\tCut short\n{}", row("1;Alpha;;0;0;P.PPL;NP;0"), row("8;Omega;;0;0;P.PPL;NP;0"));
    let folder = Folder::new().with("NP.zip", zip(&[("NP.txt", &text)])).with("latin1", b"1\t1\tde\tM\xfcnster\n");
    let outcome = folder.run("NP.zip latin1");
    assert_eq!((outcome.status, folder.ids()), (1, vec![1, 8]));
    let expected = [
        "NP.zip: NP.txt: line 1: expected at least 15",
        "line 3: ",
        "line 4: \"1,5\" is not a valid latitude",
        "line 5: \"0\" is not a valid geonameid",
        "line 6: it has no name",
        "line 7: expected at least 15 tab-separated columns, found 2",
        "latin1: line 1: it is not UTF-8",
    ];
    assert_eq!(outcome.errors.lines().count(), expected.len());
    outcome.errors.lines().zip(expected).for_each(|(line, part)| assert!(line.contains(part), "{line}"));
    assert!(outcome.report.contains("Bad rows skipped: 7"));
}

#[test]
fn a_failed_build_names_the_cause_and_leaves_the_old_pack_alone() {
    let archive = zip(&[("NA.txt", &villages())]);
    let mut changed = archive.clone();
    changed[60] ^= 1;
    let folder = Folder::new()
        .with("good", villages())
        .with("cut.zip", &archive[..archive.len() / 2])
        .with("changed.zip", changed)
        .with("commas.csv", villages().replace('\t', ","))
        .with("empty", "")
        .with("returns", villages().replace('\n', "\r"))
        .with("long", villages() + &"x".repeat(1 << 20))
        .with("codes", "NA.38\tOshikoto\tOshikoto\t7\t\n");
    folder.build("good");
    let files = || std::fs::read_dir(folder.path("")).unwrap().count();
    let before = (folder.pack(), files());
    folder.refuses("good missing.zip", "missing.zip: ");
    folder.refuses("good cut.zip", "cut.zip: the zip file is damaged or cut short");
    folder.refuses("changed.zip", "changed.zip: NA.txt: cannot read line");
    folder.refuses("commas.csv", "commas.csv: found no row of a GeoNames dump");
    folder.refuses("returns", "lines end in CR alone");
    folder.refuses("empty", "empty: found no row");
    folder.refuses("long", "line 5 is longer than the limit");
    folder.refuses(".", "it is a folder");
    folder.refuses("codes", "no file holds places");
    folder.refuses("good --countries FR", "no place is left");
    folder.refuses("good --max-size 100", "no place fits");
    folder.refuses("good out.pack", "it is an input");
    assert!(before == (folder.pack(), files()));
}

#[test]
fn no_output_goes_into_an_input() {
    let profile = "format_version = 1\nthreads = 1\nmemory_budget = '9MB'\ngazetteer_budget = '9MB'\n";
    let folder = Folder::new().with("good", villages()).with("out.pack", profile);
    folder.refuses("good --profile out.pack", "it is an input");
    assert_eq!(folder.pack(), profile.as_bytes());

    let appended = std::fs::File::options().append(true).open(folder.path("good")).unwrap();
    let output = folder.command("good").stdout(appended).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("good is an input, and messages are redirected to it"));
    assert_eq!((output.status.code(), std::fs::read_to_string(folder.path("good")).unwrap()), (Some(2), villages()));
}

#[cfg(unix)]
#[test]
fn a_pack_is_written_through_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new().with("good", villages());
    symlink("real.pack", folder.path("out.pack")).unwrap();
    folder.build("good");
    std::fs::set_permissions(folder.path("real.pack"), PermissionsExt::from_mode(0o640)).unwrap();
    folder.build("good");
    assert!(folder.path("out.pack").is_symlink() && folder.ids().contains(&30));
    assert_eq!(folder.path("real.pack").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    folder.refuses("good real.pack", "it is an input");
}

#[test]
fn an_engine_keeps_its_pack_while_a_build_replaces_it() {
    let folder = Folder::new().with("a", villages()).with("b", row("1;Elsewhere;;0;0;P.PPL;FR;0"));
    folder.build("a");
    let engine = folder.engine();
    folder.build("b");
    assert_eq!((ids_named(&engine, "Okatope"), folder.ids()), (vec![30], vec![1]));
}

#[test]
fn a_pack_tells_its_sources_scope_and_credits() {
    let folder = Folder::new().with("NA.zip", zip(&[("NA.txt", &villages())]));
    folder.build("NA.zip --countries na --credit Surveyors");
    let info = FileInfo::read(folder.path("out.pack")).unwrap();
    assert_eq!((info.sources, info.scope), (vec!["NA.txt".to_owned()], "countries NA".to_owned()));
    assert_eq!(info.credits, ["GeoNames (https://www.geonames.org), CC BY 4.0", "Surveyors"]);
}

#[test]
fn changed_bytes_never_cause_a_panic() {
    let (mut random, mut built) = (fastrand::Rng::with_seed(2), 0);
    let tables =
        [villages(), "1\t30\ten\tThorn Pan\t1\t\t\t1\n".into(), country_info("NA", "NAM", "Namibia", 9, "en", 20)];
    for _ in 0..100 {
        let mut folder = Folder::new();
        for (name, table) in ["a", "b", "c"].iter().zip(&tables) {
            let mut bytes = table.repeat(2).into_bytes();
            let at = random.usize(..bytes.len());
            bytes[at] = *random.choice(b"\t\n\0\xff-.,9eA#").unwrap();
            folder = folder.with(name, bytes);
        }
        let outcome = folder.run("a b c");
        assert!(outcome.status <= 2, "{}", outcome.errors);
        if outcome.status < 2 {
            FileInfo::read(folder.path("out.pack")).unwrap();
            built += 1;
        }
    }
    assert!(built > 90, "the changes no longer reach the pack's writer: {built}");
}
