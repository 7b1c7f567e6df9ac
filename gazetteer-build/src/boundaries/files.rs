//! Finds the layers in a file: a Shapefile, a GeoJSON file, or a zip file with any number of either.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use toposift_packs::Polygon;
use zip::ZipArchive;

use super::{features, fields, shapefiles};

/// A layer is held in memory whole. The Shapefile format has the same limit.
const MAX_FILE_BYTES: u64 = 2 << 30;
/// How far into a GeoJSON file its first feature's fields may be.
const HEAD_BYTES: u64 = 8 << 20;
const GEOJSON: [&str; 2] = ["geojson", "json"];
/// Those that a shell's `*` brings with a Shapefile.
const SIDECARS: [&str; 9] = ["dbf", "shx", "prj", "cpg", "sbn", "sbx", "qix", "qmd", "xml"];
const OTHER_FORMATS: [&str; 5] = ["gpkg", "fgb", "gdb", "gdbtable", "topojson"];

pub struct Feature {
    /// In lower case, each with its value as text. Empty ones are left out.
    pub fields: Vec<(String, String)>,
    /// Empty for a point or a line.
    pub polygons: Result<Vec<Polygon>, Flaw>,
}

/// Why one feature cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("{0}, {1} is no longitude and latitude")]
    OffTheGlobe(f64, f64),
    #[error("its polygon has fewer than three corners")]
    Flat,
    #[error("it is no GeoJSON feature: {0}")]
    Malformed(serde_json::Error),
}

pub struct Layer {
    /// The file, and its member if it has any.
    pub label: String,
    pub features: Vec<Feature>,
}

/// The cause is in the layer's reader, and the remedy needs its path.
#[derive(Debug, thiserror::Error)]
pub enum Convertible {
    #[error("its coordinates are in {0}, and not in WGS 84 degrees")]
    OtherSystem(String),
    #[error("{0}, {1} is no longitude and latitude, and it does not say what its coordinates are in")]
    UnknownSystem(f64, f64),
    #[error("{0}")]
    Other(String),
}

