//! What comes in from outside: odd numbers, engines' types, the examples' files, and stored data.

mod box_files;
#[path = "../../../examples/pairs/columns.rs"]
mod columns;
#[cfg(feature = "serde")]
mod damaged;
mod engines;
#[cfg(all(feature = "glam-027", feature = "glam-032", feature = "glam-033"))]
mod glam_versions;
mod obj_files;
mod odd_numbers;
#[path = "../../../examples/pairs/reader.rs"]
pub mod reader;
#[cfg(feature = "serde")]
mod round_trips;
#[path = "../../../examples/pairs/rows.rs"]
mod rows;
#[cfg(feature = "serde")]
mod samples;
#[path = "../../../examples/pairs/totals.rs"]
mod totals;
