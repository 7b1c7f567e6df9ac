//! A download that is cut at any byte costs none of those after it, and is reported.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::folder::{Folder, Run};
use crate::{latin1, utf16};

/// The text of every record, in each encoding.
const TEXT: &str = "café";
const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

// In each document, @ stands for its id.
const RSS: &str = "<!-- a > b --><rss v='>'><item><guid>@</guid><!-- c --><title><![CDATA[café]]></title></item></rss>";
const ATOM: &str = "<feed><entry><content><alert><identifier>@</identifier><info><headline>café</headline></info>\
                    </alert></content></entry></feed>";
const CAP: &str = "<c:alert><c:identifier>@</c:identifier><c:info><c:headline>café</c:headline></c:info></c:alert>";
const OBJECT: &str = r#"{"id": "@", "n": [-1.5e3, true, {"a": "\"{\u00e9"}], "text": "café"}"#;
const COLLECTION: &str = r#"{"type": "FeatureCollection", "features": [{"id": "@", "properties": {"text": "café"}}]}"#;

type Encode = fn(&str) -> Vec<u8>;
const BARE: Encode = |document| document.into();
const DECLARED: Encode = |document| format!("{DECLARATION}{document}").into();
const MARKED: Encode = |document| format!("\u{feff}{document}").into();
const LATIN_1: Encode = |document| latin1(&format!("{}{document}", DECLARATION.replace("UTF-8", "ISO-8859-1")));
const UTF_16LE: Encode = |document| utf16(&format!("\u{feff}{}{document}", DECLARATION.replace("UTF-8", "UTF-16")));
const UTF_16BE: Encode = |document| UTF_16LE(document).chunks(2).flat_map(|unit| [unit[1], unit[0]]).collect();

/// Gives a file for each length to which `cut` can be cut: that much of it, then `gap`, then two whole documents.
fn assert_survives_every_cut(extension: &str, cut: (&str, Encode), gap: &str, next: (&str, Encode)) {
    let (folder, whole) = (Folder::new(), cut.1(&cut.0.replace('@', "cut")));
    let names: Vec<_> = (1..whole.len()).map(|length| format!("{length}{extension}")).collect();
    for (length, name) in (1..).zip(&names) {
        let [second, third] = ["a", "b"].map(|id| next.1(&next.0.replace('@', &format!("{length}{id}"))));
        folder.write(name, [&whole[..length], gap.as_bytes(), &second, &third].concat());
    }
    let run = folder.run(&format!("parse {}", names.join(" ")));
    let records = run.lines();
    for (length, name) in (1..).zip(&names) {
        let reports: Vec<_> = run.err.lines().filter(|line| line.starts_with(&format!("toposift: {name}:"))).collect();
        let case = format!("{:?} before {}: {reports:?}", String::from_utf8_lossy(&whole[..length]), next.0);
        for id in ["a", "b"] {
            let texts =
                records.iter().filter(|record| record["id"] == format!("{length}{id}")).map(|record| &record["text"]);
            assert_eq!(Vec::from_iter(texts), [TEXT], "{case}");
        }
        // Before its root, a cut may leave nothing broken: the next document takes over its declaration or its comment.
        let visible: String =
            whole[..length].iter().filter(|byte| (33..127).contains(*byte)).map(|&byte| byte as char).collect();
        let is_in_first_comment = !visible.contains("<rss") && visible.contains("<!--");
        let is_before_root = visible.is_empty() || visible.ends_with("?>") || is_in_first_comment;
        let lacks_only_a_zero = length == whole.len() - 1 && whole[length] == 0;
        // A comment that opens the next document can be a second fault of the cut one.
        assert!(
            (1..=2).contains(&reports.len()) || reports.is_empty() && (is_before_root || lacks_only_a_zero),
            "{case}"
        );
    }
    assert!(records.iter().all(|record| record["text"] == TEXT));
}

#[test]
fn xml_of_each_kind_follows_a_cut_one_of_each_kind() {
    for cut in [RSS, ATOM, CAP] {
        for next in [RSS, ATOM, CAP] {
            // With no extension, so that the format too must be told past the cut.
            assert_survives_every_cut("", (cut, DECLARED), "", (next, DECLARED));
            assert_survives_every_cut(".xml", (cut, BARE), "\n", (next, BARE));
        }
    }
}

#[test]
fn each_xml_document_brings_its_own_encoding() {
    let pairs = [
        (DECLARED, LATIN_1),
        (LATIN_1, DECLARED),
        (LATIN_1, MARKED),
        (DECLARED, UTF_16LE),
        (UTF_16LE, LATIN_1),
        (UTF_16LE, UTF_16BE),
        (UTF_16BE, UTF_16LE),
    ];
    for (cut, next) in pairs {
        assert_survives_every_cut("", (CAP, cut), "", (CAP, next));
    }
}

