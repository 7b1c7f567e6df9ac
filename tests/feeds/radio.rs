//! Pagers, packet radio, GPS receivers, notices to airmen, text messages and logs.

use std::io::Write;

use serde_json::json;

use crate::folder::{Folder, assert_near};

const PAGE: &str = "POCSAG1200: Address:  271828  Function: 2  Alpha:   GRASS FIRE NEAR BALLARAT<NUL>";

#[test]
fn a_page_is_stripped_to_its_message_or_parsed_only_there() {
    let folder = Folder::new();
    let record = &folder.pipe(PAGE, "parse").lines()[0];
    assert_eq!(record["text"], "GRASS FIRE NEAR BALLARAT");
    assert_eq!(record["envelope"], json!({"format": "pocsag", "address": "271828", "function": "2"}));
    folder.write("a.jsonl", json!({"text": PAGE}).to_string()).write("a.log", format!("{PAGE}\n{PAGE}\n"));
    let run = folder.run("parse a.jsonl a.log");
    assert_eq!(run.field("/mentions/0/start"), json!(vec![PAGE.find("BALLARAT"); 2]));
    assert_eq!(run.field("/mentions/1/text"), json!([null, "BALLARAT"]));
}

#[test]
fn aprs_gives_each_kind_of_position_and_only_the_words() {
    let packets = [
        (
            "N0CALL-9>APRS,WIDE1-1*,qAR,T2TEST:!3943.71N/12150.25W>088/036/A=000245 Road is blocked",
            Some([-121.8375, 39.7285]),
            "Road is blocked",
        ),
        ("[0.3] N0CALL>APRS:=/5L!!<*e7>7P[Mobile", Some([-72.75, 49.5]), "Mobile"),
        ("N0CALL>S32U6T:`(_fn\"Oj/]\"4T}At the ford=", Some([-12.129, 33.4273]), "At the ford"),
        ("N0CALL>APRS:;SHELTER 2*092345z3943.71N/12150.25W;Open", Some([-121.8375, 39.7285]), "Open"),
        ("N0CALL>APRS:}N1CALL>APRS,TCPIP*:)AID#2!3943.71S/12150.25EA", Some([121.8375, -39.7285]), ""),
        ("APRS: N0CALL>APRS::N1CALL   :Meet in Chico{12", None, "Meet in Chico"),
        ("LIMA>CUSCO: road closed", None, "LIMA>CUSCO: road closed"),
    ];
    let records = Folder::new().pipe(packets.map(|(line, ..)| line).join("\n"), "parse").lines();
    assert_eq!(records.len(), packets.len());
    for (record, (line, position, text)) in records.iter().zip(packets) {
        assert_eq!((record["text"].as_str(), record["geometry"].is_null()), (Some(text), position.is_none()), "{line}");
        for (axis, degrees) in position.into_iter().flatten().enumerate() {
            assert_near(&record["geometry"]["coordinates"][axis], degrees, 1e-3);
        }
    }
    assert_eq!(records[3]["envelope"], json!({"format": "aprs", "from": "N0CALL", "object": "SHELTER 2"}));
    assert_eq!(Folder::new().pipe(packets[3].0.replace('*', "_"), "parse").field("/caveat"), json!(["Cancel"]));
}

#[test]
fn nmea_gives_a_position_only_with_a_fix_and_a_true_checksum() {
    let sentence = |body: &str| format!("${body}*{:02X}\n", body.bytes().fold(0, |sum, byte| sum ^ byte));
    let gga = sentence("GNGGA,101500.00,2742.072,N,08519.224,E,1,08,0.9,1400.0,M,-40.0,M,,");
    let lines = [
        gga.clone(),
        sentence("GPRMC,101501,A,1832.400,S,07220.100,W,0.0,0.0,050324,,,A"),
        sentence("GPRMC,101502,V,1832.400,S,07220.100,W,0.0,0.0,050324,,,N"),
        sentence("GPGSV,1,1,00"),
        gga.replace("2742", "2743"),
    ];
    let run = Folder::new().pipe(lines.concat(), "parse");
    assert_eq!(run.field("/geometry/coordinates"), json!([[85.3204, 27.7012], [-72.335, -18.54], null]));
    assert_eq!(run.field("/time")[1], "2024-03-05T10:15:01Z");
    assert!(run.err.contains("stdin:5: its geometry is left out"), "{}", run.err);
}

