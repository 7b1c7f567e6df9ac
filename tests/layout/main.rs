//! Holds `src/` to its layout: imports point down, clap and anyhow stay in a small `cli`, and `unsafe` stays put.

mod rules;
mod source;

use std::fs;
use std::path::Path;

use rules::{Files, faults};

fn read_rust(root: &Path, folder: &Path, files: &mut Files) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            read_rust(root, &path, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
            files.insert(name, fs::read_to_string(&path).unwrap());
        }
    }
}

#[test]
fn the_source_keeps_its_layout() {
    let (root, mut files) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Files::new());
    read_rust(&root, &root, &mut files);
    let found = faults(&files);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn unsafe_is_denied_in_every_package() {
    let manifest = |folder| fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join("Cargo.toml"));
    assert!(manifest(".").unwrap().contains("\nunsafe_code = \"deny\"\n"));
    for folder in [".", "gazetteer-build", "models/training/bridge"] {
        assert!(manifest(folder).unwrap().contains("[lints]\nworkspace = true"), "{folder}");
    }
}

/// The faults of a crate of eight lines, with these files added.
fn faults_with(added: &[(&str, &str)]) -> Vec<String> {
    let root = "pub use engine::{Engine, Mention as Found};\npub use geo::Point;".to_owned() + &"\n".repeat(7);
    let added = added.iter().map(|&(file, code)| (file.to_owned(), code.to_owned()));
    faults(&added.chain([("lib.rs".into(), root)]).collect()).into_keys().collect()
}

#[test]
fn an_upward_import_is_seen_however_it_is_written() {
    for (file, code) in [
        ("tagger/mod.rs", "use crate::engine::Engine;"),
        ("tagger/mod.rs", "use super::engine;"),
        ("tagger/rules/edges.rs", "use super::super::super::engine::*;"),
        ("tagger/mod.rs", "mod inner { use super::super::engine; }"),
        ("tagger/mod.rs", "use crate::{geo::{Point, simd}, engine::{self, Parser},};"),
        ("tagger/mod.rs", "use {std::fmt, crate::engine};"),
        ("tagger/mod.rs", "fn f(parser: Vec<crate::engine::Parser>) {}"),
        ("tagger/mod.rs", "fn f() { assert!(Vec::<u8>::from(crate::engine::NAME).is_empty()) }"),
        ("tagger/mod.rs", "use crate::{Engine, Point};"),
        ("tagger/mod.rs", "fn f(found: &crate::Found) {}"),
    ] {
        assert_eq!(faults_with(&[(file, code)]), ["tagger imports engine, which is above it"], "{code}");
    }
}

#[test]
fn other_faults_are_seen() {
    for (file, code, fault) in [
        ("read/mod.rs", "use anyhow::Result;", "read uses anyhow"),
        ("read/mod.rs", "use anyhow as errors;", "read uses anyhow"),
        ("read/mod.rs", "#[derive(Clone, ::clap::Args)] struct Flags;", "read uses clap"),
        ("read/mod.rs", "use crate::*;", "read imports *, which is in no layer"),
        ("read/mod.rs", "#![allow(unsafe_code)]", "read/mod.rs allows unsafe"),
        ("loose.rs", "", "loose is in no layer"),
        ("cli/mod.rs", "\n\n", "cli is over an eighth of src"),
    ] {
        assert_eq!(faults_with(&[(file, code)]), [fault]);
    }
    let chain = [("text/mod.rs", "use crate::Point;"), ("geo/mod.rs", "use crate::pack;")];
    assert_eq!(faults_with(&chain), [""; 0]);
    assert_eq!(
        faults_with(&[chain[0], chain[1], ("pack/mod.rs", "use super::text;")]),
        ["geo imports pack, in a circle", "pack imports text, in a circle", "text imports geo, in a circle"]
    );
}

#[test]
fn what_the_layout_allows_is_no_fault() {
    let allowed = [
        ("cli/mod.rs", "use {anyhow::Result, crate::Engine};"),
        ("tagger/rules/mod.rs", "use super::engine; pub(crate) use crate::{Point, tagger::Block};"),
        ("text/mod.rs", "/// See [`crate::Engine`], which is not unsafe.\nconst NOTE: &str = \"clap::Args\";"),
        ("geo/simd/neon.rs", "unsafe fn f() {}"),
    ];
    assert_eq!(faults_with(&allowed), [""; 0]);
}
