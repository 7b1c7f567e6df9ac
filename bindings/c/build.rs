//! Gives the shared library the name by which programs look for it. Its number stays while old programs keep working.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libtoposift.so.0");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
