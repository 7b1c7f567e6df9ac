use std::arch::aarch64::*;
use std::mem::transmute;

use super::{Vector, batch};

/// The one user of the methods below. `Kernel::detect` picks it only in builds for NEON.
pub(super) fn distances(from: [f32; 2], lats: &[f32], lons: &[f32], km: &mut [f32]) {
    batch::<float32x4_t, 4>(from, lats, lons, km);
}

impl Vector<4> for float32x4_t {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: NEON is there.
        unsafe { vdupq_n_f32(value) }
    }

    #[inline(always)]
    fn load(values: &[f32; 4]) -> Self {
        // SAFETY: NEON is there, and the array has four numbers.
        unsafe { vld1q_f32(values.as_ptr()) }
    }

    #[inline(always)]
    fn store(self) -> [f32; 4] {
        // SAFETY: both are four `f32`s.
        unsafe { transmute(self) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: NEON is there.
        unsafe { vaddq_f32(self, other) }
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: NEON is there.
        unsafe { vsubq_f32(self, other) }
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // SAFETY: NEON is there.
        unsafe { vmulq_f32(self, other) }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // SAFETY: NEON is there.
        unsafe { vminq_f32(self, other) }
    }

    #[inline(always)]
    fn abs(self) -> Self {
        // SAFETY: NEON is there.
        unsafe { vabsq_f32(self) }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: NEON is there.
        unsafe { vsqrtq_f32(self) }
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        // SAFETY: NEON is there.
        unsafe { vbslq_f32(vcltq_f32(self, other), then, otherwise) }
    }
}
