//! Files that are dropped into a folder, or replaced there.

use std::fs::File;
use std::io::Write;

use crate::folder::Folder;

pub fn feed(items: &[&str]) -> String {
    let items: String = items.iter().map(|item| format!("<item>{item}</item>\n")).collect();
    format!("<rss version=\"2.0\"><channel>\n{items}</channel></rss>")
}

pub fn alert(id: &str, status: &str, kind: &str, refers_to: &str) -> String {
    format!(
        r#"<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>{id}</identifier><sender>desk</sender>
        <sent>2025-03-01T08:00:00+00:00</sent><status>{status}</status><msgType>{kind}</msgType>
        <references>desk,{refers_to},2025-03-01T07:00:00+00:00</references>
        <info><headline>Flooding in Sylhet</headline></info></alert>"#
    )
}

#[test]
fn the_same_text_twice_is_two_messages_but_the_same_file_is_one() {
    let folder = Folder::new();
    for serial in ["00", "01"] {
        folder.write(&format!("sms/IN20250301_080000_{serial}_+15550100_00.txt"), "help");
    }
    folder
        .write("sms/note.txt", "note")
        .write("sms/.hidden", "no")
        .write("sms/coming.part", "no")
        .write("sms/empty", "");
    std::os::unix::fs::symlink(folder.write("private", "no").path("private"), folder.path("sms/link.txt")).unwrap();
    let station = folder.watch("sms");
    station.assert_holds(&["help", "help", "note"]);
    folder.write("sms/note.txt", "note");
    station.assert_holds(&["help", "help", "note"]);
    folder.rename("sms/note.txt", "sms/note.done").rename("sms/coming.part", "sms/coming");
    station.assert_holds(&["help", "help", "note", "no"]);
    station.stop();
    let station = folder.watch("sms");
    folder.write("sms/note.done", "other");
    station.assert_holds(&["help", "help", "note", "no", "other"]);
    assert!(!station.get("/messages").to_string().contains("15550100"));
}

#[test]
fn waits_for_half_written_files() {
    let folder = Folder::new();
    folder.write("in/first.txt", "first");
    let station = folder.watch("in");
    station.assert_holds(&["first"]);
    let whole = feed(&["<title>one</title>", "<title>two</title>"]);
    let (start, end) = whole.split_at(whole.find("wo<").unwrap());
    let [mut text, mut xml] = ["in/a.txt", "in/b.rss"].map(|name| File::create(folder.path(name)).unwrap());
    text.write_all(b"Boat needed").unwrap();
    xml.write_all(start.as_bytes()).unwrap();
    station.wait_for(2);
    assert_eq!(station.field("after=0", "text"), ["first", "one"]);
    text.write_all(b" in Sylhet").unwrap();
    xml.write_all(end.as_bytes()).unwrap();
    drop((text, xml));
    station.assert_holds(&["first", "one", "two", "Boat needed in Sylhet"]);
    assert_eq!(station.get("/health")["errors"], 0);

    // A writer that closes the file in between cannot be waited for, so the whole is stored beside the part.
    folder.append("in/first.txt", " and last");
    station.assert_holds(&["first", "first and last", "one", "two", "Boat needed in Sylhet"]);
}

