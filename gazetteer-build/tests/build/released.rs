//! Every flag of `toposift-gazetteer` 0.1.0 stays accepted. Nothing is ever taken from the list.

use std::process::Command;

const RELEASED: &[&str] = &[
    "--version",
    "-V",
    "-h",
    "build -h",
    "build one.zip two.txt -o out.pack",
    "build --output out.pack",
    "build --credit one --credit two",
    "build --scope Nepal",
    "build --countries NP,ht --countries IN",
    "build --bbox -80,-26.3,88.3,30.5",
    "build --classes A,H,L,P,R,S,T,U,V,p",
    "build --min-population 500",
    "build --languages en,nep,zh-CN",
    "build --max-size 500kB",
    "build --max-size 20MB",
    "build --max-size 1.5GB",
    "build --max-size 16MiB",
    "build --profile pi-zero",
    "build --profile pi-2",
    "build --profile pi-zero-2w",
    "build --profile pi-4",
    "build --profile pi-5",
    "build --download NP,HT",
    "build --download all",
    "build --download NP --mirror https://mirror.example/dump",
    "build --download NP --cache folder",
];

/// `--help` ends the run once the flags before it are parsed, so that nothing is read, written or fetched.
fn is_accepted(arguments: &str) -> bool {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toposift-gazetteer"));
    command.args(arguments.split(' ')).arg("--help").output().unwrap().status.success()
}

#[test]
fn every_released_flag_is_accepted() {
    let refused: Vec<_> = RELEASED.iter().filter(|arguments| !is_accepted(arguments)).collect();
    assert!(refused.is_empty(), "no longer accepted: {refused:#?}");
}

#[test]
fn help_does_not_hide_a_refusal() {
    for arguments in ["gone", "build --gone", "build --classes X", "build --profile gone"] {
        assert!(!is_accepted(arguments), "{arguments}");
    }
}
