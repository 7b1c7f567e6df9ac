use serde_json::json;

use crate::folder::Folder;
use crate::{latin1, utf16, with_samples};

#[test]
fn finds_columns_by_name_or_tag_below_a_title() {
    let folder = with_samples();
    for fields in ["town,pais", "#loc --text-field #country", "Town,#country+name"] {
        let run = folder.run(&format!("parse survey.csv --text-field {fields}"));
        assert_eq!(run.field("/text"), json!(["Medellín, Colombia", "Sylhet", ""]), "{fields}");
        assert_eq!(run.field("/id"), json!(["r1", "r2", "r3"]));
        assert_eq!(run.field("/time"), json!(["2024-03-05", "05/03/2024", null]));
    }
    folder.assert_refuses("parse survey.csv", r#"--text-field); its columns seem to be ["Code", "Town", "País""#);
    folder.assert_refuses("parse survey.csv --text-field town --id-field key", r#""key""#);
}

#[test]
fn reads_a_table_however_it_was_saved() {
    let clean = "id,text,lat,lon\na,\"Fire in Málaga, Spain\",36.7,-4.4\nb,Flood,,\n";
    let files: [(&str, Vec<u8>); 10] = [
        ("", clean.into()),
        ("", format!("\u{feff}{}", clean.replace('\n', "\r\n")).into()),
        ("", clean.replace('\n', "\r").into()),
        ("", utf16("\u{feff}ID\tText\tLatitude\tLongitude\r\na\tFire in Málaga, Spain\t36.7\t-4.4\r\nb\tFlood\t\t")),
        ("", "sep=;\nid;text;lat;lon\na;Fire in Málaga, Spain;36,7;-4,4\n;;;\nb;Flood;n/a;n/a\n".into()),
        (
            "",
            "Report, of \"today\n\nid, text, lat, lon,\n\na, \"Fire in Málaga, Spain\" , 36.7, -4.4,\nb, Flood\n"
                .into(),
        ),
        ("", "id|text|lat|lon\na|Fire in Málaga, Spain|36.7|-4.4\nid|text|lat|lon\nb|Flood|0|0\n".into()),
        ("", "_uuid;text;_gps_latitude;_gps_longitude\na;Fire in Málaga, Spain;36.7;-4.4\nb;Flood;;\n".into()),
        (" --encoding windows-1252", latin1(clean)),
        (" --encoding utf-16le", utf16(clean)),
    ];
    let folder = Folder::new();
    for (flags, bytes) in files {
        let run = folder.write("a.CSV", &bytes).run(&format!("parse a.CSV{flags}"));
        let found =
            json!([run.status, run.err, run.field("/id"), run.field("/text"), run.field("/geometry/coordinates")]);
        let expected = json!([0, "", ["a", "b"], ["Fire in Málaga, Spain", "Flood"], [[-4.4, 36.7], null]]);
        assert_eq!(found, expected, "{}", String::from_utf8_lossy(&bytes));
    }
    let run = folder.write("a.csv", latin1(clean)).run("parse a.csv");
    assert!(run.status == 1 && run.err.contains("a.csv:2: the text is not UTF-8; name its encoding with --encoding"));
    folder.write("a.csv", latin1("País\n#country\nChad\n"));
    folder.assert_refuses("parse a.csv --text-field #country", "a.csv:1: the text is not UTF-8");
    folder.write("a.txt", utf16("Fire in Lisbon")).assert_refuses("parse a.txt", "--encoding");
    folder.write("a.xlsx", b"PK\x03\x04\x14\0").assert_refuses("parse a.xlsx", "damaged, or cut short");
    folder.write("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1").assert_refuses("parse a.xls", "damaged, or cut short");
    folder.write("a.gz", b"\x1f\x8b\x08\x08").assert_refuses("parse a.gz --encoding latin1", "a.gz");
}

#[test]
fn one_column_needs_no_quotation_marks() {
    let run = Folder::new().write("a.csv", "text\n#flood\nParis, Texas\n\"Big Camp\" is full\n").run("parse a.csv");
    assert_eq!(run.field("/text"), json!(["#flood", "Paris, Texas", "\"Big Camp\" is full"]));
}

#[test]
fn a_broken_row_costs_only_itself() {
    let rows = "id,text\n1,\"stray\n2,fine\n3,\"quoted, and \"\"fine\"\"\"\n4,Paris, Texas\n5,\"two\nlines\"\n6,\"stray\n7,5\" of rain\n";
    let run = Folder::new().write("a.csv", rows).run("parse a.csv");
    assert_eq!(run.field("/text"), json!(["fine", "quoted, and \"fine\"", "two\nlines", "5\" of rain"]));
    let lines: Vec<_> = run.err.lines().map(|message| message.split(':').nth(2).unwrap()).collect();
    assert_eq!((run.status, lines), (1, vec!["2", "5", "8"]));
}

#[test]
fn reads_back_any_cells_that_a_csv_writer_wrote() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut cell = || {
        let pieces = ["a", "é", ",", ";", "\t", "\"", "\n", " ", "|"];
        format!("x{}x", (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>())
    };
    for delimiter in *b",;\t|" {
        let rows: Vec<_> = (0..200).map(|_| [cell(), cell()]).collect();
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        writer.write_record(["id", "text"]).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let folder = Folder::new();
        let run = folder.write("a.csv", writer.into_inner().unwrap()).run("parse a.csv");
        let column = |index: usize| json!(rows.iter().map(|row| &row[index]).collect::<Vec<_>>());
        assert_eq!((run.field("/id"), run.field("/text")), (column(0), column(1)));
        let written = folder.run("parse a.csv --output-format csv").out;
        let kept = csv::Reader::from_reader(written.as_bytes()).into_records().map(Result::unwrap);
        assert_eq!(kept.map(|row| [row[0].to_owned(), row[1].to_owned()]).collect::<Vec<_>>(), rows);
    }
}

#[test]
fn units_totals_and_a_code_fence_are_no_records() {
    let table = "```csv\ntext,people,water\n,(persons),l\nSylhet,12,40\nTotal loss in Lisbon,3,\nTotal,15,40\n```\n";
    let run = Folder::new().write("a.csv", table).run("parse a.csv");
    assert_eq!((run.status, run.field("/text")), (0, json!(["Sylhet", "Total loss in Lisbon"])));
}

#[test]
fn each_limit_of_a_table_is_named() {
    let folder = Folder::new();
    folder
        .write("wide.csv", format!("text{}\nLima\n", ",a".repeat(17_000)))
        .assert_refuses("parse wide.csv", "wide.csv:1: the row is over the limit of 16384 columns");
    folder
        .write("titles.csv", "Title\n".repeat(150) + "text\nLima\n")
        .assert_refuses("parse titles.csv", "the limit for titles");
    let long = folder.write("long.csv", format!("text,a\n\"{}\",1\n", "\n".repeat(100_001))).run("parse long.csv");
    assert!(long.err.contains("long.csv:2: the row is over the limit of 100000 lines"), "{:.300}", long.err);
}

#[test]
fn a_number_that_may_be_a_date_is_passed_on_as_written() {
    let run =
        Folder::new().write("a.csv", "text,time\na,202403051200\nb,2024030512\nc,1709632800\n").run("parse a.csv");
    assert_eq!(run.field("/time"), json!(["202403051200", "2024030512", "2024-03-05T10:00:00Z"]));
}