#[test]
fn a_feed_item_is_stored_once_with_or_without_an_id() {
    let folder = Folder::new();
    let [named, bare, new] = ["<guid>1</guid><title>named</title>", "<title>bare</title>", "<title>new</title>"];
    folder.write("in/feed.xml", feed(&[named, bare])).write("in/list.json", r#"[{"text":"help"},{"text":"help"}]"#);
    let station = folder.watch("in");
    station.assert_holds(&["named", "bare", "help", "help"]);
    folder
        .write("in/feed.xml", feed(&[new, bare, named]))
        .write("in/feed-copy.xml", feed(&[bare]))
        .compress("in/feed-copy.xml");
    folder.replace("in/list.json", "[\n{\"text\":\"help\"},\n{\"text\":\"help\"},\n{\"text\":\"help\"}]");
    station.assert_holds(&["named", "bare", "new", "help", "help", "help"]);
    folder.write("in/feed.xml", feed(&["<guid>1</guid><title>corrected</title>"]));
    station.assert_holds(&["named", "bare", "new", "help", "help", "help", "corrected"]);
}

#[test]
fn updates_and_cancellations_end_their_alerts_in_either_order_and_drills_end_none() {
    let folder = Folder::new();
    let first = [
        ("kept", "Actual", "Alert", ""),
        ("old", "Actual", "Alert", ""),
        ("early-cancel", "Actual", "Cancel", "late"),
        ("drill", "Exercise", "Alert", ""),
    ];
    let second = [
        ("update", "Actual", "Update", "old"),
        ("drill-cancel", "Exercise", "Cancel", "kept"),
        ("late-update", "Actual", "Update", "late"),
        ("late", "Actual", "Alert", ""),
    ];
    for (alerts, count) in [(first, 4), (second, 8)] {
        for (id, status, kind, refers_to) in alerts {
            folder.write(&format!("in/{id}.cap"), alert(id, status, kind, refers_to));
        }
        folder.watch("in").wait_for(count);
    }
    let states = "SELECT id || ' ' || coalesce(caveat, 'live') FROM messages ORDER BY id";
    let wanted = "drill Exercise, drill-cancel Exercise, early-cancel Cancel, kept live, late Cancelled, late-update live, \
                  old Superseded, update live";
    assert_eq!(folder.column::<String>(states).join(", "), wanted);
    assert_eq!(folder.column::<String>("SELECT id FROM live ORDER BY id"), ["kept", "late-update", "update"]);
    assert_eq!(folder.column::<i64>("SELECT count(caveat) FROM mentions"), [5]);
    let exported = folder.run("export --output-format csv").out;
    assert!(exported.contains("old,[Superseded] Sylhet") && exported.contains("late,[Cancelled] Sylhet"), "{exported}");
}

#[test]
fn a_file_that_cannot_be_read_is_reported_once_without_its_words_and_stops_nothing() {
    let folder = Folder::new();
    let files: [(&str, &[u8]); 8] = [
        ("a.csv", b"Zelda,trapped\nZelda,hurt\n"),
        ("b.jsonl", b"{\"Zelda\":1}\n{\"text\":\"one\",\"lat\":\"Zelda 1\",\"lon\":2}\n\"Zelda\"\n"),
        ("c.xml", b"<rss version=\"2.0\"><channel><item><title><Zelda></title></item></channel></rss>"),
        ("d.xml", b"<Zelda>trapped</Zelda>"),
        ("e.txt", b"Zelda caf\xe9"),
        ("f.pdf", b"%PDF-1.7 Zelda"),
        ("g.json", b"[\"Zelda\", {\"text\": [\"Zelda\"]}]"),
        ("h.gz", b"\x1f\x8b\x08Zelda is not deflated"),
    ];
    files.iter().for_each(|(name, bytes)| _ = folder.write(&format!("in/{name}"), bytes));
    let station = folder.watch("in");
    files.iter().for_each(|(name, _)| station.wait_for_log(&format!("in/{name}")));
    folder.write("in/e.txt", "mended");
    station.assert_holds(&["one", "mended"]);
    let health = station.get("/health");
    assert!(
        health["last_error"]["message"].as_str().unwrap().starts_with("in/") && health["status"] == "ok",
        "{health}"
    );
    let log = station.stop();
    assert!(!format!("{log}{health}").contains("Zelda") && log.matches("f.pdf:").count() == 1, "{log}");
    assert!(files.iter().all(|(name, _)| folder.path("in").join(name).exists()));
}

#[test]
fn the_store_and_the_token_may_lie_in_the_watched_folder() {
    let folder = Folder::new();
    folder.write("in/a.txt", "one").write("in/token", "0123456789abcdef\r\n");
    let mut station = folder.watch("in --store in/all.db --token-file in/token");
    station.token = Some("0123456789abcdef".into());
    station.assert_holds(&["one"]);
    assert_eq!(station.get("/health")["errors"], 0);
}
