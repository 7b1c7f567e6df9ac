//! Gathers what an engine is made of.

use std::ffi::c_void;
use std::mem::{self, MaybeUninit};

use toposift::{Capacities, EngineBuilder, Point};

use crate::borrowed::{self, Growable, Terminated};
use crate::status::{Failure, Status, guarded, handing_out, required};

/// Chooses what an engine is made of. Use it on one thread at a time.
#[derive(Default)]
pub struct Builder(pub EngineBuilder);

/// A place of your own, such as a camp. Its names are found wherever they stand in a text.
#[repr(C)]
pub struct OwnPlace {
    /// Set it to `sizeof(toposift_own_place)`.
    size: usize,
    name: Terminated,
    /// Its other names, with a semicolon between them, or NULL.
    aliases: Terminated,
    /// What it is, which comes back as `feature_code`, or NULL.
    kind: Terminated,
    /// Such as a P-code, or NULL.
    code: Terminated,
    lat: f64,
    lon: f64,
    /// With 0, it is estimated.
    radius_km: f64,
}

// SAFETY: it starts with its size, and has only pointers that may be NULL and numbers.
unsafe impl Growable for OwnPlace {
    const NAME: &str = "toposift_own_place";
}

/// How much each parser holds at a time, as in a board's profile. 0 leaves a field at its default.
#[repr(C)]
pub struct Limits {
    /// Set it to `sizeof(toposift_capacities)`.
    size: usize,
    /// The words whose look-ups are remembered: 1 to 1,048,576.
    cached_words: usize,
    /// The tokens that are tagged at once: 256 to 1,024.
    block_tokens: usize,
    /// The places weighed for a name in each pack: 16 to 8,192.
    namesakes: usize,
}

// SAFETY: it starts with its size, and has only numbers.
unsafe impl Growable for Limits {
    const NAME: &str = "toposift_capacities";
}

/// A refused argument leaves the builder as it was.
fn change<T>(
    builder: Option<&mut Builder>,
    argument: impl FnOnce() -> Result<T, Failure>,
    apply: impl FnOnce(EngineBuilder, T) -> EngineBuilder,
) -> Status {
    guarded(|| {
        let (Builder(builder), argument) = (required(builder, "builder")?, argument()?);
        *builder = apply(mem::take(builder), argument);
        Ok(Status::Ok)
    })
}

/// Starts from the built-in world pack and model. Files are not opened before `toposift_engine_new`.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_builder_new(out: Option<&mut MaybeUninit<Option<Box<Builder>>>>) -> Status {
    handing_out(out, || Ok(Builder::default()))
}

/// Frees a builder, or does nothing with NULL. Its engines live on.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_builder_free(builder: Option<Box<Builder>>) {
    drop(builder);
}

/// Stacks a pack on those before it. The file is memory-mapped, so replace it by renaming, never in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_builder_add_gazetteer(builder: Option<&mut Builder>, path: Terminated) -> Status {
    change(builder, || path.path(), EngineBuilder::gazetteer)
}

/// Stacks a pack that is in memory, at any alignment. Errors call it `name`.
///
/// The bytes are not copied. Keep them unchanged until the builder, its engines and their parsers are all freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_builder_add_gazetteer_bytes(
    builder: Option<&mut Builder>,
    name: Terminated,
    bytes: *const c_void,
    length: usize,
) -> Status {
    // SAFETY: the caller keeps the bytes for as long as anything can hold them.
    let argument = || Ok((name.required("name")?, unsafe { borrowed::bytes(bytes, length, "bytes") }?));
    change(builder, argument, |builder, (name, bytes)| builder.gazetteer_bytes(name, bytes))
}

/// Uses a model file in place of the built-in one. It is memory-mapped, like a pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_builder_set_model(builder: Option<&mut Builder>, path: Terminated) -> Status {
    change(builder, || path.path(), EngineBuilder::model)
}

/// Uses a model that is in memory, on the terms of `toposift_builder_add_gazetteer_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_builder_set_model_bytes(
    builder: Option<&mut Builder>,
    name: Terminated,
    bytes: *const c_void,
    length: usize,
) -> Status {
    // SAFETY: the caller keeps the bytes for as long as anything can hold them.
    let argument = || Ok((name.required("name")?, unsafe { borrowed::bytes(bytes, length, "bytes") }?));
    change(builder, argument, |builder, (name, bytes)| builder.model_bytes(name, bytes))
}

/// Adds a place of your own, above all packs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_builder_add_place(builder: Option<&mut Builder>, place: *const OwnPlace) -> Status {
    // SAFETY: the caller has set its size.
    let argument = || unsafe { OwnPlace::read(place) }?.checked();
    change(builder, argument, |builder, place| builder.places([place]))
}

impl OwnPlace {
    fn checked(&self) -> Result<toposift::OwnPlace, Failure> {
        let place = toposift::OwnPlace::new(self.name.required("name")?, Point::new(self.lat, self.lon)?)?
            .kind(self.kind.optional("kind")?.unwrap_or_default())
            .code(self.code.optional("code")?.unwrap_or_default());
        let aliases = self.aliases.optional("aliases")?.unwrap_or_default().split(';').map(str::trim);
        let place = aliases.filter(|alias| !alias.is_empty()).try_fold(place, toposift::OwnPlace::alias)?;
        Ok(if self.radius_km == 0.0 { place } else { place.radius_km(self.radius_km as f32)? })
    }
}

/// Never takes `name` for a place, whatever its case, accents and spacing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_builder_ignore(builder: Option<&mut Builder>, name: Terminated) -> Status {
    change(builder, || name.required("name"), |builder, name| builder.ignore([name]))
}

/// Shows places by their names in `language`, such as "en" or "pt-BR", where a pack has them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_builder_set_names(builder: Option<&mut Builder>, language: Terminated) -> Status {
    change(builder, || language.required("language"), EngineBuilder::names)
}

/// Sets how much each parser holds at a time. `toposift_engine_new` checks the values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_builder_set_capacities(
    builder: Option<&mut Builder>,
    capacities: *const Limits,
) -> Status {
    // SAFETY: the caller has set its size.
    let argument = || unsafe { Limits::read(capacities) };
    change(builder, argument, |builder, limits| {
        let mut capacities = Capacities::default();
        let or_default = |value, default| if value == 0 { default } else { value };
        capacities.cached_words = or_default(limits.cached_words, capacities.cached_words);
        capacities.block_tokens = or_default(limits.block_tokens, capacities.block_tokens);
        capacities.namesakes = or_default(limits.namesakes, capacities.namesakes);
        builder.capacities(capacities)
    })
}

/// Leaves out the built-in world pack.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_builder_without_world(builder: Option<&mut Builder>) -> Status {
    change(builder, || Ok(()), |builder, ()| builder.without_world())
}

/// Opens packs without reading them through, which is slow for a large one on an SD card. A pack with changed bytes
/// may then give wrong answers, or `TOPOSIFT_STATUS_INTERNAL`.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_builder_skip_checksums(builder: Option<&mut Builder>) -> Status {
    change(builder, || Ok(()), |builder, ()| builder.skip_checksums())
}
