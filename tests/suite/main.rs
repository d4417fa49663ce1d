//! Every test from the outside. They are one program, so that what they share is compiled once.

mod broadphase;
#[cfg(feature = "cook")]
mod cook;
mod inputs;
mod long_runs;
mod measuring;
mod parts;
mod queries;
mod spatial;
mod support;
mod world;
