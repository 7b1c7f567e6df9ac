//! The haversine formula over batches of points, written once for every vector width.
//!
//! No kernel fuses a multiplication with an addition, so all of them give the same bits.
#![allow(unsafe_code)]

#[cfg(all(target_arch = "arm", target_os = "linux"))]
mod armv7;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod hints;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

pub use hints::{prefetch, widest};

use std::f64::consts::PI;

use super::EARTH_RADIUS_KM;

/// A haversine kernel that this CPU can run.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Instructions);

#[derive(Clone, Copy, Debug)]
enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(all(target_arch = "arm", target_os = "linux"))]
    Armv7Neon,
}

impl Kernel {
    /// The kernel in plain Rust.
    pub const PORTABLE: Kernel = Kernel(Instructions::Portable);

    /// The fastest kernel for this CPU.
    pub fn detect() -> Kernel {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Kernel(Instructions::Avx2);
        }
        #[cfg(target_arch = "aarch64")]
        if cfg!(target_feature = "neon") {
            return Kernel(Instructions::Neon);
        }
        #[cfg(all(target_arch = "arm", target_os = "linux"))]
        if armv7::has_neon() {
            return Kernel(Instructions::Armv7Neon);
        }
        Kernel::PORTABLE
    }

    /// Its name, for reports.
    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "avx2",
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => "neon",
            #[cfg(all(target_arch = "arm", target_os = "linux"))]
            Instructions::Armv7Neon => "armv7-neon",
        }
    }

    /// Writes the kilometres from `from` to each point, all in degrees, as far as the shortest slice reaches.
    pub fn distances(self, from: [f32; 2], lats: &[f32], lons: &[f32], km: &mut [f32]) {
        match self.0 {
            Instructions::Portable => batch::<f32, 1>(from, lats, lons, km),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `detect` makes this variant, once it has found AVX2.
            Instructions::Avx2 => unsafe { avx2::distances(from, lats, lons, km) },
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => neon::distances(from, lats, lons, km),
            #[cfg(all(target_arch = "arm", target_os = "linux"))]
            // SAFETY: only `detect` makes this variant, once it has found NEON.
            Instructions::Armv7Neon => unsafe { armv7::distances(from, lats, lons, km) },
        }
    }
}

/// `LANES` numbers that are computed with at once.
trait Vector<const LANES: usize>: Copy {
    fn splat(value: f32) -> Self;
    fn load(values: &[f32; LANES]) -> Self;
    fn store(self) -> [f32; LANES];
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    /// `then` where `self < other`, and `otherwise` elsewhere.
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self;
}

const HALF_CIRCLE_KM: f32 = (PI * EARTH_RADIUS_KM) as f32;
/// sin(d / 2) / d in powers of d², for d up to 180 degrees. A minimax fit, within 8e-9 of it in proportion.
const HALF_SINE: [f32; 5] = [0.008_726_646, -1.107_619_5e-7, 4.217_349e-13, -7.634_129e-19, 7.636_906e-25];
/// The Earth's diameter times asin(√h) / √h in powers of h, for h up to 1/2. A minimax fit, within 6e-6.
const ARC_KM: [f32; 5] = [12_742.09, 2_116.995_4, 1_052.980_6, 91.988_9, 1_238.590_1];

#[inline(always)]
fn polynomial<V: Vector<LANES>, const LANES: usize>(x: V, [lower @ .., highest]: [f32; 5]) -> V {
    let mut sum = V::splat(highest);
    for coefficient in lower.into_iter().rev() {
        sum = sum.mul(x).add(V::splat(coefficient));
    }
    sum
}

#[inline(always)]
fn sine_of_half<V: Vector<LANES>, const LANES: usize>(degrees: V) -> V {
    degrees.mul(polynomial(degrees.mul(degrees), HALF_SINE))
}

/// As the sine of the angle to the pole, which stays precise there.
#[inline(always)]
fn cosine_of_latitude<V: Vector<LANES>, const LANES: usize>(degrees: V) -> V {
    let to_pole = V::splat(90.0).sub(degrees.abs());
    sine_of_half(to_pole.add(to_pole))
}

#[inline(always)]
fn haversine<V: Vector<LANES>, const LANES: usize>([from_lat, from_lon, from_cosine]: [V; 3], lat: V, lon: V) -> V {
    let lon_gap = lon.sub(from_lon).abs();
    let across = sine_of_half(lon_gap.min(V::splat(360.0).sub(lon_gap)));
    let along = sine_of_half(lat.sub(from_lat));
    along.mul(along).add(from_cosine.mul(cosine_of_latitude(lat)).mul(across.mul(across)))
}

#[inline(always)]
fn kilometres<V: Vector<LANES>, const LANES: usize>(haversine: V) -> V {
    // Beyond a quarter of the globe, measure from the antipode, where the arcsine is gentle.
    let from_antipode = V::splat(1.0).sub(haversine).abs();
    let nearer = haversine.min(from_antipode);
    let km = nearer.sqrt().mul(polynomial(nearer, ARC_KM));
    haversine.if_less(from_antipode, km, V::splat(HALF_CIRCLE_KM).sub(km))
}

#[inline(always)]
fn batch<V: Vector<LANES>, const LANES: usize>([lat, lon]: [f32; 2], lats: &[f32], lons: &[f32], km: &mut [f32]) {
    let len = km.len().min(lats.len()).min(lons.len());
    let (lats, last_lats) = lats[..len].as_chunks::<LANES>();
    let (lons, last_lons) = lons[..len].as_chunks::<LANES>();
    let (km, last_km) = km[..len].as_chunks_mut::<LANES>();
    let from = [lat, lon, cosine_of_latitude(lat)];
    let wide_from = [V::splat(from[0]), V::splat(from[1]), V::splat(from[2])];
    // In two passes, each with few enough constants for the registers and a chain short enough to overlap the next.
    for ((km, lats), lons) in km.iter_mut().zip(lats).zip(lons) {
        *km = haversine(wide_from, V::load(lats), V::load(lons)).store();
    }
    for km in km {
        *km = kilometres(V::load(km)).store();
    }
    for ((km, &lat), &lon) in last_km.iter_mut().zip(last_lats).zip(last_lons) {
        *km = kilometres(haversine(from, lat, lon));
    }
}
