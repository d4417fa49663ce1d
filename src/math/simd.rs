//! The choice of vector instructions at run time.

use core::sync::atomic::{AtomicU8, Ordering};
use fearless_simd::Level;

/// A set of vector instructions. carom picks the widest that the processor has.
///
/// Every level gives the same results, so a limit is only for measuring how a program would run on
/// an older machine, or for keeping clear of AVX-512.
///
/// ```
/// use carom::SimdLevel;
///
/// SimdLevel::set_limit(SimdLevel::Avx2);
/// assert!(SimdLevel::current() <= SimdLevel::Avx2);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SimdLevel {
    /// What the compiler's target always has: SSE2 on x86-64, NEON on aarch64.
    Baseline,
    /// 256-bit vectors on x86.
    Avx2,
    /// 512-bit vectors on x86.
    Avx512,
}

static LIMIT: AtomicU8 = AtomicU8::new(u8::MAX);

impl SimdLevel {
    /// The level in use.
    pub fn current() -> Self {
        match simd_level() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            level if level.as_avx512().is_some() => Self::Avx512,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            level if level.as_avx2().is_some() => Self::Avx2,
            _ => Self::Baseline,
        }
    }

    /// Uses nothing wider than `limit` from now on, on every thread and for every user of carom in the program.
    ///
    /// It cannot go below what the program was compiled for: with `target-cpu=native`, the baseline is all that the
    /// machine has.
    pub fn set_limit(limit: Self) {
        LIMIT.store(limit as u8, Ordering::Relaxed);
    }
}

#[inline]
pub(crate) fn simd_level() -> Level {
    let best = Level::try_detect().unwrap_or(Level::baseline());
    match LIMIT.load(Ordering::Relaxed) {
        limit if limit == SimdLevel::Baseline as u8 => Level::baseline(),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        limit if limit == SimdLevel::Avx2 as u8 => best.as_avx2().map_or(best, Level::Avx2),
        _ => best,
    }
}

/// `with_simd!(simd => work(simd, ..))` runs `work`, which must be `#[inline(always)]`, compiled
/// for the current level. Put it around a whole loop.
///
/// wasm has one level, and limits the locals of a function, which a debug build that inlines
/// everything exceeds. So the largest parts of `work` do not insist on it there.
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
macro_rules! with_simd {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!($crate::math::simd_level(), $simd => $work)
    };
}

/// The same without SSE4.2, which few processors stop at and which takes longest to compile.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
macro_rules! with_simd {
    ($simd:pat => $work:expr) => {
        match $crate::math::simd_level() {
            fearless_simd::Level::Avx512(token) => $crate::math::with_simd!(token; $simd => $work),
            fearless_simd::Level::Avx2(token) => $crate::math::with_simd!(token; $simd => $work),
            level => {
                let token = level.as_sse2().expect("this target has SSE2");
                $crate::math::with_simd!(token; $simd => $work)
            }
        }
    };
    ($token:ident; $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || $work,
        )
    }};
}
pub(crate) use with_simd;

/// [`with_simd`] for work that gains nothing from more than 256 bits, and so needs no AVX-512 copy.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
macro_rules! with_simd_256 {
    ($simd:pat => $work:expr) => {{
        let level = $crate::math::simd_level();
        if let Some(token) = level.as_avx2() {
            $crate::math::with_simd!(token; $simd => $work)
        } else {
            let token = level.as_sse2().expect("this target has SSE2");
            // Inlined, this copy would give the other one a long prologue to go through too.
            #[inline(never)]
            fn outlined<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            let $simd = token;
            outlined(
                #[inline(always)]
                || $work,
            )
        }
    }};
}
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(crate) use with_simd as with_simd_256;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use with_simd_256;
