//! The engine's handle.

use std::mem::MaybeUninit;
use std::sync::Arc;

use crate::builder::Builder;
use crate::status::{Status, handing_out};

/// A gazetteer and a model, ready for use. It is read-only, so threads may share it.
pub struct Engine(pub Arc<toposift::Engine>);

/// Opens and checks all that `builder` lists or, with NULL, the built-in world pack and model.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_engine_new(
    builder: Option<&Builder>,
    out: Option<&mut MaybeUninit<Option<Box<Engine>>>>,
) -> Status {
    handing_out(out, || {
        let builder = builder.map(|Builder(builder)| builder.clone()).unwrap_or_default();
        Ok(Engine(Arc::new(builder.build()?)))
    })
}

/// Frees an engine, or does nothing with NULL. Its parsers keep working, and its memory goes with the last of them.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_engine_free(engine: Option<Box<Engine>>) {
    drop(engine);
}