#[test]
fn a_notam_has_its_circle_its_times_and_its_end() {
    let notam = "A0101/24 NOTAMN\nQ) VNSM/QRTCA/IV/BO/W/000/100/2812N08359E005\nA) VNPK B) 2403051000 C) 9903061000\nE) RELIEF FLIGHTS AT POKHARA\nF) GND";
    let folder = Folder::new();
    for record in [
        folder.write("a.txt", notam).json("parse a.txt"),
        folder.pipe(notam.replace('\n', " "), "parse").lines().remove(0),
    ] {
        assert_eq!(record["geometry"], json!({"type": "Point", "coordinates": [83.983333, 28.2], "radius_km": 9.26}));
        assert_eq!(
            (&record["text"], &record["time"]),
            (&json!("RELIEF FLIGHTS AT POKHARA"), &json!("2024-03-05T10:00:00Z"))
        );
    }
    let two = format!("{notam}\n{}\n\n", notam.replace("A0101", "A0105"));
    for run in [folder.pipe(&two, "parse"), folder.write("two.txt", &two).run("parse two.txt")] {
        assert_eq!(run.field("/envelope/number"), json!(["A0101/24", "A0105/24"]));
        assert_eq!(run.field("/text"), json!(vec!["RELIEF FLIGHTS AT POKHARA"; 2]));
    }
    assert_eq!(folder.pipe(format!("{two}Fire in Ede\n"), "parse").field("/text")[2], "Fire in Ede");
    let as_lines = folder.pipe(notam, "parse --input-format lines");
    assert!(as_lines.field("/geometry/radius_km")[1] == 9.26 && as_lines.err.contains("will look live"));
    folder.write("b.txt", notam.replace("A0101/24 NOTAMN", "A0102/24 NOTAMC A0101/24").replace("051000", "051200"));
    assert_eq!(folder.run("parse a.txt b.txt").field("/caveat"), json!(["Cancelled", "Cancel"]));
}

#[test]
fn a_text_messages_parts_are_joined_in_any_order_and_a_gap_shows() {
    let folder = Folder::new();
    let parts = [
        ("01_00_+1555_01", "het, send"),
        ("00_00_+1555_00", "Floods in Syl"),
        ("00_00_+1666_00", "Other"),
        ("01_00_+1555_03", "today"),
    ];
    let names = parts.map(|(name, text)| {
        let name = format!("IN20240305_1015{name}.txt");
        folder.write(&name, text);
        name
    });
    let run = folder.run(&format!("parse {}", names.join(" ")));
    assert_eq!(run.field("/text"), json!(["Floods in Sylhet, send […] today", "Other"]));
    assert!(run.field("/mentions/0/text")[0] == "Sylhet" && !run.out.contains("1555"));
}

#[test]
fn a_mesh_packet_that_several_gateways_heard_is_one_message() {
    let packet = |from: u32, id: u32, gateway: u32| {
        json!({"from": from, "id": id, "sender": format!("!{gateway:08x}"), "timestamp": 1_709_632_800 + gateway, "type": "text", "payload": {"text": "Help"}}).to_string() + "\n"
    };
    let packets = [packet(1, 7, 10), packet(1, 7, 11), packet(2, 7, 10), packet(1, 8, 10)].concat();
    let run = Folder::new().pipe(packets, "parse --text-field payload.text");
    assert_eq!(run.field("/envelope/from"), json!(["!00000001", "!00000002", "!00000001"]));
}

#[test]
fn colours_hide_no_name_and_no_escape_reaches_a_terminal_or_a_table() {
    let (folder, text) = (Folder::new(), "Floods in \u{1b}[1;31mSylhet\u{1b}[0m today");
    assert_eq!(folder.pipe(text, "parse").field("/text"), json!(["Floods in Sylhet today"]));
    folder.write(
        "a\u{1b}[2J.jsonl",
        json!({"id": "\u{1b}]0;x\u{7}", "time": "\u{9b}2J", "text": text}).to_string() + "\nbroken",
    );
    let run = folder.run("parse a\u{1b}[2J.jsonl --output-format csv");
    assert!(
        run.out.contains(",Sylhet,name,Sylhet,") && run.err.contains(r"a\u{1b}[2J.jsonl:2"),
        "{}{}",
        run.out,
        run.err
    );
    assert!(!(run.out + &run.err).contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_log_is_one_record_with_a_hint_and_prose_gets_none() {
    let folder = Folder::new();
    folder
        .write("pager.log", "one\ntwo\n")
        .write("many.txt", "Fire in Chico\n".repeat(20))
        .write("prose.txt", "Some\nwords.\n\n".repeat(20));
    for (arguments, hints) in
        [("pager.log", 1), ("many.txt", 1), ("prose.txt", 0), ("pager.log --input-format text", 0)]
    {
        let run = folder.run(&format!("parse {arguments}"));
        assert_eq!(
            (run.status, run.lines().len(), run.err.matches("--input-format lines").count()),
            (0, 1, hints),
            "{arguments}"
        );
    }
}

#[test]
fn gzip_is_read_from_a_file_or_a_pipe_and_a_cut_keeps_what_came_before() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(b"id,text\n1,Sylhet\n2,Lisbon\n").unwrap();
    let (folder, bytes) = (Folder::new(), encoder.finish().unwrap());
    assert_eq!(folder.write("a.csv.GZ", &bytes).run("parse a.csv.GZ").field("/id"), json!(["1", "2"]));
    assert_eq!(folder.pipe(&bytes, "parse --text-field text").field("/id"), json!(["1", "2"]));
    let cut = folder.write("cut.csv.gz", &bytes[..bytes.len() - 12]).run("parse cut.csv.gz");
    assert_eq!((cut.status, cut.field("/id")), (1, json!(["1"])), "{}", cut.err);
}

#[test]
fn a_flex_line_may_have_been_copied_with_no_break_spaces() {
    let line = "FLEX: 2024-03-05 10:00:00 1600/2/K/A 07.094 [001420999] ALN ".replace(' ', "\u{a0}") + "Fire in Ede";
    assert_eq!(Folder::new().pipe(line, "parse").field("/text"), json!(["Fire in Ede"]));
}