#[test]
fn json_follows_a_cut_document() {
    let indented = |document: &str| format!("{:#}\n", serde_json::from_str::<Value>(document).unwrap());
    let array = format!("[{OBJECT}]");
    for document in [OBJECT, &array, COLLECTION, &indented(&array), &indented(COLLECTION)] {
        for gap in ["", "\n"] {
            assert_survives_every_cut(".json", (document.trim_end(), BARE), gap, (document, BARE));
        }
    }
    assert_survives_every_cut(".json", (OBJECT, BARE), "", (OBJECT, MARKED));
}

#[test]
fn a_json_line_follows_a_cut_one() {
    assert_survives_every_cut(".jsonl", (OBJECT, BARE), "", (&format!("{OBJECT}\n"), BARE));
    // Nor does a lost line end cost anything.
    assert_survives_every_cut(".jsonl", (OBJECT, BARE), "", (OBJECT, BARE));
}

fn run(name: &str, content: impl AsRef<[u8]>) -> Run {
    Folder::new().write(name, content).run(&format!("parse {name}"))
}

#[test]
fn the_records_before_a_cut_are_kept_and_lines_count_on() {
    let xml = run("a.rss", "<rss>\n<item/>\n<item><title>a\n<rss>\n<item/></rss>");
    assert_eq!((xml.status, xml.field("/id")), (1, json!(["a.rss:2", "a.rss:5"])));
    assert_eq!(xml.err, "toposift: a.rss:4: a document is cut short, and the next one starts here\n");

    let opening = r#"{"type": "FeatureCollection", "features": ["#;
    let json = run("a.json", format!("{opening}\n{{\"text\": \"\"}},\n{{\"te{opening}\n{{\"text\": \"\"}}]}}"));
    assert_eq!((json.status, json.field("/id")), (1, json!(["a.json:2", "a.json:4"])));
    assert_eq!(json.err, "toposift: a.json:3: expected `:`; a document seems to be cut short here\n");
}

#[test]
fn a_refused_document_costs_only_itself() {
    for (refused, cause) in [
        ("<?xml version='1.0'?><html>\n<p>502", "the root is <html>"),
        ("<?xml version='1.0' encoding='martian'?>\n<rss/>", "it declares the unknown encoding"),
        ("<?xml version='1.0'?><!DOCTYPE rss [<!ENTITY a 'b'>]>\n<rss><item/></rss>", "it defines entities"),
    ] {
        let feed = format!("{DECLARATION}<rss><item/></rss>\n");
        let run = run("a", [refused, &feed, refused, &feed].concat());
        assert_eq!((run.status, run.field("/id")), (1, json!(["a:3", "a:6"])), "{}", run.err);
        assert_eq!((run.err.matches(cause).count(), run.err.lines().count()), (2, 2), "{}", run.err);
    }
}

#[test]
fn a_whole_feed_may_quote_another() {
    let quoted = "<?xml version='1.0'?><rss><item><guid>quoted</guid></item></rss>";
    let feed = format!("<rss><!--{quoted}--><item><guid>own</guid><title><![CDATA[{quoted}]]></title></item></rss>");
    let run = run("a.rss", feed);
    assert_eq!((run.status, run.field("/id")), (0, json!(["own"])), "{}", run.err);
}

#[test]
fn a_polled_feed_is_answered_after_a_cut_without_waiting_for_the_next_poll() {
    let folder = Folder::new();
    let mut child =
        folder.command("parse").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, results) = mpsc::channel();
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    let cut = DECLARED(RSS);
    // The item of the cut one is never whole, and nothing in the next one ends a comment or a section.
    for length in 1..cut.len() - "</item></rss>".len() {
        input.write_all(&cut[..length]).unwrap();
        input.write_all(&DECLARED(&format!("<rss><item><guid>{length}</guid></item></rss>\n"))).unwrap();
        let result = results.recv_timeout(Duration::from_secs(120)).expect("it hangs");
        assert_eq!(serde_json::from_str::<Value>(&result).unwrap()["id"], length.to_string());
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_frame_follows_a_cut_one() {
    let folder = Folder::new();
    let frame = |id: u32, text: &str| {
        folder.write("a.jsonl", json!({"id": id, "text": text}).to_string()).run("parse a.jsonl -o a.postcard");
        std::fs::read(folder.path("a.postcard")).unwrap()
    };
    // Together they are longer than any frame.
    let (cut, next) = (frame(1, &"Fire in Lisbon. ".repeat(15)), frame(2, &"Fire in Lisbon. ".repeat(5)));
    let stream: Vec<_> = (1..cut.len()).flat_map(|length| [&cut[..length], &next].concat()).collect();
    let run = folder.write("a", stream).run("decode a");
    assert_eq!((run.status, run.field("/id")), (1, json!(vec!["2"; cut.len() - 1])));
    assert_eq!(run.err.matches("it is cut short").count(), cut.len() - 1);
}
