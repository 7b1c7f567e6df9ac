//! The short form of the trial in benches/station.py.

use std::fs;
use std::time::Duration;

use crate::folder::Folder;

#[test]
fn each_message_is_stored_once_however_it_is_killed_and_the_log_rotated() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    folder.write("logs/pager.log", "").write("sms/.keep", "");
    let (mut sent, mut rotations, mut has_unseen_copy) = (Vec::new(), 0, false);
    for kill in 0..16 {
        // A copy is stored twice if the log is rotated again before a station has seen it, as docs/station.md says.
        if has_unseen_copy && kill % 2 == 0 {
            let station = folder.watch("logs/pager.log sms");
            station.assert_holds(&sent);
            station.stop();
            has_unseen_copy = false;
        }
        let station = folder.spawn("watch logs/pager.log sms --commit-every 0s");
        // Most kills are to come while it works, however slowly it starts.
        if kill % 4 != 0 {
            station.wait_for_log("watching");
        }
        for _ in 0..random.usize(1..6) {
            let lines = (sent.len()..).take(random.usize(1..40)).map(|number| format!("{number}: floods in Sylhet"));
            let lines: Vec<_> = lines.collect();
            let burst = lines.join("\n") + "\n";
            let (start, end) = burst.split_at(random.usize(..burst.len()));
            folder.append("logs/pager.log", start).write(&format!("sms/{}.txt", sent.len()), "help");
            std::thread::sleep(Duration::from_millis(random.u64(..120)));
            folder.append("logs/pager.log", end);
            sent.extend(lines.into_iter().chain(["help".into()]));

            let rotated = format!("logs/pager.log.{rotations}");
            let way = random.u8(..5);
            match way {
                _ if has_unseen_copy => continue,
                0 => folder.rename("logs/pager.log", &rotated),
                1 => folder.rename("logs/pager.log", &rotated).compress(&rotated),
                2 => {
                    folder.write(&rotated, fs::read(folder.path("logs/pager.log")).unwrap()).write("logs/pager.log", "")
                }
                _ => continue,
            };
            rotations += 1;
            has_unseen_copy = way > 0;
        }
    }
    assert!(rotations > 8);
    let station = folder.watch("logs/pager.log sms");
    station.assert_holds(&sent);
    let health = station.get("/health");
    station.stop();
    assert_eq!(folder.column::<String>("PRAGMA integrity_check"), ["ok"]);
    assert_eq!(folder.column::<i64>("SELECT count(*) FROM mentions"), [health["mentions"].as_i64().unwrap()]);
}
