//! The configuration file.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::folder::{Folder, Run};

const SHIPPED: &str = include_str!("../../firmware-profiles/station.toml");

#[test]
fn every_setting_that_the_shipped_file_shows_is_read_and_flags_win() {
    let folder = Folder::new();
    let is_setting = |line: &&str| line.starts_with("[[") || line.split(' ').nth(1) == Some("=");
    let settings: Vec<_> = SHIPPED.lines().map(|line| line.trim_start_matches("# ")).filter(is_setting).collect();
    let settings = settings.join("\r\n").replace("\"/", "\"").replace("[\"srv/toposift/region.pack\"]", "[]");
    let settings = settings.replace("srv/toposift/region.pmtiles", "map.mbtiles").replace("mosquitto_pub", "true");
    crate::tiles::write_mbtiles(folder.write("station.toml", format!("\u{feff}{settings}")));
    folder
        .write("srv/toposift/camps.csv", "name,lat,lon\nCamp Zed,39.7,-121.8\n")
        .write("srv/toposift/not-places.txt", "Sylhet\n");
    folder.write("var/spool/toposift/a.txt", "Water at Camp Zed").write("var/log/pager.log", "Floods in Sylhet\n");
    folder.write("var/log/mesh.jsonl", "{\"payload\":{\"text\":\"mesh\"}}\n").write("typed.log", "typed\n");

    let mut station = folder.watch("typed.log --config station.toml");
    assert!(!station.address.ends_with(":8080"));
    station.token = Some(folder.read("token").trim().into());
    station.assert_holds(&["Water at Camp Zed", "Floods in Sylhet", "mesh", "typed"]);
    assert_eq!(folder.column::<String>("SELECT name FROM mentions"), ["Camp Zed"]);
}

#[test]
fn places_are_stored_in_the_language_that_the_file_asks_for() {
    let folder = Folder::new();
    folder.write("station.toml", "names = \"es\"").write("pager.log", "Floods in London\n");
    folder.watch("pager.log --config station.toml").assert_holds(&["Floods in London"]);
    assert_eq!(folder.column::<String>("SELECT name || ', ' || admin1 FROM mentions"), ["Londres, Inglaterra"]);
}

#[test]
fn a_mistake_is_an_error_that_names_the_file_and_the_key() {
    let folder = Folder::new();
    for (text, cause) in [
        ("retension = \"9d\"", "a.toml: unknown key \"retension\"; the keys here are store, retention"),
        ("retention = 30", "a.toml: invalid value '30' for 'retention <DURATION>': expected a number and s, m, h or d"),
        ("text-field = \"body\"", "a.toml: unknown key \"text-field\""),
        ("[[input]]\npath = \"a\"\nlisten = \"80\"", "a.toml: input 1: unknown key \"listen\""),
        (
            "[[input]]\nencoding = \"utf-8\"",
            "a.toml: input 1: the following required arguments were not provided: path",
        ),
        ("input = \"a\"", "under [[input]]"),
        ("store = station.gpkg", "a.toml: TOML parse error at line 1"),
        ("", "name a file or a folder"),
    ] {
        folder.write("a.toml", text).assert_refuses("watch --config a.toml", cause);
    }
    folder.assert_refuses("watch --config b.toml", "b.toml: No such file");
    folder.assert_refuses("watch --listen pager.log", "put paths before --listen");
}

#[test]
fn a_path_in_a_closed_folder_is_told_with_the_folder_and_the_remedy() {
    const NOBODY: u32 = 65534;
    let folder = Folder::new();
    folder.write("home/pi/pager.log", "Floods in Sylhet\n").write("home/pi/camps.csv", "name,lat,lon\nCamp Zed,1,2\n");
    std::os::unix::fs::symlink("home/pi/camps.csv", folder.path("camps.csv")).unwrap();
    let set_mode = |name, mode| fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    set_mode("home/pi", 0o600);
    let command = |arguments: &str| {
        let mut command = folder.command(arguments);
        // No folder is closed to root, and another user may not reach the program where it was built.
        if folder.path("").metadata().unwrap().uid() == 0 {
            set_mode("", 0o777);
            // A copy that this process wrote could still be open in another test's child, and so be busy.
            assert!(Command::new("cp").arg(command.get_program()).arg(folder.path("")).status().unwrap().success());
            command = Command::new(folder.path("toposift"));
            command.args(arguments.split(' ')).current_dir(folder.path("")).uid(NOBODY).gid(NOBODY);
        }
        command
    };
    let remedy = format!("`chmod o+x '{}'`", folder.path("home/pi").display());

    let refused = Run::of(command("watch pager.log --places camps.csv").output().unwrap());
    assert!(refused.status == 2 && refused.err.contains("camps.csv: permission denied"), "{}", refused.err);
    assert!(refused.err.contains("(mode 0700)") && refused.err.contains(&remedy), "{}", refused.err);

    let station =
        folder.spawn_command(command("watch home/pi/pager.log --commit-every 0s --listen 127.0.0.1:0")).ready();
    station.wait_for_log(&format!("{remedy}; waiting for it"));
    set_mode("home/pi", 0o701);
    station.assert_holds(&["Floods in Sylhet"]);
}
