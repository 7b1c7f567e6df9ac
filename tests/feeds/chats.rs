//! Exports of WhatsApp and Telegram.

use serde_json::json;

use crate::folder::Folder;

pub const ANDROID: &str = "\
05/03/2024, 09:00 - Messages and calls are end-to-end encrypted.
05/03/2024, 09:01 - Florence added +1 555 0100
05/03/2024, 14:22 - Florence: Floods in Sylhet
@15550100 please come
05/03/2024, 14:23 - +1 555 0100: <Media omitted>
25/03/2024, 14:24 - +1 555 0100: location: https://maps.google.com/?q=24.9,91.87
";
const IOS: &str = "\
[3/5/24, 9:00:00\u{202f}AM] Florence: \u{200e}Messages and calls are end-to-end encrypted.\r
[3/5/24, 2:22:00\u{202f}PM] ~\u{202f}Florence: Floods in Sylhet\r
@\u{2068}Florence\u{2069} please come\r
\u{200e}[3/5/24, 2:23:00\u{202f}PM] \u{202a}+1 555 0100\u{202c}: \u{200e}<attached: 00000003-Florence.vcf>\r
[3/25/24, 2:24:00\u{202f}PM] Florence: \u{200e}Location: https://maps.google.com/?q=24.9,91.87\r
";

#[test]
fn both_phones_exports_give_the_messages_and_nothing_of_their_senders() {
    for export in [ANDROID, IOS] {
        let folder = Folder::new();
        let run = folder.write("Florence.txt", export).run("parse Florence.txt");
        assert_eq!(run.field("/text")[0], "Floods in Sylhet\n@… please come");
        assert_eq!(run.field("/time"), json!(["2024-03-05T14:22:00", "2024-03-25T14:24:00"]));
        assert_eq!(run.field("/geometry/coordinates"), json!([null, [91.87, 24.9]]));
        for format in ["jsonl", "kml", "csv"] {
            let out = folder.run(&format!("parse Florence.txt --output-format {format}")).out;
            assert!(!out.contains("Florence") && !out.contains("555"), "{out}");
        }
    }
}

#[test]
fn a_date_that_may_be_either_way_stays_as_written_and_words_sent_twice_count_twice() {
    let folder = Folder::new();
    let run = folder.write("a.txt", "05/03/2024, 14:22 - Ana: Help\n".repeat(2)).run("parse a.txt a.txt");
    assert_eq!(run.field("/time"), json!(vec!["05/03/2024, 14:22"; 2]));
}

#[test]
fn telegram_gives_the_messages_of_a_chat_or_of_a_whole_account() {
    let messages = json!([
        {"id": 1, "type": "service", "actor": "Florence", "action": "create_group", "text": ""},
        {"id": 2, "type": "message", "date": "2024-03-05T16:00:00", "date_unixtime": "1709632800", "from": "Florence", "from_id": "user5550100",
         "text": ["Floods in ", {"type": "bold", "text": "Sylhet"}, " ", {"type": "mention_name", "text": "Florence"}]},
        {"id": 3, "type": "message", "from": "Florence", "text": "", "location_information": {"latitude": 24.9, "longitude": 91.87}},
        {"id": 4, "type": "message", "text": "", "location_information": 7},
    ]);
    let chat = format!(
        "{{\n \"name\": \"Florence\",\n \"type\": \"personal_chat\",\n \"id\": 5550100,\n \"messages\": {messages:#}}}"
    );
    let account = format!("{{\"about\": \"Your data from Telegram\", \"chats\": {{\"list\": [{chat}]}}}}");
    for export in [chat, account] {
        let run = Folder::new().write("result.json", export).run("parse result.json");
        assert_eq!((run.status, run.field("/text")), (1, json!(["Floods in Sylhet @…", ""])), "{}", run.err);
        assert_eq!(
            (&run.field("/time")[0], &run.field("/geometry/coordinates")[1]),
            (&json!("2024-03-05T10:00:00Z"), &json!([91.87, 24.9]))
        );
        assert!(!run.out.contains("Florence") && !run.out.contains("5550100"));
    }
}

#[test]
fn a_log_that_looks_like_a_chat_loses_no_line() {
    let log =
        "05/03/2024 14:22 - Fire: Chico\n05/03/2024 14:23 - Crash at Redding\n05/03/2024 14:24 - Paris: flooding\n";
    let folder = Folder::new();
    assert_eq!(folder.write("a.log", log).json("parse a.log")["text"], log);
    assert_eq!(folder.pipe(log, "parse").field("/text"), json!(Vec::from_iter(log.lines())));
    let guessed = folder.write("a.txt", log).run("parse a.txt");
    assert!(guessed.field("/text")[1] == "Crash at Redding" && guessed.err.contains("--input-format lines"));
}

#[test]
fn senders_and_the_apps_words_stay_out_in_any_locale() {
    let export = "15/03/2024, 2:21 alasiri - SYDNEY created group \"Relief: Lima\"\n\
                  15/03/2024, 2:22 alasiri - SYDNEY: [12/03, 10:01] Florence Austin: Floods <This message was edited>\n\
                  15/03/2024, 2:23 alasiri - SYDNEY: This message was deleted\n";
    let folder = Folder::new();
    let record = folder.write("WhatsApp.txt", export).json("parse WhatsApp.txt");
    assert_eq!((&record["text"], &record["time"]), (&json!("Floods"), &json!("15/03/2024, 2:22 alasiri")));
    folder.write("a.txt", "Sydney: Floods\n").assert_refuses("parse a.txt --input-format whatsapp", "no line opens");
}
