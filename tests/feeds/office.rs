//! Spreadsheets and Word documents.

use std::io::{Cursor, Write};

use calamine::{Data, Reader};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::json;

use crate::folder::Folder;

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><table:table table:name='Reports'>{rows}</table:table></office:document-content>"
    );
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    zipped(&[("mimetype", kind), ("META-INF/manifest.xml", "<manifest:manifest/>"), ("content.xml", &content)])
}

fn ods_text(text: &str, attributes: &str) -> String {
    format!("<table:table-cell office:value-type='string' {attributes}><text:p>{text}</text:p></table:table-cell>")
}

/// The same as samples/reports.xls.
fn reports_as_ods() -> Vec<u8> {
    let date_and_number = |day, number| {
        format!(
            "<table:table-cell office:value-type='date' office:date-value='2024-03-0{day}'/><table:table-cell office:value-type='float' office:value='{number}'/>"
        )
    };
    let rows = [
        ods_text("Flood reports", "table:number-columns-spanned='4'"),
        "<table:table-cell table:number-columns-repeated='16384'/>".into(),
        ["District", "Village", "Date", "People"].map(|name| ods_text(name, "")).concat(),
        ods_text("Kaski", "table:number-rows-spanned='2'") + &ods_text("Pokhara", "") + &date_and_number(5, 12.0),
        format!("<table:covered-table-cell/>{}{}", ods_text("007", ""), date_and_number(6, 3.5)),
    ];
    let padding = "<table:table-row table:number-rows-repeated='1048000'><table:table-cell table:number-columns-repeated='1024'/></table:table-row>";
    ods(&(rows.map(|cells| format!("<table:table-row>{cells}</table:table-row>")).concat() + padding))
}

/// The same, after a sheet of notes and before one with HXL tags.
fn reports_as_xlsx() -> Vec<u8> {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "Read me").unwrap();
    let (sheet, plain) = (book.add_worksheet().set_name("Reports").unwrap(), Format::new());
    sheet.merge_range(0, 0, 0, 3, "Flood reports", &plain).unwrap().merge_range(3, 0, 4, 0, "Kaski", &plain).unwrap();
    sheet.write_row(2, 0, ["District", "Village", "Date", "People"]).unwrap();
    for (row, village, day, people) in [(3, "Pokhara", 5, 12.0), (4, "007", 6, 3.5)] {
        let date = ExcelDateTime::from_ymd(2024, 3, day).unwrap();
        sheet.write(row, 1, village).unwrap().write(row, 3, people).unwrap();
        sheet.write_with_format(row, 2, date, &Format::new().set_num_format("dd/mm/yyyy")).unwrap();
    }
    let later = [["Village", "District"], ["#loc+name", "#adm2"], ["=1+1", "Sylhet"]];
    book.add_worksheet().set_name("Día 2").unwrap().write_row_matrix(0, 0, later).unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn every_kind_of_spreadsheet_gives_the_rows_that_a_person_sees() {
    let folder = Folder::new();
    let files = [
        ("a.xlsx", reports_as_xlsx()),
        ("a.ods", reports_as_ods()),
        ("a.xls", include_bytes!("samples/reports.xls").into()),
    ];
    for (name, bytes) in files {
        let run = folder.write(name, &bytes).run(&format!("parse {name} --text-field village,district"));
        assert_eq!(run.field("/text"), json!(["Pokhara, Kaski", "007, Kaski"]), "{name}: {}", run.err);
        assert_eq!(
            (run.field("/time"), &run.field("/id")[0]),
            (json!(["2024-03-05", "2024-03-06"]), &json!(format!("{name}:4")))
        );
        assert_eq!(folder.pipe(&bytes, "parse --text-field people").field("/text"), json!(["12", "3.5"]));
        folder.write("cut.xlsx", &bytes[..bytes.len() / 2]).assert_refuses("parse cut.xlsx", "cut.xlsx: it is damaged");
    }
}

#[test]
fn a_sheet_is_chosen_by_name_or_number_and_none_is_left_out_in_silence() {
    let folder = Folder::new();
    let usual = folder.write("a.xlsx", reports_as_xlsx()).run("parse a.xlsx --text-field village");
    assert!(usual.err.contains("\"Día 2\"") && usual.err.contains("--sheet"), "{}", usual.err);
    for sheet in ["dia_2", "3"] {
        assert_eq!(folder.json(&format!("parse a.xlsx --sheet {sheet} --text-field #adm2"))["text"], "Sylhet");
    }
    folder.assert_refuses("parse a.xlsx --sheet 4", "only [\"Sheet1\", \"Reports\", \"Día 2\"]");
}

#[test]
fn own_places_come_from_a_sheet_of_the_input_or_of_another_workbook() {
    let (folder, mut book) = (Folder::new(), Workbook::new());
    let mut add = |title: &str, name: &str| {
        let sheet = book.add_worksheet().set_name(title).unwrap();
        sheet.write(0, 0, "Open sites").unwrap().write_row(2, 0, ["Name", "Lat", "Lon"]).unwrap();
        sheet.write(3, 0, name).unwrap().write_row(3, 1, [-12.5, -70.125]).unwrap();
        book.save_to_buffer().unwrap()
    };
    folder.write("one.xlsx", add("Camps", "Blue School Camp")).write("two.xlsx", add("Clinics", "Red Hill Clinic"));
    book.add_worksheet()
        .set_name("Reports")
        .unwrap()
        .write_column(0, 0, ["text", "No water at Red Hill Clinic"])
        .unwrap();
    folder.write("all.xlsx", book.save_to_buffer().unwrap());

    let place = folder.json("lookup Blue School Camp --no-world --json --places one.xlsx --sheet Reports");
    assert_eq!(json!([place[0]["place"]["lat"], place[0]["place"]["lon"]]), json!([-12.5, -70.125]));
    let first = folder.run("lookup Blue School Camp --no-world --places two.xlsx");
    assert!(first.status == 1 && first.err.contains("\"Clinics\""), "{}", first.err);
    folder.assert_refuses("lookup Red Hill --places two.xlsx --sheet Reports", "only [\"Camps\", \"Clinics\"]");
    let record = folder.json("parse all.xlsx --places all.xlsx --sheet Reports --sheet Clinics");
    assert_eq!(record["mentions"][0]["place"]["name"], "Red Hill Clinic");
}

