//! What several groups of tests share. The benchmarks and the determinism check use it too.

pub mod catalogue;
pub mod models;
pub mod random;
pub mod tour;
