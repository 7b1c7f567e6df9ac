use serde_json::json;

use crate::folder::Folder;

#[test]
fn refuses_what_is_over_a_limit_and_reads_on() {
    let huge = "x".repeat((16 << 20) + 1);
    let json = |record: String| ("a.jsonl", format!("{record}\n{{\"id\": \"next\", \"text\": \"\"}}"));
    let csv = |row: String| ("a.csv", format!("id,text\n{row}\nnext,\n"));
    let rss = |body: String| ("a.rss", format!("<rss><item>{body}</item><item><guid>next</guid></item></rss>"));
    for ((name, content), limit) in [
        (json(format!(r#"{{"text": "{huge}"}}"#)), "16 MiB"),
        (json(format!(r#"{{"text": "", "a": {}{}}}"#, "[".repeat(100_000), "]".repeat(100_000))), "limit of 128"),
        (json(format!(r#"{{"text": "", "id": "{}"}}"#, &huge[..5000])), "4096 bytes"),
        (json(format!(r#"{{{}"text": ""}}"#, r#""":0,"#.repeat(100_001))), "100000 keys"),
        (csv(format!("1,{huge}")), "16 MiB"),
        (csv(",".repeat(20_000)), "16384 columns"),
        (rss(format!("<title>{huge}</title>")), "16 MiB"),
        (rss("<a>".repeat(10_000)), "limit of 128"),
        (rss("<a/>".repeat(200_001)), "200000 elements"),
    ] {
        let run = Folder::new().write(name, content).run(&format!("parse {name}"));
        assert_eq!((run.status, run.field("/id")), (1, json!(["next"])), "{limit}: {}", run.err);
        assert!(run.err.lines().count() == 1 && run.err.contains(limit), "{limit}: {}", run.err);
    }
    assert!(Folder::new().write("a.txt", huge).run("parse a.txt").err.contains("limit of 16 MiB"));
}

#[test]
fn a_shape_over_the_limit_costs_only_the_geometry() {
    let alert = format!("<alert><info><area><polygon>{}</polygon></area></info></alert>", "1,1 ".repeat(500_001));
    let run = Folder::new().write("a.cap", alert).run("parse a.cap");
    assert_eq!((run.field("/id"), run.field("/geometry")), (json!(["a.cap:1"]), json!([null])));
    assert!(run.err.contains("limit of 500000 points"), "{}", run.err);
}

#[test]
fn refuses_entities() {
    let folder = Folder::new();
    folder.write("own.txt", "Lisbon");
    for definition in [r#"<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">"#, r#"<!ENTITY b SYSTEM "own.txt">"#] {
        folder.write("a.rss", format!("<!DOCTYPE rss [{definition}]><rss><item><title>&b;</title></item></rss>"));
        folder.assert_refuses("parse a.rss", "a.rss:1: it defines entities");
    }
}
