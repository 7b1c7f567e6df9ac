//! A folder of BRAT's standoff annotations goes in, `NAME.txt` with `NAME.ann` beside it, and its documents come out.

use std::collections::HashMap;
use std::path::Path;

use super::document::is_other_annotation;
use super::{Cause, Document, Error, Repairs, Toponym, read_text};

pub fn read(folder: &Path, repairs: &mut Repairs) -> Result<Vec<Document>, Error> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|cause| Cause::Io(cause).at(folder.display()))?;
    let mut files: Vec<_> = entries.iter().map(|entry| entry.path()).collect();
    // macOS leaves a hidden "._NAME.ann" beside each file that it copies.
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ann") && !stem(file).starts_with('.'));
    if files.is_empty() {
        return Err(Cause::NoBratFiles.at(folder.display()));
    }
    files.sort();
    files.iter().map(|file| document(file, repairs)).collect()
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn document(file: &Path, repairs: &mut Repairs) -> Result<Document, Error> {
    let annotations = read_text(file)?.replace("\r\n", "\n").replace('\r', "\n");
    let rows = (1..).zip(annotations.lines()).map(|(number, line): (u64, _)| {
        let mut columns = line.splitn(3, '\t');
        (format!("{}:{number}", file.display()), [(); 3].map(|()| columns.next().unwrap_or_default().trim()))
    });
    let (mut toponyms, mut indices) = (Vec::new(), HashMap::new());
    for (origin, [key, body, words]) in rows.clone().filter(|(_, [key, ..])| key.starts_with('T')) {
        let toponym = toponym(body, words).ok_or_else(|| Cause::BratLine.at(origin))?;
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
                toponym.point = repairs.point(Some(lat), Some(lon), &origin).map_err(|cause| cause.at(origin))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_runs_from_its_first_fragment_to_its_last() {
        let span = |body| toponym(body, "New York").map(|toponym| toponym.span);
        assert_eq!([span("Literal 2 10"), span("Literal 0 3;4 8")], [Some(2..10), Some(0..8)]);
        assert_eq!([span("Literal"), span("Literal 2"), span("Literal 2 x")], [None, None, None]);
    }

    #[test]
    fn a_heading_stays_only_if_it_is_annotated() {
        let without_heading = |span| {
            let mut document = Document::with_spans("TITLE: Lima LINK: x\nIn Lima", &[span]);
            remove_heading(&mut document);
            (document.text().len(), document.toponyms[0].span.clone())
        };
        assert_eq!([without_heading((23, 27)), without_heading((7, 11))], [(7, 3..7), (27, 7..11)]);
    }
}
