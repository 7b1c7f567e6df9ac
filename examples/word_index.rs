//! Writes models/world.index anew, as is needed after a change to the built-in pack or model.
//!
//! `cargo run --release --features internals --example word_index`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let index = toposift::internals::word_index(&toposift::Engine::new()?);
    Ok(std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/models/world.index"), index)?)
}
