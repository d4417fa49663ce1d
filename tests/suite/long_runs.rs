//! The environment variables that make a run longer, or give it other seeds. `docs/accuracy.md` lists them.

use crate::support::random::Random;
use std::ops::Range;

pub fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("a whole number"))
}

fn first() -> u64 {
    setting("CAROM_FIRST").unwrap_or(0)
}

/// The seeds of a test that usually tries `count` of them.
pub fn cases(count: u64) -> Range<u64> {
    first()..first() + count * setting("CAROM_CASES").unwrap_or(1)
}

/// How many rounds a test tries, where all draw on [`seeded`] numbers.
pub fn rounds(usual: usize) -> usize {
    usual * setting("CAROM_EFFORT").unwrap_or(1) as usize
}

pub fn seeded(seed: u64) -> Random {
    Random(seed ^ first() << 32)
}
