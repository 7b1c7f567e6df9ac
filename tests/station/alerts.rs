//! What the store keeps of alerts, and how they end.

use serde_json::json;

use crate::folder::Folder;

const WARNING: &str = include_str!("../feeds/samples/warning.txt");
const STATEMENT: &str = include_str!("../feeds/samples/statement.txt");

#[test]
fn a_statement_ends_its_warning_whichever_comes_first() {
    for (first, count, second) in [(WARNING, 1, STATEMENT), (STATEMENT, 4, WARNING)] {
        let folder = Folder::new();
        let station = folder.write("in/a.txt", first).watch("in");
        station.wait_for(count);
        folder.write("in/b.txt", second);
        station.wait_for(5);
        let caveats: Vec<String> = folder.column("SELECT coalesce(caveat, event) FROM messages ORDER BY time, fid");
        assert_eq!(caveats, ["Superseded", "Cancel", "Severe Thunderstorm Warning", "Expired", "Blizzard Warning"]);
    }
}

#[test]
fn an_alerts_parts_and_particulars_are_stored_and_a_cancel_ends_them_all() {
    let info = |year: u32, response: &str| {
        format!(
            "<info><event>Flood</event><responseType>{response}</responseType><expires>{year}-01-01T00:00:00Z</expires><headline>Floods in Sylhet</headline><instruction>Go uphill</instruction></info>"
        )
    };
    let alert = |id: &str, kind: &str, rest: &str| {
        format!("<alert><identifier>{id}</identifier><status>Actual</status><msgType>{kind}</msgType>{rest}</alert>")
    };
    let folder = Folder::new();
    let infos = [info(2098, "Evacuate"), info(2068, "Evacuate"), info(2068, "AllClear")].concat();
    let station = folder.write("in/a.cap", alert("a", "Alert", &infos)).watch("in");
    station.wait_for(3);
    assert_eq!(folder.column::<String>("SELECT instruction FROM live"), ["Go uphill"; 2]);
    folder.write("in/c.cap", alert("c", "Cancel", "<references>x,a,2024</references>"));
    station.wait_for(4);
    let run = folder.run("export");
    assert_eq!(run.field("/caveat"), json!(["Cancelled", "Cancelled", "All clear", "Cancel"]));
    assert_eq!(run.field("/event")[0], "Flood");
    assert!(!folder.run("export --output-format cot").out.contains("callsign"));
}

#[test]
fn the_log_quotes_no_coordinates_of_a_message() {
    let folder = Folder::new();
    folder.write("in/a.csv", "text,lat,lon\nHelp,123.4567,76.5432\n");
    let station = folder
        .write("in/a.cap", "<alert><info><area><circle>98.7654,76.5432 1</circle></area></info></alert>")
        .watch("in");
    station.wait_for(2);
    let log = station.stop();
    assert!(
        log.contains("geometry is left out")
            && !["4567", "5432", "7654"].iter().any(|digits| log.contains(&format!(".{digits}"))),
        "{log}"
    );
}
