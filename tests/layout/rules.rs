//! Takes the files of `src/`, and gives each way in which they break the layout of docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::Source;

/// From the top down. A module may import those in later rows, and those in its own row if that makes no circle.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["station"],
    &["eval", "bench", "bindings"],
    &["read", "write"],
    &["record"],
    &["internals"],
    &["engine"],
    &["resolver"],
    &["tagger"],
    &["phrases"],
    &["gazetteer"],
    &["language"],
    &["text", "geo", "pack"],
];
const ONLY_FOR_CLI: [&str; 4] = ["anyhow", "clap", "clap_complete", "clap_mangen"];
const MAY_BE_UNSAFE: [&str; 3] = ["pack/map.rs", "geo/simd/", "tagger/product.rs"];

/// Each file's code, by its path under `src/`.
pub type Files = BTreeMap<String, String>;
/// Each fault, with the files that have it.
pub type Faults = BTreeMap<String, BTreeSet<String>>;
/// Each pair of an importing and an imported module, with the files that do it.
type Imports<'f> = BTreeMap<(&'f str, String), BTreeSet<String>>;

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

fn module_path(file: &str) -> Vec<String> {
    let parts = file.trim_end_matches(".rs").split('/').filter(|part| !["mod", "lib", "main"].contains(part));
    ["crate"].into_iter().chain(parts).map(String::from).collect()
}

/// The module that each name at the crate's root comes from.
fn re_exports(root: &str) -> BTreeMap<String, String> {
    let paths = Source::new(root, &module_path("lib.rs")).paths.into_iter();
    paths.filter_map(|path| Some((path.name, path.segments.into_iter().find(|each| each != "crate")?))).collect()
}

fn leads_to(imports: &Imports, from: &str, to: &str) -> bool {
    let mut reached = vec![from];
    let mut at = 0;
    while let Some(&module) = reached.get(at) {
        for (importer, imported) in imports.keys() {
            if *importer == module && layer(imported) == layer(to) && !reached.contains(&imported.as_str()) {
                reached.push(imported);
            }
        }
        at += 1;
    }
    reached.contains(&to)
}

pub fn faults(files: &Files) -> Faults {
    let re_exports = re_exports(&files["lib.rs"]);
    let (mut faults, mut imports) = (Faults::new(), Imports::new());
    for (file, code) in files {
        let mut note = |fault: String| faults.entry(fault).or_default().insert(file.clone());
        let module = file.split(['/', '.']).next().unwrap();
        let source = Source::new(code, &module_path(file));
        let is_unsafe = source.words.contains("unsafe") || source.words.contains("unsafe_code");
        if is_unsafe && !MAY_BE_UNSAFE.iter().any(|allowed| file.starts_with(allowed)) {
            note(format!("{file} allows unsafe"));
        }
        let is_root = module == "lib" || module == "main";
        if !is_root && layer(module).is_none() {
            note(format!("{module} is in no layer"));
        }
        for path in &source.paths {
            match &path.segments[..] {
                [name, ..] if module != "cli" && ONLY_FOR_CLI.contains(&name.as_str()) => {
                    note(format!("{module} uses {name}"));
                }
                [root, name, ..] if root == "crate" && !is_root => {
                    let imported = re_exports.get(name).filter(|_| layer(name).is_none()).unwrap_or(name);
                    imports.entry((module, imported.clone())).or_default().insert(file.clone());
                }
                _ => {}
            }
        }
    }

    for ((module, imported), importing_files) in imports.iter().filter(|((module, imported), _)| module != imported) {
        let fault = match layer(imported) {
            None => "which is in no layer",
            above if above < layer(module) => "which is above it",
            beside if beside == layer(module) && leads_to(&imports, imported, module) => "in a circle",
            _ => continue,
        };
        faults.insert(format!("{module} imports {imported}, {fault}"), importing_files.clone());
    }

    let lines_under = |folder: &str| -> usize {
        files.iter().filter(|(file, _)| file.starts_with(folder)).map(|(_, code)| code.lines().count()).sum()
    };
    let (cli, all) = (lines_under("cli/"), lines_under(""));
    if cli * 8 > all {
        faults.insert("cli is over an eighth of src".into(), [format!("{cli} of {all} lines")].into());
    }
    faults
}
