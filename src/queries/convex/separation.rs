//! What the convex solvers are asked, and what they answer.

use crate::math::tolerance::{NEAR_CONTACT, TOUCHING};
use crate::math::{Wide, max};
use crate::shapes::{ConvexProxy, Core};

/// The signed distance between shapes `a` and `b`, with the normal and witness point that show it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Separation<W> {
    /// The distance if they are apart, and minus the penetration depth if they overlap.
    pub distance: f64,
    /// The unit normal that points out of `b`, towards `a`.
    pub normal: W,
    /// The witness point on `b`.
    pub point: W,
}

impl<W: Wide> Separation<W> {
    /// The witness point on `a`.
    #[inline(always)]
    pub fn point_on_a(&self) -> W {
        // Only two half-spaces have an infinite depth, and then the point is in both.
        self.point + self.normal * if self.distance.is_finite() { self.distance } else { 0.0 }
    }

    /// The same separation with `a` and `b` exchanged.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self { distance: self.distance, normal: W::ZERO - self.normal, point: self.point_on_a() }
    }

    /// [`swapped`](Self::swapped) if `swap` is set, without a branch. The distance must be finite.
    #[inline(always)]
    pub fn swapped_if(self, swap: bool) -> Self {
        let share = f64::from(u8::from(swap));
        let (normal, point) = (
            self.normal * (1.0 - 2.0 * share) + W::ZERO,
            self.point + self.normal * (self.distance * share),
        );
        Self { distance: self.distance, normal, point }
    }

    /// Turns the separation of two cores into that of the rounded shapes.
    #[inline(always)]
    pub fn with_radii(self, a: f64, b: f64) -> Self {
        Self { distance: self.distance - (a + b), point: self.point + self.normal * b, ..self }
    }
}

/// Which parts of a [`Separation`] matter. The rest may be anything.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Need {
    /// Only whether there is one.
    Overlap,
    /// The distance, if it is positive.
    Distance,
    /// All of it, if the cores are apart.
    ClosestPoints,
    Separation,
}

/// How much a caller needs to know about two cores.
#[derive(Clone, Copy)]
pub(super) struct DistanceInput {
    /// A solver may give `None` as soon as it knows that the cores are farther apart than this.
    pub max_distance: f64,
    /// The distance between the cores at which the shapes touch.
    pub radii: f64,
    pub need: Need,
    /// [`TOUCHING`], as a length.
    pub tolerance: f64,
}

impl DistanceInput {
    /// The input that finds the shapes if they are at most `margin` apart.
    #[inline(always)]
    pub fn new<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>, margin: f64, need: Need) -> Self {
        let tolerance = TOUCHING * ((a.core.max_abs() + a.radius) + (b.core.max_abs() + b.radius));
        // A little over the tolerance, so that an early exit never rounds away what the full distance would keep.
        let max_distance = max(margin, 0.0) + (a.radius + b.radius) + 1.25 * tolerance;
        Self { max_distance, radii: a.radius + b.radius, need, tolerance }
    }

    /// The input that finds two cores however far apart they are.
    #[inline(always)]
    pub fn unbounded(need: Need, tolerance: f64) -> Self {
        Self { max_distance: f64::INFINITY, radii: 0.0, need, tolerance }
    }

    /// [`NEAR_CONTACT`], as a length.
    #[inline(always)]
    pub fn near_contact(&self) -> f64 {
        self.tolerance * (NEAR_CONTACT / TOUCHING)
    }
}

/// The distance between the projections of `a` and `b` on a unit axis; negative if they overlap.
pub(crate) fn separation_along_axis<W: Wide>(a: &Core<W>, b: &Core<W>, axis: W) -> f64 {
    (a.support(-axis) - b.support(axis)).dot(axis)
}
