//! What a shape cast is asked, and what it answers.

use super::separation::Separation;
use crate::math::tolerance::{MIN_POSITION_ERROR, POSITION_ULPS, SLIDING_SINE};
use crate::math::{Scalar, Wide, max, min};

/// A straight motion, and the precision of the user's positions.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CastInput<W> {
    /// The unit direction.
    pub direction: W,
    pub length: f64,
    /// The relative error of a position.
    pub rounding: f64,
}

impl<W: Wide> CastInput<W> {
    /// `None` for a motion that is zero or not finite. `S` is the user's precision.
    #[inline]
    pub fn new<S: Scalar>(motion: W) -> Option<Self> {
        let direction = motion.normalized()?;
        let rounding = max(POSITION_ULPS * S::EPSILON.to_f64(), MIN_POSITION_ERROR);
        Some(Self { direction, length: direction.dot(motion), rounding })
    }

    #[inline]
    pub fn reversed(&self) -> Self {
        Self { direction: -self.direction, ..*self }
    }

    /// Whether the rest of the motion, from `travelled` on, slides along or leaves the plane with
    /// this normal. `position_error` is the error of a position.
    #[inline]
    pub(super) fn slides(&self, normal: W, travelled: f64, position_error: f64) -> bool {
        let approach = -normal.dot(self.direction);
        approach <= SLIDING_SINE
            && approach * (self.length - travelled) <= position_error + self.rounding * self.length
    }
}

/// Why a quick routine has no hit to give.
///
/// It is a whole word wide, so that a `Result` with it is copied in aligned pieces, which do not stall.
#[repr(u64)]
pub(crate) enum NoHit {
    Miss,
    /// The general solver must decide.
    TooCloseToCall,
}

/// Where a moving shape first touches another.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TimeOfImpact<W> {
    /// The distance along the motion.
    pub travelled: f64,
    /// The unit normal out of the still shape.
    pub normal: W,
    /// The point of impact on the still shape.
    pub point: W,
    /// The separation there, which is negative only for a start that overlaps.
    pub distance: f64,
    /// If the motion only grazes the shape, within rounding: the normal of the surface that it
    /// grazes. That is no hit on a convex shape, but in a mesh it depends on the neighbouring
    /// facets.
    pub graze: Option<W>,
}

impl<W: Wide> TimeOfImpact<W> {
    #[inline]
    pub fn at(travelled: f64, Separation { distance, normal, point }: Separation<W>) -> Self {
        Self { travelled, normal, point, distance: min(distance, 0.0), graze: None }
    }

    /// The same impact with the shapes exchanged: the other one moves, by `cast`.
    #[inline]
    pub fn swapped(self, cast: &CastInput<W>) -> Self {
        Self {
            normal: W::ZERO - self.normal,
            point: self.point + self.normal * self.distance + cast.direction * self.travelled,
            graze: self.graze.map(|normal| -normal),
            ..self
        }
    }
}
