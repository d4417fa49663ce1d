//! Two shapes in a standard order, so that each combination of kinds is handled once.

use crate::math::Wide;
use crate::queries::composite::collider::goes_second;
use crate::shapes::{Plane, ShapeView};

#[derive(Clone, Copy)]
pub(crate) enum Kinds<'a, W: Wide> {
    /// Convex shapes and half-spaces, or an empty shape and anything.
    Leaves,
    /// A half-space and a composite.
    Plane(&'a Plane<W>),
    /// A convex shape or a composite, and a composite.
    Composite,
}

/// The shapes in order, their kinds, and whether `a` and `b` were exchanged.
#[inline(always)]
pub(crate) fn in_order<'s, 'a, W: Wide>(
    a: &'s ShapeView<'a, W>,
    b: &'s ShapeView<'a, W>,
) -> ([&'s ShapeView<'a, W>; 2], Kinds<'s, W>, bool) {
    use ShapeView::{Composite, Convex, Empty, HalfSpace};
    let (kinds, swap) = match (a, b) {
        (Convex(_) | HalfSpace(_), Convex(_) | HalfSpace(_)) | (Empty, _) | (_, Empty) => {
            (Kinds::Leaves, false)
        }
        (HalfSpace(plane), Composite(_)) => (Kinds::Plane(plane), false),
        (Composite(_), HalfSpace(plane)) => (Kinds::Plane(plane), true),
        (Convex(_), Composite(_)) => (Kinds::Composite, false),
        (Composite(_), Convex(_)) => (Kinds::Composite, true),
        (Composite(_), Composite(_)) => (Kinds::Composite, goes_second(a, b)),
    };
    (if swap { [b, a] } else { [a, b] }, kinds, swap)
}
