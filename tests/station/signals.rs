//! SIGHUP, and what the station tells systemd.

use std::os::unix::net::UnixDatagram;

use crate::folder::Folder;
use crate::running::wait_until;

#[test]
fn sighup_takes_new_settings_and_lists_and_keeps_the_old_when_they_are_bad() {
    let folder = Folder::new();
    let settings = "places = 'camps.csv'\n[[input]]\npath = 'a.log'\n";
    folder.write("station.toml", settings).write("camps.csv", "name,lat,lon\nCamp Zed,39.7,-121.8\n");
    let station = folder
        .write("a.log", "Water at Camp Zed\n")
        .write("b.log", "Food at Camp Yew\n")
        .watch("--config station.toml");
    station.wait_for(1);
    folder
        .write("station.toml", format!("{settings}[[input]]\npath = 'b.log'\n"))
        .append("camps.csv", "Camp Yew,39.8,-121.9\n");
    station.signal("HUP");
    station.wait_for(2);
    assert!(station.request("POST /parse", &[], b"Tents at Camp Yew").body.contains("39.8"));

    for (count, (file, content, cause)) in
        (3..).zip([("camps.csv", "no columns\n", "camps.csv"), ("station.toml", "stor = 1", "unknown key")])
    {
        folder.write(file, content);
        station.signal("HUP");
        wait_until(|| station.get("/health")["refusals"][0]["message"].to_string().contains(cause), || station.log());
        folder.append("b.log", "Doctor at Camp Yew\n");
        station.wait_for(count);
    }
    assert_eq!(folder.column::<String>("SELECT name FROM mentions"), ["Camp Zed", "Camp Yew", "Camp Yew", "Camp Yew"]);
    assert_eq!(station.stop().matches("reloaded").count(), 1);
}

#[test]
fn sighup_stores_the_batch_and_a_pack_that_was_written_over_stays_in_use() {
    let folder = Folder::new();
    folder.write("region.pack", include_bytes!("../../models/world.pack")).write("a.log", "first\n");
    let station =
        folder.spawn("watch a.log --no-world --gazetteer region.pack --commit-every 1h --listen 127.0.0.1:0").ready();
    station.wait_for(1);
    folder.write("region.pack", "cut short").append("a.log", "Floods in Sylhet\n");
    wait_until(|| station.get("/health")["records"]["waiting"] == 1, || station.log());
    station.signal("HUP");
    station.wait_for_log("region.pack: ");
    assert_eq!(folder.column::<String>("SELECT country FROM mentions"), ["BD"]);
    assert!(station.request("POST /parse", &[], b"Floods in Kisumu").body.contains("\"KE\""));
}

#[test]
fn systemd_hears_that_it_is_ready_and_is_fed_only_while_intake_goes_on() {
    let folder = Folder::new();
    let systemd = UnixDatagram::bind(folder.path("notify")).unwrap();
    let mut command = std::process::Command::new("sh");
    command.args([
        "-c",
        "WATCHDOG_PID=$$ exec \"$0\" watch a.log --listen 127.0.0.1:0",
        env!("CARGO_BIN_EXE_toposift"),
    ]);
    command.current_dir(folder.path("")).env("NOTIFY_SOCKET", folder.path("notify")).env("WATCHDOG_USEC", "200000");
    let station = folder.write("a.log", "").spawn_command(command).ready();
    let hear = || {
        let mut message = [0; 64];
        systemd.recv(&mut message).ok().map(|length| String::from_utf8_lossy(&message[..length]).trim().to_owned())
    };
    assert_eq!([hear().unwrap(), hear().unwrap()], ["READY=1", "WATCHDOG=1"]);

    systemd.set_nonblocking(true).unwrap();
    folder.replace("station.gpkg", "not a store ".repeat(99));
    wait_until(|| std::iter::from_fn(hear).count() == 0 && station.log().contains("not a database"), || station.log());
    while hear().is_some() {}
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(hear(), None);
    folder.remove("station.gpkg");
    wait_until(|| hear().is_some(), || station.log());
}
