//! The haversine formula over batches of points, written once for every vector width.
//!
//! No kernel fuses a multiplication with an addition, so all of them give the same bits.
#![allow(unsafe_code)]

#[cfg(all(target_arch = "arm", target_os = "linux"))]
mod armv7;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::f32::consts::{FRAC_PI_2, PI};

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

const DIAMETER_KM: f32 = 2.0 * EARTH_RADIUS_KM as f32;
/// sin(x) / x in powers of x², from its Taylor series: within 6e-8 up to π/2, as antipodes need.
const SINE: [f32; 6] = [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
/// asin(x) / x in powers of x², fitted at Chebyshev nodes up to x² = 1/2.
const ARCSINE: [f32; 6] = [0.999_999_3, 0.166_761_46, 0.072_919_57, 0.060_922_936, -0.024_296_612, 0.096_418_91];

#[inline(always)]
fn polynomial<V: Vector<LANES>, const LANES: usize>(x: V, [lower @ .., highest]: [f32; 6]) -> V {
    let mut sum = V::splat(highest);
    for coefficient in lower.into_iter().rev() {
        sum = sum.mul(x).add(V::splat(coefficient));
    }
    sum
}

#[inline(always)]
fn sine<V: Vector<LANES>, const LANES: usize>(radians: V) -> V {
    radians.mul(polynomial(radians.mul(radians), SINE))
}

/// As the sine of the angle to the pole, which stays precise there.
#[inline(always)]
fn cosine_of_latitude<V: Vector<LANES>, const LANES: usize>(degrees: V) -> V {
    sine(V::splat(90.0).sub(degrees.abs()).mul(V::splat(PI / 180.0)))
}

#[inline(always)]
fn haversine<V: Vector<LANES>, const LANES: usize>([from_lat, from_lon, from_cosine]: [V; 3], lat: V, lon: V) -> V {
    let half_radians = V::splat(PI / 360.0);
    let lon_gap = lon.sub(from_lon).abs();
    let across = sine(lon_gap.min(V::splat(360.0).sub(lon_gap)).mul(half_radians));
    let along = sine(lat.sub(from_lat).mul(half_radians));
    let h = along.mul(along).add(from_cosine.mul(cosine_of_latitude(lat)).mul(across.mul(across)));
    // Beyond a quarter of the globe, measure from the antipode, where the arcsine is gentle.
    let from_antipode = V::splat(1.0).sub(h).abs();
    let nearer = h.min(from_antipode);
    let angle = nearer.sqrt().mul(polynomial(nearer, ARCSINE));
    let half_angle = h.if_less(from_antipode, angle, V::splat(FRAC_PI_2).sub(angle));
    half_angle.mul(V::splat(DIAMETER_KM))
}

#[inline(always)]
fn batch<V: Vector<LANES>, const LANES: usize>([lat, lon]: [f32; 2], lats: &[f32], lons: &[f32], km: &mut [f32]) {
    let len = km.len().min(lats.len()).min(lons.len());
    let (lats, last_lats) = lats[..len].as_chunks::<LANES>();
    let (lons, last_lons) = lons[..len].as_chunks::<LANES>();
    let (km, last_km) = km[..len].as_chunks_mut::<LANES>();
    let from = [lat, lon, cosine_of_latitude(lat)];
    let wide_from = [V::splat(from[0]), V::splat(from[1]), V::splat(from[2])];
    for ((km, lats), lons) in km.iter_mut().zip(lats).zip(lons) {
        *km = haversine(wide_from, V::load(lats), V::load(lons)).store();
    }
    for ((km, &lat), &lon) in last_km.iter_mut().zip(last_lats).zip(last_lons) {
        *km = haversine(from, lat, lon);
    }
}
