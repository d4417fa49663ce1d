//! What is worked out from shapes and points: outlines, mass properties and fitted bounds.

mod convex_moments;
mod convex_outline;
mod facets;
mod mass;
mod moments;
mod outline;
mod scaling;
mod smallest_ball;
mod tight_box;

pub use mass::MassProperties;

pub(crate) use mass::measure_of;
pub(crate) use outline::outline_of;
