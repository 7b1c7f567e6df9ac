use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Vector, batch};

/// The one user of the methods below, so they run only where AVX2 is known to be there.
#[target_feature(enable = "avx2")]
pub(super) fn distances(from: [f32; 2], lats: &[f32], lons: &[f32], km: &mut [f32]) {
    batch::<__m256, 8>(from, lats, lons, km);
}

impl Vector<8> for __m256 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: AVX2 is there.
        unsafe { _mm256_set1_ps(value) }
    }

    #[inline(always)]
    fn load(values: &[f32; 8]) -> Self {
        // SAFETY: AVX2 is there, and the array has eight numbers.
        unsafe { _mm256_loadu_ps(values.as_ptr()) }
    }

    #[inline(always)]
    fn store(self) -> [f32; 8] {
        // SAFETY: both are eight `f32`s.
        unsafe { transmute(self) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: AVX2 is there.
        unsafe { _mm256_add_ps(self, other) }
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: AVX2 is there.
        unsafe { _mm256_sub_ps(self, other) }
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // SAFETY: AVX2 is there.
        unsafe { _mm256_mul_ps(self, other) }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // SAFETY: AVX2 is there.
        unsafe { _mm256_min_ps(self, other) }
    }

    #[inline(always)]
    fn abs(self) -> Self {
        // SAFETY: AVX2 is there.
        unsafe { _mm256_andnot_ps(_mm256_set1_ps(-0.0), self) }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: AVX2 is there.
        unsafe { _mm256_sqrt_ps(self) }
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        // SAFETY: AVX2 is there.
        unsafe { _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps::<_CMP_LT_OQ>(self, other)) }
    }
}
