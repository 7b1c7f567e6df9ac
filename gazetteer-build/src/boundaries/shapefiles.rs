//! Reads a Shapefile: its .shp, .dbf, .prj and .cpg go in, and features come out.

use std::io::{Cursor, Read, Seek};

use anyhow::{Context, Result, bail, ensure};
use shapefile::dbase::encoding::EncodingRs;
use shapefile::dbase::{ErrorKind, FieldError, FieldIterator, FieldValue, NamedValue, ReadableRecord, ReaderBuilder};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::files::{Convertible, Feature};
use super::rings;

/// Datums that are within a few metres of WGS 84, as the start of a .prj names them.
const NEAR_ENOUGH: [&str; 9] =
    ["wgs1984", "wgs84", "nad83", "northamerican1983", "etrs", "sirgas", "gda", "nzgd2000", "itrf"];

fn check_system(wkt: &str) -> Result<()> {
    let name = wkt.split('"').nth(1).unwrap_or("another system");
    let plain: String = wkt.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
    let is_in_degrees = plain.starts_with("geogc") && NEAR_ENOUGH.iter().any(|datum| plain.contains(datum));
    // A local datum may state its shift to WGS 84.
    let is_shifted = plain.contains("towgs84") && !plain.contains("towgs84000");
    ensure!(plain.is_empty() || is_in_degrees && !is_shifted, Convertible::OtherSystem(name.into()));
    Ok(())
}

/// With no .cpg, the table's header names its code page, or else it is UTF-8.
fn table_reader(code_page: Option<Vec<u8>>) -> Result<ReaderBuilder> {
    let label =
        String::from_utf8_lossy(&code_page.unwrap_or_default()).trim_matches(['\u{feff}', '\r', '\n', ' ']).to_owned();
    if label.is_empty() {
        return Ok(ReaderBuilder::new());
    }
    // Esri writes "1252", "ANSI 1252" or "88591".
    let number = label.trim_start_matches("ANSI ");
    let labels = [label.clone(), format!("windows-{number}"), format!("iso{number}"), number.replace("65001", "utf-8")];
    let encoding = labels.iter().find_map(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    let encoding =
        encoding.ok_or_else(|| Convertible::Other(format!("its .cpg names the unknown encoding {label:?}")))?;
    Ok(ReaderBuilder::new().with_encoding(EncodingRs::from(encoding)))
}

/// All that follows the header.
fn texts_of(dbf: &[u8]) -> &[u8] {
    dbf.get(8..10)
        .and_then(|length| dbf.get(usize::from(u16::from_le_bytes([length[0], length[1]]))..))
        .unwrap_or_default()
}

/// A row's texts and numbers.
struct Fields(Vec<(String, String)>);

impl ReadableRecord for Fields {
    fn read_using<S: Read + Seek, M: Read + Seek>(fields: &mut FieldIterator<S, M>) -> Result<Fields, FieldError> {
        // An empty date is often written as zeros, and an empty number as asterisks, which the crate refuses.
        let may_be_name =
            |error: &FieldError| matches!(error.kind(), ErrorKind::IoError(_) | ErrorKind::StringDecodeError(_));
        let read: Vec<_> =
            fields.filter(|field| field.as_ref().err().is_none_or(may_be_name)).collect::<Result<_, _>>()?;
        Ok(Fields(
            read.into_iter()
                .filter_map(|NamedValue { name, value }| Some((name.to_lowercase(), text(value)?)))
                .collect(),
        ))
    }
}

fn text(value: FieldValue) -> Option<String> {
    match value {
        FieldValue::Character(text) => text,
        FieldValue::Numeric(number) => number.map(|number| number.to_string()),
        FieldValue::Float(number) => number.map(|number| number.to_string()),
        FieldValue::Integer(number) => Some(number.to_string()),
        FieldValue::Double(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The outer rings, and the holes.
fn positions<P: HasXY>(rings: &[PolygonRing<P>]) -> [Vec<Vec<[f64; 2]>>; 2] {
    [false, true].map(|are_holes| {
        let alike = rings.iter().filter(|ring| matches!(ring, PolygonRing::Inner(_)) == are_holes);
        alike.map(|ring| ring.points().iter().map(|point| [point.x(), point.y()]).collect()).collect()
    })
}

pub fn read(sibling: &mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>) -> Result<Vec<Feature>> {
    let shp = Cursor::new(sibling("shp")?.context("there is no such file")?);
    let dbf = Cursor::new(sibling("dbf")?.context("the .dbf file that has its names is not beside it")?);
    let shapes = match sibling("shx")? {
        Some(shx) => ShapeReader::with_shx(shp, Cursor::new(shx)),
        None => ShapeReader::new(shp),
    };
    let mut shapes = shapes.context("it is damaged, or is no Shapefile")?;
    // GDAL's default mark for Windows-1252, which the crate does not know.
    let marked = (dbf.get_ref().get(29) == Some(&0x57) && str::from_utf8(texts_of(dbf.get_ref())).is_err())
        .then(|| b"1252".to_vec());
    let mut table = table_reader(sibling("cpg")?.or(marked))?.build(dbf).context("its .dbf file is damaged")?;
    let (mut records, mut features) = (table.iter_records_as(), Vec::new());
    // The table's reader passes over deleted rows, and the names after one would go to the wrong shapes.
    let mismatch = || Convertible::Other("its .dbf and its .shp have different numbers of features".into());
    for (number, shape) in (1..).zip(shapes.iter_shapes()) {
        let [outers, holes] = match shape.with_context(|| format!("feature {number}: it is damaged or cut short"))? {
            Shape::Polygon(polygon) => positions(polygon.rings()),
            Shape::PolygonM(polygon) => positions(polygon.rings()),
            Shape::PolygonZ(polygon) => positions(polygon.rings()),
            _ => Default::default(),
        };
        let Fields(fields) =
            records.next().ok_or_else(mismatch)?.with_context(|| format!("row {number} of its .dbf file"))?;
        if let Some((_, garbled)) = fields.iter().find(|(_, text)| text.contains('\u{fffd}')) {
            bail!(
                "row {number} of its .dbf file: {garbled:?} is in another encoding; name that in a .cpg file, as 1252"
            );
        }
        features.push(Feature { fields, polygons: rings::of_positions(&outers, &holes) });
    }
    ensure!(records.next().is_none(), mismatch());
    if !features.iter().all(|feature| feature.polygons.as_ref().is_ok_and(Vec::is_empty)) {
        check_system(&String::from_utf8_lossy(&sibling("prj")?.unwrap_or_default()))?;
    }
    Ok(features)
}
