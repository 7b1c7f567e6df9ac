//! No code. Cargo compiles tract again whenever a crate below it has other features, and maturin builds its package
//! apart from the workspace. Both bindings depend on this crate, so that they and `cargo test --workspace` share one build.
