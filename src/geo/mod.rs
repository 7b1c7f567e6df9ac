//! Points on the sphere, distances between them, and grid references.

mod bounds;
mod maidenhead;
mod mgrs;
pub mod plane;
mod plus_code;
mod point;
mod simd;
mod utm;

pub use bounds::Bounds;
pub use maidenhead::maidenhead;
pub use mgrs::GridReference;
pub use plus_code::PlusCode;
pub use point::Point;
pub use simd::{Kernel, prefetch, widest};
pub use utm::{Utm, ZoneSuffix};

/// The mean radius of the Earth.
pub const EARTH_RADIUS_KM: f64 = 6371.0088;

/// From the centre of a cell of this many degrees to its corner.
pub fn cell_radius_km(centre: Point, height: f64, width: f64) -> f64 {
    EARTH_RADIUS_KM * height.hypot(width * centre.lat.to_radians().cos()).to_radians() / 2.0
}
