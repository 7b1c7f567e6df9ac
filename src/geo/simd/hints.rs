//! What plain loops can get from a CPU beyond its family's baseline: wider vectors, and memory fetched ahead.
#![allow(unsafe_code)]

/// Runs `work` with AVX-512 or AVX2 where the CPU has them. That holds only for what is inlined into `work`.
///
/// Rust neither fuses nor reorders floating-point operations, so the results are the same either way.
#[inline(always)]
pub fn widest(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512bw")]
        fn with_avx512(work: impl FnOnce()) {
            work();
        }
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        if is_x86_feature_detected!("avx512bw") {
            // SAFETY: the CPU has these instructions.
            return unsafe { with_avx512(work) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has these instructions.
            return unsafe { with_avx2(work) };
        }
    }
    work();
}

/// Starts to bring `item` into the cache, where the CPU can be told to.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this hint, and it reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every AArch64 CPU has this hint, and it reads nothing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) item, options(nostack, readonly, preserves_flags));
    }
    let _unused_elsewhere = item;
}
