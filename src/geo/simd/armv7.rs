//! The steps of `haversine` and `kilometres` in assembly, since stable Rust has no NEON intrinsics for 32-bit ARM.
//!
//! This NEON takes subnormal numbers for zero, which shows only in distances below 10⁻¹⁴ km. Its square root is an
//! estimate, so the exact one of VFP serves instead.

use std::arch::naked_asm;
use std::ffi::c_ulong;

use super::{ARC_KM, HALF_CIRCLE_KM, HALF_SINE, batch, cosine_of_latitude};

pub(super) fn has_neon() -> bool {
    const AT_HWCAP: c_ulong = 16;
    const HWCAP_NEON: c_ulong = 1 << 12;
    // SAFETY: every C library for Linux has this function, and it takes any number.
    unsafe extern "C" {
        safe fn getauxval(kind: c_ulong) -> c_ulong;
    }
    getauxval(AT_HWCAP) & HWCAP_NEON != 0
}

/// Fills the lanes of q14 or q15 with the next constant. The two take turns, so that a load need not wait.
macro_rules! next {
    (q14) => {
        "vld1.32 {{d28[], d29[]}}, [r12]!"
    };
    (q15) => {
        "vld1.32 {{d30[], d31[]}}, [r12]!"
    };
}

/// A step of Horner's rule for three sines at once: their sums are in q0 to q2, and their squares in q11 to q13.
macro_rules! step_of_sines {
    ($constant:tt) => {
        concat!(
            next!($constant),
            concat!("\nvadd.f32 q0, q0, ", stringify!($constant)),
            concat!("\nvadd.f32 q1, q1, ", stringify!($constant)),
            concat!("\nvadd.f32 q2, q2, ", stringify!($constant)),
            "\nvmul.f32 q0, q0, q11\nvmul.f32 q1, q1, q12\nvmul.f32 q2, q2, q13",
        )
    };
}

/// A step of Horner's rule for the arcsine: its sum is in q1, and its argument in q10.
macro_rules! step_of_arcsine {
    ($constant:tt) => {
        concat!(next!($constant), "\nvmul.f32 q1, q1, q10\nvadd.f32 q1, q1, ", stringify!($constant))
    };
}

/// # Safety
///
/// The CPU must have NEON.
pub(super) unsafe fn distances(from: [f32; 2], lats: &[f32], lons: &[f32], km: &mut [f32]) {
    let whole = km.len().min(lats.len()).min(lons.len()) / 4 * 4;
    batch::<f32, 1>(from, &lats[whole..], &lons[whole..], &mut km[whole..]);
    if whole == 0 {
        return;
    }
    let ([lat, lon], [s0, s1, s2, s3, s4], [a0, a1, a2, a3, a4]) = (from, HALF_SINE, ARC_KM);
    // In the order of their use.
    let constants =
        [lon, lat, 90.0, 360.0, s4, s3, s2, s1, s0, cosine_of_latitude(lat), 1.0, a4, a3, a2, a1, a0, HALF_CIRCLE_KM];
    // SAFETY: the caller vouches for NEON, and each slice has `whole` numbers, which is a multiple of four and not zero.
    unsafe { by_fours(lats.as_ptr(), lons.as_ptr(), km.as_mut_ptr(), whole, &constants) }
}

/// The arguments come in r0 to r3 and on the stack. It changes only registers that the C ABI lets a callee change.
#[unsafe(naked)]
unsafe extern "C" fn by_fours(lats: *const f32, lons: *const f32, km: *mut f32, len: usize, constants: &[f32; 17]) {
    naked_asm!(
        ".fpu neon",
        "2:",
        "ldr r12, [sp]",
        // The angles: across in q8, along in q9, and twice that to the pole in q10.
        "vld1.32 {{q8}}, [r1]!",
        "vld1.32 {{q9}}, [r0]!",
        next!(q14),
        next!(q15),
        "vabs.f32 q10, q9",
        "vabd.f32 q8, q8, q14",
        next!(q14),
        "vsub.f32 q9, q9, q15",
        next!(q15),
        "vsub.f32 q10, q14, q10",
        "vsub.f32 q0, q15, q8",
        "vadd.f32 q10, q10, q10",
        "vmin.f32 q8, q8, q0",
        // The sines of their halves, in q0, q1 and q2.
        next!(q14),
        "vmul.f32 q13, q10, q10",
        "vmul.f32 q12, q9, q9",
        "vmul.f32 q11, q8, q8",
        "vmul.f32 q2, q14, q13",
        "vmul.f32 q1, q14, q12",
        "vmul.f32 q0, q14, q11",
        step_of_sines!(q15),
        step_of_sines!(q14),
        step_of_sines!(q15),
        next!(q14),
        "vadd.f32 q0, q0, q14",
        "vadd.f32 q1, q1, q14",
        "vadd.f32 q2, q2, q14",
        "vmul.f32 q0, q0, q8",
        "vmul.f32 q1, q1, q9",
        "vmul.f32 q2, q2, q10",
        // The haversine in q8, that from the antipode in q9, and the lesser in q10.
        next!(q15),
        "vmul.f32 q0, q0, q0",
        "vmul.f32 q2, q15, q2",
        "vmul.f32 q1, q1, q1",
        "vmul.f32 q2, q2, q0",
        next!(q14),
        "vadd.f32 q8, q1, q2",
        "vabd.f32 q9, q14, q8",
        "vmin.f32 q10, q8, q9",
        "vcgt.f32 q8, q9, q8",
        // The distance: the root in q0, times the series in q1.
        "vmov q0, q10",
        "vsqrt.f32 s0, s0",
        "vsqrt.f32 s1, s1",
        "vsqrt.f32 s2, s2",
        "vsqrt.f32 s3, s3",
        "vld1.32 {{d2[], d3[]}}, [r12]!",
        step_of_arcsine!(q14),
        step_of_arcsine!(q15),
        step_of_arcsine!(q14),
        step_of_arcsine!(q15),
        next!(q14),
        "vmul.f32 q0, q0, q1",
        "vsub.f32 q1, q14, q0",
        "vbsl q8, q0, q1",
        "subs r3, r3, #4",
        "vst1.32 {{q8}}, [r2]!",
        "bne 2b",
        // The assembler is not told the target, and so does not know `bx`.
        "mov pc, lr",
    )
}
