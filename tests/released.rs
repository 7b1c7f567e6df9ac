//! What was released stays accepted: the flags of `toposift`, and the crate's features.
#![cfg(feature = "station")]

mod folder;

use folder::Folder;

/// Each way to read a line in which a word may be `this|that`.
fn spellings(line: &str) -> Vec<String> {
    let mut spellings = vec![String::new()];
    for word in line.split(' ') {
        let longer = |start: &String| Vec::from_iter(word.split('|').map(|choice| format!("{start} {choice}")));
        spellings = spellings.iter().flat_map(longer).collect();
    }
    spellings
}

/// `--help` ends the run once the flags before it are parsed, so that nothing is read, written or served.
fn is_accepted(folder: &Folder, arguments: &str) -> bool {
    let run = folder.run(&format!("{arguments} --help"));
    run.status == 0 && run.out.contains("Usage: toposift")
}

#[test]
fn every_released_flag_is_accepted() {
    let (mut commands, mut tried) = (Vec::new(), Vec::new());
    for line in include_str!("data/v1-flags.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            commands = heading.trim_end_matches(']').split(' ').collect();
            continue;
        }
        for flags in spellings(line) {
            tried.extend(commands.iter().map(|command| format!("{command}{flags}")));
        }
    }
    tried.push("--profile pi-4 parse".into());
    let folder = Folder::new();
    let refused: Vec<_> = tried.iter().filter(|arguments| !is_accepted(&folder, arguments)).collect();
    assert!(refused.is_empty(), "no longer accepted: {refused:#?}");
    assert!(tried.contains(&"bench --input-format rdf".into()));
    for arguments in ["--version", "-V", "-h", "help", "help parse"] {
        assert_eq!(folder.run(arguments).status, 0, "{arguments}");
    }
}

#[test]
fn help_does_not_hide_a_refusal() {
    let folder = Folder::new();
    for arguments in [
        "gone",
        "parse --gone",
        "parse --input-format gone",
        "parse --profile gone",
        "watch --retention gone",
        "eval --align=gone",
        "near -12 -77 --gone",
        "completions gone",
    ] {
        assert!(!is_accepted(&folder, arguments), "{arguments}");
    }
}

#[test]
fn every_released_cargo_feature_is_there() {
    let manifest: toml::Table = include_str!("../Cargo.toml").parse().unwrap();
    let features = manifest["features"].as_table().unwrap();
    for feature in ["cli", "station", "internals", "profiles"] {
        assert!(features.contains_key(feature), "{feature}");
    }
    for feature in ["cli", "station"] {
        assert!(features["default"].as_array().unwrap().contains(&feature.into()), "{feature}");
    }
}