fn extension(name: impl AsRef<Path>) -> String {
    name.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_geojson(name: impl AsRef<Path>) -> bool {
    GEOJSON.contains(&extension(name).as_str())
}

fn members(path: &Path) -> Option<(ZipArchive<File>, Vec<String>)> {
    let archive = ZipArchive::new(File::open(path).ok().filter(|_| path.is_file())?).ok()?;
    let mut names: Vec<String> =
        archive.file_names().flatten().filter(|name| !name.starts_with("__MACOSX/")).map(String::from).collect();
    // Of two layers with the same areas the first is kept, and a simplified one has the longer name.
    names.sort_by_key(|name| (Path::new(name).with_extension("").as_os_str().len(), name.clone()));
    Some((archive, names))
}

/// In lower case.
fn head(path: &Path) -> String {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    String::from_utf8_lossy(&head).to_lowercase()
}

pub fn has_polygons(path: &Path) -> bool {
    is_geojson(path) && path.is_file() && head(path).contains("polygon\"")
}

/// Takes the files of boundaries out of `paths`. Other GeoJSON is a list of places, unless `has_flags`.
pub fn take_from(paths: &mut Vec<PathBuf>, has_flags: bool) -> Vec<PathBuf> {
    let is_layer = |name: &Path| extension(name) == "shp" || OTHER_FORMATS.contains(&extension(name).as_str());
    let is_plainly = |path: &PathBuf| {
        let has_layers =
            |names: Vec<String>| names.iter().any(|name| is_layer(name.as_ref()) || extension(name) == "geojson");
        is_layer(path)
            || has_polygons(path) && (has_flags || head(path).split('"').any(fields::is_known))
            || members(path).is_some_and(|(_, names)| has_layers(names))
    };
    let plain: Vec<PathBuf> = paths.iter().filter(|path| is_plainly(path)).cloned().collect();
    if plain.is_empty() {
        return plain;
    }
    paths.retain(|path| !SIDECARS.contains(&extension(path).as_str()));
    paths.extract_if(.., |path| plain.contains(path) || is_geojson(path)).collect()
}

fn read_whole(file: impl Read, size: u64) -> Result<Vec<u8>> {
    ensure!(size <= MAX_FILE_BYTES, "it has {size} bytes, and the limit is 2 GiB; cut it with `ogr2ogr -spat`");
    let mut bytes = Vec::new();
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `sibling` gives the file of the layer's name with another extension, in either case.
fn read_layer(name: &Path, sibling: &mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>) -> Result<Vec<Feature>> {
    let features = match extension(name).as_str() {
        "shp" => shapefiles::read(sibling)?,
        own if is_geojson(name) => features::read(&sibling(own)?.context("there is no such file")?)?,
        _ => bail!(Convertible::Other("only Shapefiles and GeoJSON are read".into())),
    };
    let off_the_globe = Vec::from_iter(features.iter().filter_map(|feature| match feature.polygons {
        Err(Flaw::OffTheGlobe(x, y)) => Some(Convertible::UnknownSystem(x, y)),
        _ => None,
    }));
    let are_most = 2 * off_the_globe.len() > features.len();
    off_the_globe.into_iter().find(|_| are_most).map_or(Ok(features), |cause| Err(cause.into()))
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// `source` is the layer's path as GDAL takes it.
fn with_remedy(error: anyhow::Error, source: &str) -> anyhow::Error {
    let from = match error.downcast_ref() {
        Some(Convertible::UnknownSystem(..)) => "put its EPSG code for NNNN in `ogr2ogr -s_srs EPSG:NNNN",
        Some(_) => "convert it with `ogr2ogr",
        None => return error,
    };
    let target = if extension(source) == "shp" || is_geojson(source) {
        "wgs84.geojson"
    } else {
        "-lco ENCODING=UTF-8 wgs84.shp.zip"
    };
    anyhow!("{error}; {from} -t_srs EPSG:4326 {target} {}`", quoted(source))
}

pub fn layers(path: &Path, visit: &mut dyn FnMut(Layer) -> Result<()>) -> Result<()> {
    let label = path.display().to_string();
    let Some((mut archive, names)) = members(path) else {
        let mut sibling = |wanted: &str| {
            let paths = [path.into(), path.with_extension(wanted), path.with_extension(wanted.to_uppercase())];
            let found = paths.into_iter().find(|path: &PathBuf| extension(path) == wanted && path.is_file());
            found.map(|path| read_whole(File::open(&path)?, path.metadata()?.len())).transpose()
        };
        let features = read_layer(path, &mut sibling).map_err(|error| with_remedy(error, &label))?;
        return visit(Layer { label, features });
    };
    // Metadata comes as .json beside the layers.
    let layers: Vec<_> = names.iter().filter(|name| ["shp", "geojson"].contains(&extension(name).as_str())).collect();
    if layers.is_empty() {
        let cause = Convertible::Other("it holds no Shapefile and no GeoJSON".into());
        return Err(with_remedy(cause.into(), &format!("/vsizip/{label}")));
    }
    for name in layers {
        let mut sibling = |wanted: &str| {
            let wanted = Path::new(name).with_extension(wanted);
            let Some(found) = names.iter().find(|other| wanted.as_os_str().eq_ignore_ascii_case(other)) else {
                return Ok(None);
            };
            let member = archive.by_name(found)?;
            let size = member.size();
            read_whole(member, size).map(Some)
        };
        let features = read_layer(name.as_ref(), &mut sibling);
        let features = features.map_err(|error| with_remedy(error, &format!("/vsizip/{label}/{name}")));
        visit(Layer { label: format!("{label}: {name}"), features: features.with_context(|| name.clone())? })?;
    }
    Ok(())
}
