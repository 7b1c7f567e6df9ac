//! Points on the sphere, and distances between them.

mod point;
mod simd;

pub use point::Point;
pub use simd::Kernel;

/// The mean radius of the Earth.
const EARTH_RADIUS_KM: f64 = 6371.0088;
