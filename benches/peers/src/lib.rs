//! What the measuring programs share: scenes, the timing of contestants, and the report.

mod chart;
pub mod layouts;
mod options;
mod race;
mod report;
pub mod scenes;

pub use options::Options;
#[cfg(feature = "parallel")]
pub use race::two_threads;
pub use race::{Bench, Race};
