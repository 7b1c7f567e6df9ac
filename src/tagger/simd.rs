//! Compiles plain loops a second time, for the wider vectors that most x86-64 CPUs have.
#![allow(unsafe_code)]

/// Runs `work` with AVX2 where the CPU has it. That holds only for what is inlined into `work`.
///
/// Rust neither fuses nor reorders floating-point operations, so the results are the same either way.
#[inline(always)]
pub fn widest(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the CPU has AVX2.
        return unsafe { with_avx2(work) };
    }
    work();
}
