//! Whose turn it is. benches/station.py measures how long a fresh message waits.

use crate::folder::Folder;
use crate::running::wait_until;

const LINES: usize = 30_000;

fn lines(spelt: impl Fn(usize) -> String) -> String {
    (0..LINES).map(|number| spelt(number) + "\n").collect()
}

#[test]
fn a_fresh_message_overtakes_every_kind_of_backlog() {
    let folder = Folder::new();
    folder.write("in/old.log", lines(|number| format!("old line {number}"))).compress("in/old.log");
    folder.write("in/table.csv", "id,text\n".to_owned() + &lines(|number| format!("{number},old row")));
    folder.write(
        "in/list.json",
        format!("[{}{{\"text\":\"end\"}}]", lines(|number| format!("{{\"text\":\"old {number}\"}},"))),
    );
    folder.write("in/pager.log", lines(|number| format!("old page {number}")));
    let station = folder.watch("in");
    station.wait_for(1);
    folder
        .write("in/sms.txt", "fresh text")
        .append("in/pager.log", "fresh line\n")
        .append("in/table.csv", "x,fresh row\n");
    wait_until(|| station.messages("text=fresh").len() == 3, || station.log());
    let last = station.messages("text=fresh")[0]["number"].as_u64().unwrap();
    assert!(last < LINES as u64, "the last of them is number {last}");
    assert_eq!(station.field("text=fresh+line", "id"), [format!("in/pager.log:{}", LINES + 1)]);
}

#[test]
fn a_backlog_that_was_set_aside_is_read_once_through_kills_and_a_rotation() {
    let folder = Folder::new();
    let station = folder.write("pager.log", "").write("table.csv", "").watch("pager.log table.csv");
    let text = |number: usize| format!("{number}{:200}.", "");
    folder.write("pager.log", (0..1500).map(|number| text(number) + "\n").collect::<String>());
    let quoted = |number: usize| format!("{number}\n{:200}\n.", "");
    folder.write(
        "table.csv",
        (0..1500).fold("text\n".to_owned(), |table, number| table + &format!("\"{}\"\n", quoted(number))),
    );
    station.wait_for(300);
    drop(station);
    folder.rename("pager.log", "pager.log.1").compress("pager.log.1");
    folder.watch("pager.log table.csv").wait_for(1000);
    let station = folder.watch("pager.log table.csv");
    station.assert_holds(&(0..1500).flat_map(|number| [text(number), quoted(number)]).collect::<Vec<_>>());
    let misnumbered =
        "SELECT count(*) FROM messages WHERE id LIKE 'pager%' AND id != 'pager.log:' || (CAST(text AS INTEGER) + 1)";
    assert_eq!(folder.column::<i64>(misnumbered), [0]);
}

#[test]
fn a_backlog_that_goes_while_the_station_is_down_is_reported() {
    let folder = Folder::new();
    folder.write("in/pager.log", lines(|number| format!("old page {number}"))).watch("in").wait_for(1);
    folder.remove("in/pager.log").watch("in").wait_for_log("in/pager.log: it was taken away or written over before");
}

#[test]
fn an_edit_inside_a_backlog_that_was_set_aside_does_not_stall_it() {
    let (folder, line) = (Folder::new(), |letter: &str| format!("{letter}{:2000}.\n", ""));
    let station = folder.write("pager.log", "").watch("pager.log");
    folder.write("pager.log", line("a").repeat(1000));
    station.wait_for(1);
    drop(station);
    let edited = line("a").repeat(3) + &line("b").repeat(994) + &line("a").repeat(3) + "last\n";
    let station = folder.write("pager.log", edited).watch("pager.log");
    station.wait_for(1001);
    station.settle();
}

#[test]
fn a_stray_quote_does_not_make_a_skipped_table_be_cut_inside_a_cell() {
    let folder = Folder::new();
    let station = folder.write("a.csv", "").watch("a.csv");
    let texts: Vec<_> = (0..400).map(|number| format!("{number}\n{:400}.", "")).collect();
    let rows =
        texts.iter().enumerate().map(|(at, text)| format!("{},\"{text}\"\n", if at == 200 { "5\" pipe" } else { "-" }));
    folder.write("a.csv", "part,text\n".to_owned() + &rows.collect::<String>());
    station.assert_holds(&texts);
}
