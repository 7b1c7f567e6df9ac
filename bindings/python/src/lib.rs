//! The native part of the Python package: texts go in, and the command line's JSON comes out.
//!
//! The classes that users see are in `toposift/`. They decode that JSON when it is first asked for, so a result is small
//! to keep and to pickle, and a new output field needs nothing here.

mod engine;
mod parsers;
mod settings;
mod text;
mod threads;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<engine::Engine>()
}
