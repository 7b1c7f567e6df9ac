//! Reads an extract in OpenStreetMap's PBF format: a path goes in, and its blocks come out, or the place of its damage.

use std::fs::File;
use std::io::{Read, SeekFrom};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use osmpbf::{BlobError, BlobReader, BlobType, ErrorKind, PrimitiveBlock, RelMember, Relation};

use crate::progress::Progress;

/// After the length of its first header, a file names that header's type.
const SIGNATURE: &[u8] = b"\x0a\x09OSMHeader";
const KNOWN_FEATURES: [&str; 2] = ["OsmSchema-V0.6", "DenseNodes"];
const DAMAGED: &str = "it is damaged or cut short; download it again";

/// Whether the file is in PBF. One that is meant as an extract and is not is an error.
pub fn is_extract(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)
            .and_then(|file| file.take(512).read_to_end(&mut start))
            .with_context(|| path.display().to_string())?;
    }
    if start.get(4..).is_some_and(|rest| rest.starts_with(SIGNATURE)) {
        return Ok(true);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_other_form =
        [".osm", ".osm.gz", ".osm.bz2", ".o5m", ".pbf.gz", ".pbf.zip"].iter().any(|ending| name.ends_with(ending))
            || start.windows(5).any(|bytes| bytes == b"<osm ");
    if path.is_file() && is_other_form {
        bail!(
            "{}: extracts are read only as plain PBF; convert it with `osmium cat FILE -o city.osm.pbf`",
            path.display()
        );
    }
    ensure!(
        !(path.is_file() && name.ends_with(".pbf")),
        "{}: it has no header of OpenStreetMap's, so {DAMAGED}",
        path.display()
    );
    Ok(false)
}

/// Visits the blocks that `is_wanted` asks for, by their numbers in the file. The others are not unpacked.
pub fn blocks(
    path: &Path,
    stage: &str,
    is_wanted: impl Fn(usize) -> bool,
    mut visit: impl FnMut(usize, &PrimitiveBlock) -> Result<()>,
) -> Result<()> {
    let mut read = || {
        let (mut reader, size) = (BlobReader::seekable_from_path(path)?, path.metadata()?.len());
        let label = format!("Reading {stage} of {}", path.file_name().unwrap_or_default().display());
        let mut progress = Progress::new(label, "bytes", Some(size));
        let mut start = 0;
        for number in 0.. {
            let Some(blob) = reader.next() else { break };
            let damaged = |cause: &dyn std::fmt::Display| anyhow!("byte {start}: {DAMAGED} ({cause})");
            let blob = blob.map_err(|cause| damaged(&cause))?;
            match blob.get_type() {
                BlobType::OsmHeader => {
                    let header = blob.to_headerblock().map_err(|cause| match cause.kind() {
                        ErrorKind::Blob(BlobError::Empty) => {
                            anyhow!("it is not compressed with zlib; convert it with `osmium cat FILE -o city.osm.pbf`")
                        }
                        _ => damaged(&cause),
                    })?;
                    let unknown =
                        header.required_features().iter().find(|feature| !KNOWN_FEATURES.contains(&feature.as_str()));
                    if let Some(feature) = unknown {
                        bail!("it needs a reader of {feature:?}; take an ordinary extract, with no history");
                    }
                    ensure!(
                        !header.optional_features().iter().any(|feature| feature == "LocationsOnWays"),
                        "its ways carry their own points, which this cannot read; take the extract that it was made from"
                    );
                }
                BlobType::OsmData if is_wanted(number) => {
                    let block = blob.to_primitiveblock().map_err(|cause| damaged(&cause))?;
                    visit(number, &block).with_context(|| format!("byte {start}"))?;
                }
                BlobType::OsmData => {}
                // The format allows other types, but none is in use, and a block that is passed over loses its streets.
                BlobType::Unknown(_) => return Err(damaged(&"a block of no known type")),
            }
            let end = reader.seek_raw(SeekFrom::Current(0))?;
            progress.advance(end - start);
            start = end;
        }
        // The crate takes a few bytes of a further block for the end of the file.
        ensure!(start == size, "byte {start}: {DAMAGED}");
        Ok(())
    };
    read().with_context(|| path.display().to_string())
}

/// The crate panics on a member of no known type, so that is caught, and kept off the terminal.
pub fn members<'b>(relation: &'b Relation) -> Result<Vec<RelMember<'b>>> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let members = panic::catch_unwind(AssertUnwindSafe(|| relation.members().collect()));
    panic::set_hook(hook);
    members.map_err(|_| anyhow!("{DAMAGED} (relation {} has a member of no known type)", relation.id()))
}
