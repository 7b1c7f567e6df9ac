//! A place or a point goes in, and each administrative area around it goes to a callback.

use std::ffi::{c_int, c_void};

use toposift::{AdminArea, Point};

use crate::engine::Engine;
use crate::results::{Place, Text};
use crate::status::{Failure, Status, guarded, required};

/// A country, a district or another administrative area, from a pack with boundaries.
#[repr(C)]
pub struct Area<'a> {
    /// The size of this struct in the library that is running.
    size: usize,
    /// 0 for a country, 1 for its provinces, and so on. An area from OpenStreetMap has its `admin_level`.
    level: u32,
    name: Text<'a>,
    /// Its P-code, or the code that its source has in place of one.
    code: Text<'a>,
}

/// Gets each area, widest first. Return 0 to go on, and anything else to stop.
pub type OnArea = Option<extern "C" fn(context: *mut c_void, area: &Area) -> c_int>;

fn visit_each<'a>(
    mut areas: impl Iterator<Item = AdminArea<'a>>,
    on_area: OnArea,
    context: *mut c_void,
) -> Result<Status, Failure> {
    let visit = required(on_area, "on_area")?;
    let is_stopped = areas.any(|AdminArea { level, name, code, .. }| {
        let area = Area { size: size_of::<Area>(), level: level.into(), name: name.into(), code: code.into() };
        visit(context, &area) != 0
    });
    Ok(if is_stopped { Status::Stopped } else { Status::Ok })
}

/// Visits the areas that a place lies in. Call it from the callback that got the place. It allocates nothing.
///
/// A country, a division or another wide place has only those that hold it whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_place_areas(place: Option<&Place>, on_area: OnArea, context: *mut c_void) -> Status {
    guarded(|| {
        // SAFETY: `Place::new` pointed it at the library's place, which lasts until the callback returns.
        let found = unsafe { required(place, "place")?.internal.cast::<toposift::Place>().as_ref() };
        visit_each(required(found, "the place's `internal`")?.areas(), on_area, context)
    })
}

/// Visits the areas that hold a point. It allocates nothing.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_engine_areas_at(
    engine: Option<&Engine>,
    lat: f64,
    lon: f64,
    on_area: OnArea,
    context: *mut c_void,
) -> Status {
    guarded(|| visit_each(required(engine, "engine")?.0.areas_at(Point::new(lat, lon)?), on_area, context))
}
