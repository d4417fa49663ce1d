//! Hulls, outlines, mass properties, fitting and turning sweeps, each against an oracle.

mod fitting;
mod hulls;
mod mass;
mod outlines;
mod scaled;
mod solids;
mod turning;
