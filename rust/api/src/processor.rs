//! Whether this processor can run this build.
//!
//! Any compiled code may use the instructions of `.cargo/config.toml`, so each entry point asks here before
//! it does anything else, and this module does no more than test single bits.

#![allow(unsafe_code)]

/// What to tell a user whose processor cannot, as a literal.
#[macro_export]
macro_rules! too_old {
    () => {
        "this build of pawdoku needs a processor with AVX2, and this one is older: build it again with \
         the environment variable RUSTFLAGS=-Ctarget-cpu=x86-64"
    };
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "avx2")))]
pub fn is_too_old() -> bool {
    false
}

#[cfg(all(target_arch = "x86_64", target_feature = "avx2"))]
#[inline(never)]
pub fn is_too_old() -> bool {
    use std::arch::x86_64::{__cpuid_count, _xgetbv};
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;

    const AVX2: u32 = 1 << 5;
    const SYSTEM_SAVES_REGISTERS: u32 = 1 << 27;
    const WIDE_REGISTERS: u64 = 1 << 2;
    // A virtual machine takes longer to answer than most calls do.
    static IS_KNOWN_TO_FIT: AtomicBool = AtomicBool::new(false);

    // SAFETY: every x86-64 processor has `cpuid`, and `xgetbv` runs only once that has vouched for it.
    let fits = IS_KNOWN_TO_FIT.load(Relaxed)
        || unsafe {
            __cpuid_count(0, 0).eax >= 7
                && __cpuid_count(7, 0).ebx & AVX2 != 0
                && __cpuid_count(1, 0).ecx & SYSTEM_SAVES_REGISTERS != 0
                && _xgetbv(0) & WIDE_REGISTERS != 0
        };
    IS_KNOWN_TO_FIT.store(fits, Relaxed);
    !fits
}
