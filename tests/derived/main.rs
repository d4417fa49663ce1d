//! Hulls, outlines, mass properties, fitting and turning sweeps, each against an oracle.

mod hulls;
#[path = "../support/random.rs"]
mod random;
