//! Hulls, outlines, mass properties, fitting and turning sweeps, each against an oracle.

#[path = "../support/catalogue.rs"]
mod catalogue;
mod fitting;
mod hulls;
mod mass;
mod outlines;
#[path = "../support/random.rs"]
mod random;
mod solids;
mod turning;
