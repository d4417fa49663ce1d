//! Prints the scenario's hashes, once they agree at every SIMD level that this machine has. A
//! debug build is slow, so it runs at the widest only.

use carom::SimdLevel;
use carom_determinism::report;

fn main() {
    let (widest, expected) = (SimdLevel::current(), report());
    eprintln!("ran at {widest:?}");
    for level in [SimdLevel::Avx2, SimdLevel::Baseline]
        .into_iter()
        .filter(|&level| level < widest && !cfg!(debug_assertions))
    {
        SimdLevel::set_limit(level);
        assert_eq!(SimdLevel::current(), level);
        for (found, expected) in report().lines().zip(expected.lines()) {
            assert_eq!(found, expected, "{level:?} differs from {widest:?}");
        }
        eprintln!("ran at {level:?}");
    }
    print!("{expected}");
}
