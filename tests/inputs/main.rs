//! What comes in from outside: odd numbers, other versions of glam, and stored data.

#[path = "../support/catalogue.rs"]
mod catalogue;
#[cfg(feature = "serde")]
mod damaged;
#[cfg(all(feature = "glam-032", feature = "glam-033"))]
mod glam_versions;
mod odd_numbers;
#[path = "../support/random.rs"]
mod random;
#[cfg(feature = "serde")]
mod round_trips;
#[cfg(feature = "serde")]
mod samples;
#[path = "../support/tour.rs"]
mod tour;