#[test]
fn a_workbook_gets_its_rows_back_with_their_types_and_their_places() {
    let folder = Folder::new();
    let written = |arguments: &str| {
        assert_eq!(folder.run(&format!("parse {arguments} -o out.xlsx")).status, 0);
        calamine::open_workbook_auto(folder.path("out.xlsx")).unwrap().worksheet_range_at(0).unwrap().unwrap()
    };
    folder.write("a.xlsx", reports_as_xlsx()).write("a.csv", "text,phone\n=1+1 in Lisbon,0015550100\n");
    let (sheet, text) = (written("a.xlsx --text-field village"), |text: &str| Data::String(text.into()));
    assert_eq!(
        [&sheet[(0, 4)], &sheet[(1, 4)], &sheet[(2, 1)], &sheet[(2, 3)]],
        [&text("place_name"), &text("Pokhara"), &text("007"), &Data::Float(3.5)]
    );
    assert!(matches!((&sheet[(1, 2)], &sheet[(1, 5)]), (Data::DateTime(_), Data::Float(28.0..29.0))));
    assert_eq!(written("a.csv")[1][..2], [text("=1+1 in Lisbon"), text("0015550100")]);
}

#[test]
fn a_word_document_is_its_paragraphs_and_rows_without_what_was_deleted() {
    let paragraph = |runs: &str| format!("<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{runs}</w:p>");
    let run = |text: &str| format!("<w:r><w:t>{text}</w:t></w:r>");
    let cells = ["Pokhara", "", "Nepal"].map(|text| format!("<w:tc>{}</w:tc>", paragraph(&run(text)))).concat();
    let words = [run("Rain &amp; floods in Syl"), format!("<w:del>{}</w:del>", run("Lima")), run("het")].concat();
    let body = format!(
        "<w:document>{}<w:tbl><w:tr>{cells}</w:tr></w:tbl>{}</w:document>",
        paragraph(&words),
        paragraph(&run("End"))
    );
    let record = Folder::new().write("a.docx", zipped(&[("word/document.xml", &body)])).json("parse a.docx");
    assert_eq!(record["text"], "Rain & floods in Sylhet\n\nPokhara, Nepal\n\nEnd");
}

#[test]
fn a_zipped_chat_is_read_and_other_files_are_refused_with_a_way_out() {
    let folder = Folder::new();
    assert_eq!(
        folder.write("chat.zip", zipped(&[("_chat.txt", crate::chats::ANDROID)])).run("parse chat.zip").lines().len(),
        2
    );
    folder.write("a.pptx", zipped(&[("ppt/a.xml", "<a/>")])).assert_refuses("parse a.pptx", "save it as");
    folder
        .write("a.pdf", "%PDF-1.7\n")
        .assert_refuses("parse a.pdf", "pdftotext a.pdf - | toposift parse --input-format text");
}

#[test]
fn what_expands_past_a_limit_is_refused() {
    let folder = Folder::new();
    let repeated = ods_text("x", "table:number-columns-repeated='16000'");
    folder.write(
        "a.ods",
        ods(&format!("<table:table-row table:number-rows-repeated='6000'>{repeated}</table:table-row>")),
    );
    folder.assert_refuses("parse a.ods", "over the limit of 3000000 cells");
    folder
        .write("a.docx", zipped(&[("word/document.xml", &" ".repeat(2 << 20))]))
        .assert_refuses("parse a.docx", "1 MiB in one text");
    let mut large = zipped(&[("xl/worksheets/sheet1.xml", "<a/>")]);
    let size_in_index = large.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    large[size_in_index..][..4].copy_from_slice(&(300_u32 << 20).to_le_bytes());
    folder.write("a.xlsx", large).assert_refuses("parse a.xlsx", "over the limit of 256 MiB");
}

#[test]
fn an_open_document_cell_is_its_words_without_its_comment_and_a_merged_heading_is_no_row() {
    let row = |cells: [&str; 2]| format!("<table:table-row>{}</table:table-row>", cells.concat());
    let words = "<table:table-cell><office:annotation><text:p>Lima</text:p></office:annotation>\
                 <text:p>Rain<text:s text:c='2'/>&amp; <text:span>hail</text:span></text:p><text:p>Ede</text:p></table:table-cell>";
    let rows = [
        row([&ods_text("text", "table:number-rows-spanned='2'"), &ods_text("time", "")]),
        row(["<table:covered-table-cell/>", &ods_text("of day", "")]),
        row([words, "<table:table-cell office:value-type='time' office:time-value='PT14H22M00S'/>"]),
    ];
    let record = Folder::new().write("a.ods", ods(&rows.concat())).json("parse a.ods");
    assert_eq!((&record["text"], &record["time"]), (&json!("Rain  & hail\nEde"), &json!("14:22:00")));
}
