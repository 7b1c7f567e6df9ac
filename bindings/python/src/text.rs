//! Python's strings and offsets go in, and Rust's come out.

use std::ops::Range;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

/// Has as many characters as the Python string. Each surrogate becomes one U+FFFD, where PyO3's lossy form gives three.
pub struct Text(pub String);

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Text> {
        let string = object.cast::<PyString>()?;
        // `to_str` would leave a UTF-8 copy on each string of the user's table.
        if let Ok(bytes) = string.encode_utf8() {
            return Ok(Text(String::from_utf8(bytes.as_bytes().to_vec())?));
        }
        let encoded = string.call_method1("encode", ("utf-32-le", "surrogatepass"))?;
        let (units, _) = encoded.cast::<PyBytes>()?.as_bytes().as_chunks();
        let character = |unit: &[u8; 4]| char::from_u32(u32::from_le_bytes(*unit));
        Ok(Text(units.iter().map(|unit| character(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()))
    }
}

impl Text {
    pub fn byte_ranges(&self, spans: &[(i64, i64)]) -> PyResult<Vec<Range<usize>>> {
        let borders: Vec<_> = self.0.char_indices().map(|(at, _)| at).chain([self.0.len()]).collect();
        let byte_at = |offset: i64| borders.get(usize::try_from(offset).ok()?).copied();
        let range = |&(start, end): &(i64, i64)| match (byte_at(start), byte_at(end)) {
            (Some(from), Some(to)) if from < to => Ok(from..to),
            _ => Err(PyValueError::new_err(format!(
                "the span ({start}, {end}) is empty, or outside the text's {} characters",
                borders.len() - 1
            ))),
        };
        spans.iter().map(range).collect()
    }
}
