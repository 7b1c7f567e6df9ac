//! A folder of BRAT's standoff annotations: `NAME.txt`, and `NAME.ann` beside it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Document, Repairs, Toponym, is_other_annotation, read_text};

pub fn read(folder: &Path, repairs: &mut Repairs) -> Result<Vec<Document>> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut files: Vec<_> = entries.context(folder.display().to_string())?.iter().map(|entry| entry.path()).collect();
    // macOS leaves a hidden "._NAME.ann" beside each file that it copies.
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ann") && !stem(file).starts_with('.'));
    ensure!(!files.is_empty(), "{}: the folder has no BRAT .ann files", folder.display());
    files.sort();
    files.iter().map(|file| document(file, repairs)).collect()
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn document(file: &Path, repairs: &mut Repairs) -> Result<Document> {
    let annotations = read_text(file)?.replace("\r\n", "\n").replace('\r', "\n");
    let rows = (1..).zip(annotations.lines()).map(|(number, line): (u64, _)| {
        let mut columns = line.splitn(3, '\t');
        (format!("{}:{number}", file.display()), [(); 3].map(|()| columns.next().unwrap_or_default().trim()))
    });
    let (mut toponyms, mut indices) = (Vec::new(), HashMap::new());
    for (origin, [key, body, words]) in rows.clone().filter(|(_, [key, ..])| key.starts_with('T')) {
        let toponym =
            toponym(body, words).with_context(|| format!("{origin}: expected ID<tab>TYPE START END<tab>TEXT"))?;
        if !body.split(' ').next().is_some_and(is_other_annotation) {
            indices.insert(key, toponyms.len());
            toponyms.push(toponym);
        }
    }
    for (origin, [key, body, note]) in rows {
        let words: Vec<_> = body.split(' ').collect();
        let Some(toponym) = words.get(1).and_then(|target| Some(&mut toponyms[*indices.get(target)?])) else {
            continue;
        };
        if key.starts_with('N') {
            let reference = words.get(2).and_then(|reference| reference.split_once(':'));
            let id = reference.filter(|(database, _)| database.eq_ignore_ascii_case("geonames"));
            toponym.geonameid = id.and_then(|(_, id)| id.parse().ok()).or(toponym.geonameid);
        } else if key.starts_with('#') {
            // A note is an id, coordinates, or the annotator's remark.
            toponym.geonameid = note.parse().ok().or(toponym.geonameid);
            if let Some((Ok(lat), Ok(lon))) = note.split_once(',').map(|(a, b)| (a.trim().parse(), b.trim().parse())) {
                toponym.point = repairs.point(Some(lat), Some(lon), &origin)?;
            }
        }
    }
    let text = Some(read_text(&file.with_extension("txt"))?);
    Ok(Document { id: stem(file), text, toponyms, origin: file.display().to_string(), ..Document::default() })
}

/// A span in fragments, "0 5;6 10", runs from the first to the last.
fn toponym(body: &str, words: &str) -> Option<Toponym> {
    let (label, offsets) = body.split_once(' ').filter(|_| !words.is_empty())?;
    let mut offsets = offsets.split([' ', ';']).map(str::parse);
    let span = offsets.next()?.ok()?..offsets.next_back()?.ok()?;
    Some(Toponym { span, words: Some(words.into()), ..Toponym::labelled(label) })
}

/// GeoWebNews starts each text with a line for its annotators, which its XML leaves out.
pub fn remove_heading(document: &mut Document) {
    let Some((heading, body)) = document.text().split_once('\n') else { return };
    let len = heading.len() + 1;
    let is_annotated = document.toponyms.iter().any(|toponym| toponym.span.start < len);
    if heading.starts_with("TITLE: ") && heading.contains(" LINK: ") && !is_annotated {
        document.text = Some(body.into());
        for Toponym { span, .. } in &mut document.toponyms {
            *span = span.start - len..span.end - len;
        }
    }
}
